//! Robots as files, by their names: the way in and the way out for the commands and the window alike.

mod export;
mod format;
mod losses;
pub mod problems;
mod settings;

pub use self::export::{ExportOptions, Exported, ExportedRobot, export};
pub use self::format::Format;
pub use self::losses::losses;
pub use self::settings::GameSettings;
pub use crate::format::disk::FileError;
pub use crate::open::{OpenOptions, Opened, open};
