//! Saving and exporting, and asking first where that would lose something.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::advice::advised;
use super::app::App;
use super::chooser::Purpose;
use super::dialogs::{self, Dialog};
use crate::files::ExportError;
use crate::report::{Problem, Severity, counted};
use crate::session::{SavePlan, Written, name_of};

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
            Some(1) => app.tasks.after_saving = None,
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
        match self.session.save_plan(&self.editor.document) {
            SavePlan::ChoosePath => self.choose(Purpose::Save),
            SavePlan::Write(path) => self.write(path, true),
            SavePlan::Ask { path, is_changed, losses } => {
                let reason = match is_changed {
                    true => "Another window or program has changed it. Saving over it loses those changes.",
                    false => "That format cannot hold all of the robot.",
                };
                self.dialog = Some(Dialog::Overwrite(Overwrite { path, reason, losses }));
            }
        }
    }

    /// Writes the robot in the format that `path` names. With `is_save`, that becomes its own file.
    pub(super) fn write(&mut self, path: PathBuf, is_save: bool) {
        let work = self.session.writing(&self.editor.document, &path, is_save);
        self.in_background(&format!("Writing {}", name_of(&path)), move |progress| {
            let written = work(progress);
            move |app: &mut App| app.finish_writing(written, is_save)
        });
    }

    fn finish_writing(&mut self, written: Written, is_save: bool) {
        self.session.take_written(&mut self.editor.document, &written);
        let name = name_of(&written.path);
        let is_grave = |problem: &Problem| problem.severity > Severity::Note;
        let exported = match written.result {
            Ok(exported) => exported,
            Err(ExportError::Refused(problems)) => {
                let text = "The game cannot use the robot as it is. The Problems tab has fixes, and it can always be saved as a project.";
                self.tab = super::sidebar::Tab::Problems;
                return self.show_message(
                    format!("{name} was not written"),
                    text,
                    problems.into_iter().filter(is_grave).collect(),
                );
            }
            Err(error) => {
                return self.show_message(
                    format!("{name} was not written"),
                    advised(&error.to_string(), error.advice()),
                    Vec::new(),
                );
            }
        };
        if is_save {
            self.settings.remember(&written.path);
            self.tell(Severity::Note, format!("Saved {name}."));
            return self.tasks.after_saving.take().into_iter().for_each(|next| self.proceed(next));
        }
        let counts =
            exported.budget.map(|it| format!(": {} and {}", counted(it.points, "point"), counted(it.bytes, "byte")));
        let summary = format!("Exported {name}{}.", counts.unwrap_or_default());
        match exported.problems.into_iter().filter(is_grave).collect::<Vec<_>>() {
            warnings if warnings.is_empty() => self.tell(Severity::Note, summary),
            warnings => self.show_message("Exported, with warnings", summary, warnings),
        }
    }
}
