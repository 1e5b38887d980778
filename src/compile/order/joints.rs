//! Finds a plane between each child submodel and its parent.
//!
//! The first choice is the layout of the game's own models: one plane that, in every pose sample, separates the child
//! and its descendants from everything not yet split off. A child with no such plane is left among its parent's faces.
//! It is later sorted exactly if its joint never turns, and otherwise by the optimiser.

use glam::DVec3;

use crate::compile::face::{Face, OrderNode, distinct_points, faces_in};
use crate::compile::input::SortInput;
use crate::compile::motion::SampledMotion;
use crate::compile::{CompileError, problems};
use crate::geometry::Plane;
use crate::geometry::separation::separating_plane;
use crate::model::SubmodelId;
use crate::report::{Problem, Remedy, listed};

/// A robot's faces, divided by its joint planes and otherwise unsorted.
pub struct JointTree {
    pub nodes: Vec<OrderNode>,
    /// Whether some submodel moves relative to another with no plane between them. Such a joint is called loose.
    pub has_loose_joints: bool,
    pub problems: Vec<Problem>,
}

/// Finds the joint planes of a robot whose submodels have these `faces`.
pub fn split_at_joints(input: &SortInput, faces: &[Vec<Face>]) -> JointTree {
    let mut splitter =
        JointSplitter { input, faces, motion: &input.motion, has_loose_joints: false, problems: Vec::new() };
    let nodes = splitter.split_at_joints(SubmodelId::ROOT);
    JointTree { nodes, has_loose_joints: splitter.has_loose_joints, problems: splitter.problems }
}

/// Sorts each run of faces that never move relative to each other, by calling `order` on it.
pub fn sort_rigid(
    nodes: &[OrderNode],
    motion: &SampledMotion,
    order: &impl Fn(&[Face]) -> Result<Vec<OrderNode>, CompileError>,
) -> Result<Vec<OrderNode>, CompileError> {
    let are_rigid = |a: &OrderNode, b: &OrderNode| match (a, b) {
        (OrderNode::Face(a), OrderNode::Face(b)) => motion.are_rigid(a.style.submodel, b.style.submodel),
        _ => false,
    };
    let sorted = nodes.chunk_by(are_rigid).map(|stretch| match &stretch[0] {
        OrderNode::Face(_) => order(&faces_in(stretch).cloned().collect::<Vec<_>>()),
        OrderNode::Sort { plane, front, back } => {
            Ok(OrderNode::sort(*plane, sort_rigid(front, motion, order)?, sort_rigid(back, motion, order)?))
        }
    });
    Ok(sorted.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

struct JointSplitter<'a> {
    input: &'a SortInput,
    faces: &'a [Vec<Face>],
    motion: &'a SampledMotion,
    has_loose_joints: bool,
    problems: Vec<Problem>,
}

/// A child submodel, with every position that its points and its descendants' points take in the parent's space.
struct Child {
    id: SubmodelId,
    cloud: Vec<DVec3>,
}

impl JointSplitter<'_> {
    fn split_at_joints(&mut self, parent: SubmodelId) -> Vec<OrderNode> {
        let own = self.cloud(parent, parent);
        let children =
            self.motion.skeleton.children(parent).map(|id| Child { id, cloud: self.block_cloud(id, parent) });
        let mut unsplit: Vec<Child> = children.collect();
        let mut planes: Vec<(SubmodelId, Plane)> = Vec::new();
        while let Some((index, plane)) = self.next_plane(&own, &unsplit) {
            let child = unsplit.remove(index);
            if self.input.pins[child.id.index()].is_some() {
                self.check_pinned_plane(&child, &plane, &own, &unsplit);
            }
            planes.push((child.id, plane));
        }
        if !planes.is_sorted_by_key(|&(child, _)| child) {
            let names = self.names(planes.iter().map(|&(child, _)| child));
            let message = format!(
                "The planes of {}'s children are applied in the order {names}, as number order would draw wrongly.",
                self.names([parent])
            );
            self.problems.push(problems::PLANES_REORDERED.problem(message).in_submodel(parent));
        }
        let mut nodes = self.mix(parent, unsplit.iter().map(|child| child.id).collect());
        for (child, plane) in planes.into_iter().rev() {
            nodes = OrderNode::sort(plane, nodes, self.split_at_joints(child));
        }
        nodes
    }

    fn cloud(&self, part: SubmodelId, frame: SubmodelId) -> Vec<DVec3> {
        let points = distinct_points(&self.faces[part.index()]);
        let transforms = self.motion.sweep(part, frame);
        transforms
            .iter()
            .flat_map(|frame_from_part| points.iter().map(|&point| frame_from_part.transform_point3(point)))
            .collect()
    }

    fn block_cloud(&self, child: SubmodelId, frame: SubmodelId) -> Vec<DVec3> {
        let skeleton = &self.motion.skeleton;
        skeleton.ids().filter(|&id| skeleton.is_within(id, child)).flat_map(|id| self.cloud(id, frame)).collect()
    }

    /// The first child that a plane can split off now, and that plane. A pinned plane is always accepted, so pinned
    /// planes keep their order.
    fn next_plane(&self, own: &[DVec3], unsplit: &[Child]) -> Option<(usize, Plane)> {
        unsplit.iter().enumerate().find_map(|(index, child)| {
            let found = || {
                let siblings = unsplit.iter().filter(|other| other.id != child.id).flat_map(|other| &other.cloud);
                let rest: Vec<DVec3> = own.iter().chain(siblings).copied().collect();
                separating_plane(&rest, &child.cloud, self.input.tolerance.flat)
            };
            Some((index, self.input.pins[child.id.index()].or_else(found)?))
        })
    }

    /// Reports what a pinned plane leaves on the wrong side.
    fn check_pinned_plane(&mut self, child: &Child, plane: &Plane, own: &[DVec3], unsplit: &[Child]) {
        let strays = |plane: &Plane, cloud: &[DVec3]| plane.span(cloud).0 < -self.input.tolerance.proof();
        let name = self.names([child.id]);
        let cut: Vec<SubmodelId> =
            unsplit.iter().filter(|other| strays(plane, &other.cloud)).map(|other| other.id).collect();
        if !cut.is_empty() {
            let others = self.names(cut.iter().copied());
            let message = format!(
                "The pinned plane of {name} cuts {others}, not yet split off. Renumber {others} before {name}."
            );
            let (mut order, rest): (Vec<_>, Vec<_>) =
                self.motion.skeleton.ids().partition(|id| *id < child.id || cut.contains(id));
            order.extend(rest);
            self.problems
                .push(problems::PLANE_ORDER.problem(message).in_submodel(child.id).mended_by(Remedy::Renumber(order)));
        }
        let crossed = [
            (strays(plane, own), "its parent in front of it"),
            (strays(&plane.flipped(), &child.cloud), "that part behind it"),
        ];
        if let Some((_, what)) = crossed.into_iter().find(|crossed| crossed.0) {
            let message =
                format!("The pinned plane of {name} does not keep all of {what}. Move the plane, or unpin it.");
            self.problems
                .push(problems::PLANE_CUTS_JOINT.problem(message).in_submodel(child.id).mended_by(Remedy::UnpinPlane));
        }
    }

    fn names(&self, ids: impl IntoIterator<Item = SubmodelId>) -> String {
        listed(ids.into_iter().map(|id| &self.input.labels[id.index()]))
    }

    /// The unsorted nodes of the `children` that have no joint plane, followed by the submodel's own faces.
    fn mix(&mut self, frame: SubmodelId, mut children: Vec<SubmodelId>) -> Vec<OrderNode> {
        let mut faces = self.faces[frame.index()].clone();
        let mut loose = Vec::new();
        let skeleton = &self.motion.skeleton;
        while let Some(child) = children.pop() {
            let has_pins = skeleton.children(child).any(|id| self.input.pins[id.index()].is_some());
            if self.motion.is_fixed(child) && !has_pins {
                faces.extend_from_slice(&self.faces[child.index()]);
                children.extend(skeleton.children(child));
            } else {
                loose.extend(self.split_at_joints(child));
            }
        }
        self.has_loose_joints |= !loose.is_empty();
        loose.into_iter().chain(faces.into_iter().map(OrderNode::Face)).collect()
    }
}
