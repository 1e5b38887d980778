//! Which kinds of file each purpose of a path takes.

use std::path::{Path, PathBuf};

use crate::format::disk::has_extension;
use crate::format::project;
use crate::session::Purpose;

const MODELS: &[&str] = &[project::EXTENSION, "glb", "gltf", "fbx", "obj", "blend", "zip", "pol", "pof"];

/// Whether a file can be the source of a mission's entry.
pub fn is_model(path: &Path) -> bool {
    MODELS.iter().any(|extension| has_extension(path, extension))
}

/// The text of the button that confirms the path.
pub fn verb(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Open | Purpose::OpenMission => "Open",
        Purpose::Member(_) | Purpose::Wreck(_) | Purpose::WeaponModel(_) => "Use this model",
        Purpose::Clips => "Use these clips",
        Purpose::Save => "Save",
        Purpose::Publish => "Publish",
        Purpose::Export => "Export",
        Purpose::Hxm | Purpose::Hx1 | Purpose::VHam => "Write",
        Purpose::Rebirth | Purpose::Blender => "Use this program",
        Purpose::Image(_) | Purpose::Reference | Purpose::Decal => "Use this image",
        Purpose::OutsideImage => "Write the bitmaps",
        Purpose::Game => "Use this folder",
        Purpose::Mod => "Use this mission",
    }
}

/// What a file or folder that is dropped on the window is for.
pub fn purpose_of_dropped(path: &Path) -> Purpose {
    if path.is_dir() && crate::open::sole_model_in(path).is_none() {
        Purpose::Game
    } else {
        Some(Purpose::Image(None)).filter(|it| takes(*it, path)).unwrap_or(Purpose::Open)
    }
}

/// Whether the path must exist already.
pub fn reads(purpose: Purpose) -> bool {
    !matches!(
        purpose,
        Purpose::Save
            | Purpose::Publish
            | Purpose::Export
            | Purpose::Hxm
            | Purpose::Hx1
            | Purpose::VHam
            | Purpose::OutsideImage
    )
}

/// The extensions that will do. The first is added to a name that has none.
pub fn extensions(purpose: Purpose) -> &'static [&'static str] {
    match purpose {
        Purpose::Open => &[
            project::EXTENSION,
            "glb",
            "gltf",
            "fbx",
            "obj",
            "blend",
            "zip",
            "pol",
            "pof",
            "hog",
            "hxm",
            "hx1",
            "ham",
            "vham",
            "pig",
            "mn2",
            "msn",
            "toml",
        ],
        Purpose::OpenMission => &["mn2", "msn", "hog", "toml"],
        Purpose::Member(_) | Purpose::Wreck(_) | Purpose::WeaponModel(_) => MODELS,
        Purpose::Image(_) | Purpose::Reference | Purpose::Decal => &["png", "jpg", "jpeg", "webp"],
        Purpose::OutsideImage => &["png"],
        Purpose::Clips => &["glb", "gltf", "fbx", "blend", "zip"],
        Purpose::Game => &["ham", "hog", "pig"],
        Purpose::Mod => &["hog", "hxm", "hx1", "ham", "vham", "pog", "pg1"],
        Purpose::Save => &[project::EXTENSION],
        Purpose::Export => &["pol", "pof", "glb", "hxm", "hx1", "ham"],
        Purpose::Publish => &["zip"],
        Purpose::Hx1 => &["hx1"],
        Purpose::Hxm => &["hxm"],
        Purpose::VHam => &["ham", "vham"],
        Purpose::Rebirth | Purpose::Blender => &[],
    }
}

pub fn takes(purpose: Purpose, path: &Path) -> bool {
    matches!(purpose, Purpose::Rebirth | Purpose::Blender)
        || extensions(purpose).iter().any(|extension| has_extension(path, extension))
}

/// `path`, with the usual extension if it lacks one that will do.
pub fn complete(purpose: Purpose, path: &Path) -> PathBuf {
    let is_mission =
        takes(Purpose::OpenMission, path) && matches!(purpose, Purpose::Hxm | Purpose::Hx1 | Purpose::VHam);
    let is_whole = reads(purpose)
        || takes(purpose, path)
        || is_mission
        || purpose == Purpose::Export && path.extension().is_some();
    if is_whole { path.into() } else { path.with_added_extension(extensions(purpose)[0]) }
}
