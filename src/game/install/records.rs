//! Fills in a robot's record, and makes sure that the game can run it.

use super::CustomFiles;
use crate::check::{self, InstalledRobot};
use crate::format::robot::RobotRecord;
use crate::game::{Game, Tables, problems};
use crate::model::{Robot, Stats, StoredModel, WeaponId};
use crate::report::{Problem, Severity, listed};

/// Gives a record the model's guns and these statistics, and says what it loses by that.
pub(super) fn fill_record(record: &mut RobotRecord, robot: &Robot, model: &StoredModel, stats: &Stats) -> Vec<Problem> {
    record.set_stats(stats);
    let mut report = Vec::from_iter(unarmed(robot, record));
    record.set_guns(&model.guns);
    // A second weapon that the user asked for is refused instead.
    if check::fires_on_every_frame(record) && stats.second_weapon.is_none() {
        record.set_stats(&Stats { second_weapon: Some(WeaponId(-1)), ..Stats::default() });
        let message = "A second weapon needs two guns, and the robot has one. It fires only the first weapon.";
        report.push(problems::NO_SECOND_WEAPON.problem(message));
    }
    report
}

/// What being without guns costs a robot that takes over this record.
fn unarmed(robot: &Robot, record: &RobotRecord) -> Option<Problem> {
    let losses = [
        (robot.skeleton().is_animated(), "the game will never play its poses"),
        (record.shoots(), "it has no muzzle to shoot from"),
    ];
    let losses: Vec<&str> = losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1).collect();
    (robot.guns.is_empty() && !losses.is_empty())
        .then(|| problems::NO_GUNS.problem(format!("The robot has no guns, so {}.", listed(losses))))
}

impl Tables {
    /// What would break the game in a robot's record, as far as these tables can tell.
    pub fn record_problems(&self, number: usize) -> Vec<Problem> {
        let Some(record) = self.robots.get(&number).filter(|record| record.model >= 0) else { return Vec::new() };
        let installed = InstalledRobot {
            number,
            record,
            joints: record.joint_slots().filter_map(|slot| self.joints.get(&slot).copied()).collect(),
            submodels: self.robot(number).map(|(_, slot)| self.models[&slot].submodel_count()),
            weapons: &self.surroundings.weapons,
        };
        installed.problems()
    }

    pub(super) fn check_record(&self, number: usize) -> Result<(), Box<Problem>> {
        let mut problems = self.record_problems(number).into_iter();
        problems.find(|problem| problem.severity == Severity::Error).map_or(Ok(()), |error| Err(error.into()))
    }
}

impl Game {
    /// The statistics as this game's record takes them.
    pub(super) fn usable_stats(&self, stats: &Stats) -> Result<Stats, Box<Problem>> {
        let refused =
            |faults| problems::BAD_STATISTIC.problem(format!("In the statistics, {}.", listed(faults))).into();
        self.resolve_stats(stats).map_err(refused)
    }
}

impl CustomFiles {
    /// Makes every empty list of joints start inside the game's table.
    pub fn mend_joint_lists(&mut self) {
        for number in Vec::from_iter(self.hxm.robots.iter().map(|(number, _)| number)) {
            let Some(mut record) = self.hxm.robots.get(number).cloned() else { continue };
            let lists = record.joint_lists.as_flattened_mut().iter_mut();
            lists.filter(|list| check::has_junk_offset(list)).for_each(|list| list.first = 0);
            self.hxm.robots.set(number, record);
        }
    }
}
