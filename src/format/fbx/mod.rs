//! FBX and OBJ, read through the `ufbx` library. It checks every index, and is never allowed to open a file itself.

mod animations;
mod materials;
mod meshes;
mod values;

use std::path::Path;

use ufbx::{AllocatorOpts, CoordinateAxes, FileFormat, GeometryTransformHandling, InheritModeHandling, LoadOpts};

use self::values::{MEMORY_LIMIT, local_transform};
use super::gltf;
use super::scene::{MAX_NODES, Scene, SceneError, SceneNode};
use super::scene_format::SceneFormat;
use super::side_files::SideFiles;
use crate::report::plain;

/// Reads an FBX, or an OBJ with its material library.
pub(crate) fn read(bytes: &[u8], format: SceneFormat, path: &Path, files: &SideFiles) -> Result<Scene, SceneError> {
    let is_obj = format == SceneFormat::Obj;
    let library = is_obj.then(|| material_library(bytes, path, files)).flatten();
    let library_bytes = library.as_ref().and_then(|library| library.as_ref().ok());
    let within_limit = || AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = LoadOpts {
        temp_allocator: within_limit(),
        result_allocator: within_limit(),
        file_format: if is_obj { FileFormat::Obj } else { FileFormat::Fbx },
        // These are glTF's axes and unit, so a model comes out alike from either format.
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: InheritModeHandling::Compensate,
        use_blender_pbr_material: true,
        obj_mtl_data: library_bytes.map(|bytes| bytes.as_slice().into()).unwrap_or_default(),
        ..Default::default()
    };
    let source = ufbx::load_memory(bytes, options).map_err(|error| {
        let kind = if is_obj { "OBJ" } else { "FBX" };
        SceneError::damaged(format!("it cannot be read as {kind} ({})", error.description))
    })?;
    if source.nodes.len() > MAX_NODES {
        return Err(SceneError::too_many_nodes());
    }
    let (mut nodes, positions) = node_tree(&source);
    let (meshes, skins) = meshes::read(&source, &mut nodes, &positions)?;
    let (materials, images) = materials::read(&source, files);
    Ok(Scene {
        animations: animations::read(&source, &nodes, &positions)?,
        nodes,
        meshes,
        skins,
        materials,
        images,
        game_from_scene: gltf::mirror(),
        is_from_matcen: false,
        credits: Default::default(),
        ignored_extensions: Vec::new(),
        unread_materials: library.and_then(Result::err),
    })
}

/// The material library that an OBJ names, or else the one of the same name, because people rename both files. None
/// if it names none.
fn material_library(obj: &[u8], path: &Path, files: &SideFiles) -> Option<Result<std::sync::Arc<Vec<u8>>, String>> {
    let named = obj.split(|&byte| byte == b'\n').find_map(|line| line.trim_ascii().strip_prefix(b"mtllib "))?;
    let namesake = path.with_extension("mtl");
    let namesake = namesake.file_name()?.to_string_lossy();
    Some(files.read(String::from_utf8_lossy(named).trim()).or_else(|why| files.read(&namesake).map_err(|_| why)))
}

/// The nodes in depth-first order, and for each node of the file its position among them.
fn node_tree(source: &ufbx::Scene) -> (Vec<SceneNode>, Vec<Option<usize>>) {
    let mut nodes: Vec<SceneNode> = Vec::new();
    let mut positions = vec![None; source.nodes.len()];
    let mut pending: Vec<(&ufbx::Node, Option<usize>)> = vec![(&*source.root_node, None)];
    while let Some((node, parent)) = pending.pop() {
        let number_in_file = node.element.typed_id as usize;
        // The root has no name, and nor have the helpers that the library adds below a node.
        let name = match parent {
            _ if !node.element.name.is_empty() => plain(&node.element.name),
            Some(parent) => nodes[parent].name.clone(),
            None => "Scene".into(),
        };
        positions[number_in_file] = Some(nodes.len());
        pending.extend(node.children.iter().rev().map(|child| (&**child, Some(nodes.len()))));
        nodes.push(SceneNode {
            name,
            parent,
            number_in_file,
            local: local_transform(&node.local_transform),
            mesh: None,
            skin: None,
            is_hidden: !node.visible && node.mesh.is_some(),
            unused_attachment: node.camera.as_ref().map(|_| "camera").or(node.light.as_ref().map(|_| "light")),
            direction: None,
        });
    }
    (nodes, positions)
}
