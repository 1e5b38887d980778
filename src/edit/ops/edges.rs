//! Extruding and sliding edges.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::move_points;
use super::selected::or_refuse;
use crate::edit::solid::{self, exact};
use crate::edit::{Draft, Item, Outcome, Refusal, symmetry};
use crate::geometry::polygon;
use crate::model::{Chunk, PointId, Polygon, Topology};

/// A slide stops this share of the way to the next point, so that no edge vanishes.
const FURTHEST_SLIDE: f64 = 0.95;

/// Carries the surface on past the selected open edges by `distance`, and selects the new border.
pub fn extrude_edges(draft: &mut Draft, distance: f64) -> Outcome {
    symmetry::widen_selection(draft);
    let mut border = Vec::new();
    for (at, edges) in or_refuse(draft.selection.edges(&draft.robot), "polygons, or the edges of a hole or a sheet,")? {
        let before = draft.robot[at].clone();
        let topology = Topology::of(&before);
        let is_chosen = |from: PointId, to: PointId| edges.contains(&[from.min(to), from.max(to)]);
        let mut chosen = edges.iter().filter_map(|&[a, b]| topology.edge(a, b));
        if let Some(closed) = chosen.find(|edge| edge.polygons().count() != 1) {
            let reason = "Only an edge with one polygon can be extruded. Select polygons, or bevel this edge.";
            return Err(Refusal::at(reason, &before, closed.polygons()));
        }
        if distance.abs() <= draft.tolerance.visible {
            continue;
        }
        let sides = before.polygons.iter().flat_map(|face| face.edges().map(move |edge| (face, edge)));
        let sides = Vec::from_iter(sides.filter(|&(_, (from, to))| is_chosen(from, to)));
        let mut ways: BTreeMap<PointId, Vec<DVec3>> = BTreeMap::new();
        for &(face, (from, to)) in &sides {
            let normal = polygon::area_vector(&before.outline(face));
            let outward = (before[to] - before[from]).cross(normal).normalize_or_zero();
            [from, to].into_iter().for_each(|end| ways.entry(end).or_default().push(outward));
        }
        let chunk = draft.chunk_mut(at);
        let mut ends = BTreeMap::new();
        for (point, ways) in ways {
            ends.insert(point, PointId::at(chunk.points.len()));
            chunk.points.push(exact(before[point] + polygon::mitre(ways[0], ways[ways.len() - 1]) * distance.abs()));
        }
        for (face, (from, to)) in sides {
            chunk.polygons.push(solid::continued(&chunk.points, face, &[to, from, ends[&from], ends[&to]]));
            border.push(Item::edge(at, ends[&from], ends[&to]));
        }
    }
    if !border.is_empty() {
        draft.select(border);
    }
    Ok(())
}

/// Moves the selected edges a `share` of the way along the edges that leave them. A negative share goes to the other side.
pub fn slide_edges(draft: &mut Draft, share: f64) -> Outcome {
    let mut goals = BTreeMap::new();
    let mut first_way = None;
    for (at, edges) in or_refuse(draft.selection.edges(&draft.robot), "the edges to slide")? {
        let chunk = &draft.robot[at];
        let path = directed(&edges)?;
        let mut sides = [share < 0.0, share >= 0.0].map(|is_reversed| {
            let runs = path.iter().map(|&(from, to)| if is_reversed { (to, from) } else { (from, to) });
            let rails = runs.filter_map(|(from, to)| rails(chunk, from, to)).flatten();
            Vec::from_iter(rails.filter(|&(point, next)| !edges.contains(&[point.min(next), point.max(next)])))
        });
        // A loop that runs over several chunks slides the same way on all of them.
        let way: DVec3 = sides[0].iter().map(|&(point, next)| chunk[next] - chunk[point]).sum();
        if way.dot(*first_way.get_or_insert(way)) < 0.0 {
            sides.reverse();
        }
        sides[0].iter().for_each(|&(point, next)| _ = goals.entry((at, point)).or_insert(chunk[next]));
    }
    let share = share.abs().min(FURTHEST_SLIDE);
    // Sliding changes no surface, so the texture should not move either.
    draft.rules.texture_lock = true;
    move_points(draft, |at, id, point| goals.get(&(at, id)).map_or(point, |&goal| exact(point.lerp(goal, share))))
}

/// The edges, each turned to run the same way as those that it joins.
fn directed(edges: &BTreeSet<[PointId; 2]>) -> Outcome<Vec<(PointId, PointId)>> {
    let mut around: BTreeMap<PointId, Vec<PointId>> = BTreeMap::new();
    for &[a, b] in edges {
        around.entry(a).or_default().push(b);
        around.entry(b).or_default().push(a);
    }
    if around.values().any(|others| others.len() > 2) {
        return Err("These edges branch. Select one loop, or a part of one, with Alt+click.".into());
    }
    // Open paths are walked from an end, before closed loops are walked from anywhere.
    let mut starts = Vec::from_iter(around.keys().copied());
    starts.sort_by_key(|point| around[point].len());
    let mut left = edges.clone();
    let mut walked = Vec::new();
    for mut point in starts {
        while let Some(&next) = around[&point].iter().find(|&&next| left.remove(&[point.min(next), point.max(next)])) {
            walked.push((point, next));
            point = next;
        }
    }
    Ok(walked)
}

/// In the polygon that runs from one point to the other, each of the two with its other neighbour.
fn rails(chunk: &Chunk, from: PointId, to: PointId) -> Option<[(PointId, PointId); 2]> {
    let has_edge = |face: &&Polygon| face.edges().any(|edge| edge == (from, to));
    let face = chunk.polygons.iter().find(has_edge)?;
    let before = face.edges().find(|edge| edge.1 == from)?.0;
    let after = face.edges().find(|edge| edge.0 == to)?.1;
    Some([(from, before), (to, after)])
}
