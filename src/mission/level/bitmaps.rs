//! Finds the bitmap numbers that a model's own images may take.
//!
//! A POG gives pixels to bitmap numbers. DLE crashes on a number past the end of the game's PIG, and Inferno deletes a
//! POG that has one. So own images take numbers inside the PIG that the level does not show: first those of the
//! replaced model, then those that nothing shows, and then those of lenders.

use std::collections::BTreeSet;

use super::state::Level;
use crate::build::Destination;
use crate::format::bitmap::Bitmap;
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

    pub fn of_model(stock: &StockModel, model: usize, lenders: &'a [usize]) -> Self {
        Self { model, hidden_models: stock.slots().collect(), robot: None, lenders }
    }

    /// For a model that a V-HAM adds, which hides no other.
    pub fn of_added(model: usize, lenders: &'a [usize]) -> Self {
        Self { model, hidden_models: Vec::new(), robot: None, lenders }
    }

    /// The same owners, if no lender had been named.
    pub fn without_lenders(&self) -> Self {
        Self { hidden_models: self.hidden_models.clone(), lenders: &[], ..*self }
    }
}

impl Level {
    /// The numbers that a model of these owners may take in a level with these `tables` and this `pog`, the best first.
    pub(super) fn free_numbers(&self, tables: &Tables, pog: &Pog, owners: &BitmapOwners) -> Vec<usize> {
        let unasked = Vec::from_iter(self.unseen_robots.union(&self.replaced_robots).copied());
        let all = [&unasked, owners.lenders].concat();
        let mut seen = BTreeSet::new();
        // A named lender may be in the level, and would then show the new images, so its bitmaps come last.
        (self.private_bitmaps(tables, owners, &[]).into_iter())
            .chain(self.unshown_bitmaps(tables))
            .chain(self.private_bitmaps(tables, owners, &unasked))
            .chain(self.numbers_past_pig(tables))
            .chain(self.private_bitmaps(tables, owners, &all))
            .filter(|&number| pog.bitmaps.get(number).is_none() && seen.insert(number))
            .collect()
    }

    /// The numbers past the end of the PIG that these `tables` do not use, if the files may have such numbers. No level
    /// editor reads what goes to players, or a PG1. The highest come first, because the ports use the lowest.
    fn numbers_past_pig(&self, tables: &Tables) -> Vec<usize> {
        if self.destination != Destination::Players && self.game.edition != Edition::Descent1 {
            return Vec::new();
        }
        let shown: BTreeSet<u16> = tables.bitmap_slots.values().chain(&self.reserved_bitmaps).copied().collect();
        let all = self.game.art.count() + 1..BITMAP_NUMBERS[self.game.edition.generation() as usize];
        all.rev().filter(|number| !shown.contains(number)).map(usize::from).collect()
    }

    /// The bitmaps that walls, effects and the cockpit show, and those of every model but the `excepted` ones.
    fn shown_bitmaps(&self, tables: &Tables, excepted: &BTreeSet<usize>) -> BTreeSet<u16> {
        let of_models = tables.entries_in_use(excepted).into_iter().flat_map(|entry| tables.frames_at(entry));
        of_models.chain(tables.surroundings.scenery_bitmaps.iter().chain(&self.reserved_bitmaps).copied()).collect()
    }

    /// The bitmaps that nothing in the game shows, such as the frames of an animation that no model uses.
    fn unshown_bitmaps(&self, tables: &Tables) -> Vec<usize> {
        // Which bitmaps Descent 1's walls show is not known here, and it has enough numbers past its PIG.
        if self.game.edition == Edition::Descent1 {
            return Vec::new();
        }
        let shown = &self.shown_bitmaps(tables, &BTreeSet::new()) | &self.shown_bitmaps(self.stock(), &BTreeSet::new());
        // The game finds a few bitmaps of other sizes by their names, which no table tells.
        let is_texture = |number: &u16| self.game.art.bitmap(*number).is_some_and(Bitmap::fits_models);
        let unshown = (1..=self.game.art.count()).rev().filter(|number| !shown.contains(number));
        unshown.filter(is_texture).map(usize::from).collect()
    }

    /// The game's bitmaps that nothing shows but the owners' hidden models and the models of `lenders`, in that order.
    fn private_bitmaps(&self, tables: &Tables, owners: &BitmapOwners, lenders: &[usize]) -> Vec<usize> {
        if self.game.edition == Edition::Descent1 {
            return Vec::new();
        }
        let stock = self.stock();
        let simpler = |slot: &usize| stock.models.get(slot)?.links(0).simpler.map(usize::from);
        let with_simpler = |slot: usize| std::iter::successors(Some(slot), simpler).take(MOST_SIMPLER_MODELS);
        let lent = lenders.iter().filter_map(|&robot| Some(stock.robot(robot)?.1));
        let robots: Vec<usize> = lenders.iter().copied().chain(owners.robot).collect();
        let is_only_theirs = |slot: &usize| tables.robots_with(*slot).all(|robot| robots.contains(&robot));
        let main_models = owners.hidden_models.iter().copied().chain(lent).filter(is_only_theirs);
        let models: Vec<usize> = main_models.flat_map(with_simpler).collect();

        let is_stock = |slot: &usize| *slot == owners.model || tables.models.get(slot) == stock.models.get(slot);
        let given_up = models.iter().copied().filter(is_stock).filter(is_only_theirs).collect();
        let mut unavailable = self.shown_bitmaps(tables, &given_up);
        let entries = models.iter().filter_map(|slot| stock.models.get(slot)).flat_map(|model| model.texture_run());
        let numbers = entries.flat_map(|entry| stock.frames_at(entry));
        numbers
            .filter(|&number| number <= self.game.art.count() && unavailable.insert(number))
            .map(usize::from)
            .collect()
    }
}
