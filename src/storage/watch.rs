//! Notices when a source file is saved again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::format::disk::{self, FileError};

/// How long files must stay unchanged before a change is reported, so that an exporter can finish all of its files.
const QUIET: Duration = Duration::from_millis(300);

/// Watches some files until it is dropped.
pub struct Watcher {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watcher {
    /// Calls `changed`, on another thread, after any of the files is written, made or replaced.
    pub fn new(files: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<Self, FileError> {
        // Many programs save by renaming, so it is the folders that are watched.
        let files: BTreeSet<PathBuf> =
            files.iter().map(|file| file.canonicalize().unwrap_or_else(|_| disk::located(file))).collect();
        let folders: BTreeSet<PathBuf> =
            files.iter().filter_map(|file| file.parent()).filter(|it| it.is_dir()).map(PathBuf::from).collect();
        let failed = |path: &Path, error| FileError::new(path, format!("it cannot be watched: {error}"));
        let on_events = move |events: DebounceEventResult| {
            let writes = events.iter().flatten().filter(|event| event.kind.is_create() || event.kind.is_modify());
            if writes.flat_map(|event| &event.paths).any(|path| files.contains(path)) {
                changed();
            }
        };
        let mut debouncer = new_debouncer(QUIET, None, on_events).map_err(|error| failed(Path::new("."), error))?;
        for folder in &folders {
            debouncer.watch(folder, RecursiveMode::NonRecursive).map_err(|error| failed(folder, error))?;
        }
        Ok(Self { _debouncer: debouncer })
    }
}
