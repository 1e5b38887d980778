//! Polygons that carry their own positions, for cutting and putting together again.

use glam::{DVec2, DVec3, dvec2};

use super::{exact, legalised, own_tolerance};
use crate::geometry::polygon::{self, Cut, Vertex};
use crate::geometry::{Plane, Side};
use crate::mesh::{self, UvMap};
use crate::model::{Chunk, Corner, Glow, MaterialId, PointId, Polygon};

/// The width in game units of one texture on a new face.
const TEXTURE_WIDTH: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseCorner {
    pub position: DVec3,
    pub uv: DVec2,
}

impl Vertex for LooseCorner {
    fn position(&self) -> DVec3 {
        self.position
    }

    fn towards(&self, other: &Self, t: f64) -> Self {
        Self { position: self.position.lerp(other.position, t), uv: self.uv.lerp(other.uv, t) }
    }
}

/// A polygon that belongs to no chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct LoosePolygon {
    pub corners: Vec<LooseCorner>,
    pub material: MaterialId,
    pub glow: Option<Glow>,
}

impl LoosePolygon {
    pub fn of(chunk: &Chunk, face: &Polygon) -> Self {
        let corners = face.corners.iter().map(|at| LooseCorner { position: chunk[at.point], uv: at.uv }).collect();
        Self { corners, material: face.material, glow: face.glow }
    }

    /// A new face, with its texture laid on as on the side of a box.
    pub fn projected(outline: &[DVec3], material: MaterialId) -> Self {
        let normal = polygon::area_vector(outline);
        let corners = outline.iter().map(|&position| LooseCorner { position, uv: box_uv(position, normal) }).collect();
        Self { corners, material, glow: None }
    }

    pub fn outline(&self) -> Vec<DVec3> {
        self.corners.iter().map(|corner| corner.position).collect()
    }

    pub fn plane(&self) -> Option<Plane> {
        polygon::plane(&self.outline())
    }

    /// Whether it lies in `plane` and faces the same way.
    pub fn lies_in(&self, plane: &Plane, slack: f64) -> bool {
        let outline = self.outline();
        plane.side(&outline, slack) == Side::On && polygon::area_vector(&outline).dot(plane.normal) > 0.0
    }

    pub fn uv_map(&self) -> Option<UvMap> {
        let corner = |(index, at): (usize, &LooseCorner)| Corner { point: PointId::at(index), uv: at.uv };
        UvMap::fit(&self.outline(), &self.corners.iter().enumerate().map(corner).collect::<Vec<_>>())
    }

    /// Whether it lies in the plane of `other`, with its middle inside that.
    pub fn lies_on(&self, other: &Self, slack: f64) -> bool {
        let middle = polygon::centre(&self.outline());
        other
            .plane()
            .is_some_and(|it| self.lies_in(&it, slack) && polygon::contains(&other.outline(), it.normal, middle))
    }

    /// The same outline, with the paint of `other` carried on over it.
    pub fn painted_like(&self, other: &Self) -> Self {
        let map = other.uv_map();
        let is_spot = other.corners.iter().all(|corner| corner.uv == other.corners[0].uv);
        let uv = |position| map.filter(|_| !is_spot).map_or(other.corners[0].uv, |map| map.at(position));
        let known = |position| other.corners.iter().find(|corner| corner.position == position).copied();
        let corner = |position| known(position).unwrap_or_else(|| LooseCorner { position, uv: uv(position) });
        Self { corners: self.outline().into_iter().map(corner).collect(), ..*other }
    }

    /// The polygon with the paint of whichever of `others` it lies on, or with its own if there is none.
    pub fn painted_like_any(self, others: &[Self], slack: f64) -> Self {
        others.iter().find(|other| self.lies_on(other, slack)).map_or(self.clone(), |other| self.painted_like(other))
    }

    /// What lies in front of `plane`, and what behind. A face in the plane is in neither.
    pub fn cut(&self, plane: &Plane, slack: f64) -> [Option<Self>; 2] {
        match polygon::cut(&self.corners, plane, slack) {
            Cut::Front => [Some(self.clone()), None],
            Cut::Back => [None, Some(self.clone())],
            Cut::On => [None, None],
            Cut::Pieces { front, back } => [front, back].map(|corners| Some(Self { corners, ..*self })),
        }
    }
}

fn box_uv(position: DVec3, normal: DVec3) -> DVec2 {
    let flat = match normal.abs().max_position() {
        0 => dvec2(position.z * normal.x.signum(), -position.y),
        1 => dvec2(position.x, -position.z * normal.y.signum()),
        _ => dvec2(-position.x * normal.z.signum(), -position.y),
    };
    flat / TEXTURE_WIDTH + DVec2::ZERO
}

/// Lays the texture on a new polygon as on the side of a box.
pub fn project_uvs(points: &[DVec3], face: &mut Polygon) {
    let normal = polygon::area_vector(&face.points().map(|point| points[point.index()]).collect::<Vec<_>>());
    face.corners.iter_mut().for_each(|corner| corner.uv = box_uv(points[corner.point.index()], normal));
}

pub fn faces_of(chunk: &Chunk) -> impl Iterator<Item = LoosePolygon> + '_ {
    chunk.polygons.iter().map(|face| LoosePolygon::of(chunk, face))
}

/// Welds faces into a chunk of legal polygons. It is sealed if the faces enclose a volume.
pub fn assemble(faces: impl IntoIterator<Item = LoosePolygon>) -> Chunk {
    let mut chunk = Chunk::default();
    for face in faces {
        let corner = |(index, at): (usize, &LooseCorner)| Corner { point: PointId::at(index), uv: at.uv };
        let corners = (chunk.points.len()..).zip(&face.corners).map(corner).collect();
        chunk.polygons.push(Polygon { corners, material: face.material, glow: face.glow });
        chunk.points.extend(face.corners.iter().map(|at| exact(at.position)));
    }
    let tolerance = own_tolerance(&chunk);
    mesh::weld(&mut chunk, tolerance.weld);
    mesh::drop_degenerate(&mut chunk, &tolerance);
    mesh::stitch(&mut chunk, &tolerance);
    legalised(&chunk, &tolerance).unwrap_or(chunk)
}

/// Gives each polygon of a chunk the paint that `painted` gives it, if any. The outline must stay the same.
pub fn repaint(chunk: &mut Chunk, painted: impl Fn(LoosePolygon) -> Option<LoosePolygon>) {
    for index in 0..chunk.polygons.len() {
        let Some(new) = painted(LoosePolygon::of(chunk, &chunk.polygons[index])) else { continue };
        let face = &mut chunk.polygons[index];
        face.material = new.material;
        face.glow = new.glow;
        face.corners.iter_mut().zip(&new.corners).for_each(|(corner, new)| corner.uv = new.uv);
    }
}
