//! Opens and saves robots as files, for the command line and the window alike.

mod open;
mod write;

pub use open::{OpenError, OpenOptions, Opened, open, open_bytes};
pub use write::write_atomically;
