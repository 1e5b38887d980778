//! Finds files as the game does, and reads them whole, within bounds.

use std::io::{Error, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::FormatError;
use crate::report::{Advice, Unusable, plain};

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
    /// The choice that would mend it.
    pub advice: Option<Advice>,
}

impl FileError {
    /// An error about `path`.
    pub fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.into(), reason: reason.to_string(), advice: None }
    }

    /// An error about `path` that keeps the advice of an unusable choice.
    pub(crate) fn advised(path: &Path, Unusable { reason, advice }: Unusable) -> Self {
        Self { path: path.into(), reason, advice }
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

/// The names in a folder, in order.
pub fn names_in(folder: &Path) -> std::io::Result<Vec<String>> {
    let entries = std::fs::read_dir(Path::new(".").join(folder))?.flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    Ok(names)
}

/// The file of that name in a folder, in any letter case. An exact match comes first.
pub fn find_file(folder: &Path, name: &str) -> Option<PathBuf> {
    let names = names_in(folder).ok()?;
    let any_case = || names.iter().find(|found| found.to_lowercase() == name.to_lowercase());
    names.iter().find(|found| *found == name).or_else(any_case).map(|found| folder.join(found))
}

/// The file that is there under this name in any letter case, or else the path as it is.
pub fn in_any_case(path: &Path) -> PathBuf {
    let found = || find_file(path.parent()?, path.file_name()?.to_str()?);
    found().unwrap_or_else(|| path.into())
}

/// The file with another extension that goes with this one. A new one gets this one's letter case.
pub fn companion(path: &Path, extension: &str) -> PathBuf {
    let is_upper = path.extension().is_some_and(|end| end == end.to_ascii_uppercase());
    in_any_case(&path.with_extension(if is_upper { extension.to_ascii_uppercase() } else { extension.into() }))
}

/// Resolves a path that the text `file` names. It counts from that file's folder or from `~`, with either slash.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
    in_any_case(&at_home.unwrap_or_else(|| file.parent().unwrap_or(file).join(name)))
}

/// The relative path to `path` from the folder of `file`, or the full path if they share no folder.
pub fn relative_to(path: &Path, file: &Path) -> PathBuf {
    let path = located(path);
    let file = located(file);
    let folder = file.parent().unwrap_or(&file);
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return path;
    }
    folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

/// The full path of a file that need not exist yet, as people write it: on Windows, without `\\?\` before it.
pub fn located(file: &Path) -> PathBuf {
    let in_folder = || Some(dunce::canonicalize(Path::new(".").join(file.parent()?)).ok()?.join(file.file_name()?));
    in_folder().or_else(|| std::path::absolute(file).ok()).unwrap_or_else(|| file.into())
}
