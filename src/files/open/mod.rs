//! Opens any file that holds a robot.

mod archive;
mod container;
mod contents;
mod identify;
mod layer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::archive::Archive;
use self::container::{Container, about};
pub use self::container::{list, record_problems};
pub use self::contents::{Contents, FileInfo, Pick};
use self::identify::Kind;
use self::layer::Outcome;
use crate::format::disk::FileError;
use crate::format::gltf;
use crate::format::project::Choices;
use crate::format::{disk, project};
use crate::game::{self, Edition, Game, TextureChoice};
use crate::import::{self, Clips, Imported, SceneOptions, Size};
use crate::model::{Robot, Texture};
use crate::report::{Advice, Problem};

/// How to open a file.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// How large to make the robot.
    pub size: Size,
    /// How to turn it, and for a glTF scene how to pose and centre it.
    pub scene: SceneOptions,
    /// The game that names of bitmaps and entries of the texture list refer to.
    pub game: Arc<Game>,
    /// Which model of a container.
    pub pick: Pick,
    /// Materials to paint with the game's bitmaps.
    pub textures: Vec<TextureChoice>,
    /// Pins its run of the texture list to start here, whatever the file says.
    pub first_texture: Option<u16>,
}

/// A robot, fresh from a file.
#[derive(Clone, Debug, Default)]
pub struct Opened {
    /// The robot.
    pub robot: Robot,
    /// What was changed or left out on the way in.
    pub problems: Vec<Problem>,
    /// The game to show it with: the one that was given, with the file's own layers over it; or if none was given,
    /// the one that the file is part of.
    pub game: Arc<Game>,
    /// Other files that it was read from, such as a `.gltf`'s buffers and images.
    pub side_files: Vec<PathBuf>,
    /// The clips of a glTF scene, and the poses that they became.
    pub clips: Clips,
    /// What a project remembers besides the robot.
    pub choices: Choices,
    /// Tells this robot from others when it is written into the same file again: its file without the extension, and
    /// what was picked from that. So a project that is saved beside its scene is still the same robot.
    pub identity: Option<PathBuf>,
}

/// Reads a robot from a file.
pub fn open(path: &Path, options: &OpenOptions) -> Result<Opened, FileError> {
    open_bytes(&disk::read(path).map_err(|error| FileError::new(path, error))?, path, options)
}

/// Reads a robot from the contents of the file at `path`.
pub fn open_bytes(bytes: &[u8], path: &Path, options: &OpenOptions) -> Result<Opened, FileError> {
    read(bytes, path, options).map_err(|error| about(path, error))
}

fn read(bytes: &[u8], path: &Path, options: &OpenOptions) -> Outcome<Opened> {
    let kind = Kind::of(bytes, &path.file_name().unwrap_or_default().to_string_lossy())?;
    let mut opened = match kind {
        Kind::Gltf | Kind::Project if options.pick != Pick::default() => {
            return Err(format!("a {} holds one robot, so there is nothing to pick", kind.name()).into());
        }
        Kind::Gltf => scene(bytes, path, options)?,
        _ if !options.scene.clips.is_empty() => {
            return Err(format!("a {} has no clips to choose from; only a glTF scene has", kind.name()).into());
        }
        Kind::Project => {
            let (robot, choices) = project::read_with_choices(bytes)?;
            Opened { robot, choices: choices.read_from(path), game: options.game.clone(), ..Opened::default() }
        }
        _ => picked(Container::read(bytes, path, options.pick.entry.as_deref(), &options.game)?, options)?,
    };
    if kind != Kind::Gltf {
        import::turn(&mut opened.robot, options.scene.turn_degrees);
        options.size.apply(&mut opened.robot);
    }
    game::choose_textures(&mut opened.robot, &options.textures, &opened.game)?;
    if let Some(first) = options.first_texture {
        (opened.robot.first_texture, opened.robot.pinned_run) = (first, true);
    }
    opened.game.mark_bitmap_holes(&mut opened.robot);
    // A reload compares the two robots' materials, so they must be marked alike.
    if let Some(link) = &mut opened.choices.workspace.link {
        opened.game.mark_bitmap_holes(Arc::make_mut(&mut link.imported));
    }
    opened.problems.extend(opened.game.unknown_bitmaps(&opened.robot));
    Ok(Opened { identity: Some(options.pick.identity(path)), ..opened })
}

fn scene(bytes: &[u8], path: &Path, options: &OpenOptions) -> Outcome<Opened> {
    let scene = gltf::read(bytes, path.parent().unwrap_or(path))?;
    let game = options.game.clone();
    // A flat material that is to be painted must keep its UVs, so import has to know of the choice.
    let namer = |material: &str, image: Option<&str>| {
        let (bitmap, bitmap_has_holes) = match options.textures.iter().rfind(|choice| choice.applies_to(material)) {
            Some(choice) => (format!("chosen for {material}"), game.bitmap_has_holes(&choice.bitmap)),
            None => {
                let bitmap = game::bitmap_for(&game, material, image)?;
                // An image may share a bitmap's name by chance, so its own pixels decide.
                let has_holes = image.is_none() && game.bitmap_has_holes(&bitmap);
                (bitmap, has_holes)
            }
        };
        Some(Texture { bitmap: Some(bitmap), bitmap_has_holes, ..Texture::default() })
    };
    let Imported { mut robot, mut problems, clips } = import::from_scene(&scene, options.size, &options.scene, &namer)?;
    problems.extend(game.recognise_bitmaps(&mut robot));
    Ok(Opened { robot, problems, game, side_files: scene.side_files, clips, ..Opened::default() })
}

fn picked(container: Container, options: &OpenOptions) -> Outcome<Opened> {
    let (mut robot, home) = container.pick(&options.pick, options.first_texture)?;
    // A file of Descent 2 has set the first game's data aside, and that is all there is to show it with.
    if (home.edition, options.game.edition) == (Edition::None, Edition::Descent1) {
        return Err(Advice::GameFolder.because("its colours and textures need the data of Descent 2").into());
    }
    let problems = Vec::from_iter(home.unread_images(&robot));
    let is_visitor = options.game.art.count() > 0 && home.edition != options.game.edition;
    if is_visitor {
        home.pack_images(&mut robot, &options.game);
    }
    Ok(Opened {
        robot,
        problems,
        game: if is_visitor { options.game.clone() } else { Arc::new(home) },
        ..Opened::default()
    })
}
