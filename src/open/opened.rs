//! What opening a file takes, and what it gives.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::project::Workspace;
use crate::game::Game;
use crate::import::{self, Clips, Decisions};
use crate::model::{Robot, Settings};
use crate::report::Problem;
use crate::storage::Cache;

/// How to open a file.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// How to read the robot, and the settings to give it.
    pub settings: Settings,
    /// The game that names of bitmaps and entries of the texture list refer to.
    pub game: Arc<Game>,
    /// Where imported scenes are kept, so that opening an unchanged one again is quick.
    pub cache: Cache,
}

impl OpenOptions {
    /// A robot that no scene has just given, turned and resized as the settings ask.
    pub(super) fn adjusted(&self, mut robot: Robot) -> Robot {
        let Settings { turn, tip, .. } = self.settings;
        import::orient(&mut robot, import::orientation(turn.unwrap_or(0.0), tip.unwrap_or(0.0)));
        import::resize(&mut robot, &self.settings);
        robot
    }
}

/// A robot, fresh from a file.
#[derive(Clone, Debug, Default)]
pub struct Opened {
    /// The robot, with the given settings laid over those that its project remembers.
    pub robot: Robot,
    /// What was changed or left out on the way in.
    pub problems: Vec<Problem>,
    /// The game to show it with: the one that was given, with the file's own layers over it; or if none was given,
    /// the one that the file is part of.
    pub game: Arc<Game>,
    /// Other files that it was read from, such as a `.gltf`'s buffers and images.
    pub side_files: Vec<PathBuf>,
    /// The clips of a glTF scene, and the poses that they became.
    pub clips: Clips,
    /// How a scene was turned, and which of its objects were left out.
    pub decisions: Decisions,
    /// What a project remembers for the editor.
    pub workspace: Workspace,
    /// Tells this robot from others when it is written into the same file again: its file without the extension, and
    /// what was picked from that. So a project that is saved beside its scene is still the same robot.
    pub identity: Option<PathBuf>,
}
