//! What a file holds, and which of that is meant.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::format::disk;
use crate::game::{BalanceRow, BitmapInfo, CastMember, ModelInfo, RobotInfo};
use crate::model::Settings;

/// Which model of a container is meant. With only one there, nothing need be set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pick {
    /// A file inside a HOG.
    pub entry: Option<String>,
    /// A model, by the number that [`list`](super::list) gives it.
    pub model: Option<usize>,
    /// A robot, which comes with its guns and poses.
    pub robot: Option<usize>,
}

impl Pick {
    /// What these settings pick.
    pub fn of(settings: &Settings) -> Self {
        Self { entry: settings.entry.clone(), model: settings.model, robot: settings.robot }
    }

    /// The [identity](super::Opened::identity) of the robot that this picks from the file at `path`.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let numbers = [("robot", self.robot), ("model", self.model)];
        let numbers = numbers.into_iter().filter_map(|(kind, number)| Some(format!("{kind} {}", number?)));
        let mut identity = disk::located(path).with_extension("").into_os_string();
        self.entry.iter().cloned().chain(numbers).for_each(|part| identity.push(format!(", {part}")));
        identity.into()
    }
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Contents {
    /// Such as `HOG`.
    pub format: &'static str,
    /// The files of an archive.
    pub files: Vec<FileInfo>,
    /// Its robots.
    pub robots: Vec<RobotInfo>,
    /// Its models.
    pub models: Vec<ModelInfo>,
    /// Its bitmaps.
    pub bitmaps: Vec<BitmapInfo>,
    /// The levels of a HOG.
    pub levels: Vec<String>,
    /// The robots that can appear in them.
    pub cast: Vec<CastMember>,
    /// How its robots compare, at the difficulty that was asked for.
    pub balance: Vec<BalanceRow>,
    /// Why each file inside it that cannot be read was left out.
    pub unreadable: Vec<String>,
}

/// One file of an archive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FileInfo {
    /// Its name.
    pub name: String,
    /// Its size.
    pub bytes: usize,
}
