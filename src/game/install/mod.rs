//! Puts a robot into the game: in place of another through an HXM, or as a new one through a V-HAM.

mod add;
mod joints;
mod replace;
mod textures;

use std::collections::BTreeSet;

pub(super) use self::joints::JointPlan;
use super::{Edition, Game, Tables, kinds};
use crate::format::hxm::Hxm;
use crate::format::model_data;
use crate::format::pog::Pog;
use crate::format::robot::RobotRecord;
use crate::model::{Paint, Robot, Stats, limits};
use crate::report::{Problem, Remedy, listed};

/// What one level replaces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    /// Robots, joints, models and texture slots.
    pub hxm: Hxm,
    /// Bitmaps.
    pub pog: Pog,
}

/// Where a robot goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The robot to replace, or for a V-HAM the one to start from.
    pub robot: usize,
    /// Robots that may lose their joints or bitmaps to it, or change with it if they share its model.
    pub lenders: Vec<usize>,
    /// Whether to dither own images.
    pub dither: bool,
    /// Start from the game's own record of the robot, not from the one that the HXM already has.
    pub from_stock: bool,
}

/// Gives a robot that has no guns one on its body, at the very front.
pub fn arm(robot: &mut Robot) {
    if robot.guns.is_empty() {
        robot.guns.extend(crate::import::front_gun(robot));
    }
}

/// How many of the game's joint slots a robot's poses take.
pub fn joint_slots_of(robot: &Robot) -> usize {
    JointPlan::of_robot(robot).size()
}

/// Each slot at which `length` free ones in a row start.
fn runs(free: &BTreeSet<usize>, length: usize) -> impl DoubleEndedIterator<Item = usize> + '_ {
    free.iter().copied().filter(move |&first| (first..first + length).all(|slot| free.contains(&slot)))
}

impl Game {
    /// The collision radius that a robot keeps whatever replaces it, or why there is no such robot.
    pub fn radius_of(&self, robot: usize) -> Result<f64, String> {
        if !matches!(self.edition, Edition::Descent2 | Edition::Descent2Demo) {
            return Err(format!(
                "this needs the data of Descent 2, and found {}; name its folder with --game",
                self.edition
            ));
        }
        let missing = || {
            let numbers: Vec<usize> = self.robots().iter().map(|info| info.robot).collect();
            let run = |run: &[usize]| match run {
                [first, _, .., last] => vec![format!("{first} to {last}")],
                few => few.iter().map(usize::to_string).collect(),
            };
            let numbers = listed(numbers.chunk_by(|a, b| a + 1 == *b).flat_map(run));
            format!("{} has no robot {robot}; its robots are {numbers}", self.edition)
        };
        self.tables.robot(robot).map(|(_, slot)| self.tables.models[&slot].radius()).ok_or_else(missing)
    }

    /// The statistics as this game's record takes them.
    fn vet(&self, stats: &Stats) -> Result<Stats, Box<Problem>> {
        let refused = |faults| kinds::BAD_STATISTIC.problem(format!("In the statistics, {}.", listed(faults))).into();
        self.resolve_stats(stats).map_err(refused)
    }
}

/// Says so if a robot has poses and no gun. Writing it into a mission says more, but by then the posing is done.
pub fn unplayed_poses(robot: &Robot) -> Option<Problem> {
    let message = "The robot has no guns, so the game will never play its poses.";
    (robot.guns.is_empty() && robot.skeleton().is_animated())
        .then(|| kinds::NO_GUNS.problem(message).mended_by(Remedy::AddGun))
}

/// What being without guns costs a robot that takes over this record.
fn unarmed(robot: &Robot, record: &RobotRecord) -> Option<Problem> {
    let losses = [
        (robot.skeleton().is_animated(), "the game will never play its poses"),
        (record.shoots(), "it has no muzzle to shoot from"),
    ];
    let losses: Vec<&str> = losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1).collect();
    (robot.guns.is_empty() && !losses.is_empty()).then(|| {
        kinds::NO_GUNS.problem(format!("The robot has no guns, so {}. {}", listed(losses), kinds::NO_GUNS.advice))
    })
}

/// DOS keeps one table of flat colours for all models, and never checks it.
fn colour_overflow(tables: &Tables) -> Option<Problem> {
    let programs = tables.models.values().filter_map(|model| model_data::decode(&model.to_model(0)).ok());
    let paints = programs.flat_map(|(program, _)| program.polygons).map(|polygon| polygon.paint);
    let colours: BTreeSet<_> =
        paints.filter_map(|paint| if let Paint::Colour(rgb) = paint { Some(rgb) } else { None }).collect();
    let (found, limit) = (colours.len(), limits::COLOUR_TABLE);
    let message = format!("All models together now have {found} flat colours. DOS holds {limit}, and may crash.");
    (found > limit).then(|| kinds::COLOUR_TABLE.problem(message))
}
