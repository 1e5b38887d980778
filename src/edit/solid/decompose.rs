//! Splits a sealed chunk into convex ones, exactly.
//!
//! Space is divided by planes through reflex edges, preferring those that do away with many at once, until the
//! surface left in each cell is convex. Only convex cells are ever cut, so no cap has to be triangulated. Cells whose
//! union is convex are then merged, and each is dressed in the pieces of the original polygons that lie on it.
//! (Approximate decomposition gives fewer pieces but changes the surface; a plain BSP on faces gives many more.)

use glam::DVec3;

use super::hull::{fragment, hull};
use super::{LoosePolygon, assemble, faces_of, own_tolerance, painted_hull};
use crate::edit::Outcome;
use crate::geometry::tolerance::{SAME_DIRECTION_RADIANS, Tolerance};
use crate::geometry::{Bounds, Facet, Plane, Side, Solid, polygon};
use crate::mesh;
use crate::model::{Chunk, MaterialId, Shape, Topology};
use crate::report::Progress;

/// The planes of this many reflex edges are weighed for each cut.
const EDGES_TRIED: usize = 48;
/// Several times what any sound surface needs.
const CELLS_PER_POLYGON: usize = 32;
const FAILED: &str = "This chunk cannot be split exactly. Check that its surface does not pass through itself.";
const STAGE: &str = "Splitting";

/// A stretch of a reflex edge, and the normals of the faces that meet there.
#[derive(Clone, Copy)]
struct Notch {
    ends: [DVec3; 2],
    normals: [DVec3; 2],
}

impl Notch {
    /// Whether a plane through the edge leaves no more than a straight angle of solid on either side.
    fn is_resolved_by(&self, plane: &Plane) -> bool {
        let along = (self.ends[1] - self.ends[0]).normalize_or_zero();
        let [first, second] = [self.normals[0].cross(along), along.cross(self.normals[1])];
        plane.normal.dot(first) * plane.normal.dot(second) <= SAME_DIRECTION_RADIANS.powi(2)
    }

    fn planes(&self, others: &[Self]) -> impl Iterator<Item = Plane> {
        let [a, b] = self.ends;
        let own = [self.normals[0], self.normals[1], (self.normals[0] - self.normals[1]).normalize_or_zero()];
        let next = others.iter().filter(move |other| other.ends.contains(&b) != other.ends.contains(&a));
        let shared =
            next.filter_map(move |it| Plane::through(a, b, *it.ends.iter().find(|end| ![a, b].contains(end))?));
        own.into_iter()
            .map(move |normal| Plane::new(normal, a))
            .chain(shared)
            .filter(|plane| self.is_resolved_by(plane))
    }

    fn behind(&self, plane: &Plane, slack: f64) -> Option<Self> {
        let [a, b] = self.ends.map(|end| plane.distance(end));
        let crossing = self.ends[0].lerp(self.ends[1], a / (a - b));
        match plane.side(&self.ends, slack) {
            Side::Back => Some(*self),
            Side::Both => {
                Some(Self { ends: if a < 0.0 { [self.ends[0], crossing] } else { [crossing, self.ends[1]] }, ..*self })
            }
            Side::Front | Side::On => None,
        }
    }
}

/// A convex piece of space, with the surface and the reflex edges inside it.
struct Cell {
    corners: Vec<DVec3>,
    surface: Vec<(Plane, Vec<DVec3>)>,
    notches: Vec<Notch>,
}

impl Cell {
    fn behind(&self, plane: &Plane, tolerance: &Tolerance) -> Self {
        let slack = tolerance.weld;
        let within =
            self.surface.iter().filter(|(_, outline)| matches!(plane.side(outline, slack), Side::Back | Side::Both));
        Self {
            corners: corners_behind(&self.corners, plane, tolerance),
            surface: within.map(|(own, outline)| (*own, polygon::behind(outline.clone(), plane, slack))).collect(),
            notches: self.notches.iter().filter_map(|notch| notch.behind(plane, slack)).collect(),
        }
    }

    /// The plane to cut by, or None if the solid in the cell is convex.
    fn splitter(&self, slack: f64) -> Option<Plane> {
        let cuts = |plane: &Plane| self.surface.iter().filter(|it| plane.side(&it.1, slack) == Side::Both).count();
        let worth = |plane: &Plane| {
            let notch = |notch: &Notch| match plane.side(&notch.ends, slack) {
                Side::On if notch.is_resolved_by(plane) => 64,
                Side::Both => -48,
                _ => 0,
            };
            let is_face = self.surface.iter().any(|it| plane.side(&it.1, slack) == Side::On);
            self.notches.iter().map(notch).sum::<i64>() - 2 * cuts(plane) as i64 + 4 * i64::from(is_face)
        };
        let tried = self.notches.iter().step_by(self.notches.len().div_ceil(EDGES_TRIED).max(1));
        tried.flat_map(|notch| notch.planes(&self.notches)).max_by_key(worth).or_else(|| {
            // Convex pieces that do not touch.
            let parts = |plane: &Plane| self.surface.iter().any(|it| plane.span(&it.1).1 > 2.0 * slack);
            self.surface.iter().map(|it| it.0).filter(parts).min_by_key(cuts)
        })
    }
}

/// The corners of what is left of a convex solid behind `plane`.
fn corners_behind(corners: &[DVec3], plane: &Plane, tolerance: &Tolerance) -> Vec<DVec3> {
    let slack = tolerance.weld;
    match plane.side(corners, slack) {
        Side::Back => corners.to_vec(),
        Side::Front | Side::On => Vec::new(),
        Side::Both => {
            let sides = hull(corners, tolerance).map(|solid| faces_of(&solid).collect::<Vec<_>>()).unwrap_or_default();
            let left: Vec<DVec3> =
                sides.iter().flat_map(|side| polygon::behind(side.outline(), plane, slack)).collect();
            hull(&left, tolerance).map(|solid| solid.points).unwrap_or_default()
        }
    }
}

/// Convex chunks that fill a sealed, outward `chunk` exactly, and carry its surface.
pub fn convex_pieces(chunk: &Chunk, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let slack = own_tolerance(chunk).flat;
    let tolerance = own_tolerance(chunk).fine();
    let chunk = &flattened(chunk, &tolerance);
    let faces: Vec<LoosePolygon> = faces_of(chunk).collect();
    let (mut pending, mut solids) = (vec![whole(chunk, &faces, &tolerance)], Vec::new());
    let inside: Solid =
        faces.iter().filter_map(|face| Some(Facet { plane: face.plane()?, corners: face.outline() })).collect();
    let (volume, mut found, mut cuts_left) = (chunk.volume(), 0.0, CELLS_PER_POLYGON * faces.len());
    while let Some(cell) = pending.pop() {
        progress.report(STAGE, (found / volume) as f32)?;
        cuts_left = cuts_left.checked_sub(1).ok_or(FAILED)?;
        if cell.corners.is_empty() {
            continue;
        }
        if let Some(plane) = cell.splitter(tolerance.weld) {
            pending.extend([plane, plane.flipped()].map(|side| cell.behind(&side, &tolerance)));
            continue;
        }
        let corners = cell.surface.iter().fold(cell.corners, |left, it| corners_behind(&left, &it.0, &tolerance));
        if let Some(solid) = hull(&corners, &tolerance).filter(|solid| inside.contains(polygon::centre(&solid.points)))
        {
            found += solid.volume();
            solids.push(solid);
        }
    }
    let material = faces.first().ok_or(FAILED)?.material;
    let is_convex = |piece: &Chunk| Topology::of(piece).shape(piece, slack) == Shape::Convex;
    // A sliver may be too thin to take the pieces of the surface, or to be a chunk at all. The volume tells if it mattered.
    let dress = |solid: &Chunk| {
        let exact = Some(dressed(solid, &faces, material, &tolerance)).filter(is_convex);
        exact.or_else(|| painted_hull(&solid.points, &faces, material))
    };
    let pieces: Vec<Chunk> = merged(solids, &tolerance, progress)?.iter().filter_map(dress).collect();
    let missing = (pieces.iter().map(Chunk::volume).sum::<f64>() - volume).abs();
    let area: f64 = faces.iter().map(|face| polygon::area(&face.outline())).sum();
    if missing > area * slack || pieces.is_empty() {
        return Err(FAILED.into());
    }
    Ok(pieces)
}

/// The chunk with every polygon that is warped at all split, so that each lies in the plane that it cuts by.
fn flattened(chunk: &Chunk, tolerance: &Tolerance) -> Chunk {
    let strict = Tolerance { flat: tolerance.weld / 4.0, ..*tolerance };
    let polygons = chunk.polygons.iter().flat_map(|face| mesh::split_polygon(&chunk.points, face, &strict)).collect();
    Chunk { points: chunk.points.clone(), polygons }
}

fn whole(chunk: &Chunk, faces: &[LoosePolygon], tolerance: &Tolerance) -> Cell {
    let Bounds { min, max } = chunk.bounds();
    let corner = |bits: usize| DVec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min);
    let normal = |id| polygon::area_vector(&chunk.outline(&chunk[id])).normalize_or_zero();
    let topology = Topology::of(chunk);
    let notches = topology.reflex_edges(chunk, tolerance.weld).map(|edge| Notch {
        ends: edge.ends.map(|end| chunk[end]),
        normals: [normal(edge.forward[0]), normal(edge.backward[0])],
    });
    let surface = faces.iter().filter_map(|face| Some((face.plane()?, face.outline()))).collect();
    Cell { corners: (0..8).map(corner).collect(), surface, notches: notches.collect() }
}

fn merged(mut pending: Vec<Chunk>, tolerance: &Tolerance, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let union = |a: &Chunk, b: &Chunk| {
        let touches = |point: &DVec3| b.points.iter().any(|other| other.distance(*point) <= tolerance.weld);
        (a.bounds().meets(&b.bounds(), tolerance.weld) && a.points.iter().any(touches)).then_some(())?;
        // Only the side where they meet may have the other in front of it.
        let is_flush = |own: &Chunk, other: &Chunk| {
            let mut walls =
                faces_of(own).filter_map(|side| side.plane()).filter(|it| it.span(&other.points).1 > tolerance.flat);
            walls.all(|wall| wall.span(&other.points).0 >= -tolerance.flat)
        };
        (is_flush(a, b) && is_flush(b, a)).then_some(())?;
        let both = hull(&[&a.points[..], &b.points].concat(), tolerance)?;
        (both.volume() - a.volume() - b.volume() <= tolerance.weld * both.volume().powf(2.0 / 3.0) / 8.0)
            .then_some(both)
    };
    let mut done: Vec<Chunk> = Vec::new();
    while let Some(solid) = pending.pop() {
        progress.report("Merging", done.len() as f32 / (done.len() + pending.len() + 1) as f32)?;
        match done.iter().enumerate().find_map(|(index, other)| Some((index, union(&solid, other)?))) {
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
fn dressed(solid: &Chunk, surface: &[LoosePolygon], material: MaterialId, tolerance: &Tolerance) -> Chunk {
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
    let (mut outside, mut left) = (Vec::new(), Some(face));
    for wall in polygon::edge_planes(covered, plane.normal) {
        let [front, back] = left.map(|face| face.cut(&wall, tolerance.weld)).unwrap_or_default();
        outside.extend(front);
        left = back;
    }
    outside
}
