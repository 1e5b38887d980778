//! What makes a robot's record break the game, whatever its model looks like.

use std::collections::BTreeSet;

use super::problems;
use crate::format::robot::{JointList, JointRecord, RobotRecord};
use crate::format::weapon::Weapon;
use crate::report::{Problem, counted, listed};

/// The size of the game's table of joints.
const JOINT_SLOTS: i16 = 1600;

/// A robot's record, with what it refers to as far as that is at hand.
pub struct InstalledRobot<'a> {
    /// Its number.
    pub number: usize,
    /// Its record.
    pub record: &'a RobotRecord,
    /// The joints that its lists name.
    pub joints: Vec<JointRecord>,
    /// How many submodels its model has.
    pub submodels: Option<usize>,
    /// The game's weapons, or none if there is no game.
    pub weapons: &'a [Weapon],
}

impl InstalledRobot<'_> {
    /// All that is wrong with it.
    pub fn problems(&self) -> Vec<Problem> {
        let number = self.number;
        let record = self.record;
        let mut problems = self.missing_submodels();
        problems.extend(self.empty_weapons());
        if fires_on_every_frame(record) {
            let guns = counted(record.gun_count.into(), "gun");
            let message = format!("Robot {number} has a second weapon and {guns}, so it would fire on every frame.");
            problems.push(problems::ENDLESS_FIRE.problem(message));
        }
        if let Some(list) = record.joint_lists.as_flattened().iter().find(|list| has_junk_offset(list)) {
            let message = format!("An empty joint list of robot {number} starts at slot {}.", list.first);
            problems.push(problems::JUNK_JOINT_LIST.problem(message));
        }
        problems
    }

    fn missing_submodels(&self) -> Vec<Problem> {
        let Some(count) = self.submodels else { return Vec::new() };
        let guns = self.record.gun_submodels.iter().take(self.record.gun_count.into()).enumerate();
        let guns = guns.filter(|gun| usize::from(*gun.1) >= count);
        let guns = guns.map(|(gun, submodel)| format!("gun {gun} is on submodel {submodel}"));
        let turned = self.joints.iter().map(|joint| joint.submodel);
        let turned: BTreeSet<i16> = turned.filter(|&submodel| !(0..count as i16).contains(&submodel)).collect();
        let joints = (!turned.is_empty()).then(|| format!("joints turn submodel {}", listed(turned)));
        let number = self.number;
        let count = counted(count, "submodel");
        let problem = |fault| format!("In robot {number}, {fault}, but its model has {count}.");
        guns.chain(joints).map(|fault| problems::MISSING_SUBMODEL.problem(problem(fault))).collect()
    }

    fn empty_weapons(&self) -> Vec<Problem> {
        let stats = self.record.stats();
        let fires = self.record.shoots() && !self.weapons.is_empty();
        let weapons = [stats.weapon, stats.second_weapon].into_iter().filter_map(|weapon| weapon?.number());
        let is_empty = |weapon: &usize| fires && self.weapons.get(*weapon).is_none_or(|it| *it == Weapon::Empty);
        let message =
            |weapon| format!("Robot {} fires weapon {weapon}, which is empty and ends the game.", self.number);
        weapons.filter(is_empty).map(|weapon| problems::EMPTY_WEAPON.problem(message(weapon))).collect()
    }
}

/// Whether a robot has a second weapon and one gun. The game restarts the timer between shots only when a gun other
/// than the first fires, so such a robot never pauses.
pub fn fires_on_every_frame(record: &RobotRecord) -> bool {
    record.shoots()
        && record.gun_count == 1
        && record.stats().second_weapon.is_some_and(|weapon| weapon.number().is_some())
}

/// Whether an empty list starts outside the table of joints. Newer builds of DXX-Rebirth check that, and stop.
pub fn has_junk_offset(list: &JointList) -> bool {
    list.count == 0 && !(0..JOINT_SLOTS).contains(&list.first)
}
