//! Opens any file that holds a robot, and lists the game's files that hold several.
//!
//! `identify` tells a file's format. A scene goes through `scene` to [`import`], a project is read as it is, and each of
//! the game's files is a `container` of robots and models.

mod archive;
mod blender;
mod container;
mod contents;
mod download;
mod followed;
mod identify;
mod inspect;
mod layer;
mod opened;
pub mod problems;
mod scene;

use std::path::Path;
use std::sync::Arc;

pub use self::archive::Archive;
pub(crate) use self::blender::find_blender;
use self::container::{Container, about, read_file};
pub use self::container::{list, list_at};
pub use self::contents::{Contents, FileInfo, Pick};
pub use self::download::sole_model_in;
use self::identify::FileKind;
pub use self::inspect::{Inspection, inspect};
use self::layer::Outcome;
pub use self::opened::{OpenOptions, Opened};
use crate::format::disk::FileError;
use crate::format::project;
use crate::import;
use crate::model::{Credits, Settings};

/// Reads a robot from a file, or from the one model in a folder.
pub fn open(path: &Path, options: &OpenOptions) -> Result<Opened, FileError> {
    if path.is_dir() {
        let mut options = options.clone();
        let entry = options.settings.entry.take();
        let model = download::model_in_folder(path, entry.as_deref()).map_err(|error| about(path, error))?;
        let mut opened = open(&model, &options)?;
        opened.side_files.push(model);
        return Ok(opened);
    }
    let (bytes, path) = read_file(path).map_err(|error| about(path, error))?;
    open_bytes(&bytes, &path, options)
}

/// Reads a robot from the contents of the file at `path`.
pub fn open_bytes(bytes: &[u8], path: &Path, options: &OpenOptions) -> Result<Opened, FileError> {
    let settings = &options.settings;
    let mut opened = read(bytes, path, options).map_err(|error| about(path, error))?;
    let robot = &mut opened.robot;
    if let Some(first) = settings.first_texture {
        robot.first_texture = first;
        robot.pinned_run = true;
    }
    robot.stats = settings.stats.or(&robot.stats);
    let Credits { name, author, terms } = &mut robot.credits;
    for (own, given) in [(name, &settings.name), (author, &settings.author), (terms, &settings.terms)] {
        if let Some(given) = given {
            own.clone_from(given);
        }
    }
    robot.settings = settings.clone().over(&robot.settings).without_reading();
    if let Some(wreck_path) = &settings.wreck {
        let &Settings { radius, scale, turn, tip, keep_origin, .. } = settings;
        let blender = settings.blender.clone();
        let settings = Settings { radius, scale, turn, tip, keep_origin, blender, ..Settings::default() };
        let mut wreck = open(wreck_path, &OpenOptions { settings, ..options.clone() })?;
        robot.wreck = Some(wreck.robot.into());
        opened.side_files.append(&mut wreck.side_files);
    }
    opened.game.mark_bitmap_holes(&mut opened.robot);
    // A reload compares the two robots' materials, so they must be marked alike.
    if let Some(link) = &mut opened.workspace.link {
        opened.game.mark_bitmap_holes(Arc::make_mut(&mut link.imported));
    }
    opened.problems.extend(opened.game.unknown_bitmaps(&opened.robot));
    Ok(Opened { identity: Some(Pick::of(settings).identity(path)), ..opened })
}

fn read(bytes: &[u8], path: &Path, options: &OpenOptions) -> Outcome<Opened> {
    let OpenOptions { settings, game, .. } = options;
    let kind = FileKind::of(bytes, &path.file_name().unwrap_or_default().to_string_lossy())?;
    let pick = Pick::of(settings);
    let mut opened = match kind {
        FileKind::Scene if pick.robot.or(pick.model).is_none() => return scene::read(bytes, path, options),
        FileKind::Scene | FileKind::Project if pick != Pick::default() => {
            return Err(format!("a {} holds one robot, so there is nothing to pick", kind.name()).into());
        }
        _ if settings.needs_scene() => {
            return Err(format!("a {} has no clips or objects to choose from; only a 3D scene has", kind.name()).into());
        }
        FileKind::Project => {
            let (robot, workspace) = project::read_with_workspace(bytes)?;
            Opened { robot, workspace: workspace.read_from(path), game: game.clone(), ..Opened::default() }
        }
        _ => Container::read(bytes, path, pick.entry.as_deref(), game)?.open(&pick, settings.first_texture, game)?,
    };
    opened.robot = options.adjusted(opened.robot);
    if settings.make_poses {
        let poses = import::missing_poses(&opened.robot);
        opened.problems.extend(import::make_poses(&mut opened.robot, &poses));
        opened.problems.extend(import::find_guns(&mut opened.robot));
    }
    Ok(opened)
}
