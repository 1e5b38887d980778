//! The order of each submodel alone, as it flies off when the robot dies and as the spawn effect draws it.
//!
//! Debris normally jumps to the whole model's polygons, and so needs all the points that cuts made. Where those would
//! be too many for DOS to spawn the robot, some submodels get polygons of their own: as they were modelled, or
//! as `coarse_debris` simplifies them.

use super::draw_tree::{DrawStep, DrawTree, FaceId, draws_in, substituted};
use super::face::distinct_points;
use super::order::cost::{RUN_BYTES, record_bytes};
use super::order::rigid::{graph_of, ways_to_hide};
use crate::model::{SubmodelId, limits};

/// The bytes of one point in a point list.
const LISTED_POINT_BYTES: f64 = 12.0;

/// Which polygon records a piece of debris draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebrisPolygons {
    Shared,
    Own,
    /// Its own records, which the whole model also draws first, and then covers. This is needed for flat colours,
    /// because the game prepares only the colours that it meets while drawing the whole model.
    OwnAndPredrawn,
}

pub struct Debris {
    pub steps: Vec<DrawStep>,
    pub polygons: DebrisPolygons,
}

/// The debris of a submodel, drawn with the whole model's polygons. If `draw_tree` was optimised from an `exact` tree,
/// the debris keeps the exact order.
pub fn shared(draw_tree: &DrawTree, exact: Option<&DrawTree>, id: SubmodelId, thickness: f64) -> Debris {
    let Some(exact) = exact else {
        return Debris {
            steps: restricted(&draw_tree.steps, draw_tree, id, thickness),
            polygons: DebrisPolygons::Shared,
        };
    };
    let mut pieces = vec![Vec::new(); exact.faces.len()];
    let mut ranks = vec![0; draw_tree.faces.len()];
    for (rank, face) in draws_in(&draw_tree.steps).enumerate() {
        pieces[draw_tree.origins[face.index()].index()].push(face);
        ranks[face.index()] = rank;
    }
    let mut steps = substituted(&restricted(&exact.steps, exact, id, thickness), &|face| pieces[face.index()].clone());
    follow(&mut steps, draw_tree, &ranks, thickness);
    Debris { steps, polygons: DebrisPolygons::Shared }
}

/// The steps that draw one submodel, keeping only the planes that its own faces need.
fn restricted(steps: &[DrawStep], draw_tree: &DrawTree, id: SubmodelId, thickness: f64) -> Vec<DrawStep> {
    let step = |step: &DrawStep| match *step {
        DrawStep::Draw(face) => Vec::from_iter((draw_tree[face].style.submodel == id).then(|| step.clone())),
        DrawStep::Sort { plane, ref branches, .. } => {
            let [front, back] = branches.each_ref().map(|branch| restricted(branch, draw_tree, id, thickness));
            let faces = |steps: &[DrawStep]| draws_in(steps).map(|face| &draw_tree[face]).collect::<Vec<_>>();
            match ways_to_hide(&faces(&front), &faces(&back), thickness) {
                [true, true] => vec![DrawStep::Sort { frame: id, plane, branches: [front, back] }],
                [true, false] => [back, front].concat(),
                [false, _] => [front, back].concat(),
            }
        }
    };
    steps.iter().flat_map(step).collect()
}

/// Reorders faces to follow their `ranks` in the whole model wherever the result is still correct. Longer common runs
/// need fewer jumps.
fn follow(steps: &mut [DrawStep], draw_tree: &DrawTree, ranks: &[usize], thickness: f64) {
    for stretch in steps.chunk_by_mut(|a, b| a.face().is_some() && b.face().is_some()) {
        if let DrawStep::Sort { branches, .. } = &mut stretch[0] {
            branches.iter_mut().for_each(|branch| follow(branch, draw_tree, ranks, thickness));
            continue;
        }
        let ids: Vec<FaceId> = draws_in(stretch).collect();
        let graph = graph_of(&ids.iter().map(|&face| draw_tree[face].clone()).collect::<Vec<_>>(), thickness);
        let mut unpainted = graph.all_faces().clone();
        let mut last = 0;
        let mut by_rank: Vec<usize> = (0..ids.len()).collect();
        by_rank.sort_by_key(|&position| ranks[ids[position].index()]);
        for step in stretch {
            let is_ready = |position| graph.under(position, &unpainted).next().is_none_or(|under| under > position);
            let mut onward = (last..by_rank.len()).chain(0..last);
            last = onward.find(|&at| is_ready(by_rank[at])).expect("the first that is unpainted is ready");
            let position = by_rank.remove(last);
            unpainted.remove(position);
            *step = DrawStep::Draw(ids[position]);
        }
    }
}

/// The effect of giving one submodel debris polygons of its own.
struct Change {
    part: usize,
    polygons: DebrisPolygons,
    saved_points: usize,
    /// The bytes added for each saved point. It is negative where the jumps cost more than the polygons would.
    added_bytes: f64,
}

/// Gives submodels their `own` debris until DOS can spawn the robot, and adds those faces to the draw tree. Submodels
/// without flat colours go first, and among them the cheapest.
pub fn make_spawnable(draw_tree: &mut DrawTree, debris: &mut [Debris], own: &[DrawTree]) {
    let points = |draw_tree: &DrawTree, steps: &[DrawStep]| {
        distinct_points(draws_in(steps).map(|face| &draw_tree[face])).len().max(1)
    };
    let whole: Vec<FaceId> = draws_in(&draw_tree.steps).collect();
    let change = |part: usize| {
        let shared = &debris[part].steps;
        let own = &own[part];
        let saved_points = points(draw_tree, shared).checked_sub(points(own, &own.steps)).filter(|&saved| saved > 0)?;
        let faces: Vec<FaceId> = draws_in(shared).collect();
        let runs = faces.chunk_by(|&a, &b| whole.windows(2).any(|pair| pair == [a, b])).count();
        let polygon_bytes: f64 = own.faces.iter().map(|face| record_bytes(face, face.points().len())).sum();
        let added_bytes = (polygon_bytes - RUN_BYTES * runs as f64) / saved_points as f64 - LISTED_POINT_BYTES;
        let is_textured = own.faces.iter().all(|face| face.style.is_textured);
        Some(Change {
            part,
            polygons: if is_textured { DebrisPolygons::Own } else { DebrisPolygons::OwnAndPredrawn },
            saved_points,
            added_bytes,
        })
    };
    let mut changes: Vec<Change> = (0..own.len()).filter_map(change).collect();
    changes.sort_by(|a, b| a.polygons.cmp(&b.polygons).then(a.added_bytes.total_cmp(&b.added_bytes)));
    let mut total: usize = debris.iter().map(|shared| points(draw_tree, &shared.steps)).sum();
    for Change { part, polygons, saved_points, added_bytes } in changes {
        if total > limits::SPAWNED_POINTS || polygons == DebrisPolygons::Own && added_bytes < 0.0 {
            let first = draw_tree.faces.len();
            let steps = substituted(&own[part].steps, &|face| vec![FaceId::at(first + face.index())]);
            debris[part] = Debris { steps, polygons };
            total -= saved_points;
            draw_tree.faces.extend_from_slice(&own[part].faces);
        }
    }
}
