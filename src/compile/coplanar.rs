//! Resolves faces that overlap in one plane, so that the same one shows from every viewpoint.

use super::chunk_faces::ChunkFaces;
use super::face::{Face, area_of};
use super::merge;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;

/// Decals that lie on each other are stacked up to this high.
const MAX_LAYERS: usize = 4;

/// Raises each decal by an invisible distance, and returns how many there were. A decal is an open sheet that lies
/// mostly on something larger. Once raised, it sorts like any other face, needs no cuts, and may have holes.
pub fn raise_decals(parts: &mut [Vec<ChunkFaces>], tolerance: &Tolerance) -> usize {
    let mut chunks: Vec<&mut ChunkFaces> = parts.iter_mut().flatten().collect();
    chunks.sort_by(|a, b| b.is_solid().cmp(&a.is_solid()).then(b.area().total_cmp(&a.area())));
    let mut decals = 0;
    for index in 0..chunks.len() {
        let (below, [chunk, ..]) = chunks.split_at_mut(index) else { break };
        let lies_on_another = |face: &Face| {
            below
                .iter()
                .flat_map(|other| &other.faces)
                .any(|other| face.facet.overlaps_coplanar(&other.facet, tolerance.proof()))
        };
        // The threshold is under half, because the back faces of a two-sided sheet are half of its area and lie on
        // nothing.
        if chunk.is_solid() || area_of(chunk.faces.iter().filter(|face| lies_on_another(face))) <= 0.4 * chunk.area() {
            continue;
        }
        decals += 1;
        let step = 2.0 * tolerance.proof();
        for face in &mut chunk.faces {
            for _ in 0..MAX_LAYERS {
                if lies_on_another(face) {
                    let normal = face.plane().normal;
                    face.facet.corners.iter_mut().for_each(|corner| *corner += normal * step);
                    face.facet.plane.offset += step;
                }
            }
        }
    }
    decals
}

/// Where two faces overlap, cuts the overlap out of one of them, and counts the overlaps. If they look different, the
/// smaller face stays whole because it is a detail. Otherwise the larger stays whole, which makes fewer pieces.
pub fn cut_out_overlaps(mut faces: Vec<Face>, tolerance: &Tolerance) -> (Vec<Face>, usize) {
    let overlap = |a: &Face, b: &Face| a.facet.overlaps_coplanar(&b.facet, tolerance.proof());
    let mut overlaps = 0;
    faces.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut settled: Vec<Face> = Vec::with_capacity(faces.len());
    for face in faces {
        let overlapping: Vec<Face> = settled.extract_if(.., |other| overlap(&face, other)).collect();
        overlaps += overlapping.len();
        let (losers, winners): (Vec<Face>, Vec<Face>) = overlapping.into_iter().partition(|overlapped| {
            if overlapped.style.see_through == face.style.see_through {
                overlapped.style.look != face.style.look
            } else {
                overlapped.style.see_through
            }
        });
        settled.extend(losers.iter().flat_map(|loser| merge::pieces(without(loser, &face, tolerance), tolerance)));
        let uncovered = |pieces: Vec<Face>, winner: &Face| {
            let rest =
                |piece: Face| if overlap(&piece, winner) { without(&piece, winner, tolerance) } else { vec![piece] };
            pieces.into_iter().flat_map(rest).collect()
        };
        settled.extend(merge::pieces(winners.iter().fold(vec![face], uncovered), tolerance));
        settled.extend(winners);
    }
    (settled, overlaps)
}

fn without(face: &Face, cover: &Face, tolerance: &Tolerance) -> Vec<Face> {
    let mut outside = Vec::new();
    let mut rest = face.clone();
    for wall in polygon::edge_planes(cover.points(), cover.plane().normal) {
        if let Some([front, back]) = rest.cut(&wall, tolerance.flat) {
            outside.push(front);
            rest = back;
        } else if wall.distance(rest.centre()) > 0.0 {
            outside.push(rest);
            break;
        }
    }
    outside
}
