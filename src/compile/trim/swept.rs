//! Trims a chunk against a solid that moves.
//!
//! The region that stays buried in every pose has a curved border, which would take many faces to follow. A few flat
//! cuts remove most of it, and leave flat caps. No cut may add a point, because the optimiser can correct more pixels
//! with it.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::cap::cap;
use crate::compile::chunk_faces::ChunkFaces;
use crate::compile::face::{Face, area_of, distinct_points, points_of};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Facet, Plane, Solid, polygon};

const MAX_CUTS: usize = 3;
const MAX_DIRECTIONS: usize = 100;
/// A cut must take this share of the chunk's surface, over and above the area of its cap.
const LEAST_GAIN: f64 = 0.01;

/// Cuts off the ends of `chunk` that lie inside `cutter` after every one of the `cutter_motions`. Returns the area that
/// was removed.
pub fn trim(chunk: &mut ChunkFaces, cutter: &Solid, cutter_motions: &[DAffine3], tolerance: &Tolerance) -> f64 {
    if !chunk.is_solid() {
        return 0.0;
    }
    let (intrusions, mut normals) = intrusions(chunk, cutter, cutter_motions, tolerance);
    normals.extend(chunk.faces.iter().map(|face| -face.plane().normal));
    // The plane keeps a margin, because the cutter's surface may come a little nearer between two samples.
    let clear_of_cutter = |&normal: &DVec3| Plane {
        normal,
        offset: Plane { normal, offset: 0.0 }.span(&intrusions).0 - tolerance.visible,
    };
    let some_normals = normals.iter().rev().step_by(normals.len().div_ceil(MAX_DIRECTIONS).max(1));
    let planes: Vec<Plane> = some_normals.map(clear_of_cutter).filter(|plane| plane.offset.is_finite()).collect();
    let mut removed = 0.0;
    for _ in 0..MAX_CUTS {
        let ends = planes.par_iter().map(|plane| (plane, behind(&chunk.faces, plane, tolerance)));
        let mut ends: Vec<(f64, &Plane, Vec<Face>)> = ends.map(|(plane, end)| (gain(&end), plane, end)).collect();
        ends.retain(|(gain, ..)| *gain > LEAST_GAIN * chunk.area());
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        // None of the cutter's surface passes through an end, so one point tells whether all of it is inside.
        let is_buried = |end: &[Face]| {
            cutter_motions
                .par_iter()
                .all(|chunk_from_cutter| cutter.contains(chunk_from_cutter.inverse().transform_point3(end[0].centre())))
        };
        let points = distinct_points(&chunk.faces).len();
        let cut = |(_, plane, end): (f64, &Plane, Vec<Face>)| {
            let rest = is_buried(&end).then(|| cut_off(chunk, plane, &end, tolerance))?;
            (distinct_points(&rest).len() <= points).then_some((rest, area_of(&end)))
        };
        let Some((rest, area)) = ends.into_iter().find_map(cut) else { break };
        chunk.faces = rest;
        removed += area;
    }
    removed
}

/// The corners of the cutter's surface within the chunk's convex hull, over all motions, and the normals of that
/// surface at rest.
fn intrusions(
    chunk: &ChunkFaces,
    cutter: &Solid,
    cutter_motions: &[DAffine3],
    tolerance: &Tolerance,
) -> (Vec<DVec3>, Vec<DVec3>) {
    let points: Vec<DVec3> = points_of(&chunk.faces).collect();
    let bounds: Bounds = points.iter().copied().collect();
    let walls: Vec<&Plane> =
        chunk.faces.iter().map(Face::plane).filter(|wall| wall.span(&points).1 <= tolerance.flat).collect();
    let mut intrusions = Vec::new();
    let mut normals = Vec::new();
    for (pose_sample, chunk_from_cutter) in cutter_motions.iter().enumerate() {
        for facet in cutter.facets() {
            let moved = || facet.corners.iter().map(|&corner| chunk_from_cutter.transform_point3(corner));
            if !bounds.meets(&moved().collect(), tolerance.flat) {
                continue;
            }
            let inside = walls.iter().fold(moved().collect(), |rest, wall| polygon::behind(rest, wall, tolerance.flat));
            if pose_sample == 0 && !inside.is_empty() {
                normals.push(facet.plane.normal);
            }
            intrusions.extend(inside);
        }
    }
    normals.extend(normals.iter().sum::<DVec3>().try_normalize());
    (intrusions, normals)
}

fn behind(faces: &[Face], plane: &Plane, tolerance: &Tolerance) -> Vec<Face> {
    let piece = |face: &Face| match face.cut(plane, tolerance.flat) {
        Some([_, back]) => Some(back),
        None => (plane.span(face.points()).0 < -tolerance.flat).then(|| face.clone()),
    };
    faces.iter().filter_map(piece).collect()
}

/// The area of an end, less that of the cap that would replace it.
fn gain(end: &[Face]) -> f64 {
    area_of(end) - end.iter().map(|face| polygon::area_vector(face.points())).sum::<DVec3>().length()
}

/// The faces of a chunk without its `end`, which is behind `plane`.
fn cut_off(chunk: &ChunkFaces, plane: &Plane, end: &[Face], tolerance: &Tolerance) -> Vec<Face> {
    let solid = chunk.solid();
    let centre = plane.project(solid.bounds().centre());
    let reach = 2.0 * solid.bounds().radius();
    let across = plane.normal.any_orthonormal_vector() * reach;
    let up = plane.normal.cross(across);
    let cutting_facet =
        Facet { corners: vec![centre + across, centre + up, centre - across, centre - up], plane: *plane };
    let pattern = end.iter().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(&end[0]);
    let caps = cap(&cutting_facet, &[solid], pattern, tolerance);
    [behind(&chunk.faces, &plane.flipped(), tolerance), caps].concat()
}
