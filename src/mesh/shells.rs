//! Finds which polygons form one surface, also where several surfaces meet at an edge.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use petgraph::unionfind::UnionFind;

use super::subset;
use crate::geometry::polygon;
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::model::{Chunk, Edge, PolygonId, Topology};

/// Polygons at an edge with more than this many are left unpaired: pairing takes quadratic time.
pub(super) const MAX_POLYGONS_AT_EDGE: usize = 16;

/// Two polygons that continue each other across an edge.
pub(super) struct Adjacency {
    pub polygons: [PolygonId; 2],
    /// Whether they agree about which side is outside.
    pub consistent: bool,
}

/// The surfaces of one chunk.
pub(super) struct Surfaces {
    pub adjacencies: Vec<Adjacency>,
    /// For each polygon, a number that it shares with all of its surface.
    pub labels: Vec<usize>,
    /// For each label, whether that surface is sealed.
    pub sealed: Vec<bool>,
}

impl Surfaces {
    pub fn of(chunk: &Chunk) -> Self {
        let topology = Topology::of(chunk);
        let plain = |edge: &Edge| match (&edge.forward[..], &edge.backward[..]) {
            (&[a], &[b]) => Some(Adjacency { polygons: [a, b], consistent: true }),
            (&[a, b], []) | ([], &[a, b]) => Some(Adjacency { polygons: [a, b], consistent: false }),
            _ => None,
        };
        let patches = Self::linked_by(topology.edges.iter().filter_map(plain).collect(), chunk, &topology);
        let crowded =
            topology.edges.iter().filter(|edge| (3..=MAX_POLYGONS_AT_EDGE).contains(&edge.polygons().count()));
        let across: Vec<Adjacency> = crowded.flat_map(|edge| patches.pair_round(chunk, edge)).collect();
        if across.is_empty() {
            return patches;
        }
        Self::linked_by(patches.adjacencies.into_iter().chain(across).collect(), chunk, &topology)
    }

    fn linked_by(adjacencies: Vec<Adjacency>, chunk: &Chunk, topology: &Topology) -> Self {
        let mut sets = UnionFind::new(chunk.polygons.len());
        for adjacency in &adjacencies {
            sets.union(adjacency.polygons[0].index(), adjacency.polygons[1].index());
        }
        let labels = sets.into_labeling();
        let mut sealed = vec![true; chunk.polygons.len()];
        let mut users = Vec::new();
        for edge in &topology.edges {
            users.clear();
            users.extend(edge.polygons().map(|id| labels[id.index()]));
            users.sort_unstable();
            users.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).for_each(|run| sealed[run[0]] = false);
        }
        Self { adjacencies, labels, sealed }
    }

    pub fn is_sealed(&self, id: PolygonId) -> bool {
        self.sealed[self.labels[id.index()]]
    }

    /// At an edge with more than two polygons, pairs those of open surfaces that enclose a wedge of solid between them.
    fn pair_round(&self, chunk: &Chunk, edge: &Edge) -> Vec<Adjacency> {
        let axis = (chunk[edge.ends[1]] - chunk[edge.ends[0]]).normalize_or_zero();
        let normal = |id: PolygonId| polygon::area_vector(&chunk.outline(&chunk[id])).normalize_or_zero();
        let wedge = |forward: PolygonId, backward: PolygonId| {
            let wing = normal(forward).cross(axis);
            let other_wing = axis.cross(normal(backward));
            let angle = libm::atan2(-normal(forward).dot(other_wing), wing.dot(other_wing));
            if angle > SAME_DIRECTION_RADIANS { angle } else { angle + TAU }
        };
        let unfinished = |ids: &[PolygonId]| ids.iter().copied().filter(|&id| !self.is_sealed(id)).collect::<Vec<_>>();
        let forward = unfinished(&edge.forward);
        let backward = unfinished(&edge.backward);
        let partner = |&a: &PolygonId| {
            let b = *backward.iter().min_by(|&&x, &&y| wedge(a, x).total_cmp(&wedge(a, y)))?;
            let nearest = *forward.iter().min_by(|&&x, &&y| wedge(x, b).total_cmp(&wedge(y, b)))?;
            (nearest == a).then_some(Adjacency { polygons: [a, b], consistent: true })
        };
        forward.iter().filter_map(partner).collect()
    }
}

/// Splits a chunk into its shells, in the order of their first polygons. Each sealed surface is one, whatever it
/// touches; open surfaces stay together if they share a point.
pub fn shells(chunk: &Chunk) -> Vec<Chunk> {
    let surfaces = Surfaces::of(chunk);
    let mut sets = UnionFind::new(chunk.polygons.len());
    let mut first_open_user = HashMap::new();
    for (id, face) in chunk.numbered_polygons().filter(|&(id, _)| !surfaces.is_sealed(id)) {
        let label = surfaces.labels[id.index()];
        for point in face.points() {
            sets.union(label, *first_open_user.entry(point).or_insert(label));
        }
    }
    let mut first_of_set = HashMap::new();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (id, face) in chunk.numbered_polygons() {
        let first = *first_of_set.entry(sets.find_mut(surfaces.labels[id.index()])).or_insert(id);
        groups.entry(first).or_default().push(face.clone());
    }
    groups.into_values().map(|polygons| subset(&chunk.points, polygons)).collect()
}
