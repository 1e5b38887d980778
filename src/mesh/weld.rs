//! Merges points that coincide, and drops those that nothing uses.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};
use smallvec::SmallVec;

use crate::model::{Chunk, PointId, Polygon};

/// Grid cells are this many weld distances wide, so that most points need to look in only one.
const CELL_WIDTHS: f64 = 8.0;

/// Merges each point into an earlier one within `distance`, which must be positive. Corners that then repeat are
/// dropped; a polygon may be left with fewer than three, for [`drop_degenerate`](super::drop_degenerate).
pub fn weld(chunk: &mut Chunk, distance: f64) {
    let cell = |point: DVec3| (point / (CELL_WIDTHS * distance) + 0.5).floor().clamp(-FAR, FAR).as_i64vec3();
    let mut grid: HashMap<I64Vec3, SmallVec<[PointId; 2]>> = HashMap::new();
    let mut merged = Vec::with_capacity(chunk.points.len());
    for (index, &point) in chunk.points.iter().enumerate() {
        let near = cells_between(cell(point - distance), cell(point + distance)).filter_map(|cell| grid.get(&cell));
        let earlier = near.flatten().copied().filter(|&other| chunk[other].distance(point) <= distance).min();
        merged.push(earlier.unwrap_or_else(|| {
            grid.entry(cell(point)).or_default().push(PointId::at(index));
            PointId::at(index)
        }));
    }
    for polygon in &mut chunk.polygons {
        polygon.corners.iter_mut().for_each(|corner| corner.point = merged[corner.point.index()]);
        polygon.corners.dedup_by_key(|corner| corner.point);
        if matches!(&polygon.corners[..], [first, .., last] if first.point == last.point) {
            polygon.corners.pop();
        }
    }
    drop_unused_points(chunk);
}

const FAR: DVec3 = DVec3::splat(i32::MAX as f64 * 65536.0);

fn cells_between(low: I64Vec3, high: I64Vec3) -> impl Iterator<Item = I64Vec3> {
    let column = move |x, y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z));
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| column(x, y)))
}

/// Drops the points that no polygon uses. The others keep their order.
pub fn drop_unused_points(chunk: &mut Chunk) {
    *chunk = subset(&chunk.points, std::mem::take(&mut chunk.polygons));
}

/// A chunk of `polygons`, with only those of `points` that they use, in the same order.
pub fn subset(points: &[DVec3], mut polygons: Vec<Polygon>) -> Chunk {
    let mut used: Vec<PointId> = polygons.iter().flat_map(Polygon::points).collect();
    used.sort_unstable();
    used.dedup();
    for corner in polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
        corner.point = PointId::at(used.partition_point(|&point| point < corner.point));
    }
    Chunk { points: used.iter().map(|point| points[point.index()]).collect(), polygons }
}
