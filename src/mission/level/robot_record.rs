//! Fills in a robot's record, and makes sure that the game can run it.

use crate::build::CompiledRobot;
use crate::check;
use crate::format::robot::RobotRecord;
use crate::game::{CustomFiles, Game, Tables};
use crate::mission::problems;
use crate::model::{Robot, Stats, WeaponId};
use crate::report::{Problem, Severity, listed};

/// Gives a record the compiled robot's guns and these statistics, and returns warnings about what it loses by that.
pub(super) fn fill_record(record: &mut RobotRecord, compiled: &CompiledRobot, stats: &Stats) -> Vec<Problem> {
    record.set_stats(stats);
    let mut warnings = Vec::from_iter(no_guns_warning(&compiled.robot, record));
    record.set_guns(&compiled.model.guns);
    // Only an inherited second weapon is taken away. One that the user asked for is refused by `check_record`.
    if check::fires_on_every_frame(record) && stats.second_weapon.is_none() {
        record.set_stats(&Stats { second_weapon: Some(WeaponId::Number(-1)), ..Stats::default() });
        let message = "A second weapon needs two guns, and the robot has one. It fires only the first weapon.";
        warnings.push(problems::NO_SECOND_WEAPON.problem(message));
    }
    warnings
}

/// Says what a robot that takes over this record loses by having no guns.
fn no_guns_warning(robot: &Robot, record: &RobotRecord) -> Option<Problem> {
    let losses = [
        robot.skeleton().is_animated().then_some("the game will never play its poses"),
        record.shoots().then_some("it has no muzzle to shoot from"),
    ];
    let losses = listed(losses.into_iter().flatten());
    (robot.guns.is_empty() && !losses.is_empty())
        .then(|| check::problems::NO_GUNS.problem(format!("The robot has no guns, so {losses}.")))
}

/// Fails with the first fault in a robot's record that would break the game.
pub(super) fn check_record(tables: &Tables, number: usize) -> Result<(), Box<Problem>> {
    let mut found = tables.record_problems(number).into_iter();
    found.find(|problem| problem.severity == Severity::Error).map_or(Ok(()), |error| Err(error.into()))
}

/// The statistics with every name turned into this game's number for it.
pub(super) fn usable_stats(game: &Game, stats: &Stats) -> Result<Stats, Box<Problem>> {
    let refusal = |faults| problems::BAD_STATISTIC.problem(format!("In the statistics, {}.", listed(faults))).into();
    game.resolve_stats(stats).map_err(refusal)
}

/// Makes every empty list of joints start inside the game's table, because some ports stop on one that does not.
pub(in crate::mission) fn mend_joint_lists(files: &mut CustomFiles) {
    for number in Vec::from_iter(files.hxm.robots.iter().map(|(number, _)| number)) {
        let Some(mut record) = files.hxm.robots.get(number).cloned() else { continue };
        let lists = record.joint_lists.as_flattened_mut().iter_mut();
        lists.filter(|list| check::has_junk_offset(list)).for_each(|list| list.first = 0);
        files.hxm.robots.set(number, record);
    }
}
