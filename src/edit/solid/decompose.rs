//! Splits a sealed chunk into convex ones, exactly.
//!
//! Space is divided into [cells](super::cells) in which the solid is convex. Those whose union is convex are merged, and
//! each is covered with the pieces of the original polygons that lie on it.
//! (Approximate decomposition gives fewer pieces but changes the surface; a plain BSP on faces gives many more.)

use glam::DVec3;

use super::cells::{FAILED, convex_cells};
use super::hull::{fragment, hull};
use super::{
    LoosePolygon, assemble, counterparts, faces_of, is_convex, is_solid, mirror_each_other, mirrored, own_tolerance,
    painted_hull, symmetrised,
};
use crate::edit::Outcome;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Plane, polygon};
use crate::mesh;
use crate::model::{Chunk, Material, MaterialId, Topology};
use crate::report::Progress;

/// The most attempts at splitting a chunk. A large chunk gets fewer, so that all attempts together handle at most the
/// second number of polygons.
const MOST_ATTEMPTS: usize = 16;
const POLYGONS_TRIED: usize = 600;

/// Convex chunks that fill a sealed, outward `chunk` exactly, and carry its surface. With `symmetric`, each has a
/// mirror image among them.
pub fn convex_pieces(
    chunk: &Chunk,
    symmetric: bool,
    materials: &[Material],
    progress: &Progress,
) -> Outcome<Vec<Chunk>> {
    let slack = own_tolerance(chunk).flat;
    let tolerance = own_tolerance(chunk).fine();
    let chunk = &strictly_flat(chunk, &tolerance);
    let faces: Vec<LoosePolygon> = faces_of(chunk).collect();
    let material = faces.first().ok_or(FAILED)?.material;
    let is_sound = |piece: &Chunk| {
        let topology = Topology::of(piece);
        is_solid(piece, &topology) && is_convex(piece, &topology, slack)
    };
    // A sliver may be too thin to be painted, or to be a chunk at all. It is then dropped, and the volume check below
    // catches a loss that matters.
    let paint = |solid: &Chunk| {
        let exact = with_surface(solid, &faces, material, &tolerance);
        let mut joined = exact.clone();
        mesh::join(&mut joined, &own_tolerance(&exact), materials);
        [joined, exact].into_iter().find(is_sound).or_else(|| painted_hull(&solid.points, &faces, material))
    };
    let solids_of = |half: Option<Plane>, attempt| -> Outcome<Vec<Chunk>> {
        let solids = merged(convex_cells(chunk, half, attempt, &tolerance, progress)?, &tolerance, progress)?;
        let both_sides = |solid: Chunk| {
            let Some(image) = half.map(|_| mirrored(&solid)) else { return vec![solid] };
            union(&solid, &image, &tolerance).map_or_else(|| vec![solid, image], |both| vec![both])
        };
        Ok(solids.into_iter().flat_map(both_sides).collect())
    };
    let half = symmetric.then(|| Plane::new(DVec3::NEG_X, DVec3::ZERO));
    let mut attempts = vec![solids_of(half, 0)?];
    for attempt in 1..(POLYGONS_TRIED / faces.len()).min(MOST_ATTEMPTS) as u64 {
        attempts.extend(solids_of(half.filter(|_| attempt % 2 == 0), attempt).ok());
    }
    attempts.retain(|solids| !symmetric || mirror_each_other(solids, slack));
    let size = |solids: &Vec<Chunk>| (solids.len(), solids.iter().map(|solid| solid.points.len()).sum::<usize>());
    let mut pieces: Vec<Chunk> =
        attempts.into_iter().min_by_key(size).ok_or(FAILED)?.iter().filter_map(paint).collect();
    if symmetric && !mirror_each_other(&pieces, slack) {
        pieces = evened(pieces, slack);
    }
    let missing = (pieces.iter().map(Chunk::volume).sum::<f64>() - chunk.volume()).abs();
    let area: f64 = faces.iter().map(|face| polygon::area(&face.outline())).sum();
    if missing > area * slack || pieces.is_empty() {
        return Err(FAILED.into());
    }
    Ok(pieces)
}

/// Takes pieces whose shapes are symmetric, and makes the points on their surfaces symmetric too.
fn evened(pieces: Vec<Chunk>, slack: f64) -> Vec<Chunk> {
    let surface: Vec<LoosePolygon> = pieces.iter().flat_map(faces_of).collect();
    let even = |piece: &Chunk| match piece.bounds().centre().x {
        _ if pieces.iter().any(|other| counterparts(piece, other, slack).is_some()) => vec![piece.clone()],
        x if x > slack => {
            let mut image = mirrored(piece);
            super::repaint(&mut image, |face| Some(face.painted_like_any(&surface, slack)));
            vec![piece.clone(), image]
        }
        x if x < -slack => Vec::new(),
        _ => vec![symmetrised(piece, 1.0)],
    };
    pieces.iter().flat_map(even).collect()
}

/// The chunk with every polygon that is warped at all split, so that each lies in the plane that it cuts by.
fn strictly_flat(chunk: &Chunk, tolerance: &Tolerance) -> Chunk {
    let strict = Tolerance { flat: tolerance.weld / 4.0, ..*tolerance };
    let polygons = chunk.polygons.iter().flat_map(|face| mesh::split_polygon(&chunk.points, face, &strict)).collect();
    Chunk { points: chunk.points.clone(), polygons }
}

/// The union of two convex solids, if it is convex too.
fn union(a: &Chunk, b: &Chunk, tolerance: &Tolerance) -> Option<Chunk> {
    let touches = |point: &DVec3| b.points.iter().any(|other| other.distance(*point) <= tolerance.weld);
    (a.bounds().meets(&b.bounds(), tolerance.weld) && a.points.iter().any(touches)).then_some(())?;
    // Only the side where they meet may have the other in front of it.
    let meets_at_one_side = |own: &Chunk, other: &Chunk| {
        let mut walls =
            faces_of(own).filter_map(|side| side.plane()).filter(|it| it.span(&other.points).1 > tolerance.flat);
        walls.all(|wall| wall.span(&other.points).0 >= -tolerance.flat)
    };
    (meets_at_one_side(a, b) && meets_at_one_side(b, a)).then_some(())?;
    let both = hull(&[&a.points[..], &b.points].concat(), tolerance)?;
    let slack = tolerance.weld * libm::pow(both.volume(), 2.0 / 3.0) / 8.0;
    (both.volume() - a.volume() - b.volume() <= slack).then_some(both)
}

fn merged(mut pending: Vec<Chunk>, tolerance: &Tolerance, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let mut done: Vec<Chunk> = Vec::new();
    while let Some(solid) = pending.pop() {
        progress.report("Merging", done.len() as f32 / (done.len() + pending.len() + 1) as f32)?;
        match done.iter().enumerate().find_map(|(index, other)| Some((index, union(&solid, other, tolerance)?))) {
            Some((index, both)) => {
                done.remove(index);
                pending.push(both);
            }
            None => done.push(solid),
        }
    }
    Ok(done)
}

/// `solid` with the pieces of `surface` that lie on it, and new faces where it was inside.
fn with_surface(solid: &Chunk, surface: &[LoosePolygon], material: MaterialId, tolerance: &Tolerance) -> Chunk {
    let mut faces = Vec::new();
    for side in faces_of(solid).map(|side| side.outline()) {
        let Some(plane) = polygon::plane(&side) else { continue };
        let outer: Vec<LoosePolygon> =
            surface.iter().filter_map(|face| fragment(&side, &plane, face, tolerance)).collect();
        let mut inner = vec![LoosePolygon::projected(&side, material)];
        for covered in outer.iter().map(LoosePolygon::outline) {
            inner = inner.into_iter().flat_map(|face| without(face, &covered, &plane, tolerance)).collect();
        }
        let mut inner = assemble(inner);
        mesh::join(&mut inner, tolerance, &[]);
        faces.extend(outer.into_iter().chain(faces_of(&inner)));
    }
    assemble(faces)
}

/// Convex pieces of `face` that lie outside `covered`.
fn without(face: LoosePolygon, covered: &[DVec3], plane: &Plane, tolerance: &Tolerance) -> Vec<LoosePolygon> {
    if fragment(covered, plane, &face, tolerance).is_none() {
        return vec![face];
    }
    let mut outside = Vec::new();
    let mut left = Some(face);
    for wall in polygon::edge_planes(covered, plane.normal) {
        let [front, back] = left.map(|face| face.cut(&wall, tolerance.weld)).unwrap_or_default();
        outside.extend(front);
        left = back;
    }
    outside
}
