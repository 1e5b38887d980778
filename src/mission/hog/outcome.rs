//! What a build of a mission gives.

use std::path::PathBuf;

use crate::build::BuildError;
use crate::game::{Cast, Mission};
use crate::mission::install::Installed;
use crate::report::Problem;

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
