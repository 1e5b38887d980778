//! Gives simplified triangles the source's own materials and texture coordinates.

use glam::{DVec2, DVec3};

use super::appearance::SourceAppearance;
use super::projector::Projector;
use crate::fit::mesh::{Mesh, MeshLocation};
use crate::fit::surface::TrianglePaint;

/// The mapping is followed from a triangle's middle to these shares of the way to each corner.
const WAY: [f64; 4] = [0.25, 0.5, 0.75, 0.95];
/// Coordinates that jump by more than this share of the step between two places are on two sides of a seam.
const JUMP_SHARE: f64 = 0.5;
/// Corners at one point are given the same coordinates if those differ by less than this share of their triangles'.
const WELD_SHARE: f64 = 0.15;

/// The source's material and mapping for one triangle. If it spans a UV seam, the mapping at its middle is extended
/// past the seam.
pub fn source_paint(projector: &Projector, number: usize, appearance: &SourceAppearance) -> TrianglePaint {
    let surface = projector.source.surface;
    let triangle = projector.mesh.triangle(number);
    let uv = |on: &MeshLocation, at: DVec3| {
        surface.paints[on.triangle].uv(surface.mesh.triangle(on.triangle).weights_under(at))
    };
    let at_corner = |corner: usize| {
        let (start, mut last) = appearance.anchor;
        for next in WAY.iter().map(|&share| projector.over(number).at(start.lerp(DVec3::AXES[corner], share))) {
            let expected = uv(&last, next.position);
            let found = uv(&next, next.position);
            let slack = JUMP_SHARE * expected.distance(uv(&last, last.position)) + crate::geometry::tolerance::UV_SEAM;
            if surface.paints[next.triangle].material != appearance.material || expected.distance(found) > slack {
                break;
            }
            last = next;
        }
        uv(&last, triangle.0[corner])
    };
    let is_textured = surface.materials[appearance.material.index()].texture().is_some();
    let uvs = if is_textured { [0, 1, 2].map(at_corner) } else { [DVec2::ZERO; 3] };
    TrianglePaint { material: appearance.material, uvs, glow: appearance.glow }
}

/// Closes the hairline seams between triangles that were mapped one by one.
pub fn weld(mesh: &Mesh, paints: &mut [Option<TrianglePaint>]) {
    let mut corners = Vec::new();
    for (number, paint) in paints.iter().enumerate().filter_map(|(number, paint)| Some((number, paint.as_ref()?))) {
        let [a, b, c] = paint.uvs;
        let slack = WELD_SHARE * a.distance(b).min(b.distance(c)).min(c.distance(a));
        corners.extend(
            (0..3).map(|at| ((mesh.triangles[number][at], paint.material), (number, at), paint.uvs[at], slack)),
        );
    }
    corners.sort_by(|a, b| a.0.cmp(&b.0).then(b.3.total_cmp(&a.3)));
    for group in corners.chunk_by(|a, b| a.0 == b.0) {
        for &(_, (number, at), uv, slack) in group {
            let larger = group.iter().map(|other| other.2).find(|other| other.distance(uv) <= slack);
            paints[number].iter_mut().for_each(|paint| paint.uvs[at] = larger.unwrap_or(uv));
        }
    }
}
