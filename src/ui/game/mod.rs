//! The window's game: its folder, a mission over it, and the palette.

mod browser;
mod dialog;
mod gallery;

use std::path::PathBuf;

pub use self::browser::Browser;
pub use self::dialog::{GameDialog, palette_list};
pub use self::gallery::{Card, Gallery};
use super::app::App;
use super::dialogs::Dialog;
use super::opening::Next;
use crate::format::disk::has_extension;
use crate::format::project;
use crate::game::{Edition, Game};
use crate::report::Severity;
use crate::session::{self, ModLayer};

fn name_of(edition: Edition) -> String {
    if edition == Edition::None { "No game".into() } else { edition.to_string().trim_start_matches("the ").into() }
}

impl App {
    /// Runs `then` once the window has a game, and asks for its folder if need be.
    pub(super) fn with_game(&mut self, then: fn(&mut App)) {
        if self.session.games.has_game() { then(self) } else { self.ask_for_game(then) }
    }

    /// Asks for the game's folder, and runs `then` once it has been read.
    pub(super) fn ask_for_game(&mut self, then: fn(&mut App)) {
        self.show_game_dialog();
        self.awaiting_game = Some(then);
    }

    pub(super) fn show_game_dialog(&mut self) {
        self.editor.cancel();
        self.awaiting_game = None;
        self.dialog = Some(Dialog::Game(GameDialog::new(None)));
    }

    /// Says why a model that has just been opened shows chequerboards, if a game would mend that.
    pub(super) fn mention_missing_game(&mut self) {
        let robot = &self.state().robot;
        let mut textures = robot.materials.iter().filter_map(|material| material.texture());
        if self.session.games.shown.art.count() == 0
            && textures.any(|it| it.image.is_none() && (it.entry.is_some() || it.bitmap.is_some()))
        {
            self.tell(Severity::Note, "Its textures are the game's. To see them, choose File, Game and mission.");
        }
    }

    /// The game that the robot is shown with, in a few words.
    pub(super) fn game_name(&self) -> String {
        let edition = name_of(self.session.games.shown.edition);
        self.session
            .games
            .layer
            .iter()
            .fold(edition, |name, layer| format!("{name} + {}", session::name_of(&layer.path)))
    }

    /// A file's textures get their names as it is opened, so after a change of game one that has not been edited is
    /// opened again.
    fn reopen_if_unedited(&mut self) {
        let document = &self.editor.document;
        let is_fresh = !document.is_modified() && document.undo_names().chain(document.redo_names()).next().is_none();
        let path = self.session.file.path.clone();
        if let Some(path) = path.filter(|path| is_fresh && !has_extension(path, project::EXTENSION)) {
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
                    app.dialog = None;
                    app.choose_game(Some((game, folder)));
                    app.awaiting_game.take().unwrap_or(App::show_game_dialog)(app);
                }
                Err(error) => app.dialog = Some(Dialog::Game(GameDialog::new(Some(error)))),
            }
        });
    }

    fn choose_game(&mut self, game: Option<(Game, PathBuf)>) {
        if let Err(error) = self.session.games.choose(game) {
            self.tell(Severity::Warning, format!("The game's folder cannot be remembered. {error}"));
        }
        self.reopen_if_unedited();
    }

    /// Lays a mission over the game, in place of any other.
    pub(super) fn open_mission(&mut self, path: PathBuf, level: Option<String>) {
        let stock = self.session.games.stock.clone();
        self.in_background("Reading the mission", move |_| {
            let layer = ModLayer::read(&stock, &path, level);
            move |app: &mut App| {
                let outcome = layer.map(|layer| app.lay_mission(Some(layer)));
                app.dialog = Some(Dialog::Game(GameDialog::new(outcome.err())));
            }
        });
    }

    fn lay_mission(&mut self, layer: Option<ModLayer>) {
        self.session.games.lay(layer);
        self.reopen_if_unedited();
    }

    /// Shows everything in another of the game's palettes.
    fn use_palette(&mut self, name: &str) {
        if let Err(error) = self.session.games.use_palette(name) {
            self.tell(Severity::Warning, error.to_string());
        }
    }
}
