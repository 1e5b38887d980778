//! What an operation returns.

use glam::DVec3;

use crate::model::{Chunk, Edge, PolygonId, Topology};
use crate::report::Cancelled;

/// More polygons than this would not tell the user where to look.
const MOST_IN_THE_WAY: usize = 200;

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    /// What is wrong, and what would work.
    pub reason: String,
    /// The outlines of the polygons that are in the way, if it is about any.
    pub in_the_way: Vec<Vec<DVec3>>,
}

impl Refusal {
    /// A refusal because of some polygons of a chunk.
    pub(super) fn at(reason: &str, chunk: &Chunk, polygons: impl IntoIterator<Item = PolygonId>) -> Self {
        let outlines = polygons.into_iter().take(MOST_IN_THE_WAY).map(|id| chunk.outline(&chunk[id]));
        Self { reason: reason.into(), in_the_way: outlines.collect() }
    }

    /// A refusal because a chunk is no solid. It shows the polygons that border a hole, or that disagree with a
    /// neighbour about which side is outside.
    pub(super) fn at_flaws(reason: &str, chunk: &Chunk) -> Self {
        let edges = Topology::of(chunk).edges;
        let flawed = edges.iter().filter(|edge| edge.is_open() || edge.is_inconsistent());
        Self::at(reason, chunk, std::collections::BTreeSet::from_iter(flawed.flat_map(Edge::polygons)))
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self { reason, in_the_way: Vec::new() }
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        String::from(reason).into()
    }
}

impl From<Cancelled> for Refusal {
    fn from(_: Cancelled) -> Self {
        "Cancelled.".into()
    }
}

/// What an operation returns.
pub type Outcome<T = ()> = Result<T, Refusal>;
