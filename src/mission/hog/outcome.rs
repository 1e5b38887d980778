//! What a build of a mission gives.

use std::path::PathBuf;
use std::sync::Arc;

use crate::build::BuildError;
use crate::game::{Cast, Game, Mission};
use crate::mission::install::Installed;
use crate::model::Replaced;
use crate::report::Problem;

/// What a build did, or would do.
#[derive(Clone, Debug, Default)]
pub struct MissionBuild {
    /// The mission, with every robot in it that could be put in.
    pub mission: Mission,
    /// The game with what all levels share, the added robots and weapons among that.
    pub game: Arc<Game>,
    /// The levels that got the robots.
    pub levels: Vec<String>,
    /// Who can appear in the mission once it is built.
    pub cast: Cast,
    /// How many more flat colours its fullest level has room for, if the game has a limit.
    pub colours_left: Option<usize>,
    /// What became of each entry of the recipe.
    pub entries: Vec<BuiltEntry>,
    /// What became of the model of each added weapon that has one. Its `source` is the weapon's name.
    pub weapon_models: Vec<BuiltEntry>,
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
    /// The file that it names, or an empty path.
    pub source: PathBuf,
    /// The levels that it is in.
    pub levels: Vec<String>,
    /// What it put into them, or why it is not in the mission.
    pub result: Result<Contribution, BuildError>,
}

/// What an entry puts into a mission.
#[derive(Clone, Debug)]
pub struct Contribution {
    /// What it replaces or changes. An added robot has its number here.
    pub replaced: Replaced,
    /// Its model, and the room that this has left. None if it only sets statistics.
    pub model: Option<Box<Installed>>,
    /// Its warnings and notes.
    pub problems: Vec<Problem>,
}

impl From<Installed> for Contribution {
    fn from(mut installed: Installed) -> Self {
        let problems = std::mem::take(&mut installed.compiled.problems);
        Self { replaced: installed.replaced, problems, model: Some(installed.into()) }
    }
}

impl MissionBuild {
    /// What each entry and each weapon's model has put in.
    pub fn contributions(&self) -> impl Iterator<Item = (&BuiltEntry, &Contribution)> {
        self.entries.iter().chain(&self.weapon_models).filter_map(|entry| Some((entry, entry.result.as_ref().ok()?)))
    }
}
