//! Hangs each child from its parent.
//!
//! First choice is the game's own way: one plane between the child, with all that hangs from it, and everything not
//! yet split off, in every stance. Children with no such plane are left among their parent's faces, to be sorted
//! exactly if their joints never turn, and otherwise by evidence.

use glam::DVec3;

use crate::compile::face::{Face, Node, distinct_points, faces_in};
use crate::compile::input::Input;
use crate::compile::motion::Motion;
use crate::compile::{CompileError, problems};
use crate::geometry::Plane;
use crate::geometry::separation::separating_plane;
use crate::model::SubmodelId;
use crate::report::{Problem, Remedy, listed};

/// A robot's faces, parted by its joint planes and otherwise in no order.
pub struct Hung {
    pub nodes: Vec<Node>,
    /// Some part moves against another, and no plane parts the two.
    pub has_loose_joints: bool,
    pub problems: Vec<Problem>,
}

/// Finds the joint planes of a robot whose submodels have these `faces`.
pub fn hang(input: &Input, faces: &[Vec<Face>]) -> Hung {
    let mut hanger = Hanger { input, faces, motion: &input.motion, has_loose_joints: false, problems: Vec::new() };
    let nodes = hanger.hang(SubmodelId::ROOT);
    Hung { nodes, has_loose_joints: hanger.has_loose_joints, problems: hanger.problems }
}

/// Has `order` sort each stretch of faces that never move against each other.
pub fn sort_rigid(
    nodes: &[Node],
    motion: &Motion,
    order: &impl Fn(&[Face]) -> Result<Vec<Node>, CompileError>,
) -> Result<Vec<Node>, CompileError> {
    let are_rigid = |a: &Node, b: &Node| match (a, b) {
        (Node::Face(a), Node::Face(b)) => motion.are_rigid(a.style.submodel, b.style.submodel),
        _ => false,
    };
    let sorted = nodes.chunk_by(are_rigid).map(|stretch| match &stretch[0] {
        Node::Face(_) => order(&faces_in(stretch).cloned().collect::<Vec<_>>()),
        Node::Sort { plane, front, back } => {
            Ok(Node::sort(*plane, sort_rigid(front, motion, order)?, sort_rigid(back, motion, order)?))
        }
    });
    Ok(sorted.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

struct Hanger<'a> {
    input: &'a Input,
    faces: &'a [Vec<Face>],
    motion: &'a Motion,
    has_loose_joints: bool,
    problems: Vec<Problem>,
}

/// A child, and every place that its points and its descendants' take in the parent's frame.
struct Child {
    id: SubmodelId,
    cloud: Vec<DVec3>,
}

impl Hanger<'_> {
    fn hang(&mut self, parent: SubmodelId) -> Vec<Node> {
        let own = self.cloud(parent, parent);
        let children =
            self.motion.skeleton.children(parent).map(|id| Child { id, cloud: self.block_cloud(id, parent) });
        let mut unsplit: Vec<Child> = children.collect();
        let mut planes: Vec<(SubmodelId, Plane)> = Vec::new();
        while let Some((index, plane)) = self.next_plane(&own, &unsplit) {
            let child = unsplit.remove(index);
            if self.input.pins[child.id.index()].is_some() {
                self.judge_pin(&child, &plane, &own, &unsplit);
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
            nodes = Node::sort(plane, nodes, self.hang(child));
        }
        nodes
    }

    fn cloud(&self, part: SubmodelId, frame: SubmodelId) -> Vec<DVec3> {
        let points = distinct_points(&self.faces[part.index()]);
        let places = self.motion.sweep(part, frame);
        places.iter().flat_map(|place| points.iter().map(|&point| place.transform_point3(point))).collect()
    }

    fn block_cloud(&self, child: SubmodelId, frame: SubmodelId) -> Vec<DVec3> {
        let skeleton = &self.motion.skeleton;
        skeleton.ids().filter(|&id| skeleton.is_within(id, child)).flat_map(|id| self.cloud(id, frame)).collect()
    }

    /// The first child that can be split off now. A pinned plane always can, so none overtakes it.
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
    fn judge_pin(&mut self, child: &Child, plane: &Plane, own: &[DVec3], unsplit: &[Child]) {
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

    /// A submodel's own faces, after the `children` that no plane parts from them.
    fn mix(&mut self, frame: SubmodelId, mut children: Vec<SubmodelId>) -> Vec<Node> {
        let mut faces = self.faces[frame.index()].clone();
        let mut loose = Vec::new();
        let skeleton = &self.motion.skeleton;
        while let Some(child) = children.pop() {
            let has_pins = skeleton.children(child).any(|id| self.input.pins[id.index()].is_some());
            if self.motion.is_fixed(child) && !has_pins {
                faces.extend_from_slice(&self.faces[child.index()]);
                children.extend(skeleton.children(child));
            } else {
                loose.extend(self.hang(child));
            }
        }
        self.has_loose_joints |= !loose.is_empty();
        loose.into_iter().chain(faces.into_iter().map(Node::Face)).collect()
    }
}
