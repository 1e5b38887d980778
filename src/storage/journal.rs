//! Replaces several files of one folder as one step, even if Matcen is killed halfway.
//!
//! New contents go into hidden files first. Once all of them are on disk, the folder's journal lists them, and they are
//! renamed into place. Whoever next opens the journal finishes the renames that it lists, and removes hidden files that
//! it does not list. The journal is also the lock that keeps two Matcens from writing into a folder at once.

use std::fs::{self, File};
use std::io::{Error, ErrorKind, Read, Result, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::{Deserialize, Serialize};

use crate::format::disk;

const JOURNAL: &str = ".matcen-journal";
const STAGED_SUFFIX: &str = ".matcen-new";

/// One file that is about to be replaced or removed.
#[derive(Serialize, Deserialize)]
struct Step {
    name: String,
    /// The checksum of what the file held, or None if it did not exist.
    old: Option<u32>,
    is_removal: bool,
}

/// The sole right to write into a folder. Dropping it discards whatever was staged and not committed.
pub(super) struct FolderLock {
    folder: PathBuf,
    journal: File,
    steps: Vec<Step>,
    /// Whether the journal lists renames that could not be finished, and so must stay for the next attempt.
    is_unfinished: bool,
}

/// Finishes or undoes a write into this folder that was interrupted, if there was one.
pub(crate) fn recover(folder: &Path) {
    if folder.join(JOURNAL).exists() {
        // A folder that cannot be written to is read as it is.
        _ = FolderLock::acquire(folder);
    }
}

fn checksum(path: &Path) -> Option<u32> {
    disk::read(path).ok().map(|bytes| crc32fast::hash(&bytes))
}

impl FolderLock {
    /// Waits until no other Matcen is writing into the folder, and then clears up after any that was interrupted.
    pub fn acquire(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let journal = loop {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            match file.lock() {
                // Some network drives have no locks. The check that nothing has changed still guards a write there.
                Err(error) if error.kind() == ErrorKind::Unsupported => break file,
                locked => locked?,
            }
            // The last holder removes the journal, so the file that was waited for may no longer be the journal.
            if Handle::from_path(&path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                break file;
            }
        };
        let mut lock = Self { folder: folder.into(), journal, steps: Vec::new(), is_unfinished: false };
        let mut text = Vec::new();
        lock.journal.read_to_end(&mut text)?;
        // A journal that is cut short was interrupted before the first rename, so there is nothing to finish.
        let mut steps: Vec<Step> = serde_json::from_slice(&text).unwrap_or_default();
        let is_in_folder = |step: &Step| Path::new(&step.name).file_name().is_some_and(|name| *name == *step.name);
        // A file that someone has saved since then keeps what they saved. A removal is never finished, because a
        // journal that came with a download must not be able to delete anything.
        steps.retain(|step| is_in_folder(step) && !step.is_removal && checksum(&folder.join(&step.name)) == step.old);
        steps.retain(|step| lock.staged_path(&step.name).exists());
        lock.carry_out(&steps)?;
        lock.remove_staged_files();
        if !text.is_empty() {
            // Dropping the lock removes the old journal, so that the next write starts an empty one.
            drop(lock);
            return Self::acquire(folder);
        }
        Ok(lock)
    }

    /// The folder that is locked.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn staged_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!(".{name}{STAGED_SUFFIX}"))
    }

    /// Prepares to give the file with this name new contents, or with none to remove it. This does everything that can
    /// run out of space or be refused, and changes no file yet.
    pub fn stage(&mut self, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        let target = self.folder.join(name);
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        if let Some(bytes) = bytes {
            let mut file = File::create_new(self.staged_path(name))?;
            file.write_all(bytes)?;
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            file.sync_all()?;
        }
        self.steps.push(Step { name: name.into(), old: None, is_removal: bytes.is_none() });
        Ok(())
    }

    /// Puts every staged file into its place.
    pub fn commit(&mut self) -> Result<()> {
        let mut steps = std::mem::take(&mut self.steps);
        // One rename is atomic by itself.
        if steps.len() > 1 {
            steps.iter_mut().for_each(|step| step.old = checksum(&self.folder.join(&step.name)));
            self.journal.write_all(&serde_json::to_vec(&steps)?)?;
            self.journal.sync_all()?;
        }
        self.carry_out(&steps)
    }

    fn carry_out(&mut self, steps: &[Step]) -> Result<()> {
        for (done, step) in steps.iter().enumerate() {
            let target = self.folder.join(&step.name);
            let outcome = if step.is_removal {
                fs::remove_file(target)
            } else {
                fs::rename(self.staged_path(&step.name), target)
            };
            if let Err(error) = outcome {
                self.is_unfinished = done > 0;
                let rest = if self.is_unfinished { "; the next command finishes the write" } else { "" };
                return Err(Error::new(error.kind(), format!("{}: {error}{rest}", step.name)));
            }
        }
        Ok(())
    }

    fn remove_staged_files(&self) {
        let names = disk::names_in(&self.folder).unwrap_or_default();
        for name in names.iter().filter(|name| name.starts_with('.') && name.ends_with(STAGED_SUFFIX)) {
            _ = fs::remove_file(self.folder.join(name));
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if !self.is_unfinished {
            self.remove_staged_files();
            _ = fs::remove_file(self.folder.join(JOURNAL));
        }
    }
}
