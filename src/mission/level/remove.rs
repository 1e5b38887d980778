//! Brings the game's own robots and models back into a level.

use std::collections::BTreeMap;

use super::animations::recoloured_frames;
use super::state::Level;
use crate::format::hxm::Replacements;
use crate::format::record::{Bytes, Changes, TableChanges};
use crate::format::vham::slots;
use crate::game::CustomFiles;

impl Level {
    /// Takes out the custom robot that the level has in place of robot `number`. Its lenders move again.
    pub(in crate::mission) fn remove_robot(&mut self, number: usize) {
        let game = self.game.clone();
        let Some((_, slot)) = game.tables.robot(number) else { return };
        self.remove_textures(slot, number);
        self.edit(|CustomFiles { hxm, .. }| {
            hxm.models.remove(slot);
            let records = game.tables.robots_with(slot).filter_map(|user| hxm.robots.remove(user));
            let joints: Vec<usize> = records.flat_map(|record| Vec::from_iter(record.joint_slots())).collect();
            hxm.joints.exchange(&joints, Vec::new());
            for (&lender, stock) in &game.tables.robots {
                let has_lent = stock.joint_slots().any(|slot| joints.contains(&slot));
                let is_free = stock.joint_slots().all(|slot| hxm.joints.get(slot).is_none());
                let has_stock_model = stock.model_slot().is_some_and(|slot| hxm.models.get(slot).is_none());
                let Some(mut record) = hxm.robots.get(lender).cloned() else { continue };
                if has_lent && is_free && has_stock_model && record.joint_slots().next().is_none() {
                    record.joint_lists = stock.joint_lists;
                    hxm.robots.exchange(&[lender], Vec::from_iter((record != *stock).then_some((lender, record))));
                }
            }
        });
    }

    /// Copies from `other` whatever it has of robot `number`: its record, joints, model and textures.
    pub(in crate::mission) fn copy_robot_from(&mut self, other: &CustomFiles, number: usize) {
        let game = self.game.clone();
        let Some((stock, slot)) = game.tables.robot(number) else { return };
        self.edit(|files| {
            let to = &mut files.hxm;
            let from = &other.hxm;
            let record = copy_missing(&mut to.robots, &from.robots, [number]).pop();
            copy_missing(&mut to.joints, &from.joints, record.as_ref().unwrap_or(stock).joint_slots());
            let model = copy_missing(&mut to.models, &from.models, [slot]).pop();
            let entries = model.map_or(0..0, |model| model.texture_run());
            let frames = recoloured_frames(&game.tables.clone().with_hxm(from), &other.pog, entries.clone());
            let slots = copy_missing(&mut to.texture_list, &from.texture_list, entries);
            let numbers = copy_missing(&mut to.bitmap_slots, &from.bitmap_slots, slots.into_iter().map(usize::from));
            copy_missing(
                &mut files.pog.bitmaps,
                &other.pog.bitmaps,
                numbers.into_iter().map(usize::from).chain(frames),
            );
        });
    }

    /// Gives the level copies of the game's models that DXX-Rebirth frees as it loads a V-HAM: all from the mine's exit
    /// on. In the full game those are none. In the demo they include the weapons, whose first shot would end the game.
    pub(in crate::mission) fn restore_models_freed_by_vham(&mut self) {
        let Some(exit) = self.stock().surroundings.exit else { return };
        let mut freed = Changes::default();
        freed.models.written.extend((exit..slots::MODELS.start).map(|slot| (slot, Bytes(Vec::new()))));
        self.restore_stock(&freed);
    }

    /// Makes this level undo another level's `changes`, wherever it has nothing of its own. DOS and Descent 1's ports
    /// keep replaced robots, joints and models from one level to the next, but not the pixels that those show.
    pub(in crate::mission) fn restore_stock(&mut self, changes: &Changes) {
        let before = self.clone();
        let stock = before.stock();
        self.edit(|CustomFiles { hxm, .. }| {
            fill_gaps(&mut hxm.robots, &changes.robots, &stock.robots, Clone::clone);
            fill_gaps(&mut hxm.joints, &changes.joints, &stock.joints, Clone::clone);
            // A HAM's own entry has a stale pointer, which DOS would free, so the entry is made afresh.
            fill_gaps(&mut hxm.models, &changes.models, &stock.models, |model| before.stored_form(&model.to_model(0)));
            fill_gaps(&mut hxm.bitmap_slots, &changes.bitmap_slots, &stock.bitmap_slots, Clone::clone);
        });
    }
}

/// Copies those of the `slots` that `to` lacks, and returns what `from` has in all of them.
fn copy_missing<T: Clone>(
    to: &mut Replacements<T>,
    from: &Replacements<T>,
    slots: impl IntoIterator<Item = usize>,
) -> Vec<T> {
    let items: Vec<(usize, T)> = slots.into_iter().filter_map(|slot| Some((slot, from.get(slot)?.clone()))).collect();
    to.exchange(&[], items.iter().filter(|(slot, _)| to.get(*slot).is_none()).cloned().collect());
    items.into_iter().map(|(_, item)| item).collect()
}

/// Puts a copy of the stock item into each slot that `changes` wrote and that `own` leaves empty.
fn fill_gaps<T>(own: &mut Replacements<T>, changes: &TableChanges, stock: &BTreeMap<usize, T>, copy: impl Fn(&T) -> T) {
    for &slot in changes.written.keys() {
        if let Some(item) = stock.get(&slot).filter(|_| own.get(slot).is_none()) {
            own.set(slot, copy(item));
        }
    }
}
