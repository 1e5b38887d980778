//! The `.matcen` project file: JSON that holds a whole [`Robot`], with one point, polygon or gun on each line so that
//! it diffs well. `docs/project-format.md` describes it.
//!
//! The types in [`schema`] mirror the model's on purpose: the model may change, and a released version of the file may not.

mod choices;
mod read;
mod schema;
mod workspace;
mod write;

pub use read::{read, read_with_workspace};
pub use workspace::{SceneLink, Workspace};
pub use write::{write, write_with_workspace};

use super::disk::without_bom;

/// The extension of a project file.
pub const EXTENSION: &str = "matcen";
/// The version that is written, and the newest that is read.
pub const VERSION: u32 = 3;

/// Why a project cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    /// It is of a later version.
    #[error("it was saved by a newer Matcen (format version {0}; this one reads up to {VERSION}). Update Matcen")]
    Newer(u32),
    /// It is not JSON of the right form.
    #[error("the project is damaged: {}. Mend that place in a text editor, or go back to an earlier copy", crate::report::plain(&.0.to_string()))]
    Syntax(#[from] serde_json::Error),
    /// Its parts do not fit together.
    #[error("the project is damaged: {0}. Mend that place in a text editor, or go back to an earlier copy")]
    Content(String),
    /// An image cannot be encoded.
    #[error("an image cannot be stored: {0}")]
    Image(#[from] image::ImageError),
}

/// Whether `bytes` are meant as a project: a JSON object whose first key is `matcen`.
pub fn is_project(bytes: &[u8]) -> bool {
    let text = without_bom(bytes).trim_ascii_start();
    text.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"matcen\""))
}
