//! Opens the sources of a recipe's entries.

use std::sync::Arc;

use crate::build::{BuildError, Output, Pipeline};
use crate::check;
use crate::game::{Game, Mission};
use crate::mission::problems::BAD_STATISTIC;
use crate::mission::recipe::{Entry, Recipe};
use crate::model::Settings;
use crate::open::{OpenOptions, Opened, open, open_bytes};
use crate::report::Progress;
use crate::storage::is_same_file;

/// Reads an entry's source, and gives its robot the entry's settings. `mission` has only its author's content.
pub(super) fn open_entry(
    recipe: &Recipe,
    entry: &Entry,
    mission: &Mission,
    game: &Arc<Game>,
    check: &check::Options,
) -> Result<Opened, BuildError> {
    if let Err(faults) = game.resolve_stats(&entry.settings.stats) {
        let problem =
            |fault| BAD_STATISTIC.problem(format!("At line {} of the recipe, {fault}.", entry.line_of(fault)));
        return Err(BuildError::Refused(faults.iter().map(problem).collect()));
    }
    let settings = Settings { long_records: recipe.long_records, ..entry.settings.clone() };
    let options = OpenOptions { settings, game: game.clone(), cache: check.cache.clone() };
    // The HOG on disk has the last build in it, so reading from that would build on the last result.
    let mut opened = if is_same_file(entry.source(), &mission.path) {
        open_bytes(&mission.hog.write(), entry.source(), &options)?
    } else {
        open(entry.source(), &options)?.with_current_scene(&options)?
    };
    let pipeline = Pipeline { game, output: Output::Editable, check, progress: &Progress::default() };
    opened.robot = pipeline.as_modelled(&opened.robot)?;
    Ok(opened)
}
