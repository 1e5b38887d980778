//! The levels of a mission, as a build reads, fills and stores them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entries::OpenEntry;
use super::outcome::Contribution;
use super::record::store_levels;
use crate::build::{BuildError, Destination};
use crate::check;
use crate::format::disk::FileError;
use crate::format::record::{Changes, Record};
use crate::game::{Cast, CustomFiles, Edition, Game, Mission};
use crate::mission::choose::ChosenSlot;
use crate::mission::install::{Arrival, Installer};
use crate::mission::level::{Level, changes_between, mend_joint_lists};
use crate::mission::problems;
use crate::report::{Problem, Progress, listed, plain};

/// A level of a mission.
pub(super) struct NamedLevel {
    /// The name of its file.
    pub name: String,
    pub level: Level,
}

/// The robots of a game that are not `shown`. A guide-bot is never among them, because a player can call one up.
pub(super) fn unseen_robots(game: &Game, shown: &BTreeSet<usize>) -> BTreeSet<usize> {
    let robots = game.robots().into_iter().filter(|info| info.role != Some("guide-bot") && info.radius.is_some());
    robots.map(|info| info.robot).filter(|robot| !shown.contains(robot)).collect()
}

/// Reads the levels with these names. `shared` is the game with what all levels have in common.
pub(super) fn read_levels(
    mission: &Mission,
    names: &[String],
    shared: &Game,
    cast: &Cast,
    destination: Destination,
) -> Result<Vec<NamedLevel>, FileError> {
    // A mission without any robots is not finished, so it does not tell which robots will never appear.
    let shown_robots = cast.robots();
    let has_robots = !shown_robots.is_empty();
    let spawned_anywhere: BTreeSet<usize> = cast.known().flat_map(|(_, cast)| cast.spawned()).collect();
    let read = |name: &String| {
        let missing = || {
            let level = plain(name);
            let palette = plain(&mission.palette_name(name).unwrap_or_default());
            let game = shared.edition;
            FileError::new(
                &mission.path,
                format!("{level} uses the palette {palette}.256, which neither the mission nor {game} has"),
            )
        };
        let game = mission.in_palette_of(name, shared)?.ok_or_else(missing)?;
        let mut level = Level::new(game.into(), mission.custom_files(name)?);
        level.destination = destination;
        level.shown_robots.clone_from(&shown_robots);
        // A V-HAM that the game does not load yet keeps its bitmaps too, since its author may still change the description.
        level.reserved_bitmaps.extend(mission.vham.iter().flat_map(|vham| &vham.lists.bitmap_slots));
        if let Some(own_cast) = cast.of_level(name).filter(|own_cast| own_cast.is_complete() && has_robots) {
            let shown = own_cast.robots.keys().copied().collect();
            level.unseen_robots = &unseen_robots(shared, &shown) - &level.changed_robots();
            // A robot that this level does not show yet is compiled as for the levels that spawn it.
            level.spawned_robots = Some(&own_cast.spawned() | &(&spawned_anywhere - &shown));
        }
        Ok(NamedLevel { name: name.clone(), level })
    };
    names.iter().map(read).collect()
}

/// Puts the entries into their levels. The result for each is that of the level which has least room for it, among
/// those that show it.
pub(super) fn install(
    levels: &mut [NamedLevel],
    entries: &[OpenEntry],
    slots: &[Result<ChosenSlot, BuildError>],
    check: &check::Options,
    progress: &Progress,
) -> Vec<Result<Contribution, BuildError>> {
    let nothing_yet = |slot: ChosenSlot| Contribution { replaced: slot.replaced(), model: None, problems: Vec::new() };
    let mut results = Vec::from_iter(slots.iter().map(|slot| slot.clone().map(nothing_yet)));
    let is_unseen = |index: usize, level: &Level| {
        let number = slots[index].as_ref().ok().and_then(|slot| slot.replaced().robot());
        number.is_some_and(|number| level.unseen_robots.contains(&number))
    };
    let appears =
        |index: usize| levels.iter().any(|it| entries[index].levels.contains(&it.name) && !is_unseen(index, &it.level));
    let appears = Vec::from_iter((0..entries.len()).map(appears));
    // In a long mission many levels are alike, and each kind is worked out once.
    let mut finished: Vec<(Level, Vec<usize>, Level)> = Vec::new();
    let mut was_cached_everywhere = vec![true; entries.len()];
    for NamedLevel { name, level } in levels {
        let own =
            |index: usize| Some((index, slots[index].as_ref().ok().filter(|_| entries[index].levels.contains(name))?));
        let (indices, own_slots): (Vec<usize>, Vec<&ChosenSlot>) = (0..entries.len()).filter_map(own).unzip();
        if let Some((.., after)) =
            finished.iter().find(|(before, others, _)| *others == indices && before.is_like(level))
        {
            *level = after.clone();
            continue;
        }
        let before = level.clone();
        let in_level = |(&index, slot)| LevelEntry {
            open: &entries[index],
            slot,
            is_only_elsewhere: appears[index] && is_unseen(index, &before),
        };
        let own_entries = Vec::from_iter(indices.iter().zip(own_slots).map(in_level));
        let outcomes = fill_level(Installer { level, check, progress }, &own_entries);
        for ((&index, entry), outcome) in indices.iter().zip(&own_entries).zip(outcomes) {
            let model = outcome.as_ref().ok().and_then(|contribution| contribution.model.as_ref());
            was_cached_everywhere[index] &= model.is_none_or(|model| model.compiled.was_cached);
            if outcome.is_err() || !entry.is_only_elsewhere {
                results[index] = results[index].clone().and_then(|earlier| Ok(with_least_room(earlier, outcome?)));
            }
        }
        finished.push((before, indices, level.clone()));
    }
    for (result, was_cached) in results.iter_mut().zip(was_cached_everywhere) {
        if let Ok(Contribution { model: Some(model), .. }) = result {
            model.compiled.was_cached = was_cached;
        }
    }
    results
}

/// An entry as it goes into one level.
struct LevelEntry<'a> {
    open: &'a OpenEntry,
    slot: &'a ChosenSlot,
    /// Whether other levels show its robot, and this one does not.
    is_only_elsewhere: bool,
}

/// Puts entries into one level. Statistics for all levels come first, then the models with their own statistics, and
/// last the statistics for some levels, so that the more particular ones count.
fn fill_level(mut installer: Installer, entries: &[LevelEntry]) -> Vec<Result<Contribution, BuildError>> {
    let mut outcomes = vec![None; entries.len()];
    let mut set_statistics = |level: &mut Level, is_limited: bool| {
        for (outcome, LevelEntry { open: it, slot, .. }) in outcomes.iter_mut().zip(entries) {
            let is_due = !it.entry.has_model() && it.entry.settings.levels.is_some() == is_limited;
            let Some(number) = slot.replaced().robot().filter(|_| is_due) else { continue };
            let changed =
                level.with_statistics(number, &it.robot.stats).map_err(|error| BuildError::refused(*error, &[]));
            *outcome = Some(changed.map(|(changed, problems)| {
                *level = changed;
                Contribution { replaced: slot.replaced(), model: None, problems }
            }));
        }
    };
    set_statistics(installer.level, false);
    let arrivals = Vec::from_iter(entries.iter().filter(|it| it.open.entry.has_model()).map(|it| Arrival {
        robot: &it.open.robot,
        slot: it.slot,
        comes_last: it.is_only_elsewhere,
        borrows_unasked: it.open.entry.settings.borrow.is_none(),
    }));
    let mut installed = installer.install_all(&arrivals).into_iter();
    set_statistics(installer.level, true);
    outcomes
        .into_iter()
        .filter_map(|outcome| outcome.or_else(|| Some(installed.next()?.map(Contribution::from))))
        .collect()
}

/// Of one entry's results in two levels, the one in which it had to give up more, with the problems of both.
fn with_least_room(first: Contribution, second: Contribution) -> Contribution {
    let kept = |it: &Contribution| {
        it.model
            .as_ref()
            .map_or((usize::MAX, 0), |model| (model.compiled.budget.submodels, model.compiled.budget.textures))
    };
    let (mut worse, other) = if kept(&second) < kept(&first) { (second, first) } else { (first, second) };
    let is_new = |problem: &Problem| worse.problems.iter().all(|known| known.kind != problem.kind);
    let new_problems = Vec::from_iter(other.problems.into_iter().filter(is_new));
    worse.problems.extend(new_problems);
    if let (Some(worse), Some(other)) = (&mut worse.model, other.model) {
        worse.room.joints = worse.room.joints.min(other.room.joints);
        worse.room.bitmaps = worse.room.bitmaps.min(other.room.bitmaps);
    }
    worse
}

/// How many more flat colours the fullest level has room for, if the game has a limit.
pub(super) fn colours_left(levels: &[NamedLevel]) -> Option<usize> {
    levels.iter().filter_map(|named| named.level.colours_left()).min()
}

/// Puts the built levels' files into the HOG, and completes the `record` of that. DOS and Descent 1's ports keep what a
/// level replaces for later levels, so every level also brings back the game's own wherever another replaces it.
pub(super) fn store(
    mission: &mut Mission,
    game: &Arc<Game>,
    levels: &[NamedLevel],
    record: Record,
) -> Result<Option<Problem>, FileError> {
    let mut changed = Changes::default();
    for NamedLevel { name, level } in levels {
        changed.include_slots_of(changes_between(&mission.custom_files(name)?, level.files()));
    }
    let mut all: Vec<(String, CustomFiles)> = Vec::new();
    let mut unbuilt = Vec::new();
    for name in mission.levels() {
        let built = levels.iter().find(|built| built.name == name).map(|built| built.level.files().clone());
        unbuilt.extend(built.is_none().then(|| plain(&name)));
        let mut level = Level::new(game.clone(), built.map_or_else(|| mission.custom_files(&name), Ok)?);
        level.restore_stock(&changed);
        if mission.loaded_vham().is_some() {
            level.restore_models_freed_by_vham();
        }
        let mut files = level.files().clone();
        files.hxm.form = levels[0].level.files().hxm.form;
        mend_joint_lists(&mut files);
        all.push((name, files));
    }
    store_levels(mission, all.iter().map(|(name, files)| (name.as_str(), files)), record)?;
    let (file, keeper) = if game.edition == Edition::Descent1 { ("HX1", "the game") } else { ("HXM", "DOS") };
    let levels = listed(&unbuilt);
    let message =
        format!("In {levels}, the {file} brings back the game's own robots, or {keeper} would keep the new ones.");
    Ok((!unbuilt.is_empty()).then(|| problems::LEVEL_FILES.problem(message)))
}
