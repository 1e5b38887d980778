//! Where a loose file is, and what is needed to write into it.

use std::path::Path;
use std::sync::Arc;

use crate::check;
use crate::game::Game;
use crate::report::Progress;

/// The loose file that a robot is written into, and what the robot is built with.
pub(crate) struct LooseFile<'a> {
    pub path: &'a Path,
    /// The robot's [identity](crate::open::Opened::identity), by which the file knows it again.
    pub identity: Option<&'a Path>,
    /// The game, which must not have the file over it.
    pub game: &'a Arc<Game>,
    pub check: &'a check::Options,
    pub progress: &'a Progress,
    /// DXX-Rebirth's program, if the user has named one.
    pub rebirth: Option<&'a Path>,
}
