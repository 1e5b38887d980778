//! Small pictures of a mesh, drawn without a graphics adapter so that every machine gets the same ones.

use std::ops::Range;

use glam::{DAffine2, DAffine3, DMat2, DMat3, DVec3, Vec3, dvec3};
use image::RgbaImage;

use super::mesh::Mesh;
use super::surface::{PaintedMesh, PoseSample, SIDE};
use crate::geometry::Triangle;
use crate::model::SubmodelId;
use crate::texture;

/// The share of the light that reaches a face seen edge on. The game gives the rest by how squarely it is seen.
const AMBIENT: f32 = 0.25;
/// Triangles are drawn this much larger, in pixels, so that rounding leaves no crack between two.
const OVERLAP: f64 = 1e-6;

/// A parallel view of the robot in one pose sample. X and Y count pixels, and Z grows away from the eye.
#[derive(Clone, Debug)]
pub struct ParallelView {
    pub pose_sample: usize,
    /// The unit direction of view.
    pub forward: DVec3,
    view_from_parts: Vec<DAffine3>,
}

impl ParallelView {
    /// Evenly spread views, which take the pose samples in turn. Another `twist` gives other directions.
    pub fn all_round(count: usize, twist: f64, pose_samples: &[PoseSample]) -> Vec<Self> {
        /// The cosine and sine of the golden angle, by which a spiral of evenly spread directions turns at each step.
        const TURN: glam::DVec2 = glam::dvec2(-0.737_368_878_078_319_7, 0.675_490_294_261_523_8);
        let headings =
            std::iter::successors(Some(glam::dvec2(1.0, twist).normalize()), |&last| Some(TURN.rotate(last)));
        let view = |(number, heading): (usize, glam::DVec2)| {
            let height = 1.0 - (2 * number + 1) as f64 / count as f64;
            let level = heading * (1.0 - height * height).sqrt();
            let forward = dvec3(level.x, height, level.y).normalize();
            // Tilted, so that the robot's level edges do not run along rows of pixels.
            let right = dvec3(0.3, 1.0, 0.2).cross(forward).normalize();
            let turn = DMat3::from_cols(right, forward.cross(right), forward).transpose();
            let view = DAffine3::from_mat3_translation(turn, dvec3(0.5, 0.5, 0.0) * (SIDE - 1) as f64);
            let pose_sample = number % pose_samples.len();
            Self {
                pose_sample,
                forward,
                view_from_parts: pose_samples[pose_sample].motions.iter().map(|&it| view * it).collect(),
            }
        };
        headings.take(count).enumerate().map(view).collect()
    }

    #[inline]
    pub fn view_from(&self, part: SubmodelId) -> &DAffine3 {
        &self.view_from_parts[part.index()]
    }
}

/// The pixel nearest to a place in view space, if it is in the picture.
#[inline]
pub fn pixel_at(seen: DVec3) -> Option<usize> {
    let x = seen.x + 0.5;
    let y = seen.y + 0.5;
    let side = 0.0..SIDE as f64;
    (side.contains(&x) && side.contains(&y)).then(|| y as usize * SIDE + x as usize)
}

/// The middle of a pixel, at depth 0.
#[inline]
pub fn middle_of(pixel: usize) -> DVec3 {
    dvec3(f64::from((pixel % SIDE) as u8), f64::from((pixel / SIDE) as u8), 0.0)
}

/// How the index of a pixel changes on the way to each of its four neighbours.
pub const STEPS: [isize; 4] = [1, -1, SIDE as isize, -(SIDE as isize)];

/// Which triangle each pixel shows, and how far away.
pub struct Picture {
    /// Infinite where nothing is drawn.
    pub depths: Vec<f32>,
    triangles: Vec<u32>,
    /// For each row, the columns outside which nothing is drawn.
    columns: [(u8, u8); SIDE],
}

/// A mesh in view space.
pub struct ViewedMesh<'a> {
    mesh: &'a Mesh,
    points: Vec<DVec3>,
}

impl<'a> ViewedMesh<'a> {
    pub fn new(mesh: &'a Mesh, view: &ParallelView) -> Self {
        let seen = mesh.points.iter().zip(&mesh.parts).map(|(&at, &part)| view.view_from(part).transform_point3(at));
        Self { mesh, points: seen.collect() }
    }

    #[inline]
    pub fn triangle(&self, number: usize) -> Triangle {
        let [a, b, c] = self.mesh.triangles[number];
        Triangle([self.points[a.index()], self.points[b.index()], self.points[c.index()]])
    }

    /// The barycentric weights of the point of a triangle that a pixel shows.
    #[inline]
    pub fn weights(&self, triangle: usize, pixel: usize) -> DVec3 {
        let [a, b, c] = self.triangle(triangle).0;
        let middle = middle_of(pixel).truncate();
        let [a, b, c] = [a.truncate() - middle, b.truncate() - middle, c.truncate() - middle];
        let areas = dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        areas / areas.element_sum()
    }

    /// Draws with a depth buffer. `is_opaque` is called with a triangle and a pixel.
    pub fn draw(&self, is_opaque: impl Fn(usize, usize) -> bool) -> Picture {
        self.paint(0..self.mesh.triangles.len(), |triangle, pixel, is_nearer| is_nearer && is_opaque(triangle, pixel))
    }

    /// Draws the triangles that face the eye, in the given order. `shows` is called with a triangle, a pixel, and
    /// whether the triangle is nearer there than what was drawn before.
    pub fn paint(&self, order: impl Iterator<Item = usize>, shows: impl Fn(usize, usize, bool) -> bool) -> Picture {
        let mut depths = vec![f32::INFINITY; SIDE * SIDE];
        let mut triangles = vec![0; SIDE * SIDE];
        let mut columns = [(u8::MAX, 0); SIDE];
        for number in order {
            scan(&self.triangle(number), |row, span, mut depth, slope| {
                columns[row] = (columns[row].0.min(span.start as u8), columns[row].1.max(span.end as u8));
                let pixels = row * SIDE + span.start..row * SIDE + span.end;
                let old = depths[pixels.clone()].iter_mut().zip(&mut triangles[pixels.clone()]);
                for (pixel, (old_depth, old_triangle)) in pixels.zip(old) {
                    if shows(number, pixel, depth < *old_depth) {
                        *old_depth = depth;
                        *old_triangle = number as u32;
                    }
                    depth += slope;
                }
            });
        }
        Picture { depths, triangles, columns }
    }
}

/// If a triangle faces the eye, calls `visit` with each of its rows: the row, its columns, the depth in the first
/// column, and the change of depth from one to the next.
#[inline]
fn scan(triangle: &Triangle, mut visit: impl FnMut(usize, Range<usize>, f32, f32)) {
    let normal = triangle.area_vector();
    if normal.z >= 0.0 {
        return;
    }
    let [mut top, mut middle, mut bottom] = triangle.0;
    for _ in 0..2 {
        (top, middle) = if top.y > middle.y { (middle, top) } else { (top, middle) };
        (middle, bottom) = if middle.y > bottom.y { (bottom, middle) } else { (middle, bottom) };
    }
    // A cast to `u8` truncates, and makes negative numbers zero, so it also clips to the picture.
    let between = |low: f64, high: f64| {
        usize::from((low + 1.0 - OVERLAP) as u8)..usize::from((high + 1.0 + OVERLAP) as u8).min(SIDE)
    };
    let rows = between(top.y, bottom.y);
    if rows.is_empty() {
        return;
    }
    let lean = |from: DVec3, to: DVec3| (to.x - from.x) / (to.y - from.y).max(OVERLAP);
    let long = lean(top, bottom);
    let upper = lean(top, middle);
    let lower = lean(middle, bottom);
    let slope = normal / -normal.z;
    for row in rows {
        let y = f64::from(row as u8).max(top.y).min(bottom.y);
        let one = top.x + long * (y - top.y);
        let other = middle.x + (y - middle.y) * if y < middle.y { upper } else { lower };
        let depth = top.z + slope.y * (y - top.y) - slope.x * top.x;
        let columns = if one < other { between(one, other) } else { between(other, one) };
        if !columns.is_empty() {
            let first_depth = depth + slope.x * f64::from(columns.start as u8);
            visit(row, columns, first_depth as f32, slope.x as f32);
        }
    }
}

impl Picture {
    /// Row by row, the pixels within `reach` of those that may be drawn, and at least `margin` from the picture's edge.
    pub fn pixel_rows(&self, reach: usize, margin: usize) -> impl Iterator<Item = Range<usize>> {
        (margin..SIDE - margin).map(move |row| {
            let near = &self.columns[row.saturating_sub(reach)..SIDE.min(row + reach + 1)];
            let (first, end) = near.iter().fold((u8::MAX, 0), |all, it| (all.0.min(it.0), all.1.max(it.1)));
            let first = usize::from(first).saturating_sub(reach).max(margin);
            row * SIDE + first..row * SIDE + (usize::from(end) + reach).min(SIDE - margin)
        })
    }

    #[inline]
    pub fn triangle(&self, pixel: usize) -> Option<usize> {
        (self.depths[pixel] < f32::INFINITY).then_some(self.triangles[pixel] as usize)
    }
}

/// A picture in colour, under the game's light.
pub struct ShadedPicture {
    pub picture: Picture,
    colours: Vec<[u8; 3]>,
}

impl ShadedPicture {
    /// Draws a surface, whose points are those of `shape`. It paints the triangles in `order`, or with a depth buffer
    /// if there is none.
    pub fn of(surface: &PaintedMesh, shape: &Mesh, view: &ParallelView, order: Option<Vec<usize>>) -> Self {
        let seen = ViewedMesh::new(shape, view);
        let is_opaque = |triangle, pixel| surface.is_opaque(triangle, || seen.weights(triangle, pixel));
        let picture = match order {
            None => seen.draw(is_opaque),
            Some(order) => seen.paint(order.into_iter(), |triangle, pixel, _| is_opaque(triangle, pixel)),
        };
        let mut colours = vec![[0; 3]; SIDE * SIDE];
        let mut shaders: Vec<TriangleShader> = Vec::new();
        // For each triangle, how many shaders there were once its own had been made.
        let mut shader_counts = vec![0_u32; shape.triangles.len()];
        for pixel in picture.pixel_rows(0, 0).flatten() {
            let Some(triangle) = picture.triangle(pixel) else { continue };
            if shader_counts[triangle] == 0 {
                shaders.push(TriangleShader::new(surface, &seen, triangle));
                shader_counts[triangle] = shaders.len() as u32;
            }
            colours[pixel] = shaders[shader_counts[triangle] as usize - 1].colour(pixel);
        }
        Self { picture, colours }
    }

    #[inline]
    pub fn colour(&self, pixel: usize) -> Option<Vec3> {
        let [red, green, blue] = self.colours[pixel];
        self.picture.triangle(pixel).map(|_| Vec3::new(red.into(), green.into(), blue.into()))
    }
}

/// Gives the lit colour of one triangle at each of its pixels.
enum TriangleShader<'a> {
    Plain([u8; 3]),
    Textured { image: &'a RgbaImage, uv_from_pixel: DAffine2, light: f32 },
}

impl<'a> TriangleShader<'a> {
    fn new(surface: &'a PaintedMesh, seen: &ViewedMesh, number: usize) -> Self {
        let triangle = seen.triangle(number);
        let facing = -triangle.normal().z as f32;
        let light = if surface.material(number).emissive { 1.0 } else { AMBIENT + (1.0 - AMBIENT) * facing };
        let [uv_a, uv_b, uv_c] = surface.paints[number].uvs;
        let Some(image) = surface.image(number).filter(|_| uv_a != uv_b || uv_a != uv_c) else {
            return Self::Plain((surface.texel(number, DVec3::X).truncate() * light).as_u8vec3().to_array());
        };
        let [a, b, c] = [triangle.0[0].truncate(), triangle.0[1].truncate(), triangle.0[2].truncate()];
        let slopes = DMat2::from_cols(uv_b - uv_a, uv_c - uv_a) * DMat2::from_cols(b - a, c - a).inverse();
        Self::Textured { image, uv_from_pixel: DAffine2::from_mat2_translation(slopes, uv_a - slopes * a), light }
    }

    #[inline]
    fn colour(&self, pixel: usize) -> [u8; 3] {
        match *self {
            Self::Plain(colour) => colour,
            Self::Textured { image, uv_from_pixel, light } => {
                let texel = texture::colour_at(image, uv_from_pixel.transform_point2(middle_of(pixel).truncate()));
                (texel.truncate() * light).as_u8vec3().to_array()
            }
        }
    }
}
