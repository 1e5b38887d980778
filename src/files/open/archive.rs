//! A container that is read once, so that a browser can show many of its models.

use std::path::{Path, PathBuf};

use super::container::{Container, about};
use super::contents::{Contents, Pick};
use super::{OpenOptions, Opened};
use crate::format::disk;
use crate::format::disk::FileError;
use crate::game::Game;

/// The robots and models of one of the game's files, or of a whole game.
pub struct Archive {
    path: PathBuf,
    container: Container,
    contents: Contents,
    options: OpenOptions,
}

impl Archive {
    /// Reads a file that belongs to `game`.
    pub fn read(path: &Path, game: &Game) -> Result<Self, FileError> {
        let read = || Container::read(&disk::read(path)?, path, None, game);
        Ok(Self::new(path, read().map_err(|error| about(path, error))?, game))
    }

    /// All that a game has, with its layers.
    pub fn of_game(game: &Game) -> Self {
        Self::new(&game.folder, Container::of_game(game), game)
    }

    fn new(path: &Path, container: Container, game: &Game) -> Self {
        let options = OpenOptions { game: game.clone().into(), ..OpenOptions::default() };
        Self { path: path.into(), contents: container.clone().contents(), container, options }
    }

    /// What it holds.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// One of its robots or models, as [`open`](super::open) gives it.
    pub fn open(&self, pick: &Pick) -> Result<Opened, FileError> {
        let options = OpenOptions { pick: pick.clone(), ..self.options.clone() };
        let mut opened = super::picked(self.container.clone(), &options).map_err(|error| about(&self.path, error))?;
        opened.problems.extend(opened.game.unknown_bitmaps(&opened.robot));
        Ok(Opened { identity: Some(pick.identity(&self.path)), ..opened })
    }
}

impl std::fmt::Debug for Archive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Archive").field(&self.path).finish()
    }
}
