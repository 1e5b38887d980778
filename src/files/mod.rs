//! Opens, exports, builds and plays robots as files, for the command line and the window alike.

mod archive;
mod build;
mod container;
mod export;
mod identify;
pub mod kinds;
mod losses;
mod merge;
mod open;
mod play;
mod prepare;
mod recipe;
mod settings;
mod shelf;
mod watch;
mod write;

pub use archive::Archive;
pub use build::{MissionBuild, build};
pub use container::{Contents, FileInfo, Pick, list};
pub use export::{ExportError, ExportOptions, Exported, Format, export};
pub use losses::losses;
pub use open::{OpenOptions, Opened, open, open_bytes};
pub use play::{Rebirth, START_KEYS, TestMission};
pub use prepare::fit;
pub use recipe::Recipe;
pub use settings::GameSettings;
pub use watch::Watcher;
pub use write::{is_same_file, write_atomically};

pub use crate::format::disk::FileError;
