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
    /// Its V-HAM, whether or not the game [loads](Self::loaded_vham) it.
    pub vham: Option<VHam>,
}

impl Mission {
    /// Reads a mission's HOG, which may be named by its MN2 or MSN.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = &Self::hog_of(path);
        Self::new(path, FileError::parse(path, Hog::read)?)
    }

    /// The HOG that a mission's description goes with. Any other path stays as it is.
    pub fn hog_of(path: &Path) -> PathBuf {
        let is_description = |generation: Generation| disk::has_extension(path, generation.description());
        let has_hog = is_description(Generation::Descent1) || is_description(Generation::Descent2);
        if has_hog { disk::companion(path, "hog") } else { path.into() }
    }

    /// The mission of a HOG that is, or will be, at `path`. Its other files lie beside it or inside it.
    pub fn new(path: &Path, hog: Hog) -> Result<Self, FileError> {
        let mut mission = Self { path: path.into(), hog, ..Self::default() };
        let named_like_hog =
            |extension| format!("{}.{extension}", path.file_stem().unwrap_or_default().to_string_lossy());
        let first = Generation::Descent1;
        let mut description = None;
        let levels = mission.levels();
        if !levels.is_empty() && levels.iter().all(|level| Generation::of_file(level) == first) {
            mission.generation = first;
        }
        for generation in [mission.generation, Generation::Descent2, first] {
            if let Some(bytes) = mission.file(&named_like_hog(generation.description()))? {
                mission.generation = generation;
                description = Some(MissionFile::read(&bytes));
                break;
            }
        }
        let name = match description.as_ref().map(|file| &file.added_robots) {
            Some(AddedRobots::File(name)) => name.clone(),
            _ => named_like_hog("ham"),
        };
        let bytes = mission.file(&name)?.filter(|bytes| !bytes.starts_with(ham::SIGNATURE));
        mission.vham =
            bytes.map(|bytes| VHam::read(&bytes).map_err(|error| mission.fault(&name, error))).transpose()?;
        Ok(Self { description, ..mission })
    }

    /// The file of that name beside the HOG. The game takes it before the HOG's own.
    pub fn loose_file(&self, name: &str) -> Option<PathBuf> {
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

    /// The file names of the HOG's levels: those that the description lists in its order, and then any others.
    pub fn levels(&self) -> Vec<String> {
        let is_level = |name: &String| level::EXTENSIONS.iter().any(|end| split_name(name).1.eq_ignore_ascii_case(end));
        let mut levels: Vec<String> = self.hog.files().map(|file| file.0).filter(is_level).collect();
        let listed = || self.description.iter().flat_map(|file| file.levels.iter().chain(&file.secret_levels));
        levels.sort_by_key(|level| listed().position(|name| name.eq_ignore_ascii_case(level)).unwrap_or(usize::MAX));
        levels
    }

    /// The custom files of a level, which may be named with or without an extension.
    pub fn custom_files(&self, level: &str) -> Result<CustomFiles, FileError> {
        let names = CustomFiles::names(self.generation, level);
        let read = CustomFiles::read(self.generation, names.each_ref().map(|name| self.hog.get(name)));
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
        Ok(self.loaded_vham().into_iter().fold(game, Game::with_vham))
    }

    /// The game before a level's custom files. If the level's palette cannot be found, it keeps the one that it has.
    pub fn game_before(&self, level: &str, game: &Game) -> Result<Game, FileError> {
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
        level::EXTENSIONS.iter().find_map(|end| self.hog.get(&format!("{stem}.{end}"))).and_then(level::palette_name)
    }

    /// `game` in a level's palette, which may be the mission's own. None if neither has that palette.
    pub fn in_palette_of(&self, level: &str, game: &Game) -> Result<Option<Game>, FileError> {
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
