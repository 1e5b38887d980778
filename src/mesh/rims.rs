//! Finds rims: the loops of edges round the holes of a surface, or round a patch of it.

use std::collections::BTreeMap;

use crate::geometry::polygon;
use crate::model::{Chunk, Corner, PointId, PolygonId, Topology};

/// What [`trace_rims`] does with edges that are not simple loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    /// Holes that touch at a point get a rim each, and a path that does not close is dropped.
    SimpleLoops,
    /// A rim goes on until it is back at its first point or can go no further, so every edge is in some rim.
    AllEdges,
}

/// Joins directed edges into rims. Each rim is the points that its edges start at.
pub fn trace_rims(edges: impl IntoIterator<Item = (PointId, PointId)>, tracing: Tracing) -> Vec<Vec<PointId>> {
    let mut onward: BTreeMap<PointId, Vec<PointId>> = BTreeMap::new();
    edges.into_iter().for_each(|(from, to)| onward.entry(from).or_default().push(to));
    let mut rims = Vec::new();
    while let Some(start) = onward.keys().next().copied() {
        let mut path = vec![start];
        // The points at which the path may close, with their indices in it.
        let mut closing = BTreeMap::from([(start, 0)]);
        while let Some(next) = path.last().and_then(|last| onward.get_mut(last)?.pop()) {
            if let Some(&index) = closing.get(&next) {
                let rim = path.split_off(index);
                rim[1..].iter().for_each(|point| _ = closing.remove(point));
                rims.push(rim);
            } else if tracing == Tracing::SimpleLoops {
                closing.insert(next, path.len());
            }
            path.push(next);
        }
        path.pop();
        if tracing == Tracing::AllEdges && !path.is_empty() {
            rims.push(path);
        }
        if onward[&start].is_empty() {
            onward.remove(&start);
        }
    }
    rims
}

/// The rim of each hole, in the direction that a polygon which closes the hole must run.
pub fn open_loops(chunk: &Chunk) -> Vec<Vec<PointId>> {
    let open = Topology::of(chunk).edges.into_iter().filter(|edge| edge.is_open()).map(|edge| {
        let [a, b] = edge.ends;
        if edge.forward.len() > edge.backward.len() { (b, a) } else { (a, b) }
    });
    trace_rims(open, Tracing::SimpleLoops).into_iter().filter(|rim| rim.len() >= 3).collect()
}

/// The loops round a patch, running as its polygons do. None where the outline touches itself.
pub fn outlines(chunk: &Chunk, polygons: &[PolygonId]) -> Option<Vec<Vec<Corner>>> {
    if let &[only] = polygons {
        return Some(vec![chunk[only].corners.clone()]);
    }
    let mut border: BTreeMap<(PointId, PointId), Corner> = BTreeMap::new();
    for (from, to) in polygons.iter().flat_map(|&id| polygon::edges(&chunk[id].corners)) {
        if border.remove(&(to.point, from.point)).is_none() && border.insert((from.point, to.point), from).is_some() {
            return None;
        }
    }
    let corner_at: BTreeMap<PointId, Corner> = border.iter().map(|(&(from, _), &corner)| (from, corner)).collect();
    let corners = |rim: Vec<PointId>| rim.iter().map(|point| corner_at[point]).collect();
    let touches_itself = corner_at.len() < border.len();
    (!touches_itself).then(|| trace_rims(border.into_keys(), Tracing::SimpleLoops).into_iter().map(corners).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(edges: &[(u32, u32)], tracing: Tracing) -> Vec<Vec<u32>> {
        let rims = trace_rims(edges.iter().map(|&(from, to)| (PointId(from), PointId(to))), tracing);
        rims.into_iter().map(|rim| rim.into_iter().map(|point| point.0).collect()).collect()
    }

    #[test]
    fn holes_that_touch_are_two_simple_loops_or_one_rim() {
        let edges = [(0, 1), (1, 2), (2, 0), (1, 3), (3, 4), (4, 1)];
        assert_eq!(traced(&edges, Tracing::SimpleLoops), [[1, 3, 4], [0, 1, 2]]);
        assert_eq!(traced(&edges, Tracing::AllEdges), [[0, 1, 3, 4, 1, 2]]);
    }

    #[test]
    fn a_path_that_does_not_close_is_no_simple_loop() {
        assert!(traced(&[(0, 1), (1, 2)], Tracing::SimpleLoops).is_empty());
        assert_eq!(traced(&[(0, 1), (1, 2)], Tracing::AllEdges), [[0, 1]]);
    }
}
