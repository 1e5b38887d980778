//! Saving and exporting, and asking first where that would lose something.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use eframe::egui::Ui;

use super::app::App;
use super::chooser::Purpose;
use super::dialogs::{self, Dialog};
use super::filing::name_of;
use crate::edit::Revision;
use crate::files::{self, ExportError, ExportOptions, Exported, Format};
use crate::model::Robot;
use crate::report::{Problem, Severity, counted};

/// Tells one saved version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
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

/// A save that would lose something.
pub struct Overwrite {
    path: PathBuf,
    reason: &'static str,
    losses: Vec<String>,
}

impl Overwrite {
    /// Returns whether it closes.
    pub fn show(&self, app: &mut App, ui: &mut Ui) -> bool {
        dialogs::title(ui, &format!("Save over {}?", name_of(&self.path)));
        ui.label(self.reason);
        self.losses.iter().for_each(|loss| _ = ui.label(format!("•  {loss}")));
        ui.weak("A new .matcen project holds everything, and leaves that file as it is.");
        let choice = dialogs::answer(ui, &["Save as a project…", "Cancel", "Save over it"]);
        match choice {
            Some(0) => app.choose(Purpose::Save),
            Some(1) => app.filing.after_saving = None,
            Some(_) => app.write(self.path.clone(), true),
            None => {}
        }
        choice.is_some()
    }
}

impl App {
    /// Saves to the robot's own file. It asks first if that is a game file, or if someone else has changed it.
    pub(super) fn save(&mut self) {
        self.editor.cancel();
        let own = self.filing.path.clone().and_then(|path| Some((Format::of(&path).ok()?, path)));
        let Some((format @ (Format::Project | Format::Pol | Format::Pof), path)) = own else {
            return self.choose(Purpose::Save);
        };
        let is_changed = Stamp::of(&path).is_some_and(|now| Some(now) != self.filing.stamp);
        let losses = if format == Format::Project { Vec::new() } else { losses(&self.state().robot, format) };
        let reason = if is_changed {
            "Another window or program has changed it. Saving over it loses those changes."
        } else if losses.is_empty() {
            return self.write(path, true);
        } else {
            "That format cannot hold all of the robot."
        };
        self.dialog = Some(Dialog::Overwrite(Overwrite { path, reason, losses }));
    }

    pub(super) fn export_options(&self) -> ExportOptions {
        ExportOptions {
            check: self.checks,
            game: self.game.clone(),
            destination: crate::model::Destination { dither: self.settings.dither, ..Default::default() },
            ..Default::default()
        }
    }

    /// Writes the robot in the format that `path` names. With `is_save`, that becomes its own file.
    pub(super) fn write(&mut self, path: PathBuf, is_save: bool) {
        if self.link.as_ref().is_some_and(|link| link.is_to(&path)) {
            let reason =
                "The robot came from that scene, and holds only what Matcen takes from it. Give it another name.";
            return self.complain(format!("{} was not written", name_of(&path)), reason, Vec::new());
        }
        let (robot, revision) = (self.state().robot.clone(), self.editor.document.committed_revision());
        let options = self.export_options();
        self.in_background(&format!("Writing {}", name_of(&path)), move |progress| {
            let written = files::export(&robot, &path, &options, progress);
            move |app: &mut App| app.finish_writing(written, path, is_save.then_some(revision))
        });
    }

    fn finish_writing(&mut self, written: Result<Exported, ExportError>, path: PathBuf, saved: Option<Revision>) {
        let (name, is_grave) = (name_of(&path), |problem: &Problem| problem.severity > Severity::Note);
        let exported = match written {
            Ok(exported) => exported,
            Err(ExportError::Refused(problems)) => {
                let text = "The game cannot use the robot as it is. The Problems tab has fixes, and it can always be saved as a project.";
                self.tab = super::sidebar::Tab::Problems;
                return self.complain(
                    format!("{name} was not written"),
                    text,
                    problems.into_iter().filter(is_grave).collect(),
                );
            }
            Err(error) => return self.complain(format!("{name} was not written"), error, Vec::new()),
        };
        if saved.is_some() {
            self.editor.document.set_saved(saved);
            self.settings.remember(&path);
            self.filing.stamp = Stamp::of(&path);
            (self.filing.name, self.filing.path) = (name.clone(), Some(path));
            self.tell(Severity::Note, format!("Saved {name}."));
            return self.filing.after_saving.take().into_iter().for_each(|next| self.proceed(next));
        }
        let counts =
            exported.budget.map(|it| format!(": {} and {}", counted(it.points, "point"), counted(it.bytes, "byte")));
        let summary = format!("Exported {name}{}.", counts.unwrap_or_default());
        match exported.problems.into_iter().filter(is_grave).collect::<Vec<_>>() {
            warnings if warnings.is_empty() => self.tell(Severity::Note, summary),
            warnings => self.complain("Exported, with warnings", summary, warnings),
        }
    }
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
