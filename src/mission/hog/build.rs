//! Builds a recipe's robots into each level of a mission.
//!
//! A build first takes the last one back, so its result depends only on the recipe and on the mission's own content.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::entries::{self, OpenEntry, SourceReader};
use super::levels::{self, read_levels};
use super::outcome::{BuiltEntry, Contribution, MissionBuild};
use super::source::MissionSource;
use super::{added, hiding, record, slots, unrecorded, warnings};
use crate::build::{BuildError, Destination};
use crate::check;
use crate::format::disk::FileError;
use crate::format::record::Record;
use crate::game::{Cast, Game, Mission};
use crate::mission::additions::Additions;
use crate::mission::recipe::Recipe;
use crate::mission::room::{has_own_room, level_name, room};
use crate::report::{Progress, plain};
use crate::storage::{Cache, Transaction, write_together};

/// What a build needs besides the recipe and the game.
#[derive(Clone, Debug, Default)]
pub struct MissionOptions {
    /// Where fits and compiles are kept.
    pub cache: Cache,
    /// DXX-Rebirth's program, if the user has named one. A build says if that program could not read the result.
    pub rebirth: Option<PathBuf>,
    /// Blender's program, if the user has named one.
    pub blender: Option<PathBuf>,
}

/// Writes each level's HXM and POG into the mission's HOG. The HOG as it was before the first build is kept as
/// `NAME.hog.orig`, and as it was before this one as `NAME.hog.bak`. If any entry fails, nothing is written.
pub fn build(
    recipe: &Recipe,
    game: &Game,
    options: &MissionOptions,
    progress: &Progress,
) -> Result<MissionBuild, BuildError> {
    let (built, written) = write_together(|transaction| {
        let built =
            Builder { recipe, game, options, destination: Destination::AuthorsMission, progress }.run(transaction)?;
        fail_on_first_error(recipe, &built)?;
        progress.check()?;
        Ok::<_, BuildError>(built)
    })?;
    Ok(MissionBuild { written, ..built })
}

/// All of a build but the writing. An entry that fails is left out, and the others are still built.
pub fn plan(
    recipe: &Recipe,
    game: &Game,
    options: &MissionOptions,
    progress: &Progress,
) -> Result<MissionBuild, BuildError> {
    Builder { recipe, game, options, destination: Destination::AuthorsMission, progress }
        .run(&mut Transaction::default())
}

/// The mission as players get it, which spends the game's whole budget. Nothing is written.
pub fn build_for_players(
    recipe: &Recipe,
    game: &Game,
    options: &MissionOptions,
    progress: &Progress,
) -> Result<MissionBuild, BuildError> {
    let builder = Builder { recipe, game, options, destination: Destination::Players, progress };
    let built = builder.run(&mut Transaction::default())?;
    fail_on_first_error(recipe, &built)?;
    Ok(built)
}

struct Builder<'a> {
    recipe: &'a Recipe,
    game: &'a Game,
    options: &'a MissionOptions,
    destination: Destination,
    progress: &'a Progress,
}

impl Builder<'_> {
    fn run(&self, transaction: &mut Transaction) -> Result<MissionBuild, BuildError> {
        let Self { recipe, game, progress, .. } = *self;
        let check = &check::Options { cache: self.options.cache.clone(), ..Default::default() };
        let source = MissionSource::read(recipe, game, transaction)?;
        let mut mission = source.mission.clone();
        let earlier = source.last_record(recipe, transaction)?;
        let had_record = earlier.is_some();
        if let Some(earlier) = &earlier {
            record::take_back_build(&mut mission, game, earlier)?;
        }

        let mut build = MissionBuild { levels: entries::chosen_levels(recipe, &mission)?, ..MissionBuild::default() };
        let authors_game = Arc::new(mission.game(game)?);
        let blender = self.options.blender.as_deref();
        let reader = SourceReader { recipe, mission: &mission, game: &authors_game, check, blender };
        let mut additions = Additions::new(&mission, &authors_game);
        let (mut entries, mut results) = open_all(&reader, &build.levels);
        let weapon_models = added::add_weapons(&mut additions, &mut entries, &reader, &build.levels)?;
        added::add_robots(&mut additions, &mut entries, recipe, &authors_game)?;
        entries.extend(weapon_models);
        build.side_files.extend(entries.iter().flat_map(|it| it.side_files.clone()));
        let earlier_slots = match earlier {
            Some(record) => slots::recorded_slots(&entries, record.slots),
            None => {
                let robots = Vec::from_iter(entries.iter().map(|it| &it.robot));
                let (earlier_slots, note) = unrecorded::take_back(&mut mission, game, &robots, transaction)?;
                build.problems.extend(note);
                earlier_slots
            }
        };

        // The cast and the levels are read as the game will have them, with the V-HAM in the mission.
        let mut extended = mission.clone();
        additions.store(&mut extended)?;
        let cast = self.cast(&extended, &entries)?;
        let shared = Arc::new(additions.game().with_cast(&cast));
        entries::give_way_to_level_entries(&mut entries, &shared);
        let chosen = slots::choose(&mut entries, &earlier_slots, &extended, &shared, &cast)?;
        // The statistics of a robot whose slot has only now been chosen may add to the cast.
        build.cast = self.cast(&extended, &entries)?;
        let mut levels = read_levels(&extended, &build.levels, &shared, &build.cast, self.destination)?;
        let outcomes = levels::install(&mut levels, &entries, &chosen, check, progress);
        progress.check()?;
        for (open, mut result) in entries.iter().zip(outcomes) {
            if let Ok(Contribution { replaced, problems, .. }) = &mut result {
                problems.splice(..0, open.problems.clone());
                problems.extend(warnings::about_entry(open, *replaced, &extended, &shared, &build.cast)?);
                // An added robot's collision radius is taken from its model.
                problems.retain(|it| !open.entry.is_added() || it.kind != crate::build::problems::RADIUS_MISMATCH);
            }
            let built = BuiltEntry { source: open.entry.source().into(), levels: open.levels.clone(), result };
            match open.index {
                Some(index) => _ = results.insert(index, built),
                None => build.weapon_models.push(built),
            }
        }
        build.entries = results.into_values().collect();
        build.colours_left = levels::colours_left(&levels);
        build.problems.extend(warnings::about_cast(&build.cast));
        build.problems.extend(warnings::about_added_robots(additions.robot_numbers(), &entries, &shared, &build.cast));
        additions.copy_from(levels.iter().map(|named| &named.level));
        build.game = Arc::new(additions.game().with_cast(&cast));

        // A room that an earlier build made follows the recipe, so that every robot stands in it.
        if has_own_room(recipe, &mission) {
            let built = build.entries.iter().flat_map(|entry| &entry.result);
            let occupants = built.map(|it| (it.replaced, it.model.as_ref().map(|model| &model.compiled.robot)));
            mission.hog.set(level_name(mission.generation), room(occupants, &build.game));
        }
        // An empty recipe leaves the author's content exactly as it is.
        if !entries.is_empty() || !additions.is_empty() {
            let mut record = Record::default();
            record.recipe = Some(source.name_of(recipe));
            record.slots = slots::write_into_recipe(recipe, &entries, &shared, transaction)?;
            record.vham = additions.store(&mut mission)?;
            build.problems.extend(levels::store(&mut mission, &build.game, &levels, record)?);
            let rebirth = self.options.rebirth.as_deref();
            build.problems.extend(warnings::about_mission(&mission, &build.game, rebirth, self.destination)?);
            if self.destination != Destination::Players {
                build.problems.extend(hiding::clear_the_way(&mission, recipe, game, transaction)?);
            }
        }
        source.write(&mission, had_record, transaction)?;
        Ok(MissionBuild { mission, ..build })
    }

    /// Who the author's levels show, once the statistics of these entries are in force.
    fn cast(&self, mission: &Mission, entries: &[OpenEntry]) -> Result<Cast, FileError> {
        let mut cast = mission.cast_by_level(self.game, |level| {
            let mut own = Vec::from_iter(entries.iter().filter(|it| it.levels.iter().any(|own| own == level)));
            own.sort_by_key(|it| (it.entry.settings.levels.is_some(), !it.entry.has_model()));
            own.into_iter().filter_map(|it| Some((it.robot.settings.slot?.robot()?, &it.robot.stats))).collect()
        })?;
        // The recipe's own room shows whatever the last build put into it, which says nothing about the author's plans.
        if has_own_room(self.recipe, mission) {
            cast.levels.retain(|(name, _)| !name.eq_ignore_ascii_case(level_name(mission.generation)));
        }
        Ok(cast)
    }
}

/// The entries that can be opened, and by its index what became of each other one.
fn open_all(reader: &SourceReader, levels: &[String]) -> (Vec<OpenEntry>, BTreeMap<usize, BuiltEntry>) {
    let mut entries = Vec::new();
    let mut failures = BTreeMap::new();
    let opened: Vec<_> =
        (0..reader.recipe.robots.len()).into_par_iter().map(|index| reader.entry(index, levels)).collect();
    for (index, (entry, opened)) in reader.recipe.robots.iter().zip(opened).enumerate() {
        match opened {
            Ok(open) => entries.push(open),
            Err(error) => {
                failures.insert(
                    index,
                    BuiltEntry { source: entry.source().into(), levels: Vec::new(), result: Err(error) },
                );
            }
        }
    }
    (entries, failures)
}

/// Fails with the error of the first entry that has one, after adding that entry's source or line to it.
fn fail_on_first_error(recipe: &Recipe, built: &MissionBuild) -> Result<(), BuildError> {
    let lines = recipe.robots.iter().map(|entry| Some(entry.line)).chain(std::iter::repeat(None));
    let all = built.entries.iter().chain(&built.weapon_models).zip(lines);
    let mut failures = all.filter_map(|(entry, line)| Some((entry, line, entry.result.clone().err()?)));
    let Some((entry, line, error)) = failures.next() else { return Ok(()) };
    let source = Some(plain(&entry.source.to_string_lossy())).filter(|source| !source.is_empty());
    let line = line.map(|line| format!("line {line}"));
    Err(match error {
        BuildError::Refused(mut problems) => {
            let source = source.or(line).unwrap_or_default();
            problems.iter_mut().for_each(|problem| problem.message = format!("{source}: {}", problem.message));
            BuildError::Refused(problems)
        }
        BuildError::Choice(mut choice) => {
            choice.reason = format!("{}: {}", line.or(source).unwrap_or_default(), choice.reason);
            FileError::advised(&recipe.path, choice).into()
        }
        BuildError::File(_) | BuildError::Cancelled(_) => error,
    })
}
