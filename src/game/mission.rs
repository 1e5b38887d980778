//! A mission's HOG, and the game as each of its levels sees it.

use std::path::{Path, PathBuf};

use super::{Art, CustomFiles, Game};
use crate::format::disk::{self, FileError, find_file};
use crate::format::ham::{self, Ham};
use crate::format::hog::{Hog, split_name};
use crate::format::mission_file::{AddedRobots, MissionFile};
use crate::format::palette::Palette;
use crate::format::pig::Pig;
use crate::format::vham::VHam;
use crate::format::{FormatError, Generation, level};
use crate::report::plain;

/// The ports take this from a mission's HOG in place of the game's.
const OWN_HAM: &str = "descent2.ham";
/// The V-HAM of the Vertigo add-on.
pub(crate) const VERTIGO_HAM: &str = "d2x.ham";

/// A HOG, with the description and the V-HAM that belong to it.
#[derive(Clone, Debug, Default)]
pub struct Mission {
    /// Where the HOG is.
    pub path: PathBuf,
    /// Its files.
    pub hog: Hog,
    /// The game that it is for: that of its description, or else of its levels.
    pub generation: Generation,
    /// Its MN2 or MSN, if that was found.
    pub description: Option<MissionFile>,
    /// The contents of that file.
    pub description_bytes: Option<Vec<u8>>,
    /// Its V-HAM, whether or not the game [loads](Self::loaded_vham) it. Only one inside a HOG counts.
    pub vham: Option<VHam>,
    /// The levels that the description lists and that lie beside the HOG, each with any custom files that lie there too.
    pub loose: Vec<(String, Vec<u8>)>,
}

impl Mission {
    /// Reads a mission, which may be named by its HOG, its MN2 or its MSN. A mission of loose levels needs no HOG.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = &Self::hog_of(path);
        if !path.exists() {
            let mission = Self::new(path, Hog::default())?;
            if !mission.loose.is_empty() {
                return Ok(mission);
            }
        }
        Self::new(path, FileError::parse(path, Hog::read)?)
    }

    /// The HOG that a mission's description goes with. Any other path stays as it is.
    pub(crate) fn hog_of(path: &Path) -> PathBuf {
        let is_description = |generation: Generation| disk::has_extension(path, generation.description());
        let has_hog = is_description(Generation::Descent1) || is_description(Generation::Descent2);
        if has_hog { disk::companion(path, "hog") } else { path.into() }
    }

    /// The mission of a HOG that is, or will be, at `path`. Its other files lie beside it or inside it.
    pub fn new(path: &Path, hog: Hog) -> Result<Self, FileError> {
        let mut mission = Self { path: path.into(), hog, ..Self::default() };
        let first = Generation::Descent1;
        let levels = mission.levels();
        if !levels.is_empty() && levels.iter().all(|level| Generation::of_file(level) == first) {
            mission.generation = first;
        }
        for generation in [mission.generation, Generation::Descent2, first] {
            if let Some(bytes) = mission.file(&mission.namesake(generation.description()))? {
                mission.generation = generation;
                mission.set_description(bytes);
                break;
            }
        }
        mission.loose = mission.read_loose_levels()?;
        mission.vham = mission.read_vham()?;
        Ok(mission)
    }

    /// Gives the mission another MN2 or MSN, in memory.
    pub(crate) fn set_description(&mut self, bytes: Vec<u8>) {
        self.description = Some(MissionFile::read(&bytes));
        self.description_bytes = Some(bytes);
    }

    /// The name of the file that has the mission's name and this extension.
    pub(crate) fn namesake(&self, extension: &str) -> String {
        format!("{}.{extension}", self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The name that the game looks the mission's V-HAM up by.
    pub(crate) fn vham_name(&self) -> String {
        match self.description.as_ref().map(|file| &file.added_robots) {
            Some(AddedRobots::File(name)) => name.clone(),
            _ => self.namesake("ham"),
        }
    }

    /// For `!ham = X.ham`, the game also opens `X.hog`.
    pub(crate) fn read_vham(&self) -> Result<Option<VHam>, FileError> {
        let name = self.vham_name();
        let other_hog = self.loose_file(&format!("{}.hog", split_name(&name).0));
        let other_hog = other_hog.filter(|_| name != self.namesake("ham") && self.hog.get(&name).is_none());
        let other_hog = other_hog.map(|path| FileError::parse(&path, Hog::read)).transpose()?;
        let bytes = other_hog.as_ref().unwrap_or(&self.hog).get(&name).filter(|it| !it.starts_with(ham::SIGNATURE));
        bytes.map(|bytes| VHam::read(bytes).map_err(|error| self.fault(&name, error))).transpose()
    }

    fn read_loose_levels(&self) -> Result<Vec<(String, Vec<u8>)>, FileError> {
        let mut files = Vec::new();
        for level in self.listed_levels().filter(|level| self.hog.get(level).is_none()) {
            let Some(bytes) = self.file(level)? else { continue };
            files.push((level.clone(), bytes));
            for name in CustomFiles::names(self.generation, level) {
                let Some(path) = self.loose_file(&name) else { continue };
                files.push((name, disk::read(&path).map_err(|error| FileError::new(&path, error))?));
            }
        }
        Ok(files)
    }

    /// The levels and secret levels that the description lists.
    pub(crate) fn listed_levels(&self) -> impl Iterator<Item = &String> {
        self.description.iter().flat_map(|file| file.levels.iter().chain(&file.secret_levels))
    }

    /// The contents of a loose level, or of one of its custom files.
    pub(crate) fn loose_bytes(&self, name: &str) -> Option<&[u8]> {
        self.loose.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, bytes)| &bytes[..])
    }

    /// The contents of a level or of one of its custom files: those in the HOG, or else the loose ones.
    pub(crate) fn level_bytes(&self, name: &str) -> Option<&[u8]> {
        self.hog.get(name).or_else(|| self.loose_bytes(name))
    }

    /// The same mission with its loose levels inside its HOG.
    pub fn packed(mut self) -> Self {
        for (name, bytes) in std::mem::take(&mut self.loose) {
            if self.hog.get(&name).is_none() {
                self.hog.set(&name, bytes);
            }
        }
        self
    }

    /// The file of that name beside the HOG. The game takes it before the HOG's own.
    pub(crate) fn loose_file(&self, name: &str) -> Option<PathBuf> {
        find_file(self.path.parent()?, name)
    }

    fn file(&self, name: &str) -> Result<Option<Vec<u8>>, FileError> {
        match self.loose_file(name) {
            Some(path) => disk::read(&path).map(Some).map_err(|error| FileError::new(&path, error)),
            None => Ok(self.hog.get(name).map(<[u8]>::to_vec)),
        }
    }

    fn fault(&self, name: &str, error: FormatError) -> FileError {
        FileError::new(&self.path, format!("in {}, {error}", plain(name)))
    }

    /// The V-HAM, if the description makes the game load it.
    pub fn loaded_vham(&self) -> Option<&VHam> {
        self.vham.as_ref().filter(|_| self.description.as_ref().is_some_and(|it| it.added_robots != AddedRobots::None))
    }

    /// The file names of its levels: those that the description lists in its order, and then any others.
    pub fn levels(&self) -> Vec<String> {
        let is_level = |name: &String| level::EXTENSIONS.iter().any(|end| split_name(name).1.eq_ignore_ascii_case(end));
        let names = self.hog.files().map(|(name, _)| name).chain(self.loose.iter().map(|(name, _)| name.clone()));
        let mut levels: Vec<String> = names.filter(is_level).collect();
        let position = |level: &String| self.listed_levels().position(|name| name.eq_ignore_ascii_case(level));
        levels.sort_by_key(|level| position(level).unwrap_or(usize::MAX));
        levels.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        levels
    }

    /// The custom files of a level, which may be named with or without an extension.
    pub fn custom_files(&self, level: &str) -> Result<CustomFiles, FileError> {
        let names = CustomFiles::names(self.generation, level);
        let read = CustomFiles::read(self.generation, names.each_ref().map(|name| self.level_bytes(name)));
        read.map_err(|(file, error)| self.fault(&names[file], error))
    }

    /// The game with what all levels share: the mission's own HAM and its V-HAM.
    pub fn game(&self, game: &Game) -> Result<Game, FileError> {
        let mut game = game.clone();
        if let Some(bytes) = self.hog.get(OWN_HAM).filter(|bytes| bytes.starts_with(ham::SIGNATURE)) {
            let own = Game::of_ham(&Ham::read(bytes).map_err(|error| self.fault(OWN_HAM, error))?).tables;
            let old = std::mem::replace(&mut game.tables, own);
            game.tables.shown_reactors = old.shown_reactors;
            game.tables.surroundings.samples = old.surroundings.samples;
        }
        game.tables.has_vertigo = self.has_vertigo();
        Ok(self.loaded_vham().into_iter().fold(game, Game::with_vham))
    }

    /// Whether its V-HAM is that of the Vertigo add-on.
    pub(crate) fn has_vertigo(&self) -> bool {
        self.vham_name().eq_ignore_ascii_case(VERTIGO_HAM)
    }

    /// The game before a level's custom files. If the level's palette cannot be found, it keeps the one that it has.
    pub(crate) fn game_before(&self, level: &str, game: &Game) -> Result<Game, FileError> {
        let game = self.game(game)?;
        Ok(self.in_palette_of(level, &game)?.unwrap_or(game))
    }

    /// The game as a level sees it.
    pub fn game_in(&self, level: &str, game: &Game) -> Result<Game, FileError> {
        Ok(self.game_before(level, game)?.with_files(&self.custom_files(level)?))
    }

    /// The name of a level's palette, if it names one.
    pub fn palette_name(&self, level: &str) -> Option<String> {
        let stem = split_name(level).0;
        level::EXTENSIONS
            .iter()
            .find_map(|end| self.level_bytes(&format!("{stem}.{end}")))
            .and_then(level::palette_name)
    }

    /// `game` in a level's palette, which may be the mission's own. None if neither has that palette.
    pub(crate) fn in_palette_of(&self, level: &str, game: &Game) -> Result<Option<Game>, FileError> {
        let Some(name) = self.palette_name(level) else { return Ok(Some(game.clone())) };
        let stock = game.palettes.contains(&name).then(|| game.clone().with_palette(&name)).transpose()?;
        let [palette_file, pig_file] = ["256", "pig"].map(|extension| format!("{name}.{extension}"));
        let Some(bytes) = self.file(&palette_file)? else { return Ok(stock) };
        let palette = Palette::read(&bytes).map_err(|error| self.fault(&palette_file, error))?;
        let game = stock.unwrap_or_else(|| game.clone());
        let art = match self.hog.get(&pig_file).map(Pig::read) {
            Some(pig) => Art::new(pig.map_err(|error| self.fault(&pig_file, error))?.bitmaps, None),
            None => game.art.clone(),
        };
        Ok(Some(Game { art: art.with_palette(&name, palette), ..game }))
    }
}
