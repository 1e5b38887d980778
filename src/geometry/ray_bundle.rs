//! Many rays from one eye, cast at many polygons.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles, dvec3};

use super::Bounds;

/// Viewpoints lie between these distances from the centre, in radii: from as close as a pilot gets to as far as detail
/// can be seen.
const EYE_DISTANCES: [f64; 2] = [1.2, 6.0];
const RAYS_PER_CELL: f64 = 2.0;

/// An eye and its rays.
#[derive(Clone, Debug)]
pub struct RayBundle {
    /// Where the rays start.
    pub eye: DVec3,
    view_from_model: DMat3,
    /// Where each ray meets the picture plane, sorted by grid cell.
    picture_points: Vec<DVec2>,
    /// Where each cell's rays start in `picture_points`, row by row.
    cell_starts: Vec<usize>,
    grid: Grid,
}

#[derive(Clone, Copy, Debug)]
struct Grid {
    corner: DVec2,
    cells_per_unit: DVec2,
    side: usize,
}

impl Grid {
    fn cell(&self, picture_point: DVec2) -> [usize; 2] {
        ((picture_point - self.corner) * self.cells_per_unit).to_array().map(|at| (at as usize).min(self.side - 1))
    }

    fn number(&self, picture_point: DVec2) -> usize {
        let [column, row] = self.cell(picture_point);
        row * self.side + column
    }
}

impl RayBundle {
    /// A random eye outside a ball of `radius`, with `rays` aimed at random points of `target`, which lies in that ball.
    pub fn random(target: &Bounds, radius: f64, rays: usize, random: &mut fastrand::Rng) -> Self {
        let eye = random_eye(target.centre(), radius, random);
        let forward = (target.centre() - eye).normalize();
        let (right, up) = forward.any_orthonormal_pair();
        let view_from_model = DMat3::from_cols(right, up, forward).transpose();
        let aim = |_| {
            let seen =
                view_from_model * (target.min + target.size() * dvec3(random.f64(), random.f64(), random.f64()) - eye);
            seen.xy() / seen.z
        };
        let scattered: Vec<DVec2> = (0..rays).map(aim).collect();

        let extent: Bounds = scattered.iter().map(|picture_point| picture_point.extend(0.0)).collect();
        let side = (rays as f64 / RAYS_PER_CELL).sqrt().ceil().max(1.0) as usize;
        let grid = Grid { corner: extent.min.xy(), cells_per_unit: side as f64 / extent.size().xy(), side };
        let mut cell_starts = vec![0; side * side + 1];
        scattered.iter().for_each(|&picture_point| cell_starts[grid.number(picture_point)] += 1);
        (1..cell_starts.len()).for_each(|cell| cell_starts[cell] += cell_starts[cell - 1]);
        let mut picture_points = scattered.clone();
        for picture_point in scattered {
            let start = &mut cell_starts[grid.number(picture_point)];
            *start -= 1;
            picture_points[*start] = picture_point;
        }
        Self { eye, view_from_model, picture_points, cell_starts, grid }
    }

    /// How many rays it has.
    pub(crate) fn ray_count(&self) -> usize {
        self.picture_points.len()
    }

    /// The point `distance` along a ray.
    pub fn point(&self, ray: usize, distance: f64) -> DVec3 {
        self.eye + self.view_from_model.transpose() * self.picture_points[ray].extend(1.0).normalize() * distance
    }

    /// Calls `hit` with the number and distance of each ray that meets a polygon, taken as a fan of triangles.
    pub fn cast(&self, corners: &[DVec3], mut hit: impl FnMut(usize, f64)) {
        // As (x, y, 1/depth), all three of which are linear across the picture.
        let project = |&corner: &DVec3| {
            let seen = self.view_from_model * (corner - self.eye);
            seen.xy().extend(1.0) / seen.z
        };
        let mut projected = corners.iter().map(project);
        let (Some(first), Some(mut last)) = (projected.next(), projected.next()) else { return };
        for next in projected {
            self.cast_triangle([first, last, next], &mut hit);
            last = next;
        }
    }

    fn cast_triangle(&self, [a, b, c]: [DVec3; 3], hit: &mut impl FnMut(usize, f64)) {
        let to_b = b - a;
        let to_c = c - a;
        let scale = 1.0 / to_b.xy().perp_dot(to_c.xy());
        let [left, top] = self.grid.cell(a.min(b).min(c).xy());
        let [right, bottom] = self.grid.cell(a.max(b).max(c).xy());
        for row in (top..=bottom).map(|row| row * self.grid.side) {
            for ray in self.cell_starts[row + left]..self.cell_starts[row + right + 1] {
                let picture_point = self.picture_points[ray];
                let offset = picture_point - a.xy();
                let s = offset.perp_dot(to_c.xy()) * scale;
                let t = to_b.xy().perp_dot(offset) * scale;
                if (s > 0.0) & (t > 0.0) & (s + t < 1.0) {
                    hit(ray, picture_point.extend(1.0).length() / (a.z + s * to_b.z + t * to_c.z));
                }
            }
        }
    }
}

/// A random viewpoint from which a pilot might see a sphere.
pub fn random_eye(centre: DVec3, radius: f64, random: &mut fastrand::Rng) -> DVec3 {
    let [near, far] = EYE_DISTANCES;
    centre - random_direction(random) * radius * near * libm::pow(far / near, random.f64())
}

/// A unit vector, every direction as likely as any other.
pub fn random_direction(random: &mut fastrand::Rng) -> DVec3 {
    let height = 2.0 * random.f64() - 1.0;
    (DVec2::from_angle(random.f64() * std::f64::consts::TAU) * (1.0 - height * height).sqrt()).extend(height)
}
