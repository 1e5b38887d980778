//! The last stage: sorts a robot, writes its model data and checks it.

use serde::{Deserialize, Serialize};

use super::cached::{BareRobot, CachedProblem};
use super::error::BuildError;
use super::paint::PaintedRobot;
use super::pipeline::Pipeline;
use super::problems;
use crate::check::{self, Assessment, Budget, Rules, Sorting};
use crate::fit::Unlikeness;
use crate::model::{Robot, StoredModel, limits};
use crate::report::{Cancelled, Problem, Severity};

/// A robot that breaks no rule of the engine, with its model data.
#[derive(Clone, Debug)]
pub struct CompiledRobot {
    /// The robot as it was compiled: simplified, scaled and painted for its output.
    pub robot: Robot,
    /// What goes into the file.
    pub model: StoredModel,
    /// The warnings and notes of all stages.
    pub problems: Vec<Problem>,
    /// How much of each engine limit it uses.
    pub budget: Budget,
    /// How right its draw order is.
    pub sorting: Sorting,
    /// How much simplifying changed its picture. None if it was not simplified.
    pub unlikeness: Option<Unlikeness>,
    /// Whether the model data came from the cache.
    pub was_cached: bool,
}

/// A robot that has been through every stage, whether or not it could be written.
#[derive(Clone, Debug)]
pub struct InspectedRobot {
    /// The robot as it was compiled.
    pub robot: Robot,
    /// Its model data and checks, with the problems of all stages.
    pub assessment: Assessment,
    /// How much simplifying changed its picture. None if it was not simplified.
    pub unlikeness: Option<Unlikeness>,
}

#[derive(Clone, PartialEq, Serialize)]
struct CompileKey {
    robot: BareRobot,
    rules: Rules,
    pof: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct CachedCompile {
    /// None if nothing could be compiled.
    result: Option<(StoredModel, Sorting)>,
    budget: Budget,
    problems: Vec<CachedProblem>,
}

pub(super) fn run(painted: PaintedRobot, pipeline: &Pipeline) -> Result<CompiledRobot, BuildError> {
    let as_stored = painted.robot.original.is_some() && !painted.robot.settings.recompile;
    let mut retry = (as_stored && pipeline.slot().is_some()).then(|| painted.clone());
    let compiled = compile(painted, pipeline)?;
    // Model data from another tool is kept as it is, unless it would crash a level editor or a port that reads the level.
    let crashes = [check::problems::OVERSIZED_DATA, check::problems::TOO_MANY_CALLS];
    let Some(mut retry) = retry.take_if(|_| compiled.problems.iter().any(|it| crashes.contains(&it.kind))) else {
        return Ok(compiled);
    };
    retry.robot.settings.recompile = true;
    compile(retry, pipeline)
}

fn compile(painted: PaintedRobot, pipeline: &Pipeline) -> Result<CompiledRobot, BuildError> {
    let PaintedRobot { robot, mut problems, unlikeness } = painted;
    BuildError::unless_sound(&problems)?;
    let options = pipeline.check_options();
    let key = CompileKey { robot: BareRobot::of(&robot), rules: options.rules, pof: options.pof };
    let cached = options.cache.on_disk(key, |key| {
        let Assessment { built, problems, budget, sorting } = check::assess(&key.robot.0, &options, pipeline.progress)?;
        let result = built.map(|built| built.model).zip(sorting);
        Ok::<_, Cancelled>(CachedCompile {
            result,
            budget,
            problems: problems.into_iter().map(CachedProblem).collect(),
        })
    })?;
    let CachedCompile { result, mut budget, problems: found } = cached.value;
    // Bent faces are the modeller's to flatten, but those of a simplified robot were made by the fit.
    let is_worth_saying = |problem: &Problem| unlikeness.is_none() || problem.kind != check::problems::BENT_FACE;
    problems.extend(found.into_iter().map(|problem| problem.0).filter(is_worth_saying));
    for problem in problems.iter_mut().filter(|problem| problem.kind == check::problems::POF_SIZE) {
        problem.severity = Severity::Error;
    }
    BuildError::unless_sound(&problems)?;
    if pipeline.reaches_level_editors() && budget.points > limits::EDITOR_POINTS {
        let message = format!(
            "It has {} points. The game draws it, but the level editor DLE holds {}, and overwrites its own memory with more.",
            budget.points,
            limits::EDITOR_POINTS
        );
        problems.push(problems::EDITOR_POINTS.problem(message));
    }
    let Some((mut model, sorting)) = result else { return Err(BuildError::Refused(problems)) };
    if let Some(radius) = super::scale::original_radius(&robot) {
        model.polymodel.radius = radius;
        budget.radius = radius.to_f64();
    }
    Ok(CompiledRobot { robot, model, problems, budget, sorting, unlikeness, was_cached: cached.was_cached })
}

pub(super) fn preview(painted: PaintedRobot, pipeline: &Pipeline) -> Result<InspectedRobot, BuildError> {
    let PaintedRobot { robot, problems, unlikeness } = painted;
    let mut assessment = check::assess(&robot, &pipeline.check_options(), pipeline.progress)?;
    assessment.problems.splice(..0, problems);
    Ok(InspectedRobot { robot, assessment, unlikeness })
}
