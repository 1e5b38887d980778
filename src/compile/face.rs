//! A polygon on its way through the compiler, and the tree that orders them.

use glam::{DVec2, DVec3};

use crate::geometry::polygon::{self, Cut, Vertex};
use crate::geometry::{Bounds, Facet, Plane};
use crate::mesh::UvMap;
use crate::model::{self, Glow, Paint, PointId, SubmodelId};

/// A flat, convex polygon in model space. Its pieces keep its plane, so cutting never tilts anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub facet: Facet,
    pub uvs: Vec<DVec2>,
    pub style: Style,
}

/// What the pieces of one polygon have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub submodel: SubmodelId,
    pub paint: Paint,
    pub glow: Option<Glow>,
    /// Its texture has holes, so it hides nothing for certain.
    pub see_through: bool,
    /// It is mostly buried, and the whole model paints it before everything else.
    pub early: bool,
}

/// Faces of the same lane can follow each other with no call between them.
pub type Lane = (SubmodelId, bool);

impl Style {
    pub fn lane(&self) -> Lane {
        (self.submodel, self.early)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: DVec3,
    pub uv: DVec2,
}

impl Vertex for Corner {
    fn position(&self) -> DVec3 {
        self.position
    }

    fn towards(&self, other: &Self, t: f64) -> Self {
        Self { position: self.position.lerp(other.position, t), uv: self.uv.lerp(other.uv, t) }
    }
}

impl Face {
    pub fn new(corners: &[Corner], plane: Plane, style: Style) -> Self {
        let (corners, uvs) = corners.iter().map(|corner| (corner.position, corner.uv)).unzip();
        Self { facet: Facet { corners, plane }, uvs, style }
    }

    pub fn points(&self) -> &[DVec3] {
        &self.facet.corners
    }

    pub fn plane(&self) -> &Plane {
        &self.facet.plane
    }

    pub fn corners(&self) -> Vec<Corner> {
        self.points().iter().zip(&self.uvs).map(|(&position, &uv)| Corner { position, uv }).collect()
    }

    pub fn area(&self) -> f64 {
        polygon::area(self.points())
    }

    pub fn centre(&self) -> DVec3 {
        polygon::centre(self.points())
    }

    pub fn bounds(&self) -> Bounds {
        self.points().iter().copied().collect()
    }

    /// The texture coordinates at a point of its plane.
    pub fn uv_at(&self, point: DVec3) -> DVec2 {
        let corner = |(index, &uv)| model::Corner { point: PointId::at(index), uv };
        let corners: Vec<_> = self.uvs.iter().enumerate().map(corner).collect();
        UvMap::fit(self.points(), &corners).map_or(self.uvs[0], |map| map.at(point))
    }

    /// Another outline in the same plane and style.
    pub fn reshaped(&self, corners: &[Corner]) -> Self {
        Self::new(corners, self.facet.plane, self.style)
    }

    /// The pieces in front of and behind `plane`, if it crosses the face.
    pub fn cut(&self, plane: &Plane, thickness: f64) -> Option<[Self; 2]> {
        match polygon::cut(&self.corners(), plane, thickness) {
            Cut::Pieces { front, back } => Some([self.reshaped(&front), self.reshaped(&back)]),
            Cut::Front | Cut::Back | Cut::On => None,
        }
    }
}

pub fn points_of<'a>(faces: impl IntoIterator<Item = &'a Face>) -> impl Iterator<Item = DVec3> {
    faces.into_iter().flat_map(|face| face.points().iter().copied())
}

pub fn area_of<'a>(faces: impl IntoIterator<Item = &'a Face>) -> f64 {
    faces.into_iter().map(Face::area).sum()
}

/// One step of the draw order. Calls between submodels are worked out when the tree is written.
#[derive(Clone, Debug)]
pub enum Node {
    Face(Face),
    Sort { plane: Plane, front: Vec<Node>, back: Vec<Node> },
}

impl Node {
    /// A sort, or only the one branch if the other is empty.
    pub fn sort(plane: Plane, mut front: Vec<Self>, mut back: Vec<Self>) -> Vec<Self> {
        if front.is_empty() || back.is_empty() {
            front.append(&mut back);
            return front;
        }
        vec![Self::Sort { plane, front, back }]
    }
}

/// Every face of a tree.
pub fn faces_in(nodes: &[Node]) -> impl Iterator<Item = &Face> {
    let mut pending: Vec<&Node> = nodes.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Node::Face(face) => return Some(face),
                Node::Sort { front, back, .. } => pending.extend(front.iter().chain(back).rev()),
            }
        }
    })
}
