//! The order of work in a frame. This file and `input` are all that change the session directly.

use std::sync::Arc;

use eframe::egui::{self, Ui, ViewportCommand};

use super::context::PanelContext;
use super::dialogs::{self, Dialogs};
use super::editor_screen::{self, EditorScreen};
use super::graphics::Graphics;
use super::mission_screen::MissionScreen;
use super::notice::Notice;
use super::rescue::Rescue;
use super::settings::Settings;
use super::start_screen::StartScreen;
use super::view_state::{DrawerPage, Tab, ViewState};
use super::widgets::advice::advised;
use super::widgets::theme;
use super::{input, menu_bar};
use crate::edit::tools::Paint;
use crate::edit::{Editor, Item, PaintSource, Revision, Verdict, Waker};
use crate::game::Game;
use crate::geometry::View;
use crate::render::{GpuError, LossWatch};
use crate::report::Severity;
use crate::session::{Command, Event, Next, Purpose, Screen, Session, Setup};

/// The longest step of a playback, so that a late frame skips no pose.
const LONGEST_STEP_SECONDS: f32 = 0.1;
const SLOW_MOTION: f64 = 0.2;

/// The window.
pub struct App {
    context: egui::Context,
    session: Session,
    view: ViewState,
    start_screen: StartScreen,
    editor_screen: EditorScreen,
    mission_screen: MissionScreen,
    dialogs: Dialogs,
    notice: Option<Notice>,
    saved_settings: Settings,
    title: String,
    device: LossWatch,
    rescue: Rescue,
}

impl App {
    /// Sets up the window in a context that draws with wgpu.
    pub fn new(creation: &eframe::CreationContext, setup: Setup) -> Result<Self, GpuError> {
        Self::with_rescue(creation, setup, Rescue::default())
    }

    /// Like [`new`](Self::new), but takes over any session that is in `rescue`, and leaves its own there if its device
    /// is lost.
    pub fn with_rescue(creation: &eframe::CreationContext, setup: Setup, rescue: Rescue) -> Result<Self, GpuError> {
        let context = creation.egui_ctx.clone();
        let settings = Settings::load(&setup.settings_folder);
        theme::install(&context);
        settings.zoom.into_iter().for_each(|zoom| context.set_zoom_factor(zoom.clamp(0.5, 3.0)));
        let gpu = creation.wgpu_render_state.clone().ok_or(GpuError::NoAdapter)?;
        let repainted = context.clone();
        let repaint = move || repainted.request_repaint();
        let waker: Waker = Arc::new(repaint.clone());
        let session = match rescue.take() {
            Some(mut session) => {
                session.resume(waker);
                let text = "The graphics device was lost, so the window was opened again. Your work is as it was.";
                session.run(Command::Notify(Severity::Warning, text.into()));
                session
            }
            None => {
                let mut session = Session::new(setup, waker);
                session.usual_dither = settings.dither;
                session.start();
                session
            }
        };
        let device = LossWatch::new(&gpu.device, repaint);
        let graphics = Graphics::new(gpu);
        Ok(Self {
            context,
            session,
            start_screen: StartScreen::default(),
            editor_screen: EditorScreen::new(&graphics),
            mission_screen: MissionScreen::default(),
            view: ViewState::new(settings.clone(), graphics),
            dialogs: Dialogs::default(),
            notice: None,
            saved_settings: settings,
            title: String::new(),
            device,
            rescue,
        })
    }

    /// The application that the window shows.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// What is being edited.
    pub fn editor(&self) -> &Editor {
        &self.session.editor
    }

    /// The game that the robot is shown with.
    pub fn game(&self) -> &Game {
        &self.session.games.shown
    }

    /// What the checks say of the committed robot, once they have finished with it.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.session.verdict()
    }

    /// The revision of the robot whose draw order the Game and Errors modes last drew.
    pub fn drawn_order(&self) -> Option<Revision> {
        self.editor_screen.drawn_order()
    }

    /// How many images of materials the views have sent to the GPU so far.
    pub fn uploaded_images(&self) -> usize {
        self.editor_screen.uploaded_images()
    }

    /// Whether a file, an edit or the compiler is being worked on in the background.
    pub fn is_busy(&self) -> bool {
        self.session.is_busy()
            || match self.session.screen {
                Screen::Start => self.start_screen.is_loading(),
                Screen::Editor => false,
                Screen::Mission => self.mission_screen.dropped.is_some(),
            }
    }

    /// The view that the pointer was last in, and where it lies in the window.
    pub fn active_view(&self) -> (View, egui::Rect) {
        (self.view.cameras.active().view(), self.view.cameras.active().rect)
    }

    fn handle_dropped_file(&mut self) {
        let dropped = self.context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let Some(path) = dropped.filter(|_| !self.session.is_blocked()) else { return };
        if self.session.screen == Screen::Mission && dialogs::is_model(&path) {
            self.mission_screen.dropped = Some((path, self.context.time()));
        } else {
            let purpose = dialogs::purpose_of_dropped(&path);
            let has_surface = self.session.screen == Screen::Editor && self.session.facts.polygons > 0;
            let wants_material = self.view.tab == Tab::Materials && !self.view.texturing.is_painting;
            let is_decal = purpose == Purpose::Image(None) && has_surface && !wants_material;
            self.session.run(Command::UsePath(if is_decal { Purpose::Decal } else { purpose }, path));
        }
    }

    /// Undo and most commands put the tool down, so while the paint mode is on its tool is taken up again. Another tool
    /// or a pose ends the mode.
    fn keep_painting(&mut self) {
        let is_free = !self.view.is_modal(&self.session) && !self.session.is_adjusting();
        let texturing = &mut self.view.texturing;
        let editor = &mut self.session.editor;
        let has_other_tool = editor.tool().is_some_and(|tool| !tool.is_painting() && !tool.is_proposal());
        texturing.is_painting &= !has_other_tool && editor.pose.is_none() && editor.playback.is_none();
        if texturing.is_painting && is_free && editor.tool().is_none() {
            editor.start(|_| Ok(Paint::default()));
        } else if !texturing.is_painting && editor.is_painting() {
            editor.cancel();
        }
    }

    fn handle_close_button(&mut self) {
        let session = &mut self.session;
        let wants_to_close = self.context.input(|input| input.viewport().close_requested());
        if wants_to_close && !session.is_quitting && (session.is_modified() || session.is_blocked()) {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            if !session.is_blocked() {
                session.run(Command::Leave(Next::Quit));
            }
        }
    }

    /// Gives the editor the choices that the window keeps for it, and moves a playback on by one frame.
    fn advance_editor(&mut self) {
        let is_modal = self.view.is_modal(&self.session);
        let editor = &mut self.session.editor;
        let has_gun = matches!(editor.state().selection.iter().next(), Some(Item::Gun(..)));
        editor.shows_guns = self.view.settings.overlays.guns || self.view.tab == Tab::Guns || has_gun;
        editor.snapping = self.view.settings.snapping;
        if let Some(playback) = editor.playback.as_mut().filter(|it| !it.is_paused && !is_modal) {
            let step = f64::from(self.context.input(|input| input.stable_dt).min(LONGEST_STEP_SECONDS));
            playback.advance(editor.document.robot(), if self.view.is_slow_motion { step * SLOW_MOTION } else { step });
            self.context.request_repaint();
        }
    }

    fn handle_event(&mut self, event: Event) {
        match event {
            Event::Notice(severity, text, advice) => {
                self.notice = Some(Notice::new(severity, advised(&text, advice), &self.context));
            }
            Event::Refused(refusal) => {
                let in_the_way = Some((self.session.editor.document.committed_revision(), refusal.in_the_way));
                self.notice =
                    Some(Notice { in_the_way, ..Notice::new(Severity::Warning, refusal.reason, &self.context) });
            }
            Event::RobotOpened => {
                self.view.reset_for(&self.session.state().robot);
                self.session.camera.into_iter().for_each(|camera| self.view.cameras.set_main(camera));
                self.view.choose_tab_for(&self.session);
            }
            Event::MissionOpened => self.mission_screen = MissionScreen::default(),
            Event::FileUsed(path) => self.view.settings.remember(&path),
            Event::ExportRefused => self.view.tab = Tab::Problems,
            Event::MaterialAdded(id) => {
                self.view.texturing.active = id;
                self.view.texturing.source = Some(PaintSource::Material(id));
                self.view.tab = Tab::Materials;
            }
            Event::ReferenceRead(image) => {
                PanelContext::scope(&mut self.session, &mut self.view, &self.context, |cx| {
                    editor_screen::add_reference(cx, image)
                });
            }
            Event::DecalRead => {
                self.session.editor.show_pose(None);
                self.view.texturing.start_painting();
            }
            Event::Quit => self.context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        PanelContext::scope(&mut self.session, &mut self.view, &self.context, |cx| {
            menu_bar::show(cx, ui);
            match cx.session.screen {
                Screen::Start => self.start_screen.show(cx, ui),
                Screen::Editor => self.editor_screen.show(cx, ui),
                Screen::Mission => self.mission_screen.show(cx, ui),
            }
            self.dialogs.show(cx);
            self.notice.take_if(|notice| !notice.show(cx));
        });
    }

    fn update_title(&mut self) {
        let title = self.session.title().map_or("Matcen".into(), |name| format!("{name} — Matcen"));
        if self.title != title {
            self.title = title.clone();
            self.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn save_settings(&mut self) {
        let settings = &mut self.view.settings;
        settings.zoom = Some(self.context.zoom_factor()).filter(|&zoom| zoom != 1.0);
        settings.dither = self.session.usual_dither;
        if *settings != self.saved_settings {
            self.saved_settings = settings.clone();
            if let Err(error) = settings.save(&self.session.setup.settings_folder) {
                self.session.run(Command::Notify(Severity::Warning, format!("The settings cannot be saved: {error}")));
                self.context.request_repaint();
            }
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if !self.session.is_quitting && self.device.is_lost() {
            let empty = Session::new(Setup::default(), self.session.waker.clone());
            self.rescue.keep(std::mem::replace(&mut self.session, empty));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.device.is_lost() {
            return self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        self.handle_dropped_file();
        self.handle_close_button();
        input::handle(&mut self.session, &mut self.view, &self.context);
        self.session.update(self.view.previews());
        self.session.take_events().into_iter().for_each(|event| self.handle_event(event));
        self.session.camera = Some(self.view.cameras.main());
        self.advance_editor();
        self.keep_painting();
        self.view.texturing.update(&self.session);
        let shows_order = self.view.texturing.page == Some(DrawerPage::Order);
        self.view.order.follow(self.session.background_check.verdict().filter(|_| shows_order));
        self.view.forget_old_shape(&self.session);

        self.show_panels(ui);

        if self.session.is_adjusting() && !ui.input(|input| input.pointer.any_down()) {
            self.session.run(Command::FinishAdjusting);
            self.context.request_repaint();
        }
        self.update_title();
        self.save_settings();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
