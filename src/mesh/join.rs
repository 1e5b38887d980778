//! Joins polygons into few flat, convex ones.
//!
//! First each flat region is rebuilt without the points that nothing needs (see [`dissolve`]). Then neighbours are
//! joined in pairs, longest shared edge first, for as long as the result is legal: Hertel and Mehlhorn's method.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::dissolve::dissolve;
use super::rules::{JoinRules, is_legal};
use super::{drop_unused_points, stitch};
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Chunk, Corner, Material, PointId, Polygon};

/// Rebuilds a welded chunk as flat, convex polygons of at most [`CORNERS`](crate::model::limits::CORNERS) corners.
/// It never joins across a change of material or glow, nor across a seam of a texture among the `materials`.
/// It shifts none by more than [`UV_SHIFT`](crate::geometry::tolerance::UV_SHIFT), or less for a large image.
/// With no materials, texture coordinates do not count. A sealed chunk stays sealed.
pub fn join(chunk: &mut Chunk, tolerance: &Tolerance, materials: &[Material]) {
    let rules = JoinRules { tolerance, materials };
    split_illegal(chunk, tolerance);
    if dissolve(chunk, &rules) {
        stitch(chunk, tolerance);
        split_illegal(chunk, tolerance);
    }
    join_pairs(chunk, &rules);
    drop_unused_points(chunk);
}

/// Splits a polygon that is warped, concave or has too many corners into few legal ones, over the same `points`.
/// A legal polygon comes back whole.
pub fn split_polygon(points: &[DVec3], face: &Polygon, tolerance: &Tolerance) -> Vec<Polygon> {
    if is_legal(points, &face.corners, tolerance) {
        return vec![face.clone()];
    }
    // Work on a copy with one point for each corner, so that the cost does not grow with the chunk.
    let own_point = |(index, corner): (usize, &Corner)| Corner { point: PointId::at(index), ..*corner };
    let copy = Polygon { corners: face.corners.iter().enumerate().map(own_point).collect(), ..*face };
    let outline: Vec<DVec3> = face.points().map(|point| points[point.index()]).collect();
    let mut alone = Chunk { polygons: triangles(&outline, &copy), points: outline };
    join_pairs(&mut alone, &JoinRules { tolerance, materials: &[] });
    for corner in alone.polygons.iter_mut().flat_map(|piece| &mut piece.corners) {
        corner.point = face.corners[corner.point.index()].point;
    }
    alone.polygons
}

fn triangles(points: &[DVec3], face: &Polygon) -> Vec<Polygon> {
    let outline: Vec<DVec3> = face.points().map(|point| points[point.index()]).collect();
    let triangle = |corners: &[usize; 3]| Polygon { corners: corners.map(|at| face.corners[at]).to_vec(), ..*face };
    polygon::triangulate(&outline).iter().map(triangle).collect()
}

fn split_illegal(chunk: &mut Chunk, tolerance: &Tolerance) {
    for face in std::mem::take(&mut chunk.polygons) {
        if is_legal(&chunk.points, &face.corners, tolerance) {
            chunk.polygons.push(face);
        } else {
            chunk.polygons.extend(triangles(&chunk.points, &face));
        }
    }
}

fn join_pairs(chunk: &mut Chunk, rules: &JoinRules) {
    let normals: Vec<DVec3> = chunk.polygons.iter().map(|face| polygon::area_vector(&chunk.outline(face))).collect();
    let mut pairs = rules.seamless_pairs(chunk);
    pairs.retain(|([a, b], _)| normals[a.index()].dot(normals[b.index()]) > 0.0);
    pairs.sort_by_cached_key(|&(_, [from, to])| std::cmp::Reverse(chunk[from].distance(chunk[to]).to_bits()));
    let mut sets = UnionFind::new(chunk.polygons.len());
    // The merged polygon of each set is stored at the index of the set's earliest member.
    let mut home: Vec<usize> = (0..chunk.polygons.len()).collect();
    for (pair, edge) in pairs {
        let [a, b] = pair.map(|id| home[sets.find_mut(id.index())]);
        let Some(corners) = spliced(&chunk.polygons[a].corners, &chunk.polygons[b].corners, edge) else { continue };
        if is_legal(&chunk.points, &corners, rules.tolerance)
            && rules.keeps_texture(&chunk.points, &corners, chunk.polygons[a].material)
        {
            chunk.polygons[a.max(b)].corners = Vec::new();
            chunk.polygons[a.min(b)].corners = corners;
            sets.union(a, b);
            home[sets.find_mut(a)] = a.min(b);
        }
    }
    chunk.polygons.retain(|face| !face.corners.is_empty());
}

/// The outline round two polygons that share one edge and no other point. In `first`, that edge runs from `from` to
/// `to`.
pub fn spliced(first: &[Corner], second: &[Corner], [from, to]: [PointId; 2]) -> Option<Vec<Corner>> {
    let shared = first.iter().filter(|a| second.iter().any(|b| a.point == b.point)).count();
    let after_edge = |corners: &[Corner], from, to| {
        let edge = polygon::edges(corners).position(|(a, b)| (a.point, b.point) == (from, to))?;
        Some(corners.iter().copied().cycle().skip(edge + 1).take(corners.len() - 1).collect::<Vec<_>>())
    };
    (shared == 2).then_some(())?;
    Some([after_edge(first, from, to)?, after_edge(second, to, from)?].concat())
}
