//! Planes, and which side of one a shape lies on.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

/// The points `p` with `normal · p = offset`. The front is where the unit normal points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// Of unit length.
    pub normal: DVec3,
    /// Distance from the origin along the normal.
    pub offset: f64,
}

/// Where a set of points lies relative to a plane of some thickness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Some in front, none behind.
    Front,
    /// Some behind, none in front.
    Back,
    /// All within the thickness.
    On,
    /// Some in front and some behind.
    Both,
}

impl Side {
    /// The side of a shape whose signed distances run from `least` to `greatest`.
    pub(crate) fn of_span((least, greatest): (f64, f64), thickness: f64) -> Self {
        match (greatest > thickness, least < -thickness) {
            (true, true) => Self::Both,
            (true, false) => Self::Front,
            (false, true) => Self::Back,
            (false, false) => Self::On,
        }
    }
}

impl Plane {
    /// The plane through `point` with this unit `normal`.
    pub fn new(normal: DVec3, point: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The plane of a triangle, unless it has no area.
    pub fn through(a: DVec3, b: DVec3, c: DVec3) -> Option<Self> {
        (b - a).cross(c - a).try_normalize().map(|normal| Self::new(normal, a))
    }

    /// Signed distance, positive in front.
    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The point of the plane nearest to `point`.
    pub fn project(&self, point: DVec3) -> DVec3 {
        point - self.normal * self.distance(point)
    }

    /// The same plane, facing the other way.
    pub(crate) fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The plane after a rotation and translation.
    pub fn moved(&self, motion: &DAffine3) -> Self {
        Self::new(motion.transform_vector3(self.normal), motion.transform_point3(self.normal * self.offset))
    }

    /// The least and greatest signed distance of `points`.
    #[inline]
    pub(crate) fn span(&self, points: &[DVec3]) -> (f64, f64) {
        let mut least = f64::INFINITY;
        let mut greatest = f64::NEG_INFINITY;
        for &point in points {
            let height = self.normal.dot(point);
            least = if height < least { height } else { least };
            greatest = if height > greatest { height } else { greatest };
        }
        (least - self.offset, greatest - self.offset)
    }

    /// Where `points` lie, counting those within `thickness` as on the plane.
    #[inline]
    pub fn side(&self, points: &[DVec3], thickness: f64) -> Side {
        Side::of_span(self.span(points), thickness)
    }
}
