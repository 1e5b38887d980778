//! Opens any file that holds a robot. Its first bytes decide how, whatever it is called.

use std::error::Error;
use std::path::{Path, PathBuf};

use crate::format::gltf::Document;
use crate::format::{disk, pof, pol};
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
    read(path, options).map_err(|error| OpenError { path: path.into(), reason: error.to_string() })
}

fn read(path: &Path, options: &OpenOptions) -> Result<Opened, Box<dyn Error>> {
    let bytes = disk::read(path)?;
    let stored = if bytes.starts_with(pol::SIGNATURE) {
        pol::read(&bytes)?
    } else if bytes.starts_with(pof::SIGNATURE) {
        pof::read(&bytes)?
    } else {
        let document = Document::parse(&bytes, path.parent().unwrap_or(path))?;
        let (robot, problems) = import::from_gltf(&document, options.size, &|_, _| None)?;
        return Ok(Opened { robot, problems });
    };
    let mut robot = import::from_stored(stored)?;
    options.size.apply(&mut robot);
    Ok(Opened { robot, problems: Vec::new() })
}
