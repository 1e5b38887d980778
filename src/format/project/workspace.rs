//! What a project remembers besides its robot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use crate::format::disk;
use crate::geometry::Camera;
use crate::model::{ChunkId, Robot, Settings, SubmodelId};

/// The editor's state, as far as it belongs to one robot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    /// Whether edits are mirrored.
    pub symmetry: bool,
    /// Whether Keep convex is off.
    pub allows_concave: bool,
    /// The chunks that are hidden.
    pub hidden: Vec<(SubmodelId, ChunkId)>,
    /// The camera of the main view.
    pub camera: Option<Camera>,
    /// The ends of the edges that unwrapping must cut.
    pub seams: Vec<[DVec3; 2]>,
    /// The middles of the polygons that unwrapping gives more texels.
    pub favoured: Vec<DVec3>,
    /// The HXM or V-HAM that the robot is written into.
    pub output: Option<PathBuf>,
    /// The mission that is laid over the game.
    pub mission: Option<PathBuf>,
    /// The level of that mission.
    pub level: Option<String>,
    /// The scene that the robot came from.
    pub link: Option<SceneLink>,
}

/// A robot's scene, and how it was last read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneLink {
    /// The file.
    pub path: PathBuf,
    /// Whether it is read again whenever it is saved.
    pub follows: bool,
    /// The choices that the file is read with.
    pub settings: Settings,
    /// The robot that it gave. A reload compares with this to tell what was done in Matcen.
    pub imported: Arc<Robot>,
}

impl Workspace {
    /// With its paths relative to the project at `project`, so that the files can be moved together.
    pub(crate) fn stored_in(self, project: &Path) -> Self {
        self.with_paths(|path| disk::relative_to(path, project))
    }

    /// With the paths that the project at `project` stores, made relative to where Matcen runs.
    pub(crate) fn read_from(self, project: &Path) -> Self {
        self.with_paths(|path| disk::beside(project, &path.to_string_lossy()))
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let Workspace { output, mission, link, .. } = &mut self;
        let linked = link.iter_mut().flat_map(|link| link.settings.clip_files.iter_mut().chain([&mut link.path]));
        let paths = output.iter_mut().chain(mission).chain(linked);
        paths.for_each(|path| *path = change(path));
        self
    }
}
