//! What a project remembers besides its robot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::format::disk;
use crate::model::{Destination, Robot};

/// How the work was left.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    /// Where the robot goes in the game.
    pub destination: Destination,
    /// Whether buried surface is left out.
    pub trim: bool,
    /// What only the editor needs.
    pub workspace: Workspace,
}

impl Default for Choices {
    fn default() -> Self {
        Self { destination: Destination::default(), trim: true, workspace: Workspace::default() }
    }
}

/// The editor's state, as far as it belongs to one robot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    /// Whether edits are mirrored.
    pub symmetry: bool,
    /// The HXM or V-HAM that the robot is written into.
    pub output: Option<PathBuf>,
    /// The mission that is laid over the game.
    pub mission: Option<PathBuf>,
    /// The level of that mission.
    pub level: Option<String>,
    /// The glTF file that the robot came from.
    pub link: Option<SceneLink>,
}

/// A robot's glTF file, and how it was last read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneLink {
    /// The file.
    pub path: PathBuf,
    /// Whether it is read again whenever it is saved.
    pub follows: bool,
    /// How far it was turned about the vertical.
    pub turn_degrees: f64,
    /// Whether its origin was kept.
    pub keep_origin: bool,
    /// The clips that were chosen for poses, each as `POSE=CLIP[@SECONDS]`.
    pub clips: Vec<String>,
    /// The robot that it gave. A reload compares with this to tell what was done in Matcen.
    pub imported: Arc<Robot>,
}

impl Choices {
    /// With its paths as the project at `project` stores them, so that the files can be moved together.
    pub fn stored_in(self, project: &Path) -> Self {
        self.with_paths(|path| disk::relative_to(path, project))
    }

    /// The reverse.
    pub fn read_from(self, project: &Path) -> Self {
        self.with_paths(|path| disk::beside(project, &path.to_string_lossy()))
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let Workspace { output, mission, link, .. } = &mut self.workspace;
        let paths = output.iter_mut().chain(mission).chain(link.as_mut().map(|link| &mut link.path));
        paths.for_each(|path| *path = change(path));
        self
    }
}
