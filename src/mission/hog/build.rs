//! Builds a recipe's robots into each level of a mission.
//!
//! A build first takes the last one back, so its result depends only on the recipe and on the mission's own content.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::entries::open_entry;
use super::levels::{chosen_levels, displaced, read_level, store};
use super::{record, slots, unrecorded};
use crate::build::BuildError;
use crate::check;
use crate::format::disk::{self, FileError};
use crate::format::hog::Hog;
use crate::format::level;
use crate::game::{Cast, Game, Mission};
use crate::mission::install::{Installed, Installer, MissionFacts, distinct};
use crate::mission::level::Level;
use crate::mission::problems;
use crate::mission::recipe::{Entry, Recipe};
use crate::mission::room::{level_name, own_hog, room};
use crate::model::Robot;
use crate::report::{Problem, Progress, plain};
use crate::storage::{Cache, Transaction, write_together};

/// What a build did, or would do.
#[derive(Clone, Debug, Default)]
pub struct MissionBuild {
    /// The mission, with every robot in it that could be put in.
    pub mission: Mission,
    /// The levels that got the robots.
    pub levels: Vec<String>,
    /// Who can appear in the mission once it is built.
    pub cast: Cast,
    /// How many more flat colours its fullest level has room for, if the game has a limit.
    pub colours_left: Option<usize>,
    /// What became of each entry of the recipe.
    pub entries: Vec<BuiltEntry>,
    /// What there is to say about the mission as a whole.
    pub problems: Vec<Problem>,
    /// The files that were written, backups included. None if the HOG was up to date.
    pub written: Vec<PathBuf>,
    /// Files other than the recipe and the sources that the robots were read from.
    pub side_files: Vec<PathBuf>,
}

/// What became of one entry of a recipe.
#[derive(Clone, Debug)]
pub struct BuiltEntry {
    /// The file that it names.
    pub source: PathBuf,
    /// Its slot, model, problems and the room that it has left; or why it is not in the mission.
    pub result: Result<Installed, BuildError>,
}

/// Writes each level's HXM and POG into the mission's HOG. The HOG as it was before the first build is kept as
/// `NAME.hog.orig`, and as it was before this one as `NAME.hog.bak`. If any entry fails, nothing is written.
pub fn build(recipe: &Recipe, game: &Game, cache: &Cache, progress: &Progress) -> Result<MissionBuild, BuildError> {
    let (built, written) = write_together(|transaction| {
        let built = plan_in(recipe, game, cache, transaction, progress)?;
        for (entry, built) in recipe.robots.iter().zip(&built.entries) {
            built.result.as_ref().map_err(|error| naming_entry(recipe, entry, error.clone()))?;
        }
        progress.check()?;
        Ok::<_, BuildError>(built)
    })?;
    Ok(MissionBuild { written, ..built })
}

/// All of a build but the writing. An entry that fails is left out, and the others are still built.
pub fn plan(recipe: &Recipe, game: &Game, cache: &Cache, progress: &Progress) -> Result<MissionBuild, BuildError> {
    plan_in(recipe, game, cache, &mut Transaction::default(), progress)
}

fn plan_in(
    recipe: &Recipe,
    game: &Game,
    cache: &Cache,
    transaction: &mut Transaction,
    progress: &Progress,
) -> Result<MissionBuild, BuildError> {
    let (mut mission, old) = read_mission(recipe, game, transaction)?;
    game.is_for(mission.generation).map_err(|error| FileError::advised(&mission.path, error))?;
    let recorded = record::take_back_build(&mut mission, game)?;
    let shared = Arc::new(mission.game(game)?);
    let mut build = MissionBuild::default();
    let check = &check::Options { cache: cache.clone(), ..Default::default() };
    let opened: Vec<_> = recipe.robots.iter().map(|entry| open_entry(recipe, entry, &shared, check)).collect();
    build.side_files.extend(opened.iter().flatten().flat_map(|opened| opened.side_files.clone()));
    let mut robots: Vec<Robot> = opened.iter().flatten().map(|opened| opened.robot.clone()).collect();
    let entries = recipe.robots.iter().zip(&opened).filter(|(_, opened)| opened.is_ok()).map(|(entry, _)| entry);
    let slots_before = match recorded {
        Some(record) => record.slots,
        None => {
            let (earlier_slots, problem) = unrecorded::take_back(&mut mission, game, &robots, transaction)?;
            build.problems.extend(problem);
            entries
                .clone()
                .zip(earlier_slots)
                .filter_map(|(entry, robot)| slots::record_name(entry).zip(robot))
                .collect()
        }
    };

    build.levels = chosen_levels(recipe, &mission)?;
    build.cast = cast_of(recipe, &mission, game, &robots)?;
    let unread = build.cast.levels.iter().filter_map(|level| level.1.as_ref().err());
    build
        .problems
        .extend(unread.map(|error| problems::UNREAD_LEVEL.problem(format!("A level cannot be read: {error}."))));
    let shared = Arc::new(Game::clone(&shared).with_cast(&build.cast));
    let mut levels =
        build.levels.iter().map(|name| read_level(&mission, name, &shared)).collect::<Result<Vec<_>, _>>()?;
    levels.iter_mut().for_each(|level| level.shown_robots = build.cast.robots());
    let all = mission.levels().iter().map(|name| mission.custom_files(name)).collect::<Result<Vec<_>, _>>()?;
    let changed: BTreeSet<usize> =
        all.into_iter().flat_map(|files| Level::new(shared.clone(), files).changed_robots()).collect();
    slots::keep_placed_slots(entries.clone(), &mut robots, slots_before, &build.cast);
    slots::release_remembered_slots(entries, &mut robots, &changed);

    let spawned = build.cast.spawned_in(&build.levels);
    let knows_cast = build.cast.is_whole();
    let facts = &MissionFacts { unseen: slots::unseen(&build.cast, &shared), spawned, changed, knows_cast };
    let mut results = Installer { levels: &mut levels, facts, check, progress }.install_all(&robots).into_iter();
    progress.check()?;
    for (entry, opened) in recipe.robots.iter().zip(opened) {
        let result = opened.and_then(|opened| {
            let mut installed = results.next().expect("each entry that opened has a result")?;
            let problems = &mut installed.compiled.problems;
            problems.splice(..0, opened.problems);
            problems.extend(displaced(&mission, &build.levels, &shared, installed.replaced.robot())?);
            Ok(installed)
        });
        build.entries.push(BuiltEntry { source: entry.source().into(), result });
    }
    build.colours_left = distinct(&levels).filter_map(|level| level.colours_left()).min();
    // A room that an earlier build made follows the recipe, so that every robot stands in it.
    if has_own_room(recipe, &mission) {
        mission
            .hog
            .set(level_name(mission.generation), room(build.entries.iter().flat_map(|entry| &entry.result), &shared));
    }
    // An empty recipe leaves the author's content exactly as it is.
    if !robots.is_empty() {
        let given = |(entry, built): (&Entry, &BuiltEntry)| {
            slots::record_name(entry).zip(built.result.as_ref().ok()?.replaced.robot())
        };
        let given = recipe.robots.iter().zip(&build.entries).filter_map(given).collect();
        build.problems.extend(store(&mut mission, &shared, &build.levels, &levels, given)?);
    }

    let path = &mission.path;
    let new = mission.hog.write();
    if old.as_ref() != Some(&new) {
        let first = Some(path.with_added_extension("orig")).filter(|first| !disk::in_any_case(first).exists());
        first
            .into_iter()
            .chain([path.with_added_extension("bak")])
            .for_each(|to| transaction.copy(path, disk::in_any_case(&to)));
        transaction.write(path.clone(), new);
    }
    Ok(MissionBuild { mission, ..build })
}

fn has_own_room(recipe: &Recipe, mission: &Mission) -> bool {
    recipe.mission.is_none() && mission.hog.get(level_name(mission.generation)).is_some_and(level::is_untouched_room)
}

/// Who the author's levels show, once the statistics of these robots are in force.
fn cast_of(recipe: &Recipe, mission: &Mission, game: &Game, robots: &[Robot]) -> Result<Cast, FileError> {
    let changes = robots.iter().filter_map(|robot| Some((robot.settings.slot?.robot()?, &robot.stats)));
    let mut cast = mission.cast(game, &Vec::from_iter(changes))?;
    // The recipe's own room shows whatever the last build put into it, which says nothing about the author's wishes.
    cast.levels.retain(|level| {
        !(has_own_room(recipe, mission) && level.0.eq_ignore_ascii_case(level_name(mission.generation)))
    });
    Ok(cast)
}

/// The recipe's mission with the bytes of its HOG, or a new one of one room.
fn read_mission(
    recipe: &Recipe,
    game: &Game,
    transaction: &mut Transaction,
) -> Result<(Mission, Option<Vec<u8>>), FileError> {
    let path = recipe.mission.as_deref().map_or_else(|| own_hog(&recipe.path), disk::in_any_case);
    if let Some(bytes) = transaction.read(&path)? {
        let hog = Hog::read(&bytes).map_err(|error| FileError::new(&path, error))?;
        return Ok((Mission::new(&path, hog)?, Some(bytes)));
    }
    if recipe.mission.is_some() {
        return Err(FileError::new(&path, "there is no such file"));
    }
    if recipe.robots.is_empty() {
        return Err(FileError::new(&recipe.path, "it names no robot; add a [[robot]] with a source"));
    }
    let generation = game.edition.generation();
    let mut hog = Hog::default();
    let description = disk::companion(&path, generation.description());
    hog.set(level_name(generation), room([], game));
    if !description.exists() {
        let title = recipe.path.file_stem().unwrap_or_default().to_string_lossy();
        transaction.write(description, level::mission_file(&title, level_name(generation)));
    }
    Ok((Mission::new(&path, hog)?, None))
}

/// Adds the entry's source or line to its error.
fn naming_entry(recipe: &Recipe, entry: &Entry, mut error: BuildError) -> BuildError {
    let source = plain(&entry.source().to_string_lossy());
    match &mut error {
        BuildError::Refused(problems) => {
            problems.iter_mut().for_each(|it| it.message = format!("{source}: {}", it.message))
        }
        BuildError::Choice(choice) => {
            choice.reason = format!("line {}: {}", entry.line, choice.reason);
            return FileError::advised(&recipe.path, choice.clone()).into();
        }
        BuildError::File(_) | BuildError::Cancelled(_) => {}
    }
    error
}
