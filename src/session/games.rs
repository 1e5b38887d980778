//! The game's folder, a mod that is laid over it, and the palette.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{FileError, GameSettings};
use crate::format::Generation;
use crate::format::disk::{self, has_extension};
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::game::{Edition, Game, Mission};
use crate::mission::Rebirth;
use crate::model::Settings;
use crate::open::{OpenOptions, find_blender};

/// The game on its own, with the mod, and with the open robot's file over that.
#[derive(Clone, Debug, Default)]
pub struct Games {
    /// The folder's game alone, in its usual palette.
    pub stock: Arc<Game>,
    /// The game with the mod and the chosen palette. Files are opened with this one.
    pub modded: Arc<Game>,
    /// The game that the open robot is shown with. It also has whatever the robot's own file replaces.
    pub shown: Arc<Game>,
    /// The mod that is laid over the game.
    pub layer: Option<ModLayer>,
    /// Where the game's folder is remembered, for the commands too.
    settings: PathBuf,
}

/// A mission's HOG, or a loose HXM, V-HAM or POG, laid over the game.
#[derive(Clone, Debug)]
pub struct ModLayer {
    /// The mod's file.
    pub path: PathBuf,
    /// The names of the levels, if the mod is a mission.
    pub levels: Vec<String>,
    /// The level whose robots and bitmaps are shown.
    pub level: Option<String>,
    game: Arc<Game>,
}

impl ModLayer {
    /// Reads the file, and lays it over `stock`. Of a HOG it takes `level`, or else the first.
    pub fn read(stock: &Game, path: &Path, level: Option<String>) -> Result<Self, FileError> {
        if has_extension(path, "hog") {
            let mission = Mission::open(path)?;
            let levels = mission.levels();
            let level = level.filter(|level| levels.contains(level)).or(levels.first().cloned());
            let game = mission.game_in(level.as_deref().unwrap_or_default(), stock)?.into();
            return Ok(Self { path: path.into(), levels, level, game });
        }
        let generation = Generation::of_file(&path.to_string_lossy());
        let pog = Some(disk::companion(path, generation.custom_files()[1])).filter(|pog| pog.exists());
        let game = match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "hxm" | "hx1" => stock.clone().with_hxm(&FileError::parse(path, |bytes| Hxm::read_for(generation, bytes))?),
            "ham" | "vham" => stock.clone().with_vham(&FileError::parse(path, VHam::read)?),
            "pog" | "pg1" if pog.is_some() => stock.clone(),
            _ => return Err(FileError::new(path, "wanted a mission's HOG, or an HXM, V-HAM or POG")),
        };
        let pog = pog.map(|path| FileError::parse(&path, Pog::read)).transpose()?.unwrap_or_default();
        Ok(Self { path: path.into(), levels: Vec::new(), level: None, game: game.with_pog(&pog).into() })
    }
}

impl Games {
    /// Starts with this game and no mod. The game's folder is remembered in `settings_folder`.
    pub fn new(game: Arc<Game>, settings_folder: &Path) -> Self {
        let settings = settings_folder.join("game.toml");
        Self { stock: game.clone(), modded: game.clone(), shown: game, layer: None, settings }
    }

    /// Whether there is any game.
    pub fn has_game(&self) -> bool {
        self.stock.edition != Edition::None
    }

    /// Takes the game that is remembered, unless there is one already.
    pub fn recall(&mut self) -> Result<(), FileError> {
        if !self.has_game() {
            let game = GameSettings::read(&self.settings)?.game.map(|folder| Game::open(&folder)).transpose()?;
            self.stock = game.unwrap_or_default().into();
            self.lay(None);
        }
        Ok(())
    }

    /// Switches to the game of a folder, or to none. The switch is made even if saving the choice fails.
    pub fn choose(&mut self, game: Option<(Game, PathBuf)>) -> Result<(), FileError> {
        let (game, folder) = game.unzip();
        self.stock = game.unwrap_or_default().into();
        self.lay(None);
        GameSettings::update(&self.settings, |settings| settings.game = folder)
    }

    /// Lays a mod over the game in place of any other, or takes it off.
    pub fn lay(&mut self, layer: Option<ModLayer>) {
        self.modded = layer.as_ref().map_or(&self.stock, |layer| &layer.game).clone();
        self.shown = self.modded.clone();
        self.layer = layer;
    }

    /// Shows everything in another of the game's palettes.
    pub fn use_palette(&mut self, name: &str) -> Result<(), FileError> {
        let change = |game: &Arc<Game>| Game::clone(game).with_palette(name).map(Arc::new);
        self.shown = change(&self.shown)?;
        self.modded = change(&self.modded).unwrap_or(self.modded.clone());
        Ok(())
    }

    /// The game to open a file with. The mod is left out for a HOG and for the mod's own file, which must not be read
    /// over another mission or over itself.
    pub fn for_file(&self, path: &Path) -> Arc<Game> {
        let is_layer = self.layer.as_ref().is_some_and(|layer| layer.path == path);
        if is_layer || has_extension(path, "hog") { &self.stock } else { &self.modded }.clone()
    }

    /// The game that a whole robot is written for. Own images take the palette that they are shown in, but slots are
    /// counted without any mod.
    pub fn for_mission(&self) -> Arc<Game> {
        let palette = self.shown.art.palette_name();
        Game::clone(&self.stock).with_palette(palette).map_or(self.stock.clone(), Arc::new)
    }

    /// DXX-Rebirth: the program that is remembered, or else the one that is installed.
    pub fn rebirth(&self) -> Result<Rebirth, FileError> {
        self.rebirth_for(&self.stock)
    }

    /// DXX-Rebirth for this game, which may differ from the window's.
    pub fn rebirth_for(&self, game: &Game) -> Result<Rebirth, FileError> {
        Rebirth::find(GameSettings::read(&self.settings)?.rebirth.as_deref(), game)
    }

    /// DXX-Rebirth's program, if the user has named one.
    pub(super) fn named_rebirth(&self) -> Option<PathBuf> {
        GameSettings::read(&self.settings).ok()?.rebirth
    }

    /// Blender's program, if the user has named one.
    pub(super) fn named_blender(&self) -> Option<PathBuf> {
        GameSettings::read(&self.settings).ok()?.blender
    }

    /// How to open a file with these settings, and the Blender that the user has named.
    pub(super) fn open_options(&self, game: Arc<Game>, settings: Settings) -> OpenOptions {
        OpenOptions { game, settings: Settings { blender: self.named_blender(), ..settings }, ..OpenOptions::default() }
    }

    /// Remembers Blender's program, if there is such a program.
    pub(super) fn choose_blender(&self, program: &Path) -> Result<(), FileError> {
        let program = std::path::absolute(program).unwrap_or_else(|_| program.into());
        find_blender(Some(&program)).map_err(|_| FileError::new(&program, "there is no such program"))?;
        GameSettings::update(&self.settings, |settings| settings.blender = Some(program))
    }

    /// Remembers DXX-Rebirth's program, if there is such a program.
    pub fn choose_rebirth(&self, program: &Path) -> Result<(), FileError> {
        let program = std::path::absolute(program).unwrap_or_else(|_| program.into());
        Rebirth::find(Some(&program), &self.stock)?;
        GameSettings::update(&self.settings, |settings| settings.rebirth = Some(program))
    }
}

/// An edition's name without its article, for a button or a form.
pub fn edition_name(edition: Edition) -> String {
    if edition == Edition::None { "No game".into() } else { edition.to_string().trim_start_matches("the ").into() }
}
