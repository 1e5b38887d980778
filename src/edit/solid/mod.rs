//! Geometry of single chunks, for the operations to build on.

mod brush;
mod decompose;
mod faces;
mod reshape;
mod slice;

use glam::{DAffine3, DVec3};

pub use brush::painted_hull;
pub use decompose::convex_pieces;
pub use faces::{Face, assemble, faces_of, open_loops, project_uvs};
pub use reshape::reshaped;
pub use slice::slice;

use crate::geometry::polygon;
use crate::geometry::tolerance::{EDIT_STEP, Tolerance};
use crate::mesh;
use crate::model::{Chunk, PointId, Polygon};

/// Rounds to [`EDIT_STEP`], so that adding and then taking away an offset gives exactly the start.
pub fn exact(point: DVec3) -> DVec3 {
    (point / EDIT_STEP).round() * EDIT_STEP + DVec3::ZERO
}

/// The tolerances for making a chunk. They are those of a robot that has no other chunk, so what is made stays legal
/// whatever becomes of the rest.
pub fn own_tolerance(chunk: &Chunk) -> Tolerance {
    Tolerance::for_radius(chunk.bounds().radius())
}

/// A point after `motion`. A pure translation rounds only its offset, so that it can be taken back exactly.
pub fn moved(point: DVec3, motion: &DAffine3) -> DVec3 {
    if motion.matrix3 == glam::DMat3::IDENTITY {
        point + exact(motion.translation)
    } else {
        exact(motion.transform_point3(point))
    }
}

/// A whole chunk after `motion`, facing outward even if mirrored.
pub fn transformed(chunk: &Chunk, motion: &DAffine3) -> Chunk {
    let mut chunk = chunk.clone();
    chunk.points.iter_mut().for_each(|point| *point = moved(*point, motion));
    if motion.matrix3.determinant() < 0.0 {
        chunk.polygons.iter_mut().for_each(Polygon::flip);
    }
    chunk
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

/// Finds points by position.
pub struct PointFinder {
    /// Sorted along a direction in which points seldom line up.
    points: Vec<(f64, DVec3, PointId)>,
    slack: f64,
}

impl PointFinder {
    const ALONG: DVec3 = DVec3::new(0.533, 0.719, 0.443);

    pub fn new(points: &[DVec3], slack: f64) -> Self {
        let entry = |(index, &point): (usize, &DVec3)| (point.dot(Self::ALONG), point, PointId::at(index));
        let mut points: Vec<_> = points.iter().enumerate().map(entry).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { points, slack }
    }

    /// The first point within the slack of `wanted`.
    pub fn find(&self, wanted: DVec3) -> Option<PointId> {
        let key = wanted.dot(Self::ALONG);
        let near = &self.points[self.points.partition_point(|entry| entry.0 < key - self.slack)..];
        let near = near.iter().take_while(|entry| entry.0 <= key + self.slack);
        near.filter(|entry| entry.1.distance(wanted) <= self.slack).map(|entry| entry.2).min()
    }
}
