//! The nodes of the scene as a checked tree, and where each one is.

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index};

use crate::format::gltf::{Document, GltfError, MAX_NODES, mirror};
use crate::import::problems;
use crate::report::{Problem, listed, plain};

/// A node's transform relative to its parent.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub scale: DVec3,
    pub rotation: DQuat,
    pub translation: DVec3,
    /// Given in place of the three above, until an animation sets one of them.
    pub matrix: Option<DMat4>,
}

impl Local {
    fn of(node: &json::Node) -> Self {
        if let Some(matrix) = node.matrix.map(|columns| Mat4::from_cols_array(&columns).as_dmat4()) {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            return Self { scale, rotation, translation, matrix: Some(matrix) };
        }
        Self {
            scale: node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)).as_dquat(),
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
            matrix: None,
        }
    }

    /// Its rotation, of unit length whatever the file says.
    pub fn unit_rotation(&self) -> DQuat {
        if self.rotation.length() > 0.0 { self.rotation.normalize() } else { DQuat::IDENTITY }
    }

    fn to_matrix(self) -> DMat4 {
        let rotation = self.unit_rotation();
        self.matrix.unwrap_or_else(|| DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation))
    }
}

pub(super) struct Node<'a> {
    pub json: &'a json::Node,
    pub number_in_file: usize,
    pub name: String,
    pub parent: Option<usize>,
    /// Just past its last descendant.
    pub end: usize,
    pub local: Local,
    /// Into Descent's axes, as modelled.
    pub world: DMat4,
}

impl Node<'_> {
    pub fn origin(&self) -> DVec3 {
        self.world.w_axis.truncate()
    }
}

/// Each node is followed by its descendants.
pub(super) struct Nodes<'a> {
    pub all: Vec<Node<'a>>,
    by_number_in_file: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    pub fn of(document: &'a Document, report: &mut Vec<Problem>) -> Result<Self, GltfError> {
        if document.root.nodes.len() > MAX_NODES {
            return Err(GltfError::too_many_nodes());
        }
        let mut nodes = Self { all: Vec::new(), by_number_in_file: vec![None; document.root.nodes.len()] };
        let mut pending: Vec<_> = roots(document)?.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let json = document.get(index)?;
            let place = nodes.all.len();
            let mesh_name = || document.root.get(json.mesh?)?.name.as_deref();
            let name = json.name.as_deref().or_else(mesh_name).map_or_else(|| format!("Node {index}"), plain);
            if nodes.by_number_in_file[index.value()].replace(place).is_some() {
                return Err(GltfError::damaged(format!("node \"{name}\" has two parents, or is its own ancestor")));
            }
            let local = Local::of(json);
            let world = parent.map_or(mirror(), |parent: usize| nodes[parent].world) * local.to_matrix();
            let world = finite(world, &name)?;
            nodes.all.push(Node { json, number_in_file: index.value(), name, parent, end: place + 1, local, world });
            pending.extend(json.children.iter().flatten().rev().map(|&child| (child, Some(place))));
        }
        for place in (0..nodes.all.len()).rev() {
            if let Some(parent) = nodes[place].parent {
                nodes.all[parent].end = nodes[parent].end.max(nodes[place].end);
            }
        }
        nodes.note_skipped(report);
        Ok(nodes)
    }

    fn note_skipped(&self, report: &mut Vec<Problem>) {
        let is_light = |node: &json::Node| node.extensions.as_ref().is_some_and(|e| e.khr_lights_punctual.is_some());
        let skipped = listed(self.all.iter().filter_map(|node| {
            let kind = node.json.camera.map(|_| "camera").or(is_light(node.json).then_some("light"))?;
            Some(format!("the {kind} \"{}\"", node.name))
        }));
        if !skipped.is_empty() {
            report.push(problems::SKIPPED.problem(format!("Skipped {skipped}.")));
        }
    }

    /// Its place in the tree, if it is in the scene.
    pub fn find(&self, index: Index<json::Node>) -> Option<usize> {
        self.by_number_in_file.get(index.value()).copied().flatten()
    }

    /// Whether `node` is `top` or hangs below it.
    pub fn is_within(&self, node: usize, top: usize) -> bool {
        (top..self[top].end).contains(&node)
    }

    /// For each node, the nearest at or above it that passes a test.
    pub fn nearest_above(&self, test: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut nearest: Vec<Option<usize>> = Vec::with_capacity(self.all.len());
        for (place, node) in self.all.iter().enumerate() {
            nearest.push(if test(place) { Some(place) } else { node.parent.and_then(|parent| nearest[parent]) });
        }
        nearest
    }

    /// Every node's transform relative to its parent.
    pub fn locals(&self) -> Vec<Local> {
        self.all.iter().map(|node| node.local).collect()
    }

    /// Takes other local transforms as the scene as modelled.
    pub fn set_locals(&mut self, locals: &[Local]) -> Result<(), GltfError> {
        let worlds = self.worlds(locals);
        for (node, (&local, world)) in self.all.iter_mut().zip(locals.iter().zip(worlds)) {
            (node.local, node.world) = (local, finite(world, &node.name)?);
        }
        Ok(())
    }

    /// Each node's motion from where it was modelled to where other local transforms put it.
    pub fn motions(&self, locals: &[Local]) -> Vec<DMat4> {
        let motion = |(world, node): (DMat4, &Node)| {
            Some(world * node.world.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY)
        };
        self.worlds(locals).into_iter().zip(&self.all).map(motion).collect()
    }

    fn worlds(&self, locals: &[Local]) -> Vec<DMat4> {
        let mut worlds: Vec<DMat4> = Vec::with_capacity(locals.len());
        for (node, local) in self.all.iter().zip(locals) {
            worlds.push(node.parent.map_or(mirror(), |parent| worlds[parent]) * local.to_matrix());
        }
        worlds
    }
}

impl<'a> std::ops::Index<usize> for Nodes<'a> {
    type Output = Node<'a>;

    fn index(&self, place: usize) -> &Node<'a> {
        &self.all[place]
    }
}

fn finite(world: DMat4, name: &str) -> Result<DMat4, GltfError> {
    let fault = || GltfError::damaged(format!("the transform of \"{name}\" is infinite or NaN"));
    Some(world).filter(DMat4::is_finite).ok_or_else(fault)
}

fn roots(document: &Document) -> Result<Vec<Index<json::Node>>, GltfError> {
    let root = &document.root;
    if let Some(scene) = root.scene.map(|scene| document.get(scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.clone());
    }
    let children: std::collections::HashSet<_> = root.nodes.iter().flat_map(|n| n.children.iter().flatten()).collect();
    Ok((0..root.nodes.len() as u32).map(Index::new).filter(|index| !children.contains(index)).collect())
}
