//! The levels of a mission, as a build reads, fills and stores them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::record::store_levels;
use crate::build::{BuildError, Destination};
use crate::check;
use crate::format::disk::FileError;
use crate::format::hog::split_name;
use crate::format::record::{Changes, Record};
use crate::game::{Cast, CustomFiles, Edition, Game, Mission};
use crate::mission::choose::ChosenSlot;
use crate::mission::install::{Arrival, Installed, Installer};
use crate::mission::level::{Level, changes_between, mend_joint_lists};
use crate::mission::problems;
use crate::mission::recipe::Recipe;
use crate::model::Robot;
use crate::report::{Problem, Progress, Unusable, listed, plain};

/// A level of a mission.
pub(super) struct NamedLevel {
    /// The name of its file.
    pub name: String,
    pub level: Level,
}

/// The levels that get the recipe's robots.
pub(super) fn chosen_levels(recipe: &Recipe, mission: &Mission) -> Result<Vec<String>, FileError> {
    let mut all = mission.levels();
    if all.is_empty() {
        return Err(FileError::new(&mission.path, "it holds no level (.rl2 or .rdl), so it is not a mission's HOG"));
    }
    let Some(wanted) = &recipe.levels else { return Ok(all) };
    let is_named = |level: &str, name: &str| [level, split_name(level).0].iter().any(|n| n.eq_ignore_ascii_case(name));
    let unknown = wanted.iter().find(|name| !all.iter().any(|level| is_named(level, name)));
    if unknown.is_some() || wanted.is_empty() {
        let name = plain(unknown.map_or("", String::as_str));
        let all = listed(&all);
        return Err(FileError::new(&recipe.path, format!("the mission has no level \"{name}\", only {all}")));
    }
    all.retain(|level| wanted.iter().any(|name| is_named(level, name)));
    Ok(all)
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
    let has_robots = !cast.robots().is_empty();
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
        level.shown_robots = cast.robots();
        // A V-HAM that the game does not load yet keeps its bitmaps too, since its author may still change the description.
        level.reserved_bitmaps.extend(mission.vham.iter().flat_map(|vham| &vham.lists.bitmap_slots));
        if let Some(own_cast) = cast.of_level(name).filter(|own_cast| own_cast.is_complete() && has_robots) {
            let shown = own_cast.robots.keys().copied().collect();
            level.unseen_robots = &unseen_robots(shared, &shown) - &level.changed_robots();
            level.spawned_robots = Some(own_cast.spawned());
        }
        Ok(NamedLevel { name: name.clone(), level })
    };
    names.iter().map(read).collect()
}

/// Puts the robots into every level. The result for each robot is that of the level which has least room for it.
pub(super) fn install(
    levels: &mut [NamedLevel],
    robots: &[Robot],
    slots: &[Result<ChosenSlot, Unusable>],
    cast: &Cast,
    check: &check::Options,
    progress: &Progress,
) -> Vec<Result<Installed, BuildError>> {
    let mut results: Vec<Option<Result<Installed, BuildError>>> =
        slots.iter().map(|slot| slot.clone().err().map(|error| Err(error.into()))).collect();
    let shown_anywhere = cast.robots();
    // In a long mission many levels are alike, and each kind is worked out once.
    let mut finished: Vec<(Level, Level)> = Vec::new();
    for NamedLevel { level, .. } in levels {
        if let Some((_, after)) = finished.iter().find(|(before, _)| before.is_like(level)) {
            *level = after.clone();
            continue;
        }
        let before = level.clone();
        let arrival = |index: usize| {
            let slot = slots[index].as_ref().ok()?;
            let is_only_elsewhere = |number| shown_anywhere.contains(&number) && before.unseen_robots.contains(&number);
            let comes_last = slot.replaced().robot().is_some_and(is_only_elsewhere);
            Some((index, Arrival { robot: &robots[index], slot, comes_last }))
        };
        let (indices, arrivals): (Vec<usize>, Vec<Arrival>) = (0..robots.len()).filter_map(arrival).unzip();
        let installed = Installer { level, check, progress }.install_all(&arrivals);
        for (index, result) in indices.into_iter().zip(installed) {
            results[index] = Some(match results[index].take() {
                Some(earlier) => earlier.and_then(|earlier| Ok(with_least_room(earlier, result?))),
                None => result,
            });
        }
        finished.push((before, level.clone()));
    }
    results.into_iter().flatten().collect()
}

/// Of one robot's results in two levels, the one in which it had to give up more, with the problems of both.
fn with_least_room(first: Installed, second: Installed) -> Installed {
    let kept = |installed: &Installed| (installed.compiled.budget.submodels, installed.compiled.budget.textures);
    let (mut worse, other) = if kept(&second) < kept(&first) { (second, first) } else { (first, second) };
    let problems = &mut worse.compiled.problems;
    let is_new = |problem: &Problem| problems.iter().all(|known| known.kind != problem.kind);
    problems.extend(Vec::from_iter(other.compiled.problems.into_iter().filter(is_new)));
    worse.room.joints = worse.room.joints.min(other.room.joints);
    worse.room.bitmaps = worse.room.bitmaps.min(other.room.bitmaps);
    worse.compiled.was_cached &= other.compiled.was_cached;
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
