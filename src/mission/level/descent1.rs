//! Gives a model of Descent 1 its textures.
//!
//! An HX1 cannot change the texture list, so a model keeps the run of the one that it replaces. Each still entry of
//! that run has a bitmap slot of its own, which the HX1 can point at any bitmap.

use super::bitmaps::BitmapOwners;
use super::state::Level;
use super::textures::{WantedTexture, assign_slots, shortage};
use crate::report::Problem;

impl Level {
    /// Points the bitmap slots of a model's stock run at the wanted textures, and returns where that run starts.
    pub(super) fn repaint_stock_run(
        &mut self,
        owners: &BitmapOwners,
        wanted: Vec<WantedTexture>,
    ) -> Result<usize, Box<Problem>> {
        let game = self.game.clone();
        let run = game.stock_run(owners.model);
        if wanted.len() > run.len() {
            return Err(shortage(wanted.len(), "texture", run.len(), "Replace a model that has more").into());
        }
        let slot_of = |entry: usize| game.tables.texture_list.get(&entry).map(|&slot| usize::from(slot));
        // A still entry cannot show an animation, so it shows the first frame.
        let as_still = |texture: WantedTexture| {
            let WantedTexture::Animation(slot) = texture else { return texture };
            let animation = game.tables.surroundings.animations.iter().find(|it| it.0 == usize::from(slot));
            WantedTexture::Stock(animation.map_or(1, |&(_, first_frame)| first_frame))
        };
        let still = run.clone().zip(wanted).filter(|(entry, _)| !game.is_animated_entry(*entry));
        let (slots, wanted): (Vec<usize>, Vec<WantedTexture>) =
            still.filter_map(|(entry, texture)| Some((slot_of(entry)?, as_still(texture)))).unzip();

        self.clear_bitmap_slots(&slots);
        let assigned = assign_slots(&wanted, &slots, &self.free_numbers(&self.tables, &self.files().pog, owners))?;
        self.edit(|files| {
            for (&slot, &source) in slots.iter().zip(&assigned.run) {
                let source = assigned.slots.iter().find(|(assigned, _)| *assigned == usize::from(source));
                let number = source.map_or(1, |&(_, number)| number);
                if game.tables.bitmap_slots.get(&slot) != Some(&number) {
                    files.hxm.bitmap_slots.set(slot, number);
                }
            }
            files.pog.bitmaps.exchange(&[], assigned.bitmaps);
        });
        Ok(run.start)
    }

    /// Gives these slots their stock bitmaps again, and drops the own images that only they showed.
    fn clear_bitmap_slots(&mut self, slots: &[usize]) {
        let mut old_numbers = Vec::new();
        self.edit(|files| old_numbers.extend(slots.iter().filter_map(|&slot| files.hxm.bitmap_slots.remove(slot))));
        let is_shown = |number: &u16| self.tables.bitmap_slots.values().any(|other| other == number);
        let unused = old_numbers.into_iter().filter(|number| *number > self.game.art.count() && !is_shown(number));
        let unused = Vec::from_iter(unused.map(usize::from));
        self.edit(|files| files.pog.bitmaps.exchange(&unused, Vec::new()));
    }
}
