//! Drops faces that add nothing, and closes the hairline cracks that they leave.

use std::collections::HashSet;

use super::{drop_unused_points, stitch};
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Chunk, PointId};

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
