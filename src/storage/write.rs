//! Writes files so that no failure leaves half of one, or one half of a pair, and no other program's save is lost.

use std::io::{Error, ErrorKind, Result, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::format::disk::{self, FileError};
use crate::report::plain;

/// How often work is done again because its files changed meanwhile.
const ATTEMPTS: usize = 8;

/// Replaces the file at `path` in one step. On any failure the old file stays as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    stage(path, bytes)?.commit()
}

/// Whether writing one path would replace the file at the other.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Writes the bytes to a temporary file. That is every step which can run out of space or be refused, but the rename.
fn stage(path: &Path, bytes: &[u8]) -> Result<AtomicWriteFile> {
    // Renaming onto a symbolic link would replace the link, so the file that it points at is written instead.
    let path = if path.is_symlink() { path.canonicalize()? } else { path.into() };
    match path.metadata() {
        Ok(old) if !old.is_file() => return Err(Error::new(ErrorKind::InvalidInput, "it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => {
            return Err(Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        _ => {}
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}

/// Files to write together, and what they were worked out from.
#[derive(Default)]
pub(crate) struct Transaction {
    read: Vec<(PathBuf, Option<Vec<u8>>)>,
    writes: Vec<(PathBuf, Vec<u8>)>,
}

impl Transaction {
    /// Reads a file, if it exists. Nothing is written unless it is still the same by then.
    pub fn read(&mut self, path: &Path) -> std::result::Result<Option<Vec<u8>>, FileError> {
        let bytes = match disk::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| FileError::new(path, error))?),
        };
        self.read.push((path.into(), bytes.clone()));
        Ok(bytes)
    }

    /// Adds a file to write. They are written in this order.
    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.writes.push((path, bytes));
    }

    /// Adds a copy of a file as it was read, if it existed.
    pub fn copy(&mut self, from: &Path, to: PathBuf) {
        let bytes = self.read.iter().find(|read| read.0 == from).and_then(|read| read.1.clone());
        self.writes.extend(bytes.map(|bytes| (to, bytes)));
    }

    /// Adds copies of files that belong together, under an added extension that is numbered so that no earlier copy
    /// is replaced. Returns the name of the first one's copy.
    pub fn keep_copies(&mut self, paths: &[&Path], extension: &str) -> String {
        let mut extensions =
            std::iter::once(extension.to_string()).chain((2..).map(|number| format!("{extension}{number}")));
        let free =
            extensions.find(|it| paths.iter().all(|path| !path.with_added_extension(it).exists())).unwrap_or_default();
        paths.iter().for_each(|path| self.copy(path, path.with_added_extension(&free)));
        plain(&paths[0].with_added_extension(free).file_name().unwrap_or_default().to_string_lossy())
    }

    fn changed_file(&self) -> Option<&Path> {
        self.read.iter().find(|(path, bytes)| disk::read(path).ok() != *bytes).map(|read| &*read.0)
    }
}

/// Runs `work` and writes what it asks for. If another program changed a file that it read, it runs again, so that
/// those changes are kept. Returns its result and the written files, the last first.
pub(crate) fn write_together<T, E: From<FileError>>(
    mut work: impl FnMut(&mut Transaction) -> std::result::Result<T, E>,
) -> std::result::Result<(T, Vec<PathBuf>), E> {
    let mut changing = PathBuf::new();
    for _ in 0..ATTEMPTS {
        let mut transaction = Transaction::default();
        let result = work(&mut transaction)?;
        match commit(&transaction)? {
            Some(changed) => changing = changed.into(),
            None => return Ok((result, transaction.writes.into_iter().rev().map(|file| file.0).collect())),
        }
    }
    Err(FileError::new(&changing, "another program keeps changing it, so nothing was written").into())
}

/// Writes all the files or none. All are safely on disk before the first takes its place. If a file that was read has
/// changed by then, it returns that file instead.
fn commit(transaction: &Transaction) -> std::result::Result<Option<&Path>, FileError> {
    let files = &transaction.writes;
    let failed = |path: &Path, error: Error| {
        FileError::new(path, format!("it cannot be written, and nothing was changed: {error}"))
    };
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| failed(path, error)));
    let staged = staged.collect::<std::result::Result<Vec<_>, _>>()?;
    let but_last = &files[..files.len().saturating_sub(1)];
    let old: Vec<Option<Vec<u8>>> = but_last.iter().map(|(path, _)| disk::read(path).ok()).collect();
    if let Some(changed) = transaction.changed_file() {
        return Ok(Some(changed));
    }
    for (done, file) in staged.into_iter().enumerate() {
        let Err(error) = file.commit() else { continue };
        for ((path, _), old) in files.iter().zip(&old).take(done) {
            let undone = old.as_ref().map_or_else(|| std::fs::remove_file(path), |old| write_atomically(path, old));
            undone.map_err(|_| FileError::new(path, format!("it was written, but its companion was not: {error}")))?;
        }
        return Err(failed(&files[done].0, error));
    }
    Ok(None)
}
