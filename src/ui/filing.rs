//! Opening files, and guarding unsaved work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::ViewportCommand;

use super::app::App;
use super::chooser::Purpose;
use super::dialogs::Dialog;
use super::game::Browser;
use super::saving::Stamp;
use super::start::{Sample, Start};
use crate::edit::{Autosave, BackgroundCheck, Editor, Job, Poll, RecoveredFile, Revision};
use crate::files::{self, Archive, FileError, OpenOptions, Opened, Pick};
use crate::model::Robot;
use crate::report::{Problem, Progress, Severity, counted, plain};

/// What is left to do in the window when background work has ended.
type Finish = Box<dyn FnOnce(&mut App) + Send>;

/// Something that puts away the open robot.
#[derive(Debug)]
pub enum Next {
    New,
    Open(PathBuf),
    /// One robot or model of several, and what to call it.
    Pick(Arc<Archive>, Pick, String),
    Sample(&'static Sample),
    Recover(RecoveredFile),
    Start,
    Quit,
}

#[derive(Default)]
pub struct Filing {
    /// The file that the robot was opened from or last saved to.
    pub path: Option<PathBuf>,
    /// That file as this window last knew it.
    pub stamp: Option<Stamp>,
    pub name: String,
    /// What opening it had to say.
    pub notes: Vec<Problem>,
    pub task: Option<(String, Job<Finish>)>,
    pub after_saving: Option<Next>,
    /// How often the clipboard has been pasted.
    pub pastes: u32,
    autosave: Option<Autosave>,
    /// The unsaved revision that the autosave has been given.
    kept: Option<Revision>,
    title: String,
    may_close: bool,
}

pub fn name_of(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

impl App {
    /// The robot's name, marked if it has unsaved changes.
    pub(super) fn title(&self) -> String {
        format!("{}{}", self.filing.name, if self.editor.document.is_modified() { " • unsaved" } else { "" })
    }

    /// Runs `work` on another thread while the user waits, and then what it returns in the window.
    pub(super) fn in_background<F>(&mut self, name: &str, work: impl FnOnce(&Progress) -> F + Send + 'static)
    where
        F: FnOnce(&mut App) + Send + 'static,
    {
        self.filing.task = Some((name.into(), Job::start(&self.waker, |progress| Box::new(work(progress)) as Finish)));
    }

    pub(super) fn complain(&mut self, title: impl Into<String>, text: impl ToString, problems: Vec<Problem>) {
        self.filing.after_saving = None;
        self.dialog = Some(Dialog::Message { title: title.into(), text: text.to_string(), problems });
    }

    /// Does `next`, after asking about unsaved changes.
    pub(super) fn request(&mut self, next: Next) {
        self.editor.cancel();
        if self.editor.document.is_modified() { self.dialog = Some(Dialog::Unsaved(next)) } else { self.proceed(next) }
    }

    /// Does `next`. The open robot stays until another has been read.
    pub(super) fn proceed(&mut self, next: Next) {
        let options = OpenOptions { game: self.setup.game.clone(), ..OpenOptions::default() };
        match next {
            Next::New => self.take_up(Robot::default(), "Untitled".into(), None),
            Next::Start => {
                self.take_up(Robot::default(), String::new(), None);
                self.start = Some(Start::new(self));
            }
            Next::Quit => {
                self.filing.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
            Next::Sample(sample) => self.in_background("Opening", move |_| {
                let opened = sample.open();
                move |app: &mut App| _ = app.take_opened(opened, sample.name.into(), None)
            }),
            Next::Open(path) => self.open(OpenOptions { game: self.game_for(&path), ..options }, path),
            Next::Pick(archive, pick, name) => self.in_background("Opening", move |_| {
                let opened = archive.open(&pick);
                move |app: &mut App| _ = app.take_opened(opened, name, None)
            }),
            Next::Recover(recovered) => self.in_background("Recovering", move |_| {
                let opened = files::open(&recovered.path(), &options);
                move |app: &mut App| app.take_recovered(opened, recovered)
            }),
        }
    }

    /// Opens a file, or if it holds several models, a browser of them.
    fn open(&mut self, options: OpenOptions, path: PathBuf) {
        self.in_background(&format!("Opening {}", name_of(&path)), move |_| {
            let opened = files::open(&path, &options);
            let archive = opened.is_err().then(|| Archive::read(&path, &options.game).ok()).flatten();
            move |app: &mut App| {
                if let Some(archive) = archive.filter(|archive| archive.contents().models.len() > 1) {
                    app.dialog = Some(Dialog::Browser(Browser::of_file(&path, archive).into()));
                } else if !app.take_opened(opened, name_of(&path), Some(path.clone())) {
                    return;
                }
                app.settings.remember(&path);
            }
        });
    }

    fn take_up(&mut self, robot: Robot, name: String, path: Option<PathBuf>) {
        self.views.reset(robot.bounds());
        self.game = self.setup.game.clone();
        self.texturing.reset();
        (self.editor, self.background_check) = (Editor::new(robot), BackgroundCheck::default());
        (self.start, self.new_shape, self.outliner) = Default::default();
        (self.link, self.destination) = Default::default();
        self.filing.stamp = path.as_deref().and_then(Stamp::of);
        (self.filing.name, self.filing.path, self.filing.notes) = (name, path, Vec::new());
    }

    fn take_opened(&mut self, opened: Result<Opened, FileError>, name: String, path: Option<PathBuf>) -> bool {
        let Ok(opened) = opened.map_err(|error| self.complain(format!("{name} cannot be opened"), error, Vec::new()))
        else {
            return false;
        };
        self.take_up(opened.robot, name, path.clone());
        self.game = opened.game;
        self.mention_missing_game();
        if let Some(worst) = opened.problems.iter().map(|problem| problem.severity).max() {
            self.tell(worst, format!("Opened with {}. See Problems.", counted(opened.problems.len(), "remark")));
        }
        self.filing.notes = opened.problems;
        path.into_iter().for_each(|path| self.link_to(&path, opened.side_files.clone(), opened.clips.clone()));
        true
    }

    fn take_recovered(&mut self, opened: Result<Opened, FileError>, recovered: RecoveredFile) {
        let name = recovered.origin.as_deref().map_or("Untitled".into(), name_of);
        if self.take_opened(opened, name, recovered.origin.clone()) {
            self.editor.document.set_saved(None);
            self.filing.stamp.take_if(|stamp| stamp.written > recovered.saved);
            // What its file held when the work began is not known, so a reload could not tell what to keep.
            self.link = None;
            // If it cannot be taken over, it stays where it is and is offered again.
            _ = self.filing.autosave.as_ref().map(|autosave| recovered.adopt(autosave));
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.request(Next::Open(path)),
            Purpose::Game => self.open_game(path),
            Purpose::Mission => self.open_mission(path, None),
            Purpose::Image(material) => self.load_image(path, material),
            Purpose::Reference => self.load_reference(path),
            Purpose::Save => self.write(path, true),
            Purpose::Hxm | Purpose::VHam => self.write_mission(path),
            Purpose::Rebirth => self.use_rebirth(path),
            Purpose::Export if self.aim_at(&path) => self.show_mission_dialog(),
            Purpose::Export => self.write(path, false),
        }
    }

    /// Finishes background work, and answers dropped files and the window's close button.
    pub(super) fn poll_files(&mut self) {
        match self.filing.task.as_ref().map_or(Poll::Running, |task| task.1.poll()) {
            Poll::Running => {}
            Poll::Done(finish) => {
                self.filing.task = None;
                finish(self);
            }
            Poll::Failed => {
                let name = self.filing.task.take().map(|task| task.0).unwrap_or_default();
                self.complain(
                    format!("{name} failed"),
                    "This is a fault in Matcen. The robot and its file are unchanged.",
                    Vec::new(),
                );
            }
        }
        let dropped = self.context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| !self.is_blocked()) {
            self.use_path(Purpose::of_dropped(&path), path);
        }
        let wants_to_close = self.context.input(|input| input.viewport().close_requested());
        if wants_to_close
            && !self.filing.may_close
            && (self.editor.document.is_modified() || self.filing.task.is_some())
        {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            if self.filing.task.is_none() {
                self.request(Next::Quit);
            }
        }
    }

    pub(super) fn start_autosave(&mut self) {
        match Autosave::start(&self.setup.recovery_folder) {
            Ok(autosave) => self.filing.autosave = Some(autosave),
            Err(error) => self.autosave_failed(&error),
        }
    }

    fn autosave_failed(&mut self, error: &std::io::Error) {
        let folder = self.setup.recovery_folder.display();
        self.tell(Severity::Warning, format!("Autosave cannot write to {folder}: {error}. Save often."));
    }

    /// Hands unsaved work to the autosave, and marks it in the window's title.
    pub(super) fn keep_work_safe(&mut self) {
        let (document, filing) = (&self.editor.document, &mut self.filing);
        let unsaved = (document.is_modified() && !filing.may_close).then(|| document.committed_revision());
        if let Some(autosave) = &filing.autosave {
            match (std::mem::replace(&mut filing.kept, unsaved) != unsaved, unsaved) {
                (true, Some(_)) => autosave.keep(&document.committed().robot, filing.path.as_deref()),
                (true, None) => autosave.forget(),
                (false, _) => {}
            }
            autosave.take_failure().into_iter().for_each(|error| self.autosave_failed(&error));
        }
        let title = if self.start.is_some() { "Matcen".into() } else { format!("{} — Matcen", self.title()) };
        if self.filing.title != title {
            self.filing.title = title.clone();
            self.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
