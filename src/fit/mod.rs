//! Simplifies a robot until it compiles within a budget of points.

mod collapse;
pub mod kinds;
mod quadric;
mod simplify;

use glam::DVec3;
use rayon::prelude::*;

use self::simplify::Simplifier;
use crate::compile::{CompileError, needed_points};
use crate::geometry::{Bounds, Facet, polygon};
use crate::model::{Robot, Submodel, limits};
use crate::report::{Cancelled, Problem, Progress};

/// Cuts add points, so the first try leaves them this share of the budget.
const ROOM_FOR_CUTS: f64 = 0.25;
/// Each later try aims this much lower than the last suggests, so that few are needed.
const UNDERSHOOT: f64 = 0.96;
/// A result that uses less than this share of the budget is refined, up to this many times.
const CLOSE_ENOUGH: f64 = 0.88;
const REFINEMENTS: usize = 3;
/// How far the surface moved is measured at up to this many of each submodel's points.
const MEASURED_POINTS: usize = 10_000;

/// A robot that was made to fit.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The simplified robot, with the same tree, pivots, guns and poses. Its shape is unchanged if it fitted already.
    pub robot: Robot,
    /// How far its surface moved.
    pub problems: Vec<Problem>,
}

/// Simplifies `robot` until it compiles to at most `max_points`. If it cannot get there, the result is as simple as it
/// could be made, with a warning.
pub fn fit<'a>(robot: &'a Robot, max_points: usize, trim: bool, progress: &Progress) -> Result<Fitted, Cancelled> {
    let max_points = max_points.min(limits::POINTS);
    // The points that a robot compiles to, or a guess. What simplifying cannot mend is left to the checks.
    let compiled_points = |robot: &Robot| match needed_points(robot, trim, progress) {
        Ok(points) => Ok(points),
        Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
        Err(CompileError::TooLarge) => {
            Ok((robot.points().count().max(max_points) as f64 / (1.0 - ROOM_FOR_CUTS)) as usize)
        }
        Err(CompileError::TooTangled) => Ok(2 * robot.points().count().max(max_points)),
        Err(CompileError::Empty | CompileError::OutOfRange | CompileError::TooManySubmodels) => Ok(0),
    };
    let point_budget = (max_points < limits::POINTS).then_some(max_points);
    let points = robot.points().count();
    let mut goal = ((1.0 - ROOM_FOR_CUTS) * max_points as f64) as usize;
    if points <= 2 * max_points {
        let compiled = compiled_points(robot)?;
        if compiled <= max_points {
            return Ok(Fitted { robot: Robot { point_budget, ..robot.clone() }, problems: Vec::new() });
        }
        goal = next_goal(points, compiled, max_points);
    }
    let attempt = |from: &Simplifier<'a>, goal: usize| -> Result<(Simplifier<'a>, usize), Cancelled> {
        let mut simplifier = from.clone();
        simplifier.reduce_to(goal, progress)?;
        let compiled = compiled_points(&simplifier.robot())?;
        Ok((simplifier, compiled))
    };
    let mut too_large = Simplifier::new(robot);
    let (mut best, mut compiled) = attempt(&too_large, goal)?;
    while compiled > max_points && (1..=goal).contains(&best.points()) {
        goal = next_goal(best.points(), compiled, max_points);
        too_large = best;
        (best, compiled) = attempt(&too_large, goal)?;
    }
    for _ in 0..REFINEMENTS {
        if compiled as f64 >= CLOSE_ENOUGH * max_points as f64 {
            break;
        }
        let goal =
            next_goal(best.points(), compiled.max(1), max_points).min(best.points().midpoint(too_large.points()));
        match attempt(&too_large, goal)? {
            (finer, points) if points <= max_points => (best, compiled) = (finer, points),
            (finer, _) => too_large = finer,
        }
    }
    let simplified = Robot { point_budget, ..best.robot() };
    let mut problems = vec![report(robot, &simplified)];
    if compiled > max_points {
        let message = format!(
            "The model cannot be simplified below {compiled} points; {max_points} were asked for. Merge some parts."
        );
        problems.push(kinds::FIT_MISSED.problem(message));
    }
    Ok(Fitted { robot: simplified, problems })
}

fn next_goal(points: usize, compiled: usize, max_points: usize) -> usize {
    (UNDERSHOOT * (points * max_points) as f64 / compiled as f64) as usize
}

fn report(original: &Robot, simplified: &Robot) -> Problem {
    let parts = original.submodels.iter().zip(&simplified.submodels);
    let distances: Vec<f64> = parts.flat_map(|(before, after)| distances(before, after)).collect();
    let (furthest, mean) =
        (distances.iter().copied().fold(0.0, f64::max), distances.iter().sum::<f64>() / distances.len().max(1) as f64);
    kinds::FITTED.problem(format!(
        "Simplified from {} points to {}, before cuts. The surface moved by {mean:.3} units on average and \
         {furthest:.3} at most, {:.1}% of the radius.",
        original.points().count(),
        simplified.points().count(),
        100.0 * furthest / original.radius(),
    ))
}

/// From the points of `before` to the surface of `after`.
fn distances(before: &Submodel, after: &Submodel) -> Vec<f64> {
    let outlines = after.chunks.iter().flat_map(|chunk| chunk.polygons.iter().map(|face| chunk.outline(face)));
    let facets = outlines.filter_map(|corners| Some(Facet { plane: polygon::plane(&corners)?, corners }));
    let facets: Vec<(Bounds, Facet)> = facets.map(|facet| (facet.corners.iter().copied().collect(), facet)).collect();
    let points: Vec<DVec3> = before.points().collect();
    let to_surface = |&point: &DVec3| {
        facets.iter().fold(f64::INFINITY, |nearest, (bounds, facet)| {
            let out_of_reach = point.distance_squared(point.clamp(bounds.min, bounds.max)) >= nearest * nearest;
            if out_of_reach { nearest } else { nearest.min(distance(point, facet)) }
        })
    };
    let measured = points.par_iter().step_by(points.len().div_ceil(MEASURED_POINTS).max(1));
    measured.map(to_surface).filter(|distance| distance.is_finite()).collect()
}

fn distance(point: DVec3, facet: &Facet) -> f64 {
    if polygon::contains(&facet.corners, facet.plane.normal, point) {
        return facet.plane.distance(point).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    polygon::edges(&facet.corners).map(to_edge).fold(f64::INFINITY, f64::min)
}
