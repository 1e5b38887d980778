//! Brings back the game's own robots and models.

use std::collections::BTreeMap;

use super::{CustomFiles, textures};
use crate::format::hxm::Replacements;
use crate::format::record::{Changes, TableChanges};
use crate::game::Game;

impl Game {
    /// The files without the robot that they have in place of `number`. Robots that lent it their joints move again.
    pub fn without_robot(&self, files: &CustomFiles, number: usize) -> CustomFiles {
        let mut files = files.clone();
        let Some((_, slot)) = self.tables.robot(number) else { return files };
        textures::remove(self, &mut files, slot, number);
        files.hxm.models.remove(slot);
        let records = self.tables.robots_with(slot).filter_map(|user| files.hxm.robots.remove(user));
        let joints: Vec<usize> = records.flat_map(|record| Vec::from_iter(record.joint_slots())).collect();
        files.hxm.joints.exchange(&joints, Vec::new());
        for (&lender, stock) in &self.tables.robots {
            let has_lent = stock.joint_slots().any(|slot| joints.contains(&slot));
            let is_free = stock.joint_slots().all(|slot| files.hxm.joints.get(slot).is_none());
            let is_stock_model = stock.model_slot().is_some_and(|slot| files.hxm.models.get(slot).is_none());
            let Some(mut record) = files.hxm.robots.get(lender).cloned() else { continue };
            if has_lent && is_free && is_stock_model && record.joint_slots().next().is_none() {
                record.joint_lists = stock.joint_lists;
                files.hxm.robots.exchange(&[lender], Vec::from_iter((record != *stock).then_some((lender, record))));
            }
        }
        files
    }

    /// The files with whatever `other` has of robot `number`: its record, joints, model and textures.
    pub fn with_robot_of(&self, mut files: CustomFiles, other: &CustomFiles, number: usize) -> CustomFiles {
        /// Copies the slots that `to` lacks, and returns what `from` has in all of them.
        fn copy<T: Clone>(
            to: &mut Replacements<T>,
            from: &Replacements<T>,
            slots: impl IntoIterator<Item = usize>,
        ) -> Vec<T> {
            let items: Vec<(usize, T)> =
                slots.into_iter().filter_map(|slot| Some((slot, from.get(slot)?.clone()))).collect();
            to.exchange(&[], items.iter().filter(|item| to.get(item.0).is_none()).cloned().collect());
            items.into_iter().map(|item| item.1).collect()
        }
        let to = &mut files.hxm;
        let from = &other.hxm;
        let Some((stock, slot)) = self.tables.robot(number) else { return files };
        let record = copy(&mut to.robots, &from.robots, [number]).pop();
        copy(&mut to.joints, &from.joints, record.as_ref().unwrap_or(stock).joint_slots());
        let entries = copy(&mut to.models, &from.models, [slot]).pop().map_or(0..0, |model| model.texture_run());
        let slots = copy(&mut to.texture_list, &from.texture_list, entries);
        let numbers = copy(&mut to.bitmap_slots, &from.bitmap_slots, slots.into_iter().map(usize::from));
        copy(&mut files.pog.bitmaps, &other.pog.bitmaps, numbers.into_iter().map(usize::from));
        files
    }

    /// Makes a level undo another level's `changes`, wherever it has nothing of its own. DOS and Descent 1's ports
    /// keep replaced robots, joints and models from level to level, but not the pixels that they show.
    pub fn undo_in(&self, files: &mut CustomFiles, changes: &Changes) {
        fn fill<T>(
            own: &mut Replacements<T>,
            changes: &TableChanges,
            stock: &BTreeMap<usize, T>,
            copy: impl Fn(&T) -> T,
        ) {
            for &slot in changes.written.keys() {
                if let Some(item) = stock.get(&slot).filter(|_| own.get(slot).is_none()) {
                    own.set(slot, copy(item));
                }
            }
        }
        fill(&mut files.hxm.robots, &changes.robots, &self.tables.robots, Clone::clone);
        fill(&mut files.hxm.joints, &changes.joints, &self.tables.joints, Clone::clone);
        // A HAM's own entry has a stale pointer, which DOS would free.
        fill(&mut files.hxm.models, &changes.models, &self.tables.models, |it| self.entry_of(&it.to_model(0)));
        fill(&mut files.hxm.bitmap_slots, &changes.bitmap_slots, &self.tables.bitmap_slots, Clone::clone);
    }
}
