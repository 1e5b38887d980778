//! Turns each instance of a mesh into a node of its own.

use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::accessor::Accessor;
use super::extensions::INSTANCING;
use super::file::GltfFile;
use crate::format::scene::{MAX_NODES, SceneError};

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    translation: Option<Index<json::Accessor>>,
    rotation: Option<Index<json::Accessor>>,
    scale: Option<Index<json::Accessor>>,
}

/// Moves the mesh of each instanced node to a child for each instance.
pub(super) fn expand(file: &mut GltfFile) -> Result<(), SceneError> {
    for number in 0..file.root.nodes.len() {
        let instances = instances(file, &file.root.nodes[number])?;
        if !instances.is_empty() {
            let children: Vec<_> = instances.into_iter().map(|instance| file.root.push(instance)).collect();
            let node = &mut file.root.nodes[number];
            node.mesh = None;
            node.children.get_or_insert_default().extend(children);
        }
    }
    Ok(())
}

fn instances(file: &GltfFile, node: &json::Node) -> Result<Vec<json::Node>, SceneError> {
    let Some(extension) = node.extensions.as_ref().and_then(|all| all.others.get(INSTANCING)) else {
        return Ok(Vec::new());
    };
    let attributes = Attributes::deserialize(&extension["attributes"]).map_err(SceneError::damaged)?;
    let list = |index: Option<_>| index.map(|index| Accessor::new(file, index)).transpose();
    let lists = [list(attributes.translation)?, list(attributes.rotation)?, list(attributes.scale)?];
    let count = lists.iter().flatten().map(Accessor::count).max().unwrap_or(0);
    if count.saturating_add(file.root.nodes.len()) > MAX_NODES {
        return Err(SceneError::too_many_nodes());
    }
    let instance = |index: usize| {
        Ok(json::Node {
            mesh: node.mesh,
            translation: element(&lists[0], index)?,
            rotation: element(&lists[1], index)?.map(UnitQuaternion),
            scale: element(&lists[2], index)?,
            ..json::Node::default()
        })
    };
    (0..count).map(instance).collect()
}

fn element<const N: usize>(list: &Option<Accessor>, index: usize) -> Result<Option<[f32; N]>, SceneError> {
    list.as_ref().map(|list| Ok(list.get(index)?.map(|value| value as f32))).transpose()
}
