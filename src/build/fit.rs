//! The third stage: simplifies a robot that was asked to fit, or that has too many points to be spawnable.
//!
//! It comes before scaling, because simplifying can change the robot's radius.

use serde::{Deserialize, Serialize};

use super::cached::{BareRobot, CachedProblem, with_extras};
use super::error::BuildError;
use super::pipeline::{Destination, Output, Pipeline};
use super::problems;
use super::rig::RiggedRobot;
use crate::check::{self, Rules};
use crate::fit::{self, FitOptions, Unlikeness};
use crate::format::palette::Palette;
use crate::model::{ClipPoint, Engine, Fit, FitRecord, Material, Robot, SubmodelId, limits};
use crate::report::{Cancelled, Problem};
use crate::texture;

/// A robot with a smaller radius than this is fitted at so many times its size, if it will be scaled afterwards.
const TINY_RADIUS: f64 = 4.0;
const ENLARGEMENT: f64 = 8.0;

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
    palette: Option<Palette>,
    clip_points: Vec<ClipPoint>,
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
    let wanted = take_wanted_points(&mut robot, pipeline);
    let (Wanted::Asked(points) | Wanted::StandIn(points)) = wanted else {
        return Ok(FittedRobot { robot, problems, unlikeness: None, bitmaps });
    };
    let pof = pipeline.check_options().pof;
    // A tiny robot is sorted at its own size. If it will be scaled up anyway, the order that the fit finds for a larger
    // copy serves for the result too. A power of two changes no digit of a coordinate.
    let is_scaled = pipeline.slot().is_some_and(|slot| slot.replaces.is_some()) && !robot.settings.keep_size;
    let is_tiny = robot.original.is_none() && robot.radius() < TINY_RADIUS;
    let enlargement = if is_scaled && is_tiny { ENLARGEMENT } else { 1.0 };
    let mut enlarged = robot.clone();
    enlarged.scale(enlargement);
    let mut bare = BareRobot::of(&enlarged);
    // Debris entries make no difference to a fit, so one fit serves the levels that spawn a robot and those that do not.
    // Only a POF must leave bytes for them.
    if !pof {
        bare.0.settings.spawnable = Some(robot.settings.is_spawnable());
    }
    let baked_bitmaps = bitmaps.min(asked_bitmaps);
    let record = FitRecord {
        bitmaps: asked_bitmaps,
        protected: protected.iter().map(|&id| robot[id].name.clone()).collect(),
        checksum: None,
    };
    let palette = pipeline.game.art.palette().cloned();
    let clip_points = enlarged.clip_shapes.points().to_vec();
    let key = FitKey { robot: bare, points, bitmaps: baked_bitmaps, protected, pof, palette, clip_points };
    let cached = pipeline.check.cache.on_disk(key, |key| simplify(key, pipeline))?.value;
    problems.extend(cached.problems.into_iter().map(|problem| problem.0));
    if wanted == Wanted::StandIn(points) && cached.unlikeness.is_some() {
        let message = format!(
            "The HOG has it with at most {points} points, which is all that DLE holds. Play and Publish give it in full."
        );
        problems.push(problems::STAND_IN.problem(message));
    }
    if let Some(mut simplified) = cached.robot {
        simplified.scale(enlargement.recip());
        robot = with_extras(simplified, &robot);
    }
    if cached.unlikeness.is_some() && matches!(pipeline.output, Output::Editable) {
        robot.fit_record = Some(FitRecord { checksum: Some(robot.surface_checksum()), ..record });
    }
    Ok(FittedRobot { robot, problems, unlikeness: cached.unlikeness, bitmaps })
}

/// The points that a robot is fitted to.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// It is left alone.
    AsItIs,
    Asked(usize),
    /// Players will get it with more.
    StandIn(usize),
}

fn take_wanted_points(robot: &mut Robot, pipeline: &Pipeline) -> Wanted {
    let is_for_editors = pipeline.reaches_level_editors() && robot.settings.engine() == Engine::Any;
    let has_stand_ins =
        is_for_editors && pipeline.slot().is_some_and(|it| it.destination == Destination::AuthorsMission);
    let limit = if is_for_editors { limits::EDITOR_POINTS } else { limits::POINTS };
    let budget = robot.point_budget.map_or(limit, |budget| budget.min(limit));
    let points = robot.points().count();
    match robot.settings.fit.take() {
        Some(Fit::Points(points)) => Wanted::Asked(points),
        None if robot.settings.is_spawnable() && points > limits::SPAWNED_POINTS => Wanted::Asked(budget),
        // A robot that has been fitted within these limits is not fitted a second time.
        Some(Fit::ToLimits) if robot.point_budget == Some(budget) && points <= budget => Wanted::AsItIs,
        Some(Fit::ToLimits) if has_stand_ins && !robot.settings.is_spawnable() => Wanted::StandIn(limit),
        Some(Fit::ToLimits) => Wanted::Asked(limit),
        // A robot that is too large for players too is refused, because nobody has asked to simplify it.
        None if has_stand_ins && (limit + 1..=limits::POINTS).contains(&points) => Wanted::StandIn(limit),
        None => {
            if has_stand_ins || is_for_editors && points <= limit {
                robot.point_budget = Some(budget);
            }
            Wanted::AsItIs
        }
    }
}

/// The most own images that a robot has a use for.
pub(crate) fn useful_bitmaps(robot: &Robot) -> usize {
    let materials = Vec::from_iter(robot.used_materials().map(|(_, material)| material));
    let bitmaps_for = |material: &&Material| match material.texture().and_then(|texture| texture.image.as_ref()) {
        Some(image) if image.width().max(image.height()) > limits::BITMAP_SIZE => texture::MOST_PAGES,
        Some(_) => 1,
        None => usize::from(material.emissive && material.texture().is_some()),
    };
    let for_colours = materials.iter().any(|it| it.texture().is_none()) && !robot.settings.keeps_flat_colours();
    let unfitted = materials.iter().map(bitmaps_for).sum::<usize>() + usize::from(for_colours);
    let may_be_fitted = robot.settings.fit.is_some() || robot.points().count() > limits::EDITOR_POINTS;
    if may_be_fitted { unfitted.max(fit::BITMAPS) } else { unfitted }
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
    let FitKey { points, bitmaps, .. } = *key;
    let options = FitOptions { points, bitmaps, protected: key.protected.clone(), palette: key.palette.clone(), check };
    let source = Robot { clip_shapes: key.clip_points.iter().copied().collect(), ..key.robot.0.clone() };
    let result = fit::fit(&source, &options, pipeline.progress)?;
    Ok(CachedFit {
        robot: Some(result.robot).filter(|robot| *robot != key.robot.0),
        unlikeness: result.unlikeness,
        problems: result.problems.into_iter().map(CachedProblem).collect(),
    })
}
