//! Loops and rings of edges.

use std::collections::BTreeSet;

use super::{ChunkRef, Item, Level, State};
use crate::model::{Chunk, Edge, PointId, PolygonId, Topology};

/// Whether a path of edges is a loop or a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgePath {
    /// The edges follow each other end to end.
    Loop,
    /// The edges lie side by side, across quads.
    Ring,
}

impl State {
    /// The loop or ring through an edge, as items of the present selection level. For polygons, these are the ones that
    /// the ring crosses.
    pub fn edge_path_through(&self, at: ChunkRef, ends: [PointId; 2], path: EdgePath) -> Vec<Item> {
        let is_edge_loop = path == EdgePath::Loop && self.level == Level::Edge;
        if let Some(outer) = is_edge_loop.then(|| self.outer_loop(at, ends)).flatten() {
            return outer;
        }
        let path_in = |at: ChunkRef, [from, to]: [PointId; 2]| {
            let chunk = &self.robot[at];
            let topology = Topology::of(chunk);
            let across = |edge: &Edge| edge.polygons().filter_map(|id| opposite(chunk, &topology, edge, id)).collect();
            let edges = topology.edge(from, to).map(|first| match path {
                EdgePath::Loop if self.level != Level::Polygon => edge_loop(chunk, &topology, first),
                _ => spread(first, across),
            });
            edges.into_iter().flatten().cloned().collect()
        };
        let pieces = self.pieces_of(at);
        let items = |(at, edge): (ChunkRef, Edge)| match self.level {
            Level::Point => edge.ends.map(|end| Item::Point(at, end)).to_vec(),
            Level::Polygon => {
                let quads = edge.polygons().filter(|&id| self.robot[at][id].corners.len() == 4);
                quads.filter(|&id| !self.is_inner_polygon(&pieces, at, id)).map(|id| Item::Polygon(at, id)).collect()
            }
            _ => vec![Item::Edge(at, edge.ends)],
        };
        self.path_over_pieces(at, ends, path_in).into_iter().flat_map(items).collect()
    }

    /// Adds the loop or ring through each selected edge to the selection.
    pub fn select_edge_paths(&mut self, path: EdgePath) {
        self.set_level(Level::Edge);
        let mut all = BTreeSet::new();
        for item in self.selection.iter() {
            if let Item::Edge(at, ends) = item
                && !all.contains(&item)
            {
                all.extend(self.edge_path_through(at, ends, path));
            }
        }
        self.select(all);
    }
}

/// Every edge that can be reached from `first` by repeating `steps`.
fn spread<'a>(first: &'a Edge, steps: impl Fn(&'a Edge) -> Vec<&'a Edge>) -> Vec<&'a Edge> {
    let mut found = vec![first];
    let mut seen = BTreeSet::from([first.ends]);
    let mut next = 0;
    while let Some(&edge) = found.get(next) {
        found.extend(steps(edge).into_iter().filter(|other| seen.insert(other.ends)));
        next += 1;
    }
    found
}

fn opposite<'a>(chunk: &Chunk, topology: &'a Topology, edge: &Edge, id: PolygonId) -> Option<&'a Edge> {
    let others: Vec<PointId> = chunk[id].points().filter(|point| !edge.ends.contains(point)).collect();
    let [a, b] = others[..] else { return None };
    topology.edge(a, b)
}

/// A loop goes straight over crossings, along the rim of a hole, or round a polygon of many corners.
fn edge_loop<'a>(chunk: &Chunk, topology: &'a Topology, first: &'a Edge) -> Vec<&'a Edge> {
    let mut spokes = vec![Vec::new(); chunk.points.len()];
    topology.edges.iter().for_each(|edge| edge.ends.iter().for_each(|end| spokes[end.index()].push(edge)));
    let cap = first.polygons().filter(|&id| chunk[id].corners.len() > 4).max_by_key(|&id| chunk[id].corners.len());
    spread(first, |edge| {
        let onward = |end: &PointId| {
            let spokes: &Vec<&Edge> = &spokes[end.index()];
            let continues = |other: &&Edge| match spokes.len() {
                _ if edge.is_open() => other.is_open(),
                2 => true,
                4 => other.polygons().all(|id| edge.polygons().all(|own| own != id)),
                _ => [edge, other].iter().all(|it| it.polygons().any(|id| Some(id) == cap)),
            };
            spokes.iter().copied().filter(|other| other.ends != edge.ends).find(continues)
        };
        edge.ends.iter().filter_map(onward).collect()
    })
}
