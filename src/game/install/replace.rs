//! Replaces one robot in a level's HXM and POG, and leaves every other as it looks and moves.

use std::collections::BTreeSet;

use super::entries::place_textures;
use super::joints::{JointPlan, Placed};
use super::slots::LevelTables;
use super::textures::Claim;
use super::{CustomFiles, Room, Target, colour_overflow, fill_record, textures};
use crate::game::{Game, problems};
use crate::model::{Links, Robot, StoredModel};
use crate::report::{Problem, counted, either, listed};

impl Game {
    /// Returns `files` with the target replaced by `robot`, of which `model` is the compiled form, and what there is
    /// to say about that. Statistics that the robot does not set stay as the level has them. This game must not have
    /// the files over it.
    pub fn replace(
        &self,
        files: &CustomFiles,
        robot: &Robot,
        model: &StoredModel,
        target: &Target,
    ) -> Result<(CustomFiles, Vec<Problem>), Box<Problem>> {
        let tables = self.level_tables(files);
        let mut files = files.clone();
        let mut report = Vec::new();
        let no_robot = || problems::NO_ROOM.problem(format!("There is no robot {} to replace.", target.robot));
        let (_, slot) = self.tables.robot(target.robot).ok_or_else(no_robot)?;
        let stats = self.clone().with_hxm(&files.hxm).usable_stats(&robot.stats)?;
        let ignored = listed(stats.keys().into_iter().filter(|key| !self.reads_statistic(key)));
        let message = format!("{} does not read {ignored}.", self.edition);
        report.extend((!ignored.is_empty()).then(|| problems::IGNORED_STATISTIC.problem(message)));
        let twins = tables.sharers(target.robot, slot, &target.lenders);
        let twins = twins.map_err(|others| tables.shared_model(robot, target, slot, &others))?;
        let changed = [&[target.robot], &twins[..]].concat();
        let (lists, joints) = tables.place_joints(robot, &changed, &target.lenders, &mut files, &mut report)?;

        for &number in &changed {
            let mut record = tables.now.robots[&number].clone();
            let stats = if number == target.robot { stats.clone() } else { Default::default() };
            report.extend(fill_record(&mut record, robot, model, &stats));
            // DOS and older ports draw the stock slot, whatever the record says.
            (record.model, record.joint_lists) = (slot as i32, lists);
            files.hxm.robots.set(number, record);
        }
        let old_joints: BTreeSet<usize> = tables.now.robots[&target.robot].joint_slots().collect();
        files.hxm.joints.exchange(&Vec::from_iter(&old_joints - &tables.joints_of_all_but(&changed)), joints);

        let wanted = textures::wanted(self, robot, model.polymodel.texture_count.into(), target.dither, &mut report);
        // The simpler and dying models are those of the old robot.
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        model.polymodel.first_texture =
            place_textures(self, &mut files, &Claim::of_robot(slot, target), wanted, &mut report)? as u16;
        files.hxm.models.set(slot, self.entry_of(&model));

        let now = self.level_tables(&files).now;
        changed.iter().try_for_each(|&number| now.check_record(number))?;
        report.extend(colour_overflow(self, &now));
        Ok((files, report))
    }

    /// Whether the target and its lenders have slots for all of a robot's joints.
    pub fn has_joint_slots(&self, files: &CustomFiles, robot: &Robot, target: &Target) -> bool {
        let tables = self.level_tables(files);
        let own = [target.robot];
        let owners = [&own, &target.lenders[..]].concat();
        let released = tables.may_stand_still(&own, &target.lenders);
        JointPlan::of_robot(robot).place(tables.free_joints(&owners, &released)).is_some()
    }

    /// What the target and its lenders have left, in a level where it has been replaced.
    pub fn room_left(&self, files: &CustomFiles, target: &Target) -> Room {
        let tables = self.level_tables(files);
        let owners = [&[target.robot], &target.lenders[..]].concat();
        let released = &tables.may_stand_still(&[target.robot], &target.lenders)[1..];
        let run = tables.now.robot(target.robot).map_or(0..0, |(_, slot)| tables.now.models[&slot].texture_run());
        let shown = run.filter_map(|entry| tables.now.bitmap_at(entry));
        let own: BTreeSet<u16> = shown.filter(|&number| files.pog.bitmaps.get(number.into()).is_some()).collect();
        let bitmaps = self.bitmaps_to_replace(files, target).saturating_sub(own.len());
        Room { joints: tables.free_joints(&owners, released).len(), bitmaps }
    }
}

impl LevelTables<'_> {
    /// The `own` robots, and then the lenders that may be stopped. A custom robot lends only what it does not use.
    fn may_stand_still(&self, own: &[usize], lenders: &[usize]) -> Vec<usize> {
        let lenders = lenders.iter().filter(|lender| !own.contains(lender) && !self.has_custom_model(**lender));
        own.iter().chain(lenders).copied().collect()
    }

    /// Takes the `own` robots' slots first, then those that lenders do not use, and only then stops a lender's joints.
    fn place_joints(
        &self,
        robot: &Robot,
        own: &[usize],
        lenders: &[usize],
        files: &mut CustomFiles,
        report: &mut Vec<Problem>,
    ) -> Result<Placed, Box<Problem>> {
        let plan = JointPlan::of_robot(robot);
        let stoppable = self.may_stand_still(own, lenders);
        let all: Vec<usize> = own.iter().chain(lenders.iter().filter(|it| !own.contains(it))).copied().collect();
        let with_lenders = (own.len()..=stoppable.len()).map(|released| (&all[..], released));
        for (owners, released) in std::iter::once((own, own.len())).chain(with_lenders) {
            let Some(placed) = plan.place(self.free_joints(owners, &stoppable[..released])) else { continue };
            for &lender in &stoppable[own.len()..released] {
                let Some(mut record) = self.now.robots.get(&lender).cloned() else { continue };
                if placed.1.iter().any(|joint| record.joint_slots().any(|slot| slot == joint.0)) {
                    record.joint_lists = Default::default();
                    files.hxm.robots.set(lender, record);
                    let message = format!("Robot {lender} lent its joints, and no longer moves.");
                    report.push(problems::BORROWED.problem(message));
                }
            }
            return Ok(placed);
        }
        // The game never animates a robot without guns, so it needs no joints.
        if robot.guns.is_empty() {
            return Ok(Placed::default());
        }
        Err(self.too_few_joints(robot, plan.size(), &all, &stoppable).into())
    }

    fn shared_model(&self, robot: &Robot, target: &Target, slot: usize, others: &[String]) -> Problem {
        problems::SHARED_MODEL.problem(format!(
            "Robot {} shares model {slot} with {}, which would change too. {} Or make those robots lenders.",
            target.robot,
            listed(others),
            self.alternatives(robot)
        ))
    }

    fn alternatives(&self, robot: &Robot) -> String {
        let mut robots = self.robots_with_room(robot);
        robots.retain(|&number| !self.has_custom_model(number));
        match &robots[..] {
            [] => "No robot has room for it alone.".into(),
            robots => format!("It would fit in place of robot {}.", either(robots)),
        }
    }

    fn too_few_joints(&self, robot: &Robot, needed: usize, owners: &[usize], stoppable: &[usize]) -> Problem {
        let free = self.free_joints(owners, stoppable).len();
        let scattered = if free >= needed { ", in runs that are too short" } else { "" };
        let sentence = |list: String, start: &str, end: &str| {
            if list.is_empty() { list } else { format!(" {start} {list}{end}.") }
        };
        let custom = listed(owners.iter().filter(|owner| !stoppable.contains(owner)));
        let lenders = self.possible_lenders().into_iter().filter(|lender| !owners.contains(&lender.0));
        let lenders = listed(lenders.map(|(number, count)| format!("{number} ({count})")));
        problems::NO_ROOM.problem(format!(
            "The poses need {}, and robot {} has {free}{scattered}.{} {}{}",
            counted(needed, "joint slot"),
            listed(owners).replace(" and ", " with "),
            sentence(custom, "Robot", " is a custom robot, and keeps the joints that it uses"),
            self.alternatives(robot),
            sentence(lenders, "These robots could lend theirs:", "")
        ))
    }
}
