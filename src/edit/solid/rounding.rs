//! Rounds a bevel of several segments.
//!
//! At each end of a bevelled edge, an arc joins the new corners of the two polygons beside it. Seen along the edge, the
//! two arcs are the same quarter of an ellipse, so the strips between them are flat.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::exact;
use super::legal::cheapest_triangles;
use super::texture::slid;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::mesh::UvMap;
use crate::model::{Chunk, PointId, Polygon, limits};

/// The points of an arc, with both its ends.
type Arc = SmallVec<[PointId; 4]>;

/// The arcs of one bevel.
pub(super) struct Arcs<'a> {
    before: &'a Chunk,
    segments: usize,
    /// How many bevelled edges meet at each point.
    edge_counts: Vec<usize>,
    /// Each arc by its two ends, in both directions. Two edges that meet in a mitre share one.
    by_ends: HashMap<[PointId; 2], Arc>,
}

impl<'a> Arcs<'a> {
    pub fn new(edges: &BTreeSet<[PointId; 2]>, before: &'a Chunk, segments: usize) -> Self {
        let mut edge_counts = vec![0; before.points.len()];
        edges.iter().flatten().for_each(|end| edge_counts[end.index()] += 1);
        Self { before, segments, edge_counts, by_ends: HashMap::new() }
    }

    /// The arc between two new corners, at the `near` end of an edge. Its points are added if it is new.
    pub fn across(&mut self, [near, far]: [PointId; 2], ends: [PointId; 2], points: &mut Vec<DVec3>) -> Arc {
        if self.segments == 1 {
            return SmallVec::from_slice(&ends);
        }
        if let Some(known) = self.by_ends.get(&ends) {
            return known.clone();
        }
        let [left, right] = ends.map(|end| points[end.index()]);
        let corner = self.before[near];
        // The arc bulges towards a point of the old edge. Where three or more edges meet, each arc stands back from the
        // corner, and leaves a hole there to be capped.
        let apex = match self.edge_counts[near.index()] {
            ..=2 => corner,
            _ => corner + (left.midpoint(right) - corner).project_onto(self.before[far] - corner),
        };
        let mut arc: Arc = smallvec![ends[0]];
        for step in 1..self.segments {
            let (sine, cosine) = libm::sincos(FRAC_PI_2 * step as f64 / self.segments as f64);
            arc.push(PointId::at(points.len()));
            points.push(exact(apex + (left - apex) * (1.0 - sine) + (right - apex) * (1.0 - cosine)));
        }
        arc.push(ends[1]);
        self.by_ends.insert([ends[1], ends[0]], arc.iter().rev().copied().collect());
        self.by_ends.insert(ends, arc.clone());
        arc
    }

    /// Rounds off each polygon that a bevelled edge ends on.
    pub fn insert_into(&self, polygons: &mut [Polygon], points: &[DVec3]) {
        let has_arc = |face: &&mut Polygon| face.edges().any(|(from, to)| self.by_ends.contains_key(&[from, to]));
        for face in polygons.iter_mut().filter(|_| !self.by_ends.is_empty()).filter(has_arc) {
            let map = UvMap::fit(points, &face.corners);
            let mut corners = Vec::new();
            for (from, to) in polygon::edges(&face.corners) {
                let inner = self.by_ends.get(&[from.point, to.point]).map_or(&[][..], |arc| &arc[1..arc.len() - 1]);
                corners.push(from);
                corners.extend(inner.iter().map(|&point| slid(points, map, from, point)));
            }
            face.corners = corners;
        }
    }
}

/// The polygons that close the hole which a rounded bevel leaves at a `corner`. They need no new point, and come as near
/// to the old corner as they can, so a convex corner stays convex.
pub(super) fn caps(points: &[DVec3], rim: Vec<PointId>, corner: DVec3) -> Vec<Vec<PointId>> {
    let outline = Vec::from_iter(rim.iter().map(|point| points[point.index()]));
    let tolerance = Tolerance::for_radius(outline[0].distance(corner));
    if rim.len() <= limits::CORNERS && polygon::warp(&outline) <= tolerance.weld {
        return vec![rim];
    }
    let cut_off = |triangle: &[DVec3; 3]| polygon::area_vector(triangle).dot(corner - triangle[0]).abs();
    match cheapest_triangles(&outline, tolerance.weld, cut_off) {
        Some(triangles) => triangles.into_iter().map(|triangle| triangle.map(|index| rim[index]).to_vec()).collect(),
        None => vec![rim],
    }
}
