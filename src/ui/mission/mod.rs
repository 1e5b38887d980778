//! Getting the whole robot into the game: in a mission's files, or in a test room.

mod dialog;
mod play;

use std::path::PathBuf;

use eframe::egui::Ui;

pub use self::dialog::MissionDialog;
pub use self::play::ask_for_rebirth;
use super::advice::advised;
use super::app::App;
use super::dialogs::{self, Dialog};
use crate::check;
use crate::edit::Job;
use crate::files::{ExportError, Exported, FileError};
use crate::report::{Problem, Severity, listed};
use crate::session::name_of;

const INTO_A_HOG: &str = "To put the robot into a mission's HOG, save it as a project, open the mission with File, Open a \
                          mission, and choose that project for the robot that it replaces.";

/// The game, while it runs.
pub type Playing = Job<Result<(), FileError>>;

impl App {
    /// The robot to replace: the chosen one, or else the one that a build would choose.
    pub(super) fn slot(&mut self) -> Option<usize> {
        self.session.slot(&self.editor.document)
    }

    /// Runs `then` if the window's game is one that takes whole robots.
    fn with_usable_game(&mut self, then: impl FnOnce(&mut App)) {
        match self.session.games.stock.takes_robots() {
            Ok(()) => then(self),
            Err(error) => {
                let text = advised(&format!("A whole robot cannot be written: {error}"), error.advice);
                self.show_message("Another game is needed", text, Vec::new());
            }
        }
    }

    /// Opens the dialog that writes an HXM or a V-HAM.
    pub(super) fn show_mission_dialog(&mut self) {
        self.editor.cancel();
        self.with_game(|app| app.with_usable_game(|app| app.show_refusal(Vec::new())));
    }

    fn show_refusal(&mut self, problems: Vec<Problem>) {
        self.dialog = Some(Dialog::Mission(MissionDialog::new(self, problems).into()));
    }

    /// Writes the robot into an HXM or a V-HAM, after asking if another robot is in its place.
    pub(super) fn request_mission(&mut self, path: PathBuf) {
        if !self.session.aim_at(&path) {
            return self.show_message(format!("{} was not written", name_of(&path)), INTO_A_HOG, Vec::new());
        }
        match self.session.displaced_robot(&self.editor.document) {
            Some(number) => self.dialog = Some(Dialog::Displace(path, number)),
            None => self.write_mission(path),
        }
    }

    fn write_mission(&mut self, path: PathBuf) {
        let work = self.session.writing(&self.editor.document, &path, false);
        self.in_background(&format!("Writing {}", name_of(&path)), move |progress| {
            let written = work(progress);
            move |app: &mut App| {
                app.session.take_written(&mut app.editor.document, &written);
                match written.result {
                    Ok(exported) => app.report_mission(exported),
                    Err(ExportError::Refused(problems)) => app.show_refusal(problems),
                    Err(error) => {
                        app.session.output = None;
                        let text = advised(&error.to_string(), error.advice());
                        app.show_message(format!("{} was not written", name_of(&path)), text, Vec::new());
                    }
                }
            }
        });
    }

    fn report_mission(&mut self, mut exported: Exported) {
        // Notes on its shape are in the Problems tab, and would bury those on what was done to the game.
        exported.problems.retain(|it| it.severity > Severity::Note || !check::problems::ALL.contains(&it.kind));
        let names = listed(exported.written.iter().map(|path| name_of(path)));
        let number = exported.number.unwrap_or(0);
        let (title, advice) = match self.session.is_added {
            true => (format!("Added as robot {number}"), String::new()),
            false => (
                format!("{} is replaced", exported.replaced.map_or(String::new(), |replaced| replaced.title())),
                format!(
                    " Put it, and its file of bitmaps if it has one, into the HOG under the level's name.\n\n{INTO_A_HOG}"
                ),
            ),
        };
        self.show_message(title, format!("Wrote {names}.{advice}"), exported.problems);
    }
}

/// The dialog for when the HXM at `path` has another custom robot as robot `number`. Returns whether it closes.
pub fn ask_to_displace(app: &mut App, ui: &mut Ui, path: &std::path::Path, number: usize) -> bool {
    dialogs::title(ui, &format!("Replace the custom robot {number}?"));
    ui.label(format!("{} has another robot in that place.", name_of(path)));
    ui.weak("If you replace it, the file as it is now is kept as a backup beside it.");
    let choice = dialogs::buttons(ui, &["Choose another robot", "Replace it"]);
    match choice {
        Some(0) => app.show_refusal(Vec::new()),
        Some(_) => app.write_mission(path.into()),
        None => {}
    }
    choice.is_some()
}
