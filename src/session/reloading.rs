//! Reloads the robot from its scene, and asks first if that would lose work.

use super::file_name::name_of;
use super::link::{ImportChoices, LinkedScene, Reloaded};
use super::prompt::Prompt;
use super::state::Session;
use crate::build::BuildError;
use crate::edit::Waker;
use crate::files::FileError;
use crate::model::Settings;
use crate::report::Severity;

impl Session {
    /// How the linked file was read for the robot as it now is.
    pub fn reading(&self) -> Option<&ImportChoices> {
        self.link.as_ref()?.reading(&self.editor.document)
    }

    pub(super) fn turn(&mut self, degrees: f64) {
        const STEP: &str = "Turn the robot";
        self.editor.cancel();
        if let Some(options) = LinkedScene::turn(self.link.as_mut(), &mut self.editor.document, degrees, STEP) {
            self.reload(Some((options, STEP.into())));
        }
    }

    pub(super) fn add_clip_file(&mut self, path: std::path::PathBuf) {
        let Some(mut options) = self.reading().map(|reading| reading.options.clone()) else { return };
        options.clip_files.push(path);
        self.reload(Some((options, "Add clips".into())));
    }

    pub(super) fn follow_link(&mut self, follows: bool) {
        self.prompt.take_if(|prompt| matches!(prompt, Prompt::Reload(_)));
        self.change_watching(|link, waker| link.follow(follows, waker));
    }

    fn change_watching(&mut self, change: impl FnOnce(&mut LinkedScene, &Waker) -> Result<(), FileError>) {
        if let Some(Err(error)) = self.link.as_mut().map(|link| change(link, &self.waker)) {
            self.notify(Severity::Warning, format!("{error}. Use File, Reload after saving in Blender."));
        }
    }

    /// Reloads a file that was saved again, but not while the user is in the middle of something.
    pub(super) fn reload_if_saved(&mut self) {
        let is_occupied = self.prompt.is_some()
            || self.is_blocked()
            || self.editor.tool().is_some()
            || self.editor.document.is_previewing();
        if !is_occupied && self.link.as_ref().is_some_and(LinkedScene::take_stale) {
            self.reload(None);
        }
    }

    /// Reads the linked file again: as before, or with other options as an undo step of that name.
    pub(super) fn reload(&mut self, change: Option<(Settings, String)>) {
        self.editor.cancel();
        let Some(link) = &self.link else { return };
        let name = format!("Reloading {}", name_of(&link.path));
        let options = self.games.open_options(self.games.shown.clone(), Settings::default());
        let read = link.reloading(&self.editor.document, options, self.export_options(), change);
        self.in_background(name, read, Self::offer_reload);
    }

    fn offer_reload(&mut self, reloaded: Result<Reloaded, BuildError>) {
        let reloaded = match reloaded {
            Ok(reloaded) => reloaded,
            Err(error) => return self.notify(Severity::Warning, format!("Not reloaded. {error}")),
        };
        self.change_watching(|link, waker| link.watch_side_files(&reloaded, waker));
        if reloaded.reload.losses.is_empty() {
            self.apply_reload(reloaded);
        } else {
            self.ask(Prompt::Reload(reloaded.into()));
        }
    }

    /// Makes a reload of the linked file one undo step.
    pub(super) fn apply_reload(&mut self, reloaded: Reloaded) {
        let Some(link) = &mut self.link else { return };
        let document = &mut self.editor.document;
        let name = name_of(&link.path);
        // A robot that is just what its glTF file holds has nothing to save, before or after.
        let matches_file =
            !document.is_modified() && self.file.path.as_ref() == Some(&link.path) && reloaded.step.is_none();
        reloaded.reload.commit(document, &reloaded.step.unwrap_or_else(|| format!("Reload {name}")));
        link.note_reading(reloaded.reading, document);
        if matches_file {
            document.set_saved(Some(document.committed_revision()));
        }
        self.file.notes = reloaded.notes;
        self.notify(Severity::Note, format!("Reloaded {name}."));
    }
}
