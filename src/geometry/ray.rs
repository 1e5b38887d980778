//! Rays, and where they meet planes and polygons.

use glam::DVec3;

use super::{Plane, polygon};

/// A half-line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// How far along its line, ahead or behind, it comes nearest to another's. None if they are parallel.
    pub(crate) fn nearest_to(&self, other: &Self) -> Option<f64> {
        let across = self.direction.cross(other.direction);
        let distance = (other.origin - self.origin).cross(other.direction).dot(across) / across.length_squared();
        distance.is_finite().then_some(distance)
    }

    /// How far ahead the ray meets `plane`, from either side.
    pub fn hit_plane(&self, plane: &Plane) -> Option<f64> {
        let distance = -plane.distance(self.origin) / plane.normal.dot(self.direction);
        (distance.is_finite() && distance > 0.0).then_some(distance)
    }

    /// How far ahead the ray meets a convex polygon, from either side.
    pub fn hit_polygon(&self, corners: &[DVec3]) -> Option<f64> {
        let plane = polygon::plane(corners)?;
        let distance = self.hit_plane(&plane)?;
        polygon::contains(corners, plane.normal, self.at(distance)).then_some(distance)
    }
}
