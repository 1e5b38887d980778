//! The faces that close a trimmed part.

use glam::DVec3;

use crate::compile::face::{Face, Style};
use crate::compile::merge;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Probe, Solid};

/// The part of a cutter's facet that lies in the trimmed part's `solids`, turned to face the cutter. It is painted
/// like `pattern`.
pub fn cap(facet: &Facet, solids: &[Solid], pattern: &Face, tolerance: &Tolerance) -> Vec<Face> {
    let mut inside = Vec::new();
    let mut rest = vec![facet.corners.clone()];
    for solid in solids {
        for piece in std::mem::take(&mut rest) {
            let partition = solid.partition(piece, &facet.plane, Probe::InFront, tolerance.flat);
            inside.extend(partition.inside);
            rest.extend(partition.outside);
        }
    }
    let style = Style { is_cap: true, ..pattern.style };
    let face = |piece: &Vec<DVec3>| Face::new(piece.iter().rev().copied().collect(), facet.plane.flipped(), style);
    merge::pieces(inside.iter().map(face).collect(), tolerance)
}
