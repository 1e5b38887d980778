//! Opens the sources of a recipe's entries.

use std::sync::Arc;

use crate::build::{BuildError, Output, Pipeline};
use crate::check;
use crate::game::Game;
use crate::mission::problems::BAD_STATISTIC;
use crate::mission::recipe::{Entry, Recipe};
use crate::model::Settings;
use crate::open::{OpenOptions, Opened, open};
use crate::report::Progress;

/// Reads an entry's source, and gives its robot the entry's settings.
pub(super) fn open_entry(
    recipe: &Recipe,
    entry: &Entry,
    game: &Arc<Game>,
    check: &check::Options,
) -> Result<Opened, BuildError> {
    if let Err(faults) = game.resolve_stats(&entry.settings.stats) {
        let problem =
            |fault| BAD_STATISTIC.problem(format!("At line {} of the recipe, {fault}.", entry.line_of(fault)));
        return Err(BuildError::Refused(faults.iter().map(problem).collect()));
    }
    let settings = Settings { long_records: recipe.long_records, ..entry.settings.clone() };
    let mut opened = open(entry.source(), &OpenOptions { settings, game: game.clone(), cache: check.cache.clone() })?;
    let pipeline = Pipeline { game, output: Output::Editable, check, progress: &Progress::default() };
    opened.robot = pipeline.as_modelled(&opened.robot)?;
    Ok(opened)
}
