//! Convex chunks made from points, and painted like the faces that they replace.

use glam::DVec3;

use super::faces::LooseCorner;
use super::texture::LEAST_FACING;
use super::{LoosePolygon, assemble, faces_of, loose_points};
use crate::geometry::tolerance::{Tolerance, UV_SEAM};
use crate::geometry::{Bounds, Plane, convex_hull, polygon};
use crate::mesh;
use crate::model::{Chunk, MaterialId, Shape, Topology};

/// The unpainted hull of `points`, unless they lie in one plane.
pub fn hull(points: &[DVec3], tolerance: &Tolerance) -> Option<Chunk> {
    let mut chunk = Chunk::from_faces(points.to_vec(), &convex_hull(points, tolerance.weld)?, MaterialId(0));
    mesh::join(&mut chunk, tolerance, &[]);
    Some(chunk)
}

/// The hull of `points`. Where `originals` cover one of its sides they are kept as they are; any other side is painted
/// like the original nearest to it, or with `fallback`. None if no sealed convex chunk comes of it.
pub fn painted_hull(points: &[DVec3], originals: &[LoosePolygon], fallback: MaterialId) -> Option<Chunk> {
    let tolerance = Tolerance::for_radius(points.iter().copied().collect::<Bounds>().radius());
    let bare = hull(points, &tolerance)?;
    let sides: Vec<Vec<DVec3>> = faces_of(&bare).map(|side| side.outline()).collect();
    let boxes: Vec<Bounds> = originals.iter().map(|original| original.outline().into_iter().collect()).collect();
    let paint = |side: &Vec<DVec3>, keep_originals: bool| {
        let bounds: Bounds = side.iter().copied().collect();
        let near = originals.iter().zip(&boxes).filter(|pair| pair.1.meets(&bounds, tolerance.weld));
        let near: Vec<&LoosePolygon> = near.map(|pair| pair.0).collect();
        let kept = keep_originals.then(|| covering(side, &near, &tolerance)).flatten();
        kept.unwrap_or_else(|| vec![painted_like(side, &near, fallback, tolerance.weld)])
    };
    let attempt = |keep_originals| assemble(sides.iter().flat_map(|side| paint(side, keep_originals)));
    let is_convex = |chunk: &Chunk| Topology::of(chunk).shape(chunk, tolerance.flat) == Shape::Convex;
    [true, false].into_iter().map(attempt).find(is_convex)
}

/// The hull of a chunk, painted as it is, with its loose points left loose.
pub fn wrapped(chunk: &Chunk) -> Option<Chunk> {
    let originals: Vec<LoosePolygon> = faces_of(chunk).collect();
    let loose = loose_points(chunk);
    let used: Vec<DVec3> = chunk.points.iter().copied().filter(|point| !loose.contains(point)).collect();
    let mut hull = painted_hull(&used, &originals, originals.first()?.material)?;
    hull.points.extend(loose);
    Some(hull)
}

/// The part of `original` that lies on `side`.
pub(super) fn fragment(
    side: &[DVec3],
    plane: &Plane,
    original: &LoosePolygon,
    tolerance: &Tolerance,
) -> Option<LoosePolygon> {
    let whole = original.lies_in(plane, tolerance.flat / 2.0).then(|| original.clone())?;
    polygon::edge_planes(side, plane.normal).try_fold(whole, |left, wall| left.cut(&wall, tolerance.weld)[1].take())
}

fn covering(side: &[DVec3], originals: &[&LoosePolygon], tolerance: &Tolerance) -> Option<Vec<LoosePolygon>> {
    let plane = polygon::plane(side)?;
    let convex = originals.iter().filter(|original| polygon::overhang(&original.outline()) <= tolerance.weld);
    let fragments: Vec<LoosePolygon> =
        convex.filter_map(|original| fragment(side, &plane, original, tolerance)).collect();
    let area = polygon::area(side);
    let covered: f64 = fragments.iter().map(|face| polygon::area(&face.outline())).sum();
    (!fragments.is_empty() && (area - covered).abs() <= tolerance.weld * area.sqrt()).then_some(fragments)
}

fn painted_like(side: &[DVec3], originals: &[&LoosePolygon], fallback: MaterialId, slack: f64) -> LoosePolygon {
    let uv_at = |original: &LoosePolygon, at: DVec3| {
        original.corners.iter().find(|c| c.position.distance(at) <= slack).map(|c| c.uv)
    };
    let normal = polygon::area_vector(side).normalize_or_zero();
    let facing = |original: &LoosePolygon| original.plane().map_or(-1.0, |plane| plane.normal.dot(normal));
    let shared = |original: &LoosePolygon| side.iter().filter(|&&corner| uv_at(original, corner).is_some()).count();
    let likeness = |original: &LoosePolygon| shared(original) as f64 + facing(original) * 0.9;
    let Some(best) = originals.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return LoosePolygon::projected(side, fallback);
    };
    // A texture that is projected onto a side at a steep angle would streak.
    let Some(map) = best.uv_map().filter(|_| shared(best) == side.len() || facing(best) > LEAST_FACING) else {
        return LoosePolygon::projected(side, best.material);
    };
    // A bent face was split in two, so its other half has the texture coordinates of the corner that this half lacks.
    let continues = |original: &&&LoosePolygon| {
        let agrees = |at: &&LooseCorner| uv_at(original, at.position).is_some_and(|uv| uv.distance(at.uv) <= UV_SEAM);
        original.material == best.material && shared(original) >= 2 && best.corners.iter().filter(agrees).count() >= 2
    };
    let known =
        |at| uv_at(best, at).or_else(|| originals.iter().filter(continues).find_map(|original| uv_at(original, at)));
    let corner = |&position: &DVec3| LooseCorner { position, uv: known(position).unwrap_or_else(|| map.at(position)) };
    LoosePolygon { corners: side.iter().map(corner).collect(), ..*best }
}
