//! Replaces a model that is no robot, together with the models that belong to it.

use super::bitmaps::BitmapOwners;
use super::state::Level;
use super::textures::{WantedTexture, wanted_textures};
use crate::game::{Role, SHIP_TEAM_ENTRIES, SHIP_TEXTURES, StockModel};
use crate::model::{Robot, StoredModel};
use crate::report::Problem;

/// One of the models that together replace a [`StockModel`], such as a reactor or its wreck.
#[derive(Clone, Debug)]
pub(in crate::mission) struct ModelPart {
    /// The model slot that it goes into.
    pub slot: usize,
    /// Its compiled form, with its links.
    pub model: StoredModel,
    /// What it was compiled from, if it has textures of its own. Without that, it shares those of the part before.
    pub robot: Option<Robot>,
}

impl Level {
    /// How many own images may take the place of a stock model.
    pub(in crate::mission) fn bitmaps_for_model(&self, stock: &StockModel, lenders: &[usize]) -> usize {
        self.room_for_images(&BitmapOwners::of_model(stock, stock.slot, lenders))
    }

    /// Returns the level with the parts in their slots, and the notes on that.
    pub(in crate::mission) fn replace_model(
        &self,
        stock: &StockModel,
        parts: &[ModelPart],
        lenders: &[usize],
    ) -> Result<(Self, Vec<Problem>), Box<Problem>> {
        let mut level = self.clone();
        let mut notes = Vec::new();
        let mut run = 0..0;
        for ModelPart { slot, model, robot } in parts {
            if let Some(robot) = robot {
                let wanted = self.textures_of_part(stock, *slot, robot, &mut notes);
                let count = wanted.len();
                let first = level.place_textures(&BitmapOwners::of_model(stock, *slot, lenders), wanted, &mut notes)?;
                run = first..first + count;
            }
            let mut model = model.clone();
            model.polymodel.first_texture = run.start as u16;
            model.polymodel.texture_count = run.len() as u16;
            level.edit(|files| files.hxm.models.set(*slot, self.stored_form(&model)));
        }
        Ok((level, notes))
    }

    fn textures_of_part(
        &self,
        stock: &StockModel,
        slot: usize,
        robot: &Robot,
        notes: &mut Vec<Problem>,
    ) -> Vec<WantedTexture> {
        if !matches!(stock.role, Role::Ship { .. }) {
            return wanted_textures(&self.game, robot, robot.texture_list().count(), notes);
        }
        let mut wanted = wanted_textures(&self.game, robot, SHIP_TEXTURES, notes);
        // The game exchanges the team entries only for other players. The first player's ship shows them as they are.
        let first = self.stock().models[&slot].texture_run().start;
        for entry in SHIP_TEAM_ENTRIES {
            wanted[entry] = WantedTexture::Stock(self.stock().bitmap_at(first + entry).unwrap_or(1));
        }
        wanted
    }
}
