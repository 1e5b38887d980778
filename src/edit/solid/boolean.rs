//! Subtracts, unites and intersects sealed chunks.
//!
//! Each surface is sorted into what lies inside and outside the other by [`Solid::partition`], which the compiler
//! trims buried surface with. The mesh libraries for this work on triangles and lose polygons and their texture
//! coordinates; here every piece keeps both.

use glam::DVec3;

use super::{LoosePolygon, assemble, faces_of, is_solid, legalised, own_tolerance};
use crate::edit::Outcome;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Bvh, Facet, Probe, Solid, polygon};
use crate::mesh;
use crate::model::{Chunk, Corner, Material, PointId, Topology};

/// Surfaces that almost touch come out whole with one of these thicknesses, in weld distances, if not with another.
const THICKNESSES: [f64; 3] = [1.0, 0.1, 4.0];

/// How two solids make one.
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

/// The pieces of a polygon that are inside `solid`, or else outside it, by every one of the probes.
fn sorted(face: LoosePolygon, solid: &Solid, inside: bool, probes: &[Probe], thickness: f64) -> Vec<LoosePolygon> {
    let Some(plane) = face.plane() else { return Vec::new() };
    let mut pieces = vec![face.corners.clone()];
    for &probe in probes {
        let partitions = pieces.into_iter().map(|piece| solid.partition(piece, &plane, probe, thickness));
        pieces = partitions.flat_map(|it| if inside { it.inside } else { it.outside }).collect();
    }
    pieces.into_iter().map(|corners| LoosePolygon { corners, ..face }).collect()
}

/// Two solid chunks as one, which may have several shells or none. None if they share no space and it is a subtraction.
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
        let (own, mut other): (Vec<_>, Vec<_>) = (own.collect(), other.collect());
        if kind == Boolean::Subtract {
            if other.is_empty() && !own.is_empty() {
                return Ok(None);
            }
            other.iter_mut().for_each(|face| face.corners.reverse());
        }
        let mut chunk = assemble(own.into_iter().chain(other));
        let own_tolerance = own_tolerance(&chunk);
        close_cracks(&mut chunk, own_tolerance.weld.max(thickness));
        mesh::join(&mut chunk, &own_tolerance, materials);
        let chunk = legalised(&chunk, &own_tolerance).unwrap_or(chunk);
        if chunk.polygons.is_empty() || is_solid(&chunk, &Topology::of(&chunk)) {
            return Ok(Some(chunk));
        }
    }
    Err("The two surfaces only graze each other somewhere, or one passes through itself. Move one a little.".into())
}

/// Gives each open edge the points of other open edges that lie on it. The two sides of an edge are cut at different
/// places here, which [`mesh::stitch`] does not allow for.
fn close_cracks(chunk: &mut Chunk, slack: f64) {
    let topology = Topology::of(chunk);
    let ends: std::collections::BTreeSet<PointId> =
        topology.edges.iter().filter(|edge| edge.is_open()).flat_map(|edge| edge.ends).collect();
    let bvh: Bvh = ends.into_iter().map(|end| (end.index(), Bounds::from_iter([chunk[end]]))).collect();
    let points: &[DVec3] = &chunk.points;
    for face in &mut chunk.polygons {
        let with_row = |(from, to): (Corner, Corner)| {
            let [a, b] = [from, to].map(|it| points[it.point.index()]);
            let mut row = vec![(0.0, from)];
            if topology.edge(from.point, to.point).is_some_and(|edge| edge.is_open()) {
                let bounds = Bounds::from_iter([a, b]);
                let take = |index: usize| {
                    let point = PointId::at(index);
                    let share = polygon::share_along(a, b, points[index]);
                    if polygon::distance_to_edge(a, b, points[index]) <= slack && face.points().all(|it| it != point) {
                        row.push((share, Corner { point, uv: from.uv.lerp(to.uv, share) }));
                    }
                };
                bvh.visit(|it| it.meets(&bounds, slack), take);
            }
            row.sort_by(|a, b| a.0.total_cmp(&b.0));
            row.into_iter().map(|pair| pair.1)
        };
        face.corners = polygon::edges(&face.corners).flat_map(with_row).collect();
    }
}
