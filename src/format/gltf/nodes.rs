//! Reads the nodes of the default scene as a checked tree, and their skins.

use std::collections::{HashMap, HashSet};

use glam::{DMat4, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::extensions::VISIBILITY;
use super::file::GltfFile;
use crate::format::scene::{Bone, LocalTransform, MAX_NODES, SceneError, SceneNode, Skin, SkinId};
use crate::report::plain;

pub struct NodeTree {
    /// In depth-first order. Their meshes and skins are filled in afterwards.
    pub nodes: Vec<SceneNode>,
    by_number_in_file: Vec<Option<usize>>,
}

impl NodeTree {
    pub fn read(file: &GltfFile) -> Result<Self, SceneError> {
        if file.root.nodes.len() > MAX_NODES {
            return Err(SceneError::too_many_nodes());
        }
        let mut tree = Self { nodes: Vec::new(), by_number_in_file: vec![None; file.root.nodes.len()] };
        let mut pending: Vec<_> = roots(file)?.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let node = file.get(index)?;
            let position = tree.nodes.len();
            let mesh_name = || file.root.get(node.mesh?)?.name.as_deref();
            let name = node.name.as_deref().or_else(mesh_name).map_or_else(|| format!("Node {index}"), plain);
            if tree.by_number_in_file[index.value()].replace(position).is_some() {
                return Err(SceneError::damaged(format!("node \"{name}\" has two parents, or is its own ancestor")));
            }
            let is_light = node.extensions.as_ref().is_some_and(|all| all.khr_lights_punctual.is_some());
            let visibility = node.extensions.as_ref().and_then(|all| all.others.get(VISIBILITY));
            tree.nodes.push(SceneNode {
                name,
                parent,
                number_in_file: index.value(),
                local: local_transform(node),
                mesh: None,
                skin: None,
                is_hidden: visibility.is_some_and(|it| it["visible"] == false),
                unused_attachment: node.camera.map(|_| "camera").or(is_light.then_some("light")),
                direction: direction(node),
            });
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(position))));
        }
        Ok(tree)
    }

    /// Where a node of the file is in the tree, if it is in the scene.
    pub fn find(&self, index: Index<json::Node>) -> Option<usize> {
        self.by_number_in_file.get(index.value()).copied().flatten()
    }

    /// Reads the skins that meshes of the scene use, and gives each such node its skin.
    pub(crate) fn read_skins(&mut self, file: &GltfFile) -> Result<Vec<Skin>, SceneError> {
        let mut skins = Vec::new();
        let mut ids = HashMap::new();
        for position in 0..self.nodes.len() {
            let node = &file.root.nodes[self.nodes[position].number_in_file];
            let Some(index) = node.mesh.and(node.skin) else { continue };
            let id = *ids.entry(index).or_insert(SkinId::at(skins.len()));
            if id.index() == skins.len() {
                skins.push(self.skin(file, index).map_err(|error| error.in_node(&self.nodes[position].name))?);
            }
            self.nodes[position].skin = Some(id);
        }
        Ok(skins)
    }

    fn skin(&self, file: &GltfFile, index: Index<json::Skin>) -> Result<Skin, SceneError> {
        let skin = file.get(index)?;
        let inverse_binds = skin.inverse_bind_matrices.map(|list| Accessor::new(file, list)).transpose()?;
        let bone = |(number, &joint): (usize, &Index<json::Node>)| {
            let bone_from_mesh = match &inverse_binds {
                Some(list) => DMat4::from_cols_array(&list.get(number).ok()?),
                None => DMat4::IDENTITY,
            };
            Some(Bone { node: self.find(joint)?, bone_from_mesh })
        };
        Ok(Skin { bones: skin.joints.iter().enumerate().map(bone).collect() })
    }
}

/// The roots of the default scene. In a file that has no scenes, those are the nodes without a parent.
fn roots(file: &GltfFile) -> Result<Vec<Index<json::Node>>, SceneError> {
    let root = &file.root;
    if let Some(scene) = root.scene.map(|scene| file.get(scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.clone());
    }
    let children: HashSet<_> = root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    Ok((0..root.nodes.len() as u32).map(Index::new).filter(|index| !children.contains(index)).collect())
}

fn local_transform(node: &json::Node) -> LocalTransform {
    match node.matrix {
        Some(columns) => LocalTransform::from_matrix(Mat4::from_cols_array(&columns).as_dmat4()),
        None => LocalTransform {
            scale: node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)).as_dquat(),
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
            matrix: None,
        },
    }
}

fn direction(node: &json::Node) -> Option<DVec3> {
    #[derive(serde::Deserialize)]
    struct Extras {
        direction: DVec3,
    }
    Some(serde_json::from_str::<Extras>(node.extras.as_ref()?.get()).ok()?.direction)
}
