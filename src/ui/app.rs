//! The state of the window, and the order of work in a frame.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, CentralPanel, Panel};
use etcetera::BaseStrategy;

use super::cast::{self, MissionView};
use super::dialogs::{self, Dialog};
use super::inspector::NewShape;
use super::mission::Playing;
use super::model_facts::ModelFacts;
use super::opening::{FileTasks, Next};
use super::outliner::Outliner;
use super::rescue::{Rescue, Work};
use super::rig::Rig;
use super::settings::Settings;
use super::sidebar::{self, Tab};
use super::start::{self, Start};
use super::status::{self, Notice};
use super::texturing::{self, Texturing};
use super::viewport::{self, Graphics, Views};
use super::{bars, input, theme};
use crate::edit::tools::Motion;
use crate::edit::{BackgroundCheck, Draft, Editor, Outcome, RecoveredFile, State, Verdict, Waker};
use crate::files::Cache;
use crate::game::Game;
use crate::geometry::View;
use crate::model::Robot;
use crate::render::{GpuError, LossWatch, Mode};
use crate::report::Severity;
use crate::session::{Games, Session};

/// Where a window keeps its files, and what it opens first.
#[derive(Clone, Debug)]
pub struct Setup {
    /// For the settings.
    pub settings_folder: PathBuf,
    /// For autosaves.
    pub recovery_folder: PathBuf,
    /// For the slow work of building missions.
    pub cache: Cache,
    /// Whether the system's file dialog may be used.
    pub system_dialogs: bool,
    /// The game that files are opened with.
    pub game: Arc<Game>,
    /// A file to open, instead of showing the start screen.
    pub file: Option<PathBuf>,
}

impl Setup {
    /// The folders that the system sets aside for this user.
    pub fn for_user() -> Self {
        let folders = etcetera::choose_base_strategy().map(|it| (it.config_dir(), it.data_dir()));
        let (config, data) = folders.unwrap_or_else(|_| (std::env::temp_dir(), std::env::temp_dir()));
        let settings_folder = config.join("matcen");
        let recovery_folder = data.join("matcen").join("recovery");
        Self {
            settings_folder,
            recovery_folder,
            cache: Cache::usual(),
            system_dialogs: true,
            game: Arc::default(),
            file: None,
        }
    }
}

/// The window.
pub struct App {
    pub(super) context: egui::Context,
    pub(super) waker: Waker,
    pub(super) setup: Setup,
    pub(super) settings: Settings,
    saved_settings: Settings,
    pub(super) editor: Editor,
    pub(super) session: Session,
    /// What waits for the user to name the game's folder.
    pub(super) awaiting_game: Option<fn(&mut App)>,
    pub(super) background_check: BackgroundCheck,
    pub(super) facts: ModelFacts,
    pub(super) tasks: FileTasks,
    /// The start screen, while it is shown instead of a robot.
    pub(super) start: Option<Start>,
    /// The mission that is open. It is shown in the start screen's place.
    pub(super) mission: Option<MissionView>,
    pub(super) graphics: Graphics,
    pub(super) views: Views,
    pub(super) mode: Mode,
    pub(super) gizmo: Option<Motion>,
    pub(super) outliner: Outliner,
    pub(super) texturing: Texturing,
    pub(super) tab: Tab,
    pub(super) rig: Rig,
    pub(super) playing: Option<Playing>,
    device: LossWatch,
    rescue: Rescue,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<Notice>,
    /// The shape that was added last, while it can still be adjusted.
    pub(super) new_shape: Option<NewShape>,
    /// The name of the edit that a dragged field is previewing.
    adjusting: Option<&'static str>,
}

impl App {
    /// Sets up the window in a context that draws with wgpu.
    pub fn new(creation: &eframe::CreationContext, setup: Setup) -> Result<Self, GpuError> {
        Self::with_rescue(creation, setup, Rescue::default())
    }

    /// The same. It takes over any work that is in `rescue`, and leaves its own there if its device is lost.
    pub fn with_rescue(creation: &eframe::CreationContext, setup: Setup, rescue: Rescue) -> Result<Self, GpuError> {
        let context = creation.egui_ctx.clone();
        let settings = Settings::load(&setup.settings_folder);
        theme::apply(&context);
        settings.zoom.into_iter().for_each(|zoom| context.set_zoom_factor(zoom.clamp(0.5, 3.0)));
        let gpu = creation.wgpu_render_state.clone().ok_or(GpuError::NoAdapter)?;
        let repainted = context.clone();
        let mut app = Self {
            device: LossWatch::new(&gpu.device, move || repainted.request_repaint()),
            rescue,
            graphics: Graphics::new(gpu),
            waker: Arc::new({
                let context = context.clone();
                move || context.request_repaint()
            }),
            editor: Editor::new(Robot::default()),
            session: Session::new(Games::new(setup.game.clone(), &setup.settings_folder)),
            awaiting_game: None,
            background_check: BackgroundCheck::default(),
            facts: ModelFacts::default(),
            tasks: FileTasks::default(),
            start: None,
            mission: None,
            views: Views::default(),
            mode: Mode::default(),
            gizmo: Some(Motion::Move),
            outliner: Outliner::default(),
            texturing: Texturing::default(),
            tab: Tab::Inspector,
            rig: Rig::default(),
            playing: None,
            dialog: None,
            notice: None,
            new_shape: None,
            adjusting: None,
            saved_settings: settings.clone(),
            settings,
            context,
            setup,
        };
        if let Some(work) = app.rescue.take() {
            app.resume(work);
            return Ok(app);
        }
        if let Err(error) = app.session.games.recall() {
            app.tell(Severity::Warning, format!("The game cannot be read. {error}"));
        }
        app.start = Some(Start::new(&app));
        app.start_autosave();
        if let Some(path) = app.setup.file.take() {
            app.request(Next::Open(path));
            if !RecoveredFile::find(&app.setup.recovery_folder).is_empty() {
                app.tell(
                    Severity::Warning,
                    "Unsaved work from an earlier run was kept. To recover it, choose File, Start screen.",
                );
            }
        }
        Ok(app)
    }

    fn resume(&mut self, work: Work) {
        (self.editor, self.session) = (work.editor, work.session);
        self.views.reset(self.state().robot.bounds());
        self.start = work.shows_start_screen.then(|| Start::new(self));
        self.follow_link(self.session.link.as_ref().is_some_and(|link| link.is_following()));
        self.tell(
            Severity::Warning,
            "The graphics device was lost, so the window was opened again. Your work is as it was.",
        );
    }

    /// The robot's file, link and destination, and the game.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Changes whether own images are dithered, for this robot and for new ones.
    pub(super) fn toggle_dither(&mut self) {
        self.session.destination.dither ^= true;
        self.settings.dither = self.session.destination.dither;
    }

    /// What is being edited.
    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// The game that the robot is shown with.
    pub fn game(&self) -> &Game {
        &self.session.games.shown
    }

    /// What the checks say of the committed robot, once they have finished with it.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.background_check
            .verdict()
            .map(Arc::as_ref)
            .filter(|it| it.revision == self.editor.document.committed_revision())
    }

    /// Whether a file, an edit or the compiler is being worked on in the background.
    pub fn is_busy(&self) -> bool {
        self.is_blocked()
            || self.background_check.is_busy()
            || self.texturing.is_busy()
            || matches!(&self.dialog, Some(Dialog::Fit(fitting)) if fitting.is_busy())
            || self.shows_mission() && self.mission.as_ref().is_some_and(MissionView::is_busy)
            || !self.shows_mission() && self.start.as_ref().is_some_and(Start::is_loading)
    }

    /// The view that the pointer was last in, and where it lies in the window.
    pub fn active_view(&self) -> (View, egui::Rect) {
        (self.views.active().view(), self.views.active().rect)
    }

    /// Whether the user must wait for something.
    pub(super) fn is_blocked(&self) -> bool {
        self.tasks.task.is_some() || self.editor.slow_edit().is_some()
    }

    /// The state that panels show and act on.
    pub(super) fn state(&self) -> &State {
        self.editor.document.committed()
    }

    /// Makes one whole edit.
    pub(super) fn edit(&mut self, name: &str, operation: impl FnOnce(&mut Draft) -> Outcome) {
        self.editor.edit(name, operation);
    }

    /// Previews an edit from a field. It becomes one undo step when the pointer lets go.
    pub(super) fn adjust(&mut self, name: &'static str, operation: impl FnOnce(&mut Draft) -> Outcome) {
        if self.adjusting.replace(name).is_none() {
            self.editor.cancel();
        }
        self.editor.refusal = self.editor.document.preview(operation).err();
    }

    /// Changes what is selected or hidden.
    pub(super) fn select(&mut self, change: impl FnOnce(&mut State)) {
        self.editor.cancel();
        self.editor.document.select(change);
    }

    /// Shows a line over the view for a few seconds.
    pub(super) fn tell(&mut self, severity: Severity, text: impl Into<String>) {
        self.notice = Some(Notice { severity, text: text.into(), since: self.context.time() });
    }

    fn follow_document(&mut self) {
        if let Some(refusal) = self.editor.refusal.take() {
            self.tell(Severity::Warning, refusal.0);
        }
        // A proposal is checked once there is something to compare it with.
        let is_comparing =
            self.editor.is_proposing() && self.background_check.before_and_after(&self.editor.document)[0].is_some();
        let live = self.mode.is_compiled() || self.settings.overlays.planes || is_comparing;
        if self.background_check.update(&self.editor.document, &self.session.checks, live, &self.waker) {
            let planes = self.background_check.verdict().into_iter().flat_map(|verdict| verdict.planes());
            self.editor.document.rules.chosen_planes = planes.map(|joint| (joint.child, joint.plane)).collect();
        }
        self.facts.update(&self.editor.document);
        self.follow_texturing();
    }

    fn save_settings(&mut self) {
        self.settings.zoom = Some(self.context.zoom_factor()).filter(|&zoom| zoom != 1.0);
        if self.settings != self.saved_settings {
            self.saved_settings = self.settings.clone();
            if let Err(error) = self.settings.save(&self.setup.settings_folder) {
                self.tell(Severity::Warning, format!("The settings cannot be saved: {error}"));
            }
        }
    }

    fn panels(&mut self, ui: &mut egui::Ui) {
        let bar = |x, y| theme::frame(theme::BAR, x, y);
        Panel::top("menus").frame(bar(8, 4)).show_separator_line(false).show(ui, |ui| bars::menus(self, ui));
        if self.shows_mission() {
            return cast::show(self, ui);
        }
        if self.start.is_some() {
            CentralPanel::no_frame().frame(theme::frame(theme::PANEL, 0, 0)).show(ui, |ui| start::show(self, ui));
            return;
        }
        let panel = |x, y| theme::frame(theme::PANEL, x, y);
        Panel::bottom("status").frame(bar(8, 3)).show_separator_line(false).show(ui, |ui| status::bar(self, ui));
        let sidebar = Panel::right("sidebar").frame(panel(0, 0)).default_size(356.0).size_range(280.0..=560.0);
        sidebar.show(ui, |ui| sidebar::show(self, ui));
        Panel::top("header").frame(panel(6, 4)).show(ui, |ui| bars::header(self, ui));
        Panel::left("shelf").frame(panel(5, 5)).exact_size(76.0).resizable(false).show(ui, |ui| bars::shelf(self, ui));
        texturing::panels(self, ui);
        CentralPanel::no_frame().frame(theme::frame(theme::RULE, 0, 0)).show(ui, |ui| viewport::show(self, ui));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if !self.tasks.may_close && self.device.is_lost() {
            self.editor.cancel();
            let editor = std::mem::replace(&mut self.editor, Editor::new(Robot::default()));
            let session = std::mem::take(&mut self.session);
            self.rescue.keep(Work { editor, session, shows_start_screen: self.start.is_some() });
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if self.device.is_lost() {
            return self.context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        self.editor.snapping = self.settings.snapping;
        let was_waiting = self.editor.slow_edit().is_some();
        self.editor.poll();
        if let Some(note) = self.editor.notes.first().filter(|_| was_waiting && !self.is_blocked()) {
            self.tell(note.severity, super::advice::advised(&note.message, note.advice));
        }
        self.poll_files();
        self.poll_mission();
        self.poll_game();
        input::handle(self);
        self.follow_rig();
        self.follow_document();
        let shown = self.editor.document.stamp();

        self.panels(ui);
        dialogs::show(self);
        status::notice(self);

        if !ui.input(|input| input.pointer.any_down())
            && let Some(name) = self.adjusting.take()
        {
            self.editor.document.commit(name);
        }
        if shown != self.editor.document.stamp() || self.editor.refusal.is_some() {
            self.context.request_repaint();
        }
        self.follow_document();
        self.poll_link();
        self.keep_work_safe();
        self.save_settings();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
