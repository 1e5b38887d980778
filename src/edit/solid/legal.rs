//! Keeps the polygons of a chunk flat and convex.

use std::collections::HashSet;

use glam::DVec3;

use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::mesh;
use crate::model::{Chunk, Edge, Polygon, Shape, Topology};

/// The most corners that are triangulated at least cost, which takes cubic time.
const MOST_CORNERS_SPANNED: usize = 200;

/// The tolerances for a chunk, from its own size. They are never looser than those of a robot that holds it, so the
/// chunk stays legal however the rest changes.
pub fn own_tolerance(chunk: &Chunk) -> Tolerance {
    Tolerance::for_radius(chunk.bounds().radius())
}

/// The points that no polygon uses.
pub fn loose_points(chunk: &Chunk) -> Vec<DVec3> {
    let mut used = vec![false; chunk.points.len()];
    chunk.polygons.iter().flat_map(Polygon::points).for_each(|point| used[point.index()] = true);
    chunk.points.iter().zip(used).filter(|pair| !pair.1).map(|pair| *pair.0).collect()
}

/// Runs a change that drops unused points, and puts back those that were unused already.
pub fn keeping_loose_points(chunk: &mut Chunk, change: impl FnOnce(&mut Chunk)) {
    let loose = loose_points(chunk);
    change(chunk);
    chunk.points.extend(loose);
}

/// Splits a polygon into legal pieces that keep all its edges. The usual split projects it onto a plane, which can lose
/// corners that look straight there, and edges that cross there.
fn split_without_cracks(points: &[DVec3], face: &Polygon, tolerance: &Tolerance) -> Vec<Polygon> {
    let pieces = mesh::split_polygon(points, face, tolerance);
    let edges: HashSet<_> = pieces.iter().flat_map(Polygon::edges).collect();
    let rim: HashSet<_> = edges.iter().copied().filter(|&(from, to)| !edges.contains(&(to, from))).collect();
    if rim == face.edges().collect() {
        return pieces;
    }
    let outline: Vec<DVec3> = face.points().map(|point| points[point.index()]).collect();
    let triangle = |corners: [usize; 3]| Polygon { corners: corners.map(|at| face.corners[at]).to_vec(), ..*face };
    let smallest = cheapest_triangles(&outline, tolerance.flat, |corners| polygon::area(corners));
    smallest.map_or(pieces, |triangles| triangles.into_iter().map(triangle).collect())
}

/// Triangulates an outline in space. It minimises first the number of triangles thinner than `slack`, and then the
/// sum of their costs. None if the outline is too long.
pub(super) fn cheapest_triangles(
    outline: &[DVec3],
    slack: f64,
    cost_of: impl Fn(&[DVec3; 3]) -> f64,
) -> Option<Vec<[usize; 3]>> {
    let count = Some(outline.len()).filter(|&count| count <= MOST_CORNERS_SPANNED)?;
    // For each range of corners: the slivers and the cost of its best triangulation, and the apex of the triangle on
    // its closing edge.
    let mut best = vec![vec![(0, 0.0, 0); count]; count];
    for (from, to) in (2..count).flat_map(|gap| (0..count - gap).map(move |from| (from, from + gap))) {
        let cost = |apex: usize| {
            let corners = [from, apex, to].map(|at| outline[at]);
            let left = best[from][apex];
            let right = best[apex][to];
            (
                left.0 + right.0 + usize::from(polygon::width(&corners) <= slack),
                left.1 + right.1 + cost_of(&corners),
                apex,
            )
        };
        best[from][to] = (from + 1..to).map(cost).min_by_key(|it| (it.0, it.1.to_bits())).unwrap_or_default();
    }
    let mut triangles = Vec::new();
    let mut pending = vec![(0, count - 1)];
    while let Some((from, to)) = pending.pop() {
        if to > from + 1 {
            let apex = best[from][to].2;
            triangles.push([from, apex, to]);
            pending.extend([(from, apex), (apex, to)]);
        }
    }
    Some(triangles)
}

/// The chunk with its collapsed polygons dropped and its illegal ones split. None if it has neither.
pub fn legalised(chunk: &Chunk, tolerance: &Tolerance) -> Option<Chunk> {
    let own = own_tolerance(chunk);
    let is_collapsed = |face: &Polygon| {
        let outline = chunk.short_outline(face);
        let is_short = |(a, b): (DVec3, DVec3)| a.distance_squared(b) <= own.weld * own.weld;
        polygon::width(&outline) <= own.weld || polygon::edges(&outline).any(is_short)
    };
    let collapsed = chunk.polygons.iter().any(is_collapsed);
    if !collapsed && chunk.polygons.iter().all(|face| mesh::is_legal(&chunk.points, &face.corners, tolerance)) {
        return None;
    }
    let mut chunk = chunk.clone();
    keeping_loose_points(&mut chunk, |chunk| {
        if collapsed {
            mesh::weld(chunk, own.weld);
        }
        let split_illegal = |chunk: &mut Chunk| {
            let pieces = |face: &Polygon| match mesh::is_legal(&chunk.points, &face.corners, tolerance) {
                true => vec![face.clone()],
                false => split_without_cracks(&chunk.points, face, &own),
            };
            chunk.polygons = chunk.polygons.iter().flat_map(pieces).collect();
        };
        split_illegal(chunk);
        // Dropping a sliver gives its neighbour a corner, which may make that illegal. Splitting can leave a sliver
        // again, so the rounds are limited, and the last step is a split.
        for _ in 0..2 {
            if mesh::drop_degenerate(chunk, &own) > 0 {
                split_illegal(chunk);
            }
        }
        mesh::drop_unused_points(chunk);
    });
    Some(chunk)
}

/// Whether a chunk is one sealed, convex shell. Two separate convex shells have no reflex edge either, so Euler's
/// formula is used to count the shells.
pub fn is_convex(chunk: &Chunk, topology: &Topology, slack: f64) -> bool {
    let used = chunk.points.len() - loose_points(chunk).len();
    used + chunk.polygons.len() <= topology.edges.len() + 2 && topology.shape(chunk, slack) == Shape::Convex
}

/// Whether a chunk encloses some space, with every polygon facing outward.
pub fn is_solid(chunk: &Chunk, topology: &Topology) -> bool {
    topology.is_sealed() && !topology.edges.iter().any(Edge::is_inconsistent) && chunk.volume() > 0.0
}

/// Whether two chunks have the same polygons over the same point numbers.
pub fn is_joined_alike(a: &Chunk, b: &Chunk) -> bool {
    a.polygons.len() == b.polygons.len() && a.polygons.iter().zip(&b.polygons).all(|(a, b)| a.points().eq(b.points()))
}
