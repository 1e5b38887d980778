//! glTF, read through the `gltf` crate's schema.
//!
//! The crate's own validation and accessor readers panic on some damaged files, and refuse sound ones for
//! extensions that do not matter here. So every index and range is checked where it is used.

mod accessor;
mod document;
mod draco;
mod instancing;
mod meshopt;
mod write;

use glam::{DMat4, dvec3};

pub use accessor::Accessor;
pub use document::{Document, GltfError};
pub use draco::DRACO;
pub use instancing::INSTANCING;
pub use meshopt::MESHOPT;
pub use write::write;

/// The most triangles that a scene may have, counting each copy of a shared mesh.
pub const MAX_TRIANGLES: usize = 2_000_000;

/// The most nodes that a file may have, counting each instance.
pub const MAX_NODES: usize = 100_000;

/// The extension for an older kind of material, which is read as the usual kind.
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// The extension that names a texture's image where that is a WebP.
pub const WEBP: &str = "EXT_texture_webp";

/// Whether a file is named as a glTF scene.
pub fn is_scene(path: &std::path::Path) -> bool {
    ["glb", "gltf"].iter().any(|extension| super::disk::has_extension(path, extension))
}

/// Takes glTF's right-handed axes to Descent's left-handed ones, and back. It also reverses each polygon's winding.
pub fn mirror() -> DMat4 {
    DMat4::from_scale(dvec3(-1.0, 1.0, 1.0))
}

/// The generator that a file names if Matcen wrote it.
pub const GENERATOR: &str = "Matcen";

/// The name of the image that stands in for a texture whose picture is not at hand. Import leaves it out again.
pub const PLACEHOLDER_IMAGE: &str = "matcen-placeholder";

/// Endings of a material's name that mark its faces with the game's glow values, by number.
pub const GLOW_SUFFIXES: [&str; 2] = ["+glow", "+headlight"];

impl Document {
    /// Parses a file, reads its buffers from `folder`, and unpacks what is compressed or instanced.
    pub fn parse(bytes: &[u8], folder: &std::path::Path) -> Result<Self, GltfError> {
        let mut document = Self::load(bytes, folder, meshopt::is_fallback)?;
        meshopt::unpack(&mut document)?;
        draco::unpack(&mut document)?;
        instancing::expand(&mut document)?;
        for texture in &mut document.root.textures {
            let webp = || texture.extensions.as_ref()?.others.get(WEBP)?.get("source")?.as_u64()?.try_into().ok();
            texture.source = webp().map_or(texture.source, gltf::json::Index::new);
        }
        Ok(document)
    }
}
