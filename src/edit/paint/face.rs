//! One polygon, and how the texels of its image lie on it.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, UVec2, dvec2, dvec3};

use crate::edit::ChunkRef;
use crate::geometry::{Bounds, Triangle, polygon};
use crate::model::limits::BITMAP_SIZE;
use crate::model::{MaterialId, PolygonId, Robot};
use crate::texture::extent;

/// The side of a bitmap in the texels that every engine has. A larger page has several texels for each of these *cells*.
pub(super) const CELLS: f64 = BITMAP_SIZE as f64;
/// A polygon also paints the cells whose middles are this near to it, because a port's filtering reaches that far.
const MARGIN: f64 = 0.9;
/// A texel whose middle is half a texel away only touches the polygon, and does not show on it.
const SHOWN_GAP: f64 = 0.499;
/// A triangle with less area than this, in square cells, shows only a line or a spot of its image.
const LEAST_AREA: f64 = 1e-4;
/// A polygon that repeats its image over more texels than this is too large to visit.
const MOST_TEXELS: f64 = 4e6;

/// A polygon with its corners looked up.
#[derive(Clone, Debug)]
pub struct Face {
    /// Its chunk.
    pub at: ChunkRef,
    /// Its number in that chunk.
    pub id: PolygonId,
    /// What it is painted with.
    pub material: MaterialId,
    /// Where its corners are.
    pub outline: Vec<DVec3>,
    /// Each corner's texture coordinates.
    pub uvs: Vec<DVec2>,
    /// The outward unit normal.
    pub normal: DVec3,
    /// The box round it.
    pub bounds: Bounds,
}

/// A texel on or beside a face.
#[derive(Clone, Copy, Debug)]
pub(super) struct Texel {
    /// Its column and row in the image.
    pub pixel: (u32, u32),
    /// The texture coordinates of its middle, in the repetition of the image that the face lies on.
    pub uv: DVec2,
    /// How many texels its middle lies outside the face. It is negative inside.
    pub gap: f64,
    /// The point of the face that is nearest to its middle.
    pub position: DVec3,
}

impl Texel {
    /// Whether any of it can be seen on the face. The others are padding.
    pub fn is_shown(&self) -> bool {
        self.gap < SHOWN_GAP
    }
}

/// One triangle of a face as it lies on an image, in texels.
struct MappedTriangle {
    corners: [usize; 3],
    on_image: Triangle,
    /// The outward normal and the offset of each edge, scaled to give the distance that a square must grow by to reach it.
    edges: [(DVec2, f64); 3],
    min: DVec2,
    max: DVec2,
    /// Takes a point of the image to the triangle's plane in the model.
    model_from_image: DMat3,
}

impl MappedTriangle {
    fn new(corners: [usize; 3], points: [DVec2; 3], in_model: Triangle) -> Self {
        let winding = (points[1] - points[0]).perp_dot(points[2] - points[0]).signum();
        let edges = [0, 1, 2].map(|edge| {
            let outward = -(points[(edge + 1) % 3] - points[edge]).perp() * winding;
            let normal = outward / outward.abs().element_sum();
            (normal, normal.dot(points[edge]))
        });
        let (min, max) = extent(points.into_iter());
        let on_image = Triangle(points.map(|point| point.extend(0.0)));
        let [across, down, origin] =
            [DVec3::X, DVec3::Y, DVec3::ZERO].map(|it| in_model.at(on_image.weights_under(it)));
        let model_from_image = DMat3::from_cols(across - origin, down - origin, origin);
        Self { corners, on_image, edges, min, max, model_from_image }
    }

    /// Half the side of the smallest square round `point` that meets the triangle. It is negative inside.
    fn gap(&self, point: DVec2) -> f64 {
        let from_box = (self.min - point).max(point - self.max).max_element();
        self.edges.iter().map(|(normal, offset)| normal.dot(point) - offset).fold(from_box, f64::max)
    }
}

/// How many texels wide a face's padding is, on an image of this size.
fn margin(size: UVec2) -> f64 {
    MARGIN * (f64::from(size.max_element()) / CELLS).clamp(1.0, 4.0)
}

/// Every polygon of a robot.
pub fn faces_of(robot: &Robot) -> impl Iterator<Item = Face> + '_ {
    ChunkRef::all(robot).flat_map(move |at| robot[at].numbered_polygons().map(move |(id, _)| Face::of(robot, at, id)))
}

/// The [density](Face::density) of these faces together. None if they cover no area of any image.
pub fn mean_density<'a>(faces: impl Iterator<Item = &'a Face>) -> Option<f64> {
    let mut weighted = 0.0;
    let mut area = 0.0;
    for face in faces.filter(|face| face.covers_texels()) {
        weighted += face.density() * face.area();
        area += face.area();
    }
    (area > 0.0).then(|| weighted / area)
}

impl Face {
    pub(super) fn of(robot: &Robot, at: ChunkRef, id: PolygonId) -> Self {
        let polygon = &robot[at][id];
        let outline = robot[at].outline(polygon);
        Self {
            at,
            id,
            material: polygon.material,
            uvs: polygon.corners.iter().map(|corner| corner.uv).collect(),
            normal: polygon::area_vector(&outline).normalize_or_zero(),
            bounds: outline.iter().copied().collect(),
            outline,
        }
    }

    pub(super) fn area(&self) -> f64 {
        polygon::area(&self.outline)
    }

    fn fan(&self) -> impl Iterator<Item = [usize; 3]> {
        polygon::fan(self.outline.len())
    }

    fn triangle(&self, corners: [usize; 3]) -> Triangle {
        Triangle(corners.map(|corner| self.outline[corner]))
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        self.fan().map(|corners| self.triangle(corners))
    }

    fn uv_of(&self, corners: [usize; 3], weights: DVec3) -> DVec2 {
        (0..3).map(|corner| self.uvs[corners[corner]] * weights[corner]).sum()
    }

    /// The area of a triangle on the image, in square cells.
    fn mapped_area(&self, [a, b, c]: [usize; 3]) -> f64 {
        (self.uvs[b] - self.uvs[a]).perp_dot(self.uvs[c] - self.uvs[a]).abs() / 2.0 * CELLS * CELLS
    }

    /// Whether it shows more than a line or a spot of its image.
    pub fn covers_texels(&self) -> bool {
        self.fan().any(|corners| self.mapped_area(corners) > LEAST_AREA)
    }

    /// How many texels of a 64x64 bitmap lie along one unit of it.
    pub fn density(&self) -> f64 {
        let mapped: f64 = self.fan().map(|corners| self.mapped_area(corners)).sum();
        (mapped / self.area().max(f64::MIN_POSITIVE)).sqrt()
    }

    /// How many times longer than wide its texels are, on its largest triangle.
    pub fn stretch(&self) -> f64 {
        let Some(corners) = self.fan().max_by_key(|&corners| self.mapped_area(corners).to_bits()) else { return 1.0 };
        let [across, down] = self.texel_sides(corners, DVec2::ONE);
        // The ratio of the singular values follows from the sum of their squares and their product.
        let spread = (across.length_squared() + down.length_squared()) / (2.0 * across.cross(down).length());
        spread + (spread * spread - 1.0).max(0.0).sqrt()
    }

    /// The steps in the model from one texel to the next in a row, and to the next in a column.
    fn texel_sides(&self, corners: [usize; 3], size: DVec2) -> [DVec3; 2] {
        let on_image = Triangle(corners.map(|corner| (self.uvs[corner] * size).extend(0.0)));
        let triangle = self.triangle(corners);
        [DVec3::X, DVec3::Y].map(|step| triangle.at(on_image.weights_under(on_image.0[0] + step)) - triangle.0[0])
    }

    /// The length in the model of the longer side of a texel, on an image of this size.
    pub(super) fn texel_length(&self, size: UVec2) -> f64 {
        let largest = self.fan().max_by_key(|&corners| self.mapped_area(corners).to_bits());
        let sides = largest.into_iter().flat_map(|corners| self.texel_sides(corners, size.as_dvec2()));
        sides.map(DVec3::length).fold(0.0, f64::max)
    }

    /// The point of it that is nearest to `point`.
    pub(super) fn nearest(&self, point: DVec3) -> DVec3 {
        let on_each = self.triangles().map(|triangle| triangle.at(triangle.nearest(point)));
        on_each.min_by_key(|near| near.distance_squared(point).to_bits()).unwrap_or(point)
    }

    /// The texture coordinates at the point of it that is nearest to `point`. They are taken a hair inside the face,
    /// because its very edge may lie on a texel that belongs to another.
    pub fn uv_at(&self, point: DVec3) -> DVec2 {
        let on_each = self.fan().map(|corners| (corners, self.triangle(corners).nearest(point)));
        let gap = |&(corners, weights): &([usize; 3], DVec3)| self.triangle(corners).at(weights).distance(point);
        let nearest = on_each.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.map_or(DVec2::ZERO, |(corners, weights)| self.uv_of(corners, weights.lerp(Triangle::MIDDLE, 1e-6)))
    }

    fn mapped(&self, size: DVec2) -> Vec<MappedTriangle> {
        let with_area = self.fan().filter(|&corners| self.mapped_area(corners) > LEAST_AREA);
        let on_image = |corners: [usize; 3]| corners.map(|corner| self.uvs[corner] * size);
        with_area.map(|corners| MappedTriangle::new(corners, on_image(corners), self.triangle(corners))).collect()
    }

    /// The gap from a point of the image to the face, and the face's nearest point, unless the gap is `limit` or more.
    fn locate(&self, mapped: &[MappedTriangle], point: DVec2, limit: f64) -> Option<(f64, DVec3)> {
        let gaps = mapped.iter().map(|triangle| (triangle.gap(point), triangle));
        let (gap, triangle) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|nearest| nearest.0 < limit)?;
        let position = match gap <= 0.0 {
            true => triangle.model_from_image * point.extend(1.0),
            false => self.triangle(triangle.corners).at(triangle.on_image.nearest(point.extend(0.0))),
        };
        Some((gap, position))
    }

    /// The point of it that shows these coordinates, in any repetition of the image.
    pub(super) fn position_of(&self, uv: DVec2) -> Option<DVec3> {
        let middle = self.uvs.iter().sum::<DVec2>() / self.uvs.len() as f64;
        let near = (uv + (middle - uv).round()) * CELLS;
        self.locate(&self.mapped(DVec2::splat(CELLS)), near, SHOWN_GAP).map(|found| found.1)
    }

    /// The columns and the rows of an image of this size that its texels and their padding may lie on.
    pub(super) fn lines_near(&self, size: UVec2) -> [impl Iterator<Item = u32>; 2] {
        let (min, max) = extent(self.uvs.iter().map(|&uv| uv * size.as_dvec2()));
        let first = (min - margin(size)).floor().as_i64vec2();
        let last = (max + margin(size)).floor().as_i64vec2();
        [0, 1].map(|axis| (first[axis]..=last[axis]).map(move |line| line.rem_euclid(size[axis].into()) as u32))
    }

    /// Its texels on an image of this size, with their padding. Given a box, only those that may lie in it.
    pub(super) fn texels(&self, size: UVec2, within: Option<&Bounds>) -> Vec<Texel> {
        self.texels_on_lines(size, within, [0..size.x, 0..size.y])
    }

    /// Those of its [texels](Self::texels) that lie on these columns and rows.
    pub(super) fn texels_on_lines(&self, size: UVec2, within: Option<&Bounds>, lines: [Range<u32>; 2]) -> Vec<Texel> {
        let scale = size.as_dvec2();
        let mapped = self.mapped(scale);
        let margin = margin(size);
        let (mut min, mut max) = extent(self.uvs.iter().map(|&uv| uv * scale));
        if let Some(bounds) = within {
            let shares = (0..8).map(|bits| dvec3(f64::from(bits & 1), f64::from(bits >> 1 & 1), f64::from(bits >> 2)));
            let corners = shares.map(|share| bounds.min + bounds.size() * share);
            let (low, high) = extent(mapped.iter().flat_map(|it| {
                let triangle = self.triangle(it.corners);
                corners.clone().map(move |corner| it.on_image.at(triangle.weights_under(corner)).truncate())
            }));
            min = min.max(low);
            max = max.min(high);
        }
        if mapped.is_empty() || (max - min + 1.0).abs().element_product() > MOST_TEXELS {
            return Vec::new();
        }
        let first = (min - margin).floor().as_i64vec2();
        let last = (max + margin).floor().as_i64vec2();
        let [columns, rows] = [0, 1].map(|axis| {
            let wrapped = |line: i64| (line as f64 + 0.5, line.rem_euclid(size[axis].into()) as u32);
            Vec::from_iter((first[axis]..=last[axis]).map(wrapped).filter(|line| lines[axis].contains(&line.1)))
        });
        let mut texels = Vec::with_capacity(columns.len() * rows.len());
        for (y, row) in rows {
            for &(x, column) in &columns {
                let middle = dvec2(x, y);
                if let Some((gap, position)) = self.locate(&mapped, middle, margin) {
                    texels.push(Texel { pixel: (column, row), uv: middle / scale, gap, position });
                }
            }
        }
        texels
    }

    /// Two unit directions in its plane: to the right and downwards, for someone who looks at it upright.
    pub(super) fn upright_axes(&self) -> [DVec3; 2] {
        let upward = if self.normal.y.abs() > 0.99 { DVec3::Z * self.normal.y } else { DVec3::Y };
        let up = upward.reject_from_normalized(self.normal).normalize_or(DVec3::Y);
        [self.normal.cross(up), -up]
    }

    /// Its corners laid flat, upright and in the model's units. Faces in one plane keep their places beside each other.
    pub(super) fn flattened(&self) -> Vec<DVec2> {
        let [across, down] = self.upright_axes();
        self.outline.iter().map(|corner| dvec2(corner.dot(across), corner.dot(down))).collect()
    }
}
