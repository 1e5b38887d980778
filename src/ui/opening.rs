//! Opening files, and guarding unsaved work.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::ViewportCommand;

use super::advice::advised;
use super::app::App;
use super::chooser::Purpose;
use super::dialogs::Dialog;
use super::game::Browser;
use super::start::{Sample, Start};
use crate::edit::{BackgroundCheck, Job, Poll, RecoveredFile};
use crate::files::{Archive, Entry, FileError, Opened, Pick};
use crate::report::{Problem, Progress, Severity, counted};
use crate::session::{Games, Loaded, OpenMission, name_of};

/// What is left to do in the window when background work has ended.
type Finish = Box<dyn FnOnce(&mut App) + Send>;

/// Something that puts away the open robot.
#[derive(Debug)]
pub enum Next {
    New,
    Open(PathBuf),
    /// One robot or model of several, and what to call it.
    Pick(Arc<Archive>, Pick, String),
    /// The source of a recipe's entry.
    Entry(Box<Entry>),
    Sample(&'static Sample),
    Recover(RecoveredFile),
    Start,
    Quit,
}

/// Work on files that is under way.
#[derive(Default)]
pub struct FileTasks {
    pub task: Option<(String, Job<Finish>)>,
    /// A mission that is opened once there is a game for it.
    pub mission_awaiting_game: Option<PathBuf>,
    pub after_saving: Option<Next>,
    /// How often the clipboard has been pasted.
    pub pastes: u32,
    /// Whether the user has agreed to quit.
    pub may_close: bool,
    title: String,
}

impl App {
    fn is_modified(&self) -> bool {
        self.session.is_modified(&self.editor.document)
    }

    /// The robot's name, marked if it has unsaved changes.
    pub(super) fn title(&self) -> String {
        format!("{}{}", self.session.file.name, if self.is_modified() { " • unsaved" } else { "" })
    }

    /// Runs `work` on another thread while the user waits, and then what it returns in the window.
    pub(super) fn in_background<F>(&mut self, name: &str, work: impl FnOnce(&Progress) -> F + Send + 'static)
    where
        F: FnOnce(&mut App) + Send + 'static,
    {
        self.tasks.task = Some((name.into(), Job::start(&self.waker, |progress| Box::new(work(progress)) as Finish)));
    }

    pub(super) fn show_message(&mut self, title: impl Into<String>, text: impl ToString, problems: Vec<Problem>) {
        self.tasks.after_saving = None;
        self.dialog = Some(Dialog::Message { title: title.into(), text: text.to_string(), problems });
    }

    /// Does `next`, after asking about unsaved changes.
    pub(super) fn request(&mut self, next: Next) {
        self.editor.cancel();
        if self.is_modified() { self.dialog = Some(Dialog::Unsaved(next)) } else { self.proceed(next) }
    }

    /// Does `next`. The open robot stays until another has been read.
    pub(super) fn proceed(&mut self, next: Next) {
        let games = self.session.games.clone();
        let empty = |name| Loaded::unfiled(Opened { game: games.modded.clone(), ..Opened::default() }, name);
        match next {
            Next::New => self.take_up(empty("Untitled")),
            Next::Start => {
                self.return_to_mission();
                self.take_up(empty(""));
                self.start = Some(Start::new(self));
            }
            Next::Quit => {
                self.tasks.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
            Next::Sample(sample) => self.in_background("Opening", move |_| {
                let loaded = sample.open().map(|opened| Loaded::unfiled(opened, sample.name));
                move |app: &mut App| _ = app.take_loaded(loaded, sample.name)
            }),
            Next::Open(path) => self.open(games, path),
            Next::Pick(archive, pick, name) => self.in_background("Opening", move |_| {
                let loaded = archive.open(&pick).map(|opened| Loaded::unfiled(opened, &name));
                move |app: &mut App| _ = app.take_loaded(loaded, &name)
            }),
            Next::Entry(entry) => self.in_background("Opening", move |_| {
                let loaded = Loaded::of_entry(&entry, &games);
                move |app: &mut App| _ = app.take_loaded(loaded, &name_of(&entry.source))
            }),
            Next::Recover(recovered) => self.in_background("Recovering", move |_| {
                let loaded = Loaded::read(&recovered.path(), &games);
                move |app: &mut App| {
                    if app.take_loaded(loaded, "The unsaved work") {
                        app.session.adopt(&mut app.editor, recovered);
                    }
                }
            }),
        }
    }

    /// Opens a file, or if it holds several models, a browser of them.
    fn open(&mut self, games: Games, path: PathBuf) {
        self.in_background(&format!("Opening {}", name_of(&path)), move |_| {
            if OpenMission::takes(&path) {
                let opened = OpenMission::read(&path, &games.stock);
                return Box::new(move |app: &mut App| app.take_mission(path, opened)) as Finish;
            }
            let loaded = Loaded::read(&path, &games);
            let archive = loaded.is_err().then(|| Archive::read(&path, &games.for_file(&path)).ok()).flatten();
            Box::new(move |app: &mut App| {
                if let Some(archive) = archive.filter(|archive| archive.contents().models.len() > 1) {
                    app.dialog = Some(Dialog::Browser(Browser::of_file(&path, archive).into()));
                } else if !app.take_loaded(loaded, &name_of(&path)) {
                    return;
                }
                app.settings.remember(&path);
            })
        });
    }

    fn take_up(&mut self, loaded: Loaded) {
        let (editor, failures) = self.session.take_up(loaded, self.settings.dither, &self.waker);
        self.views.reset(editor.state().robot.bounds());
        self.texturing.reset();
        (self.editor, self.background_check) = (editor, BackgroundCheck::default());
        (self.start, self.new_shape, self.outliner) = Default::default();
        self.note_member();
        self.mention_missing_game();
        let notes = &self.session.file.notes;
        if let Some(worst) = notes.iter().map(|problem| problem.severity).max() {
            self.tell(worst, format!("Opened with {}. See Problems.", counted(notes.len(), "remark")));
        }
        if let Some(error) = failures.first() {
            self.tell(Severity::Warning, format!("The robot is open, but a file that goes with it is not. {error}"));
        }
    }

    /// Returns whether there was a robot to take up.
    fn take_loaded(&mut self, loaded: Result<Loaded, FileError>, name: &str) -> bool {
        let failed = |error: &FileError| advised(&error.to_string(), error.advice);
        let taken = loaded.map(|loaded| self.take_up(loaded));
        taken.map_err(|error| self.show_message(format!("{name} cannot be opened"), failed(&error), Vec::new())).is_ok()
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.request(Next::Open(path)),
            Purpose::Game => self.open_game(path),
            Purpose::Mission => self.open_mission(path, None),
            Purpose::Image(material) => self.load_image(path, material),
            Purpose::Reference => self.load_reference(path),
            Purpose::Member | Purpose::Wreck => self.use_for_member(&path, purpose == Purpose::Wreck),
            Purpose::OpenMission => self.request(Next::Open(path)),
            Purpose::Save => self.write(path, true),
            Purpose::Hxm | Purpose::Hx1 | Purpose::VHam => self.request_mission(path),
            Purpose::Rebirth => self.use_rebirth(path),
            Purpose::Export if self.session.aim_at(&path) => self.show_mission_dialog(),
            Purpose::Export => self.write(path, false),
        }
    }

    /// Finishes background work, and answers dropped files and the window's close button.
    pub(super) fn poll_files(&mut self) {
        match self.tasks.task.as_ref().map_or(Poll::Running, |task| task.1.poll()) {
            Poll::Running => {}
            Poll::Done(finish) => {
                self.tasks.task = None;
                finish(self);
            }
            Poll::Failed => {
                let name = self.tasks.task.take().map(|task| task.0).unwrap_or_default();
                self.show_message(
                    format!("{name} failed"),
                    "This is a fault in Matcen. The robot and its file are unchanged.",
                    Vec::new(),
                );
            }
        }
        let dropped = self.context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| !self.is_blocked()) {
            match self.shows_mission() && Purpose::Member.takes(&path) {
                true => self.drop_on_cast(path),
                false => self.use_path(Purpose::of_dropped(&path), path),
            }
        }
        let wants_to_close = self.context.input(|input| input.viewport().close_requested());
        if wants_to_close && !self.tasks.may_close && (self.is_modified() || self.tasks.task.is_some()) {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            if self.tasks.task.is_none() {
                self.request(Next::Quit);
            }
        }
    }

    pub(super) fn start_autosave(&mut self) {
        if let Err(error) = self.session.start_autosave(&self.setup.recovery_folder) {
            self.autosave_failed(&error);
        }
    }

    fn autosave_failed(&mut self, error: &std::io::Error) {
        let folder = self.setup.recovery_folder.display();
        self.tell(Severity::Warning, format!("Autosave cannot write to {folder}: {error}. Save often."));
    }

    /// Hands unsaved work to the autosave, and marks it in the window's title.
    pub(super) fn keep_work_safe(&mut self) {
        if let Some(error) = self.session.keep_safe(&self.editor.document, self.tasks.may_close) {
            self.autosave_failed(&error);
        }
        let name =
            if self.start.is_some() { self.mission.as_ref().map(|view| view.title()) } else { Some(self.title()) };
        let title = name.map_or("Matcen".into(), |name| format!("{name} — Matcen"));
        if self.tasks.title != title {
            self.tasks.title = title.clone();
            self.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
