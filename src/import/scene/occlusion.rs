//! Says quickly whether a ray hits any of many polygons.

use glam::DVec3;

use crate::geometry::{Bvh, Ray, Triangle};

pub(super) struct Occluders {
    triangles: Vec<Triangle>,
    bvh: Bvh,
}

impl Occluders {
    /// The outlines must be convex.
    pub fn new(outlines: impl Iterator<Item = Vec<DVec3>>) -> Self {
        let triangles: Vec<Triangle> = outlines.flat_map(Triangle::fan).collect();
        Self { bvh: triangles.iter().map(Triangle::bounds).enumerate().collect(), triangles }
    }

    /// Whether the ray hits a polygon, from either side.
    pub fn block(&self, ray: &Ray) -> bool {
        // Any hit answers the question, so it is reported at distance zero, which ends the search.
        self.bvh.first_hit(ray, f64::INFINITY, |item| self.hit(item, ray).map(|_| 0.0)).is_some()
    }

    /// How far ahead the ray first hits a polygon, from either side.
    pub fn distance(&self, ray: &Ray) -> Option<f64> {
        self.bvh.first_hit(ray, f64::INFINITY, |item| self.hit(item, ray)).map(|hit| hit.1)
    }

    fn hit(&self, item: usize, ray: &Ray) -> Option<f64> {
        self.triangles[item].hit(ray).map(|hit| hit.0).filter(|&distance| distance > 0.0)
    }
}
