//! The fourth stage: scales a robot to the collision radius of what it replaces, which DOS and older ports keep.

use super::fit::FittedRobot;
use super::pipeline::Pipeline;
use super::problems;
use crate::geometry::tolerance::SAME_RADIUS;
use crate::import;
use crate::model::{Replaced, Robot};
use crate::report::Problem;

/// A fitted robot in the size that it will have in the game.
#[derive(Clone, Debug)]
pub struct ScaledRobot(pub(super) FittedRobot);

pub(super) fn run(mut fitted: FittedRobot, pipeline: &Pipeline) -> ScaledRobot {
    if let Some((replaced, model)) = pipeline.slot().and_then(|slot| slot.replaces) {
        let stock_radius = pipeline.game.tables.models[&model].radius();
        fitted.problems.extend(scale_to(&mut fitted.robot, replaced, stock_radius));
    }
    ScaledRobot(fitted)
}

fn scale_to(robot: &mut Robot, replaced: Replaced, wanted: f64) -> Option<Problem> {
    let keep_size = robot.settings.keep_size;
    let unedited = robot.original.as_ref().filter(|_| import::is_unedited(robot));
    let radius = unedited.map_or_else(|| robot.radius(), |model| model.polymodel.radius.to_f64());
    let is_near = (radius / wanted - 1.0).abs() <= SAME_RADIUS;
    // Scaling a stock model by a hair would cost it its original model data.
    if is_near && (keep_size || unedited.is_some()) || robot.radius() == 0.0 || wanted <= 0.0 {
        return None;
    }
    if keep_size {
        return Some(problems::RADIUS_MISMATCH.problem(describe_mismatch(replaced, radius, wanted)));
    }
    let factor = wanted / robot.radius();
    robot.scale(factor);
    let message = format!("Scaled by {factor:.3} to fit {replaced}'s collision radius of {wanted:.2}.");
    Some(problems::FITTED_RADIUS.problem(message))
}

fn describe_mismatch(replaced: Replaced, radius: f64, wanted: f64) -> String {
    let engines = match replaced {
        Replaced::Robot(_) => "DOS and older ports",
        Replaced::Reactor(_) | Replaced::Ship => "the game",
        _ => return format!("The radius is {radius:.2} instead of {wanted:.2}, which changes what {replaced} hits."),
    };
    format!("The radius is {radius:.2}, but {engines} will collide with {replaced}'s own radius of {wanted:.2}.")
}
