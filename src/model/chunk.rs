//! A chunk: a shell of polygons with shared points.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{MaterialId, PointId, PolygonId};
use crate::geometry::{Bounds, polygon};

/// A shell of polygons that share points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    /// In model space, with all joint angles zero.
    pub points: Vec<DVec3>,
    /// The faces.
    pub polygons: Vec<Polygon>,
}

/// One face of a chunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    /// In order round the outline; `(v1 - v0) × (v2 - v0)` points outward.
    pub corners: Vec<Corner>,
    /// What it is painted with.
    pub material: MaterialId,
    /// Set where the game, not the room's light, decides its brightness.
    pub glow: Option<Glow>,
}

/// One corner of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    /// Its point in the chunk.
    pub point: PointId,
    /// 1.0 is one texture width, and `v` grows downwards.
    pub uv: DVec2,
}

/// Which of the game's glow values lights a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Glow(pub u16);

impl Glow {
    /// Dim at rest and brighter with speed. For textured polygons.
    pub const ENGINE: Self = Self(0);
    /// The player ship's headlight. For flat polygons.
    pub const HEADLIGHT: Self = Self(1);
}

impl Polygon {
    /// The points of its corners, in order.
    pub fn points(&self) -> impl Iterator<Item = PointId> + '_ {
        self.corners.iter().map(|corner| corner.point)
    }

    /// Its edges, each from a corner to the next.
    pub fn edges(&self) -> impl Iterator<Item = (PointId, PointId)> + '_ {
        polygon::edges(&self.corners).map(|(from, to)| (from.point, to.point))
    }

    /// The one spot of its texture that it shows, if all its corners lie there.
    pub fn spot(&self) -> Option<DVec2> {
        let first = self.corners.first()?.uv;
        self.corners.iter().all(|corner| corner.uv == first).then_some(first)
    }

    /// Turns it to face the other way.
    pub fn flip(&mut self) {
        self.corners.reverse();
    }
}

impl Chunk {
    /// A chunk of one material, with all texture coordinates zero.
    pub fn from_faces<F: AsRef<[usize]>>(points: Vec<DVec3>, faces: &[F], material: MaterialId) -> Self {
        let corner = |&point: &usize| Corner { point: PointId::at(point), uv: DVec2::ZERO };
        let polygon = |face: &F| Polygon { corners: face.as_ref().iter().map(corner).collect(), material, glow: None };
        Self { points, polygons: faces.iter().map(polygon).collect() }
    }

    /// The polygons with their ids.
    pub(crate) fn numbered_polygons(&self) -> impl Iterator<Item = (PolygonId, &Polygon)> {
        self.polygons.iter().enumerate().map(|(index, polygon)| (PolygonId::at(index), polygon))
    }

    /// Where a polygon's corners are.
    pub fn outline(&self, polygon: &Polygon) -> Vec<DVec3> {
        polygon.points().map(|point| self[point]).collect()
    }

    /// The same as [`outline`](Self::outline), for loops over many polygons: it seldom needs to allocate.
    pub(crate) fn short_outline(&self, polygon: &Polygon) -> smallvec::SmallVec<[DVec3; 8]> {
        polygon.points().map(|point| self[point]).collect()
    }

    /// The box round its points.
    pub fn bounds(&self) -> Bounds {
        self.points.iter().copied().collect()
    }

    /// The volume of a sealed chunk, negative if it is inside out.
    pub fn volume(&self) -> f64 {
        let centre = self.bounds().centre();
        let cone = |face: &Polygon| {
            let outline = self.short_outline(face);
            polygon::area_vector(&outline).dot(polygon::centre(&outline) - centre) / 3.0
        };
        self.polygons.iter().map(cone).sum()
    }
}

impl std::ops::Index<PointId> for Chunk {
    type Output = DVec3;

    fn index(&self, point: PointId) -> &DVec3 {
        &self.points[point.index()]
    }
}

impl std::ops::Index<PolygonId> for Chunk {
    type Output = Polygon;

    fn index(&self, polygon: PolygonId) -> &Polygon {
        &self.polygons[polygon.index()]
    }
}
