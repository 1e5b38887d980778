//! Autosave, and bringing work back after a crash.
//!
//! Each window owns one folder and holds a lock on a file in it. The system frees the lock however the program ends,
//! so a folder whose lock can be taken belongs to no one, and whatever is saved in it was never saved elsewhere.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use crate::format::project::{self, Workspace};
use crate::model::Robot;
use crate::storage;

const LOCK: &str = "lock";
const ROBOT: &str = "robot.matcen";
const ORIGIN: &str = "origin";
/// How long edits are collected before a copy is written. A crash can lose at most this much work.
const DELAY: Duration = Duration::from_secs(1);

/// Unsaved work and the file that it came from, or None when all is saved.
type Unsaved = Option<(Robot, Workspace, Option<PathBuf>)>;

/// Keeps a copy of unsaved work on disk, from a thread of its own.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    worker: Option<(Sender<Unsaved>, JoinHandle<()>, File)>,
    failure: Arc<Mutex<Option<io::Error>>>,
}

impl Autosave {
    /// Claims a new folder under `root`.
    pub fn start(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        let (sender, receiver) = channel();
        let failure = Arc::default();
        let own_folder = folder.clone();
        let own_failure = Arc::clone(&failure);
        let thread = std::thread::spawn(move || keep_saving(&own_folder, &receiver, &own_failure));
        Ok(Self { folder, worker: Some((sender, thread, lock)), failure })
    }

    /// Keeps this robot, which came from `origin`.
    pub fn keep(&self, robot: &Robot, workspace: Workspace, origin: Option<&Path>) {
        // The path is made absolute, because the window that recovers the work may be started in another folder.
        self.send(Some((robot.clone(), workspace, origin.and_then(|path| std::path::absolute(path).ok()))));
    }

    /// Drops the copy, because the work was saved or given up.
    pub(crate) fn forget(&self) {
        self.send(None);
    }

    fn send(&self, unsaved: Unsaved) {
        if let Some((sender, ..)) = &self.worker {
            _ = sender.send(unsaved);
        }
    }

    /// Why the last copy could not be written. Each failure is returned only once.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Drop for Autosave {
    /// Writes what is pending, during a panic too.
    fn drop(&mut self) {
        if let Some((sender, thread, _lock)) = self.worker.take() {
            drop(sender);
            _ = thread.join();
        }
        if !self.folder.join(ROBOT).exists() {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

fn keep_saving(folder: &Path, receiver: &Receiver<Unsaved>, failure: &Mutex<Option<io::Error>>) {
    while let Ok(mut latest) = receiver.recv() {
        let deadline = Instant::now() + DELAY;
        while let Ok(newer) = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            latest = newer;
        }
        match latest {
            Some((robot, workspace, origin)) => {
                *failure.lock().unwrap_or_else(PoisonError::into_inner) =
                    save(folder, &robot, workspace, origin.as_deref()).err();
            }
            None => _ = fs::remove_file(folder.join(ROBOT)),
        }
    }
}

fn save(folder: &Path, robot: &Robot, workspace: Workspace, origin: Option<&Path>) -> io::Result<()> {
    let origin = origin.and_then(Path::to_str).unwrap_or_default();
    storage::write_atomically(&folder.join(ORIGIN), origin.as_bytes()).map_err(io::Error::other)?;
    let text =
        project::write_with_workspace(robot, &workspace.stored_in(&folder.join(ROBOT))).map_err(io::Error::other)?;
    storage::write_atomically(&folder.join(ROBOT), text.as_bytes()).map_err(io::Error::other)
}

/// Unsaved work that a window left behind.
#[derive(Debug)]
pub struct RecoveredFile {
    /// The file that it came from.
    pub origin: Option<PathBuf>,
    /// When it was last written.
    pub saved: SystemTime,
    folder: PathBuf,
}

impl RecoveredFile {
    /// All recovered files under `root`, newest first. Abandoned folders with nothing in them are deleted.
    pub fn find(root: &Path) -> Vec<Self> {
        let folders = fs::read_dir(root).into_iter().flatten().flatten();
        let mut recovered: Vec<Self> = folders.filter_map(|entry| Self::at(entry.path())).collect();
        recovered.sort_by_key(|file| std::cmp::Reverse(file.saved));
        recovered
    }

    fn at(folder: PathBuf) -> Option<Self> {
        let written = |name| fs::metadata(folder.join(name)).and_then(|file| file.modified()).ok();
        // A window that is just starting has made its lock and not yet taken it.
        let is_old = written(LOCK)?.elapsed().is_ok_and(|age| age > 60 * DELAY);
        (is_old || written(ROBOT).is_some()).then_some(())?;
        File::open(folder.join(LOCK)).ok()?.try_lock().ok()?;
        let Some(saved) = written(ROBOT) else {
            _ = fs::remove_dir_all(&folder);
            return None;
        };
        let origin = fs::read_to_string(folder.join(ORIGIN)).ok().filter(|path| !path.is_empty()).map(PathBuf::from);
        Some(Self { origin, saved, folder })
    }

    /// The path of the project file that holds the work.
    pub fn path(&self) -> PathBuf {
        self.folder.join(ROBOT)
    }

    /// Moves the copy into a running autosave's folder, so that there is no moment without a copy.
    pub(crate) fn move_into(self, autosave: &Autosave) -> io::Result<()> {
        fs::rename(self.path(), autosave.folder.join(ROBOT))?;
        self.discard()
    }

    /// Deletes the copy.
    pub(crate) fn discard(self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }
}
