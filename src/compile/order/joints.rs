//! Hangs each child from its parent.
//!
//! First choice is the game's own way: one plane between the child, with all that hangs from it, and everything not
//! yet split off, in every stance. Children with no such plane are sorted together with their parent's faces: face
//! by face and exactly if their joints never turn, and otherwise as blocks, by evidence.

use glam::DVec3;

use super::clashes::{Block, Scene};
use super::early;
use super::moving::{self, Stakes};
use super::rigid::Sorter;
use crate::compile::face::{Face, Node, area_of, faces_in, points_of};
use crate::compile::motion::Motion;
use crate::compile::{CompileError, kinds};
use crate::geometry::Plane;
use crate::geometry::separation::separating_plane;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Robot, SubmodelId};
use crate::report::{Problem, Progress, Remedy, listed};

/// The draw order of a whole robot, whose submodels have these `faces`. Putting right one percent of its pixels is
/// worth `bytes_per_percent`.
pub fn order(
    robot: &Robot,
    faces: &[Vec<Face>],
    motion: &Motion,
    bytes_per_percent: f64,
    progress: &Progress,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Node>, CompileError> {
    let tolerance = robot.tolerance();
    let sorter = Sorter::new(tolerance.flat, faces.iter().map(Vec::len).sum(), progress);
    let worth_per_area = 100.0 * bytes_per_percent / area_of(faces.iter().flatten());
    let faces = &early::mark(faces, motion, worth_per_area, &tolerance);
    Hanger { robot, faces, motion, tolerance, sorter, worth_per_area, problems }.hang(SubmodelId::ROOT)
}

struct Hanger<'a> {
    robot: &'a Robot,
    faces: &'a [Vec<Face>],
    motion: &'a Motion,
    tolerance: Tolerance,
    sorter: Sorter<'a>,
    worth_per_area: f64,
    problems: &'a mut Vec<Problem>,
}

/// A child, and every place that its points and its descendants' take in the parent's frame.
struct Child {
    id: SubmodelId,
    cloud: Vec<DVec3>,
}

impl Hanger<'_> {
    fn hang(&mut self, parent: SubmodelId) -> Result<Vec<Node>, CompileError> {
        let own = self.cloud(parent, parent);
        let children =
            self.motion.skeleton.children(parent).map(|id| Child { id, cloud: self.block_cloud(id, parent) });
        let mut unsplit: Vec<Child> = children.collect();
        let mut planes: Vec<(SubmodelId, Plane)> = Vec::new();
        while let Some((index, plane)) = self.next_plane(&own, &unsplit) {
            let child = unsplit.remove(index);
            if self.robot[child.id].pinned_plane.is_some() {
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
            self.problems.push(kinds::PLANES_REORDERED.problem(message).in_submodel(parent));
        }
        let mut nodes = self.mix(parent, unsplit.iter().map(|child| child.id).collect())?;
        for (child, plane) in planes.into_iter().rev() {
            nodes = Node::sort(plane, nodes, self.hang(child)?);
        }
        Ok(nodes)
    }

    fn cloud(&self, part: SubmodelId, frame: SubmodelId) -> Vec<DVec3> {
        let mut points: Vec<DVec3> =
            points_of(self.faces[part.index()].iter().filter(|face| !face.style.early)).collect();
        points.sort_unstable_by_key(|point| point.to_array().map(f64::to_bits));
        points.dedup();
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
                separating_plane(&rest, &child.cloud, self.tolerance.flat)
            };
            Some((index, self.robot[child.id].pinned_plane.or_else(found)?))
        })
    }

    /// Reports what a pinned plane leaves on the wrong side.
    fn judge_pin(&mut self, child: &Child, plane: &Plane, own: &[DVec3], unsplit: &[Child]) {
        let strays = |plane: &Plane, cloud: &[DVec3]| plane.span(cloud).0 < -self.tolerance.proof();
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
                .push(kinds::PLANE_ORDER.problem(message).in_submodel(child.id).mended_by(Remedy::Renumber(order)));
        }
        let crossed = [
            (strays(plane, own), "its parent in front of it"),
            (strays(&plane.flipped(), &child.cloud), "that part behind it"),
        ];
        if let Some((_, what)) = crossed.into_iter().find(|crossed| crossed.0) {
            let message =
                format!("The pinned plane of {name} does not keep all of {what}. Move the plane, or unpin it.");
            self.problems
                .push(kinds::PLANE_CUTS_JOINT.problem(message).in_submodel(child.id).mended_by(Remedy::UnpinPlane));
        }
    }

    fn names(&self, ids: impl IntoIterator<Item = SubmodelId>) -> String {
        listed(ids.into_iter().map(|id| self.robot.label(id)))
    }

    /// Orders a submodel's own faces together with the `children` that no plane parts from them.
    fn mix(&mut self, frame: SubmodelId, mut children: Vec<SubmodelId>) -> Result<Vec<Node>, CompileError> {
        let (mut faces, mut blocks) = (self.faces[frame.index()].clone(), Vec::new());
        let skeleton = &self.motion.skeleton;
        while let Some(child) = children.pop() {
            let has_pins = skeleton.children(child).any(|id| self.robot[id].pinned_plane.is_some());
            if self.motion.is_fixed(child) && !has_pins {
                faces.extend_from_slice(&self.faces[child.index()]);
                children.extend(skeleton.children(child));
            } else {
                blocks.push(Block { child, nodes: self.hang(child)? });
            }
        }
        if blocks.is_empty() {
            return self.sorter.order(faces);
        }
        let area = area_of(faces.iter().chain(blocks.iter().flat_map(|block| faces_in(&block.nodes))));
        let stakes = Stakes {
            radius: self.robot.bounds().radius(),
            worth: self.worth_per_area * area,
            tolerance: self.tolerance,
        };
        moving::order(&Scene { frame, faces: &faces, blocks: &blocks, motion: self.motion }, stakes, &self.sorter)
    }
}
