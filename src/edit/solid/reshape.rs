//! What happens to a chunk's polygons when some of its points move.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{LoosePolygon, faces_of, is_convex, legalised, own_tolerance, wrapped};
use crate::edit::{Outcome, Refusal};
use crate::geometry::tolerance::{Tolerance, UV_SEAM};
use crate::geometry::{Side, polygon};
use crate::mesh::{self, PointFinder};
use crate::model::{Chunk, Corner, Edge, PointId, Polygon, Shape, Topology};

const NOT_CONVEX: &str = "The chunk would not stay convex. Turn off Keep convex (K) to shape it freely.";

/// Repairs `moved`, which is `before` with some points moved. Polygons that have become one flat face are joined, and
/// those that bend are split. With `keep_convex`, a chunk that was convex within `slack` becomes the hull of its
/// points. It is an error if a moved point would end up inside that hull.
pub fn reshaped(before: &Chunk, mut moved: Chunk, keep_convex: bool, slack: f64) -> Outcome<Chunk> {
    let topology = Topology::of(before);
    let tolerance = own_tolerance(&moved);
    rejoin(before, &topology, &mut moved, &tolerance);
    let lenient = Tolerance { flat: slack.max(tolerance.flat), ..tolerance };
    if !keep_convex || !is_convex(before, &topology, slack) {
        return Ok(legalised(&moved, &lenient).unwrap_or(moved));
    }
    let is_moved = |point: PointId| before[point] != moved[point];
    let is_sound = |face: &Polygon| {
        let outline = moved.outline(face);
        mesh::is_legal(&moved.points, &face.corners, &tolerance)
            && polygon::width(&outline) > tolerance.flat
            && polygon::plane(&outline).is_some_and(|it| it.side(&moved.points, tolerance.flat) == Side::Back)
    };
    let mut touched = moved.polygons.iter().filter(|face| face.points().any(is_moved));
    if touched.all(is_sound) && Topology::of(&moved).shape(&moved, tolerance.flat) == Shape::Convex {
        return Ok(moved);
    }
    let hull = wrapped(&moved).ok_or_else(|| not_convex(&moved))?;
    let finder = PointFinder::new(&hull.points, tolerance.weld);
    let is_buried = |point: DVec3| {
        let above = |face: LoosePolygon| face.plane().is_some_and(|plane| plane.distance(point) < -tolerance.flat);
        finder.find(point).is_none() && faces_of(&hull).all(above)
    };
    let buried =
        Vec::from_iter((0..moved.points.len()).map(PointId::at).filter(|&it| is_moved(it) && is_buried(moved[it])));
    if !buried.is_empty() {
        // The polygons that would fold into the dent are shown, or else those that would be its floor.
        let dented = before.numbered_polygons().filter(|(_, face)| face.points().any(|point| buried.contains(&point)));
        let (floor, folded): (Vec<_>, Vec<_>) = dented.partition(|(_, face)| face.points().all(is_moved));
        let shown = if folded.is_empty() { floor } else { folded };
        return Err(Refusal::at(NOT_CONVEX, before, shown.into_iter().map(|(id, _)| id)));
    }
    Ok(hull)
}

/// The refusal of a chunk that cannot be made convex, which shows the polygons that fold inward.
pub fn not_convex(chunk: &Chunk) -> Refusal {
    let topology = Topology::of(chunk);
    Refusal::at(NOT_CONVEX, chunk, topology.reflex_edges(chunk, own_tolerance(chunk).flat).flat_map(Edge::polygons))
}

/// Joins neighbours that could not be one polygon before the move, and can now. Neighbours that could have been joined
/// before were split on purpose, and stay so.
fn rejoin(before: &Chunk, topology: &Topology, moved: &mut Chunk, tolerance: &Tolerance) {
    let touched: Vec<bool> = before.polygons.iter().map(|face| face.points().any(|p| before[p] != moved[p])).collect();
    let old_tolerance = own_tolerance(before);
    let mut sets = UnionFind::new(moved.polygons.len());
    for edge in &topology.edges {
        let (&[first], &[second]) = (&edge.forward[..], &edge.backward[..]) else { continue };
        if !touched[first.index()] && !touched[second.index()] {
            continue;
        }
        let [a, b] = [first, second].map(|id| sets.find_mut(id.index()));
        let Some(corners) = joined(moved, [&moved.polygons[a], &moved.polygons[b]], edge.ends, tolerance) else {
            continue;
        };
        if joined(before, [&before[first], &before[second]], edge.ends, &old_tolerance).is_none() {
            sets.union(a, b);
            moved.polygons[a].corners.clear();
            moved.polygons[b].corners.clear();
            moved.polygons[sets.find_mut(a)].corners = corners;
        }
    }
    moved.polygons.retain(|face| !face.corners.is_empty());
}

fn joined(chunk: &Chunk, [a, b]: [&Polygon; 2], ends: [PointId; 2], tolerance: &Tolerance) -> Option<Vec<Corner>> {
    let uv = |face: &Polygon, end| face.corners.iter().find(|corner| corner.point == end).map(|corner| corner.uv);
    let is_seamless = |&end: &PointId| uv(a, end).zip(uv(b, end)).is_some_and(|(a, b)| a.distance(b) <= UV_SEAM);
    ((a.material, a.glow) == (b.material, b.glow) && ends.iter().all(is_seamless)).then_some(())?;
    let corners = mesh::spliced(&a.corners, &b.corners, ends)?;
    let facing = || polygon::area_vector(&chunk.outline(a)).dot(polygon::area_vector(&chunk.outline(b)));
    (mesh::is_legal(&chunk.points, &corners, tolerance) && facing() > 0.0).then_some(corners)
}
