//! Moves the points of a simplified mesh until its pictures agree with the source's.
//!
//! Each pixel adds error terms: for the depth of the surface, for its normal, and at an outline for the position of
//! that outline. A term is weighted down as its error grows, so that a face settles on the flat side of the source that
//! most of it covers. Where the pictures already agree, nothing moves.

use glam::{DVec3, dvec3};
use rayon::prelude::*;

use super::importance::Importance;
use super::mesh::Mesh;
use super::picture::{Picture, STEPS, ViewedMesh, inner_pixels};
use super::simplify::Quadric;
use super::source::{OUTLINE_STEP, SourceView};
use super::surface::SIDE;
use crate::geometry::Triangle;
use crate::model::PointId;
use crate::report::{Cancelled, Progress};

/// One kind of error term: its weight, and the error at which that weight is halved.
struct ErrorTerm {
    weight: f64,
    slack: f64,
}

/// The slack of `DEPTH` and of `OUTLINE` is in pixels.
const DEPTH: ErrorTerm = ErrorTerm { weight: 3.0, slack: 0.5 };
const OUTLINE: ErrorTerm = ErrorTerm { weight: 40.0, slack: 2.0 };
/// The slack of `FACING` is the square of an angle in radians.
const FACING: ErrorTerm = ErrorTerm { weight: 10.0, slack: 0.1 };
/// This area in pixels is added to each triangle's, so that the normals of tiny triangles are not weighted too heavily.
const SMALL_AREA: f64 = 4.0;
/// A point is pulled to its old position with this share of the weight of its terms, so that it does not slide along a
/// flat side.
const HOLD_SHARE: f64 = 0.02;
/// Each point's step is computed as if its neighbours moved with it, which makes it too short. It is lengthened by this
/// factor.
const OVERSHOOT: f64 = 1.4;
const ROUNDS: usize = 8;
/// The views are summed in so many groups whatever the number of threads, so that rounding is always the same.
const GROUPS: usize = 4;
/// An outline is followed to the source's for at most this many pixels.
const REACH: usize = 4;
/// No point moves more pixels than this in one round.
const LONGEST_MOVE: f64 = 1.0;
/// No triangle may turn further in one round than the angle with this cosine.
const LEAST_ALIGNMENT: f64 = 0.5;

/// The error terms from the pixels of some views.
struct Errors {
    /// For each point, the error as a function of its move.
    moves: Vec<Quadric>,
    /// For each triangle, the weighted sum of the normals that it should have.
    normals: Vec<DVec3>,
}

pub fn refine(half: &mut Mesh, importance: &Importance, progress: &Progress) -> Result<(), Cancelled> {
    let Importance { source, symmetry, .. } = importance;
    let normals: Vec<DVec3> =
        (0..source.surface.paints.len()).map(|it| source.surface.mesh.triangle(it).normal()).collect();
    for _ in 0..ROUNDS {
        progress.check()?;
        let whole = symmetry.whole(half);
        let look = |source_views: &[SourceView]| {
            let mut errors = Errors {
                moves: vec![Quadric::default(); half.points.len()],
                normals: vec![DVec3::ZERO; whole.mesh.triangles.len()],
            };
            let mut add_plane = |triangle: usize, shares: DVec3, way: DVec3, distance: f64, weight: f64| {
                for (corner, share) in whole.mesh.triangles[triangle].into_iter().zip(shares.to_array()) {
                    let (point, flip) = whole.in_half(corner);
                    errors.moves[point.index()] += Quadric::of_plane(way * flip, way * flip * distance, weight * share);
                }
            };
            for source_view in source_views {
                compare(&whole.mesh, source_view, importance, &normals, &mut add_plane, &mut errors.normals);
            }
            // Each triangle's corners are drawn to the plane through its middle that faces as it should.
            for (number, wanted) in errors.normals.iter().enumerate() {
                let triangle = whole.mesh.triangle(number);
                let Some(normal) = wanted.try_normalize() else { continue };
                let middle = triangle.at(Triangle::MIDDLE);
                let weight = FACING.weight * wanted.length() / (triangle.area() + SMALL_AREA);
                for corner in 0..3 {
                    add_plane(number, DVec3::AXES[corner], normal, normal.dot(middle - triangle.0[corner]), weight);
                }
            }
            errors.moves
        };
        let groups: Vec<Vec<Quadric>> =
            source.source_views.par_chunks(source.source_views.len().div_ceil(GROUPS)).map(look).collect();
        let goal = |point: PointId| {
            let errors = groups.iter().fold(Quadric::default(), |sum, moves| sum + moves[point.index()]);
            let hold = HOLD_SHARE * errors.weight() + 1.0;
            let held = DVec3::AXES.iter().fold(errors, |sum, &axis| sum + Quadric::of_plane(axis, DVec3::ZERO, hold));
            let step = held.best_near(DVec3::ZERO, symmetry.is_in_mirror(half, point)) * OVERSHOOT;
            let is_free = !importance.is_protected(half.parts[point.index()]);
            if is_free {
                symmetry.held(half, point, half[point] + step.clamp_length_max(LONGEST_MOVE))
            } else {
                half[point]
            }
        };
        let goals = (0..half.points.len()).map(PointId::at).map(goal).collect();
        move_unfolded(half, goals);
    }
    Ok(())
}

/// Moves the points to their goals, except those whose move would fold a triangle over.
pub fn move_unfolded(mesh: &mut Mesh, mut goals: Vec<DVec3>) {
    loop {
        let folds = |&number: &usize| {
            let before = mesh.triangle(number);
            let after = Triangle(mesh.triangles[number].map(|it| goals[it.index()]));
            before != after && before.normal().dot(after.normal()) < LEAST_ALIGNMENT
        };
        let folded: Vec<usize> = (0..mesh.triangles.len()).filter(folds).collect();
        if folded.is_empty() {
            break;
        }
        folded.iter().flat_map(|&number| mesh.triangles[number]).for_each(|point| goals[point.index()] = mesh[point]);
    }
    mesh.points = goals;
}

/// Compares one view of the mesh with the source's. For each difference it calls `add_plane` with a triangle, the
/// weights of a point on it, the direction and distance that this point should move, and the weight of the term.
fn compare(
    mesh: &Mesh,
    source_view: &SourceView,
    importance: &Importance,
    source_normals: &[DVec3],
    add_plane: &mut impl FnMut(usize, DVec3, DVec3, f64, f64),
    wanted_normals: &mut [DVec3],
) {
    let seen = ViewedMesh::new(mesh, &source_view.view);
    let wanted = &source_view.shaded.picture;
    let got = seen.draw(|_, _| true);
    let normals: Vec<DVec3> = (0..mesh.triangles.len()).map(|number| mesh.triangle(number).normal()).collect();
    // The depth terms are summed for each triangle first, which is far quicker.
    let mut depth_sums = vec![(DVec3::ZERO, DVec3::ZERO); normals.len()];
    for pixel in inner_pixels(REACH + 1) {
        let Some(triangle) = got.triangle(pixel) else { continue };
        let part = mesh.part_of(triangle);
        let normal = normals[triangle];
        let view_from_part = source_view.view.view_from(part).matrix3;
        let gap = wanted.depths[pixel] - got.depths[pixel];
        if let Some(other) = wanted.triangle(pixel).filter(|_| gap.abs() < OUTLINE_STEP)
            && importance.source.surface.mesh.part_of(other) == part
        {
            let distance = f64::from(gap) * view_from_part.row(2).dot(normal);
            let shares = seen.weights(triangle, pixel) / (distance.abs() + DEPTH.slack);
            depth_sums[triangle] = (depth_sums[triangle].0 + shares, depth_sums[triangle].1 + shares * distance);
            let brightness = f64::from(source_view.shaded.colour(pixel).unwrap_or_default().max_element()) / 128.0;
            let turn = normal.distance_squared(source_normals[other]);
            let soft = FACING.slack;
            wanted_normals[triangle] += source_normals[other] * (brightness * soft / (turn + soft));
        }
        for step in STEPS {
            let Some((pixels, contrast)) = outline_shift(&got, source_view, pixel, step) else { continue };
            let outward = if step.abs() == 1 {
                dvec3(step as f64, 0.0, 0.0)
            } else {
                dvec3(0.0, (step / SIDE as isize) as f64, 0.0)
            };
            let way = outline_normal(&seen.triangle(triangle), pixel, outward);
            let distance = pixels * way.dot(outward);
            let shares = seen.weights(triangle, pixel).max(DVec3::ZERO);
            let weight = OUTLINE.weight * contrast * way.dot(outward) / (distance.abs() + OUTLINE.slack);
            add_plane(triangle, shares, view_from_part.transpose() * way, distance, weight);
        }
    }
    for (triangle, (shares, distances)) in depth_sums.into_iter().enumerate() {
        for corner in (0..3).filter(|&corner| shares[corner] > 0.0) {
            add_plane(
                triangle,
                DVec3::AXES[corner],
                normals[triangle],
                distances[corner] / shares[corner],
                shares[corner] * DEPTH.weight,
            );
        }
    }
}

/// If an outline runs between a pixel and its neighbour at `step`, returns how many pixels further out the source's
/// outline lies, and its contrast from 0 to 1.
fn outline_shift(got: &Picture, source_view: &SourceView, pixel: usize, step: isize) -> Option<(f64, f64)> {
    let along = |steps: isize| pixel.wrapping_add_signed(step * steps);
    let depth = got.depths[pixel];
    let beyond = got.depths[along(1)];
    if beyond - depth <= OUTLINE_STEP {
        return None;
    }
    let limit = depth + ((beyond - depth) / 2.0).min(3.0 * OUTLINE_STEP);
    let is_near = |steps: &isize| source_view.shaded.picture.depths[along(*steps)] < limit;
    let shift = match is_near(&0) {
        true => (1..=REACH as isize).take_while(is_near).count() as isize,
        false => -((0..REACH as isize).take_while(|back| !is_near(&-back)).count() as isize),
    };
    if shift.unsigned_abs() == REACH {
        return None;
    }
    let contrast = match [shift, shift + 1].map(|steps| source_view.shaded.colour(along(steps))) {
        [Some(a), Some(b)] => (f64::from((a - b).abs().max_element()) / 128.0).min(0.5),
        _ => 1.0,
    };
    Some((shift as f64, contrast))
}

/// The direction in the picture that points out of the edge by which a step `outward` from a pixel leaves a triangle.
fn outline_normal(seen: &Triangle, pixel: usize, outward: DVec3) -> DVec3 {
    let from = super::picture::middle_of(pixel);
    let exits = (0..3).filter_map(|at| {
        let way = DVec3::Z.cross(seen.0[(at + 1) % 3] - seen.0[at]).try_normalize()?;
        (way.dot(outward) > 0.0).then(|| (way.dot(seen.0[at] - from) / way.dot(outward), way))
    });
    exits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(outward, |exit| exit.1)
}
