//! The scene's node tree, with where each node is in Descent's axes.

use glam::{DMat4, DVec3};

use crate::format::scene::{LocalTransform, Scene, SceneError, SceneNode};
use crate::import::problems;
use crate::report::{Problem, listed};

pub(super) struct PlacedNode<'a> {
    pub source: &'a SceneNode,
    /// The index just past its last descendant.
    pub end: usize,
    local: LocalTransform,
    /// From the node's own space into Descent's axes, in the frame that the robot is built in.
    pub world: DMat4,
}

impl PlacedNode<'_> {
    pub fn origin(&self) -> DVec3 {
        self.world.w_axis.truncate()
    }
}

/// Each node is followed by its descendants.
pub(super) struct Nodes<'a> {
    pub all: Vec<PlacedNode<'a>>,
    game_from_scene: DMat4,
}

impl<'a> Nodes<'a> {
    pub fn of(scene: &'a Scene, report: &mut Vec<Problem>) -> Result<Self, SceneError> {
        let unplaced = |(index, source): (usize, &'a SceneNode)| PlacedNode {
            source,
            end: index + 1,
            local: source.local,
            world: DMat4::IDENTITY,
        };
        let all = scene.nodes.iter().enumerate().map(unplaced).collect();
        let mut nodes = Self { all, game_from_scene: scene.game_from_scene };
        for (index, node) in scene.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                nodes.all[parent].end = nodes[parent].end.max(nodes[index].end);
            }
        }
        nodes.set_locals(&nodes.locals())?;
        let unused = |node: &SceneNode| Some(format!("the {} \"{}\"", node.unused_attachment?, node.name));
        let skipped = listed(scene.nodes.iter().filter_map(unused));
        if !skipped.is_empty() {
            report.push(problems::SKIPPED.problem(format!("Skipped {skipped}.")));
        }
        Ok(nodes)
    }

    /// Whether `node` is `top` or hangs below it.
    pub fn is_within(&self, node: usize, top: usize) -> bool {
        (top..self[top].end).contains(&node)
    }

    /// For each node, the nearest at or above it that passes a test.
    pub fn nearest_above(&self, test: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut nearest: Vec<Option<usize>> = Vec::with_capacity(self.all.len());
        for (index, node) in self.all.iter().enumerate() {
            nearest.push(if test(index) { Some(index) } else { node.source.parent.and_then(|parent| nearest[parent]) });
        }
        nearest
    }

    /// Every node's transform relative to its parent.
    pub fn locals(&self) -> Vec<LocalTransform> {
        self.all.iter().map(|node| node.local).collect()
    }

    /// Takes other local transforms as the scene as modelled.
    pub fn set_locals(&mut self, locals: &[LocalTransform]) -> Result<(), SceneError> {
        let worlds = self.worlds(locals);
        for (node, (&local, world)) in self.all.iter_mut().zip(locals.iter().zip(worlds)) {
            node.local = local;
            node.world = finite(world, &node.source.name)?;
        }
        Ok(())
    }

    /// Each node's motion from where it was modelled to where other local transforms put it.
    pub fn motions(&self, locals: &[LocalTransform]) -> Vec<DMat4> {
        let motion = |(world, node): (DMat4, &PlacedNode)| {
            Some(world * node.world.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY)
        };
        self.worlds(locals).into_iter().zip(&self.all).map(motion).collect()
    }

    fn worlds(&self, locals: &[LocalTransform]) -> Vec<DMat4> {
        let mut worlds: Vec<DMat4> = Vec::with_capacity(locals.len());
        for (node, local) in self.all.iter().zip(locals) {
            worlds.push(node.source.parent.map_or(self.game_from_scene, |parent| worlds[parent]) * local.to_matrix());
        }
        worlds
    }
}

impl<'a> std::ops::Index<usize> for Nodes<'a> {
    type Output = PlacedNode<'a>;

    fn index(&self, index: usize) -> &PlacedNode<'a> {
        &self.all[index]
    }
}

fn finite(world: DMat4, name: &str) -> Result<DMat4, SceneError> {
    let fault = || SceneError::damaged(format!("the transform of \"{name}\" is infinite or NaN"));
    Some(world).filter(DMat4::is_finite).ok_or_else(fault)
}
