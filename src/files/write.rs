//! Writes files so that no failure leaves half of one, or one half of a pair.

use std::io::{Error, ErrorKind, Result, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::FileError;
use crate::format::disk;

/// Replaces the file at `path` in one step. On any failure the old file stays as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    stage(path, bytes)?.commit()
}

/// Whether writing one path would replace the file at the other.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Everything that can run out or be refused, short of the final rename.
fn stage(path: &Path, bytes: &[u8]) -> Result<AtomicWriteFile> {
    // Write through a link, not over it.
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

/// Writes several files, in order, or none. All are safely on disk before the first takes its place.
pub(super) fn write_together(files: &[(PathBuf, Vec<u8>)]) -> std::result::Result<(), FileError> {
    let failed = |path: &Path, error: Error| {
        FileError::new(path, format!("it cannot be written, and nothing was changed: {error}"))
    };
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| failed(path, error)));
    let staged = staged.collect::<std::result::Result<Vec<_>, _>>()?;
    let but_last = &files[..files.len().saturating_sub(1)];
    let old: Vec<Option<Vec<u8>>> = but_last.iter().map(|(path, _)| disk::read(path).ok()).collect();
    for (done, file) in staged.into_iter().enumerate() {
        let Err(error) = file.commit() else { continue };
        for ((path, _), old) in files.iter().zip(&old).take(done) {
            let undone = old.as_ref().map_or_else(|| std::fs::remove_file(path), |old| write_atomically(path, old));
            undone.map_err(|_| FileError::new(path, format!("it was written, but its companion was not: {error}")))?;
        }
        return Err(failed(&files[done].0, error));
    }
    Ok(())
}
