//! The changes to a recipe that the mission view makes. With a level selected, they apply to that level alone.

use std::path::Path;

use super::mission_plan::MissionPlan;
use crate::files::FileError;
use crate::format::vham::slots;
use crate::mission::{Entry, RecipeText};
use crate::model::{Replaced, Stats, WeaponId};

impl MissionPlan {
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut RecipeText)) -> Result<(), FileError> {
        self.change(|open| open.edit(change))
    }

    /// The levels of an entry other than the selected one.
    fn other_levels(&self, entry: &Entry) -> Vec<String> {
        let mut levels = self.levels_of(entry);
        levels.retain(|level| self.level.as_ref().is_some_and(|selected| selected != level));
        levels
    }

    /// Puts a model in the place of `member`. An entry that is there already keeps the keys that suit any model.
    pub(super) fn replace(&mut self, member: Replaced, source: &Path) -> Result<(), FileError> {
        let existing = self.entry_for(member).map(|index| (index, self.open.recipe.robots[index].clone()));
        let other_levels = existing.as_ref().map(|(_, entry)| self.other_levels(entry)).unwrap_or_default();
        let added = self.open.recipe.robots.iter().find(|entry| entry.is_added() && entry.slot() == Some(member));
        let added = added.and_then(|entry| entry.settings.number);
        let level = self.level.clone();
        let new = self.open.recipe.robots.len();
        self.edit(|text| {
            match existing {
                Some((index, entry)) if other_levels.is_empty() => {
                    if !entry.has_source() {
                        text.set(index, "fit", Some(true.into()));
                    }
                    return text.set_source(index, source);
                }
                // An entry for all levels gives way by itself, and so still covers levels that are added later.
                Some((index, entry)) if entry.settings.levels.is_some() => text.set_levels(index, &other_levels),
                _ => {}
            }
            text.add(source, member);
            added.into_iter().for_each(|number| text.set_added(new, number));
            level.into_iter().for_each(|level| text.set_levels(new, &[level]));
        })
    }

    /// Takes a member's entry out of the selected level, or else all of its entries out of the recipe.
    pub(super) fn take_out(&mut self, member: Replaced) -> Result<(), FileError> {
        let mut indices = self.entries_for(member);
        indices.truncate(if self.level.is_some() { 1 } else { usize::MAX });
        indices.sort_unstable();
        let remaining = Vec::from_iter(indices.iter().map(|&index| self.other_levels(&self.open.recipe.robots[index])));
        self.edit(|text| {
            for (index, levels) in indices.into_iter().zip(remaining).rev() {
                if levels.is_empty() { text.remove(index) } else { text.set_levels(index, &levels) }
            }
        })
    }

    /// Changes the statistics of the entry that `robot` has in a level, or in any level. With no such entry, it makes
    /// one that has no model.
    pub(super) fn change_statistics(
        &mut self,
        robot: usize,
        level: Option<&String>,
        change: impl FnOnce(&Stats) -> Stats,
    ) -> Result<(), FileError> {
        let existing = self.entries_in(Replaced::Robot(robot), level).first().copied();
        let index = existing.unwrap_or(self.open.recipe.robots.len());
        let entry = self.open.recipe.robots.get(index).cloned().unwrap_or_default();
        let new = change(&entry.settings.stats);
        let selected = self.level.clone();
        self.edit(|text| {
            if existing.is_none() {
                text.add_statistics(robot);
                selected.into_iter().for_each(|level| text.set_levels(index, &[level]));
            }
            text.set_stats(index, &entry.settings.stats, &new);
            if new.is_empty() && !entry.has_model() && !entry.is_added() {
                text.remove(index);
            }
        })
    }

    /// The number that the next added robot gets.
    pub fn next_added_number(&self) -> usize {
        let authors = self.open.authors.mission.vham.as_ref().map_or(0, |vham| vham.lists.robots.len());
        let mut numbers = slots::ROBOTS.start + authors..;
        numbers.find(|&number| !self.replaced.contains(&Some(Replaced::Robot(number)))).unwrap_or_default()
    }

    /// Adds a robot with this model to the game's, in all levels, so that it can be placed in any.
    pub(super) fn add_robot(&mut self, source: &Path) -> Result<(), FileError> {
        let index = self.open.recipe.robots.len();
        let number = self.next_added_number();
        self.edit(|text| {
            text.add(source, Replaced::New);
            text.set_added(index, number);
        })
    }

    /// Adds a weapon that is just like the first which the game's robots can fire.
    pub(super) fn add_weapon(&mut self) -> Result<(), FileError> {
        let is_free = |name: &String| !self.open.recipe.weapons.iter().any(|weapon| weapon.design.is_named(name));
        let name = (1..).map(|number| format!("New weapon {number}")).find(is_free).unwrap_or_default();
        let game = &self.open.game;
        let fired = game.tables.robots.values().filter(|record| record.shoots());
        let mut weapons = fired.filter_map(|record| record.stats().weapon?.number());
        let based_on = weapons.find(|&weapon| game.unusable_weapon(weapon).is_none()).unwrap_or_default();
        self.edit(|text| text.add_weapon(&name, based_on))
    }

    /// Renames a weapon, also in the entries that fire it.
    pub(super) fn rename_weapon(&mut self, weapon: usize, name: &str) -> Result<(), FileError> {
        let recipe = self.open.recipe.clone();
        let Some(old) = recipe.weapons.get(weapon) else { return Ok(()) };
        self.edit(|text| {
            text.set_in_weapon(weapon, "name", Some(name.into()));
            for (index, entry) in recipe.robots.iter().enumerate() {
                let mut stats = entry.settings.stats.clone();
                for fired in [&mut stats.weapon, &mut stats.second_weapon].into_iter().flatten() {
                    if matches!(fired, WeaponId::Added(fired) if old.design.is_named(fired)) {
                        *fired = WeaponId::Added(name.into());
                    }
                }
                text.set_stats(index, &entry.settings.stats, &stats);
            }
        })
    }
}
