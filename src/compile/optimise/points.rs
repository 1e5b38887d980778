//! Counts the points of a submodel as its faces are cut and joined.

use glam::DVec3;

use crate::compile::face::Face;
use crate::geometry::tolerance::Tolerance;

#[derive(Clone)]
pub struct PointCounter {
    /// Each point, with the number of faces that have a corner there.
    all: Vec<(DVec3, usize)>,
    /// Corners this near count as one point. The writer welds over a larger distance, so the count is never too low.
    slack: f64,
}

impl PointCounter {
    pub fn new(tolerance: &Tolerance) -> Self {
        Self { all: Vec::new(), slack: tolerance.weld / 4.0 }
    }

    fn find(&self, point: DVec3) -> Option<usize> {
        self.all.iter().position(|known| known.0.distance_squared(point) <= self.slack * self.slack)
    }

    pub fn add(&mut self, face: &Face) {
        for &point in face.points() {
            match self.find(point) {
                Some(known) => self.all[known].1 += 1,
                None => self.all.push((point, 1)),
            }
        }
    }

    pub fn remove(&mut self, face: &Face) {
        for &point in face.points() {
            if let Some(known) = self.find(point) {
                self.all[known].1 -= 1;
                self.all.retain(|point| point.1 > 0);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = DVec3> {
        self.all.iter().map(|point| point.0)
    }
}
