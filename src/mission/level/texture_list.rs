//! Finds a run of the texture list and bitmap slots for a model's textures, and puts them there.
//!
//! Entries and slots come from beyond what the game uses. They are taken from the top of the two tables, because a
//! V-HAM fills those from the bottom.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::animations::{place_frames, recoloured_frames};
use super::bitmaps::BitmapOwners;
use super::state::Level;
use super::textures::{WantedTexture, assign_slots, shortage};
use crate::build;
use crate::format::pog::Pog;
use crate::game::{Edition, Tables, starts_of_free_runs};
use crate::mission::problems;
use crate::model::limits;
use crate::report::{Problem, listed};

/// A level as it is once the textures of the custom model in one slot have been taken out.
struct Vacated {
    tables: Tables,
    pog: Pog,
    /// The entries of the texture list that only that model used.
    old_entries: Vec<usize>,
    /// The bitmap slots that only that model used.
    old_slots: Vec<usize>,
    /// The bitmap numbers of that model's own images and recoloured frames.
    old_numbers: Vec<usize>,
    /// The bitmap numbers that the next model in the slot may take, the best first.
    free_numbers: Vec<usize>,
}

impl Level {
    /// How many own images a model of these owners may have.
    pub(super) fn room_for_images(&self, owners: &BitmapOwners) -> usize {
        let vacated = self.vacate(owners);
        // An HX1 cannot change the texture list, so it takes neither entries nor slots.
        if self.game.edition == Edition::Descent1 {
            return vacated.free_numbers.len();
        }
        let entries = longest_run(&self.free_entries(&vacated, owners.model));
        vacated.free_numbers.len().min(entries).min(self.free_slots(&vacated).len())
    }

    /// Puts a model's textures into the files, in the way that the game allows, and returns where its run starts.
    pub(super) fn place_textures(
        &mut self,
        owners: &BitmapOwners,
        mut wanted: Vec<WantedTexture>,
        notes: &mut Vec<Problem>,
    ) -> Result<usize, Box<Problem>> {
        let vacated = self.vacate(owners);
        self.copy_overwritten_bitmaps(&vacated, &mut wanted);
        let mut numbers = vacated.free_numbers.clone();
        numbers.retain(|&number| !wanted.contains(&WantedTexture::Stock(number as u16)));
        let frames = place_frames(&self.stock().surroundings, &vacated.pog, &mut wanted, &mut numbers, notes);
        if self.game.edition == Edition::Descent1 {
            return self.repaint_stock_run(owners, wanted);
        }
        let mut assigned = assign_slots(&wanted, &self.free_slots(&vacated), &numbers)?;
        assigned.bitmaps.extend(frames);
        let first = self.first_entry(&vacated, owners.model, wanted.len())?;

        let unasked = self.free_numbers(&vacated.tables, &Pog::default(), &owners.without_lenders());
        let lent = assigned.bitmaps.iter().filter(|(number, _)| !unasked.contains(number));
        let lent = listed(lent.filter_map(|&(number, _)| self.game.art.name(number as u16)));
        if !lent.is_empty() {
            let message = format!("No spare bitmap numbers are left, so own images replace the lenders' {lent}.");
            notes.push(build::problems::BORROWED.problem(message));
        }
        self.edit(|files| {
            files.hxm.texture_list.exchange(&vacated.old_entries, (first..).zip(assigned.run).collect());
            files.hxm.bitmap_slots.exchange(&vacated.old_slots, assigned.slots);
            files.pog.bitmaps.exchange(&vacated.old_numbers, assigned.bitmaps);
        });
        notes.extend(self.repainted_bitmaps_warning(&wanted));
        Ok(first)
    }

    /// Takes the textures of a replaced robot's custom model out of the files.
    pub(super) fn remove_textures(&mut self, model: usize, robot: usize) {
        let vacated = self.vacate(&BitmapOwners::of_robot(model, robot, &[]));
        self.edit(|files| {
            files.hxm.texture_list.exchange(&vacated.old_entries, Vec::new());
            files.hxm.bitmap_slots.exchange(&vacated.old_slots, Vec::new());
            files.pog.bitmaps.exchange(&vacated.old_numbers, Vec::new());
        });
    }

    fn vacate(&self, owners: &BitmapOwners) -> Vacated {
        let stock = self.stock();
        let mut tables = self.tables.clone();
        let mut pog = self.files().pog.clone();

        let others = tables.entries_in_use(&[owners.model].into());
        let run = tables.models.get(&owners.model).map_or(0..0, |model| model.texture_run());
        let old_entries = Vec::from_iter(run.filter(|it| !stock.texture_list.contains_key(it) && !others.contains(it)));
        let mut old_slots = Vec::new();
        let mut old_numbers = Vec::new();
        for slot in Vec::from_iter(old_entries.iter().filter_map(|entry| tables.texture_list.remove(entry))) {
            let is_shared = tables.texture_list.values().any(|&other| other == slot);
            if is_shared || stock.bitmap_slots.contains_key(&slot.into()) {
                continue;
            }
            let Some(number) = tables.bitmap_slots.remove(&slot.into()) else { continue };
            old_slots.push(slot.into());
            old_numbers.push(usize::from(number));
        }
        // An image goes with the model unless something else shows it too.
        let added_slots = tables.bitmap_slots.iter().filter(|(slot, _)| !stock.bitmap_slots.contains_key(slot));
        let still_shown = BTreeSet::from_iter(added_slots.map(|(_, &number)| usize::from(number)));
        let takeable = self.free_numbers(&tables, &Pog::default(), owners);
        let is_own_image = |number: usize| takeable.contains(&number) || number > self.game.art.count().into();
        old_numbers.retain(|&number| {
            !still_shown.contains(&number) && pog.bitmaps.get(number).is_some() && is_own_image(number)
        });
        let old_frames = recoloured_frames(&self.tables, &pog, old_entries.iter().copied());
        old_numbers.extend(&old_frames - &self.frames_of_custom_models(&tables, &pog));
        pog.bitmaps.exchange(&old_numbers, Vec::new());
        let free_numbers = self.free_numbers(&tables, &pog, owners);
        Vacated { tables, pog, old_entries, old_slots, old_numbers, free_numbers }
    }

    /// The recoloured frames that are shown by the entries which `tables` add to the game's texture list.
    fn frames_of_custom_models(&self, tables: &Tables, pog: &Pog) -> BTreeSet<usize> {
        let added = tables.texture_list.keys().filter(|entry| !self.stock().texture_list.contains_key(entry));
        recoloured_frames(tables, pog, added.copied())
    }

    /// Another custom model may have put its own image or frame in the number of a stock bitmap that this model wants.
    /// This model then gets a copy of the stock bitmap.
    fn copy_overwritten_bitmaps(&self, Vacated { tables, pog, .. }: &Vacated, wanted: &mut [WantedTexture]) {
        if self.game.edition == Edition::Descent1 {
            return;
        }
        let added = tables.bitmap_slots.iter().filter(|(slot, _)| !self.stock().bitmap_slots.contains_key(slot));
        let is_in_pog = |number: &u16| self.files().pog.bitmaps.get((*number).into()).is_some();
        let mut overwritten: BTreeSet<u16> = added.map(|(_, number)| *number).filter(is_in_pog).collect();
        overwritten.extend(self.frames_of_custom_models(tables, pog).into_iter().map(|number| number as u16));
        for texture in wanted {
            let frames = match *texture {
                WantedTexture::Stock(number) => vec![number],
                WantedTexture::Animation(slot) => {
                    tables.surroundings.animation_frames.get(&slot.into()).cloned().unwrap_or_default()
                }
                WantedTexture::Own(_) | WantedTexture::Recoloured(_) => continue,
            };
            if frames.iter().any(|frame| overwritten.contains(frame))
                && let Some(bitmap) = self.game.art.bitmap(frames[0])
            {
                *texture = WantedTexture::Own(bitmap.clone());
            }
        }
    }

    /// Where a run of this length goes: where the slot's last custom model had its run, or else as high as it can.
    fn first_entry(&self, vacated: &Vacated, model: usize, length: usize) -> Result<usize, Box<Problem>> {
        if length == 0 {
            return Ok(0);
        }
        let free = self.free_entries(vacated, model);
        let is_free = |first: &usize| (*first..first + length).all(|entry| free.contains(&entry));
        let as_before = vacated.old_entries.first().copied().filter(is_free);
        let too_few =
            || shortage(length, "consecutive texture list slot", longest_run(&free), "Use fewer textures").into();
        as_before.or_else(|| starts_of_free_runs(&free, length).next_back()).ok_or_else(too_few)
    }

    /// The bitmap slots that a model may take. Those of the slot's last custom model come first.
    fn free_slots(&self, vacated: &Vacated) -> Vec<usize> {
        let Vacated { tables, old_slots, .. } = vacated;
        let pointed_at: BTreeSet<u16> = tables.texture_list.values().copied().collect();
        let is_free = |slot: &usize| !tables.bitmap_slots.contains_key(slot) && !pointed_at.contains(&(*slot as u16));
        let new_slots = past_the_end(&self.stock().bitmap_slots).rev().filter(is_free);
        old_slots.iter().copied().chain(new_slots.filter(|slot| !old_slots.contains(slot))).collect()
    }

    fn free_entries(&self, vacated: &Vacated, model: usize) -> BTreeSet<usize> {
        let in_use = vacated.tables.entries_in_use(&[model].into());
        let is_free = |entry: &usize| !vacated.tables.texture_list.contains_key(entry) && !in_use.contains(entry);
        past_the_end(&self.stock().texture_list).filter(is_free).collect()
    }

    fn repainted_bitmaps_warning(&self, wanted: &[WantedTexture]) -> Option<Problem> {
        let repainted_name = |texture: &WantedTexture| match *texture {
            WantedTexture::Stock(number) => self.files().pog.bitmaps.get(number.into()).and(self.game.art.name(number)),
            _ => None,
        };
        let names: BTreeSet<String> = wanted.iter().filter_map(repainted_name).collect();
        let message = format!("The level's POG replaces {}, so the robot will show that instead.", listed(&names));
        (!names.is_empty()).then(|| problems::REPLACED_BITMAP.problem(message))
    }
}

/// The places after the last one that the game fills, in its texture list or its table of bitmap slots.
fn past_the_end(table: &BTreeMap<usize, u16>) -> Range<usize> {
    table.keys().last().map_or(0, |last| last + 1)..limits::TEXTURE_LIST
}

fn longest_run(free: &BTreeSet<usize>) -> usize {
    Vec::from_iter(free).chunk_by(|a, b| **a + 1 == **b).map(<[_]>::len).max().unwrap_or(0)
}
