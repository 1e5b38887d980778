//! What a session starts with.

use std::path::PathBuf;
use std::sync::Arc;

use etcetera::BaseStrategy;

use crate::game::Game;
use crate::storage::Cache;

/// Where the application keeps its files, and what it opens first.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The folder that holds the settings.
    pub settings_folder: PathBuf,
    /// The folder that holds autosaves.
    pub recovery_folder: PathBuf,
    /// Where fits and compiles are kept, so that a mission builds faster the next time.
    pub cache: Cache,
    /// Whether the system's file dialog may be used.
    pub system_dialogs: bool,
    /// The game that files are opened with.
    pub game: Arc<Game>,
    /// A file to open, instead of showing the start screen.
    pub file: Option<PathBuf>,
}

impl Setup {
    /// The folders that the system sets aside for this user.
    pub fn for_user() -> Self {
        let folders = etcetera::choose_base_strategy().map(|it| (it.config_dir(), it.data_dir()));
        let (config, data) = folders.unwrap_or_else(|_| (std::env::temp_dir(), std::env::temp_dir()));
        let settings_folder = config.join("matcen");
        let recovery_folder = data.join("matcen").join("recovery");
        Self {
            settings_folder,
            recovery_folder,
            cache: Cache::usual(),
            system_dialogs: true,
            game: Arc::default(),
            file: None,
        }
    }
}
