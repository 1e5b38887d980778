//! Turns a robot into model data that the game draws in the right order from every eye.
//!
//! The stages, none of which changes the robot itself:
//!
//! 1. `input`: split polygons that the game could not draw, and set their paint aside.
//! 2. `surface`: resolve overlaps in one plane, and remove buried surface.
//! 3. `order`: find joint planes, and an exact order for what never moves.
//! 4. `optimise`: where joints are loose or an exact order needs too many points, use the budget where it corrects most pixels.
//! 5. `write`: round, close T-junctions, and lay the records out.
//!
//! `orders` runs and caches stages 2 to 4, and `choose` takes the best result that is within the budgets.
//! `docs/compiler.md` explains the method. The result depends on the robot alone, not on timing or threads.

mod choose;
mod chunk_faces;
mod coarse_debris;
mod coplanar;
mod debris;
mod draw_tree;
mod face;
mod input;
mod merge;
mod motion;
mod optimise;
mod options;
mod order;
mod orders;
mod outcome;
mod paint;
mod planes;
pub mod problems;
mod record;
mod surface;
mod trim;
mod write;

use glam::DVec3;

use self::choose::OrderChooser;
pub(crate) use self::motion::joint_turns;
pub(crate) use self::optimise::USUAL_WRONG_PCT;
pub use self::options::CompileOptions;
pub use self::outcome::{CompileError, Compiled};
pub use self::planes::{JointPlane, joint_planes};
pub(crate) use self::record::with_attachments;
use crate::model::{Robot, limits};
use crate::report::Progress;

/// Trimming can remove points, so only a model with more points than this is refused before compiling.
const MOST_INPUT_POINTS: usize = 2 * limits::POINTS;
/// A surface with that many points needs fewer polygons than this.
const MOST_INPUT_POLYGONS: usize = 4 * MOST_INPUT_POINTS;

/// Compiles a robot. Cuts never take it past its [`point_budget`](Robot::point_budget) or the game's limit. Its debris
/// has few enough points for DOS to spawn it, unless its settings leave that whole or a POF has no room for it.
pub fn compile(robot: &Robot, options: &CompileOptions, progress: &Progress) -> Result<Compiled, CompileError> {
    check_input(robot)?;
    OrderChooser::new(robot, options, progress)?.best()
}

/// Compiles with an approximate order and no cuts, to show while [`compile`] runs. None if the full order is cached
/// already.
pub(crate) fn compile_quickly(
    robot: &Robot,
    options: &CompileOptions,
    progress: &Progress,
) -> Result<Option<Compiled>, CompileError> {
    check_input(robot)?;
    let chooser = OrderChooser::new(robot, options, progress)?;
    (!chooser.orders.is_solved()).then(|| chooser.quick()).transpose()
}

/// Whether the point budget allows an exact order among the faces that never move. The order is cached for [`compile`].
pub(crate) fn has_exact_order(
    robot: &Robot,
    options: &CompileOptions,
    progress: &Progress,
) -> Result<bool, CompileError> {
    check_input(robot)?;
    Ok(OrderChooser::new(robot, options, progress)?.orders.exact(progress)?.is_some())
}

fn check_input(robot: &Robot) -> Result<(), CompileError> {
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
    } else if robot.points().count() > MOST_INPUT_POINTS || polygons > MOST_INPUT_POLYGONS {
        Err(CompileError::TooLarge)
    } else {
        Ok(())
    }
}
