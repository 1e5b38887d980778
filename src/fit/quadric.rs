//! Garland and Heckbert's error quadric: the squared distance to many planes, in ten numbers.

use glam::{DMat3, DMat4, DVec3};

use crate::geometry::Plane;

/// How firmly a point is held where it is, relative to the pull of its planes.
const STIFFNESS: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Quadric {
    form: DMat4,
    weight: f64,
}

impl Quadric {
    pub const ZERO: Self = Self { form: DMat4::ZERO, weight: 0.0 };

    pub fn of_plane(plane: &Plane, weight: f64) -> Self {
        let row = plane.normal.extend(-plane.offset);
        Self { form: DMat4::from_cols(row * row.x, row * row.y, row * row.z, row * row.w) * weight, weight }
    }

    /// The weighted mean of the squared distances from `point` to its planes.
    pub fn error(&self, point: DVec3) -> f64 {
        let point = point.extend(1.0);
        (point.dot(self.form * point) / self.weight).max(0.0)
    }

    /// The step from `point` to where the error is least, taken only in directions where the planes have a say.
    pub fn step_to_best(&self, point: DVec3) -> DVec3 {
        let curvature = DMat3::from_mat4(self.form) + DMat3::from_diagonal(DVec3::splat(STIFFNESS * self.weight));
        curvature.try_inverse().map_or(DVec3::ZERO, |inverse| -(inverse * (self.form * point.extend(1.0)).truncate()))
    }
}

impl std::ops::AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        self.form += other.form;
        self.weight += other.weight;
    }
}
