//! Reloads the robot from its glTF file, and asks first if that would lose work.

use eframe::egui::Ui;

use super::app::App;
use super::dialogs::{self, Dialog};
use crate::files::FileError;
use crate::import::SceneOptions;
use crate::report::Severity;
use crate::session::{Link, Reading, Reloaded, name_of};

impl App {
    /// How the linked file was read for the robot as it now is.
    pub(super) fn reading(&self) -> Option<&Reading> {
        self.session.link.as_ref()?.reading(&self.editor.document)
    }

    /// Turns the whole robot, in a way that later reloads keep.
    pub(super) fn turn(&mut self, degrees: f64) {
        const STEP: &str = "Turn the robot";
        self.editor.cancel();
        if let Some(options) = Link::turn(self.session.link.as_mut(), &mut self.editor.document, degrees, STEP) {
            self.read_again(options, STEP);
        }
    }

    /// Starts or stops watching the linked files.
    pub(super) fn follow_link(&mut self, follows: bool) {
        let outcome = self.session.link.as_mut().map(|link| link.follow(follows, &self.waker));
        self.warn_unwatched(outcome);
    }

    fn warn_unwatched(&mut self, outcome: Option<Result<(), FileError>>) {
        if let Some(Err(error)) = outcome {
            self.tell(Severity::Warning, format!("{error}. Use File, Reload after saving in Blender."));
        }
    }

    /// Reloads a file that was saved again, once the user is in the middle of nothing.
    pub(super) fn poll_link(&mut self) {
        let is_occupied = self.dialog.is_some()
            || self.is_blocked()
            || self.editor.tool().is_some()
            || self.editor.document.is_previewing();
        if !is_occupied && self.session.link.as_ref().is_some_and(Link::take_stale) {
            self.reload();
            self.context.request_repaint();
        }
    }

    /// Reads the linked file again.
    pub(super) fn reload(&mut self) {
        self.read_link(None);
    }

    /// Reads the linked file in another way, as an undo step of this name.
    pub(super) fn read_again(&mut self, options: SceneOptions, step: &str) {
        self.read_link(Some((options, step.into())));
    }

    fn read_link(&mut self, change: Option<(SceneOptions, String)>) {
        self.editor.cancel();
        let Some(link) = &self.session.link else { return };
        let work = link.reloading(&self.editor.document, self.session.games.shown.clone(), change);
        self.in_background(&format!("Reloading {}", name_of(&link.path)), move |_| {
            let read = work();
            move |app: &mut App| match read {
                Ok(reloaded) => app.offer_reload(reloaded),
                Err(error) => app.tell(Severity::Warning, format!("Not reloaded. {error}")),
            }
        });
    }

    fn offer_reload(&mut self, reloaded: Reloaded) {
        let outcome = self.session.link.as_mut().map(|link| link.notice(&reloaded, &self.waker));
        self.warn_unwatched(outcome);
        if reloaded.reload.losses.is_empty() {
            self.take_reloaded(reloaded);
        } else {
            self.dialog = Some(Dialog::Reload(reloaded.into()));
        }
    }

    fn take_reloaded(&mut self, reloaded: Reloaded) {
        let Some(name) = self.session.link.as_ref().map(|link| name_of(&link.path)) else { return };
        self.session.take_reloaded(&mut self.editor.document, reloaded);
        self.new_shape = None;
        self.tell(Severity::Note, format!("Reloaded {name}."));
    }
}

/// Asks before a reload that loses work. Returns what is left to ask about.
pub fn ask(app: &mut App, ui: &mut Ui, reloaded: Box<Reloaded>) -> Option<Box<Reloaded>> {
    dialogs::title(ui, &format!("Reload {}?", name_of(&app.session.link.as_ref()?.path)));
    ui.label(if reloaded.step.is_some() {
        "This reads it again, which drops:"
    } else {
        "It was saved again. Reloading it drops:"
    });
    reloaded.reload.losses.iter().for_each(|loss| _ = ui.label(format!("•  {loss}")));
    ui.weak("Undo takes a reload back.");
    match dialogs::buttons(ui, &["Reload", "Not now", "Stop following it"]) {
        None => return Some(reloaded),
        Some(0) => app.take_reloaded(*reloaded),
        Some(1) => {}
        Some(_) => app.follow_link(false),
    }
    None
}
