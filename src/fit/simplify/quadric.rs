//! Garland and Heckbert's error quadric: the weighted sum of the squared distances to many planes.

use glam::{DMat3, DVec3};

/// How firmly a point is held where it is, relative to the pull of its planes.
const STIFFNESS: f64 = 2e-4;

#[derive(Clone, Copy, Debug)]
pub struct Quadric {
    form: DMat3,
    /// Half the gradient at the origin.
    slope: DVec3,
    at_origin: f64,
}

impl Default for Quadric {
    fn default() -> Self {
        Self { form: DMat3::ZERO, slope: DVec3::ZERO, at_origin: 0.0 }
    }
}

impl Quadric {
    /// The quadric of the plane through `point` with this unit `normal`.
    #[inline]
    pub fn of_plane(normal: DVec3, point: DVec3, weight: f64) -> Self {
        let pull = normal * weight;
        let offset = normal.dot(point);
        let form = DMat3::from_cols(pull * normal.x, pull * normal.y, pull * normal.z);
        Self { form, slope: pull * -offset, at_origin: weight * offset * offset }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { form: self.form * factor, slope: self.slope * factor, at_origin: self.at_origin * factor }
    }

    /// The sum of the weights of its planes.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.form.diagonal().element_sum()
    }

    #[inline]
    pub fn error(&self, point: DVec3) -> f64 {
        (point.dot(self.form * point + 2.0 * self.slope) + self.at_origin).max(0.0)
    }

    /// The point of least error. It is moved from `start` only in directions that the planes constrain, and with
    /// `keeps_x` not along X.
    #[inline]
    pub fn best_near(&self, start: DVec3, keeps_x: bool) -> DVec3 {
        let mut form = self.form + DMat3::from_diagonal(DVec3::splat(STIFFNESS * self.weight()));
        let mut gradient = self.form * start + self.slope;
        if keeps_x {
            form.x_axis = DVec3::X;
            form.y_axis.x = 0.0;
            form.z_axis.x = 0.0;
            gradient.x = 0.0;
        }
        form.try_inverse().map_or(start, |inverse| start - inverse * gradient)
    }
}

impl std::ops::Add for Quadric {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            form: self.form + other.form,
            slope: self.slope + other.slope,
            at_origin: self.at_origin + other.at_origin,
        }
    }
}

impl std::ops::AddAssign for Quadric {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
