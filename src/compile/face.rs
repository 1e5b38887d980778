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

/// What the pieces of one polygon have in common: as much of its paint as the order depends on, and no more, so that
/// an order outlasts a change of colour or of texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub submodel: SubmodelId,
    pub source: SourceId,
    /// It closes a trimmed part, and only borrows the look of its source.
    pub is_cap: bool,
    /// Among faces that overlap in one plane, the first that looks the same. None for all other faces.
    pub look: Option<SourceId>,
    pub is_textured: bool,
    /// Its texture has holes, so it hides nothing for certain.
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

    /// Another outline in the same plane and style.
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

/// The corners of one submodel's faces, each once. Writing them welds near ones, and so can only make them fewer.
pub fn distinct_points<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Vec<DVec3> {
    let mut seen = HashSet::new();
    points_of(faces).filter(|&point| seen.insert(FixVec::nearest(point))).collect()
}

/// The point slots that faces of any submodels take. A submodel with no faces takes one.
pub fn point_count(faces: &[Face], submodels: usize) -> usize {
    let of = |index| distinct_points(faces.iter().filter(|face| face.style.submodel.index() == index)).len().max(1);
    (0..submodels).map(of).sum()
}

/// How far along an edge a point lies, if it is between the ends and within `slack` of it.
pub fn share_along(from: DVec3, to: DVec3, point: DVec3, slack: f64) -> Option<f64> {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    (0.0 < share && share < 1.0 && point.distance_squared(from.lerp(to, share)) <= slack * slack).then_some(share)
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
