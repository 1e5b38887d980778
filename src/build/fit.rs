//! The third stage: simplifies a robot that was asked to fit, or that has too many points to be spawnable.
//!
//! It comes before scaling, because simplifying can change the robot's radius.

use serde::{Deserialize, Serialize};

use super::cached::{BareRobot, CachedProblem, with_extras};
use super::error::BuildError;
use super::pipeline::{Output, Pipeline};
use super::rig::RiggedRobot;
use crate::check::{self, Rules};
use crate::fit::{self, FitOptions, Unlikeness};
use crate::model::{Fit, Robot, SubmodelId, limits};
use crate::report::{Cancelled, Problem};
use crate::texture;

/// A robot that has few enough points, unless one of its problems is an error.
#[derive(Clone, Debug)]
pub struct FittedRobot {
    /// The robot, still in its own size.
    pub robot: Robot,
    /// The warnings and notes of all stages so far.
    pub problems: Vec<Problem>,
    /// How much simplifying changed its picture. None if it was not simplified.
    pub unlikeness: Option<Unlikeness>,
    /// How many own images the output has room for.
    pub(super) bitmaps: usize,
}

#[derive(Clone, PartialEq, Serialize)]
struct FitKey {
    robot: BareRobot,
    points: usize,
    bitmaps: usize,
    protected: Vec<SubmodelId>,
    pof: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct CachedFit {
    /// None if the robot was left alone. Such a robot may have large images, which need no copy on disk.
    robot: Option<Robot>,
    unlikeness: Option<Unlikeness>,
    problems: Vec<CachedProblem>,
}

pub(super) fn run(
    RiggedRobot { mut robot, mut problems }: RiggedRobot,
    pipeline: &Pipeline,
) -> Result<FittedRobot, BuildError> {
    let bitmaps = room_for_images(&robot, pipeline);
    let asked_bitmaps = robot.settings.fit_bitmaps.take().unwrap_or(fit::BITMAPS);
    let protected = std::mem::take(&mut robot.settings.protected);
    let Some(points) = take_wanted_points(&mut robot) else {
        return Ok(FittedRobot { robot, problems, unlikeness: None, bitmaps });
    };
    let pof = pipeline.check_options().pof;
    let key = FitKey { robot: BareRobot::of(&robot), points, bitmaps: bitmaps.min(asked_bitmaps), protected, pof };
    let cached = pipeline.check.cache.on_disk(key, |key| simplify(key, pipeline))?.value;
    problems.extend(cached.problems.into_iter().map(|problem| problem.0));
    if let Some(simplified) = cached.robot {
        robot = with_extras(simplified, &robot);
    }
    Ok(FittedRobot { robot, problems, unlikeness: cached.unlikeness, bitmaps })
}

/// The points to fit the robot to, or None if it is to be left alone.
fn take_wanted_points(robot: &mut Robot) -> Option<usize> {
    let is_too_large_to_spawn = robot.settings.is_spawnable() && robot.points().count() > limits::SPAWNED_POINTS;
    match robot.settings.fit.take() {
        Some(Fit::Points(points)) => Some(points),
        Some(Fit::ToLimits) => Some(limits::POINTS),
        None => is_too_large_to_spawn.then(|| robot.point_budget.unwrap_or(limits::POINTS)),
    }
}

fn room_for_images(robot: &Robot, pipeline: &Pipeline) -> usize {
    match pipeline.output {
        Output::Editable => fit::BITMAPS,
        Output::Pol | Output::Pof => 0,
        Output::Level(slot) => {
            let entries = pipeline.fixed_run().map_or(usize::MAX, |run| run.room_for_images(robot));
            // No robot has a use for more than this, which includes one bitmap for its flat colours.
            let useful = fit::BITMAPS.max(robot.own_image_count() * texture::MOST_PAGES) + 1;
            slot.bitmaps.min(entries).min(useful)
        }
    }
}

fn simplify(key: &FitKey, pipeline: &Pipeline) -> Result<CachedFit, Cancelled> {
    let check = check::Options { rules: Rules::Engine, pof: key.pof, cache: pipeline.check.cache.clone() };
    let options = FitOptions { points: key.points, bitmaps: key.bitmaps, protected: key.protected.clone(), check };
    let result = fit::fit(&key.robot.0, &options, pipeline.progress)?;
    Ok(CachedFit {
        robot: Some(result.robot).filter(|robot| *robot != key.robot.0),
        unlikeness: result.unlikeness,
        problems: result.problems.into_iter().map(CachedProblem).collect(),
    })
}
