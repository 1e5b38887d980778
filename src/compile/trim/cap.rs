//! The faces that close a trimmed part.

use glam::{DVec2, DVec3, dvec2};

use crate::compile::face::{Corner, Face, Style};
use crate::compile::merge;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Probe, Solid, polygon};

/// The part of a cutter's facet that lies in the trimmed part's `solids`, turned to face the cutter. It is painted
/// like `pattern`, at the same scale.
pub fn cap(facet: &Facet, solids: &[Solid], pattern: &Face, tolerance: &Tolerance) -> Vec<Face> {
    let (mut inside, mut rest) = (Vec::new(), vec![facet.corners.clone()]);
    for solid in solids {
        for piece in std::mem::take(&mut rest) {
            let partition = solid.partition(piece, &facet.plane, Probe::InFront, tolerance.flat);
            inside.extend(partition.inside);
            rest.extend(partition.outside);
        }
    }
    let uvs: Vec<DVec3> = pattern.uvs.iter().map(|uv| uv.extend(0.0)).collect();
    let scale = (polygon::area(&uvs) / pattern.area()).sqrt();
    let (across, up) = facet.plane.normal.any_orthonormal_pair();
    let (origin, uv_at_origin) = (pattern.centre(), pattern.uvs.iter().sum::<DVec2>() / uvs.len() as f64);
    let corner = |&position: &DVec3| Corner {
        position,
        uv: uv_at_origin + scale * dvec2(across.dot(position - origin), up.dot(position - origin)),
    };
    let style = Style { glow: None, ..pattern.style };
    let face = |piece: &Vec<DVec3>| {
        Face::new(&piece.iter().rev().map(corner).collect::<Vec<_>>(), facet.plane.flipped(), style)
    };
    merge::pieces(inside.iter().map(face).collect(), tolerance)
}
