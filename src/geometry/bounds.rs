//! Axis-aligned boxes.

use glam::DVec3;

/// An axis-aligned box. Collect one from points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: DVec3,
    /// The greatest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The box of no points.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with every side moved out by `margin`.
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The middle, or the origin if empty.
    pub fn centre(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    /// Width, height and depth.
    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f64 {
        self.size().length() / 2.0
    }

    /// Whether the boxes come within `margin` of each other. A negative margin asks for overlap that deep.
    pub fn meets(&self, other: &Self, margin: f64) -> bool {
        (self.min - margin).cmple(other.max).all() && (other.min - margin).cmple(self.max).all()
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}
