//! A PNG of the robot's own bitmaps, which is read back whenever it is saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::edit::paint::Sheet;
use crate::storage::Watcher;

pub(super) struct OutsideImage {
    pub path: PathBuf,
    pub sheet: Sheet,
    /// The watcher sets this, on its own thread.
    pub is_saved: Arc<AtomicBool>,
    pub _watcher: Watcher,
}
