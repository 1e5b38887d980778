//! Remembers where the game, DXX-Rebirth and Blender are.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::format::disk::{self, FileError};
use crate::storage::write_atomically;

/// What the window asks once, and `build` and `play` fall back on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSettings {
    /// The game's folder.
    pub game: Option<PathBuf>,
    /// DXX-Rebirth's program.
    pub rebirth: Option<PathBuf>,
    /// Blender's program.
    pub blender: Option<PathBuf>,
}

impl GameSettings {
    /// Where the user's are kept: `matcen/game.toml` in the system's folder for settings.
    pub(crate) fn usual_path() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("matcen").join("game.toml"))
    }

    /// Reads them. A file that is not there holds none.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        match disk::read(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(FileError::new(path, error)),
            Ok(bytes) => {
                toml::from_slice(disk::without_bom(&bytes)).map_err(|error| FileError::new(path, error.message()))
            }
        }
    }

    /// Changes those at `path`. A file that cannot be read stays as it is.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<(), FileError> {
        let kept = |error: FileError| FileError::new(path, format!("{}; it was left as it is", error.reason));
        let mut settings = Self::read(path).map_err(kept)?;
        change(&mut settings);
        settings.write(path)
    }

    /// Writes them.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let text = toml::to_string(self).map_err(|error| FileError::new(path, error))?;
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| write_atomically(path, text.as_bytes())).map_err(|error| FileError::new(path, error))
    }
}
