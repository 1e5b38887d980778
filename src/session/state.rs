//! The state of the application, and the few steps that every workflow uses.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use image::RgbaImage;

use super::games::Games;
use super::link::LinkedScene;
use super::material_preview::MaterialPreview;
use super::mission_plan::MissionPlan;
use super::model_facts::ModelFacts;
use super::outside_image::OutsideImage;
use super::prompt::{Next, Prompt};
use super::setup::Setup;
use crate::build::BuildError;
use crate::check;
use crate::edit::{Autosave, BackgroundCheck, Editor, Job, RecoveredFile, Revision, State, Verdict, Waker};
use crate::files::{ExportOptions, FileError};
use crate::format::disk::has_extension;
use crate::format::project::{self, Workspace};
use crate::game::Game;
use crate::geometry::Camera;
use crate::model::{MaterialId, Replaced, Robot};
use crate::report::{Advice, Problem, Progress, Severity};

/// Tells one saved version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileVersion {
    pub written: SystemTime,
    bytes: u64,
}

impl FileVersion {
    /// Returns None if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { written: file.modified().ok()?, bytes: file.len() })
    }
}

/// The file that the robot was opened from or last saved to.
#[derive(Clone, Debug, Default)]
pub struct OwnFile {
    /// What to call the robot.
    pub name: String,
    /// The file, unless the robot is new, a sample, or one of many.
    pub path: Option<PathBuf>,
    /// The problems and notes from opening the file.
    pub notes: Vec<Problem>,
    /// The version of the file that this session last read or wrote.
    pub(super) version: Option<FileVersion>,
    pub(super) identity: Option<PathBuf>,
    /// The workspace as it was opened or last saved.
    pub(super) workspace: Workspace,
}

/// The default slot, with the robot, game and output file that it was worked out for.
pub(super) struct Suggestion {
    pub slot: Option<usize>,
    pub revision: Revision,
    pub game: Arc<Game>,
    pub output: Option<PathBuf>,
}

/// What the window shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// The samples, the recent files and any recovered work.
    Start,
    /// The open robot. A mission may be open behind it.
    Editor,
    /// The open mission's levels and cast.
    Mission,
}

/// Something that has happened, which a front end may want to show.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A line to show for a few seconds, and the choice that bears on it.
    Notice(Severity, String, Option<Advice>),
    /// An edit was not made.
    Refused(crate::edit::Refusal),
    /// The editor has another robot, which may be an empty one.
    RobotOpened,
    /// Another mission is open.
    MissionOpened,
    /// This file was opened or saved, and belongs among the recent ones.
    FileUsed(PathBuf),
    /// An export was refused for problems that the robot has.
    ExportRefused,
    /// The robot has this new material.
    MaterialAdded(MaterialId),
    /// An image to model from has been read.
    ReferenceRead(Arc<RgbaImage>),
    /// An image has become the decal of the paint mode.
    DecalRead,
    /// The user has agreed to quit.
    Quit,
}

/// The step that a background task leaves for the session's own thread.
pub(super) type Finish = Box<dyn FnOnce(&mut Session) + Send>;

/// The whole application, without its window.
pub struct Session {
    /// Which screen is up.
    pub screen: Screen,
    /// The open robot, its history and the tool in use. On other screens than the editor's, the robot is empty.
    pub editor: Editor,
    /// The game and its mod.
    pub games: Games,
    /// The robot's own file.
    pub file: OwnFile,
    /// The glTF file that the robot came from.
    pub link: Option<LinkedScene>,
    /// The camera of the main view, which a project remembers. The front end keeps it up to date.
    pub camera: Option<Camera>,
    pub(super) outside: Option<OutsideImage>,
    /// The open mission.
    pub mission: Option<MissionPlan>,
    /// Unsaved work from earlier runs, which the start screen offers.
    pub recovered: Vec<RecoveredFile>,

    /// How the robot is compiled and checked.
    pub checks: check::Options,
    /// Whether a robot that is no project starts with its own images dithered.
    pub usual_dither: bool,
    /// What the robot replaces in the open mission, if it was opened from there. That overrules its settings.
    pub cast_member: Option<Replaced>,
    /// Whether the robot is added through a V-HAM, instead of replacing another through an HXM.
    pub is_added: bool,
    /// The HXM or V-HAM that the robot is written into.
    pub output: Option<PathBuf>,
    /// The V-HAM that the robot was last written into, and its number there.
    pub(super) added: Option<(PathBuf, usize)>,
    /// The slot that the robot takes until one is chosen.
    pub(super) suggested: RefCell<Option<Suggestion>>,

    /// The compiler and the checks, which run after each edit.
    pub background_check: BackgroundCheck,
    /// How the materials will look in the game.
    pub materials: MaterialPreview,
    pub(crate) facts: ModelFacts,
    /// The work that the user is waiting for, and its name.
    pub(super) task: Option<(String, Job<Finish>)>,
    /// The game, while it runs.
    pub(super) playing: Option<Job<Result<(), FileError>>>,
    pub(super) autosave: Option<Autosave>,
    /// The unsaved work that the autosave was last given.
    pub(super) autosaved: Option<(Revision, Workspace)>,

    pub(super) prompt: Option<Prompt>,
    /// How many prompts there have been, which tells a new one from the last one of its kind.
    pub(crate) prompt_count: u64,
    /// What the user asked for before being asked to save.
    pub(super) after_saving: Option<Next>,
    /// The `.blend` to open once the user has shown where Blender is.
    pub(super) awaiting_blender: Option<PathBuf>,
    /// The workflow that waits for the user to name the game's folder.
    pub(super) after_finding_game: Option<Finish>,
    /// The name of the edit that a field is previewing.
    pub(super) adjusting: Option<&'static str>,
    pub(crate) is_quitting: bool,
    pub(super) events: Vec<Event>,
    pub(crate) setup: Setup,
    pub(crate) waker: Waker,
}

impl Session {
    /// A session on the start screen. It reads nothing until [`start`](Self::start). `waker` is called from other
    /// threads whenever [`update`](Self::update) has something to collect.
    pub fn new(setup: Setup, waker: Waker) -> Self {
        Self {
            screen: Screen::Start,
            editor: Editor::new(Robot::default()),
            games: Games::new(setup.game.clone(), &setup.settings_folder),
            file: OwnFile::default(),
            link: None,
            camera: None,
            outside: None,
            mission: None,
            recovered: Vec::new(),
            checks: check::Options { cache: setup.cache.clone(), ..Default::default() },
            usual_dither: false,
            cast_member: None,
            is_added: false,
            output: None,
            added: None,
            suggested: RefCell::default(),
            background_check: BackgroundCheck::default(),
            materials: MaterialPreview::default(),
            facts: ModelFacts::default(),
            task: None,
            playing: None,
            autosave: None,
            autosaved: None,
            prompt: None,
            prompt_count: 0,
            after_saving: None,
            awaiting_blender: None,
            after_finding_game: None,
            adjusting: None,
            is_quitting: false,
            events: Vec::new(),
            setup,
            waker,
        }
    }

    /// The committed robot and selection, which panels show and act on.
    pub fn state(&self) -> &State {
        self.editor.document.committed()
    }

    /// What the checks say of the committed robot, once they have finished with it.
    pub fn verdict(&self) -> Option<&Verdict> {
        let latest = self.background_check.verdict().map(Arc::as_ref);
        latest.filter(|verdict| verdict.revision == self.editor.document.committed_revision())
    }

    /// The open mission, if its screen is up.
    pub fn shown_mission(&self) -> Option<&MissionPlan> {
        self.mission.as_ref().filter(|_| self.screen == Screen::Mission)
    }

    /// The name of what is on screen. A robot's name is marked if it has unsaved changes.
    pub fn title(&self) -> Option<String> {
        match self.screen {
            Screen::Start => None,
            Screen::Editor => Some(format!("{}{}", self.file.name, if self.is_modified() { " • unsaved" } else { "" })),
            Screen::Mission => self.mission.as_ref().map(MissionPlan::title),
        }
    }

    /// The question or message that waits for the user.
    pub fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref()
    }

    /// Takes what has happened since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The name of the work that the user must wait for, and its [stage](Job::stage).
    pub fn blocking_work(&self) -> Option<(&str, Option<(&'static str, f32)>)> {
        self.task.as_ref().map(|(name, job)| (name.as_str(), job.stage())).or(self.editor.slow_edit())
    }

    /// Whether the user must wait for something.
    pub fn is_blocked(&self) -> bool {
        self.blocking_work().is_some()
    }

    /// Whether the game is running.
    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub(super) fn notify(&mut self, severity: Severity, text: impl Into<String>) {
        self.events.push(Event::Notice(severity, text.into(), None));
    }

    /// Opens a prompt in place of any other, and puts down the tool in use.
    pub(super) fn ask(&mut self, prompt: Prompt) {
        self.editor.cancel();
        self.prompt = Some(prompt);
        self.prompt_count += 1;
    }

    pub(super) fn show_message(&mut self, title: impl Into<String>, text: impl ToString, problems: Vec<Problem>) {
        self.after_saving = None;
        self.ask(Prompt::Message { title: title.into(), text: text.to_string(), advice: None, problems });
    }

    pub(super) fn show_error(&mut self, title: impl Into<String>, error: impl Into<BuildError>) {
        let error = error.into();
        self.after_saving = None;
        self.ask(Prompt::Message {
            title: title.into(),
            text: error.to_string(),
            advice: error.advice(),
            problems: Vec::new(),
        });
    }

    /// Runs `work` on another thread while the user waits, and then `finish` with its result.
    pub(super) fn in_background<T: Send + 'static>(
        &mut self,
        name: impl Into<String>,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let job = Job::start(&self.waker, |progress| {
            let result = work(progress);
            Box::new(|session: &mut Self| finish(session, result)) as Finish
        });
        self.task = Some((name.into(), job));
    }

    /// What a project remembers for the editor.
    pub fn workspace(&self) -> Workspace {
        let document = &self.editor.document;
        let layer = self.games.layer.as_ref();
        Workspace {
            symmetry: document.rules.symmetry,
            allows_concave: !document.rules.keep_convex,
            hidden: self.state().hidden.iter().map(|at| (at.part, at.chunk)).collect(),
            camera: self.camera,
            seams: self.editor.unwrapping.seams.clone(),
            favoured: self.editor.unwrapping.favoured.clone(),
            output: self.output.clone(),
            mission: layer.map(|layer| layer.path.clone()),
            level: layer.and_then(|layer| layer.level.clone()),
            link: self.link.as_ref().and_then(|link| link.stored(document)),
        }
    }

    /// The project's workspace without the imported robot, which is slow to compare and changes only with the document.
    pub(super) fn comparable_workspace(&self) -> Workspace {
        // Looking at the robot is no work to be saved, though a save keeps the view too.
        let mut workspace = Workspace { allows_concave: false, hidden: Vec::new(), camera: None, ..self.workspace() };
        workspace.link.iter_mut().for_each(|link| link.imported = Arc::default());
        workspace
    }

    /// The options to export the robot with, into the game that it is shown with.
    pub fn export_options(&self) -> ExportOptions {
        ExportOptions {
            game: self.games.shown.clone(),
            check: self.checks.clone(),
            identity: self.file.identity.clone(),
            workspace: self.workspace(),
            may_replace: true,
            rebirth: self.games.named_rebirth(),
        }
    }

    /// Whether closing the robot would lose anything. Only a project has a workspace to lose.
    pub fn is_modified(&self) -> bool {
        let is_project = self.file.path.as_ref().is_some_and(|path| has_extension(path, project::EXTENSION));
        self.editor.document.is_modified() || is_project && self.comparable_workspace() != self.file.workspace
    }
}
