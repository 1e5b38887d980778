//! The link to Blender: a robot that came from a scene follows that file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use crate::build::{BuildError, Output, Pipeline};
use crate::edit::{Document, Reload, Waker};
use crate::files::{self, ExportOptions, FileError, OpenOptions};
use crate::format::project::SceneLink;
use crate::import::{self, Clips, Decisions};
use crate::model::{Pose, Robot, Settings};
use crate::report::{Problem, Progress};
use crate::storage::{self, Watcher};

/// The scene's file that the robot came from.
pub struct LinkedScene {
    /// The path of the scene's file.
    pub path: PathBuf,
    /// The files that it names, such as buffers and images.
    side_files: Vec<PathBuf>,
    follows: bool,
    watcher: Option<Watcher>,
    is_stale: Arc<AtomicBool>,
    /// The options of each import that the undo history still holds. Undoing back to an import brings its options back
    /// too.
    readings: Vec<(Weak<Robot>, ImportChoices)>,
}

/// How the file was read, and the clips that it had.
#[derive(Clone, Debug, Default)]
pub struct ImportChoices {
    /// The options that the file was read with.
    pub options: Settings,
    /// The animation clips that the file had.
    pub clips: Clips,
    /// Its turn, and which of its objects were left out.
    pub decisions: Decisions,
}

impl ImportChoices {
    /// Whether two readings of one file differ only in the clips of poses other than rest, which the robot is built in.
    fn has_same_surface(&self, other: &Self) -> bool {
        let surface = |it: &Self| {
            let rest = it.clips.used.iter().find(|choice| choice.pose == Pose::Rest).cloned();
            let options =
                Settings { clips: Vec::new(), clip_files: Vec::new(), make_poses: false, ..it.options.clone() };
            (options, rest, it.decisions.clone())
        };
        surface(self) == surface(other)
    }
}

/// The file as it was read again.
pub struct Reloaded {
    /// The robot, with the work that could be carried over, and what could not.
    pub reload: Reload,
    /// The name of the undo step, if the user changed how the file is read.
    pub step: Option<String>,
    pub(super) notes: Vec<Problem>,
    pub(super) reading: ImportChoices,
    pub(super) side_files: Vec<PathBuf>,
}

/// The link to a scene at `path`, which gave `imported` when it was read with these settings.
pub(super) fn scene_link(path: &Path, settings: &Settings, imported: Arc<Robot>) -> SceneLink {
    SceneLink { path: path.into(), follows: true, settings: settings.for_scene_link(), imported }
}

impl LinkedScene {
    /// Links the document to the file that gave `imported`. It does not follow the file yet.
    pub(super) fn new(
        path: PathBuf,
        side_files: Vec<PathBuf>,
        reading: ImportChoices,
        imported: Arc<Robot>,
        document: &mut Document,
    ) -> Self {
        document.select(|state| state.imported = Some(imported));
        let mut link =
            Self { path, side_files, follows: false, watcher: None, is_stale: Arc::default(), readings: Vec::new() };
        link.note_reading(reading, document);
        link
    }

    /// Whether the robot is reloaded whenever the file is saved.
    pub fn is_following(&self) -> bool {
        self.follows
    }

    /// Whether writing `path` would replace the linked file.
    pub fn is_to(&self, path: &Path) -> bool {
        storage::is_same_file(&self.path, path)
    }

    /// How the file was read for the robot as it now is.
    pub fn reading(&self, document: &Document) -> Option<&ImportChoices> {
        let imported = Arc::as_ptr(document.committed().imported.as_ref()?);
        self.readings.iter().find(|known| known.0.as_ptr() == imported).map(|known| &known.1)
    }

    pub(super) fn note_reading(&mut self, reading: ImportChoices, document: &Document) {
        self.readings.retain(|known| known.0.strong_count() > 0);
        self.readings
            .extend(document.committed().imported.as_ref().map(|imported| (Arc::downgrade(imported), reading)));
    }

    /// Starts or stops watching the files. `waker` is called when one is saved.
    pub fn follow(&mut self, follows: bool, waker: &Waker) -> Result<(), FileError> {
        let is_stale = self.is_stale.clone();
        let waker = waker.clone();
        let changed = move || {
            is_stale.store(true, Ordering::Relaxed);
            waker();
        };
        let files = [std::slice::from_ref(&self.path), &self.side_files].concat();
        (self.watcher, self.follows) = (follows.then(|| Watcher::new(&files, changed)).transpose()?, follows);
        Ok(())
    }

    pub(super) fn mark_stale(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }

    /// Whether the file that is followed has been saved since this was last asked.
    pub fn take_stale(&self) -> bool {
        self.is_stale.swap(false, Ordering::Relaxed) && self.follows
    }

    /// Watches the files that the scene now names.
    pub(super) fn watch_side_files(&mut self, reloaded: &Reloaded, waker: &Waker) -> Result<(), FileError> {
        if self.side_files == reloaded.side_files {
            return Ok(());
        }
        self.side_files.clone_from(&reloaded.side_files);
        self.follow(self.follows, waker)
    }

    /// The work of reading the file again: as before, or in another way as an undo step of that name.
    pub fn reloading(
        &self,
        document: &Document,
        options: OpenOptions,
        export: ExportOptions,
        change: Option<(Settings, String)>,
    ) -> impl FnOnce(&Progress) -> Result<Reloaded, BuildError> + Send + use<> {
        let last = self.reading(document).cloned().unwrap_or_default();
        let (settings, step) = change.unzip();
        let settings = settings.unwrap_or_else(|| last.options.clone());
        let path = self.path.clone();
        let now = document.committed().clone();
        move |progress| {
            let with_blender = Settings { blender: options.settings.blender.clone(), ..settings.clone() };
            let opened = files::open(&path, &OpenOptions { settings: with_blender, ..options })?;
            let reading = ImportChoices { options: settings, clips: opened.clips, decisions: opened.decisions };
            let mut reload = match step.is_some() && reading.has_same_surface(&last) {
                true => Reload::with_new_poses(&now, opened.robot),
                false => Reload::new(&now, opened.robot),
            };
            let mut notes = opened.problems;
            reload.refit(|robot| {
                let pipeline =
                    Pipeline { game: &export.game, output: Output::Editable, check: &export.check, progress };
                let fitted = pipeline.fit(robot)?;
                notes.extend(fitted.problems);
                Ok::<_, BuildError>(fitted.robot)
            })?;
            Ok(Reloaded { reload, step, notes, reading, side_files: opened.side_files })
        }
    }

    /// Turns the whole robot, in a way that later reloads keep. If the robot is still as its file gave it, this instead
    /// returns how to read the file again, because guns that were found at the old front belong at the new one.
    pub fn turn(link: Option<&mut Self>, document: &mut Document, degrees: f64, step: &str) -> Option<Settings> {
        let mut reading = link.as_ref().and_then(|link| link.reading(document)).cloned();
        if let Some(reading) = &mut reading {
            reading.decisions.turn_degrees += degrees;
            reading.options.turn = Some(reading.decisions.turn_degrees);
        }
        let state = document.committed();
        if let Some(reading) =
            reading.take_if(|_| state.imported.as_ref().is_some_and(|imported| imported.is_same_model(&state.robot)))
        {
            return Some(reading.options);
        }
        let turned = document.edit(step, |draft| {
            draft.rules.symmetry = false;
            import::turn(&mut draft.robot, degrees);
            draft.imported.iter_mut().for_each(|imported| import::turn(Arc::make_mut(imported), degrees));
            Ok(())
        });
        if let Some((link, reading)) = link.zip(reading).filter(|_| turned.is_ok()) {
            link.note_reading(reading, document);
        }
        None
    }

    /// The link as a project stores it.
    pub(super) fn stored(&self, document: &Document) -> Option<SceneLink> {
        let options = &self.reading(document)?.options;
        let imported = document.committed().imported.clone()?;
        Some(SceneLink { follows: self.follows, ..scene_link(&self.path, options, imported) })
    }
}
