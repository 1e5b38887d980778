//! A mission's HOG, and the game as each of its levels sees it.

use std::path::{Path, PathBuf};

use super::{Game, Patch, find_file};
use crate::format::disk::FileError;
use crate::format::hog::{Hog, split_name};
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::format::{FormatError, disk, ham, level};

/// A HOG, with the V-HAM that belongs to it.
#[derive(Clone, Debug)]
pub struct Mission {
    /// Where the HOG is.
    pub path: PathBuf,
    /// Its files.
    pub hog: Hog,
    /// The robots that it adds.
    pub vham: Option<VHam>,
}

impl Mission {
    /// Reads a mission's HOG.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(path, FileError::parse(path, Hog::read)?)
    }

    /// The mission of a HOG that is, or will be, at `path`. Its V-HAM has its name, and lies beside it or inside it.
    pub fn new(path: &Path, hog: Hog) -> Result<Self, FileError> {
        let name = format!("{}.ham", path.file_stem().unwrap_or_default().to_string_lossy());
        let beside = find_file(path.parent().unwrap_or(path), &name);
        let loose =
            beside.as_deref().map(|file| disk::read(file).map_err(|error| FileError::new(file, error))).transpose()?;
        let bytes = loose.as_deref().or(hog.get(&name)).filter(|bytes| !bytes.starts_with(ham::SIGNATURE));
        let vham =
            bytes.map(VHam::read).transpose().map_err(|error| FileError::new(path, format!("in {name}, {error}")))?;
        Ok(Self { path: path.into(), hog, vham })
    }

    /// The file names of its levels.
    pub fn levels(&self) -> Vec<String> {
        let is_level = |name: &String| level::EXTENSIONS.iter().any(|end| split_name(name).1.eq_ignore_ascii_case(end));
        self.hog.files().map(|file| file.0).filter(is_level).collect()
    }

    /// The HXM and POG of a level, which may be named with or without an extension. Either may be empty.
    pub fn patch(&self, level: &str) -> Result<Patch, FileError> {
        Ok(Patch { hxm: self.level_file(level, "hxm", Hxm::read)?, pog: self.level_file(level, "pog", Pog::read)? })
    }

    fn level_file<T: Default>(
        &self,
        level: &str,
        extension: &str,
        read: fn(&[u8]) -> Result<T, FormatError>,
    ) -> Result<T, FileError> {
        let name = format!("{}.{extension}", split_name(level).0);
        let file = self.hog.get(&name).map(read).transpose();
        Ok(file.map_err(|error| FileError::new(&self.path, format!("in {name}, {error}")))?.unwrap_or_default())
    }

    /// Stores a level's HXM, and its POG if it needs or has one.
    pub fn set_patch(&mut self, level: &str, patch: &Patch) {
        let [hxm, pog] = ["hxm", "pog"].map(|extension| format!("{}.{extension}", split_name(level).0));
        self.hog.set(&hxm, patch.hxm.write());
        if patch.pog != Pog::default() || self.hog.get(&pog).is_some() {
            self.hog.set(&pog, patch.pog.write());
        }
    }

    /// The game before a level's HXM and POG: in the level's palette, and with the mission's V-HAM.
    pub fn game_before(&self, level: &str, game: &Game) -> Result<Game, FileError> {
        let mut files =
            level::EXTENSIONS.iter().filter_map(|end| self.hog.get(&format!("{}.{end}", split_name(level).0)));
        let palette = files.next().and_then(level::palette_name).filter(|name| game.palettes.contains(name));
        let game = palette.map_or_else(|| Ok(game.clone()), |name| game.clone().with_palette(&name))?;
        Ok(self.vham.iter().fold(game, Game::with_vham))
    }

    /// The game as a level sees it.
    pub fn game_in(&self, level: &str, game: &Game) -> Result<Game, FileError> {
        Ok(self.game_before(level, game)?.with_patch(&self.patch(level)?))
    }
}
