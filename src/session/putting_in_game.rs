//! Writes the whole robot into a loose HXM or V-HAM.

use std::path::PathBuf;

use super::file_name::name_of;
use super::prompt::Prompt;
use super::state::Session;
use crate::build::BuildError;
use crate::check;
use crate::files::Exported;
use crate::model::{Replaced, Settings};
use crate::report::{Severity, listed};

const INTO_A_HOG: &str = "To put the robot into a mission's HOG, save it as a project, open the mission with File, Open a \
                          mission, and choose that project for the robot that it replaces.";

impl Session {
    pub(super) fn ask_for_destination(&mut self) {
        self.with_usable_game(|session| session.ask(Prompt::PutInGame(Vec::new())));
    }

    pub(super) fn set_replaced(&mut self, replaced: Option<Replaced>) {
        self.set_settings(Settings { slot: replaced, ..self.state().robot.settings.clone() });
        self.cast_member = None;
    }

    pub(super) fn set_added(&mut self, is_added: bool) {
        self.is_added = is_added;
        self.output = None;
    }

    /// Writes the robot into an HXM or a V-HAM, after asking if another custom robot is in its place.
    pub(super) fn put_in_game(&mut self, path: PathBuf) {
        if !self.aim_at(&path) {
            return self.show_message(format!("{} was not written", name_of(&path)), INTO_A_HOG, Vec::new());
        }
        match self.displaced_robot() {
            Some(number) => self.ask(Prompt::Displace(path, number)),
            None => self.write_into_game(path),
        }
    }

    pub(super) fn write_into_game(&mut self, path: PathBuf) {
        let (robot, options) = self.export_into_game();
        self.write(path, robot, options, |session, path, result| match result {
            Ok(exported) => {
                if session.is_added {
                    session.added = exported.robot.installed().and_then(|it| Some((path, it.replaced.robot()?)));
                }
                session.report_written_robot(exported);
            }
            Err(BuildError::Refused(mut problems)) => {
                problems.retain(|problem| problem.severity == Severity::Error);
                session.ask(Prompt::PutInGame(problems));
            }
            Err(error) => {
                session.output = None;
                session.report_unwritten(&path, error);
            }
        });
    }

    fn report_written_robot(&mut self, mut exported: Exported) {
        // Notes on the robot's shape are in the Problems tab, and would bury the notes on what was done to the game.
        exported.problems.retain(|it| it.severity > Severity::Note || !check::problems::ALL.contains(&it.kind));
        let wrote = format!("Wrote {}.", listed(exported.files.iter().map(|path| name_of(path))));
        let Some(replaced) = exported.robot.installed().map(|installed| installed.replaced) else { return };
        if self.is_added {
            let title = format!("Added as {replaced}");
            return self.show_message(title, wrote, exported.problems);
        }
        let title = format!("{} is replaced", replaced.title());
        let next_step = "Put it, and its file of bitmaps if it has one, into the HOG under the level's name.";
        self.show_message(title, format!("{wrote} {next_step}\n\n{INTO_A_HOG}"), exported.problems);
    }
}
