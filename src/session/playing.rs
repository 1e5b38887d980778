//! Runs DXX-Rebirth, on a test room or on the open mission.

use std::path::Path;

use super::prompt::Prompt;
use super::state::{Screen, Session};
use crate::build::BuildError;
use crate::edit::{Job, Poll};
use crate::files::FileError;
use crate::mission::START_KEYS;
use crate::report::Problem;

impl Session {
    pub(super) fn play_robot(&mut self) {
        self.editor.cancel();
        self.with_usable_game(Self::play_test_room);
    }

    fn play_test_room(&mut self) {
        let Ok(rebirth) = self.games.rebirth() else { return self.ask(Prompt::Rebirth) };
        self.in_background("Making a test room", self.making_room(), |session, room| match room {
            Ok(room) => {
                let warnings = super::saving::without_notes(room.installed.compiled.problems.clone());
                let replaced = room.installed.replaced;
                let text = format!("{START_KEYS}\n\nYour model stands in for {replaced}.");
                session.start_game(text, warnings, move || room.play(&rebirth));
            }
            Err(BuildError::Refused(problems)) => {
                let text = "The Problems tab has fixes, and File, Put in a mission chooses the robot to replace.";
                session.show_message("The game cannot use the robot", text, problems);
            }
            Err(error) => session.show_error("The game was not started", error),
        });
    }

    /// Runs `play` beside the window, and tells the user what to do in the game.
    pub(super) fn start_game(
        &mut self,
        instructions: String,
        warnings: Vec<Problem>,
        play: impl FnOnce() -> Result<(), FileError> + Send + 'static,
    ) {
        self.playing = Some(Job::start(&self.waker, |_| play()));
        self.show_message("The game is starting", instructions, warnings);
    }

    /// Remembers DXX-Rebirth's program, for the commands too, and plays what is on screen.
    pub(super) fn use_rebirth(&mut self, program: &Path) {
        match self.games.choose_rebirth(program) {
            Ok(()) if self.screen == Screen::Mission => self.play_mission(None),
            Ok(()) => self.play_robot(),
            Err(error) => self.show_message("That program cannot be used", error, Vec::new()),
        }
    }

    /// Notices that the game has ended, and says so if it failed.
    pub(super) fn notice_end_of_game(&mut self) {
        // A failure must not replace a question that the user has yet to answer.
        if self.prompt.as_ref().is_some_and(|prompt| !matches!(prompt, Prompt::Message { .. })) || self.is_blocked() {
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
