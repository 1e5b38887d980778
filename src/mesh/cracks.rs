//! Closes cracks at T-junctions: where a point lies on a polygon's open edge, it becomes a corner of that polygon.

use std::collections::{BTreeMap, HashMap};

use crate::geometry::polygon::{self, EdgeEnds};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Bvh};
use crate::model::{Chunk, Corner, PointId, Polygon, Topology};

/// More open edges than this at one point are no crack, and searching them all would take quadratic time.
const MAX_OPEN_EDGES: usize = 16;

/// For each end of an open edge, the other ends of the open edges there.
type OpenEdges = HashMap<PointId, Vec<PointId>>;

/// Closes the cracks where one open edge lies along a row of shorter ones that joins its two ends. Surfaces that merely
/// touch are left apart.
pub fn stitch(chunk: &mut Chunk, tolerance: &Tolerance) {
    let mut open = open_edges(chunk);
    open.retain(|_, neighbours| neighbours.len() <= MAX_OPEN_EDGES);
    split_open_edges(chunk, &open, |chunk, face, ends| {
        let row = row_between(chunk, &open, ends, tolerance.weld).unwrap_or_default();
        if row.iter().all(|&(_, point)| !face.points().any(|own| own == point)) { row } else { Vec::new() }
    });
}

/// Closes every crack, by giving each open edge all the ends of other open edges that lie on it. This is for surfaces
/// that were cut separately, so that the two sides of a seam are divided at different points.
pub fn stitch_all(chunk: &mut Chunk, slack: f64) {
    let open = open_edges(chunk);
    let boxes: BTreeMap<usize, Bounds> =
        open.keys().map(|&end| (end.index(), Bounds::from_iter([chunk[end]]))).collect();
    let bvh: Bvh = boxes.into_iter().collect();
    split_open_edges(chunk, &open, |chunk, face, [from, to]| {
        let bounds = Bounds::from_iter([chunk[from], chunk[to]]);
        let mut near = Vec::new();
        bvh.meeting(&bounds.grown(slack), |index| near.push((chunk.points[index], PointId::at(index))));
        near.retain(|&(_, point)| !face.points().any(|own| own == point));
        polygon::points_on_edge(chunk[from], chunk[to], near, slack, EdgeEnds::Included)
    });
}

fn open_edges(chunk: &Chunk) -> OpenEdges {
    let mut open = OpenEdges::new();
    for edge in Topology::of(chunk).edges.iter().filter(|edge| edge.is_open()) {
        open.entry(edge.ends[0]).or_default().push(edge.ends[1]);
        open.entry(edge.ends[1]).or_default().push(edge.ends[0]);
    }
    open
}

/// Adds corners to each open edge of each polygon. `points_on` gives their points, each with its share of the way.
fn split_open_edges(
    chunk: &mut Chunk,
    open: &OpenEdges,
    points_on: impl Fn(&Chunk, &Polygon, [PointId; 2]) -> Vec<(f64, PointId)>,
) {
    if open.is_empty() {
        return;
    }
    let split = |face: &Polygon| {
        let mut corners = Vec::new();
        for (from, to) in polygon::edges(&face.corners) {
            corners.push(from);
            if open.get(&from.point).is_some_and(|ends| ends.contains(&to.point)) {
                let added = points_on(chunk, face, [from.point, to.point]).into_iter();
                corners.extend(added.map(|(share, point)| Corner { point, uv: from.uv.lerp(to.uv, share) }));
            }
        }
        Polygon { corners, ..*face }
    };
    chunk.polygons = chunk.polygons.iter().map(split).collect();
}

/// The points that are passed on a straight walk along other open edges from one end of an edge to the other.
fn row_between(chunk: &Chunk, open: &OpenEdges, [from, to]: [PointId; 2], slack: f64) -> Option<Vec<(f64, PointId)>> {
    let mut row = Vec::new();
    loop {
        let (passed, at) = row.last().copied().unwrap_or((0.0, from));
        let neighbours = open.get(&at)?;
        if !row.is_empty() && neighbours.contains(&to) {
            return Some(row);
        }
        let candidates = neighbours.iter().filter(|&&point| point != to).map(|&point| (chunk[point], point));
        let on_edge = polygon::points_on_edge(chunk[from], chunk[to], candidates, slack, EdgeEnds::Excluded);
        row.push(on_edge.into_iter().find(|&(share, _)| share > passed)?);
    }
}
