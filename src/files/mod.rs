//! Robots as files, for the command line and the window alike: opening them, exporting them, and building missions.

mod cache;
mod export;
mod mission;
mod open;
pub mod problems;
mod recent;
mod settings;
mod watch;
mod write;

pub use cache::Cache;
pub use export::{
    ExportError, ExportOptions, Exported, Format, Occupancy, Overrides, as_in_game, export, fit, lights_flat_colours,
    losses,
};
pub use mission::{BuiltEntry, Entry, MissionBuild, Rebirth, Recipe, RecipeText, START_KEYS, TestMission, build, plan};
pub use open::{Archive, Contents, FileInfo, OpenOptions, Opened, Pick, list, open, open_bytes, record_problems};
pub use settings::GameSettings;
pub use watch::Watcher;
pub use write::{is_same_file, write_atomically};

pub use crate::format::disk::FileError;
