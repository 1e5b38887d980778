//! Adds a robot to a mission's V-HAM, or updates one that is there.

use std::collections::BTreeSet;
use std::ops::Range;

use super::joints::JointPlan;
use super::textures::{self, Wanted, shortage};
use super::{colour_overflow, fill_record, runs};
use crate::format::ModelEntry;
use crate::format::pog::Pog;
use crate::format::robot::RobotRecord;
use crate::format::vham::{VHam, slots};
use crate::game::{Edition, Game, problems};
use crate::model::{Links, Robot, StoredModel};
use crate::report::Problem;

/// Where in a V-HAM a robot goes.
#[derive(Clone, Debug)]
pub struct Addition {
    /// Its number: that of a robot to update, or the first that is free.
    pub number: usize,
    /// The record that it starts from.
    pub record: RobotRecord,
    /// Whether to dither own images.
    pub dither: bool,
}

/// The slots that a robot of a V-HAM may take.
struct Free {
    model: Option<usize>,
    joints: BTreeSet<usize>,
    entries: BTreeSet<usize>,
    bitmap_slots: Vec<usize>,
    /// The bitmap numbers that only its earlier version shows.
    held: Vec<usize>,
    numbers: Vec<usize>,
}

impl Game {
    /// A new robot takes only what lies past the ends of the lists, because a level's HXM may use the rest. One that is
    /// updated also takes what no other robot or model of the V-HAM uses.
    fn free_in(&self, vham: &VHam, pog: &Pog, number: usize) -> Free {
        let mut tables = self.clone().with_vham(vham).tables;
        let lists = &vham.lists;
        let old = tables.robots.remove(&number).filter(|_| number < slots::ROBOTS.start + lists.robots.len());
        let is_own = |slot: &usize| slots::MODELS.contains(slot) && tables.robots_with(*slot).next().is_none();
        let own_model = old.as_ref().and_then(RobotRecord::model_slot).filter(is_own);
        let old_run = own_model.and_then(|slot| tables.models.remove(&slot)).map_or(0..0, |model| model.texture_run());
        let old_numbers: BTreeSet<u16> = old_run.filter_map(|entry| tables.bitmap_at(entry)).collect();

        let free = |range: Range<usize>, length: usize, used: BTreeSet<usize>| -> BTreeSet<usize> {
            range.skip(if old.is_some() { 0 } else { length }).filter(|slot| !used.contains(slot)).collect()
        };
        let entries = tables.entries_in_use(&BTreeSet::new());
        let used_slots = entries.iter().filter_map(|entry| tables.texture_list.get(entry)).map(|&slot| slot.into());
        let shown: BTreeSet<u16> = entries.iter().filter_map(|&entry| tables.bitmap_at(entry)).collect();
        let own = old_numbers.iter().rev().filter(|&&number| number > self.art.count() && !shown.contains(&number));
        let held: Vec<usize> = own.map(|&number| number.into()).collect();
        Free {
            model: own_model
                .or(Some(slots::MODELS.start + lists.models.len()).filter(|slot| slots::MODELS.contains(slot))),
            joints: free(
                slots::JOINTS,
                lists.joints.len(),
                tables.robots.values().flat_map(|it| it.joint_slots()).collect(),
            ),
            bitmap_slots: Vec::from_iter(free(slots::BITMAP_SLOTS, lists.bitmap_slots.len(), used_slots.collect())),
            entries: free(slots::TEXTURE_LIST, lists.texture_list.len(), entries),
            numbers: [held.clone(), textures::spare_numbers(self, &tables, pog)].concat(),
            held,
        }
    }

    /// Whether a V-HAM has slots for the joints of `robot` as robot `number`.
    pub fn has_joint_slots_to_add(&self, vham: &VHam, robot: &Robot, number: usize) -> bool {
        JointPlan::of_robot(robot).place(self.free_in(vham, &Pog::default(), number).joints).is_some()
    }

    /// How many own images robot `number` of a V-HAM may have.
    pub fn bitmaps_to_add(&self, vham: &VHam, pog: &Pog, number: usize) -> usize {
        self.free_in(vham, pog, number).numbers.len()
    }

    /// Returns the V-HAM and its POG with `robot`, of which `model` is the compiled form, and what there is to say about
    /// that. This game must not have them over it.
    pub fn add(
        &self,
        (vham, pog): (&VHam, &Pog),
        robot: &Robot,
        model: &StoredModel,
        Addition { number, mut record, dither }: Addition,
    ) -> Result<(VHam, Pog, Vec<Problem>), Box<Problem>> {
        let stats = self.clone().with_vham(vham).usable_stats(&robot.stats)?;
        let mut report = fill_record(&mut record, robot, model, &stats);
        if self.edition == Edition::Descent2Demo {
            let message =
                "A V-HAM works only with the full game, whose bitmaps and weapons have other numbers than the demo's.";
            report.push(problems::DEMO_NUMBERS.problem(message));
        }
        let wanted = textures::wanted(self, robot, model.polymodel.texture_count.into(), dither, &mut report);
        let free = self.free_in(vham, pog, number);
        let plan = JointPlan::of_robot(robot);
        let full = |needed, noun, free| shortage(needed, noun, free, "The V-HAM is full");
        slots::ROBOTS.contains(&number).then_some(()).ok_or_else(|| full(1, "robot slot", 0))?;
        let slot = free.model.ok_or_else(|| full(1, "model slot", 0))?;
        let placed = plan.place(free.joints.clone());
        let (joint_lists, joints) = placed.ok_or_else(|| full(plan.size(), "joint slot", free.joints.len()))?;
        let first = runs(&free.entries, wanted.len()).next().or(wanted.is_empty().then_some(0));
        let first = first.ok_or_else(|| full(wanted.len(), "texture list slot", free.entries.len()))?;
        let filled = textures::fill(&wanted, &free.bitmap_slots, &free.numbers).map_err(|it| it.advised(None))?;
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        (model.polymodel.first_texture, record.model, record.joint_lists) = (first as u16, slot as i32, joint_lists);

        let mut vham = vham.clone();
        let mut pog = pog.clone();
        let lists = &mut vham.lists;
        put(&mut lists.robots, slots::ROBOTS, [(number, record)]);
        put(&mut lists.joints, slots::JOINTS, joints);
        put(&mut lists.models, slots::MODELS, [(slot, ModelEntry::new(&model))]);
        put(&mut lists.bitmap_slots, slots::BITMAP_SLOTS, filled.slots);
        put(&mut lists.texture_list, slots::TEXTURE_LIST, (first..).zip(filled.run));
        pog.bitmaps.exchange(&free.held, filled.bitmaps);
        let tables = self.clone().with_vham(&vham).tables;
        tables.check_record(number)?;
        report.extend(colour_overflow(self, &tables));
        Ok((vham, pog, report))
    }

    /// Whether robot `number` has this very model data, and shows the pictures that `robot` wants.
    pub fn looks_the_same(&self, number: usize, robot: &Robot, model: &StoredModel, dither: bool) -> bool {
        let Some(stored) = self.tables.robot_model(number) else { return false };
        let shows = |(entry, wanted): (usize, Wanted)| match wanted {
            Wanted::Animation(slot) => self.tables.texture_list.get(&entry) == Some(&slot),
            Wanted::Stock(number) => self.tables.bitmap_at(entry) == Some(number),
            Wanted::Own(bitmap) => self.tables.bitmap_at(entry).and_then(|it| self.art.bitmap(it)) == Some(&bitmap),
        };
        let wanted = || textures::wanted(self, robot, model.polymodel.texture_count.into(), dither, &mut Vec::new());
        stored.polymodel.data == model.polymodel.data
            && (stored.polymodel.first_texture.into()..).zip(wanted()).all(shows)
    }
}

/// Stores items by slot, in a list that holds the first of `slots`.
fn put<T: Clone>(list: &mut Vec<T>, slots: Range<usize>, items: impl IntoIterator<Item = (usize, T)>) {
    for (slot, item) in items {
        let place = slot - slots.start;
        list.resize(list.len().max(place + 1), item.clone());
        list[place] = item;
    }
}
