//! The Play button.

use std::path::PathBuf;

use eframe::egui::Ui;

use crate::edit::{Job, Poll};
use crate::files::{ExportError, Rebirth, START_KEYS};
use crate::report::Severity;
use crate::session::TestRoom;
use crate::ui::advice::advised;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::dialogs::{self, Dialog};

impl App {
    /// Starts DXX-Rebirth on a room with the robot in it.
    pub(in crate::ui) fn play(&mut self) {
        self.editor.cancel();
        self.with_game(|app| app.with_usable_game(App::prepare_room));
    }

    fn prepare_room(&mut self) {
        let Ok(rebirth) = self.session.games.rebirth() else {
            self.dialog = Some(Dialog::Rebirth);
            return;
        };
        let work = self.session.making_room(&self.editor.document);
        self.in_background("Making a test room", move |progress| {
            let made = work(progress);
            move |app: &mut App| match made {
                Ok(room) => app.start_game(rebirth, room),
                Err(ExportError::Refused(problems)) => {
                    let text = "The Problems tab has fixes, and File, Put in a mission chooses the robot to replace.";
                    app.show_message("The game cannot use the robot", text, problems);
                }
                Err(error) => app.show_message(
                    "The game was not started",
                    advised(&error.to_string(), error.advice()),
                    Vec::new(),
                ),
            }
        });
    }

    fn start_game(&mut self, rebirth: Rebirth, room: TestRoom) {
        let warnings =
            room.exported.problems.iter().filter(|problem| problem.severity > Severity::Note).cloned().collect();
        let text = format!(
            "{START_KEYS}\n\nYour model stands in for {}.",
            room.exported.replaced.map_or(String::new(), |it| it.to_string())
        );
        self.playing = Some(Job::start(&self.waker, move |_| room.play(&rebirth)));
        self.show_message("The game is starting", text, warnings);
    }

    /// Remembers DXX-Rebirth's program, for the commands too, and plays.
    pub(in crate::ui) fn use_rebirth(&mut self, program: PathBuf) {
        match self.session.games.choose_rebirth(&program) {
            Ok(()) if self.shows_mission() => self.build_mission(true),
            Ok(()) => self.play(),
            Err(error) => self.show_message("That program cannot be used", error, Vec::new()),
        }
    }

    /// Notices that the game has ended, and says so if it failed.
    pub(in crate::ui) fn poll_game(&mut self) {
        // A question that is open must not be pushed aside.
        if self.dialog.as_ref().is_some_and(|dialog| !matches!(dialog, Dialog::Message { .. })) || self.is_blocked() {
            return;
        }
        match self.playing.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => return,
            Poll::Done(Ok(())) => {}
            Poll::Done(Err(error)) => self.show_message("The game failed", error, Vec::new()),
            Poll::Failed => self.show_message("The game failed", "This is a fault in Matcen.", Vec::new()),
        }
        self.playing = None;
    }
}

/// The dialog for when DXX-Rebirth is not found. Returns whether it closes.
pub fn ask_for_rebirth(app: &mut App, ui: &mut Ui) -> bool {
    dialogs::title(ui, "Where is DXX-Rebirth?");
    ui.label("Play needs the program d2x-rebirth, or for Descent 1 d1x-rebirth, which was not found. Install it, or show where it is.");
    ui.weak("It runs in a temporary folder, so your pilots, settings and missions stay as they are.");
    let choice = dialogs::buttons(ui, &["Choose the program…", "Not now"]);
    if choice == Some(0) {
        app.choose(Purpose::Rebirth);
    }
    choice.is_some()
}
