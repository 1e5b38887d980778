//! What a build has to say about the mission as a whole.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::entries::OpenEntry;
use crate::build::Destination;
use crate::format::disk::FileError;
use crate::game::{Cast, Game, LevelCast, Mission};
use crate::mission::faults::faults_of;
use crate::mission::level::Level;
use crate::mission::{portability, problems};
use crate::model::Replaced;
use crate::report::{Problem, Severity, counted, listed, plain};

/// What an entry in this slot does to the mission beyond what it asks for.
pub(super) fn about_entry(
    entry: &OpenEntry,
    replaced: Replaced,
    mission: &Mission,
    game: &Arc<Game>,
    cast: &Cast,
) -> Result<Vec<Problem>, FileError> {
    let Some(number) = replaced.robot() else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    if entry.entry.has_model() {
        found.extend(displaced(mission, &entry.levels, game, number)?);
    }
    let levels = Vec::from_iter(cast.known().filter(|(name, _)| entry.levels.contains(name)));
    let placed = |cast: &LevelCast| cast.robots.get(&number).map_or(0, |entrances| entrances.placed);
    let stats = &entry.robot.stats;
    let was_boss = game.tables.robots.get(&number).is_some_and(|record| record.role() == Some("boss"));
    if stats.boss.is_some_and(|boss| boss != 0) && !was_boss {
        for (name, cast) in levels.iter().filter(|(_, cast)| placed(cast) > 0) {
            let bosses = (placed(cast) > 1).then(|| format!("has {} bosses", placed(cast)));
            let effects = listed(cast.loses_reactor.then(|| "loses its reactor".into()).into_iter().chain(bosses));
            let message = format!("With robot {number} as a boss, {} {effects}.", plain(name));
            found.extend((!effects.is_empty()).then(|| problems::PLACED_BOSS.problem(message)));
        }
    }
    let all_placed: usize = levels.iter().map(|(_, cast)| placed(cast)).sum();
    if entry.entry.settings.stats.behaviour.is_some() && all_placed > 0 {
        let message =
            format!("`behaviour` does nothing to the {} that the levels place.", counted(all_placed, "robot"));
        found.push(problems::PLACED_BEHAVIOUR.problem(message));
    }
    Ok(found)
}

/// A warning for each level that shows an added robot for which it has no entry.
pub(super) fn about_added_robots(
    numbers: Range<usize>,
    entries: &[OpenEntry],
    game: &Game,
    cast: &Cast,
) -> Vec<Problem> {
    let mut found = Vec::new();
    for (name, level) in cast.known() {
        let has_entry = |number: usize| {
            entries.iter().any(|it| it.robot.settings.slot == Some(Replaced::Robot(number)) && it.levels.contains(name))
        };
        let added =
            level.robots.keys().filter(|robot| numbers.contains(robot) && game.tables.robots.contains_key(robot));
        for robot in added.filter(|&&robot| !has_entry(robot)) {
            let message = format!("{} shows the added robot {robot}, and no entry gives it that robot.", plain(name));
            found.push(problems::NO_ENTRY.problem(message));
        }
    }
    found
}

/// Warns if the author has given robot `number` a model in any of these levels.
fn displaced(
    mission: &Mission,
    levels: &[String],
    game: &Arc<Game>,
    number: usize,
) -> Result<Option<Problem>, FileError> {
    let mut owners = Vec::new();
    for name in levels {
        let files = mission.custom_files(name)?;
        if files.hxm.models.iter().len() > 0 && Level::new(game.clone(), files).custom_robots().contains(&number) {
            owners.push(plain(name));
        }
    }
    let message = format!(
        "The mission has its own robot {number} in {}. It returns when the recipe no longer names that slot.",
        listed(&owners)
    );
    Ok((!owners.is_empty()).then(|| problems::DISPLACED.problem(message)))
}

/// A warning for each level whose robots are not all known.
pub(super) fn about_cast(cast: &Cast) -> Vec<Problem> {
    let warning = |(name, level): &(String, Result<LevelCast, String>)| match level {
        Err(error) => Some(format!("A level cannot be read: {error}.")),
        Ok(level) => {
            let missing = level.missing_robots.first()?;
            Some(format!(
                "{} has robot {missing}, which the game lacks and the recipe does not add, so its cast may be incomplete.",
                plain(name)
            ))
        }
    };
    cast.levels.iter().filter_map(warning).map(|message| problems::UNREAD_LEVEL.problem(message)).collect()
}

/// What could go wrong when the built mission is played. The faults are the author's own, so none refuses the build.
pub(super) fn about_mission(
    mission: &Mission,
    game: &Game,
    rebirth: Option<&Path>,
    destination: Destination,
) -> Result<Vec<Problem>, FileError> {
    let mut found = faults_of(mission);
    for level in mission.levels() {
        let files = mission.custom_files(&level)?;
        let tables = game.tables.clone().with_hxm(&files.hxm);
        for problem in files.hxm.robots.iter().flat_map(|(number, _)| tables.record_problems(number)) {
            found.push(Problem { message: format!("{}: {}", plain(&level), problem.message), ..problem });
        }
        let has_warned = found.iter().any(|problem| problem.kind == problems::HX1_RECORDS);
        if destination != Destination::Players && !has_warned {
            found.extend(portability::unreadable_hx1(&files.hxm, game, rebirth));
        }
    }
    if destination != Destination::Players {
        found.iter_mut().for_each(|problem| problem.severity = problem.severity.min(Severity::Warning));
        found.extend(portability::demo_numbers(game));
    }
    Ok(found)
}
