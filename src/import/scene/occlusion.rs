//! Says quickly whether a ray hits any of many polygons.

use glam::DVec3;

use crate::geometry::{Bvh, Ray};

pub(super) struct Occluders {
    outlines: Vec<Vec<DVec3>>,
    bvh: Bvh,
}

impl Occluders {
    /// Of convex outlines.
    pub fn new(outlines: impl Iterator<Item = Vec<DVec3>>) -> Self {
        let outlines: Vec<Vec<DVec3>> = outlines.collect();
        Self { bvh: outlines.iter().map(|outline| outline.iter().copied().collect()).enumerate().collect(), outlines }
    }

    /// Whether the ray hits a polygon, from either side.
    pub fn block(&self, ray: &Ray) -> bool {
        // Any hit will do, and one at no distance ends the search.
        self.bvh.first_hit(ray, f64::INFINITY, |item| ray.hit_polygon(&self.outlines[item]).map(|_| 0.0)).is_some()
    }

    /// How far ahead the ray first hits a polygon, from either side.
    pub fn distance(&self, ray: &Ray) -> Option<f64> {
        self.bvh.first_hit(ray, f64::INFINITY, |item| ray.hit_polygon(&self.outlines[item])).map(|hit| hit.1)
    }
}
