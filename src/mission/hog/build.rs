//! Builds a recipe's robots into each level of a mission.
//!
//! A build first takes the last one back, so its result depends only on the recipe and on the mission's own content.

use std::path::PathBuf;
use std::sync::Arc;

use super::entries::open_entry;
use super::levels::{self, read_levels};
use super::outcome::{BuiltEntry, MissionBuild};
use super::source::MissionSource;
use super::{hiding, record, slots, unrecorded, warnings};
use crate::build::{BuildError, Destination};
use crate::check;
use crate::format::disk::FileError;
use crate::format::record::Record;
use crate::game::{Cast, Game, Mission};
use crate::mission::recipe::{Entry, Recipe};
use crate::mission::room::{has_own_room, level_name, room};
use crate::model::Robot;
use crate::report::{Progress, plain};
use crate::storage::{Cache, Transaction, write_together};

/// What a build needs besides the recipe and the game.
#[derive(Clone, Debug, Default)]
pub struct MissionOptions {
    /// Where fits and compiles are kept.
    pub cache: Cache,
    /// DXX-Rebirth's program, if the user has named one. A build says if that program could not read the result.
    pub rebirth: Option<PathBuf>,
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

        let shared = Arc::new(mission.game(game)?);
        let opened =
            Vec::from_iter(recipe.robots.iter().map(|entry| open_entry(recipe, entry, &mission, &shared, check)));
        let mut build = MissionBuild::default();
        build.side_files.extend(opened.iter().flatten().flat_map(|opened| opened.side_files.clone()));
        let usable =
            recipe.robots.iter().zip(&opened).filter_map(|(entry, opened)| Some((entry, opened.as_ref().ok()?)));
        let (entries, mut robots): (Vec<&Entry>, Vec<Robot>) =
            usable.map(|(entry, it)| (entry, it.robot.clone())).unzip();
        let earlier_slots = match earlier {
            Some(record) => slots::recorded_slots(&entries, record.slots),
            None => {
                let (earlier_slots, note) = unrecorded::take_back(&mut mission, game, &robots, transaction)?;
                build.problems.extend(note);
                earlier_slots
            }
        };

        build.levels = levels::chosen_levels(recipe, &mission)?;
        let cast = self.cast(&mission, &robots)?;
        let shared = Arc::new(Game::clone(&shared).with_cast(&cast));
        let chosen = slots::choose(&entries, &mut robots, &earlier_slots, &mission, &shared, &cast)?;
        // The statistics of a robot whose slot has only now been chosen may add to the cast.
        build.cast = self.cast(&mission, &robots)?;
        let mut levels = read_levels(&mission, &build.levels, &shared, &build.cast, self.destination)?;
        let mut results = levels::install(&mut levels, &robots, &chosen, &build.cast, check, progress).into_iter();
        progress.check()?;
        for (entry, opened) in recipe.robots.iter().zip(opened) {
            let result = opened.and_then(|opened| {
                let mut installed = results.next().expect("each entry that opened has a result")?;
                let problems = &mut installed.compiled.problems;
                problems.splice(..0, opened.problems);
                problems.extend(warnings::displaced(&mission, &build.levels, &shared, installed.replaced)?);
                Ok(installed)
            });
            build.entries.push(BuiltEntry { source: entry.source().into(), result });
        }
        build.colours_left = levels::colours_left(&levels);
        build.problems.extend(warnings::about_cast(&build.cast));

        // A room that an earlier build made follows the recipe, so that every robot stands in it.
        if has_own_room(recipe, &mission) {
            let occupants = build.entries.iter().flat_map(|entry| &entry.result);
            mission.hog.set(level_name(mission.generation), room(occupants, &shared));
        }
        // An empty recipe leaves the author's content exactly as it is.
        if !robots.is_empty() {
            let mut record = Record::default();
            record.recipe = Some(source.name_of(recipe));
            record.slots = slots::write_into_recipe(recipe, &build.entries, &shared, transaction)?;
            build.problems.extend(levels::store(&mut mission, &shared, &levels, record)?);
            build.problems.extend(warnings::about_mission(
                &mission,
                &shared,
                self.options.rebirth.as_deref(),
                self.destination,
            )?);
            if self.destination != Destination::Players {
                build.problems.extend(hiding::clear_the_way(&mission, recipe, game, transaction)?);
            }
        }
        source.write(&mission, had_record, transaction)?;
        Ok(MissionBuild { mission, ..build })
    }

    /// Who the author's levels show, once the statistics of these robots are in force.
    fn cast(&self, mission: &Mission, robots: &[Robot]) -> Result<Cast, FileError> {
        let changes = robots.iter().filter_map(|robot| Some((robot.settings.slot?.robot()?, &robot.stats)));
        let mut cast = mission.cast(self.game, &Vec::from_iter(changes))?;
        // The recipe's own room shows whatever the last build put into it, which says nothing about the author's plans.
        if has_own_room(self.recipe, mission) {
            cast.levels.retain(|(name, _)| !name.eq_ignore_ascii_case(level_name(mission.generation)));
        }
        Ok(cast)
    }
}

/// Fails with the error of the first entry that has one, after adding that entry's source or line to it.
fn fail_on_first_error(recipe: &Recipe, built: &MissionBuild) -> Result<(), BuildError> {
    let mut failures =
        recipe.robots.iter().zip(&built.entries).filter_map(|(entry, it)| Some((entry, it.result.clone().err()?)));
    let Some((entry, error)) = failures.next() else { return Ok(()) };
    Err(match error {
        BuildError::Refused(mut problems) => {
            let source = plain(&entry.source().to_string_lossy());
            problems.iter_mut().for_each(|problem| problem.message = format!("{source}: {}", problem.message));
            BuildError::Refused(problems)
        }
        BuildError::Choice(mut choice) => {
            choice.reason = format!("line {}: {}", entry.line, choice.reason);
            FileError::advised(&recipe.path, choice).into()
        }
        BuildError::File(_) | BuildError::Cancelled(_) => error,
    })
}
