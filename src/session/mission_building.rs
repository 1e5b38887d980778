//! Building the open mission into its HOG, playing it, and publishing it.

use std::path::PathBuf;

use super::file_name::name_of;
use super::prompt::Prompt;
use super::state::Session;
use crate::build::{self, BuildError};
use crate::game::Game;
use crate::import;
use crate::mission::{self, MISSION_KEYS, MissionBuild, MissionOptions, Publication, Recipe};
use crate::report::{Problem, Progress, Severity, counted, listed};

/// Whether a problem tells of something that the robot has lost, or that may go wrong. These are always shown.
pub fn is_harm(problem: &Problem) -> bool {
    problem.severity > Severity::Note
        || [import::problems::FEWER_JOINTS, build::problems::STAND_IN].contains(&problem.kind)
}

/// Every harm of a build. That of an entry starts with the entry's name.
fn harms(built: &MissionBuild) -> Vec<Problem> {
    let mut all = Vec::new();
    for (entry, contribution) in built.contributions() {
        let name = if contribution.model.is_some() { name_of(&entry.source) } else { contribution.replaced.title() };
        let named = |problem: &Problem| Problem { message: format!("{name}: {}", problem.message), ..problem.clone() };
        all.extend(contribution.problems.iter().filter(|problem| is_harm(problem)).map(named));
    }
    all.extend(built.problems.iter().filter(|problem| is_harm(problem)).cloned());
    all
}

impl Session {
    pub(super) fn mission_options(&self) -> MissionOptions {
        MissionOptions {
            cache: self.setup.cache.clone(),
            rebirth: self.games.named_rebirth(),
            blender: self.games.named_blender(),
        }
    }

    /// Does `work` on the recipe as it is on disk, and then runs `then` or else says that it has `failed`.
    fn with_recipe<T: Send + 'static>(
        &mut self,
        name: &'static str,
        failed: &'static str,
        work: fn(&Recipe, &Game, &MissionOptions, &Progress) -> Result<T, BuildError>,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let options = self.mission_options();
        let Some(mission) = &mut self.mission else { return };
        if let Err(error) = mission.change(|open| open.reread().map(drop)) {
            return self.show_error(failed, error);
        }
        let work = mission.open.working(work, options);
        self.in_background(name, work, move |session, outcome| match outcome {
            Ok(outcome) => then(session, outcome),
            Err(BuildError::Refused(mut problems)) => {
                problems.retain(|problem| problem.severity == Severity::Error);
                session.show_message(failed, "Its HOG is as it was.", problems);
            }
            Err(error) => session.show_error(failed, error),
        });
    }

    /// Tells the user what was done: in a notice, or in a message if there is any harm to show.
    fn report_build(&mut self, title: &str, summary: String, built: &MissionBuild) {
        match harms(built) {
            harms if harms.is_empty() => self.notify(Severity::Note, summary),
            harms => self.show_message(title, summary, harms),
        }
    }

    pub(super) fn build_mission(&mut self) {
        self.with_recipe("Building the mission", "The mission was not built", mission::build, |session, built| {
            // A build writes what it has chosen into the recipe, and the next edit must start from that.
            session.change_open_mission(|open| open.reread().map(drop));
            session.report_build("The mission is built", summary(&built), &built);
        });
    }

    pub(super) fn publish_mission(&mut self, path: PathBuf) {
        const FAILED: &str = "The mission was not published";
        self.with_recipe("Publishing the mission", FAILED, Publication::new, move |session, mut publication| {
            match publication.write(&path) {
                Ok(()) => session.report_build(
                    "The mission is published",
                    format!("Wrote {}.", name_of(&path)),
                    &publication.build,
                ),
                Err(error) => session.show_error(FAILED, error),
            }
        });
    }

    /// Starts the game in the selected level, and if a robot is named, in front of that.
    pub(super) fn play_mission(&mut self, beside: Option<usize>) {
        const FAILED: &str = "The game was not started";
        let Some(mission) = &self.mission else { return };
        let game = mission.open.game.clone();
        let level = mission.level.clone();
        let Ok(rebirth) = self.games.rebirth_for(&game) else { return self.ask(Prompt::Rebirth) };
        self.with_recipe("Building the mission for players", FAILED, Publication::new, move |session, publication| {
            match publication.starting_at(level.as_deref(), beside) {
                Ok(mission) => {
                    let play = move || rebirth.play_mission(&mission, &game);
                    session.start_game(MISSION_KEYS.into(), harms(&publication.build), play);
                }
                Err(error) => session.show_error(FAILED, error),
            }
        });
    }
}

fn summary(built: &MissionBuild) -> String {
    if built.written.is_empty() {
        return format!("{} is up to date.", name_of(&built.mission.path));
    }
    let entries = if built.entries.len() == 1 { "1 entry".into() } else { format!("{} entries", built.entries.len()) };
    let levels = counted(built.levels.len(), "level");
    format!("Built {entries} into {levels}. Wrote {}.", listed(built.written.iter().map(|path| name_of(path))))
}
