//! The start screen: samples, recent files, and work that can be brought back.

use std::path::Path;
use std::time::SystemTime;

use eframe::egui::{self, Align, Layout, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use super::app::App;
use super::opening::Next;
use super::viewport::Canvas;
use super::{actions, icons, theme, widgets};
use crate::edit::{Job, Poll, RecoveredFile};
use crate::files::{self, FileError, Opened};
use crate::game::Preview;
use crate::model::Robot;
use crate::report::counted;
use crate::session;

const WIDTH: f32 = 940.0;
const GAP: f32 = 12.0;

/// A robot that is built into the program.
#[derive(Debug)]
pub struct Sample {
    pub name: &'static str,
    about: &'static str,
    bytes: &'static [u8],
}

macro_rules! sample {
    ($name:literal, $file:literal, $about:literal) => {
        Sample { name: $name, about: $about, bytes: include_bytes!(concat!("../../sample_models/", $file)) }
    };
}

const SAMPLES: &[Sample] = &[
    sample!("Warden", "warden.matcen", "Built in this editor"),
    sample!("Sentry", "sentry.matcen", "Plain shapes"),
    sample!("Drone", "drone.glb", "Convex and textured"),
    sample!("Hulk", "hulk.glb", "Sunken limbs"),
    sample!("Claw", "claw.glb", "Five poses and a gun"),
    sample!("Rigged", "rigged.glb", "On an armature"),
];

impl Sample {
    pub fn open(&self) -> Result<Opened, FileError> {
        files::open_bytes(self.bytes, Path::new(self.name), &Default::default())
    }
}

pub struct Start {
    loading: Option<Job<Vec<Robot>>>,
    thumbnails: Vec<Canvas>,
    recovered: Vec<RecoveredFile>,
    /// The one whose Discard has been clicked once.
    doomed: Option<usize>,
}

impl Start {
    pub fn new(app: &App) -> Self {
        let open = |sample: &Sample| sample.open().map(|opened| opened.robot).unwrap_or_default();
        let loading = Some(Job::start(&app.waker, move |_| SAMPLES.iter().map(open).collect()));
        Self {
            loading,
            thumbnails: Vec::new(),
            doomed: None,
            recovered: RecoveredFile::find(&app.setup.recovery_folder),
        }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(mut start) = app.start.take() else { return };
    let width = WIDTH.min(ui.available_width() - 40.0);
    let card = (width + GAP) / SAMPLES.len() as f32 - GAP;
    match start.loading.as_ref().map_or(Poll::Running, Job::poll) {
        Poll::Running => {}
        Poll::Failed => start.loading = None,
        Poll::Done(robots) => {
            let size = [card, card * 0.8].map(|side| (side * ui.pixels_per_point()) as u32);
            start.thumbnails = robots
                .iter()
                .map(|it| app.graphics.thumbnail(it, &app.session.games.shown.show(it, Preview::Modelled), size))
                .collect();
            start.loading = None;
        }
    }
    let left = (ui.available_width() - width) / 2.0;
    let top = ((ui.available_height() - 600.0) / 2.5).max(16.0);
    let mut action = None;
    let mut next = None;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(top);
        let column = ui.available_rect_before_wrap().shrink2(vec2(left, 0.0));
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
            action = title(ui);
            next = [recovered(&mut start, ui), samples(&start, ui, card), recent(app, ui)].into_iter().flatten().next();
        });
    });
    app.start = Some(start);
    action.into_iter().for_each(|action| action.run(app));
    next.into_iter().for_each(|next| app.request(next));
}

fn title(ui: &mut Ui) -> Option<actions::Action> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        let (logo, _) = ui.allocate_exact_size(vec2(58.0, 58.0), Sense::hover());
        icons::CHUNK.paint(ui.painter(), logo.center(), 52.0, theme::SELECTED);
        ui.vertical(|ui| {
            ui.label(RichText::new("Matcen").size(30.0).color(egui::Color32::WHITE));
            ui.weak("Robots for Descent, drawn right from every side.");
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding = vec2(18.0, 9.0);
            let browse = ui.button(actions::BROWSE.label).clicked().then_some(actions::BROWSE);
            let browse = ui.button(actions::OPEN_MISSION.label).clicked().then_some(actions::OPEN_MISSION).or(browse);
            let open = ui.button("Open a file…").clicked();
            let new = widgets::main_button(ui, "New robot").clicked();
            chosen = open.then_some(actions::OPEN).or(new.then_some(actions::NEW)).or(browse);
        });
    });
    ui.add_space(14.0);
    chosen
}

fn recovered(start: &mut Start, ui: &mut Ui) -> Option<Next> {
    let mut chosen = None;
    for (index, file) in start.recovered.iter().enumerate() {
        let name = file.origin.as_deref().map_or("an unnamed robot".into(), session::name_of);
        theme::frame(theme::CARD, 12, 8).corner_radius(6).stroke((1.0, theme::WARNING)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::icon(ui, icons::WARNING, theme::WARNING);
                ui.label(format!("Unsaved work on {name} was kept {} ago.", age(file.saved)));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let recover = widgets::main_button(ui, "Recover").clicked();
                    let discard =
                        ui.button(if start.doomed == Some(index) { "Discard for good" } else { "Discard" }).clicked();
                    chosen = (recover || discard).then_some((index, recover)).or(chosen);
                });
            });
        });
    }
    let (index, recover) = chosen?;
    if !recover && start.doomed.replace(index) != Some(index) {
        return None;
    }
    start.doomed = None;
    let file = start.recovered.remove(index);
    if recover {
        return Some(Next::Recover(file));
    }
    // If it cannot be deleted, it is offered again next time.
    _ = file.discard();
    None
}

fn age(since: SystemTime) -> String {
    match since.elapsed().unwrap_or_default().as_secs() as usize / 60 {
        0 => "a moment".into(),
        minutes @ ..120 => counted(minutes, "minute"),
        minutes @ ..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    }
}

fn samples(start: &Start, ui: &mut Ui, width: f32) -> Option<Next> {
    let mut next = None;
    widgets::heading(ui, "Samples");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (index, sample) in SAMPLES.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.8 + 48.0), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, sample.name));
            let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + width * 0.8);
            ui.painter().rect_filled(rect, 6.0, if response.hovered() { theme::HOVER } else { theme::CARD });
            if let Some(canvas) = start.thumbnails.get(index) {
                egui::Image::new((canvas.id(), picture.size())).corner_radius(5).paint_at(ui, picture.shrink(2.0));
            }
            for (text, y, size, colour) in
                [(sample.name, 6.0, 15.0, theme::TEXT), (sample.about, 26.0, 12.0, theme::WEAK)]
            {
                ui.painter().text(
                    caption.min + vec2(10.0, y),
                    egui::Align2::LEFT_TOP,
                    text,
                    egui::FontId::proportional(size),
                    colour,
                );
            }
            next = response.clicked().then_some(Next::Sample(sample)).or(next.take());
        }
    });
    ui.add_space(10.0);
    next
}

fn recent(app: &App, ui: &mut Ui) -> Option<Next> {
    widgets::heading(ui, "Recent files");
    if app.settings.recent.is_empty() {
        ui.weak("None yet. Drop a .glb from Blender, a .pol or a .pof on this window to open it.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut next = None;
    for path in &app.settings.recent {
        let folder = path.parent().map(|folder| folder.display().to_string()).unwrap_or_default();
        if widgets::list_row(ui, Some(icons::FILE), &session::name_of(path), &folder, false).clicked() {
            next = Some(Next::Open(path.clone()));
        }
    }
    next
}
