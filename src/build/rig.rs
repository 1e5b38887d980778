//! The second stage: settles a robot's guns and joints.

use super::error::BuildError;
use super::pipeline::{Pipeline, Slot};
use super::problems;
use super::textures::TexturedRobot;
use crate::edit::{self, Draft, ops};
use crate::game::Game;
use crate::model::{Replaced, Rigging, Robot};
use crate::report::{Problem, Unusable};
use crate::{check, import};

/// A robot with the guns and joints that it will have in the game.
#[derive(Clone, Debug)]
pub struct RiggedRobot {
    pub(super) robot: Robot,
    pub(super) problems: Vec<Problem>,
}

pub(super) fn run(TexturedRobot { mut robot }: TexturedRobot, pipeline: &Pipeline) -> Result<RiggedRobot, BuildError> {
    if std::mem::take(&mut robot.settings.add_gun) && robot.guns.is_empty() {
        robot.guns.extend(import::front_gun(&robot));
    }
    if std::mem::take(&mut robot.settings.seat_joints) {
        robot = with_seated_joints(robot)?;
    }
    let mut problems = Vec::new();
    if let Some(Slot { replaces, has_joint_slots: Some(has_joint_slots), .. }) = pipeline.slot() {
        if let Some((Replaced::Robot(number), _)) = replaces {
            problems.extend(inherit_guns_and_poses(&mut robot, pipeline.game, number));
        }
        if robot.rigging != Rigging::Authored {
            problems.extend(import::find_guns(&mut robot));
        }
        if robot.rigging == Rigging::Derived {
            problems.extend(import::fold_joints(&mut robot, has_joint_slots));
        }
    }
    Ok(RiggedRobot { robot, problems })
}

fn with_seated_joints(robot: Robot) -> Result<Robot, Unusable> {
    let limbs = check::sunken_joints(&robot);
    if limbs.is_empty() {
        return Ok(robot);
    }
    let seated = Draft::run(&edit::State::new(robot), &Default::default(), |draft| ops::seat_joints(draft, &limbs));
    Ok(seated.map_err(|refusal| refusal.to_string())?.robot)
}

/// A POL holds no guns or poses. If it has the same tree and size as the stock robot that it replaces, it was made
/// from that robot, whose guns and poses therefore still suit it.
fn inherit_guns_and_poses(robot: &mut Robot, game: &Game, number: usize) -> Option<Problem> {
    let is_bare = robot.original.as_ref()?.poses.is_none() && robot.guns.is_empty() && !robot.skeleton().is_animated();
    let stock = import::from_stored(game.tables.robot_model(number)?).ok()?;
    let tree =
        |robot: &Robot| robot.submodels.iter().map(|part| (part.joint.parent, part.joint.pivot)).collect::<Vec<_>>();
    if !is_bare || tree(robot) != tree(&stock) || robot.bounds() != stock.bounds() {
        return None;
    }
    robot.guns = stock.guns;
    for (part, stock_part) in robot.submodels.iter_mut().zip(&stock.submodels) {
        part.joint.poses = stock_part.joint.poses;
    }
    let message = format!("The model has robot {number}'s shape, so it keeps that robot's guns and poses.");
    Some(problems::BORROWED.problem(message))
}
