//! Finds the bitmap numbers that a model's own images may take.
//!
//! Own images first take the numbers of bitmaps that only the replaced model shows, because Inferno drops a POG with
//! any number past the PIG. Then they take numbers from the end of the game's table downwards, because the ports use
//! those just past the PIG.

use std::collections::BTreeSet;

use super::state::Level;
use crate::format::pog::Pog;
use crate::game::{Edition, StockModel, Tables};

/// The sizes of the two games' tables of bitmaps.
const BITMAP_NUMBERS: [u16; 2] = [1800, 2620];
/// A damaged table could link simpler models in a circle, so a chain of them is followed only this far.
const MOST_SIMPLER_MODELS: usize = 8;

/// The model slot that textures are for, and the models and robots whose bitmaps it may take.
pub(super) struct BitmapOwners<'a> {
    pub model: usize,
    /// The game's models that will no longer be seen: the replaced one, and those that go with it.
    hidden_models: Vec<usize>,
    /// The robot that is replaced, if the model is a robot's.
    robot: Option<usize>,
    pub lenders: &'a [usize],
}

impl<'a> BitmapOwners<'a> {
    pub fn of_robot(model: usize, robot: usize, lenders: &'a [usize]) -> Self {
        Self { model, hidden_models: vec![model], robot: Some(robot), lenders }
    }

    pub fn of_model(stock: &StockModel, model: usize) -> Self {
        Self { model, hidden_models: stock.slots().collect(), robot: None, lenders: &[] }
    }
}

impl Level {
    /// The bitmap numbers past the end of the PIG that neither these `tables` nor this `pog` use, the highest first.
    pub(super) fn numbers_past_pig(&self, tables: &Tables, pog: &Pog) -> Vec<usize> {
        let shown: BTreeSet<u16> = tables.bitmap_slots.values().chain(&self.reserved_bitmaps).copied().collect();
        let all = self.game.art.count() + 1..BITMAP_NUMBERS[self.game.edition.generation() as usize];
        let free = all.rev().filter(|number| !shown.contains(number));
        free.map(usize::from).filter(|&number| pog.bitmaps.get(number).is_none()).collect()
    }

    /// The game's bitmaps that nothing shows but the owners' hidden models and the models of `lenders`, in that order.
    pub(super) fn private_bitmaps(&self, tables: &Tables, owners: &BitmapOwners, lenders: &[usize]) -> Vec<usize> {
        // Which bitmaps Descent 1's walls show is not known here, and that game has enough numbers past its PIG.
        if self.game.edition == Edition::Descent1 {
            return Vec::new();
        }
        let stock = self.stock();
        let simpler = |slot: &usize| stock.models.get(slot)?.links(0).simpler.map(usize::from);
        let with_simpler = |slot: usize| std::iter::successors(Some(slot), simpler).take(MOST_SIMPLER_MODELS);
        let lent = lenders.iter().filter_map(|&robot| Some(stock.robot(robot)?.1));
        let models: Vec<usize> = owners.hidden_models.iter().copied().chain(lent).flat_map(with_simpler).collect();
        let robots: Vec<usize> = lenders.iter().copied().chain(owners.robot).collect();

        let is_stock = |slot: &usize| *slot == owners.model || tables.models.get(slot) == stock.models.get(slot);
        let is_only_theirs = |slot: &usize| tables.robots_with(*slot).all(|robot| robots.contains(&robot));
        let given_up = models.iter().copied().filter(is_stock).filter(is_only_theirs).collect();
        let other_entries = tables.entries_in_use(&given_up);
        let mut unavailable: BTreeSet<u16> = other_entries.into_iter().filter_map(|it| tables.bitmap_at(it)).collect();
        unavailable.extend(stock.surroundings.scenery_bitmaps.iter().chain(&self.reserved_bitmaps));

        let entries = models.iter().filter_map(|slot| stock.models.get(slot)).flat_map(|model| model.texture_run());
        let numbers = entries.filter_map(|entry| stock.bitmap_at(entry));
        numbers.filter(|&number| unavailable.insert(number)).map(usize::from).collect()
    }
}
