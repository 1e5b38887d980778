//! Choosing the game's folder, a mod to lay over it, and the palette.

use std::path::PathBuf;

use super::games::ModLayer;
use super::prompt::{Next, Prompt};
use super::state::Session;
use crate::format::disk::has_extension;
use crate::format::project;
use crate::game::Game;
use crate::report::{Progress, Severity};

impl Session {
    /// Runs `then` once there is a game, and asks for its folder if need be.
    pub(super) fn with_game(&mut self, then: impl FnOnce(&mut Self) + Send + 'static) {
        if self.games.has_game() { then(self) } else { self.ask_for_game(then) }
    }

    /// Runs `then` once there is a game, if that game takes whole robots.
    pub(super) fn with_usable_game(&mut self, then: fn(&mut Self)) {
        self.with_game(move |session| match session.games.stock.takes_robots() {
            Ok(()) => then(session),
            Err(error) => session.ask(Prompt::Message {
                title: "Another game is needed".into(),
                text: format!("A whole robot cannot be written: {error}"),
                advice: error.advice,
                problems: Vec::new(),
            }),
        });
    }

    /// Asks for the game's folder, and runs `then` once it has been read.
    pub(super) fn ask_for_game(&mut self, then: impl FnOnce(&mut Self) + Send + 'static) {
        self.show_game();
        self.after_finding_game = Some(Box::new(then));
    }

    pub(super) fn show_game(&mut self) {
        self.after_finding_game = None;
        self.ask(Prompt::Game(None));
    }

    /// Reads the game in a folder, or in the folder of a file, and remembers it.
    pub(super) fn open_game(&mut self, path: PathBuf) {
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
        let folder = std::path::absolute(folder).unwrap_or(path);
        let read = |_: &Progress| Game::open(&folder).map(|game| (game, folder));
        self.in_background("Reading the game", read, |session, game| match game {
            Ok(game) => {
                session.prompt = None;
                session.choose_game(Some(game));
                match session.after_finding_game.take() {
                    Some(then) => then(session),
                    None => session.show_game(),
                }
            }
            Err(error) => session.ask(Prompt::Game(Some(error))),
        });
    }

    pub(super) fn choose_game(&mut self, game: Option<(Game, PathBuf)>) {
        if let Err(error) = self.games.choose(game) {
            self.notify(Severity::Warning, format!("The game's folder cannot be remembered. {error}"));
        }
        self.reopen_if_unedited();
    }

    /// Lays a mod over the game, in place of any other.
    pub(super) fn open_mod(&mut self, path: PathBuf, level: Option<String>) {
        let stock = self.games.stock.clone();
        let read = move |_: &Progress| ModLayer::read(&stock, &path, level);
        self.in_background("Reading the mission", read, |session, layer| {
            let error = layer.map(|layer| session.lay_mod(Some(layer))).err();
            session.ask(Prompt::Game(error));
        });
    }

    pub(super) fn show_mod_level(&mut self, level: String) {
        if let Some(layer) = &self.games.layer {
            self.open_mod(layer.path.clone(), Some(level));
        }
    }

    pub(super) fn lay_mod(&mut self, layer: Option<ModLayer>) {
        self.games.lay(layer);
        self.reopen_if_unedited();
    }

    pub(super) fn use_palette(&mut self, name: &str) {
        if let Err(error) = self.games.use_palette(name) {
            self.notify(Severity::Warning, error.to_string());
        }
    }

    /// A file's textures get their names as it is opened. So after a change of game, a file that has not been edited
    /// is opened again.
    fn reopen_if_unedited(&mut self) {
        let document = &self.editor.document;
        let is_unedited =
            !document.is_modified() && document.undo_names().chain(document.redo_names()).next().is_none();
        if let Some(path) =
            self.file.path.clone().filter(|path| is_unedited && !has_extension(path, project::EXTENSION))
        {
            self.proceed(Next::Open(path));
        }
    }
}
