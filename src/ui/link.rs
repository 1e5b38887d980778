//! The link to Blender: a robot that came from a glTF file follows that file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use eframe::egui::Ui;

use super::app::App;
use super::dialogs::{self, Dialog};
use super::filing::name_of;
use crate::edit::Reload;
use crate::files::{self, OpenOptions, Watcher};
use crate::format::disk::has_extension;
use crate::import::{self, Clips, SceneOptions};
use crate::model::Robot;
use crate::report::{Problem, Severity};

pub struct Link {
    path: PathBuf,
    /// The files that it names, such as buffers and images.
    side_files: Vec<PathBuf>,
    watcher: Option<Watcher>,
    is_stale: Arc<AtomicBool>,
    /// How each import that the history still holds was read. Undo brings back an import, and so its reading.
    readings: Vec<(Weak<Robot>, Reading)>,
}

/// How the file was read, and the clips that it had.
#[derive(Clone, Default)]
pub struct Reading {
    pub options: SceneOptions,
    pub clips: Clips,
}

impl Link {
    pub fn is_following(&self) -> bool {
        self.watcher.is_some()
    }

    pub fn is_to(&self, path: &Path) -> bool {
        files::is_same_file(&self.path, path)
    }
}

/// The file as it was read again.
pub struct Saved {
    reload: Reload,
    notes: Vec<Problem>,
    reading: Reading,
    /// The name of the undo step, if the user changed how the file is read.
    step: Option<String>,
}

impl App {
    /// Links the robot that was just opened to its file, if that is a glTF.
    pub(super) fn link_to(&mut self, path: &Path, side_files: Vec<PathBuf>, clips: Clips) {
        if has_extension(path, "glb") || has_extension(path, "gltf") {
            self.select(|state| state.imported = Some(Arc::new(state.robot.clone())));
            let (watcher, is_stale, readings) = Default::default();
            self.link = Some(Link { path: path.into(), side_files, watcher, is_stale, readings });
            self.note_reading(Reading { clips, ..Reading::default() });
            self.follow_link(true);
        }
    }

    /// How the linked file was read for the robot as it now is.
    pub(super) fn reading(&self) -> Option<&Reading> {
        let imported = Arc::as_ptr(self.state().imported.as_ref()?);
        self.link.as_ref()?.readings.iter().find(|known| known.0.as_ptr() == imported).map(|known| &known.1)
    }

    fn note_reading(&mut self, reading: Reading) {
        if let Some((imported, link)) = self.state().imported.as_ref().map(Arc::downgrade).zip(self.link.as_mut()) {
            link.readings.retain(|known| known.0.strong_count() > 0);
            link.readings.push((imported, reading));
        }
    }

    /// Turns the whole robot, in a way that later reloads keep.
    pub(super) fn turn(&mut self, degrees: f64) {
        const STEP: &str = "Turn the robot";
        let mut reading = self.reading().cloned();
        reading.iter_mut().for_each(|reading| reading.options.turn_degrees += degrees);
        // Guns that import found at the old front belong at the new one.
        if let Some(reading) = reading.take_if(|_| self.state().imported.as_deref() == Some(&self.state().robot)) {
            return self.read_again(reading.options, STEP);
        }
        self.edit(STEP, |draft| {
            draft.rules.symmetry = false;
            import::turn(&mut draft.robot, degrees);
            draft.imported.iter_mut().for_each(|imported| import::turn(Arc::make_mut(imported), degrees));
            Ok(())
        });
        reading.into_iter().for_each(|reading| self.note_reading(reading));
    }

    /// Starts or stops watching the linked files.
    pub(super) fn follow_link(&mut self, follows: bool) {
        let Some(link) = &mut self.link else { return };
        let (is_stale, waker) = (link.is_stale.clone(), self.waker.clone());
        let changed = move || {
            is_stale.store(true, Ordering::Relaxed);
            waker();
        };
        let files = [std::slice::from_ref(&link.path), &link.side_files].concat();
        match follows.then(|| Watcher::new(&files, changed)).transpose() {
            Ok(watcher) => link.watcher = watcher,
            Err(error) => self.tell(Severity::Warning, format!("{error}. Use File, Reload after saving in Blender.")),
        }
    }

    /// Reloads a file that was saved again, once the user is in the middle of nothing.
    pub(super) fn poll_link(&mut self) {
        let is_occupied = self.dialog.is_some()
            || self.is_blocked()
            || self.editor.tool().is_some()
            || self.editor.document.is_previewing();
        let is_stale = |link: &Link| link.is_stale.swap(false, Ordering::Relaxed) && link.is_following();
        if !is_occupied && self.link.as_ref().is_some_and(is_stale) {
            self.reload();
            self.context.request_repaint();
        }
    }

    /// Reads the linked file again.
    pub(super) fn reload(&mut self) {
        self.read_link(self.reading().map(|reading| reading.options.clone()).unwrap_or_default(), None);
    }

    /// Reads the linked file in another way, as an undo step of this name.
    pub(super) fn read_again(&mut self, options: SceneOptions, step: &str) {
        self.read_link(options, Some(step.into()));
    }

    fn read_link(&mut self, scene: SceneOptions, step: Option<String>) {
        self.editor.cancel();
        let Some(path) = self.link.as_ref().map(|link| link.path.clone()) else { return };
        let (now, options) =
            (self.state().clone(), OpenOptions { game: self.game.clone(), scene, ..OpenOptions::default() });
        self.in_background(&format!("Reloading {}", name_of(&path)), move |_| {
            let read = files::open(&path, &options).map(|opened| {
                let (reload, reading) =
                    (Reload::new(&now, opened.robot), Reading { options: options.scene, clips: opened.clips });
                (Saved { reload, notes: opened.problems, reading, step }, opened.side_files)
            });
            move |app: &mut App| match read {
                Ok((saved, side_files)) => app.offer(saved, side_files),
                Err(error) => app.tell(Severity::Warning, format!("Not reloaded. {error}")),
            }
        });
    }

    fn offer(&mut self, saved: Saved, side_files: Vec<PathBuf>) {
        if let Some(link) = self.link.as_mut().filter(|link| link.side_files != side_files) {
            link.side_files = side_files;
            let follows = link.is_following();
            self.follow_link(follows);
        }
        if saved.reload.losses.is_empty() {
            self.take_saved(saved);
        } else {
            self.dialog = Some(Dialog::Reload(saved.into()));
        }
    }

    fn take_saved(&mut self, saved: Saved) {
        let Some(path) = self.link.as_ref().map(|link| link.path.clone()) else { return };
        // A robot that only mirrors its file has nothing to save.
        let is_mirror =
            !self.editor.document.is_modified() && self.filing.path.as_ref() == Some(&path) && saved.step.is_none();
        saved
            .reload
            .commit(&mut self.editor.document, &saved.step.unwrap_or_else(|| format!("Reload {}", name_of(&path))));
        self.note_reading(saved.reading);
        if is_mirror {
            self.editor.document.set_saved(Some(self.editor.document.committed_revision()));
        }
        (self.filing.notes, self.new_shape) = (saved.notes, None);
        self.tell(Severity::Note, format!("Reloaded {}.", name_of(&path)));
    }
}

/// Asks before a reload that loses work. Returns what is left to ask about.
pub fn ask(app: &mut App, ui: &mut Ui, saved: Box<Saved>) -> Option<Box<Saved>> {
    dialogs::title(ui, &format!("Reload {}?", name_of(&app.link.as_ref()?.path)));
    ui.label(if saved.step.is_some() {
        "This reads it again, which drops:"
    } else {
        "It was saved again. Reloading it drops:"
    });
    saved.reload.losses.iter().for_each(|loss| _ = ui.label(format!("•  {loss}")));
    ui.weak("Undo takes a reload back.");
    match dialogs::buttons(ui, &["Reload", "Not now", "Stop following it"]) {
        None => return Some(saved),
        Some(0) => app.take_saved(*saved),
        Some(1) => {}
        Some(_) => app.follow_link(false),
    }
    None
}
