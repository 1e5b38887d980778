//! The start screen: samples, recent files, and work that can be brought back.

use std::path::PathBuf;
use std::time::SystemTime;

use eframe::egui::{self, Align, CentralPanel, Layout, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use super::actions;
use super::context::PanelContext;
use super::graphics::DrawnPicture;
use super::widgets::{self, icons, theme};
use crate::edit::{Job, Poll};
use crate::game::Preview;
use crate::model::Robot;
use crate::report::counted;
use crate::session::{Command, Next, SAMPLES, Sample, name_of};

const WIDTH: f32 = 940.0;
const GAP: f32 = 12.0;

#[derive(Default)]
pub struct StartScreen {
    loading: Option<Job<Vec<Robot>>>,
    /// The pictures of the samples, once they have been read.
    thumbnails: Option<Vec<DrawnPicture>>,
    /// The recovered work whose Discard has been clicked once.
    discarding: Option<PathBuf>,
}

impl StartScreen {
    pub fn is_loading(&self) -> bool {
        self.thumbnails.is_none()
    }

    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        let width = WIDTH.min(ui.available_width() - 40.0);
        let card = (width + GAP) / SAMPLES.len() as f32 - GAP;
        let left = (ui.available_width() - width) / 2.0;
        let top = ((ui.available_height() - 600.0) / 2.5).max(16.0);
        if self.is_loading() {
            self.load_thumbnails(cx, [card, card * 0.8].map(|side| (side * ui.pixels_per_point()) as u32));
        }
        CentralPanel::no_frame().frame(theme::frame(theme::PANEL, 0, 0)).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(top);
                let column = ui.available_rect_before_wrap().shrink2(vec2(left, 0.0));
                ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                    title(cx, ui);
                    recovered(cx, &mut self.discarding, ui);
                    samples(cx, self.thumbnails.as_deref().unwrap_or_default(), ui, card);
                    recent(cx, ui);
                });
            });
        });
    }

    fn load_thumbnails(&mut self, cx: &PanelContext, size: [u32; 2]) {
        let open = |sample: &Sample| sample.open().map(|opened| opened.robot).unwrap_or_default();
        let job = self
            .loading
            .get_or_insert_with(|| Job::start(&cx.session.waker, move |_| SAMPLES.iter().map(open).collect()));
        let robots = match job.poll() {
            Poll::Running => return,
            Poll::Failed => Vec::new(),
            Poll::Done(robots) => robots,
        };
        let draw =
            |robot| cx.view.graphics.thumbnail(robot, &cx.session.games.shown.show(robot, Preview::Modelled), size);
        self.thumbnails = Some(robots.iter().map(draw).collect());
    }
}

fn title(cx: &mut PanelContext, ui: &mut Ui) {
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
            if let Some(action) = open.then_some(actions::OPEN).or(new.then_some(actions::NEW)).or(browse) {
                action.run(cx);
            }
        });
    });
    ui.add_space(14.0);
}

fn recovered(cx: &mut PanelContext, discarding: &mut Option<PathBuf>, ui: &mut Ui) {
    for (index, file) in cx.session.recovered.iter().enumerate() {
        let name = file.origin.as_deref().map_or("an unnamed robot".into(), name_of);
        theme::frame(theme::CARD, 12, 8).corner_radius(6).stroke((1.0, theme::WARNING)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::icon(ui, icons::WARNING, theme::WARNING);
                ui.label(format!("Unsaved work on {name} was kept {} ago.", age(file.saved)));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if widgets::main_button(ui, "Recover").clicked() {
                        cx.send(Command::Recover(index));
                    }
                    let was_clicked = *discarding == Some(file.path());
                    if ui.button(if was_clicked { "Discard for good" } else { "Discard" }).clicked() {
                        *discarding = Some(file.path());
                        if was_clicked {
                            cx.send(Command::DiscardRecovered(index));
                        }
                    }
                });
            });
        });
    }
}

fn age(since: SystemTime) -> String {
    match since.elapsed().unwrap_or_default().as_secs() as usize / 60 {
        0 => "a moment".into(),
        minutes @ ..120 => counted(minutes, "minute"),
        minutes @ ..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    }
}

fn samples(cx: &mut PanelContext, thumbnails: &[DrawnPicture], ui: &mut Ui, width: f32) {
    widgets::heading(ui, "Samples");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (index, sample) in SAMPLES.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.8 + 48.0), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, sample.name));
            let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + width * 0.8);
            ui.painter().rect_filled(rect, 6.0, if response.hovered() { theme::HOVER } else { theme::CARD });
            if let Some(canvas) = thumbnails.get(index) {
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
            if response.clicked() {
                cx.send(Command::Leave(Next::Sample(sample)));
            }
        }
    });
    ui.add_space(10.0);
}

fn recent(cx: &mut PanelContext, ui: &mut Ui) {
    widgets::heading(ui, "Recent files");
    if cx.view.settings.recent.is_empty() {
        ui.weak("None yet. Drop a .glb from Blender, a .pol or a .pof on this window to open it.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for path in cx.view.settings.recent.clone() {
        let folder = path.parent().map(|folder| folder.display().to_string()).unwrap_or_default();
        if widgets::list_row(ui, Some(icons::FILE), &name_of(&path), &folder, false).clicked() {
            cx.send(Command::Leave(Next::Open(path)));
        }
    }
}
