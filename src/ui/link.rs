//! The link to Blender: a robot that came from a glTF file follows that file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::Ui;

use super::app::App;
use super::dialogs::{self, Dialog};
use super::filing::name_of;
use crate::edit::Reload;
use crate::files::{self, OpenOptions, Watcher};
use crate::format::disk::has_extension;
use crate::report::{Problem, Severity};

pub struct Link {
    path: PathBuf,
    /// The files that it names, such as buffers and images.
    side_files: Vec<PathBuf>,
    watcher: Option<Watcher>,
    is_stale: Arc<AtomicBool>,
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
}

impl App {
    /// Links the robot that was just opened to its file, if that is a glTF.
    pub(super) fn link_to(&mut self, path: &Path, side_files: Vec<PathBuf>) {
        if has_extension(path, "glb") || has_extension(path, "gltf") {
            self.select(|state| state.imported = Some(Arc::new(state.robot.clone())));
            self.link = Some(Link { path: path.into(), side_files, watcher: None, is_stale: Arc::default() });
            self.follow_link(true);
        }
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
        self.editor.cancel();
        let Some(path) = self.link.as_ref().map(|link| link.path.clone()) else { return };
        let (now, options) = (self.state().clone(), OpenOptions { game: self.game.clone(), ..OpenOptions::default() });
        self.in_background(&format!("Reloading {}", name_of(&path)), move |_| {
            let read = files::open(&path, &options).map(|opened| {
                (Saved { reload: Reload::new(&now, opened.robot), notes: opened.problems }, opened.side_files)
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
        let is_mirror = !self.editor.document.is_modified() && self.filing.path.as_ref() == Some(&path);
        saved.reload.commit(&mut self.editor.document, &format!("Reload {}", name_of(&path)));
        if is_mirror {
            self.editor.document.set_saved(Some(self.editor.document.committed_revision()));
        }
        (self.filing.notes, self.recipe) = (saved.notes, None);
        self.tell(Severity::Note, format!("Reloaded {}.", name_of(&path)));
    }
}

/// Asks before a reload that loses work. Returns what is left to ask about.
pub fn ask(app: &mut App, ui: &mut Ui, saved: Box<Saved>) -> Option<Box<Saved>> {
    dialogs::title(ui, &format!("Reload {}?", name_of(&app.link.as_ref()?.path)));
    ui.label("It was saved again. Reloading it drops:");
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
