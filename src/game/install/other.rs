//! Replaces a model that is no robot, together with the models that belong to it.

use super::entries::place_textures;
use super::textures::{self, Claim, Wanted};
use super::{CustomFiles, colour_overflow};
use crate::game::{Game, Role, StockModel, ship};
use crate::model::{Robot, StoredModel};
use crate::report::Problem;

/// One of the models that take the place of a [`StockModel`] and its companions.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its slot.
    pub slot: usize,
    /// Its compiled form, with its links.
    pub model: StoredModel,
    /// What it was compiled from, if it has textures of its own. Without, it shares those of the piece before.
    pub robot: Option<Robot>,
}

impl Game {
    /// How many own images may take the place of a model, in a level that has `files` already.
    pub fn bitmaps_for_model(&self, files: &CustomFiles, stock: &StockModel) -> usize {
        self.bitmaps_for(files, &claim(stock, stock.slot))
    }

    /// Returns `files` with the pieces in their slots. This game must not have the files over it.
    pub fn replace_model(
        &self,
        files: &CustomFiles,
        stock: &StockModel,
        pieces: &[Piece],
        dither: bool,
    ) -> Result<(CustomFiles, Vec<Problem>), Box<Problem>> {
        let mut files = files.clone();
        let mut report = Vec::new();
        let mut run = (0, 0);
        for Piece { slot, model, robot } in pieces {
            if let Some(robot) = robot {
                let is_ship = matches!(stock.role, Role::Ship { .. });
                let count = if is_ship { ship::TEXTURES } else { robot.texture_list().count() };
                let mut wanted = textures::wanted(self, robot, count, dither, &mut report);
                // The first player's ship shows these as they are.
                for entry in ship::TEAM_ENTRIES.filter(|_| is_ship) {
                    let first = self.tables.models[slot].texture_run().start;
                    wanted[entry] = Wanted::Stock(self.tables.bitmap_at(first + entry).unwrap_or(1));
                }
                run = (place_textures(self, &mut files, &claim(stock, *slot), wanted, &mut report)?, count);
            }
            let mut model = model.clone();
            (model.polymodel.first_texture, model.polymodel.texture_count) = (run.0 as u16, run.1 as u16);
            files.hxm.models.set(*slot, self.entry_of(&model));
        }
        report.extend(colour_overflow(self, &self.level_tables(&files).now));
        Ok((files, report))
    }
}

fn claim(stock: &StockModel, model: usize) -> Claim<'static> {
    Claim { model, own_models: stock.slots().collect(), robot: None, lenders: &[] }
}
