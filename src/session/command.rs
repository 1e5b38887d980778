//! Everything that a front end can ask of a session, and the one place that carries it out.

use std::path::PathBuf;

use super::fit_preview::FitChoices;
use super::mission::Direction;
use super::mission_editing::MissionCommand;
use super::prompt::{Next, Prompt, Purpose};
use super::state::{Screen, Session};
use crate::check;
use crate::edit::{Draft, Editor, Outcome, State};
use crate::model::{Look, Replaced, Settings};
use crate::open::Pick;
use crate::report::{Place, Progress, Remedy, Severity};

/// An edit that is quick enough to make between two frames.
type Operation = Box<dyn FnOnce(&mut Draft) -> Outcome>;
/// An edit that is made on another thread.
type SlowOperation = Box<dyn FnOnce(&mut Draft, &Progress) -> Outcome + Send>;

/// One thing for a [`Session`] to do.
pub enum Command {
    /// Makes an edit, as one undo step of this name.
    Edit(String, Operation),
    /// Makes an edit on another thread, as one undo step of this name.
    EditSlowly(String, SlowOperation),
    /// Works out an edit on another thread, and shows it for approval.
    Propose(String, SlowOperation),
    /// Previews an edit from a field that is being dragged or typed in.
    Adjust(&'static str, Operation),
    /// Makes the last [`Adjust`](Self::Adjust) an undo step.
    FinishAdjusting,
    /// Changes what is selected or hidden.
    Select(Box<dyn FnOnce(&mut State)>),
    /// Changes the editor itself: its tool, pose, playback or rules.
    WithEditor(Box<dyn FnOnce(&mut Editor)>),
    /// Undoes or redoes one step, of the mission if that is shown and otherwise of the robot.
    Step(Direction),
    /// Undoes or redoes until the robot has this many steps to undo.
    GoToStep(usize),
    /// Applies the fix that a problem offers.
    Remedy(Place, Remedy),
    /// Adds a material of this name, and paints the selection with it.
    AddMaterial(String, Look),
    /// Starts a fit with the robot's own budget, and shows it for approval.
    StartFit,
    /// Starts the shown fit again with other options.
    Refit(FitChoices),
    /// Stops checking the robot until the next edit.
    StopCheck,
    /// Checks the robot again.
    RestartCheck,
    /// Gives the robot these settings, as one undo step.
    SetSettings(Box<Settings>),
    /// Changes the rules that the robot is checked by.
    SetChecks(check::Options),

    /// Closes the open robot for something else, after asking about unsaved changes.
    Leave(Next),
    /// Opens a robot or model of the archive that is being browsed, under this name.
    Pick(Pick, String),
    /// Shows the game's robots and models to choose from.
    BrowseGame,
    /// Opens the recovered work at this index of [`Session::recovered`].
    Recover(usize),
    /// Deletes the recovered work at this index of [`Session::recovered`].
    DiscardRecovered(usize),
    /// Saves the robot to its own file, and then goes on with whatever asked for that.
    Save,
    /// Asks the user for a path.
    AskForPath(Purpose),
    /// Uses a path that was chosen or dropped.
    UsePath(Purpose, PathBuf),

    /// Reads the linked glTF file again.
    Reload,
    /// Reads the linked glTF file in another way, as an undo step of this name.
    ReloadWith(Box<Settings>, String),
    /// Starts or stops reloading the linked glTF file whenever it is saved.
    FollowLink(bool),
    /// Turns the whole robot by so many degrees, in a way that later reloads keep.
    Turn(f64),

    /// Shows the game, its mod and its palette, to be changed.
    ShowGame,
    /// Asks for the game's folder, and closes the question once the game has been read.
    FindGame,
    /// Goes on without a game.
    ForgetGame,
    /// Shows another level of the mod.
    ShowModLevel(String),
    /// Takes the mod off the game.
    RemoveMod,
    /// Shows everything in the game's palette of this name.
    UsePalette(String),

    /// Asks where the robot goes in an HXM or a V-HAM.
    PutInGame,
    /// Chooses what the robot replaces, even if it was opened from a mission for something else.
    SetReplaced(Option<Replaced>),
    /// Chooses between adding the robot through a V-HAM and replacing one through an HXM.
    SetAdded(bool),
    /// Starts DXX-Rebirth on a room with the robot in it.
    Play,
    /// Acts on the open mission.
    Mission(MissionCommand),

    /// Goes ahead with what the open [`Prompt`] warns of or previews.
    Accept,
    /// Closes the open [`Prompt`], and gives up the workflow that it belongs to.
    Dismiss,
    /// Stops the work that the user is waiting for.
    CancelWork,
    /// Shows the user a short notice.
    Notify(Severity, String),
}

impl Session {
    /// Carries out commands that were all chosen from one reading of the session. They name parts of the robot by
    /// number, so once one of them has changed the robot, later edits and selections are dropped.
    pub fn run_all(&mut self, commands: Vec<Command>) {
        let revision = self.editor.document.committed_revision();
        for command in commands {
            let names_parts = matches!(command, Command::Edit(..) | Command::Adjust(..) | Command::Select(_));
            if !names_parts || self.editor.document.committed_revision() == revision {
                self.run(command);
            }
        }
    }

    /// Carries out a command. Slow work only starts here, and [`update`](Self::update) finishes it.
    pub fn run(&mut self, command: Command) {
        match command {
            Command::Edit(name, operation) => _ = self.editor.edit(&name, operation),
            Command::EditSlowly(name, operation) => self.editor.edit_slowly(&name, &self.waker, operation),
            Command::Propose(name, operation) => self.editor.propose(&name, &self.waker, operation),
            Command::Adjust(name, operation) => self.adjust(name, operation),
            Command::FinishAdjusting => self.finish_adjusting(),
            Command::Select(change) => self.select(change),
            Command::WithEditor(change) => change(&mut self.editor),
            Command::Step(direction) if self.screen == Screen::Mission => self.step_in_mission(direction),
            Command::Step(direction) => self.step(direction),
            Command::GoToStep(step) => self.go_to_step(step),
            Command::Remedy(place, remedy) => self.apply_remedy(place, remedy),
            Command::AddMaterial(name, look) => self.add_material(&name, look),
            Command::StartFit => self.start_fit(),
            Command::Refit(options) => self.refit(options),
            Command::StopCheck => self.background_check.cancel(),
            Command::RestartCheck => self.background_check.restart(),
            Command::SetSettings(settings) => self.set_settings(*settings),
            Command::SetChecks(checks) => self.checks = checks,

            Command::Leave(next) => self.leave(next),
            Command::Pick(pick, name) => self.pick(pick, name),
            Command::BrowseGame => self.with_game(Self::browse_game),
            Command::Recover(index) => self.recover(index),
            Command::DiscardRecovered(index) => self.discard_recovered(index),
            Command::Save => self.save(),
            Command::AskForPath(purpose) => self.ask(Prompt::Path(purpose)),
            Command::UsePath(purpose, path) => self.use_path(purpose, path),

            Command::Reload => self.reload(None),
            Command::ReloadWith(options, step) => self.reload(Some((*options, step))),
            Command::FollowLink(follows) => self.follow_link(follows),
            Command::Turn(degrees) => self.turn(degrees),

            Command::ShowGame => self.show_game(),
            Command::FindGame => self.ask_for_game(|_| {}),
            Command::ForgetGame => self.choose_game(None),
            Command::ShowModLevel(level) => self.show_mod_level(level),
            Command::RemoveMod => self.lay_mod(None),
            Command::UsePalette(name) => self.use_palette(&name),

            Command::PutInGame => self.ask_for_destination(),
            Command::SetReplaced(replaced) => self.set_replaced(replaced),
            Command::SetAdded(is_added) => self.set_added(is_added),
            Command::Play => self.play_robot(),
            Command::Mission(command) => self.run_in_mission(command),

            Command::Accept => self.accept(),
            Command::Dismiss => self.dismiss(),
            Command::CancelWork => self.cancel_work(),
            Command::Notify(severity, text) => self.notify(severity, text),
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        self.prompt.take_if(|prompt| matches!(prompt, Prompt::Path(_) | Prompt::PutInGame(_)));
        match purpose {
            Purpose::Open | Purpose::OpenMission => self.leave(Next::Open(path)),
            Purpose::Save => self.save_as(path),
            Purpose::Export if self.aim_at(&path) => self.ask_for_destination(),
            Purpose::Export => self.export(path),
            Purpose::Game => self.open_game(path),
            Purpose::Mod => self.open_mod(path, None),
            Purpose::Member(member) => self.replace_member(member, &path),
            Purpose::WeaponModel(weapon) => self.set_weapon_model(weapon, &path),
            Purpose::Publish => self.publish_mission(path),
            Purpose::Wreck(member) => self.replace_wreck(member, &path),
            Purpose::Hxm | Purpose::Hx1 | Purpose::VHam => self.put_in_game(path),
            Purpose::Rebirth => self.use_rebirth(&path),
            Purpose::Blender => self.use_blender(&path),
            Purpose::Image(material) => self.load_image(path, material),
            Purpose::Clips => self.add_clip_file(path),
            Purpose::Reference => self.load_reference(path),
            Purpose::Decal => self.load_decal(path),
            Purpose::OutsideImage => self.edit_outside(path),
        }
    }

    fn accept(&mut self) {
        match self.prompt.take() {
            Some(Prompt::Unsaved(next)) => self.proceed(next),
            Some(Prompt::Overwrite { path, .. }) => self.save_as(path),
            Some(Prompt::Displace(path, _)) => self.write_into_game(path),
            Some(Prompt::Fit(preview)) => self.apply_fit(&preview),
            Some(Prompt::Reload(reloaded)) => self.apply_reload(*reloaded),
            _ => {}
        }
    }

    fn dismiss(&mut self) {
        self.prompt = None;
        self.after_saving = None;
    }

    fn cancel_work(&mut self) {
        self.task = None;
        self.after_saving = None;
        self.editor.cancel();
    }
}
