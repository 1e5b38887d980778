//! Gives a slot to each entry of a recipe that names none, and makes sure that it keeps that slot.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entries::{OpenEntry, check_statistics};
use super::levels::unseen_robots;
use crate::build::BuildError;
use crate::format::disk::FileError;
use crate::game::{Cast, CustomFiles, Game, Mission, robots_brought_by};
use crate::mission::choose::ChosenSlot;
use crate::mission::level::Level;
use crate::mission::recipe::{Entry, Recipe, RecipeText};
use crate::model::{Replaced, Stats};
use crate::report::Advice;
use crate::storage::Transaction;

/// What the record calls an entry that names no slot.
fn record_name(entry: &Entry) -> Option<String> {
    let name = entry.source().file_name().unwrap_or_default();
    entry.settings.slot.is_none().then(|| name.to_string_lossy().to_lowercase())
}

/// The robot that each entry replaced in the last build, as far as the record's `slots` tell.
pub(super) fn recorded_slots(entries: &[OpenEntry], mut slots: Vec<(String, usize)>) -> Vec<Option<usize>> {
    let mut take = |name: String| slots.extract_if(.., |(recorded, _)| *recorded == name).next().map(|(_, slot)| slot);
    entries.iter().map(|it| take(record_name(&it.entry)?)).collect()
}

/// Settles the slot of each entry, and notes it in the robot's settings. `earlier_slots` has one for each entry.
pub(super) fn choose(
    entries: &mut [OpenEntry],
    earlier_slots: &[Option<usize>],
    mission: &Mission,
    game: &Arc<Game>,
    cast: &Cast,
) -> Result<Vec<Result<ChosenSlot, BuildError>>, FileError> {
    let mut changed = BTreeSet::new();
    for level in mission.levels() {
        changed.extend(Level::new(game.clone(), mission.custom_files(&level)?).changed_robots());
    }
    let with_slots = entries.iter().filter(|it| it.entry.settings.slot.is_some());
    let mut named: BTreeSet<Replaced> =
        with_slots.filter_map(|it| Some(game.resolve(it.robot.settings.slot?))).collect();
    for (OpenEntry { entry, robot, .. }, earlier) in entries.iter_mut().zip(earlier_slots) {
        if entry.settings.slot.is_none() {
            // The slot that a project remembers gives way to the recipe's slots and to the author's robots.
            let remembered = robot.settings.slot.filter(|slot| !slot.robot().is_some_and(|it| changed.contains(&it)));
            let mut candidates = earlier.map(Replaced::Robot).into_iter().chain(remembered);
            robot.settings.slot = candidates.find(|&slot| named.insert(game.resolve(slot)));
        }
    }

    let mut level = Level::new(game.clone(), CustomFiles::default());
    // An entry that is not placed yet will be, and so will whatever it drops or releases.
    level.shown_robots = cast.robots();
    level.shown_robots.extend(entries.iter().flat_map(|it| robots_brought_by(&it.robot.stats)));
    let lenders = entries.iter().flat_map(|it| it.robot.settings.lenders()).copied();
    let mut taken: BTreeSet<usize> =
        named.iter().filter_map(|slot| slot.robot()).chain(lenders).chain(changed).collect();
    // An added number whose entry has been taken out has no model, and so no size to give to another.
    taken.extend(game.robots().iter().filter(|info| info.radius == Some(0.0)).map(|info| info.robot));
    if cast.is_complete() && !cast.robots().is_empty() {
        level.unseen_robots = &unseen_robots(game, &level.shown_robots) - &taken;
    }
    let mut chosen: Vec<Result<ChosenSlot, BuildError>> = Vec::new();
    for index in 0..entries.len() {
        let slot = ChosenSlot::named_or_default(&level, &entries[index].robot, &taken).and_then(|slot| {
            let mut earlier = entries.iter().zip(&chosen).filter(|(other, _)| are_rivals(other, &entries[index]));
            if earlier.any(|(_, other)| other.as_ref().is_ok_and(|other| other.overlaps(&slot))) {
                return Err(
                    Advice::Replace.because(format!("another entry replaces {} or a part of it too", slot.replaced()))
                );
            }
            Ok(slot)
        });
        let OpenEntry { entry, robot, .. } = &mut entries[index];
        if let Ok(slot) = &slot {
            if robot.settings.slot.replace(slot.replaced()).is_none() {
                robot.stats = robot.stats.or(&without_role(game, slot.replaced()));
            }
            taken.extend(slot.replaced().robot());
            level.unseen_robots.retain(|robot| !taken.contains(robot));
        }
        chosen.push(check_statistics(entry, game).and_then(|()| Ok(slot?)));
    }
    Ok(chosen)
}

/// Whether two entries could not have the same slot, because both have a model for the same level.
fn are_rivals(first: &OpenEntry, second: &OpenEntry) -> bool {
    first.entry.has_model() && second.entry.has_model() && first.levels.iter().any(|it| second.levels.contains(it))
}

/// The statistics that keep a robot from becoming a boss or a thief only because it was given such a robot's slot.
pub(super) fn without_role(game: &Game, replaced: Replaced) -> Stats {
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
    entries: &[OpenEntry],
    game: &Game,
    transaction: &mut Transaction,
) -> Result<Vec<(String, usize)>, FileError> {
    let is_unsettled =
        |it: &&OpenEntry| it.entry.slot().is_none() || it.entry.is_added() && it.entry.settings.based_on.is_none();
    let chosen = entries.iter().filter(is_unsettled).filter_map(|it| Some((it.index?, it, it.robot.settings.slot?)));
    let chosen = Vec::from_iter(chosen);
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let is_writable = recipe.path.metadata().is_ok_and(|file| !file.permissions().readonly());
    let text = transaction.read(&recipe.path)?.and_then(|bytes| RecipeText::parse(&bytes, &recipe.path).ok());
    let Some(mut text) = text.filter(|text| is_writable && text.recipe().is_ok_and(|on_disk| on_disk == *recipe))
    else {
        return Ok(chosen.iter().filter_map(|(_, it, slot)| record_name(&it.entry).zip(slot.robot())).collect());
    };
    for (index, OpenEntry { entry, robot, .. }, slot) in chosen {
        let mut base = slot;
        if let (true, Some(number), Some(based_on)) = (entry.is_added(), slot.robot(), robot.settings.based_on) {
            text.set_added(index, number);
            text.set(index, "based_on", Some((based_on as i64).into()));
            base = Replaced::Robot(based_on);
        } else {
            text.set_slot(index, slot);
        }
        let role = without_role(game, base);
        let used = Stats {
            boss: role.boss.and(robot.stats.boss),
            thief: role.thief.and(robot.stats.thief),
            ..Stats::default()
        };
        text.set_stats(index, &entry.settings.stats, &entry.settings.stats.or(&used));
    }
    transaction.write(recipe.path.clone(), text.to_bytes());
    Ok(Vec::new())
}
