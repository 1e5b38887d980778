//! Shrinks a patch of polygons inside one border.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;

use super::exact;
use super::texture::slid;
use crate::edit::{Outcome, Refusal};
use crate::geometry::polygon;
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::mesh::UvMap;
use crate::model::{Chunk, PointId, Polygon, PolygonId};

/// A point follows a crease inward only if the sine of the crease's angle to the outline is above this.
const LEAST_SINE: f64 = 0.1;

/// A polygon, and the index of one of its corners.
type CornerRef = (PolygonId, usize);

/// Insets a patch, whose polygons keep their numbers. It is refused if an edge would be left shorter than `least`. The
/// chunk is then half changed, and must be discarded.
pub fn inset(chunk: &mut Chunk, patch: &[PolygonId], width: f64, least: f64) -> Outcome {
    let edges = |&id: &PolygonId| chunk[id].edges().enumerate().map(move |(at, edge)| (edge, (id, at)));
    let runs: BTreeMap<(PointId, PointId), CornerRef> = patch.iter().flat_map(edges).collect();
    let is_outer = |from: PointId, to: PointId| !runs.contains_key(&(to, from));
    let mut inner: HashMap<CornerRef, PointId> = HashMap::new();
    for (&(from, to), &start) in runs.iter().filter(|(edge, _)| is_outer(edge.0, edge.1)) {
        // The corners at one point of the outline, from the edge that arrives there to the edge that leaves.
        let onward = |corner: &CornerRef| Some(after(chunk, *runs.get(&(point(chunk, after(chunk, *corner)), to))?));
        let fan: Vec<CornerRef> = std::iter::successors(Some(after(chunk, start)), onward).take(patch.len()).collect();
        let position = exact(chunk[to] + inward(chunk, from, &fan) * width);
        inner.extend(fan.into_iter().map(|corner| (corner, PointId::at(chunk.points.len()))));
        chunk.points.push(position);
    }
    for &id in patch {
        let outer = chunk[id].clone();
        let map = UvMap::fit(&chunk.points, &outer.corners);
        for (at, corner) in chunk.polygons[id.index()].corners.iter_mut().enumerate() {
            *corner = inner.get(&(id, at)).map_or(*corner, |&point| slid(&chunk.points, map, *corner, point));
        }
        let corners = chunk[id].corners.clone();
        let [old, new] = [&outer, &chunk[id]].map(|face| polygon::area_vector(&chunk.outline(face)));
        let mut has_room = old.dot(new) > 0.0;
        for ((a, b), (inner_a, inner_b)) in polygon::edges(&outer.corners).zip(polygon::edges(&corners)) {
            if is_outer(a.point, b.point) {
                let way = (chunk[b.point] - chunk[a.point]).normalize_or_zero();
                has_room &= way.dot(chunk[inner_b.point] - chunk[inner_a.point]) > least;
                chunk.polygons.push(Polygon { corners: vec![a, b, inner_b, inner_a], ..outer });
            }
        }
        if !has_room {
            let reason = "The border is wider than the polygon.".into();
            return Err(Refusal { reason, in_the_way: vec![chunk.outline(&outer)] });
        }
    }
    Ok(())
}

fn after(chunk: &Chunk, (id, at): CornerRef) -> CornerRef {
    (id, (at + 1) % chunk[id].corners.len())
}

fn point(chunk: &Chunk, (id, at): CornerRef) -> PointId {
    chunk[id].corners[at].point
}

/// The step that takes a point one unit in from the outline. It follows a crease, so that both sides stay flat.
fn inward(chunk: &Chunk, previous: PointId, fan: &[CornerRef]) -> DVec3 {
    let normal = |corner: CornerRef| polygon::area_vector(&chunk.outline(&chunk[corner.0])).normalize_or_zero();
    let way = |corner| (chunk[point(chunk, after(chunk, corner))] - chunk[point(chunk, corner)]).normalize_or_zero();
    let first = fan[0];
    let last = fan[fan.len() - 1];
    let arriving = (chunk[point(chunk, first)] - chunk[previous]).normalize_or_zero();
    let sides = [normal(first).cross(arriving), normal(last).cross(way(last))];
    let creases = fan.windows(2).filter(|pair| normal(pair[0]).distance(normal(pair[1])) > SAME_DIRECTION_RADIANS);
    match creases.map(|pair| way(pair[0])).collect::<Vec<_>>()[..] {
        [crease] if sides.iter().all(|side| side.dot(crease) > LEAST_SINE) => {
            crease * sides.iter().map(|side| side.dot(crease).recip()).sum::<f64>() / 2.0
        }
        _ => polygon::mitre(sides[0], sides[1]),
    }
}
