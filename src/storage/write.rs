//! Writes files so that no failure leaves half of one, or one half of a pair, and no other program's save is lost.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::journal::{FolderLock, recover};
use crate::format::disk::{self, FileError};
use crate::report::plain;

/// How often work is done again because its files changed meanwhile. Each Matcen that writes the same file at the same
/// time can cost the others one attempt.
const ATTEMPTS: usize = 64;

/// Every write holds this for reading, so that [`exit_after_writes`] can wait for them all.
static WRITING: RwLock<()> = RwLock::new(());

/// Ends the process as soon as no file is being written, so that Ctrl+C leaves no hidden files behind.
pub fn exit_after_writes(status: i32) -> ! {
    let _no_writes = WRITING.write();
    std::process::exit(status)
}

/// Replaces the file at `path` in one step. On any failure the old file stays as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let (folder, name) = folder_and_name(path)?;
    let mut lock = FolderLock::acquire(&folder)?;
    lock.stage(&name, Some(bytes))?;
    lock.commit()
}

/// Whether writing one path would replace the file at the other.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

/// Finishes or undoes an interrupted write into the folder of this file, so that the file and its companions agree.
pub(crate) fn recover_beside(path: &Path) {
    if let Ok((folder, _)) = folder_and_name(path) {
        recover(&folder);
    }
}

/// Where a file really is. Renaming onto a symbolic link would replace the link, so the link is followed.
fn folder_and_name(path: &Path) -> io::Result<(PathBuf, String)> {
    let path = if path.is_symlink() { dunce::canonicalize(path)? } else { disk::located(path) };
    let name = path.file_name().and_then(|name| name.to_str());
    let found = path.parent().zip(name).map(|(folder, name)| (folder.into(), name.into()));
    found.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "its name is not one that a file can have"))
}

/// Files to write together, and the files that their contents were worked out from.
#[derive(Default)]
pub(crate) struct Transaction {
    /// Each file that was read, with its contents if it existed.
    read: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// Each file to change, with its new contents, or with None if it is to be removed.
    changes: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Transaction {
    /// Reads a file, if it exists. Nothing is written unless the file is still the same by then.
    pub fn read(&mut self, path: &Path) -> Result<Option<Vec<u8>>, FileError> {
        recover_beside(path);
        let bytes = match disk::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| FileError::new(path, error))?),
        };
        self.read.push((path.into(), bytes.clone()));
        Ok(bytes)
    }

    fn contents_of(&self, path: &Path) -> Option<&Option<Vec<u8>>> {
        self.read.iter().find(|(read, _)| read == path).map(|(_, bytes)| bytes)
    }

    /// Adds a file to write, unless it was read and holds these bytes already.
    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.change(path, Some(bytes));
    }

    /// Adds a file to remove, unless it was read and did not exist.
    pub fn remove(&mut self, path: PathBuf) {
        self.change(path, None);
    }

    fn change(&mut self, path: PathBuf, bytes: Option<Vec<u8>>) {
        self.changes.retain(|(earlier, _)| *earlier != path);
        if self.contents_of(&path) != Some(&bytes) {
            self.changes.push((path, bytes));
        }
    }

    /// Adds a copy of a file as it was read, if it existed.
    pub fn copy(&mut self, from: &Path, to: PathBuf) {
        if let Some(Some(bytes)) = self.contents_of(from).cloned() {
            self.write(to, bytes);
        }
    }

    /// Adds copies of files that belong together, under an added extension that is numbered so that no earlier copy
    /// is replaced. Returns the name of the first one's copy.
    pub fn keep_copies(&mut self, paths: &[&Path], extension: &str) -> String {
        let numbered = (2..).map(|number| format!("{extension}{number}"));
        let is_free = |extension: &String| {
            let mut copies = paths.iter().map(|path| path.with_added_extension(extension));
            copies.all(|copy| !disk::in_any_case(&copy).exists() && self.changes.iter().all(|(path, _)| *path != copy))
        };
        let free = std::iter::once(extension.to_string()).chain(numbered).find(is_free).unwrap_or_default();
        paths.iter().for_each(|path| self.copy(path, path.with_added_extension(&free)));
        plain(&paths[0].with_added_extension(free).file_name().unwrap_or_default().to_string_lossy())
    }

    /// Makes every change or none. If a file that was read has changed meanwhile, it returns that file instead.
    fn commit(&self) -> Result<Option<&Path>, FileError> {
        let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
        let unwritable = |path: &Path, error: io::Error| {
            FileError::new(path, format!("it cannot be written, and nothing was changed: {error}"))
        };
        let mut targets = Vec::new();
        for (path, _) in &self.changes {
            targets.push(folder_and_name(path).map_err(|error| unwritable(path, error))?);
        }
        // Every Matcen locks folders in the same order, so that no two wait for each other.
        let mut locks = Vec::new();
        for folder in BTreeSet::from_iter(targets.iter().map(|(folder, _)| folder)) {
            let changes = self.changes.iter().zip(&targets).filter(|(_, (own_folder, _))| own_folder == folder);
            let changes = Vec::from_iter(changes);
            let ((last_path, _), _) = changes[changes.len() - 1];
            let mut lock = FolderLock::acquire(folder).map_err(|error| unwritable(last_path, error))?;
            for ((path, bytes), (_, name)) in changes {
                lock.stage(name, bytes.as_deref()).map_err(|error| unwritable(path, error))?;
            }
            locks.push(lock);
        }
        if let Some((changed, _)) = self.read.iter().find(|(path, bytes)| disk::read(path).ok() != *bytes) {
            return Ok(Some(changed));
        }
        for lock in &mut locks {
            lock.commit()
                .map_err(|error| FileError::new(lock.folder(), format!("a file cannot be replaced: {error}")))?;
        }
        Ok(None)
    }
}

/// Runs `work` and makes the changes that it asks for. If another program has changed a file that it read, it runs
/// again, so that the other program's changes are kept. Returns its result and the written files, the last first.
pub(crate) fn write_together<T, E: From<FileError>>(
    mut work: impl FnMut(&mut Transaction) -> Result<T, E>,
) -> Result<(T, Vec<PathBuf>), E> {
    let mut changing = PathBuf::new();
    for _ in 0..ATTEMPTS {
        let mut transaction = Transaction::default();
        let result = work(&mut transaction)?;
        if let Some(changed) = transaction.commit()? {
            changing = changed.into();
            continue;
        }
        let written = transaction.changes.into_iter().rev().filter_map(|(path, bytes)| bytes.and(Some(path)));
        return Ok((result, written.collect()));
    }
    Err(FileError::new(&changing, "another program keeps changing it, so nothing was written").into())
}
