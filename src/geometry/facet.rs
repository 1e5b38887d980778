//! Tests whether one polygon can hide another, and whether a cutting plane orders the two correctly.
//!
//! The compiler builds on these two tests, and the proof repeats them on the rounded bytes.

use glam::DVec3;

use super::{Plane, polygon};

/// A convex polygon with the plane that decides whether it faces the eye.
#[derive(Clone, Debug, PartialEq)]
pub struct Facet {
    pub corners: Vec<DVec3>,
    pub plane: Plane,
}

impl Facet {
    /// Whether some eye, facing both, sees this facet over `under`. That needs a point of this one in front of the
    /// other's plane, and a point of the other behind this one's (Schumacker's face priority, 1969).
    #[inline]
    pub(crate) fn can_hide(&self, under: &Self, thickness: f64) -> bool {
        self.corners.iter().any(|&corner| under.plane.distance(corner) > thickness)
            && under.corners.iter().any(|&corner| self.plane.distance(corner) < -thickness)
    }

    /// Whether every eye that sees this facet over `under` is in front of `plane`. If so, a sort on that plane with
    /// this facet in its front branch paints it last whenever that matters, even if the plane crosses both.
    ///
    /// Such an eye lies on a line from a point of `under` through a point of this facet. Only the parts named in
    /// [`can_hide`](Self::can_hide) have such points. The eye is in front of the plane if the line passes this facet in
    /// front of the plane, and is moving away from it.
    pub(crate) fn hides_only_from_front(&self, under: &Self, plane: &Plane, thickness: f64) -> bool {
        let lowest = self.span_beyond(&under.plane, plane, thickness).0;
        lowest >= -thickness
            && under.span_beyond(&self.plane.flipped(), plane, thickness).1 <= lowest.max(0.0) + thickness
    }

    /// The least and greatest height over `plane` of the part that is more than `thickness` in front of `limit`.
    fn span_beyond(&self, limit: &Plane, plane: &Plane, thickness: f64) -> (f64, f64) {
        let measure = |&corner: &DVec3| (limit.distance(corner) - thickness, plane.distance(corner));
        let mut least = f64::INFINITY;
        let mut greatest = f64::NEG_INFINITY;
        let mut include = |height: f64| (least, greatest) = (least.min(height), greatest.max(height));
        let mut last = self.corners.last().map(measure).unwrap_or_default();
        for (beyond, height) in self.corners.iter().map(measure) {
            if beyond > 0.0 {
                include(height);
            }
            if (beyond > 0.0) != (last.0 > 0.0) {
                include(height + (last.1 - height) * beyond / (beyond - last.0));
            }
            last = (beyond, height);
        }
        (least, greatest)
    }

    /// Whether the two lie in one plane, face the same way and cover a common area.
    #[inline]
    pub(crate) fn overlaps_coplanar(&self, other: &Self, thickness: f64) -> bool {
        self.plane.normal.dot(other.plane.normal) >= 0.999 && self.overlaps_parallel(other, thickness)
    }

    fn overlaps_parallel(&self, other: &Self, thickness: f64) -> bool {
        let within = |corners: &[DVec3], plane: &Plane| corners.iter().all(|&p| plane.distance(p).abs() <= thickness);
        if !within(&self.corners, &other.plane) && !within(&other.corners, &self.plane) {
            return false;
        }
        let walls = polygon::edge_planes(&other.corners, other.plane.normal);
        let common = walls.fold(self.corners.clone(), |rest, wall| polygon::behind(rest, &wall, 0.0));
        polygon::width(&common) > 4.0 * thickness
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn floor(x: [f64; 2], y: f64) -> Facet {
        let corners = vec![dvec3(x[0], y, 0.), dvec3(x[0], y, 1.), dvec3(x[1], y, 1.), dvec3(x[1], y, 0.)];
        Facet { plane: polygon::plane(&corners).unwrap(), corners }
    }

    #[test]
    fn a_shelf_hides_the_floor_and_only_from_above() {
        let shelf = floor([0., 1.], 1.);
        let ground = floor([-5., 5.], 0.);
        assert!(shelf.can_hide(&ground, 1e-6) && !ground.can_hide(&shelf, 1e-6));
        let level = Plane::new(DVec3::Y, DVec3::Y * 0.5);
        assert!(shelf.hides_only_from_front(&ground, &level, 1e-6));
        assert!(!shelf.hides_only_from_front(&ground, &level.flipped(), 1e-6));
        assert!(!shelf.hides_only_from_front(&ground, &Plane::new(DVec3::X, DVec3::ZERO), 1e-6));
    }

    #[test]
    fn neighbours_do_not_overlap() {
        assert!(floor([0., 2.], 0.).overlaps_coplanar(&floor([1., 3.], 0.), 1e-6));
        assert!(!floor([0., 2.], 0.).overlaps_coplanar(&floor([2., 3.], 0.), 1e-6));
    }
}
