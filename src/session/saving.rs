//! Saving and exporting, and what to ask first where that would lose something.

use std::path::{Path, PathBuf};

use super::file_name::name_of;
use super::prompt::{Prompt, Purpose};
use super::state::{Event, FileVersion, Session};
use crate::build::BuildError;
use crate::edit::Autosave;
use crate::files::{self, ExportOptions, Exported, FileError, Format};
use crate::model::Robot;
use crate::open::Pick;
use crate::report::{Problem, Progress, Severity, counted};

impl Session {
    /// Saves to the robot's own file. It asks first if that is a game file, or if someone else has changed it.
    pub(super) fn save(&mut self) {
        self.editor.cancel();
        if let Some(Prompt::Unsaved(next)) = self.prompt.take() {
            self.after_saving = Some(next);
        }
        let own = self.file.path.clone().and_then(|path| Some((Format::of(&path).ok()?, path)));
        let Some((format @ (Format::Project | Format::Pol | Format::Pof), path)) = own else {
            return self.ask(Prompt::Path(Purpose::Save));
        };
        let is_changed = FileVersion::of(&path).is_some_and(|now| Some(now) != self.file.version);
        let losses = if format == Format::Project { Vec::new() } else { losses(&self.state().robot, format) };
        if is_changed || !losses.is_empty() {
            self.ask(Prompt::Overwrite { path, is_changed, losses });
        } else {
            self.save_as(path);
        }
    }

    /// Writes the robot to `path`, which then becomes its own file.
    pub(super) fn save_as(&mut self, path: PathBuf) {
        let revision = self.editor.document.committed_revision();
        let workspace = self.comparable_workspace();
        self.write(path, self.state().robot.clone(), self.export_options(), move |session, path, result| {
            if let Err(error) = result {
                return session.report_unwritten(&path, error);
            }
            session.editor.document.set_saved(Some(revision));
            let identity = Pick::default().identity(&path);
            // A robot that is saved under another name is another robot.
            if session.file.identity.replace(identity.clone()).is_some_and(|old| old != identity) {
                session.added = None;
            }
            session.file.name = name_of(&path);
            session.file.version = FileVersion::of(&path);
            session.file.path = Some(path.clone());
            session.file.workspace = workspace;
            session.notify(Severity::Note, format!("Saved {}.", name_of(&path)));
            session.events.push(Event::FileUsed(path));
            if let Some(next) = session.after_saving.take() {
                session.proceed(next);
            }
        });
    }

    /// Writes a copy of the robot in the format that `path` names.
    pub(super) fn export(&mut self, path: PathBuf) {
        self.write(path, self.state().robot.clone(), self.export_options(), |session, path, result| match result {
            Ok(exported) => session.report_export(&path, exported),
            Err(error) => session.report_unwritten(&path, error),
        });
    }

    /// Writes the robot in the background, and then runs `finish` with the outcome.
    pub(super) fn write(
        &mut self,
        path: PathBuf,
        robot: Robot,
        options: ExportOptions,
        finish: impl FnOnce(&mut Self, PathBuf, Result<Exported, BuildError>) + Send + 'static,
    ) {
        if self.link.as_ref().is_some_and(|link| link.is_to(&path)) {
            let reason =
                "the robot came from that scene, and holds only what Matcen takes from it. Give it another name";
            let error = FileError::new(&path, reason);
            return finish(self, path, Err(error.into()));
        }
        let name = format!("Writing {}", name_of(&path));
        let work = move |progress: &Progress| (files::export(&robot, &path, &options, progress), path);
        self.in_background(name, work, |session, (result, path)| finish(session, path, result));
    }

    fn report_export(&mut self, path: &Path, exported: Exported) {
        let counts = exported
            .robot
            .compiled()
            .map(|compiled| compiled.budget)
            .map(|it| format!(": {} and {}", counted(it.points, "point"), counted(it.bytes, "byte")));
        let summary = format!("Exported {}{}.", name_of(path), counts.unwrap_or_default());
        match without_notes(exported.problems) {
            warnings if warnings.is_empty() => self.notify(Severity::Note, summary),
            warnings => self.show_message("Exported, with warnings", summary, warnings),
        }
    }

    pub(super) fn report_unwritten(&mut self, path: &Path, error: BuildError) {
        let title = format!("{} was not written", name_of(path));
        let BuildError::Refused(problems) = error else { return self.show_error(title, error) };
        let text = "The game cannot use the robot as it is. The Problems tab has fixes, and it can always be saved as a project.";
        self.events.push(Event::ExportRefused);
        self.show_message(title, text, without_notes(problems));
    }

    pub(super) fn start_autosave(&mut self) {
        match Autosave::start(&self.setup.recovery_folder) {
            Ok(autosave) => self.autosave = Some(autosave),
            Err(error) => self.report_failed_autosave(&error),
        }
    }

    /// Hands unsaved work to the autosave, or has the copy deleted once the work is saved or given up.
    pub(super) fn update_autosave(&mut self) {
        let Some(autosave) = &self.autosave else { return };
        let is_unsaved = self.is_modified() && !self.is_quitting;
        let unsaved = is_unsaved.then(|| (self.editor.document.committed_revision(), self.comparable_workspace()));
        if self.autosaved != unsaved {
            match unsaved {
                Some(_) => autosave.keep(&self.state().robot, self.workspace(), self.file.path.as_deref()),
                None => autosave.forget(),
            }
            self.autosaved = unsaved;
        }
        if let Some(error) = autosave.take_failure() {
            self.report_failed_autosave(&error);
        }
    }

    fn report_failed_autosave(&mut self, error: &std::io::Error) {
        let folder = self.setup.recovery_folder.display();
        self.notify(Severity::Warning, format!("Autosave cannot write to {folder}: {error}. Save often."));
    }
}

/// Only the warnings and errors among some problems.
pub(super) fn without_notes(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.retain(|problem| problem.severity > Severity::Note);
    problems
}

/// What a POL or POF would lose of a robot.
fn losses(robot: &Robot, format: Format) -> Vec<String> {
    let is_pinned = robot.submodels.iter().any(|part| part.pinned_plane.is_some());
    let always = [
        "It keeps no names of submodels or materials.",
        "It keeps chunks only as compiled: cut, and without buried surface.",
    ];
    let lines =
        always.into_iter().chain(is_pinned.then_some("It does not keep which planes are pinned.")).map(String::from);
    lines.chain(files::losses(robot, format).map(|problem| problem.message)).collect()
}
