//! Splits a rounded outline that the game could not draw, without losing any of its corners or edges.

use glam::DVec3;

use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::limits;

/// Convex pieces of few enough corners, as places in `outline`. Rounding can turn a very short edge any way, and so
/// dent an outline; and corners that close T-junctions can be too many.
pub fn drawable_pieces(outline: &[DVec3], normal: DVec3, tolerance: &Tolerance) -> Vec<Vec<usize>> {
    let mut pieces = Vec::new();
    let mut pending = vec![(0..outline.len()).collect::<Vec<_>>()];
    while let Some(piece) = pending.pop() {
        let (corners, count): (Vec<DVec3>, _) = (piece.iter().map(|&at| outline[at]).collect(), piece.len());
        let overhangs = polygon::edge_planes(&corners, normal).map(|wall| wall.span(&corners).1);
        let Some((worst, overhang)) = overhangs.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        if count <= 3 || count <= limits::CORNERS && overhang <= 2.0 * tolerance.flat {
            // Rounding can turn a sliver over. Its neighbours then meet without it.
            pieces.extend((polygon::area_vector(&corners).dot(normal) > 0.0).then_some(piece));
            continue;
        }
        // Of the diagonals from the worst edge, the one that leaves the thinner side fattest.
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
