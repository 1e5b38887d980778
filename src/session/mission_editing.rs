//! Opening a mission, changing its recipe, and editing its members.

use std::path::{Path, PathBuf};

use toml_edit::Value;

use super::file_name::name_of;
use super::games::Games;
use super::mission::{Direction, OpenMission, OpenedEntry};
use super::mission_plan::MissionPlan;
use super::opening::Loaded;
use super::prompt::Next;
use super::state::{Event, Screen, Session};
use crate::build::BuildError;
use crate::files::{ExportOptions, FileError};
use crate::format::disk::has_extension;
use crate::format::project;
use crate::game::Game;
use crate::mission::{self, Entry, MissionOptions, RecipeText};
use crate::model::{Replaced, Stats};
use crate::open::{Archive, Pick};
use crate::report::{Advice, Progress, Severity, plain};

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
    /// Sets the statistics of a robot's entry, which is made if need be.
    SetStats(usize, Box<Stats>),
    /// Sets some statistics of the entry that a robot has in a level, and leaves its others.
    AddStats(usize, Option<String>, Box<Stats>),
    /// Adds a weapon to the recipe.
    AddWeapon,
    /// Renames the weapon with this index.
    RenameWeapon(usize, String),
    /// Sets a key of the weapon with this index, or removes it.
    SetWeaponKey(usize, &'static str, Option<Value>),
    /// Takes the weapon with this index out of the recipe.
    RemoveWeapon(usize),
    /// Chooses the form of a Descent 1 mission's HX1s.
    SetLongRecords(bool),
    /// Writes the HOG.
    Build,
    /// Starts the game on the mission as it would be published, in the selected level.
    Play,
    /// The same, with the player in front of the robot with this number.
    PlayBeside(usize),
    /// Closes the mission.
    Close,
}

impl Session {
    pub(super) fn run_in_mission(&mut self, command: MissionCommand) {
        let Some(mission) = &mut self.mission else { return };
        match command {
            MissionCommand::ShowLevel(level) => mission.show_level(level),
            MissionCommand::Edit(member) => self.edit_member(member),
            MissionCommand::TakeOut(member) => {
                let message = mission.level.as_ref().map(|level| format!("Taken out of {} only.", plain(level)));
                self.change_mission(|mission| mission.take_out(member), message);
            }
            MissionCommand::SetKey(member, key, value) => {
                self.change_entry(member, |text, index| text.set(index, key, value));
            }
            MissionCommand::SetStats(robot, stats) => {
                let level = mission.level.clone();
                self.change_mission(|mission| mission.change_statistics(robot, level.as_ref(), |_| *stats), None);
            }
            MissionCommand::AddStats(robot, level, stats) => {
                self.change_mission(
                    |mission| mission.change_statistics(robot, level.as_ref(), |old| stats.or(old)),
                    None,
                );
            }
            MissionCommand::AddWeapon => self.change_mission(MissionPlan::add_weapon, None),
            MissionCommand::RenameWeapon(weapon, name) => {
                self.change_mission(|it| it.rename_weapon(weapon, &name), None)
            }
            MissionCommand::SetWeaponKey(weapon, key, value) => {
                self.edit_recipe(|text| text.set_in_weapon(weapon, key, value))
            }
            MissionCommand::RemoveWeapon(weapon) => self.edit_recipe(|text| text.remove_weapon(weapon)),
            MissionCommand::SetLongRecords(is_long) => {
                self.edit_recipe(|text| text.set_at_top("long_records", Some(is_long.into())))
            }
            MissionCommand::Build => self.build_mission(),
            MissionCommand::Play => self.play_mission(None),
            MissionCommand::PlayBeside(robot) => self.play_mission(Some(robot)),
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
            self.change_open_mission(|open| open.reread().map(drop));
        }
        let options =
            || MissionOptions { cache: self.setup.cache.clone(), rebirth: None, blender: self.games.named_blender() };
        if self.mission.as_mut().is_some_and(|mission| !mission.update(options, &self.waker)) {
            self.notify(Severity::Error, "The mission cannot be built. This is a fault in Matcen.");
        }
    }

    /// Changes the recipe and shows the `message`, or says why that was refused.
    fn change_mission(
        &mut self,
        change: impl FnOnce(&mut MissionPlan) -> Result<(), FileError>,
        message: Option<String>,
    ) {
        match self.mission.as_mut().map(change) {
            Some(Err(error)) => {
                self.notify(Severity::Warning, format!("Not changed. {}: {}.", name_of(&error.path), error.reason));
            }
            _ => message.into_iter().for_each(|message| self.notify(Severity::Note, message)),
        }
    }

    pub(super) fn change_open_mission(&mut self, change: impl FnOnce(&mut OpenMission) -> Result<(), FileError>) {
        self.change_mission(|mission| mission.change(change), None);
    }

    fn edit_recipe(&mut self, change: impl FnOnce(&mut RecipeText)) {
        self.change_mission(|mission| mission.edit(change), None);
    }

    /// The entry that replaces a member, with its index in the recipe.
    fn entry_of(&self, member: Replaced) -> Option<(usize, Entry)> {
        let mission = self.mission.as_ref()?;
        mission.entry_for(member).map(|index| (index, mission.open.recipe.robots[index].clone()))
    }

    fn change_entry(&mut self, member: Replaced, change: impl FnOnce(&mut RecipeText, usize)) {
        if let Some((index, _)) = self.entry_of(member) {
            self.edit_recipe(|text| change(text, index));
        }
    }

    pub(super) fn replace_member(&mut self, member: Replaced, source: &Path) {
        let Some(mission) = &self.mission else { return };
        if member == Replaced::New {
            let message = format!("Added as robot {}. Place it by that number.", mission.next_added_number());
            return self.change_mission(|mission| mission.add_robot(source), Some(message));
        }
        let message = mission.level.as_ref().map(|level| format!("Replaced in {} only.", plain(level)));
        self.change_mission(|mission| mission.replace(member, source), message);
    }

    pub(super) fn set_weapon_model(&mut self, weapon: usize, source: &Path) {
        self.edit_recipe(|text| text.set_in_weapon(weapon, "source", Some(text.file(source))));
    }

    pub(super) fn replace_wreck(&mut self, member: Replaced, source: &Path) {
        self.change_entry(member, |text, index| text.set(index, "wreck", Some(text.file(source))));
    }

    pub(super) fn step_in_mission(&mut self, direction: Direction) {
        self.change_open_mission(|open| open.step(direction));
    }

    fn edit_member(&mut self, member: Replaced) {
        let Some(mission) = &self.mission else { return };
        let then = move |session: &mut Self| session.begin_editing_member(member);
        if let Some((index, entry)) = self.entry_of(member).filter(|(_, entry)| entry.has_source()) {
            // The author's HOG may have only a stand-in, and saving that would lose the detail that players get.
            let plan = mission.open.working(mission::build_for_players, self.mission_options());
            let options = ExportOptions { game: mission.level_game.clone(), ..self.export_options() };
            let name = name_of(entry.source());
            let read = move |games: &Games, progress: &Progress| {
                let built =
                    plan(progress).ok().and_then(|plan| plan.entries.into_iter().nth(index)?.result.ok()?.model);
                Loaded::of_entry(&entry, built.map(|built| *built), games, &options, progress)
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
        let Some(index) = mission.entry_for(member).filter(|&index| mission.open.recipe.robots[index].has_source())
        else {
            return self.replace_member(member, &project);
        };
        let radius = mission
            .result(index)
            .and_then(|result| Some(result.as_ref().ok()?.model.as_ref()?.compiled.robot.radius()));
        let opened = std::mem::take(&mut mission.opened_entry);
        self.change_open_mission(|open| open.take_project(index, &project, &opened, radius));
    }
}

/// Where a member of the cast is in the archive of a game.
pub fn pick_of(member: Replaced, game: &Game) -> Pick {
    match member {
        Replaced::Robot(robot) => Pick { robot: Some(robot), ..Pick::default() },
        _ => Pick { model: game.model_slot(member).ok(), ..Pick::default() },
    }
}
