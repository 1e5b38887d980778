//! Texture coordinates as a linear function of position.

use glam::{DMat2, DVec2, DVec3, dvec2};

use crate::geometry::polygon;
use crate::model::Corner;

/// How a texture lies on a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvMap {
    origin: DVec3,
    uv_at_origin: DVec2,
    gradients: [DVec3; 2],
}

impl UvMap {
    /// The map that fits the corners of a polygon best, by least squares, unless they enclose no area.
    pub fn fit(points: &[DVec3], corners: &[Corner]) -> Option<Self> {
        let outline: Vec<DVec3> = corners.iter().map(|corner| points[corner.point.index()]).collect();
        let (across, up) = polygon::area_vector(&outline).try_normalize()?.any_orthonormal_pair();
        let origin = polygon::centre(&outline);
        let uv_at_origin = corners.iter().map(|corner| corner.uv).sum::<DVec2>() / corners.len() as f64;
        let mut spread = DMat2::ZERO;
        let mut pull = DMat2::ZERO;
        for (point, corner) in outline.iter().zip(corners) {
            let at = dvec2(across.dot(point - origin), up.dot(point - origin));
            let uv = corner.uv - uv_at_origin;
            spread += DMat2::from_cols(at * at.x, at * at.y);
            pull += DMat2::from_cols(at * uv.x, at * uv.y);
        }
        let slopes = spread.try_inverse()? * pull;
        let gradients = [slopes.x_axis, slopes.y_axis].map(|slope| across * slope.x + up * slope.y);
        Some(Self { origin, uv_at_origin, gradients })
    }

    /// The texture coordinates at a point.
    pub fn at(&self, point: DVec3) -> DVec2 {
        self.uv_at_origin + self.shift(point - self.origin)
    }

    /// How far the texture coordinates change over a step in the plane.
    pub fn shift(&self, step: DVec3) -> DVec2 {
        DVec2::from_array(self.gradients.map(|gradient| gradient.dot(step)))
    }

    /// Whether every corner's own coordinates are within `slack` of the map's.
    pub fn fits(&self, points: &[DVec3], corners: &[Corner], slack: f64) -> bool {
        corners.iter().all(|corner| self.at(points[corner.point.index()]).distance(corner.uv) <= slack)
    }
}
