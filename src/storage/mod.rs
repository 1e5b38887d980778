//! Writing files safely, noticing when they change, and caching the results of slow work.

mod cache;
mod journal;
mod watch;
mod write;

pub use cache::Cache;
pub use watch::Watcher;
pub use write::exit_after_writes;
pub(crate) use write::{Transaction, recover_beside, write_together};
pub use write::{is_same_file, write_atomically};
