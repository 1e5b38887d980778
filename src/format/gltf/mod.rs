//! glTF, read through the `gltf` crate's schema.
//!
//! The crate's own validation and accessor readers panic on some damaged files, and refuse sound ones for
//! extensions that do not matter here. So every index and range is checked where it is used.

mod accessor;
mod animations;
mod conventions;
mod draco;
mod extensions;
mod file;
mod instancing;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod write;

pub(crate) use self::conventions::mirror;
pub use self::extensions::{INSTANCING, WEBP};
use self::file::GltfFile;
use self::nodes::NodeTree;
pub use self::write::write;
use super::scene::{Scene, SceneError};
use super::side_files::SideFiles;
use crate::model::Credits;

/// Whether this file holds a scene that Matcen has written, and that no other program has saved since.
pub(crate) fn is_from_matcen(bytes: &[u8], path: &std::path::Path) -> bool {
    GltfFile::load(bytes, &SideFiles::round(path, None), meshopt::is_fallback).is_ok_and(|file| names_matcen(&file))
}

/// glTF has a field for the copyright. Sketchfab's downloads have a title, an author and a licence among its extras.
fn credits(file: &GltfFile) -> Credits {
    let asset = &file.root.asset;
    let extras: serde_json::Value =
        asset.extras.as_ref().and_then(|it| serde_json::from_str(it.get()).ok()).unwrap_or_default();
    let text = |key: &str| extras[key].as_str().map(String::from);
    Credits {
        name: text("title").unwrap_or_default(),
        author: text("author").unwrap_or_default(),
        terms: text("license").or_else(|| asset.copyright.clone()).unwrap_or_default(),
    }
}

fn names_matcen(file: &GltfFile) -> bool {
    file.root.asset.generator.as_deref() == Some(conventions::GENERATOR)
}

/// Reads a `.gltf` or `.glb`, with the `files` that it refers to.
pub(crate) fn read(bytes: &[u8], files: &SideFiles) -> Result<Scene, SceneError> {
    let mut file = GltfFile::load(bytes, files, meshopt::is_fallback)?;
    meshopt::unpack(&mut file)?;
    draco::unpack(&mut file)?;
    instancing::expand(&mut file)?;
    let ignored_extensions = extensions::ignored(&file.root)?;
    let materials = materials::read(&file);
    let mut tree = NodeTree::read(&file)?;
    let skins = tree.read_skins(&file)?;
    let meshes = meshes::read(&file, &materials, &mut tree.nodes)?;
    Ok(Scene {
        animations: animations::read(&file, &tree),
        nodes: tree.nodes,
        meshes,
        skins,
        materials,
        images: materials::images(&file, files),
        game_from_scene: mirror(),
        is_from_matcen: names_matcen(&file),
        credits: credits(&file),
        ignored_extensions,
        unread_materials: None,
    })
}
