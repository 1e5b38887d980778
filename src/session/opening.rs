//! Opens a robot together with all that its project remembers, after asking about unsaved work.

use std::path::{Path, PathBuf};

use super::file_name::name_of;
use super::games::{Games, ModLayer};
use super::link::{ImportChoices, LinkedScene, scene_link};
use super::material_preview::MaterialPreview;
use super::mission::OpenMission;
use super::mission_plan::MissionPlan;
use super::prompt::{Next, Prompt};
use super::state::{Event, FileVersion, OwnFile, Screen, Session};
use crate::build::{BuildError, Output, Pipeline};
use crate::edit::{BackgroundCheck, Editor, RecoveredFile, Waker};
use crate::files::{self, ExportOptions, FileError, Format, OpenOptions, Opened};
use crate::format::disk::has_extension;
use crate::format::project;
use crate::format::scene_format::is_scene;
use crate::mission::{Entry, Installed};
use crate::model::{Replaced, Robot, Settings};
use crate::open::{Archive, Pick};
use crate::report::{Advice, Progress, Severity, counted};

/// A robot that has been read, and is ready to go into the editor.
#[derive(Default)]
pub(super) struct Loaded {
    opened: Opened,
    name: String,
    path: Option<PathBuf>,
    layer: Option<ModLayer>,
    /// Whether its scene was saved again while the project was closed.
    is_stale: bool,
    /// The files that its project names, and that cannot be read.
    failures: Vec<FileError>,
}

impl Loaded {
    /// A robot that has no file of its own.
    pub fn without_file(opened: Opened, name: &str) -> Self {
        Self { opened, name: name.into(), ..Self::default() }
    }

    /// Reads a file, and whatever it names if it is a project.
    pub fn read(path: &Path, games: &Games) -> Result<Self, FileError> {
        let mut opened = files::open(path, &games.open_options(games.for_file(path), Settings::default()))?;
        if is_scene(path) {
            opened.workspace.link = Some(scene_link(path, &Default::default(), opened.robot.clone().into()));
            return Ok(Self { path: Some(path.into()), ..Self::without_file(opened, &name_of(path)) });
        }
        let workspace = opened.workspace.clone();
        let mut failures = Vec::new();
        let mission = workspace.mission.filter(|_| games.has_game());
        let layer = mission.map(|mission| ModLayer::read(&games.stock, &mission, workspace.level));
        let layer = layer.and_then(|layer| layer.map_err(|error| failures.push(error)).ok());
        let mut is_stale = false;
        if let Some(link) = workspace.link {
            let options = games.open_options(opened.game.clone(), link.settings.clone());
            match files::open(&link.path, &options) {
                Ok(scene) => {
                    let saved = |path: &Path| FileVersion::of(path).map(|version| version.written);
                    let is_newer = scene.side_files.iter().chain([&link.path]).any(|file| saved(file) >= saved(path));
                    is_stale = is_newer && !scene.robot.is_same_model(&link.imported);
                    opened.side_files = scene.side_files;
                    opened.clips = scene.clips;
                    opened.decisions = scene.decisions;
                }
                Err(error) => failures.push(error),
            }
        }
        Ok(Self { opened, name: name_of(path), path: Some(path.into()), layer, is_stale, failures })
    }

    /// Reads the robot of a recipe's entry as the mission builds it. `built` is what a build has made of it, if that
    /// worked. The entry's own project is opened only if the entry leaves it as it is, because other entries may share
    /// that project. Otherwise the result is a copy, which takes the entry's keys over once it is saved.
    pub fn of_entry(
        entry: &Entry,
        built: Option<Installed>,
        games: &Games,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Self, BuildError> {
        let path = entry.source();
        // The entry keeps its size, because a reload of a linked scene would undo any scaling.
        let settings = Settings { radius: None, scale: None, wreck: None, ..entry.settings.clone() };
        let cache = options.check.cache.clone();
        let mut opened =
            files::open(path, &OpenOptions { cache, ..games.open_options(games.for_file(path), settings) })?;
        if is_scene(path) {
            let imported = Robot { settings: Settings::default(), stats: Default::default(), ..opened.robot.clone() };
            opened.workspace.link = Some(scene_link(path, &entry.settings, imported.into()));
        }
        let pipeline = Pipeline { game: &options.game, output: Output::Editable, check: &options.check, progress };
        if let Some(built) = &built {
            opened.robot.weapons.clone_from(&built.compiled.robot.weapons);
        }
        opened.robot = match built {
            // How far a robot is simplified depends on its slot, so only the build itself knows the result.
            Some(Installed { compiled, replaced: Replaced::Robot(_), .. }) if compiled.unlikeness.is_some() => {
                compiled.robot
            }
            _ => pipeline.fit(&opened.robot)?.robot,
        };
        if has_extension(path, project::EXTENSION) {
            let own = Self::read(path, games)?;
            let built = Robot {
                stats: own.opened.robot.stats.clone(),
                weapons: own.opened.robot.weapons.clone(),
                ..opened.robot.clone()
            };
            if built.is_same_model(&own.opened.robot)
                && built.settings.for_compiling() == own.opened.robot.settings.for_compiling()
            {
                return Ok(own);
            }
            opened.workspace.link = None;
        }
        Ok(Self { path: is_scene(path).then(|| path.into()), ..Self::without_file(opened, &name_of(path)) })
    }
}

/// What a file turned out to hold.
enum FileContents {
    Robot(Box<Result<Loaded, FileError>>),
    Several(Box<Archive>),
    Mission(Box<Result<OpenMission, BuildError>>),
}

impl FileContents {
    fn read(path: &Path, games: &Games) -> Self {
        if OpenMission::takes(path) {
            return Self::Mission(OpenMission::read(path, &games.stock).into());
        }
        let loaded = Loaded::read(path, games);
        let archive = loaded.is_err().then(|| Archive::read(path, &games.for_file(path)).ok()).flatten();
        match archive.filter(|archive| archive.contents().models.len() > 1) {
            Some(archive) => Self::Several(archive.into()),
            None => Self::Robot(loaded.into()),
        }
    }
}

impl Session {
    /// Reads the remembered game, looks for recovered work, starts the autosave, and opens the setup's file.
    pub fn start(&mut self) {
        if let Err(error) = self.games.recall() {
            self.notify(Severity::Warning, format!("The game cannot be read. {error}"));
        }
        self.recovered = RecoveredFile::find(&self.setup.recovery_folder);
        self.start_autosave();
        let Some(path) = self.setup.file.take() else { return };
        self.open(path);
        if !self.recovered.is_empty() {
            let text = "Unsaved work from an earlier run was kept. To recover it, choose File, Start screen.";
            self.notify(Severity::Warning, text);
        }
    }

    /// Goes on in a new window, which `waker` wakes.
    pub fn resume(&mut self, waker: Waker) {
        self.waker = waker;
        self.editor.cancel();
        self.follow_link(self.link.as_ref().is_some_and(LinkedScene::is_following));
        self.mission.iter_mut().for_each(MissionPlan::mark_stale);
        self.events.push(Event::RobotOpened);
    }

    /// Goes on to `next`, after asking about unsaved changes.
    pub(super) fn leave(&mut self, next: Next) {
        self.editor.cancel();
        self.after_saving = None;
        if self.is_modified() { self.ask(Prompt::Unsaved(next)) } else { self.proceed(next) }
    }

    /// Goes on to `next` without asking. The open robot stays until another has been read.
    pub(super) fn proceed(&mut self, next: Next) {
        match next {
            Next::New => self.edit_robot(self.empty_robot("Untitled")),
            Next::Close => self.close_robot(),
            Next::Quit => {
                self.is_quitting = true;
                self.update_autosave();
                self.events.push(Event::Quit);
            }
            Next::Open(path) => self.open(path),
            Next::Sample(sample) => {
                let read = |games: &Games| {
                    Ok(Loaded::without_file(Opened { game: games.modded.clone(), ..sample.open()? }, sample.name))
                };
                self.load(sample.name.into(), read, |_| {});
            }
            Next::Pick(archive, pick, name) => {
                self.load(name.clone(), move |_| Ok(Loaded::without_file(archive.open(&pick)?, &name)), |_| {});
            }
            Next::Recover(recovered) => {
                let path = recovered.path();
                let read = move |games: &Games| Loaded::read(&path, games);
                self.load("The unsaved work".into(), read, |session| session.restore_unsaved(recovered));
            }
        }
    }

    /// Reads a robot in the background and puts it in the editor. `then` runs only if that worked.
    pub(super) fn load(
        &mut self,
        name: String,
        read: impl FnOnce(&Games) -> Result<Loaded, FileError> + Send + 'static,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.load_slowly(name, |games, _| Ok(read(games)?), then);
    }

    /// Like [`load`](Self::load), for reading that reports its progress and can be cancelled.
    pub(super) fn load_slowly(
        &mut self,
        name: String,
        read: impl FnOnce(&Games, &Progress) -> Result<Loaded, BuildError> + Send + 'static,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let games = self.games.clone();
        let work = move |progress: &Progress| read(&games, progress);
        self.in_background("Opening", work, move |session, loaded| session.finish_loading(loaded, &name, then));
    }

    fn finish_loading(
        &mut self,
        loaded: Result<Loaded, impl Into<BuildError>>,
        name: &str,
        then: impl FnOnce(&mut Self),
    ) {
        match loaded {
            Ok(loaded) => {
                self.edit_robot(loaded);
                then(self);
            }
            Err(error) => self.show_error(format!("{name} cannot be opened"), error),
        }
    }

    /// Opens a robot or a mission. If the file holds several models, it asks which.
    fn open(&mut self, path: PathBuf) {
        // The editor follows a file, so a folder gives way to its one model. Any other folder is refused when it is read.
        let path = crate::open::sole_model_in(&path).unwrap_or(path);
        let games = self.games.clone();
        let name = name_of(&path);
        let used = Event::FileUsed(path.clone());
        let read = move |_: &Progress| (FileContents::read(&path, &games), path);
        self.in_background(format!("Opening {name}"), read, move |session, (contents, path)| match contents {
            FileContents::Robot(loaded) if matches!(*loaded, Err(FileError { advice: Some(Advice::Blender), .. })) => {
                session.awaiting_blender = Some(path);
                session.ask(Prompt::Blender);
            }
            FileContents::Robot(loaded) => session.finish_loading(*loaded, &name, |session| session.events.push(used)),
            FileContents::Several(archive) => {
                session.ask(Prompt::Browse {
                    title: format!("Choose from {name}"),
                    archive: archive.into(),
                    may_discard: true,
                });
                session.events.push(used);
            }
            FileContents::Mission(opened) => session.finish_opening_mission(path, *opened),
        });
    }

    /// Remembers Blender's program, for the commands too, and opens the file that needed it.
    pub(super) fn use_blender(&mut self, program: &Path) {
        match self.games.choose_blender(program) {
            Ok(()) => self.awaiting_blender.take().into_iter().for_each(|path| self.open(path)),
            Err(error) => self.show_message("That program cannot be used", error, Vec::new()),
        }
    }

    pub(super) fn browse_game(&mut self) {
        let game = &self.games.modded;
        let title = format!("Robots and models of {}", game.edition);
        self.ask(Prompt::Browse { title, archive: Archive::of_game(game).into(), may_discard: false });
    }

    pub(super) fn pick(&mut self, pick: Pick, name: String) {
        let Some(Prompt::Browse { archive, may_discard, .. }) = self.prompt.take() else { return };
        let next = Next::Pick(archive, pick, name);
        if may_discard { self.proceed(next) } else { self.leave(next) }
    }

    pub(super) fn recover(&mut self, index: usize) {
        let recovered = self.recovered.remove(index);
        self.leave(Next::Recover(recovered));
    }

    pub(super) fn discard_recovered(&mut self, index: usize) {
        // Work that cannot be deleted is offered again next time.
        _ = self.recovered.remove(index).discard();
    }

    fn empty_robot(&self, name: &str) -> Loaded {
        Loaded::without_file(Opened { game: self.games.modded.clone(), ..Opened::default() }, name)
    }

    /// Closes the robot, and shows the open mission or else the start screen.
    pub(super) fn close_robot(&mut self) {
        self.return_to_mission();
        self.edit_robot(self.empty_robot(""));
        self.recovered = RecoveredFile::find(&self.setup.recovery_folder);
        self.screen = if self.mission.is_some() { Screen::Mission } else { Screen::Start };
    }

    /// Shows a robot in the editor, in place of the open one and of all that belonged to that.
    fn edit_robot(&mut self, loaded: Loaded) {
        let Loaded { mut opened, name, path, layer, is_stale, mut failures } = loaded;
        let workspace = opened.workspace;
        let is_project = path.as_ref().is_some_and(|path| has_extension(path, project::EXTENSION));
        if self.usual_dither && !is_project {
            opened.robot.settings.dither.get_or_insert(true);
        }
        // A file can be dropped while a dialog is open, and an answer about the last robot must not act on this one.
        self.prompt.take_if(|it| {
            matches!(it, Prompt::Fit(_) | Prompt::Reload(_) | Prompt::Overwrite { .. } | Prompt::Displace(..))
        });
        self.screen = Screen::Editor;
        self.editor = Editor::new(opened.robot);
        self.outside = None;
        self.editor.document.rules.symmetry = workspace.symmetry;
        self.editor.document.rules.keep_convex = !workspace.allows_concave;
        self.editor.document.select(|state| {
            let is_hidden = |at: &crate::edit::ChunkRef| workspace.hidden.contains(&(at.part, at.chunk));
            state.set_hidden(&Vec::from_iter(state.shown().filter(is_hidden)), true);
        });
        self.editor.unwrapping.seams = workspace.seams;
        self.editor.unwrapping.favoured = workspace.favoured;
        self.camera = workspace.camera;
        self.background_check = BackgroundCheck::default();
        self.materials = MaterialPreview::default();
        match layer {
            Some(layer) => self.games.lay(Some(layer)),
            None => self.games.shown = opened.game,
        }
        self.cast_member = None;
        self.added = None;
        self.output = workspace.output;
        self.is_added = self.output.as_ref().is_some_and(|path| Format::of(path) == Ok(Format::VHam));
        self.link = workspace.link.map(|stored| {
            let reading = ImportChoices { options: stored.settings, clips: opened.clips, decisions: opened.decisions };
            let document = &mut self.editor.document;
            let mut link = LinkedScene::new(stored.path, opened.side_files, reading, stored.imported, document);
            failures.extend(link.follow(stored.follows, &self.waker).err());
            if is_stale {
                link.mark_stale();
            }
            link
        });
        let version = path.as_deref().and_then(FileVersion::of);
        let workspace = self.comparable_workspace();
        self.file = OwnFile { name, path, notes: opened.problems, version, identity: opened.identity, workspace };
        self.events.push(Event::RobotOpened);
        self.report_opening(&failures);
    }

    /// Says what the user should know about a robot that has just been opened, the most important thing last.
    fn report_opening(&mut self, failures: &[FileError]) {
        let mut textures = self.state().robot.materials.iter().filter_map(|material| material.texture());
        let uses_games_bitmaps = textures.any(|it| it.image.is_none() && (it.entry.is_some() || it.bitmap.is_some()));
        if uses_games_bitmaps && self.games.shown.art.count() == 0 {
            self.notify(Severity::Note, "Its textures are the game's. To see them, choose File, Game and mission.");
        }
        if let Some(worst) = self.file.notes.iter().map(|problem| problem.severity).max() {
            self.notify(worst, format!("Opened with {}. See Problems.", counted(self.file.notes.len(), "remark")));
        }
        if let Some(error) = failures.first() {
            self.notify(Severity::Warning, format!("The robot is open, but a file that goes with it is not. {error}"));
        }
    }

    /// Makes the robot that was just read from a `recovered` file the unsaved work that it was.
    fn restore_unsaved(&mut self, recovered: RecoveredFile) {
        let path = recovered.origin.clone();
        self.file.name = path.as_deref().map_or("Untitled".into(), name_of);
        self.file.identity = path.as_deref().map(|path| Pick::default().identity(path));
        // A file that was saved after the copy was made holds someone else's changes.
        self.file.version = path.as_deref().and_then(FileVersion::of).filter(|it| it.written <= recovered.saved);
        self.file.path = path;
        self.editor.document.set_saved(None);
        // A copy that cannot be moved into this session's autosave stays where it is, and is offered again.
        _ = self.autosave.as_ref().map(|autosave| recovered.move_into(autosave));
    }
}
