//! A container that is read once, so that a browser can show many of its models.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::container::{Container, about};
use super::contents::{Contents, Pick};
use super::opened::Opened;
use crate::format::disk::FileError;
use crate::game::Game;

/// The robots and models of one of the game's files, or of a whole game.
pub struct Archive {
    path: PathBuf,
    container: Container,
    contents: Contents,
    game: Arc<Game>,
}

impl Archive {
    /// Reads a file that belongs to `game`.
    pub fn read(path: &Path, game: &Game) -> Result<Self, FileError> {
        Ok(Self::new(path, Container::of_path(path, None, game).map_err(|error| about(path, error))?, game))
    }

    /// All robots and models of a game, with whatever files lie over it.
    pub(crate) fn of_game(game: &Game) -> Self {
        Self::new(&game.folder, Container::of_game(game), game)
    }

    fn new(path: &Path, container: Container, game: &Game) -> Self {
        Self { path: path.into(), contents: container.clone().contents(), container, game: game.clone().into() }
    }

    /// What it holds.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// One of its robots or models, as [`open`](super::open) gives it.
    pub fn open(&self, pick: &Pick) -> Result<Opened, FileError> {
        let mut opened =
            self.container.clone().open(pick, None, &self.game).map_err(|error| about(&self.path, error))?;
        opened.problems.extend(opened.game.unknown_bitmaps(&opened.robot));
        Ok(Opened { identity: Some(pick.identity(&self.path)), ..opened })
    }
}

impl std::fmt::Debug for Archive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Archive").field(&self.path).finish()
    }
}
