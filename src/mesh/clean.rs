//! Drops faces that add nothing, and closes the hairline cracks that they leave.

use std::collections::{HashMap, HashSet};

use super::drop_unused_points;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Chunk, Corner, PointId, Polygon, Topology};

/// More open edges than this at one point are no crack, and searching them all would take quadratic time.
const MAX_OPEN_EDGES: usize = 16;

/// Drops polygons that are too thin to survive rounding, and returns how many. A sealed chunk stays sealed.
pub fn drop_degenerate(chunk: &mut Chunk, tolerance: &Tolerance) -> usize {
    let mut polygons = std::mem::take(&mut chunk.polygons);
    let before = polygons.len();
    polygons.retain(|face| polygon::width(&chunk.outline(face)) > tolerance.weld);
    chunk.polygons = polygons;
    let dropped = before - chunk.polygons.len();
    if dropped > 0 {
        drop_unused_points(chunk);
        stitch(chunk, tolerance);
    }
    dropped
}

/// Drops polygons that repeat an earlier one's points in the same direction, and returns how many.
pub fn drop_doubles(chunk: &mut Chunk) -> usize {
    let before = chunk.polygons.len();
    let mut seen = HashSet::with_capacity(before);
    chunk.polygons.retain(|face| {
        let mut points: Vec<PointId> = face.points().collect();
        let lowest = (0..points.len()).min_by_key(|&corner| points[corner]).unwrap_or(0);
        points.rotate_left(lowest);
        seen.insert(points)
    });
    before - chunk.polygons.len()
}

/// Where one open edge lies along a row of shorter ones, gives its polygon their points as straight corners.
pub fn stitch(chunk: &mut Chunk, tolerance: &Tolerance) {
    let mut open: HashMap<PointId, Vec<PointId>> = HashMap::new();
    for edge in Topology::of(chunk).edges.iter().filter(|edge| edge.is_open()) {
        open.entry(edge.ends[0]).or_default().push(edge.ends[1]);
        open.entry(edge.ends[1]).or_default().push(edge.ends[0]);
    }
    open.retain(|_, neighbours| neighbours.len() <= MAX_OPEN_EDGES);
    if open.is_empty() {
        return;
    }
    let stitched = |face: &Polygon| {
        let with_row = |(from, to): (Corner, Corner)| {
            let row = row_between(chunk, &open, from, to, tolerance.weld).unwrap_or_default();
            let is_new = row.iter().all(|corner| face.points().all(|point| point != corner.point));
            std::iter::once(from).chain(row.into_iter().filter(move |_| is_new))
        };
        Polygon { corners: polygon::edges(&face.corners).flat_map(with_row).collect(), ..*face }
    };
    chunk.polygons = chunk.polygons.iter().map(stitched).collect();
}

/// The corners passed on the way along open edges from one end of an open edge to the other.
fn row_between(
    chunk: &Chunk,
    open: &HashMap<PointId, Vec<PointId>>,
    from: Corner,
    to: Corner,
    slack: f64,
) -> Option<Vec<Corner>> {
    open.get(&from.point)?.contains(&to.point).then_some(())?;
    let start = chunk[from.point];
    let way = chunk[to.point] - chunk[from.point];
    let mut row = Vec::new();
    let mut at = from.point;
    let mut passed = 0.0;
    loop {
        let neighbours = open.get(&at)?;
        if !row.is_empty() && neighbours.contains(&to.point) {
            return Some(row);
        }
        let ahead = |&point: &PointId| {
            let share = (chunk[point] - start).dot(way) / way.length_squared();
            let on_edge = (start + way * share).distance(chunk[point]) <= slack;
            (point != to.point && on_edge && share > passed && share < 1.0).then_some((point, share))
        };
        (at, passed) = neighbours.iter().filter_map(ahead).min_by(|a, b| a.1.total_cmp(&b.1))?;
        row.push(Corner { point: at, uv: from.uv.lerp(to.uv, passed) });
    }
}
