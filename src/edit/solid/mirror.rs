//! Matches chunks with their mirror images.

use glam::DVec3;

use super::FLIP;
use crate::mesh::PointFinder;
use crate::model::{Chunk, PointId};

/// For each point of `chunk`, its mirror image in `other`, if the two mirror each other.
pub fn counterparts(chunk: &Chunk, other: &Chunk, slack: f64) -> Option<Vec<PointId>> {
    let has_image = |point: &DVec3| other.points.iter().any(|it| it.distance_squared(point * FLIP) <= slack * slack);
    let may_match = chunk.points.len() == other.points.len() && chunk.points.first().is_none_or(has_image);
    let finder = may_match.then(|| PointFinder::new(&other.points, slack))?;
    let mut images: Vec<PointId> =
        chunk.points.iter().map(|&point| finder.find(point * FLIP)).collect::<Option<_>>()?;
    // Where several points coincide, as they do in boxes that were joined, each gets an image of its own.
    let mut is_taken = vec![false; images.len()];
    for image in &mut images {
        if is_taken[image.index()] {
            let coincides = |index: &usize| other.points[*index].distance(other[*image]) <= slack;
            *image = (0..is_taken.len()).filter(|&index| !is_taken[index]).find(coincides).map_or(*image, PointId::at);
        }
        is_taken[image.index()] = true;
    }
    Some(images)
}

/// Whether each of these chunks has its mirror image among them.
pub fn mirror_each_other(chunks: &[Chunk], slack: f64) -> bool {
    chunks.iter().all(|chunk| chunks.iter().any(|other| counterparts(chunk, other, slack).is_some()))
}
