//! How a chunk's polygons join: its edges, and whether it is sealed and convex.

use smallvec::SmallVec;

use super::{Chunk, PointId, PolygonId};
use crate::geometry::{Plane, polygon};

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

impl Topology {
    /// Finds the edges of `chunk`.
    pub fn of(chunk: &Chunk) -> Self {
        let mut uses: Vec<([PointId; 2], PolygonId, bool)> = Vec::new();
        for (id, polygon) in chunk.numbered_polygons() {
            let real = polygon.edges().filter(|(from, to)| from != to);
            uses.extend(real.map(|(from, to)| ([from.min(to), from.max(to)], id, from < to)));
        }
        // The key is packed into one number, which compares much faster than a tuple.
        uses.sort_unstable_by_key(|&([low, high], id, forward)| {
            u128::from(low.0) << 96 | u128::from(high.0) << 64 | u128::from(id.0) << 1 | u128::from(forward)
        });
        let edge = |group: &[([PointId; 2], PolygonId, bool)]| {
            let running = |forward: bool| group.iter().filter(|used| used.2 == forward).map(|used| used.1).collect();
            Edge { ends: group[0].0, forward: running(true), backward: running(false) }
        };
        Self { edges: uses.chunk_by(|a, b| a.0 == b.0).map(edge).collect() }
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
        let planes: Vec<Option<Plane>> = chunk.polygons.iter().map(|p| polygon::plane(&chunk.outline(p))).collect();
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
