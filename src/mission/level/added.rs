//! Adds a robot to a mission's V-HAM, or updates one that is there.

use std::collections::BTreeSet;
use std::ops::Range;

use super::animations::{place_frames, recoloured_frames};
use super::bitmaps::BitmapOwners;
use super::robot_record::{check_record, fill_record, usable_stats};
use super::state::{Level, colour_overflow};
use super::textures::{WantedTexture, assign_slots, shortage, wanted_textures};
use crate::build::CompiledRobot;
use crate::format::ModelEntry;
use crate::format::pog::Pog;
use crate::format::robot::RobotRecord;
use crate::format::vham::{VHam, slots};
use crate::game::{Game, JointPlan, starts_of_free_runs};
use crate::model::{Links, Robot, StoredModel};
use crate::report::Problem;

/// A V-HAM, and the POG that has its robots' own images.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::mission) struct VHamFiles {
    pub vham: VHam,
    pub pog: Pog,
}

/// Where in a V-HAM a robot goes.
#[derive(Clone, Debug)]
pub(in crate::mission) struct Addition {
    /// The number of the robot to update, or the first number that is free.
    pub number: usize,
    /// The record that it starts from.
    pub record: RobotRecord,
}

/// The slots that a robot of a V-HAM may take.
struct FreeSlots {
    model: Option<usize>,
    joints: BTreeSet<usize>,
    entries: BTreeSet<usize>,
    bitmap_slots: Vec<usize>,
    /// The bitmap numbers that only the robot's earlier version shows.
    old_numbers: Vec<usize>,
    /// The POG without those.
    pog: Pog,
    /// The bitmap numbers that are free, once those are.
    numbers: Vec<usize>,
}

impl VHamFiles {
    /// A new robot takes only what lies past the ends of the V-HAM's lists, because a level's HXM may use the rest. A
    /// robot that is updated also takes what no other robot or model of the V-HAM uses.
    fn free_slots(&self, level: &Level, number: usize, lenders: &[usize]) -> FreeSlots {
        let mut tables = level.stock().clone().with_vham(&self.vham);
        let lists = &self.vham.lists;
        let old = tables.robots.remove(&number).filter(|_| number < slots::ROBOTS.start + lists.robots.len());
        let is_own = |slot: &usize| slots::MODELS.contains(slot) && tables.robots_with(*slot).next().is_none();
        let own_model = old.as_ref().and_then(RobotRecord::model_slot).filter(is_own);
        let old_run = own_model.and_then(|slot| tables.models.remove(&slot)).map_or(0..0, |model| model.texture_run());
        let old_shown: BTreeSet<u16> = old_run.clone().filter_map(|entry| tables.bitmap_at(entry)).collect();
        let old_frames = recoloured_frames(&tables, &self.pog, old_run);

        let free = |range: Range<usize>, length: usize, used: BTreeSet<usize>| -> BTreeSet<usize> {
            range.skip(if old.is_some() { 0 } else { length }).filter(|slot| !used.contains(slot)).collect()
        };
        let entries = tables.entries_in_use(&BTreeSet::new());
        let used_slots = entries.iter().filter_map(|entry| tables.texture_list.get(entry)).map(|&slot| slot.into());
        let used_joints = tables.robots.values().flat_map(RobotRecord::joint_slots);
        let shown: BTreeSet<u16> = entries.iter().filter_map(|&entry| tables.bitmap_at(entry)).collect();
        let is_own_image = |number: &&u16| self.pog.bitmaps.get((**number).into()).is_some() && !shown.contains(number);
        let mut old_numbers = Vec::from_iter(old_shown.iter().rev().filter(is_own_image).map(|&it| usize::from(it)));
        let added_entries = entries.iter().copied().filter(|entry| slots::TEXTURE_LIST.contains(entry));
        old_numbers.retain(|number| !old_frames.contains(number));
        old_numbers.extend(&old_frames - &recoloured_frames(&tables, &self.pog, added_entries));
        let mut pog = self.pog.clone();
        pog.bitmaps.exchange(&old_numbers, Vec::new());
        let next_model = Some(slots::MODELS.start + lists.models.len()).filter(|slot| slots::MODELS.contains(slot));
        FreeSlots {
            model: own_model.or(next_model),
            joints: free(slots::JOINTS, lists.joints.len(), used_joints.collect()),
            bitmap_slots: Vec::from_iter(free(slots::BITMAP_SLOTS, lists.bitmap_slots.len(), used_slots.collect())),
            entries: free(slots::TEXTURE_LIST, lists.texture_list.len(), entries),
            numbers: level.free_numbers(
                &tables,
                &pog,
                &BitmapOwners::of_added(own_model.unwrap_or(usize::MAX), lenders),
            ),
            old_numbers,
            pog,
        }
    }

    /// Whether there are slots for the joints of `robot` as robot `number`.
    pub fn has_joint_slots(&self, level: &Level, robot: &Robot, number: usize) -> bool {
        JointPlan::of_robot(robot).place(self.free_slots(level, number, &[]).joints).is_some()
    }

    /// How many own images robot `number` may have.
    pub fn room_for_images(&self, level: &Level, number: usize, lenders: &[usize]) -> usize {
        self.free_slots(level, number, lenders).numbers.len()
    }

    /// Returns the files with the robot in them, and the notes on that. The level's game must not have them over it.
    pub fn with_robot(
        &self,
        level: &Level,
        compiled: &CompiledRobot,
        Addition { number, mut record }: Addition,
    ) -> Result<(Self, Vec<Problem>), Box<Problem>> {
        let CompiledRobot { robot, model, .. } = compiled;
        let game = &*level.game;
        let stats = usable_stats(&game.clone().with_vham(&self.vham), &robot.stats)?;
        let mut notes = fill_record(&mut record, compiled, &stats);
        let mut wanted = wanted_textures(game, robot, model.polymodel.texture_count.into(), &mut notes);
        let mut free = self.free_slots(level, number, robot.settings.lenders());
        let frames = place_frames(&game.tables.surroundings, &free.pog, &mut wanted, &mut free.numbers, &mut notes);
        let plan = JointPlan::of_robot(robot);
        let full = |needed, noun, free| shortage(needed, noun, free, "The V-HAM is full");
        if !slots::ROBOTS.contains(&number) {
            return Err(full(1, "robot slot", 0).into());
        }
        let slot = free.model.ok_or_else(|| full(1, "model slot", 0))?;
        let placed = plan.place(free.joints.clone());
        let placed = placed.ok_or_else(|| full(plan.size(), "joint slot", free.joints.len()))?;
        let first = starts_of_free_runs(&free.entries, wanted.len()).next().or(wanted.is_empty().then_some(0));
        let first = first.ok_or_else(|| full(wanted.len(), "texture list slot", free.entries.len()))?;
        let assigned = assign_slots(&wanted, &free.bitmap_slots, &free.numbers).map_err(|it| it.advised(None))?;
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        model.polymodel.first_texture = first as u16;
        record.model = slot as i32;
        record.joint_lists = placed.lists;

        let mut files = self.clone();
        let lists = &mut files.vham.lists;
        store(&mut lists.robots, slots::ROBOTS, [(number, record)]);
        store(&mut lists.joints, slots::JOINTS, placed.joints);
        store(&mut lists.models, slots::MODELS, [(slot, ModelEntry::new(&model))]);
        store(&mut lists.bitmap_slots, slots::BITMAP_SLOTS, assigned.slots);
        store(&mut lists.texture_list, slots::TEXTURE_LIST, (first..).zip(assigned.run));
        files.pog.bitmaps.exchange(&free.old_numbers, [assigned.bitmaps, frames].concat());
        let tables = game.tables.clone().with_vham(&files.vham);
        check_record(&tables, number)?;
        notes.extend(colour_overflow(game, &tables));
        Ok((files, notes))
    }

    /// The game with these files over it.
    pub fn over(&self, game: &Game) -> Game {
        game.clone().with_vham(&self.vham).with_pog(&self.pog)
    }

    /// Whether robot `number` has the very model data and the pictures of this compiled robot.
    pub fn has_same_robot(&self, game: &Game, number: usize, compiled: &CompiledRobot) -> bool {
        let game = self.over(game);
        let Some(stored) = game.tables.robot_model(number) else { return false };
        let polymodel = &compiled.model.polymodel;
        let shows = |(entry, wanted): (usize, WantedTexture)| match wanted {
            WantedTexture::Animation(slot) => game.tables.texture_list.get(&entry) == Some(&slot),
            WantedTexture::Recoloured(_) => !recoloured_frames(&game.tables, &self.pog, [entry]).is_empty(),
            WantedTexture::Stock(number) => game.tables.bitmap_at(entry) == Some(number),
            WantedTexture::Own(own) => game.tables.bitmap_at(entry).and_then(|it| game.art.bitmap(it)) == Some(&own),
        };
        let wanted = || wanted_textures(&game, &compiled.robot, polymodel.texture_count.into(), &mut Vec::new());
        stored.polymodel.data == polymodel.data && (stored.polymodel.first_texture.into()..).zip(wanted()).all(shows)
    }
}

/// Stores items by slot, in a list whose first item is for the first of `slots`.
fn store<T: Clone>(list: &mut Vec<T>, slots: Range<usize>, items: impl IntoIterator<Item = (usize, T)>) {
    for (slot, item) in items {
        let index = slot - slots.start;
        list.resize(list.len().max(index + 1), item.clone());
        list[index] = item;
    }
}
