//! Decides which glTF extensions can be done without.

use gltf::json::Root;

use crate::format::scene::SceneError;
use crate::report::plain;

pub const DRACO: &str = "KHR_draco_mesh_compression";
/// The extension that places many copies of one mesh.
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Two names for one kind of compression.
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// An older kind of material, which is read as the usual kind.
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
/// Glass that does not use alpha blending.
pub const TRANSMISSION: &str = "KHR_materials_transmission";
/// The extension that names a texture's image where that is a WebP.
pub const WEBP: &str = "EXT_texture_webp";
/// The extension that hides a node with all its descendants.
pub const VISIBILITY: &str = "KHR_node_visibility";

const READ: [&str; 13] = [
    VISIBILITY,
    DRACO,
    INSTANCING,
    MESHOPT[0],
    MESHOPT[1],
    SPECULAR_GLOSSINESS,
    TRANSMISSION,
    WEBP,
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_lights_punctual",
];

/// Whether an extension, such as `KHR_materials_sheen`, leaves the geometry alone.
fn only_affects_looks(name: &str) -> bool {
    let subject = name.split_once('_').map_or("", |(_vendor, subject)| subject);
    ["material", "texture", "light", "image", "technique", "animation_pointer", "xmp"]
        .iter()
        .any(|start| subject.starts_with(start))
}

/// The extensions of a file that Matcen does not read. It is an error if the geometry depends on one of them.
pub fn ignored(root: &Root) -> Result<Vec<String>, SceneError> {
    let unread = |name: &&String| !READ.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().filter(unread).find(|name| !only_affects_looks(name)) {
        let name = plain(name);
        return Err(SceneError(format!("it needs the extension {name}, which Matcen cannot read; export it without")));
    }
    let mut names: Vec<_> = root.extensions_used.iter().chain(&root.extensions_required).filter(unread).collect();
    names.sort_unstable();
    names.dedup();
    Ok(names.into_iter().map(|name| plain(name)).collect())
}
