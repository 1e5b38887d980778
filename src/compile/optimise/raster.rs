//! Casts the rays of one viewpoint by rasterising a small picture, which is several times quicker than scattered rays.

use glam::{DMat3, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::compile::draw_tree::FaceId;
use crate::geometry::Plane;

/// A square of rays that just covers a robot.
pub struct Raster {
    side: usize,
    eye: DVec3,
    /// Takes `(column, row, 1) * depth` to an offset from the viewpoint in model space.
    model_from_picture: Mat3,
    /// The column and row of each point.
    picture_points: Vec<Vec2>,
}

/// Four corners of a convex face, so that their edges are scanned side by side. A triangle repeats its last.
pub struct Quad {
    pub face: FaceId,
    /// Indices into the points that the raster was made with.
    pub corners: [usize; 4],
    pub plane: Plane,
}

/// The part of a face in one row.
pub struct RowSpan {
    pub face: FaceId,
    /// The indices of its rays, which are numbered row by row.
    pub rays: std::ops::Range<usize>,
    /// The inverse depth at the first ray, and its change from one ray to the next. It is linear along a row.
    nearness: [f32; 2],
}

impl RowSpan {
    pub fn nearness(&self) -> impl Iterator<Item = f32> + use<> {
        let [first, step] = self.nearness;
        (0..self.rays.len() as i32).map(move |index| first + step * index as f32)
    }
}

impl Raster {
    /// `points` must lie in a sphere round the origin, and `eye` outside that sphere.
    pub fn new(eye: DVec3, points: &[Vec3], side: usize, random: &mut fastrand::Rng) -> Self {
        let forward = -eye.normalize();
        let (right, up) = forward.any_orthonormal_pair();
        let view_from_model = DMat3::from_cols(right, up, forward).transpose().as_mat3();
        let start = eye.as_vec3();
        let seen = points.iter().map(|&point| view_from_model * (point - start));
        let mut picture_points: Vec<Vec2> = seen.map(|seen| seen.xy() / seen.z).collect();
        let (least, greatest) =
            picture_points.iter().fold((Vec2::MAX, Vec2::MIN), |(least, greatest), &picture_point| {
                (least.min(picture_point), greatest.max(picture_point))
            });
        let scale = side as f32 / (greatest - least).max(Vec2::splat(f32::EPSILON));
        // The rays lie at integer coordinates. A random shift keeps the grids of different viewpoints from lining up.
        let shift = -least * scale - Vec2::new(random.f32(), random.f32());
        let picture_from_model =
            Mat3::from_cols(Vec3::X * scale.x, Vec3::Y * scale.y, shift.extend(1.0)) * view_from_model;
        picture_points.iter_mut().for_each(|picture_point| *picture_point = *picture_point * scale + shift);
        Self { side, eye, model_from_picture: picture_from_model.inverse(), picture_points }
    }

    /// Where a ray is at some depth.
    pub fn point(&self, ray: usize, depth: f32) -> DVec3 {
        let picture_point = Vec3::new((ray % self.side) as f32, (ray / self.side) as f32, 1.0);
        self.eye + (self.model_from_picture * picture_point * depth).as_dvec3()
    }

    /// Adds the spans of a quad that faces the eye.
    #[inline]
    pub fn scan(&self, quad: &Quad, spans: &mut Vec<RowSpan>) {
        let corner = |at: usize| self.picture_points[quad.corners[at]];
        let [a, b, c, d] = [corner(0), corner(1), corner(2), corner(3)];
        let columns = Vec4::new(a.x, b.x, c.x, d.x);
        let rows = Vec4::new(a.y, b.y, c.y, d.y);
        // The first ray at or after a coordinate, which is never below -1.
        let first_from = |at: f32| (((at + 1.0) as i32).max(0) as usize).min(self.side);
        let row_range = first_from(rows.min_element())..first_from(rows.max_element());
        // Most faces of a dense robot lie between the rays.
        if row_range.is_empty() | (first_from(columns.min_element()) >= first_from(columns.max_element())) {
            return;
        }
        let slopes = (columns.yzwx() - columns) / (rows.yzwx() - rows);
        let normal = quad.plane.normal.as_vec3() / -quad.plane.distance(self.eye) as f32;
        let nearness = self.model_from_picture.transpose() * normal;
        for row in row_range {
            let y = Vec4::splat(row as i32 as f32);
            let crossings = columns + slopes * (y - rows);
            let crosses = rows.cmplt(y) ^ rows.yzwx().cmplt(y);
            let first = first_from(Vec4::select(crosses, crossings, Vec4::MAX).min_element());
            let end = first_from(Vec4::select(crosses, crossings, Vec4::MIN).max_element());
            if first < end {
                let rays = row * self.side + first..row * self.side + end;
                let nearness = [nearness.dot(Vec3::new(first as i32 as f32, y.x, 1.0)), nearness.x];
                spans.push(RowSpan { face: quad.face, rays, nearness });
            }
        }
    }
}
