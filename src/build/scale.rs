//! The fifth stage: scales a robot to the collision radius of what it replaces, which DOS and older ports keep.

use super::fit::FittedRobot;
use super::pipeline::Pipeline;
use super::problems;
use crate::geometry::tolerance::SAME_RADIUS;
use crate::import;
use crate::model::{Fix, Replaced, Robot};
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

/// The collision radius of the game's model that a robot was read from, if the robot reaches as far as that model did.
/// The game's own models reach up to a tenth past their radius, so measuring an edited one would give it another.
pub(super) fn original_radius(robot: &Robot) -> Option<Fix> {
    let original = robot.original.as_ref()?;
    let reach = import::from_stored(crate::model::StoredModel::clone(original)).ok()?.radius();
    ((robot.radius() / reach - 1.0).abs() <= SAME_RADIUS).then_some(original.polymodel.radius)
}

fn scale_to(robot: &mut Robot, replaced: Replaced, wanted: f64) -> Option<Problem> {
    let is_near = |radius: f64| (radius / wanted - 1.0).abs() <= SAME_RADIUS;
    // A model of the game that goes back into a slot of its own size is already as large as it should be.
    let is_at_home = robot.original.as_ref().is_some_and(|model| is_near(model.polymodel.radius.to_f64()));
    let keep_size = robot.settings.keep_size || is_at_home;
    let radius = original_radius(robot).map_or_else(|| robot.radius(), Fix::to_f64);
    if is_near(radius) && keep_size || robot.radius() == 0.0 || wanted <= 0.0 {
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
