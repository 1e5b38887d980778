//! Opens and saves robots as files, for the command line and the window alike.

mod open;
mod write;

pub use open::{OpenError, OpenOptions, Opened, open};
pub use write::write_atomically;
