//! How a file is named to the user.

use std::path::Path;

use crate::report::plain;

/// A file's name, safe to show.
pub fn name_of(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
