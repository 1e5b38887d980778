//! The order of each submodel alone, as it flies off when the robot dies and as the spawn effect draws it.
//!
//! Debris normally jumps to the whole model's polygons, and so needs all the points that cuts made. Where those would
//! be too many for DOS to spawn the robot, some submodels get polygons of their own, as they were modelled.

use super::face::distinct_points;
use super::order::cost::{RUN_BYTES, record_bytes};
use super::order::rigid::{graph_of, ways_to_hide};
use super::script::{FaceId, Script, Step, draws_in, substituted};
use crate::model::{SubmodelId, limits};

/// What a point takes in a point list.
const LISTED_POINT_BYTES: f64 = 12.0;

/// Whose polygons a piece of debris draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Polygons {
    Shared,
    Own,
    /// Its own, which the whole model paints too, before everything else. Some have flat colours, and the game
    /// prepares only those colours that it meets on one walk through the whole model.
    Undercoat,
}

pub struct Debris {
    pub steps: Vec<Step>,
    pub polygons: Polygons,
}

/// The debris of a submodel, with the polygons of the whole model. It keeps the order of `exact`, if the script was
/// optimised from that.
pub fn shared(script: &Script, exact: Option<&Script>, id: SubmodelId, thickness: f64) -> Debris {
    let Some(exact) = exact else {
        return Debris { steps: restricted(&script.steps, script, id, thickness), polygons: Polygons::Shared };
    };
    let mut pieces = vec![Vec::new(); exact.faces.len()];
    let mut ranks = vec![0; script.faces.len()];
    for (rank, face) in draws_in(&script.steps).enumerate() {
        pieces[script.origins[face.index()].index()].push(face);
        ranks[face.index()] = rank;
    }
    let mut steps = substituted(&restricted(&exact.steps, exact, id, thickness), &|face| pieces[face.index()].clone());
    follow(&mut steps, script, &ranks, thickness);
    Debris { steps, polygons: Polygons::Shared }
}

/// The steps of one submodel, with the planes that it needs.
fn restricted(steps: &[Step], script: &Script, id: SubmodelId, thickness: f64) -> Vec<Step> {
    let step = |step: &Step| match *step {
        Step::Draw(face) => Vec::from_iter((script[face].style.submodel == id).then(|| step.clone())),
        Step::Sort { plane, ref branches, .. } => {
            let [front, back] = branches.each_ref().map(|branch| restricted(branch, script, id, thickness));
            let faces = |steps: &[Step]| draws_in(steps).map(|face| &script[face]).collect::<Vec<_>>();
            match ways_to_hide(&faces(&front), &faces(&back), thickness) {
                [true, true] => vec![Step::Sort { frame: id, plane, branches: [front, back] }],
                [true, false] => [back, front].concat(),
                [false, _] => [front, back].concat(),
            }
        }
    };
    steps.iter().flat_map(step).collect()
}

/// Puts faces in the order of their `ranks` in the whole model, as far as that is right too, so that one jump serves many.
fn follow(steps: &mut [Step], script: &Script, ranks: &[usize], thickness: f64) {
    for stretch in steps.chunk_by_mut(|a, b| a.face().is_some() && b.face().is_some()) {
        if let Step::Sort { branches, .. } = &mut stretch[0] {
            branches.iter_mut().for_each(|branch| follow(branch, script, ranks, thickness));
            continue;
        }
        let ids: Vec<FaceId> = draws_in(stretch).collect();
        let graph = graph_of(&ids.iter().map(|&face| script[face].clone()).collect::<Vec<_>>(), thickness);
        let mut unpainted = graph.everyone().clone();
        let mut last = 0;
        let mut by_rank: Vec<usize> = (0..ids.len()).collect();
        by_rank.sort_by_key(|&place| ranks[ids[place].index()]);
        for step in stretch {
            let is_ready = |place| graph.under(place, &unpainted).next().is_none_or(|under| under > place);
            let mut onward = (last..by_rank.len()).chain(0..last);
            last = onward.find(|&at| is_ready(by_rank[at])).expect("the first that is unpainted is ready");
            let place = by_rank.remove(last);
            unpainted.remove(place);
            *step = Step::Draw(ids[place]);
        }
    }
}

/// What it does to give one submodel its own debris.
struct Change {
    part: usize,
    polygons: Polygons,
    saved_points: usize,
    /// For each of those points. Negative where jumps cost more than polygons.
    added_bytes: f64,
}

/// Gives submodels their `own` debris until DOS can spawn the robot: first those that need no undercoat, and of those
/// first the cheapest. Their faces are added to the script's.
pub fn make_spawnable(script: &mut Script, debris: &mut [Debris], own: &[Script]) {
    let points =
        |script: &Script, steps: &[Step]| distinct_points(draws_in(steps).map(|face| &script[face])).len().max(1);
    let whole: Vec<FaceId> = draws_in(&script.steps).collect();
    let change = |part: usize| {
        let shared = &debris[part].steps;
        let own = &own[part];
        let saved_points = points(script, shared).checked_sub(points(own, &own.steps)).filter(|&saved| saved > 0)?;
        let faces: Vec<FaceId> = draws_in(shared).collect();
        let runs = faces.chunk_by(|&a, &b| whole.windows(2).any(|pair| pair == [a, b])).count();
        let polygon_bytes: f64 = own.faces.iter().map(|face| record_bytes(face, face.points().len())).sum();
        let added_bytes = (polygon_bytes - RUN_BYTES * runs as f64) / saved_points as f64 - LISTED_POINT_BYTES;
        let is_textured = own.faces.iter().all(|face| face.style.is_textured);
        Some(Change {
            part,
            polygons: if is_textured { Polygons::Own } else { Polygons::Undercoat },
            saved_points,
            added_bytes,
        })
    };
    let mut changes: Vec<Change> = (0..own.len()).filter_map(change).collect();
    changes.sort_by(|a, b| a.polygons.cmp(&b.polygons).then(a.added_bytes.total_cmp(&b.added_bytes)));
    let mut total: usize = debris.iter().map(|shared| points(script, &shared.steps)).sum();
    for Change { part, polygons, saved_points, added_bytes } in changes {
        if total > limits::SPAWNED_POINTS || polygons == Polygons::Own && added_bytes < 0.0 {
            let first = script.faces.len();
            let steps = substituted(&own[part].steps, &|face| vec![FaceId::at(first + face.index())]);
            (debris[part], total) = (Debris { steps, polygons }, total - saved_points);
            script.faces.extend_from_slice(&own[part].faces);
        }
    }
}
