//! Trims a lump against a solid that moves.
//!
//! What stays buried throughout has a curved border, which would take many faces to follow. A few flat cuts take
//! most of it, and leave flat caps. None may add a point, since those buy more pixels when the order is known.

use glam::{DAffine3, DVec3};

use super::cap::cap;
use crate::compile::face::{Face, area_of, distinct_points, points_of};
use crate::compile::lump::Lump;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Facet, Plane, Solid, polygon};

const MAX_CUTS: usize = 3;
const MAX_DIRECTIONS: usize = 100;
/// A cut must take this share of the lump's surface, over and above the area of its cap.
const LEAST_GAIN: f64 = 0.01;

/// Cuts off ends of `lump` that lie in `cutter` at each of its `places`. Returns the area that went.
pub fn trim(lump: &mut Lump, cutter: &Solid, places: &[DAffine3], tolerance: &Tolerance) -> f64 {
    if !lump.is_solid() {
        return 0.0;
    }
    let (intrusions, mut normals) = intrusions(lump, cutter, places, tolerance);
    normals.extend(lump.faces.iter().map(|face| -face.plane().normal));
    // Between two sampled places the cutter may come a little further.
    let clear_of_cutter = |&normal: &DVec3| Plane {
        normal,
        offset: Plane { normal, offset: 0.0 }.span(&intrusions).0 - tolerance.visible,
    };
    let some_normals = normals.iter().rev().step_by(normals.len().div_ceil(MAX_DIRECTIONS).max(1));
    let planes: Vec<Plane> = some_normals.map(clear_of_cutter).filter(|plane| plane.offset.is_finite()).collect();
    let mut removed = 0.0;
    for _ in 0..MAX_CUTS {
        let ends = planes.iter().map(|plane| (plane, behind(&lump.faces, plane, tolerance)));
        let mut ends: Vec<(f64, &Plane, Vec<Face>)> = ends.map(|(plane, end)| (gain(&end), plane, end)).collect();
        ends.retain(|(gain, ..)| *gain > LEAST_GAIN * lump.area());
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        // None of the cutter's surface passes through an end, so one point tells whether all of it is inside.
        let is_buried = |end: &[Face]| {
            places.iter().all(|place| cutter.contains(place.inverse().transform_point3(end[0].centre())))
        };
        let points = distinct_points(&lump.faces).len();
        let cut = |(_, plane, end): (f64, &Plane, Vec<Face>)| {
            let rest = is_buried(&end).then(|| cut_off(lump, plane, &end, tolerance))?;
            (distinct_points(&rest).len() <= points).then_some((rest, area_of(&end)))
        };
        let Some((rest, area)) = ends.into_iter().find_map(cut) else { break };
        (lump.faces, removed) = (rest, removed + area);
    }
    removed
}

/// Where the cutter's surface ever passes through the lump's convex hull, and which ways it faces there at rest.
fn intrusions(lump: &Lump, cutter: &Solid, places: &[DAffine3], tolerance: &Tolerance) -> (Vec<DVec3>, Vec<DVec3>) {
    let points: Vec<DVec3> = points_of(&lump.faces).collect();
    let bounds: Bounds = points.iter().copied().collect();
    let walls: Vec<&Plane> =
        lump.faces.iter().map(Face::plane).filter(|wall| wall.span(&points).1 <= tolerance.flat).collect();
    let mut intrusions = Vec::new();
    let mut normals = Vec::new();
    for (stance, place) in places.iter().enumerate() {
        for facet in cutter.facets() {
            let moved = || facet.corners.iter().map(|&corner| place.transform_point3(corner));
            if !bounds.meets(&moved().collect(), tolerance.flat) {
                continue;
            }
            let inside = walls.iter().fold(moved().collect(), |rest, wall| polygon::behind(rest, wall, tolerance.flat));
            if stance == 0 && !inside.is_empty() {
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

/// The faces of a lump without its `end`, which is behind `plane`.
fn cut_off(lump: &Lump, plane: &Plane, end: &[Face], tolerance: &Tolerance) -> Vec<Face> {
    let solid = lump.solid();
    let centre = plane.project(solid.bounds().centre());
    let reach = 2.0 * solid.bounds().radius();
    let across = plane.normal.any_orthonormal_vector() * reach;
    let up = plane.normal.cross(across);
    let blade = Facet { corners: vec![centre + across, centre + up, centre - across, centre - up], plane: *plane };
    let pattern = end.iter().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(&end[0]);
    let caps = cap(&blade, &[solid], pattern, tolerance);
    [behind(&lump.faces, &plane.flipped(), tolerance), caps].concat()
}
