//! Turns a robot into model data that the game draws in the right order from every eye.
//!
//! The stages, none of which changes the robot itself:
//!
//! 1. `input`: split polygons that the game could not draw, and set their paint aside.
//! 2. `surface`: settle overlaps in one plane, and remove buried surface.
//! 3. `order`: find joint planes, and an exact order for what never moves.
//! 4. `optimise`: where joints are loose or an exact order is too dear, spend the budget on the most pixels.
//! 5. `write`: round, close T-junctions, and lay the records out.
//!
//! `orders` runs and remembers the middle three, and `choose` takes the best result that is within the budgets.
//! `docs/compiler.md` explains the method. The result depends on the robot alone, not on timing or threads.

mod choose;
mod debris;
mod face;
mod flush;
mod input;
mod lump;
mod merge;
mod motion;
mod optimise;
mod order;
mod orders;
mod paint;
mod planes;
pub mod problems;
mod record;
mod script;
mod surface;
mod trim;
mod write;

use glam::DVec3;

use self::choose::Chooser;
pub use self::motion::joint_turns;
pub use self::planes::{JointPlane, joint_planes};
pub(crate) use self::record::with_attachments;
use crate::format::model_data::DataFacts;
use crate::model::{Program, Robot, StoredModel, limits};
use crate::report::{Cancelled, Problem, Progress};

/// The median share of wrong pixels among the game's own robots, in percent.
pub(crate) const USUAL_WRONG_PCT: f64 = 0.35;
/// Trimming can remove points, so a model is refused unseen only if it is this far over.
const HOPELESS_POINTS: usize = 2 * limits::POINTS;
/// More than a model with that many points has any use for.
const HOPELESS_POLYGONS: usize = 4 * HOPELESS_POINTS;

/// How to compile. The budget of points and the engine are the robot's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Leave out surface that is buried in every pose.
    pub trim: bool,
    /// Give up cuts and planes to keep a POF of it within [`limits::POF_BYTES`], if that can.
    pub pof: bool,
    /// Use the order found earlier in this process for the same geometry and poses. The result is the same.
    pub cached: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { trim: true, pof: false, cached: true }
    }
}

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
    /// An exact order would take it far past that limit. [`compile`] settles for less instead.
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

/// Compiles a robot. Cuts never take it past its [`point_budget`](Robot::point_budget) or the game's limit, nor its
/// debris past what DOS can spawn if it is modelled within that.
pub fn compile(robot: &Robot, options: &Options, progress: &Progress) -> Result<Compiled, CompileError> {
    refuse_the_hopeless(robot)?;
    Chooser::new(robot, options, progress)?.best()
}

/// A fair order with no cuts, to show while [`compile`] is at work. None if that has its order already.
pub fn sketch(robot: &Robot, options: &Options, progress: &Progress) -> Result<Option<Compiled>, CompileError> {
    refuse_the_hopeless(robot)?;
    let chooser = Chooser::new(robot, options, progress)?;
    (!chooser.orders.is_solved()).then(|| chooser.quick()).transpose()
}

/// Whether there are points enough to put what never moves in an exact order. [`compile`] then finds that work done.
pub(crate) fn has_exact_order(robot: &Robot, options: &Options, progress: &Progress) -> Result<bool, CompileError> {
    refuse_the_hopeless(robot)?;
    Ok(Chooser::new(robot, options, progress)?.orders.exact(progress)?.is_some())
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
