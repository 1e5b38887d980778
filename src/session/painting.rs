//! Decals, and painting the robot's bitmaps in another program.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use image::RgbaImage;

use super::file_name::name_of;
use super::images::{no_larger_than, read_picture};
use super::outside_image::OutsideImage;
use super::state::{Event, Session};
use crate::edit::Outcome;
use crate::edit::paint::{BrushKind, Sheet};
use crate::files::FileError;
use crate::format::picture;
use crate::report::{Progress, Severity};
use crate::storage::Watcher;

/// No bitmap could show more of a decal than this.
const LONGEST_DECAL_SIDE: u32 = 256;
/// A new decal's width, as a share of the robot's radius.
const DECAL_SHARE: f64 = 0.35;
const NOT_WRITTEN: &str = "The bitmaps were not written";

fn write_png(path: &Path, image: &RgbaImage) -> Result<(), FileError> {
    let bytes = picture::write_png(image).map_err(|error| FileError::new(path, error))?;
    crate::storage::write_atomically(path, &bytes).map_err(|error| FileError::new(path, error))
}

impl Session {
    /// Reads an image, and makes it the decal of the paint mode.
    pub(super) fn load_decal(&mut self, path: PathBuf) {
        self.read_image(
            path,
            |image| no_larger_than(image, LONGEST_DECAL_SIDE),
            |session, image| {
                let radius = session.state().robot.bounds().radius();
                let brush = &mut session.editor.brush;
                brush.kind = BrushKind::Decal;
                brush.decal = Some(image.into());
                brush.decal_width = (radius * DECAL_SHARE).max(0.1);
                brush.decal_degrees = 0.0;
                session.events.push(Event::DecalRead);
            },
        );
    }

    /// The PNG that is being edited in another program, if there is one.
    pub fn outside_image(&self) -> Option<&Path> {
        self.outside.as_ref().map(|outside| outside.path.as_path())
    }

    /// Writes the own bitmaps to `path` and their outlines beside it, and starts to watch the first file.
    pub(super) fn edit_outside(&mut self, path: PathBuf) {
        self.outside = None;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let outlines = path.with_file_name(format!("{stem}-outlines.png"));
        let paths = [path.clone(), outlines.clone()];
        let robot = self.state().robot.clone();
        let write = move |_: &Progress| {
            let sheet = Sheet::of(&robot)?;
            let written = write_png(&paths[0], &sheet.image).and_then(|()| write_png(&paths[1], &sheet.outlines()));
            Outcome::Ok(written.map(|()| sheet))
        };
        self.in_background(format!("Writing {}", name_of(&path)), write, move |session, written| match written {
            Ok(Ok(sheet)) => session.watch_outside_image(path, &outlines, sheet),
            Ok(Err(error)) => session.show_error(NOT_WRITTEN, error),
            Err(refusal) => session.show_message(NOT_WRITTEN, refusal, Vec::new()),
        });
    }

    fn watch_outside_image(&mut self, path: PathBuf, outlines: &Path, sheet: Sheet) {
        let is_saved = Arc::new(AtomicBool::new(false));
        let flag = is_saved.clone();
        let waker = self.waker.clone();
        let on_save = move || {
            flag.store(true, Ordering::Relaxed);
            waker();
        };
        match Watcher::new(std::slice::from_ref(&path), on_save) {
            Ok(watcher) => {
                let text =
                    format!("Wrote {} and {}. Each save of the first comes back.", name_of(&path), name_of(outlines));
                self.notify(Severity::Note, text);
                self.outside = Some(OutsideImage { path, sheet, is_saved, _watcher: watcher });
            }
            Err(error) => self.show_error(NOT_WRITTEN, error),
        }
    }

    /// Makes a save in the other program one undo step, but not while the user is in the middle of something.
    pub(super) fn take_back_outside_image(&mut self) {
        let is_occupied = self.prompt.is_some() || self.is_blocked() || self.editor.document.is_previewing();
        let is_saved = |outside: &&mut OutsideImage| !is_occupied && outside.is_saved.swap(false, Ordering::Relaxed);
        let Some(outside) = self.outside.as_mut().filter(is_saved) else { return };
        let path = outside.path.clone();
        let name = format!("Reading {}", name_of(&path));
        self.in_background(name, move |_| read_picture(&path), Self::take_back);
    }

    fn take_back(&mut self, edited: Result<RgbaImage, String>) {
        let Some(outside) = self.outside.as_mut() else { return };
        let name = name_of(&outside.path);
        let document = &mut self.editor.document;
        let taken = edited.and_then(|edited| {
            let outcome = document.edit("Edit outside", |draft| outside.sheet.take_back(draft, &edited));
            outcome.map_err(|refusal| refusal.reason)?;
            outside.sheet.image = edited;
            Ok(())
        });
        match taken {
            Ok(()) => self.notify(Severity::Note, format!("Took back {name}.")),
            Err(reason) => self.notify(Severity::Warning, format!("{name} was not taken back: {reason}")),
        }
    }
}
