//! Gives a slot to each entry of a recipe that names none, and makes sure that it keeps that slot.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::levels::unseen_robots;
use super::outcome::BuiltEntry;
use crate::format::disk::FileError;
use crate::game::{Cast, CustomFiles, Game, Mission, robots_brought_by};
use crate::mission::choose::ChosenSlot;
use crate::mission::level::Level;
use crate::mission::recipe::{Entry, Recipe, RecipeText};
use crate::model::{Replaced, Robot, Stats};
use crate::report::{Advice, Unusable};
use crate::storage::Transaction;

/// What the record calls an entry that names no slot.
fn record_name(entry: &Entry) -> Option<String> {
    let name = entry.source().file_name().unwrap_or_default();
    entry.settings.slot.is_none().then(|| name.to_string_lossy().to_lowercase())
}

/// The robot that each entry replaced in the last build, as far as the record's `slots` tell.
pub(super) fn recorded_slots(entries: &[&Entry], mut slots: Vec<(String, usize)>) -> Vec<Option<usize>> {
    let mut take = |name: String| slots.extract_if(.., |(recorded, _)| *recorded == name).next().map(|(_, slot)| slot);
    entries.iter().map(|entry| take(record_name(entry)?)).collect()
}

/// Settles the slot of each entry's robot, and notes it in the robot's settings.
pub(super) fn choose(
    entries: &[&Entry],
    robots: &mut [Robot],
    earlier_slots: &[Option<usize>],
    mission: &Mission,
    game: &Arc<Game>,
    cast: &Cast,
) -> Result<Vec<Result<ChosenSlot, Unusable>>, FileError> {
    let mut changed = BTreeSet::new();
    for level in mission.levels() {
        changed.extend(Level::new(game.clone(), mission.custom_files(&level)?).changed_robots());
    }
    let mut named: BTreeSet<Replaced> =
        entries.iter().filter_map(|entry| Some(game.resolve(entry.settings.slot?))).collect();
    for ((entry, robot), earlier) in entries.iter().zip(&mut *robots).zip(earlier_slots) {
        if entry.settings.slot.is_none() {
            // The slot that a project remembers gives way to the recipe's slots and to the author's robots.
            let remembered = robot.settings.slot.filter(|slot| !slot.robot().is_some_and(|it| changed.contains(&it)));
            let mut wishes = earlier.map(Replaced::Robot).into_iter().chain(remembered);
            robot.settings.slot = wishes.find(|&slot| named.insert(game.resolve(slot)));
        }
    }

    let mut level = Level::new(game.clone(), CustomFiles::default());
    // An entry that is not placed yet will be, and so will whatever it drops or releases.
    level.shown_robots = cast.robots();
    level.shown_robots.extend(robots.iter().flat_map(|robot| robots_brought_by(&robot.stats)));
    let lenders = robots.iter().flat_map(|robot| robot.settings.lenders()).copied();
    let mut taken: BTreeSet<usize> =
        named.iter().filter_map(|slot| slot.robot()).chain(lenders).chain(changed).collect();
    if cast.is_complete() && !cast.robots().is_empty() {
        level.unseen_robots = &unseen_robots(game, &level.shown_robots) - &taken;
    }
    let mut chosen: Vec<Result<ChosenSlot, Unusable>> = Vec::new();
    for robot in robots {
        let is_default = robot.settings.slot.is_none();
        let slot = ChosenSlot::named_or_default(&level, robot, &taken).and_then(|slot| {
            if chosen.iter().flatten().any(|other| other.overlaps(&slot)) {
                return Err(
                    Advice::Replace.because(format!("another entry replaces {} or a part of it too", slot.replaced()))
                );
            }
            Ok(slot)
        });
        if let Ok(slot) = &slot {
            robot.settings.slot = Some(slot.replaced());
            taken.extend(slot.replaced().robot());
            level.unseen_robots.retain(|robot| !taken.contains(robot));
            if is_default {
                robot.stats = robot.stats.or(&without_role(game, slot.replaced()));
            }
        }
        chosen.push(slot);
    }
    Ok(chosen)
}

/// The statistics that keep a robot from becoming a boss or a thief only because it was given such a robot's slot.
fn without_role(game: &Game, replaced: Replaced) -> Stats {
    let stock = replaced.robot().and_then(|number| game.tables.robots.get(&number)).map(|record| record.stats());
    let stock = stock.unwrap_or_default();
    Stats {
        boss: stock.boss.filter(|&boss| boss != 0).map(|_| 0),
        thief: stock.thief.filter(|&is_thief| is_thief).map(|_| false),
        ..Stats::default()
    }
}

/// Adds the write that puts each chosen slot into the recipe, because an author places a robot in levels by that number.
/// If the recipe cannot be changed, it returns the slots for the record to keep instead.
pub(super) fn write_into_recipe(
    recipe: &Recipe,
    built: &[BuiltEntry],
    game: &Game,
    transaction: &mut Transaction,
) -> Result<Vec<(String, usize)>, FileError> {
    let installed = built.iter().enumerate().filter_map(|(index, built)| Some((index, built.result.as_ref().ok()?)));
    let chosen = Vec::from_iter(installed.filter(|(index, _)| recipe.robots[*index].settings.slot.is_none()));
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let is_writable = recipe.path.metadata().is_ok_and(|file| !file.permissions().readonly());
    let text = transaction.read(&recipe.path)?.and_then(|bytes| RecipeText::parse(&bytes, &recipe.path).ok());
    let Some(mut text) = text.filter(|text| is_writable && text.recipe().is_ok_and(|on_disk| on_disk == *recipe))
    else {
        let slots = chosen.iter().map(|(index, it)| record_name(&recipe.robots[*index]).zip(it.replaced.robot()));
        return Ok(slots.flatten().collect());
    };
    for (index, installed) in chosen {
        text.set_slot(index, installed.replaced);
        let own = &recipe.robots[index].settings.stats;
        let role = without_role(game, installed.replaced);
        let built = &installed.compiled.robot.stats;
        let used = Stats { boss: role.boss.and(built.boss), thief: role.thief.and(built.thief), ..Stats::default() };
        text.set_stats(index, own, &own.or(&used));
    }
    transaction.write(recipe.path.clone(), text.to_bytes());
    Ok(Vec::new())
}
