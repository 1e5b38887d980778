//! Finds the joint planes of a drawing program, whoever compiled it.

use rayon::prelude::*;

use crate::geometry::{Plane, polygon};
use crate::model::{Program, Robot, Sort, Step, SubmodelId};

/// The plane between a child and its parent.
#[derive(Clone, Debug, PartialEq)]
pub struct JointPlane {
    /// The submodel that the plane splits off.
    pub child: SubmodelId,
    /// In model space, with the child behind it. It moves with the child's parent.
    pub plane: Plane,
    /// Whether the modeller chose it.
    pub pinned: bool,
    /// Whether this plane alone splits off the child with all its descendants. If not, it is the most important of
    /// several planes between the child and its parent.
    pub is_sole: bool,
    /// The earlier planes that bound it: it divides only the space in front of all of them.
    pub within: Vec<Plane>,
}

/// One branch of a sort, with the plane turned so that the branch lies behind it.
struct SortHalf<'a> {
    steps: &'a [Step],
    others: &'a [Step],
    plane: Plane,
    within: Vec<Plane>,
}

/// The plane of each joint in a `program` that was made for `robot`, in the order in which they are applied. A child
/// that is drawn in a fixed order has none.
pub fn joint_planes(program: &Program, robot: &Robot) -> Vec<JointPlane> {
    let skeleton = &program.skeleton;
    let halves = halves(program);
    let areas: Vec<f64> = program.polygons.iter().map(|drawn| polygon::area(&drawn.corners)).collect();
    let area = |steps: &[Step], id: SubmodelId| -> f64 {
        program
            .polygons_in(steps)
            .filter(|&index| program.polygons[index].submodel == id)
            .map(|index| areas[index])
            .sum()
    };
    let plane_of = |child: SubmodelId| {
        let parent = skeleton[child].parent?;
        let count = |steps: &[Step]| program.submodels_in(steps).filter(|&id| skeleton.is_within(id, child)).count();
        let whole_count = count(&program.steps);
        let splits_off = |half: &SortHalf| {
            program.submodels_in(half.steps).all(|id| skeleton.is_within(id, child)) && count(half.steps) == whole_count
        };
        let parted = |half: &SortHalf| {
            area(half.steps, child) * area(half.others, parent) - area(half.others, child) * area(half.steps, parent)
        };
        // The optimiser's planes may lie anywhere, so one that passes between the two submodels is preferred.
        let [own, of_parent] = [child, parent].map(|id| {
            polygon::centre(&robot.submodels.get(id.index()).map_or(Vec::new(), |part| part.points().collect()))
        });
        let passes_between = |half: &SortHalf| half.plane.distance(own) < 0.0 && half.plane.distance(of_parent) > 0.0;
        let main_plane = || {
            let ratings =
                halves.iter().enumerate().map(|(position, half)| (passes_between(half), parted(half), position));
            ratings
                .filter(|rating| rating.1 > 0.0)
                .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
                .map(|rating| rating.2)
        };
        let sole = halves.iter().position(splits_off);
        let position = sole.or_else(main_plane)?;
        let SortHalf { plane, within, .. } = &halves[position];
        let pinned = robot.submodels.get(child.index()).is_some_and(|part| part.pinned_plane.is_some());
        Some((position, JointPlane { child, plane: *plane, pinned, is_sole: sole.is_some(), within: within.clone() }))
    };
    let mut planes: Vec<(usize, JointPlane)> =
        Vec::from_iter(skeleton.ids()).into_par_iter().filter_map(plane_of).collect();
    planes.sort_by_key(|&(position, _)| position);
    planes.into_iter().map(|(_, plane)| plane).collect()
}

/// Both halves of every sort, outermost first.
fn halves(program: &Program) -> Vec<SortHalf<'_>> {
    let mut halves = Vec::new();
    let mut pending = vec![(&program.steps, Vec::<(SubmodelId, Plane)>::new())];
    while let Some((steps, walls)) = pending.pop() {
        for sort in steps.iter().filter_map(|step| if let Step::Sort(sort) = step { Some(sort) } else { None }) {
            // Planes of other submodels move relative to this one, so they do not bound it.
            let within: Vec<Plane> = walls.iter().filter(|wall| wall.0 == sort.submodel).map(|wall| wall.1).collect();
            for (steps, others, plane) in
                [(&sort.back, &sort.front, sort.plane), (&sort.front, &sort.back, sort.plane.flipped())]
            {
                halves.push(SortHalf { steps, others, plane, within: within.clone() });
                pending.push((steps, [&walls[..], &[(sort.submodel, plane.flipped())]].concat()));
            }
        }
    }
    halves
}

/// Whether a child and its descendants are drawn as one run. One more run is allowed, for debris that is drawn
/// beforehand.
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
