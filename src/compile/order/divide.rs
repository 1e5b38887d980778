//! Divides faces between the two branches of a plane, with as few cuts as possible.
//!
//! A face that crosses the plane is cut only if, left whole, it would be misordered against some face in the other
//! branch. Most crossing faces have no such partner.

use fixedbitset::FixedBitSet;

use super::graph::Graph;
use crate::compile::face::Face;
use crate::geometry::{Facet, Plane, Side};

/// One of a sort's two branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    Front,
    Back,
}

impl Branch {
    pub const BOTH: [Self; 2] = [Self::Front, Self::Back];

    pub fn of_height(height: f64) -> Self {
        if height > 0.0 { Self::Front } else { Self::Back }
    }

    /// Where a face must go whose heights over `plane` have this `span`. None if it crosses the plane.
    pub fn of_face(face: &Face, span: (f64, f64), plane: &Plane, thickness: f64) -> Option<Self> {
        match Side::of_span(span, thickness) {
            Side::Front => Some(Self::Front),
            Side::Back => Some(Self::Back),
            // A face in the plane goes to the side that it faces away from. Nothing there can hide it, so it is in no
            // cycle.
            Side::On => Some(Self::of_height(-face.plane().normal.dot(plane.normal))),
            Side::Both => None,
        }
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// Where a face that crosses the plane should go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Preference {
    /// It stays whole in this branch if that orders it correctly, or else in the other. If neither does, it is cut.
    Either(Branch),
    /// It stays whole in this branch if that orders it correctly. Otherwise it is cut.
    Only(Branch),
}

/// Faces divided so that the plane correctly orders every pair that it separates.
pub struct Division<'a> {
    pub plane: Plane,
    faces: &'a [Face],
    /// The faces of each branch. A face that was cut is in both.
    members: [FixedBitSet; 2],
    pieces: Vec<Option<Box<[Face; 2]>>>,
    thickness: f64,
}

impl<'a> Division<'a> {
    /// With `cuts_all`, every face that crosses the plane is cut.
    pub fn new(faces: &'a [Face], graph: &Graph, plane: Plane, thickness: f64, cuts_all: bool) -> Self {
        let members = [(); 2].map(|()| FixedBitSet::with_capacity(faces.len()));
        let mut division = Self { plane, faces, members, pieces: vec![None; faces.len()], thickness };
        let mut crossing = Vec::new();
        for (index, face) in faces.iter().enumerate() {
            let span = plane.span(face.points());
            let branch = match Branch::of_face(face, span, &plane, thickness) {
                Some(branch) => branch,
                None if cuts_all => {
                    division.cut(index);
                    continue;
                }
                None => {
                    let mostly = Branch::of_height(span.0 + span.1);
                    crossing.push((index, Preference::Either(mostly)));
                    mostly
                }
            };
            division.members[branch as usize].insert(index);
        }
        division.settle(graph, crossing);
        division
    }

    /// Moves or cuts crossing faces until none is misordered. Each moves at most once, so this ends.
    fn settle(&mut self, graph: &Graph, mut crossing: Vec<(usize, Preference)>) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            crossing.retain_mut(|(index, preference)| {
                let (Preference::Either(branch) | Preference::Only(branch)) = *preference;
                if self.suits(graph, *index, branch) {
                    return true;
                }
                changed = true;
                if *preference == Preference::Either(branch) && self.suits(graph, *index, branch.other()) {
                    self.members[branch as usize].remove(*index);
                    self.members[branch.other() as usize].insert(*index);
                    *preference = Preference::Only(branch.other());
                    return true;
                }
                self.cut(*index);
                false
            });
        }
    }

    fn cut(&mut self, index: usize) {
        self.pieces[index] = self.faces[index].cut(&self.plane, self.thickness).map(Box::new);
        self.members.iter_mut().for_each(|members| members.insert(index));
    }

    /// Whether a face, whole in `branch`, is rightly ordered against everything in the other.
    fn suits(&self, graph: &Graph, index: usize, branch: Branch) -> bool {
        let facet = &self.faces[index].facet;
        let others = &self.members[branch.other() as usize];
        let towards = if branch == Branch::Front { self.plane } else { self.plane.flipped() };
        let away = towards.flipped();
        let other = |other: usize| self.facet(other, branch.other());
        let ordered = |top: &Facet, under: &Facet, plane: &Plane| {
            top.hides_only_from_front(under, plane, self.thickness) || !top.can_hide(under, self.thickness)
        };
        graph.under(index, others).all(|under| ordered(facet, other(under), &towards))
            && graph.over(index, others).all(|top| ordered(other(top), facet, &away))
    }

    fn face(&self, index: usize, branch: Branch) -> &Face {
        self.pieces[index].as_ref().map_or(&self.faces[index], |pieces| &pieces[branch as usize])
    }

    fn facet(&self, index: usize, branch: Branch) -> &Facet {
        &self.face(index, branch).facet
    }

    pub fn members(&self, branch: Branch) -> &FixedBitSet {
        &self.members[branch as usize]
    }

    /// The faces that were cut.
    pub fn cuts(&self) -> impl Iterator<Item = usize> {
        self.members[0].intersection(&self.members[1])
    }

    /// The faces and pieces of one branch, in the order of [`members`](Self::members).
    pub fn faces(&self, branch: Branch) -> Vec<Face> {
        self.members(branch).ones().map(|index| self.face(index, branch).clone()).collect()
    }

    /// `graph` without the edges that cutting removed from this branch's pieces.
    pub fn graph(&self, graph: &Graph, branch: Branch) -> Graph {
        let mut thinned = graph.clone();
        let members = self.members(branch);
        for cut in self.cuts() {
            let pairs = graph.under(cut, members).map(|under| (cut, under));
            for (top, under) in pairs.chain(graph.over(cut, members).map(|top| (top, cut))) {
                if !self.facet(top, branch).can_hide(self.facet(under, branch), self.thickness) {
                    thinned.set(top, under, false);
                }
            }
        }
        thinned
    }
}
