//! Reads whole files, within bounds.

use std::io::{Error, ErrorKind};
use std::path::{Path, PathBuf};

use super::FormatError;
use crate::report::plain;

/// The largest file that Matcen reads. The game's own are below 20 MB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// A file or folder that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", plain(&path.to_string_lossy()))]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// What was found, where, and what to do.
    pub reason: String,
}

impl FileError {
    /// An error about `path`.
    pub fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.into(), reason: reason.to_string() }
    }

    /// Reads and parses a file.
    pub fn parse<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T, FormatError>) -> Result<T, Self> {
        parse(&read(path).map_err(|error| Self::new(path, error))?).map_err(|error| Self::new(path, error))
    }
}

/// Reads an ordinary file. A device or pipe, which might never end, is refused.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if metadata.is_dir() {
        Err(Error::new(ErrorKind::IsADirectory, "it is a folder, and a file is wanted"))
    } else if !metadata.is_file() {
        Err(Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"))
    } else if metadata.len() > MAX_FILE_BYTES {
        let reason = format!("it has {} MB, and Matcen reads at most {}", metadata.len() >> 20, MAX_FILE_BYTES >> 20);
        Err(Error::new(ErrorKind::FileTooLarge, reason))
    } else {
        std::fs::read(path)
    }
}

/// Text without the byte order mark that Notepad may put before it.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// Whether a path has this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
