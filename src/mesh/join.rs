//! Joins polygons into few flat, convex ones.
//!
//! First each flat region is rebuilt without the points that nothing needs (see [`dissolve`]). Then neighbours are
//! joined in pairs, longest shared edge first, for as long as the result is legal: Hertel and Mehlhorn's method.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::dissolve::dissolve;
use super::shells::MAX_POLYGONS_AT_EDGE;
use super::{UvMap, drop_unused_points, stitch};
use crate::geometry::polygon;
use crate::geometry::tolerance::{Tolerance, UV_LINEAR, UV_SEAM, UV_SHIFT};
use crate::model::{Chunk, Corner, Material, MaterialId, PointId, Polygon, PolygonId, Texture, Topology, limits};

/// Rebuilds a welded chunk as flat, convex polygons of at most [`limits::CORNERS`] corners. It never joins across a
/// change of material or glow, nor across a seam of a texture among the `materials`, and shifts none by more than
/// [`UV_SHIFT`], or less for a large image. With no materials, texture coordinates do not count. A sealed chunk stays sealed.
pub fn join(chunk: &mut Chunk, tolerance: &Tolerance, materials: &[Material]) {
    let rules = Rules { tolerance, materials };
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
    join_pairs(&mut alone, &Rules { tolerance, materials: &[] });
    for corner in alone.polygons.iter_mut().flat_map(|piece| &mut piece.corners) {
        corner.point = face.corners[corner.point.index()].point;
    }
    alone.polygons
}

/// What may be joined.
pub(super) struct Rules<'a> {
    pub tolerance: &'a Tolerance,
    pub materials: &'a [Material],
}

impl Rules<'_> {
    pub fn texture(&self, material: MaterialId) -> Option<&Texture> {
        self.materials.get(material.index())?.texture()
    }

    /// The pairs of polygons that meet with the same paint and no seam, and the edge from the first one's side.
    pub fn seamless_pairs(&self, chunk: &Chunk) -> Vec<([PolygonId; 2], [PointId; 2])> {
        let uv =
            |face: &Polygon, point| face.corners.iter().find(|c| c.point == point).map(|c| c.uv).unwrap_or_default();
        let mut pairs = Vec::new();
        for edge in Topology::of(chunk).edges.iter().filter(|edge| edge.polygons().count() <= MAX_POLYGONS_AT_EDGE) {
            for (&first, &second) in edge.forward.iter().flat_map(|a| edge.backward.iter().map(move |b| (a, b))) {
                let (a, b) = (&chunk[first], &chunk[second]);
                let continuous = || edge.ends.iter().all(|&end| uv(a, end).distance(uv(b, end)) <= UV_SEAM);
                let same_paint = (a.material, a.glow) == (b.material, b.glow);
                if first != second && same_paint && (self.texture(a.material).is_none() || continuous()) {
                    pairs.push(([first, second], edge.ends));
                }
            }
        }
        pairs
    }

    /// Any two ways of spreading a texture over corners that are within some distance of one linear map differ by at
    /// most twice that distance.
    fn keeps_texture(&self, points: &[DVec3], corners: &[Corner], material: MaterialId) -> bool {
        let Some(texture) = self.texture(material) else { return true };
        // A small island of a large image may be given a bitmap of its own, where each pixel is a texel.
        let pixels = texture.image.as_ref().map_or(0, |image| image.width().max(image.height()));
        let finer = f64::from(pixels.max(limits::BITMAP_SIZE)) / f64::from(limits::BITMAP_SIZE);
        UvMap::fit(points, corners).is_some_and(|map| map.fits(points, corners, (UV_SHIFT / 2.0 - UV_LINEAR) / finer))
    }
}

/// Whether corners make a flat, convex polygon that the game can draw. Half the tolerance for flatness is kept in hand
/// for rounding.
pub fn is_legal(points: &[DVec3], corners: &[Corner], tolerance: &Tolerance) -> bool {
    corners.len() <= 3
        || corners.len() <= limits::CORNERS && {
            let outline: Vec<DVec3> = corners.iter().map(|corner| points[corner.point.index()]).collect();
            polygon::warp(&outline) <= tolerance.flat / 2.0 && polygon::overhang(&outline) <= tolerance.weld
        }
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

fn join_pairs(chunk: &mut Chunk, rules: &Rules) {
    let normals: Vec<DVec3> = chunk.polygons.iter().map(|face| polygon::area_vector(&chunk.outline(face))).collect();
    let mut pairs = rules.seamless_pairs(chunk);
    pairs.retain(|([a, b], _)| normals[a.index()].dot(normals[b.index()]) > 0.0);
    pairs.sort_by_cached_key(|&(_, [from, to])| std::cmp::Reverse(chunk[from].distance(chunk[to]).to_bits()));
    let mut sets = UnionFind::new(chunk.polygons.len());
    // Each set's polygon is kept at the place of its earliest member.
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

/// The outline round two polygons that share one edge and no other point. The first runs `from` `to`.
pub fn spliced(first: &[Corner], second: &[Corner], [from, to]: [PointId; 2]) -> Option<Vec<Corner>> {
    let shared = first.iter().filter(|a| second.iter().any(|b| a.point == b.point)).count();
    let after_edge = |corners: &[Corner], from, to| {
        let edge = polygon::edges(corners).position(|(a, b)| (a.point, b.point) == (from, to))?;
        Some(corners.iter().copied().cycle().skip(edge + 1).take(corners.len() - 1).collect::<Vec<_>>())
    };
    (shared == 2).then_some(())?;
    Some([after_edge(first, from, to)?, after_edge(second, to, from)?].concat())
}
