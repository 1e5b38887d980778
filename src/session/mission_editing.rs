//! Opening a mission, changing its recipe, editing its members, and building it.

use std::path::{Path, PathBuf};

use toml_edit::Value;

use super::file_name::name_of;
use super::games::Games;
use super::mission::{Direction, OpenMission, OpenedEntry};
use super::mission_plan::MissionPlan;
use super::opening::Loaded;
use super::prompt::{Next, Prompt};
use super::state::{Event, Screen, Session};
use crate::build::BuildError;
use crate::files::{ExportOptions, FileError};
use crate::format::disk::has_extension;
use crate::format::project;
use crate::game::Game;
use crate::mission::{Entry, MissionBuild, RecipeText};
use crate::model::{Replaced, Stats};
use crate::open::{Archive, Pick};
use crate::report::{Advice, Progress, Severity, counted, listed};

const NOT_BUILT: &str = "The mission was not built";

/// One thing to do with the open mission. A member of its cast is named by what an entry would replace.
pub enum MissionCommand {
    /// Shows one level's cast, or those of all levels.
    ShowLevel(Option<String>),
    /// Opens a member's replacement in the editor, or a copy of the member if it has none.
    Edit(Replaced),
    /// Takes a member's replacement out of the recipe.
    TakeOut(Replaced),
    /// Sets a key of a member's entry, or removes it.
    SetKey(Replaced, &'static str, Option<Value>),
    /// Sets the statistics of a member's entry.
    SetStats(Replaced, Box<Stats>),
    /// Writes the HOG.
    Build,
    /// Writes the HOG, and starts the game on it.
    Play,
    /// Closes the mission.
    Close,
}

impl Session {
    pub(super) fn run_in_mission(&mut self, command: MissionCommand) {
        let Some(mission) = &mut self.mission else { return };
        match command {
            MissionCommand::ShowLevel(level) => mission.show_level(level),
            MissionCommand::Edit(member) => self.edit_member(member),
            MissionCommand::TakeOut(member) => self.change_entry(member, |text, index, _| text.remove(index)),
            MissionCommand::SetKey(member, key, value) => {
                self.change_entry(member, |text, index, _| text.set(index, key, value));
            }
            MissionCommand::SetStats(member, stats) => {
                self.change_entry(member, |text, index, entry| text.set_stats(index, &entry.settings.stats, &stats));
            }
            MissionCommand::Build => {
                self.build_mission(|session, built| session.notify(Severity::Note, summary(&built)))
            }
            MissionCommand::Play => self.play_mission(),
            MissionCommand::Close => {
                self.mission = None;
                if self.screen == Screen::Mission {
                    self.screen = Screen::Start;
                }
            }
        }
    }

    /// Shows a mission that has been read. If it lacks only a game, this asks for one and opens the mission again.
    pub(super) fn finish_opening_mission(&mut self, path: PathBuf, opened: Result<OpenMission, BuildError>) {
        match opened {
            Ok(open) => {
                // The open robot belongs to the mission before this one, if to any.
                self.cast_member = None;
                self.mission = Some(MissionPlan::new(open));
                self.close_robot();
                self.events.extend([Event::MissionOpened, Event::FileUsed(path)]);
            }
            Err(error) if error.advice() == Some(Advice::GameFolder) => {
                if self.games.has_game() {
                    self.notify(Severity::Warning, format!("{error}."));
                }
                self.ask_for_game(|session| session.proceed(Next::Open(path)));
            }
            Err(error) => self.show_error(format!("{} cannot be opened", name_of(&path)), error),
        }
    }

    /// Keeps the plan up to date while the mission is shown. A build does the same work, so the plan waits for it.
    pub(super) fn update_mission(&mut self) {
        if self.screen != Screen::Mission || self.is_blocked() {
            return;
        }
        if self.mission.as_ref().is_some_and(MissionPlan::take_saved) {
            self.change_mission(|open| open.reread().map(drop));
        }
        if self.mission.as_mut().is_some_and(|mission| !mission.update(&self.setup.cache, &self.waker)) {
            self.notify(Severity::Error, "The mission cannot be built. This is a fault in Matcen.");
        }
    }

    /// Changes the recipe, or says why that was refused.
    fn change_mission(&mut self, change: impl FnOnce(&mut OpenMission) -> Result<(), FileError>) {
        if let Some(Err(error)) = self.mission.as_mut().map(|mission| mission.change(change)) {
            self.notify(Severity::Warning, format!("Not changed. {}: {}.", name_of(&error.path), error.reason));
        }
    }

    /// The entry that replaces a member, with its index in the recipe.
    fn entry_of(&self, member: Replaced) -> Option<(usize, Entry)> {
        let mission = self.mission.as_ref()?;
        mission.entry_for(member).map(|index| (index, mission.open.recipe.robots[index].clone()))
    }

    fn change_entry(&mut self, member: Replaced, change: impl FnOnce(&mut RecipeText, usize, &Entry)) {
        if let Some((index, entry)) = self.entry_of(member) {
            self.change_mission(|open| open.edit(|text| change(text, index, &entry)));
        }
    }

    pub(super) fn replace_member(&mut self, member: Replaced, source: &Path) {
        let index = self.entry_of(member).map(|(index, _)| index);
        self.change_mission(|open| open.replace(member, index, source));
    }

    pub(super) fn replace_wreck(&mut self, member: Replaced, source: &Path) {
        self.change_entry(member, |text, index, _| text.set(index, "wreck", Some(text.file(source))));
    }

    pub(super) fn step_in_mission(&mut self, direction: Direction) {
        self.change_mission(|open| open.step(direction));
    }

    fn edit_member(&mut self, member: Replaced) {
        let Some(mission) = &self.mission else { return };
        let then = move |session: &mut Self| session.begin_editing_member(member);
        if let Some((index, entry)) = self.entry_of(member) {
            let plan = mission.open.building(false, &self.setup.cache);
            let options = ExportOptions { game: mission.level_game.clone(), ..self.export_options() };
            let name = name_of(entry.source());
            let read = move |games: &Games, progress: &Progress| {
                let built = plan(progress).ok().and_then(|plan| plan.entries.into_iter().nth(index)?.result.ok());
                Loaded::of_entry(&entry, built, games, &options, progress)
            };
            return self.load_slowly(name, read, then);
        }
        let game = mission.level_game.clone();
        let copy = move |_: &Games| {
            let opened = Archive::of_game(&game).open(&pick_of(member, &game))?;
            Ok(Loaded::without_file(opened, &member.title()))
        };
        self.load(member.title(), copy, then);
    }

    /// Notes that the robot which has just been opened replaces `member`.
    fn begin_editing_member(&mut self, member: Replaced) {
        self.cast_member = Some(member);
        if let Some(mission) = &mut self.mission {
            let is_copy = !self.file.path.as_ref().is_some_and(|path| has_extension(path, project::EXTENSION));
            mission.opened_entry = OpenedEntry { is_copy, stats: self.editor.state().robot.stats.clone() };
        }
    }

    /// If the open robot is a member's model and was saved as a project, that project becomes the member's source.
    pub(super) fn return_to_mission(&mut self) {
        let Some(mission) = &mut self.mission else { return };
        let project = self.file.path.clone().filter(|path| has_extension(path, project::EXTENSION));
        let Some((member, project)) = self.cast_member.take().zip(project) else { return mission.mark_stale() };
        let Some(index) = mission.entry_for(member) else { return self.replace_member(member, &project) };
        let radius = mission.result(index).and_then(|result| Some(result.as_ref().ok()?.compiled.robot.radius()));
        let opened = std::mem::take(&mut mission.opened_entry);
        self.change_mission(|open| open.take_project(index, &project, &opened, radius));
    }

    /// Writes the HOG, and runs `then` if that worked.
    fn build_mission(&mut self, then: impl FnOnce(&mut Self, MissionBuild) + Send + 'static) {
        let Some(mission) = &mut self.mission else { return };
        if let Err(error) = mission.change(|open| open.reread().map(drop)) {
            return self.show_error(NOT_BUILT, error);
        }
        let build = mission.open.building(true, &self.setup.cache);
        self.in_background("Building the mission", build, |session, built| match built {
            Ok(built) => then(session, built),
            Err(BuildError::Refused(mut problems)) => {
                problems.retain(|problem| problem.severity == Severity::Error);
                session.show_message(NOT_BUILT, "Its HOG is as it was.", problems);
            }
            Err(error) => session.show_error(NOT_BUILT, error),
        });
    }

    pub(super) fn play_mission(&mut self) {
        const KEYS: &str =
            "In the game, press Return past the title screens, and choose New game. The mission is selected.";
        let Some(game) = self.mission.as_ref().map(|mission| mission.open.game.clone()) else { return };
        let Ok(rebirth) = self.games.rebirth_for(&game) else { return self.ask(Prompt::Rebirth) };
        self.build_mission(|session, built| {
            let instructions = format!("{}\n\n{KEYS}", summary(&built));
            session.start_game(instructions, Vec::new(), move || rebirth.play_mission(&built.mission, &game));
        });
    }
}

/// Where a member of the cast is in the archive of a game.
pub fn pick_of(member: Replaced, game: &Game) -> Pick {
    match member {
        Replaced::Robot(robot) => Pick { robot: Some(robot), ..Pick::default() },
        _ => Pick { model: game.model_slot(member).ok(), ..Pick::default() },
    }
}

fn summary(built: &MissionBuild) -> String {
    if built.written.is_empty() {
        return format!("{} is up to date.", name_of(&built.mission.path));
    }
    let models = counted(built.entries.len(), "model");
    let levels = counted(built.levels.len(), "level");
    format!("Built {models} into {levels}. Wrote {}.", listed(built.written.iter().map(|path| name_of(path))))
}
