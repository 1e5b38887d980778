//! Casts the rays of one viewpoint by rasterising a small picture, which is several times quicker than scattered rays.

use glam::{DMat3, DVec3, Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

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
    /// For each point, the column and row of the first ray after it, and then the same negated. The minimum of several
    /// of these is a box.
    next_rays: Vec<Vec4>,
}

/// Four corners of a convex face, so that their edges are scanned side by side. A triangle repeats its last.
pub struct Quad {
    pub face: FaceId,
    /// Indices into the points that the raster was made with.
    pub corners: [u32; 4],
    pub plane: Plane,
}

/// The part of a face in one row.
#[derive(Clone, Copy)]
struct RowSpan {
    face: FaceId,
    first_ray: u16,
    end_ray: u16,
    /// The inverse depth at the first ray, and its change from one ray to the next. It is linear along a row.
    nearness: [f32; 2],
}

/// A place where a ray meets the front of a face.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hit {
    pub face: FaceId,
    /// The rays are numbered row by row.
    pub ray: u16,
    /// The inverse of the depth.
    pub nearness: f32,
}

/// The column or row of the first of `side` rays that lies after each of four coordinates.
#[inline]
fn first_rays_after(coordinates: Vec4, side: usize) -> Vec4 {
    (coordinates + 1.0).clamp(Vec4::ZERO, Vec4::splat(side as f32)).floor()
}

/// Removes the items that fail a test. Unlike `retain`, it has no `if`, which the processor would often mispredict.
#[inline]
pub fn keep_only<T: Copy>(items: &mut Vec<T>, keeps: impl Fn(&T) -> bool) {
    let mut count = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[count] = item;
        count += usize::from(keeps(&item));
    }
    items.truncate(count);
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
        let next_ray = |point: &Vec2| first_rays_after(point.xyxy(), side) * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let next_rays = picture_points.iter().map(next_ray).collect();
        Self { side, eye, model_from_picture: picture_from_model.inverse(), picture_points, next_rays }
    }

    /// Every place where a ray meets a quad that faces the eye.
    pub fn hits(&self, quads: &[Quad]) -> Vec<Hit> {
        let mut shown = Vec::from_iter(quads);
        keep_only(&mut shown, |quad| quad.plane.distance(self.eye) > 0.0);
        // Many faces of a dense robot lie between the rays.
        keep_only(&mut shown, |quad| {
            let rays = self.rays_round(quad);
            rays.cmplt(-rays.zwxy()).all()
        });
        let mut spans = Vec::with_capacity(8 * shown.len());
        shown.iter().for_each(|quad| self.scan(quad, &mut spans));
        keep_only(&mut spans, |span| span.first_ray < span.end_ray);
        let mut hits = Vec::with_capacity(spans.iter().map(|span| usize::from(span.end_ray - span.first_ray)).sum());
        for RowSpan { face, first_ray, end_ray, nearness: [first, step] } in spans {
            let hit = |ray: u16| Hit { face, ray, nearness: first + step * f32::from(ray - first_ray) };
            hits.extend((first_ray..end_ray).map(hit));
        }
        hits
    }

    /// The box of rays round a quad: its first column and row, and then its end column and row negated.
    #[inline]
    fn rays_round(&self, quad: &Quad) -> Vec4 {
        let corner = |at: usize| self.next_rays[quad.corners[at] as usize];
        corner(0).min(corner(1)).min(corner(2).min(corner(3)))
    }

    /// Where a ray is at some depth.
    pub fn point(&self, ray: u16, depth: f32) -> DVec3 {
        let ray = usize::from(ray);
        let picture_point = Vec3::new((ray % self.side) as f32, (ray / self.side) as f32, 1.0);
        self.eye + (self.model_from_picture * picture_point * depth).as_dvec3()
    }

    /// Adds the spans of a quad that faces the eye, four rows at a time. Some of them may be empty.
    #[inline]
    fn scan(&self, quad: &Quad, spans: &mut Vec<RowSpan>) {
        let corner = |at: usize| self.picture_points[quad.corners[at] as usize];
        let [a, b, c, d] = [corner(0), corner(1), corner(2), corner(3)];
        let columns = Vec4::new(a.x, b.x, c.x, d.x);
        let rows = Vec4::new(a.y, b.y, c.y, d.y);
        let slopes = (columns.yzwx() - columns) / (rows.yzwx() - rows);
        let normal = quad.plane.normal.as_vec3() / -quad.plane.distance(self.eye) as f32;
        let nearness = self.model_from_picture.transpose() * normal;
        let rays = self.rays_round(quad);
        let end_row = Vec4::splat(-rays.w);
        let mut y = rays.y + Vec4::new(0.0, 1.0, 2.0, 3.0);
        while y.x < end_row.x {
            let mut left = Vec4::MAX;
            let mut right = Vec4::MIN;
            for edge in 0..4 {
                let [from, to] = [edge, (edge + 1) % 4].map(|corner| Vec4::splat(rows[corner]));
                let crossings = columns[edge] + slopes[edge] * (y - from);
                let crosses = (from.cmplt(y) ^ to.cmplt(y)) & y.cmplt(end_row);
                left = Vec4::select(crosses, left.min(crossings), left);
                right = Vec4::select(crosses, right.max(crossings), right);
            }
            let first_columns = first_rays_after(left, self.side);
            let row_starts = y * self.side as f32;
            let first_rays = row_starts + first_columns;
            let end_rays = row_starts + first_rays_after(right, self.side);
            let first_nearness = nearness.x * first_columns + nearness.y * y + nearness.z;
            spans.extend((0..4).map(|row| RowSpan {
                face: quad.face,
                first_ray: first_rays[row] as u16,
                end_ray: end_rays[row] as u16,
                nearness: [first_nearness[row], nearness.x],
            }));
            y += 4.0;
        }
    }
}
