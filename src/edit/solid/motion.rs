//! Moves points and chunks, without letting rounding pile up.

use glam::{DAffine3, DVec3};

use crate::geometry::tolerance::EDIT_STEP;
use crate::model::{Chunk, Polygon};

/// Multiplies a point into its mirror image across X = 0.
pub const FLIP: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// Rounds to [`EDIT_STEP`], so that adding and then taking away an offset gives exactly the start.
pub fn exact(point: DVec3) -> DVec3 {
    (point / EDIT_STEP).round() * EDIT_STEP + DVec3::ZERO
}

/// A point after `motion`. A pure translation rounds only its offset, so that it can be taken back exactly.
pub fn moved(point: DVec3, motion: &DAffine3) -> DVec3 {
    if motion.matrix3 == glam::DMat3::IDENTITY {
        point + exact(motion.translation)
    } else {
        exact(motion.transform_point3(point))
    }
}

/// The mirror image of a chunk, with the same numbers for its points and polygons.
pub fn mirrored(chunk: &Chunk) -> Chunk {
    transformed(chunk, &DAffine3::from_scale(FLIP))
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
