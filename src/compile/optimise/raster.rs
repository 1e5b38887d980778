//! The rays of one eye as a small picture, which takes a fraction of the time of rays that are scattered.

use glam::{DMat3, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use crate::compile::script::FaceId;
use crate::geometry::Plane;

/// A square of rays that just covers a robot.
pub struct Raster {
    side: usize,
    eye: DVec3,
    /// Takes a direction to its column, row and 1, all times its depth.
    picture_from_model: Mat3,
    model_from_picture: Mat3,
}

/// The part of a face in one row.
pub struct Span {
    pub face: FaceId,
    /// Its rays, counted row by row.
    pub rays: std::ops::Range<usize>,
    /// One over the depth, which is linear along a row: at the first ray, and its change to the next.
    nearness: [f32; 2],
}

impl Span {
    pub fn nearness(&self) -> impl Iterator<Item = f32> + use<> {
        let [first, step] = self.nearness;
        (0..self.rays.len() as i32).map(move |index| first + step * index as f32)
    }
}

impl Raster {
    /// `points` lie in a ball round the origin, and the eye outside it.
    pub fn new(eye: DVec3, points: &[Vec3], side: usize, random: &mut fastrand::Rng) -> Self {
        let forward = -eye.normalize();
        let (right, up) = forward.any_orthonormal_pair();
        let (view_from_model, start) = (DMat3::from_cols(right, up, forward).transpose().as_mat3(), eye.as_vec3());
        let spots = points.iter().map(|&point| view_from_model * (point - start)).map(|seen| seen.xy() / seen.z);
        let (least, greatest) =
            spots.fold((Vec2::MAX, Vec2::MIN), |(least, greatest), spot| (least.min(spot), greatest.max(spot)));
        let scale = side as f32 / (greatest - least).max(Vec2::splat(f32::EPSILON));
        // The rays lie at whole numbers, anywhere within their cells.
        let shift = -least * scale - Vec2::new(random.f32(), random.f32());
        let picture_from_model =
            Mat3::from_cols(Vec3::X * scale.x, Vec3::Y * scale.y, shift.extend(1.0)) * view_from_model;
        Self { side, eye, picture_from_model, model_from_picture: picture_from_model.inverse() }
    }

    /// Where a ray is at some depth.
    pub fn point(&self, ray: usize, depth: f32) -> DVec3 {
        let spot = Vec3::new((ray % self.side) as f32, (ray / self.side) as f32, 1.0);
        self.eye + (self.model_from_picture * spot * depth).as_dvec3()
    }

    /// Adds the spans of a convex face that faces the eye.
    pub fn scan(&self, face: FaceId, corners: &[Vec3], plane: &Plane, spans: &mut Vec<Span>) {
        let start = self.eye.as_vec3();
        let project = |&corner: &Vec3| {
            let seen = self.picture_from_model * (corner - start);
            seen.xy() / seen.z
        };
        let spots: SmallVec<[Vec2; 8]> = corners.iter().map(project).collect();
        let (top, bottom) =
            spots.iter().fold((f32::MAX, f32::MIN), |(top, bottom), spot| (top.min(spot.y), bottom.max(spot.y)));
        // The first ray at or after a coordinate, which is never below -1.
        let first_from = |at: f32| ((at + 1.0) as usize).min(self.side);
        let nearness = self.model_from_picture.transpose() * (plane.normal / -plane.distance(self.eye)).as_vec3();
        for row in first_from(top)..first_from(bottom) {
            let (y, mut left, mut right, mut from) = (row as f32, f32::MAX, f32::MIN, spots[spots.len() - 1]);
            for &to in &spots {
                let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                let crosses = (from.y < y) != (to.y < y);
                (left, right) =
                    (if crosses & (x < left) { x } else { left }, if crosses & (x > right) { x } else { right });
                from = to;
            }
            let (first, end) = (first_from(left), first_from(right));
            if first < end {
                let rays = row * self.side + first..row * self.side + end;
                spans.push(Span { face, rays, nearness: [nearness.dot(Vec3::new(first as f32, y, 1.0)), nearness.x] });
            }
        }
    }
}
