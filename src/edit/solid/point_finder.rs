//! Finds the points of a chunk by where they are.

use glam::DVec3;

use super::FLIP;
use crate::model::{Chunk, PointId};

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

/// For each point of `chunk`, its mirror image in `other`, if the two mirror each other.
pub fn counterparts(chunk: &Chunk, other: &Chunk, slack: f64) -> Option<Vec<PointId>> {
    let has_image = |point: &DVec3| other.points.iter().any(|it| it.distance_squared(point * FLIP) <= slack * slack);
    let may_match = chunk.points.len() == other.points.len() && chunk.points.first().is_none_or(has_image);
    let finder = may_match.then(|| PointFinder::new(&other.points, slack))?;
    chunk.points.iter().map(|&point| finder.find(point * FLIP)).collect()
}

/// Whether each of these chunks has its mirror image among them.
pub fn mirror_each_other(chunks: &[Chunk], slack: f64) -> bool {
    chunks.iter().all(|chunk| chunks.iter().any(|other| counterparts(chunk, other, slack).is_some()))
}
