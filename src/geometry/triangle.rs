//! One triangle. A point on it is given by barycentric coordinates, here called the weights of its corners.

use glam::{DVec3, dvec3};

use super::{Bounds, Ray};

/// Three corners, in the order that makes `(b - a) × (c - a)` point outward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// The fan of triangles that fills a convex outline.
    pub(crate) fn fan(outline: Vec<DVec3>) -> impl Iterator<Item = Self> {
        super::polygon::fan(outline.len()).map(move |corners| Self(corners.map(|at| outline[at])))
    }

    /// The weights of its middle.
    pub const MIDDLE: DVec3 = DVec3::splat(1.0 / 3.0);

    /// The outward normal, as long as its area.
    #[inline]
    pub fn area_vector(&self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a) / 2.0
    }

    pub fn area(&self) -> f64 {
        self.area_vector().length()
    }

    /// The outward unit normal, or zero if it has no area.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.area_vector().normalize_or_zero()
    }

    pub fn bounds(&self) -> Bounds {
        self.0.into_iter().collect()
    }

    /// The length of its longest edge.
    pub fn length(&self) -> f64 {
        let [a, b, c] = self.0;
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
    }

    /// The point with these weights.
    #[inline]
    pub fn at(&self, weights: DVec3) -> DVec3 {
        self.0[0] * weights.x + self.0[1] * weights.y + self.0[2] * weights.z
    }

    /// The weights of the projection of `point` onto the triangle's plane. Outside the triangle, some are negative.
    #[inline]
    pub(crate) fn weights_under(&self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.0;
        let normal = (b - a).cross(c - a);
        let across = (point - a).cross(normal) / normal.length_squared();
        let to_b = -across.dot(c - a);
        let to_c = across.dot(b - a);
        if to_b.is_finite() && to_c.is_finite() { dvec3(1.0 - to_b - to_c, to_b, to_c) } else { Self::MIDDLE }
    }

    /// The weights of the triangle's point that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let under = self.weights_under(point);
        let mut best = (f64::INFINITY, under);
        for opposite in (0..3).filter(|&corner| under[corner] < 0.0) {
            let from = (opposite + 1) % 3;
            let to = (opposite + 2) % 3;
            let start = self.0[from];
            let way = self.0[to] - self.0[from];
            let share = ((point - start).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let gap = point.distance_squared(start + way * share);
            if gap < best.0 {
                best = (gap, DVec3::AXES[from] * (1.0 - share) + DVec3::AXES[to] * share);
            }
        }
        best.1
    }

    /// The distance at which a ray hits the triangle, from either side, and the weights of the hit.
    #[inline]
    pub fn hit(&self, ray: &Ray) -> Option<(f64, DVec3)> {
        let [a, b, c] = self.0;
        let across = ray.direction.cross(c - a);
        let up = (ray.origin - a).cross(b - a);
        let scale = (b - a).dot(across).recip();
        let to_b = (ray.origin - a).dot(across) * scale;
        let to_c = ray.direction.dot(up) * scale;
        let distance = (c - a).dot(up) * scale;
        (to_b >= 0.0 && to_c >= 0.0 && to_b + to_c <= 1.0 && distance >= 0.0)
            .then(|| (distance, dvec3(1.0 - to_b - to_c, to_b, to_c)))
    }

    /// Divides a triangle into `steps * steps` equal ones, and yields the weights of their centres, row by row.
    pub(crate) fn spread(steps: usize) -> impl Iterator<Item = DVec3> {
        (0..steps).flat_map(move |row| {
            (0..2 * (steps - row) - 1).map(move |place| {
                let inset = (1 + place % 2) as f64 / 3.0;
                let to_b = ((place / 2) as f64 + inset) / steps as f64;
                let to_c = (row as f64 + inset) / steps as f64;
                dvec3(1.0 - to_b - to_c, to_b, to_c)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNER: Triangle = Triangle([DVec3::ZERO, dvec3(4., 0., 0.), dvec3(0., 2., 0.)]);

    #[test]
    fn the_nearest_place_is_on_the_face_an_edge_or_a_corner() {
        let nearest = |x, y| CORNER.at(CORNER.nearest(dvec3(x, y, 7.)));
        assert_eq!(nearest(1., 0.5), dvec3(1., 0.5, 0.));
        assert_eq!(nearest(3., -5.), dvec3(3., 0., 0.));
        assert_eq!(nearest(-1., 9.), dvec3(0., 2., 0.));
    }

    #[test]
    fn a_ray_hits_ahead_and_from_either_side() {
        let hit = |z, direction| CORNER.hit(&Ray { origin: dvec3(1., 1., z), direction });
        assert_eq!(hit(3., DVec3::NEG_Z), Some((3., dvec3(0.25, 0.25, 0.5))));
        assert_eq!(hit(-3., DVec3::Z), Some((3., dvec3(0.25, 0.25, 0.5))));
        assert_eq!(hit(3., DVec3::Z), None);
    }

    #[test]
    fn a_spread_is_even() {
        assert_eq!(Triangle::spread(5).count(), 25);
        assert!((Triangle::spread(5).sum::<DVec3>() / 25.0).abs_diff_eq(Triangle::MIDDLE, 1e-12));
    }
}
