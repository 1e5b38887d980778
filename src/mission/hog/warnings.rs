//! What a build has to say about the mission as a whole.

use std::path::Path;
use std::sync::Arc;

use crate::build::Destination;
use crate::format::disk::FileError;
use crate::game::{Cast, Game, LevelCast, Mission};
use crate::mission::faults::faults_of;
use crate::mission::level::Level;
use crate::mission::{portability, problems};
use crate::model::Replaced;
use crate::report::{Problem, Severity, listed, plain};

/// Warns if the author has given the `replaced` robot a model in any of these levels.
pub(super) fn displaced(
    mission: &Mission,
    levels: &[String],
    game: &Arc<Game>,
    replaced: Replaced,
) -> Result<Option<Problem>, FileError> {
    let Some(number) = replaced.robot() else { return Ok(None) };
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
            Some(format!("{} has robot {missing}, which this game lacks, so its cast is not known.", plain(name)))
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
