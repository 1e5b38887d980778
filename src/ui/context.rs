//! What every panel and action is given: the session to read, the shared view state, and a way to send commands.

use eframe::egui;

use super::view_state::ViewState;
use crate::edit::tools::Tool;
use crate::edit::{Document, Draft, Editor, Outcome, State};
use crate::model::Pose;
use crate::report::{Progress, Severity};
use crate::session::{Command, Purpose, Screen, Session};

/// A change to the view state that depends on what a command did.
type FollowUp = Box<dyn FnOnce(&Session, &mut ViewState)>;

pub struct PanelContext<'a> {
    pub session: &'a Session,
    pub view: &'a mut ViewState,
    pub egui: &'a egui::Context,
    commands: Vec<Command>,
    follow_ups: Vec<FollowUp>,
}

impl<'a> PanelContext<'a> {
    /// Runs some panels or actions, and then the commands that they have sent.
    pub fn scope(
        session: &mut Session,
        view: &mut ViewState,
        egui: &egui::Context,
        show: impl FnOnce(&mut PanelContext),
    ) {
        let mut cx = PanelContext { session, view, egui, commands: Vec::new(), follow_ups: Vec::new() };
        show(&mut cx);
        let PanelContext { commands, follow_ups, .. } = cx;
        if !commands.is_empty() {
            egui.request_repaint();
        }
        session.run_all(commands);
        follow_ups.into_iter().for_each(|follow_up| follow_up(session, view));
    }

    /// The committed robot and selection.
    pub fn state(&self) -> &'a State {
        self.session.state()
    }

    /// Whether the editor is the screen that is up.
    pub fn is_editing(&self) -> bool {
        self.session.screen == Screen::Editor
    }

    /// Sends a command. It is carried out once all panels have been drawn.
    pub fn change_settings(&mut self, change: impl FnOnce(&mut crate::model::Settings)) {
        let mut settings = self.state().robot.settings.clone();
        change(&mut settings);
        self.send(Command::SetSettings(settings.into()));
    }

    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Changes the view state once the commands have been carried out.
    pub fn afterwards(&mut self, follow_up: impl FnOnce(&Session, &mut ViewState) + 'static) {
        self.follow_ups.push(Box::new(follow_up));
    }

    /// Makes one whole edit.
    pub fn edit(&mut self, name: &str, operation: impl FnOnce(&mut Draft) -> Outcome + 'static) {
        self.send(Command::Edit(name.into(), Box::new(operation)));
    }

    /// Previews an edit from a field. It becomes one undo step when the pointer lets go.
    pub fn adjust(&mut self, name: &'static str, operation: impl FnOnce(&mut Draft) -> Outcome + 'static) {
        self.send(Command::Adjust(name, Box::new(operation)));
    }

    /// Works out an edit in the background, and shows it for approval.
    pub fn propose(&mut self, name: &str, operation: impl FnOnce(&mut Draft, &Progress) -> Outcome + Send + 'static) {
        self.send(Command::Propose(name.into(), Box::new(operation)));
    }

    /// Changes what is selected or hidden.
    pub fn select(&mut self, change: impl FnOnce(&mut State) + 'static) {
        self.send(Command::Select(Box::new(change)));
    }

    pub fn with_editor(&mut self, change: impl FnOnce(&mut Editor) + 'static) {
        self.send(Command::WithEditor(Box::new(change)));
    }

    pub fn start_tool<T: Tool + 'static>(&mut self, make: impl FnOnce(&Document) -> Outcome<T> + 'static) {
        self.with_editor(|editor| editor.start(make));
    }

    pub fn show_pose(&mut self, pose: Option<Pose>) {
        self.with_editor(move |editor| editor.show_pose(pose));
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        self.send(Command::AskForPath(purpose));
    }

    pub fn notify(&mut self, severity: Severity, text: impl Into<String>) {
        self.send(Command::Notify(severity, text.into()));
    }
}
