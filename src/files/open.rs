//! Opens any file that holds a robot. Its first bytes decide how, whatever it is called.

use std::error::Error;
use std::path::{Path, PathBuf};

use crate::format::gltf::Document;
use crate::format::{disk, pof, pol, project};
use crate::import::{self, Size};
use crate::model::Robot;
use crate::report::{Problem, plain};

/// How to open a file.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// How large to make the robot.
    pub size: Size,
}

/// A robot, fresh from a file.
#[derive(Clone, Debug)]
pub struct Opened {
    /// The robot.
    pub robot: Robot,
    /// What was changed or left out on the way in.
    pub problems: Vec<Problem>,
}

/// A file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", plain(&path.to_string_lossy()))]
pub struct OpenError {
    /// The file.
    pub path: PathBuf,
    /// What was found, where, and what to do.
    pub reason: String,
}

/// Reads a robot from a file.
pub fn open(path: &Path, options: &OpenOptions) -> Result<Opened, OpenError> {
    let bytes = disk::read(path).map_err(|error| OpenError { path: path.into(), reason: error.to_string() })?;
    open_bytes(&bytes, path, options)
}

/// Reads a robot from the contents of the file at `path`.
pub fn open_bytes(bytes: &[u8], path: &Path, options: &OpenOptions) -> Result<Opened, OpenError> {
    read(bytes, path, options).map_err(|error| OpenError { path: path.into(), reason: error.to_string() })
}

fn read(bytes: &[u8], path: &Path, options: &OpenOptions) -> Result<Opened, Box<dyn Error>> {
    let mut robot = if bytes.starts_with(pol::SIGNATURE) {
        import::from_stored(pol::read(bytes)?)?
    } else if bytes.starts_with(pof::SIGNATURE) {
        import::from_stored(pof::read(bytes)?)?
    } else if project::is_project(bytes) {
        project::read(bytes)?
    } else {
        let document = Document::parse(bytes, path.parent().unwrap_or(path))?;
        let (robot, problems) = import::from_gltf(&document, options.size, &|_, _| None)?;
        return Ok(Opened { robot, problems });
    };
    options.size.apply(&mut robot);
    Ok(Opened { robot, problems: Vec::new() })
}
