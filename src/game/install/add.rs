//! Adds a robot to a mission's V-HAM.

use super::joints::JointPlan;
use super::textures::{self, Want, shortage};
use super::{Target, colour_overflow, unarmed};
use crate::format::ModelEntry;
use crate::format::pog::Pog;
use crate::format::robot::RobotRecord;
use crate::format::vham::{VHam, slots};
use crate::game::{Edition, Game, kinds};
use crate::model::{Links, Robot, StoredModel};
use crate::report::Problem;

impl Game {
    /// Adds `robot`, of which `model` is the compiled form, with the other fields of the target's record. Returns its
    /// number. If the V-HAM has that very robot already, nothing changes; nor does it on failure.
    pub fn add(
        &self,
        (vham, pog): (&mut VHam, &mut Pog),
        robot: &Robot,
        model: &StoredModel,
        target: &Target,
    ) -> Result<(usize, Vec<Problem>), Box<Problem>> {
        let mission = self.clone().with_vham(vham).with_pog(pog);
        let stats = mission.vet(&robot.stats)?;
        let no_robot = || kinds::NO_ROOM.problem(format!("There is no robot {} to start from.", target.robot));
        let mut record = mission.tables.robots.get(&target.robot).ok_or_else(no_robot)?.clone();
        record.set_stats(&stats);
        let mut report = Vec::from_iter(unarmed(robot, &record));
        record.set_guns(&model.guns);
        if self.edition == Edition::Descent2Demo {
            let message =
                "A V-HAM works only with the full game, whose bitmaps and weapons have other numbers than the demo's.";
            report.push(kinds::DEMO_NUMBERS.problem(message));
        }
        let wants = textures::wants(self, robot, model.polymodel.texture_count.into(), target.dither, &mut report);
        let lists = &mut vham.lists;
        let next_robot = slots::ROBOTS.start + lists.robots.len();
        if let Some(known) = (slots::ROBOTS.start..next_robot).find(|&n| mission.is_same(n, &record, model, &wants)) {
            return Ok((known, report));
        }

        let next = |range: std::ops::Range<usize>, taken: usize, needed: usize, noun: &str| {
            let (first, advice) = (range.start + taken, "The V-HAM is full");
            let free = range.end.saturating_sub(first);
            if needed <= free { Ok(first) } else { Err(Box::new(shortage(needed, noun, free, advice))) }
        };
        let plan = JointPlan::of_robot(robot);
        next(slots::ROBOTS, lists.robots.len(), 1, "robot slot")?;
        record.model = next(slots::MODELS, lists.models.len(), 1, "model slot")? as i32;
        let (joint_lists, joints) =
            plan.place_from(next(slots::JOINTS, lists.joints.len(), plan.size(), "joint slot")?);
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        model.polymodel.first_texture =
            next(slots::TEXTURE_LIST, lists.texture_list.len(), wants.len(), "texture list slot")? as u16;
        let free_slots: Vec<usize> = slots::BITMAP_SLOTS.skip(lists.bitmap_slots.len()).collect();
        let filled = textures::fill(&wants, &free_slots, &textures::spare_numbers(self, &mission.tables, pog))?;

        record.joint_lists = joint_lists;
        lists.robots.push(record);
        lists.joints.extend(joints.into_iter().map(|joint| joint.1));
        lists.models.push(ModelEntry::new(&model));
        lists.bitmap_slots.extend(filled.slots.iter().map(|slot| slot.1));
        lists.texture_list.extend(filled.run);
        pog.bitmaps.exchange(&[], filled.bitmaps);
        report.extend(colour_overflow(&self.clone().with_vham(vham).tables));
        Ok((next_robot, report))
    }

    /// Whether a robot differs from this one in nothing but its slots.
    fn is_same(&self, number: usize, record: &RobotRecord, model: &StoredModel, wants: &[Want]) -> bool {
        let (Some(mut known), Some(stored)) =
            (self.tables.robots.get(&number).cloned(), self.tables.robot_model(number))
        else {
            return false;
        };
        (known.model, known.joint_lists) = (record.model, record.joint_lists);
        let shows = |(entry, want): (usize, &Want)| match want {
            Want::Animation(slot) => self.tables.texture_list.get(&entry) == Some(slot),
            Want::Stock(number) => self.tables.bitmap_at(entry) == Some(*number),
            Want::Own(bitmap) => {
                self.tables.bitmap_at(entry).and_then(|number| self.art.bitmap(number)) == Some(bitmap)
            }
        };
        let turning = |model: &StoredModel| {
            model
                .poses
                .iter()
                .flatten()
                .enumerate()
                .skip(1)
                .filter(|part| *part.1 != <[_; 5]>::default())
                .map(|(n, p)| (n, *p))
                .collect::<Vec<_>>()
        };
        known == *record
            && stored.polymodel.data == model.polymodel.data
            && turning(&stored) == turning(model)
            && (stored.polymodel.first_texture.into()..).zip(wants).all(shows)
    }
}
