//! The Play button.

use std::path::PathBuf;

use eframe::egui::Ui;

use crate::edit::{Job, Poll};
use crate::files::{ExportError, ExportOptions, Exported, GameSettings, Rebirth, START_KEYS, TestMission};
use crate::report::Severity;
use crate::ui::advice::advised;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::dialogs::{self, Dialog};

impl App {
    /// Starts DXX-Rebirth on a room with the robot in it.
    pub(in crate::ui) fn play(&mut self) {
        self.editor.cancel();
        self.with_game(|app| app.with_descent_2(App::prepare_room));
    }

    fn prepare_room(&mut self) {
        let (robot, options) = (self.state().robot.clone(), self.mission_options());
        let named = GameSettings::read(&self.game_settings_path()).unwrap_or_default().rebirth;
        let Ok(rebirth) = Rebirth::find(named.as_deref(), &options.game) else {
            self.dialog = Some(Dialog::Rebirth);
            return;
        };
        self.in_background("Making a test room", move |progress| {
            let made = TestMission::new(&robot, &options, progress);
            move |app: &mut App| match made {
                Ok((mission, exported)) => app.start_game(rebirth, mission, exported, options),
                Err(ExportError::Refused(problems)) => {
                    let text = "The Problems tab has fixes, and File, Put in a mission chooses the robot to replace.";
                    app.complain("The game cannot use the robot", text, problems);
                }
                Err(error) => {
                    app.complain("The game was not started", advised(&error.to_string(), error.advice()), Vec::new())
                }
            }
        });
    }

    fn start_game(&mut self, rebirth: Rebirth, mission: TestMission, mut exported: Exported, options: ExportOptions) {
        self.playing = Some(Job::start(&self.waker, move |_| rebirth.play(&mission, &options.game)));
        exported.problems.retain(|problem| problem.severity > Severity::Note);
        let text = format!("{START_KEYS}\n\nYour robot stands in for robot {}.", exported.number.unwrap_or(0));
        self.complain("The game is starting", text, exported.problems);
    }

    /// Remembers DXX-Rebirth's program, for the commands too, and plays.
    pub(in crate::ui) fn use_rebirth(&mut self, program: PathBuf) {
        let (path, rebirth) = (self.game_settings_path(), Some(std::path::absolute(&program).unwrap_or(program)));
        let known = Rebirth::find(rebirth.as_deref(), &self.game);
        match known.and_then(|_| GameSettings { rebirth, ..GameSettings::read(&path).unwrap_or_default() }.write(&path))
        {
            Ok(()) => self.play(),
            Err(error) => self.complain("That program cannot be used", error, Vec::new()),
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
            Poll::Done(Err(error)) => self.complain("The game failed", error, Vec::new()),
            Poll::Failed => self.complain("The game failed", "This is a fault in Matcen.", Vec::new()),
        }
        self.playing = None;
    }
}

/// The dialog for when DXX-Rebirth is not found. Returns whether it closes.
pub fn ask_for_rebirth(app: &mut App, ui: &mut Ui) -> bool {
    dialogs::title(ui, "Where is DXX-Rebirth?");
    ui.label("Play needs the program d2x-rebirth, which was not found. Install it, or show where it is.");
    ui.weak("It runs in a temporary folder, so your pilots, settings and missions stay as they are.");
    let choice = dialogs::buttons(ui, &["Choose the program…", "Not now"]);
    if choice == Some(0) {
        app.choose(Purpose::Rebirth);
    }
    choice.is_some()
}
