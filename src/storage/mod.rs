//! Writing files safely, noticing when they change, and caching the results of slow work.

mod cache;
mod watch;
mod write;

pub use cache::Cache;
pub use watch::Watcher;
pub(crate) use write::{Transaction, write_together};
pub use write::{is_same_file, write_atomically};
