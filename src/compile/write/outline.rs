//! Splits a rounded outline that the game could not draw, without losing any of its corners or edges.

use glam::DVec3;

use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::limits;

/// Splits an outline into convex pieces within the limit on corners, as indices into `outline`. Rounding can turn a
/// very short edge in any direction and so dent the outline, and closing T-junctions can add too many corners.
pub fn drawable_pieces(outline: &[DVec3], normal: DVec3, tolerance: &Tolerance) -> Vec<Vec<usize>> {
    let mut pieces = Vec::new();
    let mut pending = vec![(0..outline.len()).collect::<Vec<_>>()];
    while let Some(piece) = pending.pop() {
        let corners: Vec<DVec3> = piece.iter().map(|&at| outline[at]).collect();
        let count = piece.len();
        let overhangs = polygon::edge_planes(&corners, normal).map(|wall| wall.span(&corners).1);
        let Some((worst, overhang)) = overhangs.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        if count <= 3 || count <= limits::WRITTEN_CORNERS && overhang <= 2.0 * tolerance.flat {
            // Rounding can flip a sliver. It is dropped, since its neighbours then cover its area.
            pieces.extend((polygon::area_vector(&corners).dot(normal) > 0.0).then_some(piece));
            continue;
        }
        // Split along that diagonal from the worst edge which leaves the smaller piece largest.
        let sides = |(start, steps): (usize, usize)| {
            [start..=start + steps, start + steps..=start + count]
                .map(|side| side.map(|at| piece[at % count]).collect::<Vec<_>>())
        };
        let area = |side: &Vec<usize>| {
            polygon::area_vector(&side.iter().map(|&at| outline[at]).collect::<Vec<_>>()).dot(normal)
        };
        let diagonals =
            [worst, worst + 1].into_iter().flat_map(|start| (2..count - 1).map(move |steps| (start, steps)));
        let thinner = |sides: &[Vec<usize>; 2]| area(&sides[0]).min(area(&sides[1]));
        pending.extend(diagonals.map(sides).max_by(|a, b| thinner(a).total_cmp(&thinner(b))).into_iter().flatten());
    }
    pieces
}
