//! Merges points that coincide, and drops those that nothing uses.

use glam::DVec3;

use super::point_finder::PointFinder;
use crate::model::{Chunk, PointId, Polygon};

/// For each point, the first earlier point within `distance` that is kept, or else the point itself.
pub fn weld_targets(points: &[DVec3], distance: f64) -> Vec<PointId> {
    let mut kept = PointFinder::new(&[], distance);
    let target = |(index, &point): (usize, &DVec3)| {
        kept.find(point).unwrap_or_else(|| {
            kept.insert(PointId::at(index), point);
            PointId::at(index)
        })
    };
    points.iter().enumerate().map(target).collect()
}

/// Merges each point into an earlier one within `distance`. Corners that then repeat are dropped. A polygon may be left
/// with fewer than three, for [`drop_degenerate`](super::drop_degenerate) to remove.
pub fn weld(chunk: &mut Chunk, distance: f64) {
    let merged = weld_targets(&chunk.points, distance);
    for polygon in &mut chunk.polygons {
        polygon.corners.iter_mut().for_each(|corner| corner.point = merged[corner.point.index()]);
        polygon.corners.dedup_by_key(|corner| corner.point);
        if matches!(&polygon.corners[..], [first, .., last] if first.point == last.point) {
            polygon.corners.pop();
        }
    }
    drop_unused_points(chunk);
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
