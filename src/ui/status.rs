//! The status bar, and notices over the views.

use std::time::Duration;

use eframe::egui::{self, Align, Align2, Id, Layout, RichText, Ui, vec2};

use super::app::App;
use super::icons::{self, Icon};
use super::sidebar::Tab;
use super::viewport::Steering;
use super::{problems, theme, widgets};
use crate::edit::Level;
use crate::report::Severity;

type Hints = &'static [(&'static str, &'static str)];

const LOOKING: Hints = &[
    ("Click", "select"),
    ("Drag", "box select"),
    ("Alt+drag", "orbit"),
    ("Alt+Shift+drag", "pan"),
    ("Wheel", "zoom"),
    ("Hold right", "fly"),
    ("F1", "all keys"),
];
const POSING: Hints = &[
    ("Click", "choose a joint"),
    ("Drag a ring", "turn it"),
    ("R", "turn it"),
    ("Space", "run"),
    ("Alt+0", "as built"),
];
const PLAYING: Hints = &[("Space", "pause"), ("Esc", "stop"), ("F9", "show errors"), ("Alt+drag", "orbit")];
const FLYING: Hints = &[("Mouse", "look"), ("W A S D", "fly"), ("Q E", "down, up"), ("Shift", "faster")];
const UVS: Hints = &[
    ("Drag", "move, or by a handle scale or turn"),
    ("Ctrl", "snap or not"),
    ("Drag outside", "pan"),
    ("Wheel", "zoom"),
    ("Double-click", "frame"),
];
const POINTS: Hints = &[
    ("G", "move"),
    ("R", "rotate"),
    ("S", "scale"),
    ("Ctrl+B", "bevel"),
    ("Alt+click", "loop"),
    ("F", "fill"),
    ("M", "weld"),
    ("X", "delete"),
    ("Right click", "more"),
];
const POLYGONS: Hints = &[
    ("G", "move"),
    ("R", "rotate"),
    ("S", "scale"),
    ("E", "extrude"),
    ("I", "inset"),
    ("Ctrl+B", "bevel"),
    ("Alt+E", "push"),
    ("Right click", "more"),
];
const CHUNKS: Hints = &[
    ("G", "move"),
    ("R", "rotate"),
    ("S", "scale"),
    ("C", "clip"),
    ("Shift+D", "duplicate"),
    ("Ctrl+G", "new submodel"),
    ("Right click", "more"),
];

/// A line that is shown for a few seconds.
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    pub since: f64,
}

fn hints(app: &App) -> Hints {
    let selection = &app.state().selection;
    match (app.editor.tool().filter(|tool| !tool.status().is_empty()), app.state().level) {
        _ if app.views.steering == Some(Steering::Fly) && !app.views.active().camera.parallel => FLYING,
        (Some(tool), _) => tool.hints(),
        _ if app.texturing.points_at_uvs => UVS,
        _ if app.editor.playback.is_some() => PLAYING,
        _ if app.editor.pose.is_some() => POSING,
        _ if selection.is_empty() => LOOKING,
        _ if !selection.has_geometry() => &POINTS[..2],
        (_, Level::Point | Level::Edge) => POINTS,
        (_, Level::Polygon) => POLYGONS,
        (_, Level::Chunk | Level::Submodel) => CHUNKS,
    }
}

pub fn bar(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            compiler(app, ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                for (input, effect) in hints(app) {
                    widgets::key_cap(ui, input);
                    ui.label(RichText::new(*effect).size(12.5).color(theme::WEAK));
                    ui.add_space(6.0);
                }
            });
        });
    });
}

fn compiler(app: &mut App, ui: &mut Ui) {
    if app.background_check.is_busy() {
        ui.ctx().request_repaint_after(Duration::from_millis(200));
    }
    if let Some((stage, share)) = app.background_check.stage() {
        if ui.small_button("Stop").on_hover_text("Stop compiling until the next edit.").clicked() {
            app.background_check.cancel();
        }
        ui.add(egui::ProgressBar::new(share).desired_width(60.0).desired_height(6.0));
        ui.weak(stage);
        return;
    }
    // During a short compile the last result stays, so that the bar does not flicker with each edit.
    let is_following = app.background_check.is_busy() || app.editor.document.is_previewing();
    let Some(verdict) = app.background_check.verdict().filter(|_| is_following || app.verdict().is_some()) else {
        if is_following {
            return;
        }
        if ui.small_button("Check again").clicked() {
            app.background_check.restart();
        }
        ui.weak(if app.background_check.has_failed() {
            "The compiler failed, through a fault in Matcen"
        } else {
            "Not checked"
        });
        return;
    };
    if app.facts.polygons > 0 {
        let (severity, summary) = problems::summary(&verdict.assessment);
        let (icon, colour) = severity.map_or((icons::TICK, theme::GOOD), |it| (Icon::of(it), theme::severity(it)));
        if ui.add(egui::Button::new(RichText::new(summary).color(colour)).frame(false)).clicked() {
            app.tab = Tab::Problems;
        }
        widgets::icon(ui, icon, colour);
    }
}

pub fn notice(app: &mut App) {
    let Some(notice) = &app.notice else { return };
    let seconds = 2.0 + notice.text.len() as f64 / 20.0 - (app.context.time() - notice.since);
    if seconds <= 0.0 {
        app.notice = None;
        return;
    }
    app.context.request_repaint_after(Duration::from_secs_f64(seconds));
    let over = if app.start.is_some() { app.context.content_rect() } else { app.views.area };
    let area = egui::Area::new(Id::unique("notice"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(over.center_bottom() - vec2(0.0, 14.0));
    area.interactable(false).fade_in(false).show(&app.context, |ui| {
        theme::frame(theme::BAR, 12, 8).corner_radius(6).stroke((1.0, theme::HOVER)).show(ui, |ui| {
            ui.set_max_width(over.width() * 0.8);
            ui.horizontal_top(|ui| {
                widgets::icon(ui, Icon::of(notice.severity), theme::severity(notice.severity));
                ui.add(egui::Label::new(&notice.text).wrap());
            });
        });
    });
}
