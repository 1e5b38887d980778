//! Turns a robot into model data that the game draws in the right order from every eye.
//!
//! The stages, none of which changes the robot itself:
//!
//! 1. `lump`: split polygons that the game could not draw.
//! 2. `flush` and `trim`: settle overlaps in one plane, and remove buried surface.
//! 3. `order`: find the draw order, cutting faces where it must.
//! 4. `retouch`: round joints that turn, move single faces to where they are wrong least often.
//! 5. `write`: round, and lay the records out.
//!
//! `docs/compiler.md` explains the method. The result depends on the robot alone, not on timing or threads.

mod face;
mod flush;
pub mod kinds;
mod lump;
mod merge;
mod motion;
mod order;
mod planes;
mod record;
mod retouch;
mod script;
mod spots;
mod surface;
mod trim;
mod write;

use std::collections::HashSet;

use glam::DVec3;

use self::face::{Face, points_of};
use self::motion::Motion;
pub use self::planes::{JointPlane, joint_planes};
pub(crate) use self::record::with_attachments;
use self::script::Script;
use crate::format::model_data::{self, DataFacts};
use crate::model::{FixVec, Program, Robot, StoredModel, limits};
use crate::report::{Cancelled, Problem, Progress};

/// Trimming can remove points, so a model is refused unseen only if it is this far over.
const HOPELESS_POINTS: usize = 2 * limits::POINTS;
/// More than a model with that many points has any use for.
const HOPELESS_POLYGONS: usize = 4 * HOPELESS_POINTS;
/// What it is worth to put right one percent of the pixels round moving joints. The later figures are for models
/// that the first leaves with too many points.
const BYTES_PER_PERCENT: [f64; 3] = [60_000.0, 5_000.0, 500.0];

/// Why a robot could not be compiled at all. Limits that it merely ends up past are for the checks to find.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// No polygon has an area.
    #[error("there is nothing to draw")]
    Empty,
    /// More than [`limits::SUBMODELS`].
    #[error("there are too many submodels")]
    TooManySubmodels,
    /// Some coordinate is not a number, or is past what 16.16 holds.
    #[error("a coordinate is out of range")]
    OutOfRange,
    /// It is past the limit on points before any cutting.
    #[error("there are too many points or polygons")]
    TooLarge,
    /// Sorting it would take it far past that limit.
    #[error("sorting would need too many cuts")]
    TooTangled,
    /// Someone asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A compiled robot.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// What goes into files.
    pub model: StoredModel,
    /// Its model data, decoded again.
    pub program: Program,
    /// What the engine's rules ask about that data.
    pub facts: DataFacts,
    /// What the compiler did that the modeller should know of.
    pub problems: Vec<Problem>,
}

/// Compiles a robot. With `trim`, surface that is buried in every pose is left out.
pub fn compile(robot: &Robot, trim: bool, progress: &Progress) -> Result<Compiled, CompileError> {
    let Draft { motion, script, compiled } = draft(robot, trim, progress)?;
    // A level may already have a generator that spawns a model of the game.
    let spawnable = robot.original.as_ref().map(|_| limits::SPAWNED_POINTS);
    let budgets = [robot.point_budget, spawnable, Some(limits::POINTS)].into_iter().flatten();
    let spare_points = budgets.filter_map(|budget| budget.checked_sub(compiled.facts.point_count)).min();
    let Some(spare_points) = spare_points.filter(|_| motion.skeleton.is_animated()) else { return Ok(compiled) };
    let script = retouch::retouch(script, robot, &motion, spare_points, progress)?;
    // Moved faces need long jumps, and there may be no room to relay them all.
    let retouched = written(&script, robot, &motion, compiled.problems.clone()).ok();
    Ok(retouched.filter(|retouched| retouched.facts.point_count <= limits::POINTS).unwrap_or(compiled))
}

/// The points that a robot compiles to when it makes only the cuts that it cannot do without.
pub fn needed_points(robot: &Robot, trim: bool, progress: &Progress) -> Result<usize, CompileError> {
    Ok(draft(robot, trim, progress)?.compiled.facts.point_count)
}

/// A robot before it is retouched, which only spends the points that are left over.
struct Draft {
    motion: Motion,
    script: Script,
    compiled: Compiled,
}

fn draft(robot: &Robot, trim: bool, progress: &Progress) -> Result<Draft, CompileError> {
    refuse_the_hopeless(robot)?;
    let motion = Motion::of(robot);
    let mut problems = Vec::new();
    let faces = surface::surface(robot, &motion, trim, progress, &mut problems)?;
    if faces.iter().all(Vec::is_empty) {
        return Err(CompileError::Empty);
    }
    // Sorting only adds points, so a model that was over the limit, and still is after trimming, is refused at once.
    let distinct_points = |part: &Vec<Face>| points_of(part).map(FixVec::nearest).collect::<HashSet<_>>().len();
    if robot.points().count().min(faces.iter().map(distinct_points).sum()) > limits::POINTS {
        return Err(CompileError::TooLarge);
    }
    let attempt = |bytes_per_percent: f64| -> Result<(Script, Compiled), CompileError> {
        let mut problems = problems.clone();
        let tree = order::order(robot, &faces, &motion, bytes_per_percent, progress, &mut problems)?;
        let script = Script::of(tree, &motion.skeleton);
        written(&script, robot, &motion, problems).map(|compiled| (script, compiled))
    };
    let (mut script, mut compiled) = attempt(BYTES_PER_PERCENT[0])?;
    if motion.skeleton.ids().any(|joint| !motion.is_fixed(joint)) {
        for &thriftier in &BYTES_PER_PERCENT[1..] {
            if compiled.facts.point_count > limits::POINTS {
                (script, compiled) = attempt(thriftier)?;
            }
        }
    }
    Ok(Draft { motion, script, compiled })
}

fn written(script: &Script, robot: &Robot, motion: &Motion, problems: Vec<Problem>) -> Result<Compiled, CompileError> {
    let mut model = with_attachments(write::polymodel(script, &motion.skeleton, robot.tolerance())?, robot);
    let (program, facts) = model_data::decode(&model).map_err(|_| CompileError::TooTangled)?;
    record::record_joint_planes(&mut model.polymodel, &program, robot);
    Ok(Compiled { model, program, facts, problems })
}

fn refuse_the_hopeless(robot: &Robot) -> Result<(), CompileError> {
    let pivots = robot.submodels.iter().map(|submodel| submodel.joint.pivot);
    // Half the range, since a point is stored relative to its pivot.
    let in_range = |point: DVec3| point.length() <= limits::COORDINATE / 2.0;
    let polygons: usize = robot.submodels.iter().map(|submodel| submodel.polygon_count()).sum();
    if polygons == 0 {
        Err(CompileError::Empty)
    } else if robot.submodels.len() > limits::SUBMODELS {
        Err(CompileError::TooManySubmodels)
    } else if !robot.points().chain(pivots).chain(robot.guns.iter().map(|gun| gun.position)).all(in_range) {
        Err(CompileError::OutOfRange)
    } else if robot.points().count() > HOPELESS_POINTS || polygons > HOPELESS_POLYGONS {
        Err(CompileError::TooLarge)
    } else {
        Ok(())
    }
}
