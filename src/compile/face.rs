//! A polygon on its way through the compiler, and the tree that orders them.

use std::collections::HashSet;

use glam::DVec3;

use crate::geometry::polygon::{self, Cut};
use crate::geometry::{Bounds, Facet, Plane};
use crate::model::{FixVec, SubmodelId, id};

id!(
    /// The polygon of the robot that a face comes from.
    SourceId
);

/// A flat, convex polygon in model space. Its pieces keep its plane, so cutting never tilts anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub facet: Facet,
    pub style: Style,
}

/// What all pieces of one polygon have in common. It holds only the paint properties that the order depends on, so that
/// a cached order survives a change of colour or of texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub submodel: SubmodelId,
    pub source: SourceId,
    /// Whether the face closes a trimmed part. Its source polygon then only supplies its material.
    pub is_cap: bool,
    /// Whether the face is simplified debris, which may reach past its source polygon. It then shows a stretched piece
    /// of that polygon, because the texels beyond may belong to other faces.
    pub is_stretched: bool,
    /// Set only on faces that overlap another in the same plane. Two of them have the same value if they are painted
    /// alike.
    pub look: Option<SourceId>,
    pub is_textured: bool,
    /// Whether its texture has clear texels, so that faces behind it may show.
    pub see_through: bool,
}

impl Face {
    pub fn new(corners: Vec<DVec3>, plane: Plane, style: Style) -> Self {
        Self { facet: Facet { corners, plane }, style }
    }

    pub fn points(&self) -> &[DVec3] {
        &self.facet.corners
    }

    pub fn plane(&self) -> &Plane {
        &self.facet.plane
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

    /// A face with other corners, in the same plane and style.
    pub fn reshaped(&self, corners: Vec<DVec3>) -> Self {
        Self::new(corners, self.facet.plane, self.style)
    }

    /// The pieces in front of and behind `plane`, if it crosses the face.
    pub fn cut(&self, plane: &Plane, thickness: f64) -> Option<[Self; 2]> {
        match polygon::cut(self.points(), plane, thickness) {
            Cut::Pieces { front, back } => Some([self.reshaped(front), self.reshaped(back)]),
            Cut::Front | Cut::Back | Cut::On => None,
        }
    }
}

pub fn points_of<'a>(faces: impl IntoIterator<Item = &'a Face>) -> impl Iterator<Item = DVec3> {
    faces.into_iter().flat_map(|face| face.points().iter().copied())
}

/// The distinct corners of one submodel's faces. The writer also welds near corners, so this is an upper bound on its
/// points.
pub fn distinct_points<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Vec<DVec3> {
    let mut seen = HashSet::new();
    points_of(faces).filter(|&point| seen.insert(FixVec::nearest(point))).collect()
}

/// How many of the game's point slots these faces take, over all submodels. A submodel with no faces takes one.
pub fn point_count(faces: &[Face], submodels: usize) -> usize {
    let of = |index| distinct_points(faces.iter().filter(|face| face.style.submodel.index() == index)).len().max(1);
    (0..submodels).map(of).sum()
}

pub fn area_of<'a>(faces: impl IntoIterator<Item = &'a Face>) -> f64 {
    faces.into_iter().map(Face::area).sum()
}

/// One step of a draw order under construction, which owns its faces. Calls between submodels are added by the writer.
#[derive(Clone, Debug)]
pub enum OrderNode {
    Face(Face),
    Sort { plane: Plane, front: Vec<OrderNode>, back: Vec<OrderNode> },
}

impl OrderNode {
    /// A sort node, or just the other branch's nodes if one branch is empty.
    pub fn sort(plane: Plane, mut front: Vec<Self>, mut back: Vec<Self>) -> Vec<Self> {
        if front.is_empty() || back.is_empty() {
            front.append(&mut back);
            return front;
        }
        vec![Self::Sort { plane, front, back }]
    }
}

/// Every face of a tree.
pub fn faces_in(nodes: &[OrderNode]) -> impl Iterator<Item = &Face> {
    let mut pending: Vec<&OrderNode> = nodes.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                OrderNode::Face(face) => return Some(face),
                OrderNode::Sort { front, back, .. } => pending.extend(front.iter().chain(back).rev()),
            }
        }
    })
}
