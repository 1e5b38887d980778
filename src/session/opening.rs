//! Opens a robot together with all that its project remembers.

use std::path::{Path, PathBuf};

use super::games::{Games, ModLayer};
use super::link::{Link, Reading, scene_link, scene_options};
use super::state::{OwnFile, Session, Stamp, name_of};
use crate::edit::{Editor, RecoveredFile, Waker};
use crate::files::{self, Entry, FileError, Format, OpenOptions, Opened, Pick};
use crate::format::disk::has_extension;
use crate::format::gltf::is_scene;
use crate::format::project;
use crate::import::Size;

/// A robot that has been read, and is ready to be taken up.
#[derive(Default)]
pub struct Loaded {
    opened: Opened,
    name: String,
    path: Option<PathBuf>,
    layer: Option<ModLayer>,
    /// Whether its scene was saved again while the project was closed.
    is_stale: bool,
    /// The files that its project names, and that cannot be read.
    failures: Vec<FileError>,
}

impl Loaded {
    /// A robot that has no file of its own.
    pub fn unfiled(opened: Opened, name: &str) -> Self {
        Self { opened, name: name.into(), ..Self::default() }
    }

    /// Reads a file, and whatever it names if it is a project.
    pub fn read(path: &Path, games: &Games) -> Result<Self, FileError> {
        let mut opened = files::open(path, &OpenOptions { game: games.for_file(path), ..OpenOptions::default() })?;
        if is_scene(path) {
            opened.choices.workspace.link = Some(scene_link(path, &Default::default(), opened.robot.clone().into()));
            return Ok(Self { path: Some(path.into()), ..Self::unfiled(opened, &name_of(path)) });
        }
        let workspace = opened.choices.workspace.clone();
        let mut failures = Vec::new();
        let mission = workspace.mission.filter(|_| games.has_game());
        let layer = mission.map(|mission| ModLayer::read(&games.stock, &mission, workspace.level));
        let layer = layer.and_then(|layer| layer.map_err(|error| failures.push(error)).ok());
        let mut is_stale = false;
        if let Some(link) = workspace.link {
            let options = OpenOptions { game: opened.game.clone(), scene: scene_options(&link), ..Default::default() };
            match files::open(&link.path, &options) {
                Ok(scene) => {
                    let saved = |path: &Path| Stamp::of(path).map(|stamp| stamp.written);
                    let is_newer = scene.side_files.iter().chain([&link.path]).any(|file| saved(file) >= saved(path));
                    is_stale = is_newer && scene.robot != *link.imported;
                    (opened.side_files, opened.clips) = (scene.side_files, scene.clips);
                }
                Err(error) => failures.push(error),
            }
        }
        Ok(Self { opened, name: name_of(path), path: Some(path.into()), layer, is_stale, failures })
    }

    /// Reads the source of a recipe's entry as a build does, so that a project of it can take the entry's keys over. A
    /// source that is a project already is read as it is, since other entries may share it.
    pub fn of_entry(entry: &Entry, games: &Games) -> Result<Self, FileError> {
        let path = &entry.source;
        if has_extension(path, project::EXTENSION) {
            return Self::read(path, games);
        }
        let options = OpenOptions { size: Size::Auto, ..entry.open_options(games.for_file(path)) };
        let mut opened = files::open(path, &options)?;
        if is_scene(path) {
            // A reload keeps whatever differs from this, and so the entry's textures.
            let unpainted = || files::open(path, &OpenOptions { textures: Vec::new(), ..options.clone() });
            let imported = if options.textures.is_empty() { opened.robot.clone() } else { unpainted()?.robot };
            opened.choices.workspace.link = Some(scene_link(path, &options.scene, imported.into()));
        }
        opened.robot.stats = entry.stats.or(&opened.robot.stats);
        Ok(Self { path: is_scene(path).then(|| path.clone()), ..Self::unfiled(opened, &name_of(path)) })
    }
}

impl Session {
    /// Puts the open robot away, and returns the editor of the new one, with whatever part of it could not be set up.
    /// A robot that is no project is dithered if `usual_dither` says so.
    pub fn take_up(&mut self, loaded: Loaded, usual_dither: bool, waker: &Waker) -> (Editor, Vec<FileError>) {
        let Loaded { opened, name, path, layer, is_stale, mut failures } = loaded;
        let mut editor = Editor::new(opened.robot);
        let choices = opened.choices;
        let is_project = path.as_ref().is_some_and(|path| has_extension(path, project::EXTENSION));
        match layer {
            Some(layer) => self.games.lay(Some(layer)),
            None => self.games.shown = opened.game,
        }
        (self.destination, self.checks.trim, self.added, self.suggested) =
            (choices.destination, choices.trim, None, None);
        self.destination.dither |= usual_dither && !is_project;
        self.output = choices.workspace.output;
        self.is_added = self.output.as_ref().is_some_and(|path| Format::of(path) == Ok(Format::VHam));
        editor.document.rules.symmetry = choices.workspace.symmetry;
        self.link = choices.workspace.link.map(|stored| {
            let reading = Reading { options: scene_options(&stored), clips: opened.clips };
            let mut link = Link::new(stored.path, opened.side_files, reading, stored.imported, &mut editor.document);
            failures.extend(link.follow(stored.follows, waker).err());
            if is_stale {
                link.mark_stale();
            }
            link
        });
        let stamp = path.as_deref().and_then(Stamp::of);
        let choices = self.comparable_choices(&editor.document);
        self.file = OwnFile { name, path, notes: opened.problems, stamp, identity: opened.identity, choices };
        (editor, failures)
    }

    /// Makes the robot that was just taken up from a `recovered` file the unsaved work that it was.
    pub fn adopt(&mut self, editor: &mut Editor, recovered: RecoveredFile) {
        let path = recovered.origin.clone();
        self.file.name = path.as_deref().map_or("Untitled".into(), name_of);
        self.file.identity = path.as_deref().map(|path| Pick::default().identity(path));
        // A file that was saved after the copy was made holds someone else's changes.
        self.file.stamp = path.as_deref().and_then(Stamp::of).filter(|stamp| stamp.written <= recovered.saved);
        self.file.path = path;
        editor.document.set_saved(None);
        // If it cannot be taken over, it stays where it is and is offered again.
        _ = self.autosave.as_ref().map(|autosave| recovered.adopt(autosave));
    }
}
