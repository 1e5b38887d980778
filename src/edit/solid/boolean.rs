//! Subtracts, unites and intersects sealed chunks.
//!
//! Each surface is sorted into what lies inside and outside the other by [`Solid::partition`], which the compiler
//! trims buried surface with. The mesh libraries for this work on triangles and lose polygons and their texture
//! coordinates; here every piece keeps both.

use super::{LoosePolygon, assemble, faces_of, is_solid, legalised, own_tolerance};
use crate::edit::Outcome;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Probe, Solid};
use crate::mesh;
use crate::model::{Chunk, Material, Topology};

/// The plane thicknesses to try, in weld distances. Where surfaces almost touch, one thickness may leave a hole and
/// another not.
const THICKNESSES: [f64; 3] = [1.0, 0.1, 4.0];

/// How two solids are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    /// The first without the second.
    Subtract,
    /// What is in either.
    Union,
    /// What is in both.
    Intersect,
}

/// The space inside a chunk.
pub fn solid_of(chunk: &Chunk) -> Solid {
    faces_of(chunk).filter_map(|face| Some(Facet { plane: face.plane()?, corners: face.outline() })).collect()
}

/// The pieces of a polygon that are `inside` the solid, or else those outside it. A piece must be so for all the
/// `probes`.
fn sorted(face: LoosePolygon, solid: &Solid, inside: bool, probes: &[Probe], thickness: f64) -> Vec<LoosePolygon> {
    let Some(plane) = face.plane() else { return Vec::new() };
    let mut pieces = vec![face.corners.clone()];
    for &probe in probes {
        let partitions = pieces.into_iter().map(|piece| solid.partition(piece, &plane, probe, thickness));
        pieces = partitions.flat_map(|it| if inside { it.inside } else { it.outside }).collect();
    }
    pieces.into_iter().map(|corners| LoosePolygon { corners, ..face }).collect()
}

/// Combines two solid chunks. The result may have several shells, or none. None is returned for a subtraction that
/// removes nothing.
pub fn combined(first: &Chunk, second: &Chunk, kind: Boolean, materials: &[Material]) -> Outcome<Option<Chunk>> {
    let solids = [first, second].map(solid_of);
    let tolerance = Tolerance::for_radius(first.bounds().radius());
    for thickness in THICKNESSES.map(|share| share * tolerance.weld) {
        // Where the two surfaces lie on each other, only the first is ever kept.
        let probe = if kind == Boolean::Union { Probe::InFront } else { Probe::Behind };
        let own =
            faces_of(first).flat_map(|it| sorted(it, &solids[1], kind == Boolean::Intersect, &[probe], thickness));
        let both = [Probe::InFront, Probe::Behind];
        let other = faces_of(second).flat_map(|it| sorted(it, &solids[0], kind != Boolean::Union, &both, thickness));
        let own: Vec<LoosePolygon> = own.collect();
        let mut other: Vec<LoosePolygon> = other.collect();
        if kind == Boolean::Subtract {
            if other.is_empty() && !own.is_empty() {
                return Ok(None);
            }
            other.iter_mut().for_each(|face| face.corners.reverse());
        }
        let mut chunk = assemble(own.into_iter().chain(other));
        let own_tolerance = own_tolerance(&chunk);
        mesh::stitch_all(&mut chunk, own_tolerance.weld.max(thickness));
        mesh::join(&mut chunk, &own_tolerance, materials);
        let chunk = legalised(&chunk, &own_tolerance).unwrap_or(chunk);
        if chunk.polygons.is_empty() || is_solid(&chunk, &Topology::of(&chunk)) {
            return Ok(Some(chunk));
        }
    }
    Err("The two surfaces only graze each other somewhere, or one passes through itself. Move one a little.".into())
}
