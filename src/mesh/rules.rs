//! Which polygons the game can draw, and which neighbours may become one.

use glam::DVec3;

use super::UvMap;
use super::shells::MAX_POLYGONS_AT_EDGE;
use crate::geometry::polygon;
use crate::geometry::tolerance::{Tolerance, UV_LINEAR, UV_SEAM, UV_SHIFT};
use crate::model::{Chunk, Corner, Material, MaterialId, PointId, Polygon, PolygonId, Texture, Topology, limits};

/// Decides which neighbouring polygons may be joined.
pub(super) struct JoinRules<'a> {
    pub tolerance: &'a Tolerance,
    pub materials: &'a [Material],
}

impl JoinRules<'_> {
    pub fn texture(&self, material: MaterialId) -> Option<&Texture> {
        self.materials.get(material.index())?.texture()
    }

    /// The pairs of polygons that meet with the same material and no UV seam. Each comes with the shared edge, directed
    /// as in the first polygon.
    pub fn seamless_pairs(&self, chunk: &Chunk) -> Vec<([PolygonId; 2], [PointId; 2])> {
        let uv =
            |face: &Polygon, point| face.corners.iter().find(|c| c.point == point).map(|c| c.uv).unwrap_or_default();
        let mut pairs = Vec::new();
        for edge in Topology::of(chunk).edges.iter().filter(|edge| edge.polygons().count() <= MAX_POLYGONS_AT_EDGE) {
            for (&first, &second) in edge.forward.iter().flat_map(|a| edge.backward.iter().map(move |b| (a, b))) {
                let a = &chunk[first];
                let b = &chunk[second];
                let continuous = || edge.ends.iter().all(|&end| uv(a, end).distance(uv(b, end)) <= UV_SEAM);
                let same_paint = (a.material, a.glow) == (b.material, b.glow);
                if first != second && same_paint && (self.texture(a.material).is_none() || continuous()) {
                    pairs.push(([first, second], edge.ends));
                }
            }
        }
        pairs
    }

    /// Whether one polygon with these corners would keep the texture in place. The corners must be within half the
    /// allowed shift of one linear map, so that any two triangulations differ by less than that shift.
    pub fn keeps_texture(&self, points: &[DVec3], corners: &[Corner], material: MaterialId) -> bool {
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
            let outline: smallvec::SmallVec<[DVec3; limits::CORNERS]> =
                corners.iter().map(|corner| points[corner.point.index()]).collect();
            polygon::warp(&outline) <= tolerance.flat / 2.0 && polygon::overhang(&outline) <= tolerance.weld
        }
}
