//! Finds the joint planes of a drawing program, whoever compiled it.

use crate::geometry::Plane;
use crate::model::{Program, Robot, Sort, Step, SubmodelId};

/// A plane that splits one child, with all that hangs from it, off the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct JointPlane {
    /// The child.
    pub child: SubmodelId,
    /// In model space, with the child behind it. It moves with the child's parent.
    pub plane: Plane,
    /// Whether the modeller chose it.
    pub pinned: bool,
    /// It divides only the space in front of all these earlier planes.
    pub within: Vec<Plane>,
}

/// The joint planes of a `program` made for `robot`, in order of use.
pub fn joint_planes(program: &Program, robot: &Robot) -> Vec<JointPlane> {
    let skeleton = &program.skeleton;
    let count = |steps: &[Step], child| program.submodels_in(steps).filter(|&id| skeleton.is_within(id, child)).count();
    let sizes: Vec<usize> = skeleton.ids().map(|child| count(&program.steps, child)).collect();
    // Most of the child is enough, since what is mostly buried may have been painted beforehand.
    let splits_off = |child: SubmodelId, steps: &[Step], others: &[Step]| {
        program.submodels_in(steps).all(|id| skeleton.is_within(id, child))
            && 2 * count(steps, child) > sizes[child.index()]
            && count(others, child) == 0
    };
    let mut planes = Vec::new();
    let mut pending: Vec<(&Step, Vec<(SubmodelId, Plane)>)> =
        program.steps.iter().rev().map(|step| (step, Vec::new())).collect();
    while let Some((step, mut walls)) = pending.pop() {
        let Step::Sort(sort) = step else { continue };
        walls.retain(|wall| wall.0 == sort.submodel);
        let sides = [(&sort.back, &sort.front, sort.plane), (&sort.front, &sort.back, sort.plane.flipped())];
        for (steps, others, plane) in sides {
            if let Some(child) = skeleton.children(sort.submodel).find(|&child| splits_off(child, steps, others)) {
                let pinned = robot.submodels.get(child.index()).is_some_and(|part| part.pinned_plane.is_some());
                planes.push(JointPlane { child, plane, pinned, within: walls.iter().map(|wall| wall.1).collect() });
            }
            let inner = [&walls[..], &[(sort.submodel, plane.flipped())]].concat();
            pending.extend(
                steps.iter().rev().filter(|step| matches!(step, Step::Sort(_))).map(|step| (step, inner.clone())),
            );
        }
    }
    planes
}

/// Whether a child and all that hangs from it are drawn at one place in the order, but for what is painted beforehand.
pub fn is_drawn_in_one_piece(program: &Program, child: SubmodelId) -> bool {
    let inside: Vec<bool> =
        program.submodels_in(&program.steps).map(|id| program.skeleton.is_within(id, child)).collect();
    let runs = inside.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
    let has_some = |steps: &[Step]| program.submodels_in(steps).any(|id| program.skeleton.is_within(id, child));
    let parts_it = |sort: &&Sort| {
        !program.skeleton.is_within(sort.submodel, child) && has_some(&sort.front) && has_some(&sort.back)
    };
    runs <= 2 && !program.sorts().iter().any(parts_it)
}
