//! Gives faces that overlap in one plane a winner, which is the same from every eye.

use super::face::{Face, area_of};
use super::lump::Lump;
use super::merge;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;

/// Decals that lie on each other are stacked up to this high.
const MAX_LAYERS: usize = 4;

/// Raises each decal, a sheet that lies mostly on something larger, by less than can be seen. It then sorts like any
/// other face, costs no cuts, and may have holes. Returns how many there were.
pub fn raise_decals(parts: &mut [Vec<Lump>], tolerance: &Tolerance) -> usize {
    let mut lumps: Vec<&mut Lump> = parts.iter_mut().flatten().collect();
    lumps.sort_by(|a, b| b.is_solid().cmp(&a.is_solid()).then(b.area().total_cmp(&a.area())));
    let mut decals = 0;
    for index in 0..lumps.len() {
        let (below, [lump, ..]) = lumps.split_at_mut(index) else { break };
        let lies_on_another = |face: &Face| {
            below
                .iter()
                .flat_map(|other| &other.faces)
                .any(|other| face.facet.overlaps_flush(&other.facet, tolerance.proof()))
        };
        // A little under half, since a sheet with back faces lies on something with half of its area.
        if lump.is_solid() || area_of(lump.faces.iter().filter(|face| lies_on_another(face))) <= 0.4 * lump.area() {
            continue;
        }
        decals += 1;
        let step = 2.0 * tolerance.proof();
        for face in &mut lump.faces {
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

/// Cuts the loser of each overlap away from under the winner, and counts the overlaps. The smaller face wins if it
/// looks different, since it is a detail. Otherwise the larger does, which takes fewer pieces.
pub fn cut_out_losers(mut faces: Vec<Face>, tolerance: &Tolerance) -> (Vec<Face>, usize) {
    let overlap = |a: &Face, b: &Face| a.facet.overlaps_flush(&b.facet, tolerance.proof());
    let mut overlaps = 0;
    faces.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut settled: Vec<Face> = Vec::with_capacity(faces.len());
    for face in faces {
        let rivals: Vec<Face> = settled.extract_if(.., |other| overlap(&face, other)).collect();
        overlaps += rivals.len();
        let (losers, winners): (Vec<Face>, Vec<Face>) = rivals.into_iter().partition(|rival| {
            if rival.style.see_through == face.style.see_through {
                rival.style.look != face.style.look
            } else {
                rival.style.see_through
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
