//! Moves the points of a simplified mesh until its pictures agree with the source's.
//!
//! Each pixel adds error terms: for the depth of the surface, for its normal, and at an outline for the position of
//! that outline. A term is weighted down as its error grows, so that a face settles on the flat side of the source that
//! most of it covers. Where the pictures already agree, nothing moves.

use glam::DVec3;
use rayon::prelude::*;

use super::importance::Importance;
use super::mesh::Mesh;
use super::picture::{Picture, STEPS, ViewedMesh};
use super::simplify::Quadric;
use super::source::{OUTLINE_STEP, SourceView};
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
const ROUNDS: usize = 6;
/// A mesh with more triangles than this starts near its source, so each round compares only half of the views.
const MANY_TRIANGLES: usize = 900;
/// The views are summed in so many groups whatever the number of threads, so that rounding is always the same.
const GROUPS: usize = 4;
/// An outline is followed to the source's for at most this many pixels.
const REACH: usize = 4;
/// No point moves more pixels than this in one round.
const LONGEST_MOVE: f64 = 1.0;
/// No triangle may turn further in one round than the angle with this cosine.
const LEAST_ALIGNMENT: f64 = 0.5;

/// The terms for depth and facing from the pixels of one triangle, which are summed first because that is far quicker.
#[derive(Clone, Copy, Default)]
struct TriangleSums {
    /// The weight of the depth terms at each corner.
    shares: DVec3,
    /// The weighted sum of the distances that each corner should move along the normal.
    distances: DVec3,
    /// The weighted sum of the normals that it should have.
    normal: DVec3,
}

pub fn refine(half: &mut Mesh, importance: &Importance, progress: &Progress) -> Result<(), Cancelled> {
    let Importance { source, symmetry, .. } = importance;
    let normals: Vec<DVec3> =
        (0..source.surface.paints.len()).map(|it| source.surface.mesh.triangle(it).normal()).collect();
    for round in 0..ROUNDS {
        progress.check()?;
        let whole = symmetry.whole(half);
        let own_normals: Vec<DVec3> =
            (0..whole.mesh.triangles.len()).map(|it| whole.mesh.triangle(it).normal()).collect();
        let sets = if whole.mesh.triangles.len() > MANY_TRIANGLES { 2 } else { 1 };
        let source_views: Vec<&SourceView> = source.source_views.iter().skip(round % sets).step_by(sets).collect();
        let comparison =
            Comparison { mesh: &whole.mesh, own_normals: &own_normals, importance, source_normals: &normals };
        let look = |source_views: &[&SourceView]| {
            let mut moves = vec![Quadric::default(); half.points.len()];
            let mut sums = vec![TriangleSums::default(); whole.mesh.triangles.len()];
            let mut add_plane = |triangle: usize, shares: DVec3, way: DVec3, distance: f64, weight: f64| {
                for (corner, share) in whole.mesh.triangles[triangle].into_iter().zip(shares.to_array()) {
                    if share > 0.0 {
                        let (point, flip) = whole.in_half(corner);
                        let weight = weight * share * sets as f64;
                        moves[point.index()] += Quadric::of_plane(way * flip, way * flip * distance, weight);
                    }
                }
            };
            for source_view in source_views {
                comparison.add_terms(source_view, &mut add_plane, &mut sums);
            }
            for (number, TriangleSums { shares, distances, normal }) in sums.into_iter().enumerate() {
                for corner in (0..3).filter(|&corner| shares[corner] > 0.0) {
                    let distance = distances[corner] / shares[corner];
                    add_plane(
                        number,
                        DVec3::AXES[corner],
                        own_normals[number],
                        distance,
                        shares[corner] * DEPTH.weight,
                    );
                }
                // The triangle's corners are drawn to the plane through its middle that faces as it should.
                let triangle = whole.mesh.triangle(number);
                let weight = FACING.weight * normal.length() / (triangle.area() + SMALL_AREA);
                let Some(normal) = normal.try_normalize() else { continue };
                let middle = triangle.at(Triangle::MIDDLE);
                for corner in 0..3 {
                    add_plane(number, DVec3::AXES[corner], normal, normal.dot(middle - triangle.0[corner]), weight);
                }
            }
            moves
        };
        let groups: Vec<Vec<Quadric>> =
            source_views.par_chunks(source_views.len().div_ceil(GROUPS)).map(look).collect();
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

/// A mesh that is being compared with its source, and the normals of both.
struct Comparison<'a> {
    mesh: &'a Mesh,
    own_normals: &'a [DVec3],
    importance: &'a Importance<'a>,
    source_normals: &'a [DVec3],
}

impl Comparison<'_> {
    /// Compares one view. For each difference of outline it calls `add_plane` with a triangle, the weights of a point on
    /// it, the direction and distance that this point should move, and the weight of the term.
    fn add_terms(
        &self,
        source_view: &SourceView,
        add_plane: &mut impl FnMut(usize, DVec3, DVec3, f64, f64),
        sums: &mut [TriangleSums],
    ) {
        let seen = ViewedMesh::new(self.mesh, &source_view.view);
        let wanted = &source_view.shaded.picture;
        let got = seen.draw(|_, _| true);
        for (row, pixels) in got.pixel_rows(0, REACH + 1).enumerate() {
            // Depth and facing change slowly, so every other pixel stands for two.
            for pixel in pixels.clone().filter(|pixel| (pixel + row) % 2 == 0) {
                let (Some(triangle), Some(other)) = (got.triangle(pixel), wanted.triangle(pixel)) else { continue };
                let part = self.mesh.part_of(triangle);
                let gap = wanted.depths[pixel] - got.depths[pixel];
                if gap.abs() >= OUTLINE_STEP || self.importance.source.surface.mesh.part_of(other) != part {
                    continue;
                }
                let normal = self.own_normals[triangle];
                let distance = f64::from(gap) * source_view.view.view_from(part).matrix3.row(2).dot(normal);
                let shares = seen.weights(triangle, pixel) * (2.0 / (distance.abs() + DEPTH.slack));
                let brightness = f64::from(source_view.shaded.colour(pixel).unwrap_or_default().max_element()) / 128.0;
                let turn = normal.distance_squared(self.source_normals[other]);
                let sums = &mut sums[triangle];
                sums.shares += shares;
                sums.distances += shares * distance;
                sums.normal += self.source_normals[other] * (2.0 * brightness * FACING.slack / (turn + FACING.slack));
            }
            for pixel in pixels {
                let Some(triangle) = got.triangle(pixel) else { continue };
                for (step, outward) in STEPS.into_iter().zip([DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y]) {
                    if got.depths[pixel.wrapping_add_signed(step)] - got.depths[pixel] <= OUTLINE_STEP {
                        continue;
                    }
                    let Some((pixels, contrast)) = outline_shift(&got, source_view, pixel, step) else { continue };
                    let way = outline_normal(&seen.triangle(triangle), pixel, outward);
                    let distance = pixels * way.dot(outward);
                    let shares = seen.weights(triangle, pixel).max(DVec3::ZERO);
                    let weight = OUTLINE.weight * contrast * way.dot(outward) / (distance.abs() + OUTLINE.slack);
                    let view_from_part = source_view.view.view_from(self.mesh.part_of(triangle)).matrix3;
                    add_plane(triangle, shares, view_from_part.transpose() * way, distance, weight);
                }
            }
        }
    }
}

/// Where an outline runs between a pixel and its neighbour at `step`, returns how many pixels further out the source's
/// outline lies, and its contrast from 0 to 1.
fn outline_shift(got: &Picture, source_view: &SourceView, pixel: usize, step: isize) -> Option<(f64, f64)> {
    let along = |steps: isize| pixel.wrapping_add_signed(step * steps);
    let depth = got.depths[pixel];
    let beyond = got.depths[along(1)];
    let limit = depth + ((beyond - depth) / 2.0).min(3.0 * OUTLINE_STEP);
    let is_near = |steps: &isize| source_view.shaded.picture.depths[along(*steps)] < limit;
    let shift = match is_near(&0) {
        true => (1..=REACH as isize).take_while(is_near).count() as isize,
        false => -((0..REACH as isize).take_while(|back| !is_near(&-back)).count() as isize),
    };
    if shift.unsigned_abs() == REACH {
        return None;
    }
    let contrast = match [source_view.shaded.colour(along(shift)), source_view.shaded.colour(along(shift + 1))] {
        [Some(a), Some(b)] => (f64::from((a - b).abs().max_element()) / 128.0).min(0.5),
        _ => 1.0,
    };
    Some((shift as f64, contrast))
}

/// The direction in the picture that points out of the edge by which a step `outward` from a pixel leaves a triangle.
fn outline_normal(seen: &Triangle, pixel: usize, outward: DVec3) -> DVec3 {
    let from = super::picture::middle_of(pixel);
    let exits = (0..3).filter_map(|at| {
        let way = (seen.0[(at + 1) % 3] - seen.0[at]).truncate().perp().extend(0.0);
        (way.dot(outward) > 0.0).then(|| (way.dot(seen.0[at] - from) / way.dot(outward), way))
    });
    exits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(outward, |exit| exit.1.normalize_or(outward))
}
