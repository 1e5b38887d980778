//! What the application knows besides the robot itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::games::Games;
use super::link::{Link, Reloaded};
use crate::check;
use crate::edit::{Autosave, Document, Revision};
use crate::files::ExportOptions;
use crate::format::disk::has_extension;
use crate::format::project::{self, Choices, Workspace};
use crate::game::Game;
use crate::model::{Destination, Replaced};
use crate::report::{Problem, plain};

/// A file's name, safe to show.
pub fn name_of(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Tells one saved version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub written: SystemTime,
    bytes: u64,
}

impl Stamp {
    /// None if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { written: file.modified().ok()?, bytes: file.len() })
    }
}

/// The file that the robot was opened from or last saved to.
#[derive(Clone, Debug, Default)]
pub struct OwnFile {
    /// What to call the robot.
    pub name: String,
    /// The file, unless the robot is new, a sample, or one of many.
    pub path: Option<PathBuf>,
    /// What opening it had to say.
    pub notes: Vec<Problem>,
    /// That file as this session last knew it.
    pub(super) stamp: Option<Stamp>,
    pub(super) identity: Option<PathBuf>,
    /// The choices as they were opened or last saved.
    pub(super) choices: Choices,
}

/// A default slot, and what it was found for.
pub(super) struct Suggestion {
    pub slot: Option<usize>,
    pub revision: Revision,
    pub game: Arc<Game>,
    pub output: Option<PathBuf>,
}

/// Everything about the open robot that is not the robot.
#[derive(Default)]
pub struct Session {
    /// The game and its mod.
    pub games: Games,
    /// The robot's own file.
    pub file: OwnFile,
    /// The glTF file that it came from.
    pub link: Option<Link>,
    /// How it is compiled and checked.
    pub checks: check::Options,
    /// Where it goes in the game.
    pub destination: Destination,
    /// What it stands in for in the open mission, if it was opened from there. That overrules its destination.
    pub cast_member: Option<Replaced>,
    /// Whether an HX1 gets the longer model records, once that has been chosen.
    pub long_records: Option<bool>,
    /// Whether it goes through a V-HAM, and not an HXM.
    pub is_added: bool,
    /// The HXM or V-HAM that it is written into.
    pub output: Option<PathBuf>,
    /// The V-HAM that it was last written into, and its number there.
    pub(super) added: Option<(PathBuf, usize)>,
    /// The slot that it takes until one is chosen.
    pub(super) suggested: Option<Suggestion>,
    pub(super) autosave: Option<Autosave>,
    /// The unsaved work that the autosave has been given.
    kept: Option<(Revision, Choices)>,
}

impl Session {
    /// One with no robot yet.
    pub fn new(games: Games) -> Self {
        Self { games, ..Self::default() }
    }

    /// What a project of the robot remembers.
    pub fn choices(&self, document: &Document) -> Choices {
        let layer = self.games.layer.as_ref();
        let workspace = Workspace {
            symmetry: document.rules.symmetry,
            output: self.output.clone(),
            mission: layer.map(|layer| layer.path.clone()),
            level: layer.and_then(|layer| layer.level.clone()),
            link: self.link.as_ref().and_then(|link| link.stored(document)),
        };
        Choices { destination: self.destination.clone(), trim: self.checks.trim, workspace }
    }

    /// The same without the imported robot, which is slow to compare and changes only with the document.
    pub(super) fn comparable_choices(&self, document: &Document) -> Choices {
        let mut choices = self.choices(document);
        choices.workspace.link.iter_mut().for_each(|link| link.imported = Arc::default());
        choices
    }

    /// The options to export the robot with, into the game that it is shown with.
    pub fn export_options(&self, document: &Document) -> ExportOptions {
        let options = ExportOptions::new(self.choices(document), self.games.shown.clone(), self.file.identity.clone());
        ExportOptions { check: self.checks, ..options }
    }

    /// Whether closing the robot would lose anything. Only a project has choices to lose.
    pub fn is_modified(&self, document: &Document) -> bool {
        let is_project = self.file.path.as_ref().is_some_and(|path| has_extension(path, project::EXTENSION));
        document.is_modified() || is_project && self.comparable_choices(document) != self.file.choices
    }

    /// Makes a reload of the linked file one undo step.
    pub fn take_reloaded(&mut self, document: &mut Document, reloaded: Reloaded) {
        let Some(link) = &mut self.link else { return };
        // A robot that only mirrors its file has nothing to save.
        let is_mirror =
            !document.is_modified() && self.file.path.as_ref() == Some(&link.path) && reloaded.step.is_none();
        reloaded.reload.commit(document, &reloaded.step.unwrap_or_else(|| format!("Reload {}", name_of(&link.path))));
        link.note_reading(reloaded.reading, document);
        if is_mirror {
            document.set_saved(Some(document.committed_revision()));
        }
        self.file.notes = reloaded.notes;
    }

    /// Starts keeping copies of unsaved work in a folder.
    pub fn start_autosave(&mut self, folder: &Path) -> std::io::Result<()> {
        self.autosave = Some(Autosave::start(folder)?);
        Ok(())
    }

    /// Hands unsaved work to the autosave, unless it has been `given_up`. Returns why the last copy failed, once.
    pub fn keep_safe(&mut self, document: &Document, given_up: bool) -> Option<std::io::Error> {
        let is_unsaved = self.is_modified(document) && !given_up;
        let unsaved = is_unsaved.then(|| (document.committed_revision(), self.comparable_choices(document)));
        let autosave = self.autosave.as_ref()?;
        if self.kept != unsaved {
            match unsaved {
                Some(_) => {
                    autosave.keep(&document.committed().robot, self.choices(document), self.file.path.as_deref())
                }
                None => autosave.forget(),
            }
            self.kept = unsaved;
        }
        autosave.take_failure()
    }
}
