//! Keeps the polygons of a chunk flat and convex.

use glam::DVec3;

use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::mesh;
use crate::model::{Chunk, Polygon};

/// The tolerances for making a chunk. They are those of a robot that has no other chunk, so what is made stays legal
/// whatever becomes of the rest.
pub fn own_tolerance(chunk: &Chunk) -> Tolerance {
    Tolerance::for_radius(chunk.bounds().radius())
}

/// The points that no polygon uses.
pub fn loose_points(chunk: &Chunk) -> Vec<DVec3> {
    let mut used = vec![false; chunk.points.len()];
    chunk.polygons.iter().flat_map(Polygon::points).for_each(|point| used[point.index()] = true);
    chunk.points.iter().zip(used).filter(|pair| !pair.1).map(|pair| *pair.0).collect()
}

/// Runs a change that drops unused points, and puts back those that were unused already.
pub fn keeping_loose_points(chunk: &mut Chunk, change: impl FnOnce(&mut Chunk)) {
    let loose = loose_points(chunk);
    change(chunk);
    chunk.points.extend(loose);
}

/// The chunk with its collapsed polygons dropped and its illegal ones split. None if it has neither.
pub fn legalised(chunk: &Chunk, tolerance: &Tolerance) -> Option<Chunk> {
    let own = own_tolerance(chunk);
    let is_collapsed = |face: &Polygon| {
        let outline = chunk.outline(face);
        polygon::width(&outline) <= own.weld || polygon::edges(&outline).any(|(a, b)| a.distance(b) <= own.weld)
    };
    let collapsed = chunk.polygons.iter().any(is_collapsed);
    if !collapsed && chunk.polygons.iter().all(|face| mesh::is_legal(&chunk.points, &face.corners, tolerance)) {
        return None;
    }
    let mut chunk = chunk.clone();
    keeping_loose_points(&mut chunk, |chunk| {
        if collapsed {
            mesh::weld(chunk, own.weld);
        }
        // Dropping a sliver gives its neighbour a corner, which may be one too many.
        for _ in 0..2 {
            let pieces = |face: &Polygon| match mesh::is_legal(&chunk.points, &face.corners, tolerance) {
                true => vec![face.clone()],
                false => mesh::split_polygon(&chunk.points, face, &own),
            };
            chunk.polygons = chunk.polygons.iter().flat_map(pieces).collect();
            mesh::drop_degenerate(chunk, &own);
        }
        mesh::drop_unused_points(chunk);
    });
    Some(chunk)
}
