//! Everything that can be said of a robot: its shape, its budgets, the engine's rules and its draw order.
//!
//! [`assess`] is the one way from a robot to model data, for the command line and the window alike.

mod budget;
mod engine;
mod excess;
mod measure;
mod polytron;
pub mod problems;
mod proof;
mod record;
mod shape;
mod sorting;

use std::cmp::Reverse;

pub use self::budget::Budget;
use self::excess::Excess;
pub use self::excess::pof_size;
pub use self::record::{InstalledRobot, fires_on_every_frame, has_junk_offset};
pub use self::shape::{shape_problems, solid_of, sunken_joints};
pub use self::sorting::{PoseSorting, Sorting};
use crate::compile::{self, CompileError, Compiled, JointPlane};
use crate::format::model_data;
use crate::import;
use crate::model::{Engine, Fix, Program, Robot, StoredModel};
use crate::report::{Cancelled, Problem, Progress, Severity};

/// Two measured shares of wrong pixels this close, in percent, count as the same.
const SAME_PCT: f64 = 0.01;
/// Recompiling may add bytes only if it leaves at most this share of the wrong pixels.
const WORTH_BYTES: f64 = 0.6;

/// Whose rules a model is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rules {
    /// The game's.
    #[default]
    Engine,
    /// Polytron32's as well: lower limits, one sealed convex chunk in each submodel, and no penetration.
    Polytron,
}

/// How to compile and check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Leave out surface that is buried in every pose.
    pub trim: bool,
    /// Sort an unedited game model afresh, instead of keeping its model data.
    pub recompile: bool,
    /// Whose rules apply.
    pub rules: Rules,
    /// It goes into a POF, so cuts are given up to keep that file within what the game loads.
    pub pof: bool,
    /// Use the order found earlier in this process for the same geometry and poses. The result is the same.
    pub cached: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { trim: true, recompile: false, rules: Rules::Engine, pof: false, cached: true }
    }
}

impl Options {
    fn compiling(&self) -> compile::CompileOptions {
        compile::CompileOptions { trim: self.trim, pof: self.pof, cached: self.cached }
    }
}

/// A robot as the game will have it.
#[derive(Clone, Debug)]
pub struct Built {
    /// What goes into files.
    pub model: StoredModel,
    /// Decoded from that model's bytes.
    pub program: Program,
    /// Its joint planes, in order of use.
    pub planes: Vec<JointPlane>,
}

impl Built {
    fn of(Compiled { model, program, .. }: Compiled, robot: &Robot) -> Self {
        Self { planes: compile::joint_planes(&program, robot), model, program }
    }
}

/// All that [`assess`] found.
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// None if nothing could be compiled. If any problem is an error, it may be looked at but not written.
    pub built: Option<Built>,
    /// The worst first.
    pub problems: Vec<Problem>,
    /// What it uses.
    pub budget: Budget,
    /// How right its draw order is.
    pub sorting: Option<Sorting>,
}

impl Assessment {
    /// The severity of the worst problem.
    pub fn worst(&self) -> Option<Severity> {
        self.problems.iter().map(|problem| problem.severity).max()
    }
}

/// Checks a robot and gives its model data: what it was read with if it is unedited, and otherwise compiled afresh.
pub fn assess(robot: &Robot, options: &Options, progress: &Progress) -> Result<Assessment, Cancelled> {
    progress.report("Checking", 0.0)?;
    let shape = shape_problems(robot);
    let mut assessment = match stored(robot) {
        None => compiled(robot, shape, options, progress)?,
        Some(mut stored) => {
            if options.recompile {
                let radius = &mut stored.model.polymodel.radius;
                *radius = Fix::at_least(robot.radius()).max(*radius);
            }
            let flaws = polygon_flaws_as_warnings(shape.clone());
            let is_sound = flaws == shape && engine::data_problems(robot, &stored).is_empty();
            let excesses = Excess::all(robot, &stored.model, &stored.facts, options);
            let kept = judged(robot, stored, flaws, options, progress)?;
            if options.recompile || excesses.iter().any(|&excess| excess.is_asked_for(robot)) {
                let fresh = compiled(robot, shape, options, progress)?;
                let is_safer = |built: &Built| {
                    model_data::decode(&built.model).is_ok_and(|(_, facts)| {
                        Excess::all(robot, &built.model, &facts, options).len() < excesses.len()
                    })
                };
                match (fresh.built.as_ref().is_some_and(is_safer) || options.recompile && !is_sound, options.recompile)
                {
                    (true, _) => fresh,
                    (false, true) => better_of(kept, fresh),
                    (false, false) => kept,
                }
            } else {
                kept
            }
        }
    };
    if options.rules == Rules::Polytron {
        polytron::apply(robot, &assessment.budget, assessment.built.as_ref(), &mut assessment.problems);
    }
    assessment.problems.sort_by_key(|problem| Reverse(problem.severity));
    Ok(assessment)
}

/// A fair order at once and unchecked, to show while [`assess`] is at work. None if there is nothing to wait for.
pub fn sketch(robot: &Robot, options: &Options, progress: &Progress) -> Option<Built> {
    if !options.recompile && import::is_unedited(robot) {
        return None;
    }
    Some(Built::of(compile::compile_quickly(robot, &options.compiling(), progress).ok()??, robot))
}

/// A robot's model data, if it can have any, without the time that the checks of [`assess`] take.
pub(crate) fn unchecked(robot: &Robot, options: &Options, progress: &Progress) -> Result<Option<Compiled>, Cancelled> {
    let is_within_budgets = |stored: &Compiled| {
        !Excess::all(robot, &stored.model, &stored.facts, options).iter().any(|excess| excess.is_asked_for(robot))
    };
    let kept = stored(robot).filter(|stored| !options.recompile && is_within_budgets(stored));
    match kept.map_or_else(|| compile::compile(robot, &options.compiling(), progress), Ok) {
        Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
        compiled => Ok(compiled.ok()),
    }
}

/// Whether a robot stands still, and yet would be compiled to an order that is not exact, for want of points.
pub(crate) fn misses_exact_order(robot: &Robot, options: &Options, progress: &Progress) -> Result<bool, Cancelled> {
    let is_sorted = robot.engine == Engine::Any && !robot.skeleton().is_animated() && !import::is_unedited(robot);
    match is_sorted.then(|| compile::has_exact_order(robot, &options.compiling(), progress)) {
        Some(Err(CompileError::Cancelled(cancelled))) => Err(cancelled),
        outcome => Ok(outcome == Some(Ok(false))),
    }
}

/// The robot's original model data, if that still draws it.
fn stored(robot: &Robot) -> Option<Compiled> {
    let original = robot.original.as_deref().filter(|_| import::is_unedited(robot))?;
    let mut model = compile::with_attachments(original.polymodel.clone(), robot);
    // A model that came without poses still has none that anyone knows of.
    model.poses.take_if(|_| original.poses.is_none() && !robot.skeleton().is_animated());
    let (program, facts) = model_data::decode(&model).ok()?;
    Some(Compiled { model, program, facts, problems: Vec::new() })
}

/// What the compiler would mend reaches the game when the model data is kept.
fn polygon_flaws_as_warnings(problems: Vec<Problem>) -> Vec<Problem> {
    let flaws = [problems::WARPED_POLYGON, problems::CONCAVE_POLYGON, problems::OVERSIZED_POLYGON];
    problems
        .into_iter()
        .map(|problem| if flaws.contains(&problem.kind) { problem.rated(Severity::Warning) } else { problem })
        .collect()
}

fn compiled(
    robot: &Robot,
    mut problems: Vec<Problem>,
    options: &Options,
    progress: &Progress,
) -> Result<Assessment, Cancelled> {
    match compile::compile(robot, &options.compiling(), progress) {
        Ok(compiled) => judged(robot, compiled, problems, options, progress),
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

fn judged(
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
    problems.extend(Excess::all(robot, model, facts, options).into_iter().filter_map(|it| it.problem(robot)));
    let (sorting, fault) = sorting::judge(program, robot, progress)?;
    problems.extend(compiled.problems.drain(..).chain(fault));
    Ok(Assessment { built: Some(Built::of(compiled, robot)), problems, budget, sorting: Some(sorting) })
}

/// Recompiling never makes a sound model worse, nor larger for nothing, however often it is done.
fn better_of(mut kept: Assessment, fresh: Assessment) -> Assessment {
    let wrong = |assessment: &Assessment| assessment.sorting.as_ref().map_or(f64::INFINITY, Sorting::mean_wrong_pct);
    let smaller = fresh.budget.bytes < kept.budget.bytes && wrong(&fresh) <= wrong(&kept) + SAME_PCT;
    let truer = wrong(&fresh) < WORTH_BYTES * wrong(&kept) - SAME_PCT;
    if fresh.worst() < Some(Severity::Error) && (smaller || truer) {
        return fresh;
    }
    kept.problems.push(
        problems::ORDER_KEPT
            .problem("Recompiling gave no better order and no fewer bytes, so the model data was kept."),
    );
    kept
}
