//! Decides which glTF extensions can be done without.

use gltf::json::Root;

use super::shading::TRANSMISSION;
use crate::format::gltf::{DRACO, GltfError, INSTANCING, MESHOPT, SPECULAR_GLOSSINESS, WEBP};
use crate::import::problems;
use crate::report::{Problem, listed, plain};

const READ: [&str; 12] = [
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

pub(super) fn vet(root: &Root, report: &mut Vec<Problem>) -> Result<(), GltfError> {
    let unread = |name: &&String| !READ.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().filter(unread).find(|name| !only_affects_looks(name)) {
        let name = plain(name);
        return Err(GltfError(format!("it needs the extension {name}, which Matcen cannot read; export it without")));
    }
    let mut names: Vec<_> = root.extensions_used.iter().chain(&root.extensions_required).filter(unread).collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        let names = listed(names.iter().map(|name| plain(name)));
        report.push(problems::IGNORED_EXTENSION.problem(format!("Skipped {names}, which the game has no use for.")));
    }
    Ok(())
}
