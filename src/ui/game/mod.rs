//! The window's game: its folder, a mission over it, and the palette.
//!
//! [`Library::stock`] is the folder's game alone. `app.setup.game` is that with the mission and palette, and files are
//! opened with it. `app.game` is the one that the open robot is shown with, which also has its own file's layers.

mod browser;
mod dialog;
mod gallery;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::browser::Browser;
pub use self::dialog::{GameDialog, palette_list};
pub use self::gallery::{Card, Gallery};
use super::app::App;
use super::dialogs::Dialog;
use super::filing::{self, Next};
use crate::files::{FileError, GameSettings};
use crate::format::disk::{find_file, has_extension};
use crate::format::hog::split_name;
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::project;
use crate::format::vham::VHam;
use crate::game::{Edition, Game, Mission};
use crate::report::Severity;

#[derive(Default)]
pub struct Library {
    /// With no layers, in its usual palette.
    pub stock: Arc<Game>,
    layer: Option<Layer>,
    /// What waits for the user to name the folder.
    waiting: Option<fn(&mut App)>,
}

/// A mission's HOG, or a loose HXM, V-HAM or POG.
#[derive(Clone)]
struct Layer {
    path: PathBuf,
    levels: Vec<String>,
    level: Option<String>,
}

impl Layer {
    /// Reads the file, and lays it over `stock`. Of a HOG it takes `level`, or else the first.
    fn over(stock: &Game, path: &Path, level: Option<String>) -> Result<(Self, Game), FileError> {
        if has_extension(path, "hog") {
            let mission = Mission::open(path)?;
            let levels = mission.levels();
            let level = level.or(levels.first().cloned());
            let game = mission.game_in(level.as_deref().unwrap_or_default(), stock)?;
            return Ok((Self { path: path.into(), levels, level }, game));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let pog = find_file(path.parent().unwrap_or(path), &format!("{}.pog", split_name(&name).0));
        let game = match split_name(&name).1.to_ascii_lowercase().as_str() {
            "hxm" => stock.clone().with_hxm(&FileError::parse(path, Hxm::read)?),
            "ham" | "vham" => stock.clone().with_vham(&FileError::parse(path, VHam::read)?),
            "pog" if pog.is_some() => stock.clone(),
            _ => return Err(FileError::new(path, "wanted a mission's HOG, or an HXM, V-HAM or POG")),
        };
        let pog = pog.map(|path| FileError::parse(&path, Pog::read)).transpose()?.unwrap_or_default();
        Ok((Self { path: path.into(), levels: Vec::new(), level: None }, game.with_pog(&pog)))
    }
}

fn name_of(edition: Edition) -> String {
    if edition == Edition::None { "No game".into() } else { edition.to_string().trim_start_matches("the ").into() }
}

impl App {
    /// Where the game's folder is remembered, for the commands too.
    pub(super) fn game_settings_path(&self) -> PathBuf {
        self.setup.settings_folder.join("game.toml")
    }

    /// Starts with the game that was named, or else with the one that is remembered.
    pub(super) fn recall_game(&mut self) {
        if self.setup.game.edition == Edition::None {
            let recall = || GameSettings::read(&self.game_settings_path())?.game.map(|it| Game::open(&it)).transpose();
            match recall() {
                Ok(game) => self.use_game(game.unwrap_or_default().into()),
                Err(error) => self.tell(Severity::Warning, format!("The game cannot be read. {error}")),
            }
        }
        self.library.stock = self.setup.game.clone();
    }

    /// Runs `then` once the window has a game, and asks for its folder if need be.
    pub(super) fn with_game(&mut self, then: fn(&mut App)) {
        if self.library.stock.edition == Edition::None { self.ask_for_game(then) } else { then(self) }
    }

    /// Asks for the game's folder, and runs `then` once it has been read.
    pub(super) fn ask_for_game(&mut self, then: fn(&mut App)) {
        self.show_game_dialog();
        self.library.waiting = Some(then);
    }

    pub(super) fn show_game_dialog(&mut self) {
        self.editor.cancel();
        self.library.waiting = None;
        self.dialog = Some(Dialog::Game(GameDialog::new(None)));
    }

    /// Says why a model that has just been opened shows chequerboards, if a game would mend that.
    pub(super) fn mention_missing_game(&mut self) {
        let robot = &self.state().robot;
        let mut textures = robot.materials.iter().filter_map(|material| material.texture());
        if self.game.art.count() == 0
            && textures.any(|it| it.image.is_none() && (it.entry.is_some() || it.bitmap.is_some()))
        {
            self.tell(Severity::Note, "Its textures are the game's. To see them, choose File, Game and mission.");
        }
    }

    /// The game to open a file with. A mission does not lie over itself, or over another.
    pub(super) fn game_for(&self, path: &Path) -> Arc<Game> {
        let is_layer = self.library.layer.as_ref().is_some_and(|layer| layer.path == path);
        if is_layer || has_extension(path, "hog") { &self.library.stock } else { &self.setup.game }.clone()
    }

    /// The game that the robot is shown with, in a few words.
    pub(super) fn game_name(&self) -> String {
        let edition = name_of(self.game.edition);
        self.library.layer.iter().fold(edition, |name, layer| format!("{name} + {}", filing::name_of(&layer.path)))
    }

    /// A file's textures get their names as it is opened, so one that has not been edited is opened again.
    fn use_game(&mut self, game: Arc<Game>) {
        (self.game, self.setup.game) = (game.clone(), game);
        let document = &self.editor.document;
        let is_fresh = !document.is_modified() && document.undo_names().chain(document.redo_names()).next().is_none();
        if let Some(path) = self.filing.path.clone().filter(|path| is_fresh && !has_extension(path, project::EXTENSION))
        {
            self.proceed(Next::Open(path));
        }
    }

    /// Reads the game in a folder, or in the folder of a file, and remembers it.
    pub(super) fn open_game(&mut self, path: PathBuf) {
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
        let folder = std::path::absolute(folder).unwrap_or(path);
        self.in_background("Reading the game", move |_| {
            let game = Game::open(&folder);
            move |app: &mut App| match game {
                Ok(game) => {
                    (app.library.stock, app.library.layer, app.dialog) = (game.into(), None, None);
                    app.use_game(app.library.stock.clone());
                    app.remember_game(Some(folder));
                    app.library.waiting.take().unwrap_or(App::show_game_dialog)(app);
                }
                Err(error) => app.dialog = Some(Dialog::Game(GameDialog::new(Some(error)))),
            }
        });
    }

    fn forget_game(&mut self) {
        self.library = Library::default();
        self.use_game(Arc::default());
        self.remember_game(None);
    }

    fn remember_game(&mut self, game: Option<PathBuf>) {
        let path = self.game_settings_path();
        if let Err(error) = (GameSettings { game, ..GameSettings::read(&path).unwrap_or_default() }).write(&path) {
            self.tell(Severity::Warning, format!("The game's folder cannot be remembered. {error}"));
        }
    }

    /// Lays a mission over the game, in place of any other.
    pub(super) fn open_mission(&mut self, path: PathBuf, level: Option<String>) {
        let stock = self.library.stock.clone();
        self.in_background("Reading the mission", move |_| {
            let layered = Layer::over(&stock, &path, level);
            move |app: &mut App| {
                let outcome = layered.map(|(layer, game)| {
                    app.library.layer = Some(layer);
                    app.use_game(game.into());
                });
                app.dialog = Some(Dialog::Game(GameDialog::new(outcome.err())));
            }
        });
    }

    fn close_mission(&mut self) {
        self.library.layer = None;
        self.use_game(self.library.stock.clone());
    }

    /// Shows everything in another of the game's palettes.
    fn use_palette(&mut self, name: &str) {
        let change = |game: &Arc<Game>| Game::clone(game).with_palette(name).map(Arc::new);
        match (change(&self.game), change(&self.setup.game)) {
            (Ok(shown), opening) => (self.game, self.setup.game) = (shown, opening.unwrap_or(self.setup.game.clone())),
            (Err(error), _) => self.tell(Severity::Warning, error.to_string()),
        }
    }
}
