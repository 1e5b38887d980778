//! Gives a robot its model data, by keeping what it was read with or by compiling it, and runs every check on that.

use std::cmp::Reverse;

use super::excess::Excess;
use super::{Assessment, Budget, Built, Options, Rules, Sorting, engine, polytron, problems, shape_problems, sorting};
use crate::compile::{self, CompileError, Compiled};
use crate::format::model_data::{self, Purpose};
use crate::import;
use crate::model::{Engine, Fix, Robot};
use crate::report::{Cancelled, Problem, Progress, Severity};

/// Two measured shares of wrong pixels this close, in percent, count as the same.
const SAME_PCT: f64 = 0.01;
/// Recompiling may add bytes only if it leaves at most this share of the wrong pixels.
const WORTH_BYTES: f64 = 0.6;

/// Checks a robot and gives its model data: what it was read with if it is unedited, and otherwise compiled afresh.
pub fn assess(robot: &Robot, options: &Options, progress: &Progress) -> Result<Assessment, Cancelled> {
    progress.report("Checking", 0.0)?;
    let shape = shape_problems(robot);
    let mut assessment = match stored(robot) {
        Some(stored) => assess_stored(robot, stored, shape, options, progress)?,
        None => compile_and_check(robot, shape, options, progress)?,
    };
    if options.rules == Rules::Polytron {
        polytron::apply(robot, &assessment.budget, assessment.built.as_ref(), &mut assessment.problems);
    }
    assessment.problems.sort_by_key(|problem| Reverse(problem.severity));
    Ok(assessment)
}

/// Keeps a robot's original model data, unless it was asked to be recompiled or is past a budget that was asked for.
fn assess_stored(
    robot: &Robot,
    mut stored: Compiled,
    shape: Vec<Problem>,
    options: &Options,
    progress: &Progress,
) -> Result<Assessment, Cancelled> {
    let recompile = robot.settings.recompile;
    if recompile {
        let radius = &mut stored.model.polymodel.radius;
        *radius = Fix::at_least(robot.radius()).max(*radius);
    }
    let flaws = polygon_flaws_as_warnings(shape.clone());
    let is_sound = flaws == shape && engine::data_problems(robot, &stored).is_empty();
    let excesses = Excess::all(robot, &stored.model, &stored.facts, options);
    let kept = check_compiled(robot, stored, flaws, options, progress)?;
    if !recompile && !excesses.iter().any(|&excess| excess.is_asked_for(robot)) {
        return Ok(kept);
    }
    let fresh = compile_and_check(robot, shape, options, progress)?;
    let meets_more_budgets = fresh.built.as_ref().is_some_and(|built| {
        model_data::decode(&built.model)
            .is_ok_and(|(_, facts)| Excess::all(robot, &built.model, &facts, options).len() < excesses.len())
    });
    Ok(if meets_more_budgets || recompile && !is_sound {
        fresh
    } else if recompile {
        better_of(kept, fresh)
    } else {
        kept
    })
}

/// Quickly finds a rough draw order, to show while [`assess`] is at work. None if `assess` will be quick too.
pub fn sketch(robot: &Robot, options: &Options, progress: &Progress) -> Option<Built> {
    if !robot.settings.recompile && import::is_unedited(robot) {
        return None;
    }
    Some(Built::of(compile::compile_quickly(robot, &options.compiling(), progress).ok()??, robot))
}

/// A robot's model data, if it can have any, without the time that the checks of [`assess`] take.
pub(crate) fn unchecked(robot: &Robot, options: &Options, progress: &Progress) -> Result<Option<Compiled>, Cancelled> {
    let is_within_budgets = |stored: &Compiled| {
        !Excess::all(robot, &stored.model, &stored.facts, options).iter().any(|excess| excess.is_asked_for(robot))
    };
    let kept = stored(robot).filter(|stored| !robot.settings.recompile && is_within_budgets(stored));
    match kept.map_or_else(|| compile::compile(robot, &options.compiling(), progress), Ok) {
        Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
        compiled => Ok(compiled.ok()),
    }
}

/// Whether a robot stands still, and yet would be compiled to an order that is not exact, for want of points.
pub(crate) fn misses_exact_order(robot: &Robot, options: &Options, progress: &Progress) -> Result<bool, Cancelled> {
    let is_sorted =
        robot.settings.engine() == Engine::Any && !robot.skeleton().is_animated() && !import::is_unedited(robot);
    match is_sorted.then(|| compile::has_exact_order(robot, &options.compiling(), progress)) {
        Some(Err(CompileError::Cancelled(cancelled))) => Err(cancelled),
        outcome => Ok(outcome == Some(Ok(false))),
    }
}

/// The robot's original model data, if that still draws it.
fn stored(robot: &Robot) -> Option<Compiled> {
    let original = robot.original.as_deref().filter(|_| import::is_unedited(robot))?;
    let mut model = compile::with_attachments(original.polymodel.clone(), robot);
    // A POL says nothing about poses, and until someone poses the robot they stay unknown rather than all zero.
    model.poses.take_if(|_| original.poses.is_none() && !robot.skeleton().is_animated());
    let (program, facts) = model_data::decode(&model).ok()?;
    Some(Compiled { model, program, facts, problems: Vec::new() })
}

/// The compiler would mend these flaws, but they reach the game when the original model data is kept.
fn polygon_flaws_as_warnings(problems: Vec<Problem>) -> Vec<Problem> {
    let flaws = [problems::WARPED_POLYGON, problems::CONCAVE_POLYGON];
    problems
        .into_iter()
        .map(|problem| if flaws.contains(&problem.kind) { problem.rated(Severity::Warning) } else { problem })
        .collect()
}

fn compile_and_check(
    robot: &Robot,
    mut problems: Vec<Problem>,
    options: &Options,
    progress: &Progress,
) -> Result<Assessment, Cancelled> {
    match compile::compile(robot, &options.compiling(), progress) {
        Ok(compiled) => check_compiled(robot, compiled, problems, options, progress),
        Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
        Err(error) => {
            let budget = Budget::of_robot(robot);
            let points: Vec<usize> = robot.submodels.iter().map(|submodel| submodel.points().count()).collect();
            problems.extend(engine::refusal(&error, robot, &budget, &points));
            problems.extend(engine::count_problems(robot, &budget, &points));
            Ok(Assessment { built: None, problems, budget, sorting: None })
        }
    }
}

fn check_compiled(
    robot: &Robot,
    mut compiled: Compiled,
    mut problems: Vec<Problem>,
    options: &Options,
    progress: &Progress,
) -> Result<Assessment, Cancelled> {
    problems.extend(engine::data_problems(robot, &compiled));
    let Compiled { model, program, facts, .. } = &compiled;
    let budget = Budget::of_robot(robot).with_data(model, program, facts);
    problems.extend(engine::count_problems(robot, &budget, &facts.points.iter().map(Vec::len).collect::<Vec<_>>()));
    problems.extend(
        Excess::all(robot, model, facts, options).into_iter().filter_map(|it| it.problem(robot, facts.purpose)),
    );
    let engine = if facts.purpose == Purpose::DepthBuffer { Engine::OpenGl } else { robot.settings.engine() };
    let (sorting, fault) = sorting::judge(program, robot, engine, progress)?;
    problems.extend(compiled.problems.drain(..).chain(fault));
    Ok(Assessment { built: Some(Built::of(compiled, robot)), problems, budget, sorting: Some(sorting) })
}

/// Chooses between the original and the recompiled data, so that recompiling never makes a sound model worse, or
/// larger for no gain.
fn better_of(mut kept: Assessment, fresh: Assessment) -> Assessment {
    let wrong = |assessment: &Assessment| assessment.sorting.as_ref().map_or(f64::INFINITY, Sorting::mean_wrong_pct);
    let smaller = fresh.budget.bytes < kept.budget.bytes && wrong(&fresh) <= wrong(&kept) + SAME_PCT;
    let is_clearly_better = wrong(&fresh) < WORTH_BYTES * wrong(&kept) - SAME_PCT;
    if fresh.worst() < Some(Severity::Error) && (smaller || is_clearly_better) {
        return fresh;
    }
    kept.problems.push(
        problems::ORDER_KEPT
            .problem("Recompiling gave no better order and no fewer bytes, so the model data was kept."),
    );
    kept
}
