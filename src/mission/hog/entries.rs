//! Opens the sources of a recipe's entries, and settles which levels each one goes into.

use std::path::PathBuf;
use std::sync::Arc;

use crate::build::{BuildError, Output, Pipeline};
use crate::check;
use crate::format::disk::FileError;
use crate::format::hog::split_name;
use crate::game::{Game, Mission};
use crate::mission::problems::BAD_STATISTIC;
use crate::mission::recipe::{Entry, Recipe};
use crate::model::{Robot, Settings};
use crate::open::{Archive, OpenOptions, Opened, Pick, open, open_bytes};
use crate::report::{Problem, Progress, Unusable, listed, plain};
use crate::storage::is_same_file;

/// An entry that could be opened, or the model of an added weapon.
pub(super) struct OpenEntry {
    pub entry: Entry,
    /// Its index among the recipe's entries. None for a weapon's model.
    pub index: Option<usize>,
    /// Its robot, with the entry's settings. For an entry without a source it has only statistics.
    pub robot: Robot,
    /// The levels that it goes into.
    pub levels: Vec<String>,
    /// The notes on opening it.
    pub problems: Vec<Problem>,
    pub side_files: Vec<PathBuf>,
}

/// Opens the files that a recipe names.
pub(super) struct SourceReader<'a> {
    pub recipe: &'a Recipe,
    /// The mission with only its author's content.
    pub mission: &'a Mission,
    pub game: &'a Arc<Game>,
    pub check: &'a check::Options,
    /// Blender's program, if the user has named one.
    pub blender: Option<&'a std::path::Path>,
}

impl SourceReader<'_> {
    /// Opens the entry with this index. It goes into all of `levels`, unless it names some.
    pub fn entry(&self, index: usize, levels: &[String]) -> Result<OpenEntry, BuildError> {
        let entry = self.recipe.robots[index].clone();
        let levels = entry.settings.levels.as_ref().map_or(Ok(levels.into()), |names| levels_named(names, levels))?;
        let settings = Settings { long_records: self.recipe.long_records, ..entry.settings.clone() };
        let opened = if entry.has_source() {
            self.source(settings)?
        } else if let Some(number) = entry.repainted_robot() {
            self.game.radius_of(number)?;
            let stock = Archive::of_game(self.game).open(&Pick { robot: Some(number), ..Pick::default() })?;
            Opened { robot: Robot { stats: settings.stats.clone(), settings, ..stock.robot }, ..stock }
        } else {
            Opened { robot: Robot { stats: settings.stats.clone(), settings, ..Robot::default() }, ..Opened::default() }
        };
        let Opened { robot, problems, side_files, .. } = opened;
        Ok(OpenEntry { entry, index: Some(index), robot, levels, problems, side_files })
    }

    /// Reads the source that these settings name, and gives its robot the settings.
    pub fn source(&self, settings: Settings) -> Result<Opened, BuildError> {
        let Self { mission, game, check, .. } = *self;
        let path = settings.source.clone().unwrap_or_default();
        let settings = Settings { blender: self.blender.map(Into::into), ..settings };
        let options = OpenOptions { settings, game: game.clone(), cache: check.cache.clone() };
        // The HOG on disk has the last build in it, so reading from that would build on the last result.
        let mut opened = if is_same_file(&path, &mission.path) {
            open_bytes(&mission.hog.write(), &path, &options)?
        } else {
            open(&path, &options)?.with_current_scene(&path, &options)?
        };
        let pipeline = Pipeline { game, output: Output::Editable, check, progress: &Progress::default() };
        opened.robot = pipeline.as_modelled(&opened.robot)?;
        Ok(opened)
    }
}

/// Refuses an entry with a statistic that this game cannot take.
pub(super) fn check_statistics(entry: &Entry, game: &Game) -> Result<(), BuildError> {
    let faults = game.resolve_stats(&entry.settings.stats).err().unwrap_or_default();
    let problem = |fault| BAD_STATISTIC.problem(format!("At line {} of the recipe, {fault}.", entry.line_of(fault)));
    BuildError::unless_sound(&Vec::from_iter(faults.iter().map(problem)))
}

/// Those of `all` levels that are named, with or without their extensions.
pub(crate) fn levels_named(names: &[String], all: &[String]) -> Result<Vec<String>, Unusable> {
    let is_named =
        |level: &str, name: &str| [level, split_name(level).0].iter().any(|it| it.eq_ignore_ascii_case(name));
    let unknown = names.iter().find(|name| !all.iter().any(|level| is_named(level, name)));
    if unknown.is_some() || names.is_empty() {
        let name = plain(unknown.map_or("", String::as_str));
        return Err(format!("the mission has no level \"{name}\", only {}", listed(all)).into());
    }
    Ok(all.iter().filter(|level| names.iter().any(|name| is_named(level, name))).cloned().collect())
}

/// The levels that get the recipe's robots.
pub(super) fn chosen_levels(recipe: &Recipe, mission: &Mission) -> Result<Vec<String>, FileError> {
    let all = mission.levels();
    if all.is_empty() {
        return Err(FileError::new(&mission.path, "it holds no level (.rl2 or .rdl), so it is not a mission's HOG"));
    }
    let Some(names) = &recipe.levels else { return Ok(all) };
    levels_named(names, &all).map_err(|error| FileError::advised(&recipe.path, error))
}

/// Takes each model for all levels out of those levels for which another entry has a model in the same slot.
pub(super) fn give_way_to_level_entries(entries: &mut [OpenEntry], game: &Game) {
    let slot = |it: &OpenEntry| it.robot.settings.slot.filter(|_| it.entry.has_model()).map(|slot| game.resolve(slot));
    let is_limited = |it: &OpenEntry| it.entry.settings.levels.is_some();
    let limited = entries.iter().filter(|it| is_limited(it) && it.entry.settings.slot.is_some());
    let taken = Vec::from_iter(limited.filter_map(|it| Some((slot(it)?, it.levels.clone()))));
    for general in entries.iter_mut().filter(|it| !is_limited(it) && it.entry.settings.slot.is_some()) {
        let own = slot(general);
        general.levels.retain(|level| !taken.iter().any(|(slot, levels)| Some(*slot) == own && levels.contains(level)));
    }
}
