//! Makes polygons agree about which side is outside.

use glam::DVec3;

use super::shells::Surfaces;
use crate::geometry::polygon;
use crate::geometry::tolerance::{HOLLOW_SHARE, SOLID_SHARE};
use crate::model::{Chunk, PolygonId};

/// Turns each surface of the chunk consistently outward, and returns the polygons that it flipped. A surface with
/// no inside, such as a sheet, keeps the side that most of its area has.
pub fn orient_outward(chunk: &mut Chunk) -> Vec<PolygonId> {
    orient(chunk, HOLLOW_SHARE)
}

/// Like [`orient_outward`], but every open surface keeps the side that most of its area has: a bowl may be meant to
/// face inward.
pub fn orient_sealed_outward(chunk: &mut Chunk) -> Vec<PolygonId> {
    orient(chunk, f64::INFINITY)
}

/// An open surface counts as having an inside if its volume, divided by its area to the power 1.5, is more than
/// `open_share`.
fn orient(chunk: &mut Chunk, open_share: f64) -> Vec<PolygonId> {
    let surfaces = Surfaces::of(chunk);
    let mut neighbours = vec![Vec::new(); chunk.polygons.len()];
    for adjacency in &surfaces.adjacencies {
        let [a, b] = adjacency.polygons;
        neighbours[a.index()].push((b, adjacency.consistent));
        neighbours[b.index()].push((a, adjacency.consistent));
    }
    let mut reached = vec![false; chunk.polygons.len()];
    let mut flipped = Vec::new();
    for seed in (0..chunk.polygons.len()).map(PolygonId::at) {
        if std::mem::replace(&mut reached[seed.index()], true) {
            continue;
        }
        // Each polygon of the surface, and whether it faces the way that the seed does.
        let mut surface = vec![(seed, true)];
        let mut next = 0;
        while let Some(&(id, agrees)) = surface.get(next) {
            for &(other, consistent) in &neighbours[id.index()] {
                if !std::mem::replace(&mut reached[other.index()], true) {
                    surface.push((other, agrees == consistent));
                }
            }
            next += 1;
        }
        let seed_is_right =
            faces_outward(chunk, &surface, if surfaces.is_sealed(seed) { SOLID_SHARE } else { open_share });
        flipped.extend(surface.iter().filter(|member| member.1 != seed_is_right).map(|member| member.0));
    }
    flipped.sort_unstable();
    flipped.iter().for_each(|id| chunk.polygons[id.index()].flip());
    flipped
}

fn faces_outward(chunk: &Chunk, surface: &[(PolygonId, bool)], least_share: f64) -> bool {
    let measure = |&(id, agrees): &(PolygonId, bool)| {
        let outline = chunk.outline(&chunk[id]);
        (polygon::centre(&outline), polygon::area_vector(&outline), if agrees { 1.0 } else { -1.0 })
    };
    let faces: Vec<(DVec3, DVec3, f64)> = surface.iter().map(measure).collect();
    let area: f64 = faces.iter().map(|face| face.1.length()).sum();
    let middle = faces.iter().map(|face| face.0 * face.1.length()).sum::<DVec3>() / area;
    let volume: f64 = faces.iter().map(|&(centre, normal, sign)| sign * normal.dot(centre - middle) / 3.0).sum();
    if volume.abs() > area * area.sqrt() * least_share {
        volume > 0.0
    } else {
        faces.iter().map(|face| face.1.length() * face.2).sum::<f64>() >= 0.0
    }
}
