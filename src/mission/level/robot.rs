//! Replaces one robot in a level's HXM and POG, and leaves every other as it looks and moves.

use std::collections::BTreeSet;

use serde::Serialize;

use super::bitmaps::BitmapOwners;
use super::robot_record::{check_record, fill_record, usable_stats};
use super::state::Level;
use super::textures::wanted_textures;
use crate::build::{self, CompiledRobot};
use crate::game::JointPlan;
use crate::mission::problems;
use crate::model::{Links, Robot, Stats, StoredModel};
use crate::report::{Problem, counted, either, listed};

/// How much more a model could take in its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Room {
    /// Joint slots.
    pub joints: usize,
    /// Bitmap numbers for own images.
    pub bitmaps: usize,
}

impl Level {
    /// Returns the level with robot `number` replaced, and the notes on that. `lenders` may lose their joints or
    /// bitmaps, or change with it if they share its model. Statistics that the robot does not set stay as they are.
    pub(in crate::mission) fn replace_robot(
        &self,
        compiled: &CompiledRobot,
        number: usize,
        lenders: &[usize],
    ) -> Result<(Self, Vec<Problem>), Box<Problem>> {
        let CompiledRobot { robot, model, .. } = compiled;
        let no_robot = || problems::NO_ROOM.problem(format!("There is no robot {number} to replace."));
        let (_, slot) = self.stock().robot(number).ok_or_else(no_robot)?;
        let (stats, mut notes) = self.resolved(&robot.stats)?;
        // A robot that gets a model of its own cannot also change with this one.
        let may_change = Vec::from_iter(lenders.iter().copied().filter(|it| !self.replaced_robots.contains(it)));
        let sharing = self.robots_sharing_model(number, slot, &may_change);
        let sharing = sharing.map_err(|others| self.shared_model_error(robot, number, slot, &others))?;
        let replaced = [&[number], &sharing[..]].concat();
        let joints = self.allocate_joints(robot, &replaced, lenders);
        let joints = joints.ok_or_else(|| self.too_few_joints_error(robot, &replaced, lenders))?;

        notes.extend(self.stopped_lenders_note(&joints.stopped_lenders));

        let mut level = self.clone();
        level.edit(|files| {
            for &lender in &joints.stopped_lenders {
                let mut record = self.tables.robots[&lender].clone();
                record.joint_lists = Default::default();
                files.hxm.robots.set(lender, record);
            }
            for &changed in &replaced {
                let mut record = self.tables.robots[&changed].clone();
                let stats = if changed == number { stats.clone() } else { Default::default() };
                notes.extend(fill_record(&mut record, compiled, &stats));
                // DOS and older ports draw the stock robot's model slot, whatever the record says.
                record.model = slot as i32;
                record.joint_lists = joints.placed.lists;
                files.hxm.robots.set(changed, record);
            }
            let old_joints: BTreeSet<usize> = self.tables.robots[&number].joint_slots().collect();
            let vacated = Vec::from_iter(&old_joints - &self.joints_used_except_by(&replaced));
            files.hxm.joints.exchange(&vacated, joints.placed.joints);
        });

        let wanted = wanted_textures(&self.game, robot, model.polymodel.texture_count.into(), &mut notes);
        // The simpler and dying models that the slot links to have the old robot's shape.
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        let owners = BitmapOwners::of_robot(slot, number, lenders);
        model.polymodel.first_texture = level.place_textures(&owners, wanted, &mut notes)? as u16;
        level.edit(|files| files.hxm.models.set(slot, self.stored_form(&model)));

        replaced.iter().try_for_each(|&changed| check_record(&level.tables, changed))?;
        Ok((level, notes))
    }

    /// Returns the level with these statistics for robot `number`, which keeps its model, and the notes on that.
    pub(in crate::mission) fn with_statistics(
        &self,
        number: usize,
        stats: &Stats,
    ) -> Result<(Self, Vec<Problem>), Box<Problem>> {
        let (stats, notes) = self.resolved(stats)?;
        let mut record = self.tables.robots[&number].clone();
        record.set_stats(&stats);
        let mut level = self.clone();
        level.edit(|files| files.hxm.robots.set(number, record));
        // A fault that the record had already is not the fault of these statistics.
        if check_record(&self.tables, number).is_ok() {
            check_record(&level.tables, number)?;
        }
        Ok((level, notes))
    }

    /// The statistics with this level's numbers for their names, and a warning about any that the game does not read.
    fn resolved(&self, stats: &Stats) -> Result<(Stats, Vec<Problem>), Box<Problem>> {
        let stats = usable_stats(&self.game, stats)?;
        let ignored = listed(stats.keys().into_iter().filter(|key| !self.game.reads_statistic(key)));
        let warning = || problems::IGNORED_STATISTIC.problem(format!("{} does not read {ignored}.", self.game.edition));
        Ok((stats, Vec::from_iter((!ignored.is_empty()).then(warning))))
    }

    fn stopped_lenders_note(&self, stopped: &[usize]) -> Option<Problem> {
        let message = match Vec::from_iter(stopped.iter().filter(|it| !self.replaced_robots.contains(it)))[..] {
            [] => return None,
            [lender] => format!("Robot {lender} lent its joints, and no longer moves."),
            ref lenders => format!("Robots {} lent their joints, and no longer move.", listed(lenders)),
        };
        Some(build::problems::BORROWED.problem(message))
    }

    /// How many own images a robot may have in place of robot `number`.
    pub fn bitmaps_for_robot(&self, number: usize, lenders: &[usize]) -> usize {
        let Some((_, slot)) = self.stock().robot(number) else { return 0 };
        self.room_for_images(&BitmapOwners::of_robot(slot, number, lenders))
    }

    /// What robot `number` and its lenders have left, now that it has been replaced.
    pub(in crate::mission) fn room_left(&self, number: usize, lenders: &[usize]) -> Room {
        let owners = [&[number], lenders].concat();
        let released = &self.robots_that_may_stop(&[number], lenders)[1..];
        let run = self.tables.robot(number).map_or(0..0, |(_, slot)| self.tables.models[&slot].texture_run());
        let shown = run.filter_map(|entry| self.tables.bitmap_at(entry));
        let own: BTreeSet<u16> =
            shown.filter(|&bitmap| self.files().pog.bitmaps.get(bitmap.into()).is_some()).collect();
        let bitmaps = self.bitmaps_for_robot(number, lenders).saturating_sub(own.len());
        Room { joints: self.free_joints(&owners, released).len(), bitmaps }
    }

    fn shared_model_error(&self, robot: &Robot, number: usize, slot: usize, others: &[String]) -> Problem {
        problems::SHARED_MODEL.problem(format!(
            "Robot {number} shares model {slot} with {}, which would change too. {} Or make those robots lenders.",
            listed(others),
            self.other_slots_sentence(robot)
        ))
    }

    fn other_slots_sentence(&self, robot: &Robot) -> String {
        let mut robots = self.robots_with_room(robot);
        robots.retain(|&number| !self.has_custom_model(number) && !self.replaced_robots.contains(&number));
        match &robots[..] {
            [] => "No robot has room for it alone.".into(),
            robots => format!("It would fit in place of robot {}.", either(robots)),
        }
    }

    fn too_few_joints_error(&self, robot: &Robot, replaced: &[usize], lenders: &[usize]) -> Problem {
        let needed = JointPlan::of_robot(robot).size();
        let owners = Vec::from_iter(replaced.iter().chain(lenders.iter().filter(|it| !replaced.contains(it))).copied());
        let stoppable = self.robots_that_may_stop(replaced, lenders);
        let free = self.free_joints(&owners, &stoppable).len();
        let scattered = if free >= needed { ", in runs that are too short" } else { "" };
        let holders = match owners[..] {
            [only] => format!("robot {only} has"),
            _ => format!("robots {} together have", listed(&owners)),
        };
        let mut message = format!("The poses need {}, and {holders} {free}{scattered}.", counted(needed, "joint slot"));
        match Vec::from_iter(owners.iter().filter(|owner| !stoppable.contains(owner)))[..] {
            [] => {}
            [custom] => message += &format!(" Robot {custom} is a custom robot, and keeps the joints that it uses."),
            ref custom => {
                message += &format!(" Robots {} are custom robots, and keep the joints that they use.", listed(custom));
            }
        }
        message += &format!(" {}", self.other_slots_sentence(robot));
        let is_taken = |lender: &usize| owners.contains(lender) || self.replaced_robots.contains(lender);
        let offers = self.possible_lenders().into_iter().filter(|(lender, _)| !is_taken(lender));
        let offers = listed(offers.map(|(lender, count)| format!("{lender} ({count})")));
        if !offers.is_empty() {
            message += &format!(" These robots could lend theirs: {offers}.");
        }
        problems::NO_ROOM.problem(message)
    }
}
