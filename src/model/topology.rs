//! How a chunk's polygons join: its edges, and whether it is sealed and convex.

use smallvec::SmallVec;

use super::{Chunk, PointId, PolygonId};
use crate::geometry::polygon;

/// An edge and the polygons that use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The lower point first.
    pub ends: [PointId; 2],
    /// Polygons that run from the first end to the second.
    pub forward: SmallVec<[PolygonId; 2]>,
    /// Polygons that run the other way.
    pub backward: SmallVec<[PolygonId; 2]>,
}

impl Edge {
    /// Every polygon that uses it.
    pub fn polygons(&self) -> impl Iterator<Item = PolygonId> + '_ {
        self.forward.iter().chain(&self.backward).copied()
    }

    /// Whether it borders a hole.
    pub(crate) fn is_open(&self) -> bool {
        (self.forward.len() + self.backward.len()) % 2 == 1
    }

    /// Whether its polygons disagree about which side is outside.
    pub fn is_inconsistent(&self) -> bool {
        !self.is_open() && self.forward.len() != self.backward.len()
    }
}

/// What a chunk is, as Polytron32's rules see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Sealed, with no reflex edge.
    Convex,
    /// Sealed, with a reflex edge.
    Concave,
    /// It has a hole, or is a sheet.
    Open,
}

/// The edges of one chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    /// Sorted by their ends.
    pub edges: Vec<Edge>,
}

/// One polygon's use of an edge.
#[derive(Clone, Copy)]
struct Side {
    ends: [PointId; 2],
    polygon: PolygonId,
    is_forward: bool,
}

/// Every use of an edge, in the order of the ends and then of the polygons. Each preview needs this for several chunks,
/// and a counting sort by the lower end is much faster than a general sort.
fn sorted_sides(chunk: &Chunk) -> Vec<Side> {
    let mut sides = Vec::with_capacity(chunk.polygons.iter().map(|polygon| polygon.corners.len()).sum());
    for (id, polygon) in chunk.numbered_polygons() {
        for (from, to) in polygon.edges().filter(|(from, to)| from != to) {
            sides.push(Side { ends: [from.min(to), from.max(to)], polygon: id, is_forward: from < to });
        }
    }
    let last_point = sides.iter().map(|side| side.ends[0].index()).max().unwrap_or(0);
    let mut next_place = vec![0; last_point + 2];
    sides.iter().for_each(|side| next_place[side.ends[0].index() + 1] += 1);
    (1..next_place.len()).for_each(|point| next_place[point] += next_place[point - 1]);
    let mut sorted = sides.clone();
    for side in sides {
        let place = &mut next_place[side.ends[0].index()];
        sorted[*place] = side;
        *place += 1;
    }
    sorted.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]).for_each(|at_point| at_point.sort_by_key(|side| side.ends[1]));
    sorted
}

impl Topology {
    /// Finds the edges of `chunk`.
    pub fn of(chunk: &Chunk) -> Self {
        let sides = sorted_sides(chunk);
        let mut edges: Vec<Edge> = Vec::with_capacity(sides.len() / 2);
        for group in sides.chunk_by(|a, b| a.ends == b.ends) {
            let mut edge = Edge { ends: group[0].ends, forward: SmallVec::new(), backward: SmallVec::new() };
            for side in group {
                if side.is_forward { &mut edge.forward } else { &mut edge.backward }.push(side.polygon);
            }
            edges.push(edge);
        }
        Self { edges }
    }

    /// The edge between two points, given in either order.
    pub fn edge(&self, a: PointId, b: PointId) -> Option<&Edge> {
        self.edges.binary_search_by_key(&[a.min(b), a.max(b)], |edge| edge.ends).ok().map(|at| &self.edges[at])
    }

    /// Whether no edge borders a hole.
    pub fn is_sealed(&self) -> bool {
        !self.edges.is_empty() && !self.edges.iter().any(Edge::is_open)
    }

    /// Edges where the surface folds inwards by more than `slack`.
    pub fn reflex_edges<'a>(&'a self, chunk: &'a Chunk, slack: f64) -> impl Iterator<Item = &'a Edge> {
        let planes = Vec::from_iter(chunk.polygons.iter().map(|it| polygon::plane(&chunk.short_outline(it))));
        let rises = move |over: PolygonId, other: PolygonId| {
            planes[over.index()].is_some_and(|plane| chunk[other].points().any(|p| plane.distance(chunk[p]) > slack))
        };
        // Each polygon must rise over the other, because a sliver's plane is too uncertain to judge a large neighbour by.
        self.edges.iter().filter(move |edge| match (&edge.forward[..], &edge.backward[..]) {
            (&[a], &[b]) => rises(a, b) && rises(b, a),
            _ => false,
        })
    }

    /// Whether the chunk is convex, concave or open.
    pub fn shape(&self, chunk: &Chunk, slack: f64) -> Shape {
        if !self.is_sealed() {
            Shape::Open
        } else if self.reflex_edges(chunk, slack).next().is_some() {
            Shape::Concave
        } else {
            Shape::Convex
        }
    }
}
