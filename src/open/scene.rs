//! Imports a scene, or finds it in the cache. A dense scene takes a second to import, and from one build of a mission
//! to the next most scenes have not changed.

use std::path::{Path, PathBuf};

use super::download;
use super::layer::Outcome;
use super::opened::{OpenOptions, Opened};
use crate::format::disk::{self, FileError};
use crate::game::{self, Art};
use crate::import::{self, Imported};
use crate::model::{Settings, Texture};
use crate::report::plain;

/// An imported scene, with everything that the import depended on.
#[derive(Clone)]
struct CachedScene {
    path: PathBuf,
    checksum: u32,
    settings: Settings,
    art: Art,
    /// The checksum of each of the scene's side files, or None for one that is missing.
    side_checksums: Vec<Option<u32>>,
    opened: Opened,
}

fn side_checksums(opened: &Opened) -> Vec<Option<u32>> {
    opened.side_files.iter().map(|file| Some(crc32fast::hash(&disk::read(file).ok()?))).collect()
}

pub(super) fn read(bytes: &[u8], path: &Path, options: &OpenOptions) -> Outcome<Opened> {
    let checksum = crc32fast::hash(bytes);
    let settings = options.settings.for_reading();
    let art = &options.game.art;
    let cached = options.cache.find(|scene: &CachedScene| {
        scene.path == path
            && scene.checksum == checksum
            && scene.settings == settings
            && scene.art.has_same_bitmaps(art)
            && scene.side_checksums == side_checksums(&scene.opened)
    });
    if let Some(scene) = cached {
        return Ok(Opened { game: options.game.clone(), ..scene.opened });
    }
    let opened = import(bytes, path, &OpenOptions { settings: settings.clone(), ..options.clone() })?;
    let side_checksums = side_checksums(&opened);
    let path = path.into();
    options.cache.keep(CachedScene {
        path,
        checksum,
        settings,
        art: art.clone(),
        side_checksums,
        opened: opened.clone(),
    });
    Ok(opened)
}

fn import(bytes: &[u8], path: &Path, options: &OpenOptions) -> Outcome<Opened> {
    let OpenOptions { settings, game, .. } = options;
    let blender = settings.blender.as_deref();
    let (mut scene, mut side_files) = download::read_scene(bytes, path, settings.entry.as_deref(), blender)?;
    if settings.fit.is_some() {
        import::thin_out(&mut scene);
    }
    for clip_file in &settings.clip_files {
        let mut add_clips = || -> Outcome<()> {
            let (clips, files) = download::read_scene(&disk::read(clip_file)?, clip_file, None, blender)?;
            side_files.extend(files.into_iter().chain([clip_file.clone()]));
            let name = plain(&clip_file.file_stem().unwrap_or_default().to_string_lossy());
            Ok(import::add_clips(&mut scene, clips, &name)?)
        };
        add_clips().map_err(|error| FileError::new(clip_file, error))?;
    }
    // A flat material that is to be painted must keep its UVs, so import has to know of the choice.
    let namer = |material: &str, image: Option<&str>| {
        let (bitmap, bitmap_has_holes) = match settings.textures.iter().rfind(|choice| choice.applies_to(material)) {
            Some(choice) => (format!("chosen for {material}"), game.bitmap_has_holes(&choice.bitmap)),
            None => {
                let bitmap = game::bitmap_for(game, material, image)?;
                // An image may share a bitmap's name by chance, so its own pixels decide.
                let has_holes = image.is_none() && game.bitmap_has_holes(&bitmap);
                (bitmap, has_holes)
            }
        };
        Some(Texture { bitmap: Some(bitmap), bitmap_has_holes, ..Texture::default() })
    };
    let Imported { mut robot, mut problems, clips, decisions } = import::from_scene(&scene, settings, &namer)?;
    problems.extend(game.recognise_bitmaps(&mut robot));
    robot.credits = scene.credits;
    Ok(Opened { robot, problems, game: game.clone(), side_files, clips, decisions, ..Opened::default() })
}
