//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edit::tools::Snapping;
use crate::format::disk;
use crate::storage;

const FILE: &str = "settings.json";
const RECENT_FILES: usize = 8;

/// What is drawn besides the robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub hide_grid: bool,
    pub wireframe: bool,
    pub normals: bool,
    pub convexity: bool,
    pub planes: bool,
    pub pivots: bool,
    pub guns: bool,
    pub sphere: bool,
    pub size_reference: bool,
    pub bends: bool,
    pub density: bool,
    pub hide_references: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The recent files, newest first.
    pub recent: Vec<PathBuf>,
    pub overlays: Overlays,
    pub snapping: Snapping,
    pub four_views: bool,
    /// Ask for paths in the window, and never in the system's dialog.
    pub type_paths: bool,
    /// Whether a robot that is no project starts with its own images dithered.
    pub dither: bool,
    /// The size of the interface, where the user changed it.
    pub zoom: Option<f32>,
}

impl Settings {
    /// The settings that are saved in `folder`, or the defaults.
    pub fn load(folder: &Path) -> Self {
        let bytes = disk::read(&folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(disk::without_bom(&bytes)).unwrap_or_default()
    }

    pub fn save(&self, folder: &Path) -> std::io::Result<()> {
        // The file may have been edited by hand. If a typo makes it unreadable, overwriting it would lose every setting
        // in it.
        let old = disk::read(&folder.join(FILE)).unwrap_or_default();
        if let Some(error) = serde_json::from_slice::<Self>(disk::without_bom(&old)).err().filter(|_| !old.is_empty()) {
            return Err(std::io::Error::other(format!("{FILE} cannot be read ({error}), and was left as it is")));
        }
        std::fs::create_dir_all(folder)?;
        storage::write_atomically(&folder.join(FILE), &serde_json::to_vec_pretty(self)?)
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a path that is not text.
        if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(RECENT_FILES);
        }
    }
}
