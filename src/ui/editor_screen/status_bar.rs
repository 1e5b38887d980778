//! The status bar: hints for the tool in use, and how far the checks have come.

use std::time::Duration;

use eframe::egui::{self, Align, Layout, RichText, Ui};

use crate::check::Assessment;
use crate::edit::Level;
use crate::report::{Severity, counted};
use crate::session::Command;
use crate::ui::cameras::Steering;
use crate::ui::context::PanelContext;
use crate::ui::view_state::Tab;
use crate::ui::widgets::icons::{self, Icon};
use crate::ui::widgets::{self, theme};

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

fn hints(cx: &PanelContext) -> Hints {
    let selection = &cx.state().selection;
    match (cx.session.editor.tool().filter(|tool| !tool.status().is_empty()), cx.state().level) {
        _ if cx.view.cameras.steering == Some(Steering::Fly) && !cx.view.cameras.active().camera.parallel => FLYING,
        (Some(tool), _) => tool.hints(),
        _ if cx.view.texturing.points_at_uvs => UVS,
        _ if cx.session.editor.playback.is_some() => PLAYING,
        _ if cx.session.editor.pose.is_some() => POSING,
        _ if selection.is_empty() => LOOKING,
        _ if !selection.has_geometry() => &POINTS[..2],
        (_, Level::Point | Level::Edge) => POINTS,
        (_, Level::Polygon) => POLYGONS,
        (_, Level::Chunk | Level::Submodel) => CHUNKS,
    }
}

pub fn bar(cx: &mut PanelContext, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            compiler(cx, ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                for (input, effect) in hints(cx) {
                    widgets::key_cap(ui, input);
                    ui.label(RichText::new(*effect).size(12.5).color(theme::WEAK));
                    ui.add_space(6.0);
                }
            });
        });
    });
}

/// The worst severity above a note, and a few words that sum up the assessment.
fn summary(assessment: &Assessment) -> (Option<Severity>, String) {
    let count = |severity| assessment.problems.iter().filter(|problem| problem.severity == severity).count();
    let text = match (count(Severity::Error), count(Severity::Warning), &assessment.sorting) {
        (0, 0, Some(sorting)) if sorting.proved && sorting.poses.values().all(|pose| pose.proved) => {
            "Draw order proved".into()
        }
        (0, 0, Some(sorting)) => format!("Draw order measured: {:.2}% wrong", sorting.mean_wrong_pct()),
        (0, warnings, _) => counted(warnings, "warning"),
        (errors, ..) => counted(errors, "error"),
    };
    (assessment.worst().filter(|&worst| worst > Severity::Note), text)
}

fn compiler(cx: &mut PanelContext, ui: &mut Ui) {
    if cx.session.background_check.is_busy() {
        ui.ctx().request_repaint_after(Duration::from_millis(200));
    }
    if let Some((stage, share)) = cx.session.background_check.stage() {
        if ui.small_button("Stop").on_hover_text("Stop compiling until the next edit.").clicked() {
            cx.send(Command::StopCheck);
        }
        ui.add(egui::ProgressBar::new(share).desired_width(60.0).desired_height(6.0));
        ui.weak(stage);
        return;
    }
    // During a short compile the last result stays, so that the bar does not flicker with each edit.
    let is_following = cx.session.background_check.is_busy() || cx.session.editor.document.is_previewing();
    let Some(verdict) =
        cx.session.background_check.verdict().filter(|_| is_following || cx.session.verdict().is_some())
    else {
        if is_following {
            return;
        }
        if ui.small_button("Check again").clicked() {
            cx.send(Command::RestartCheck);
        }
        ui.weak(if cx.session.background_check.has_failed() {
            "The compiler failed, through a fault in Matcen"
        } else {
            "Not checked"
        });
        return;
    };
    if cx.session.facts.polygons > 0 {
        let (severity, summary) = summary(&verdict.assessment);
        let (icon, colour) = severity.map_or((icons::TICK, theme::GOOD), |it| (Icon::of(it), theme::severity(it)));
        if ui.add(egui::Button::new(RichText::new(summary).color(colour)).frame(false)).clicked() {
            cx.view.tab = Tab::Problems;
        }
        widgets::icon(ui, icon, colour);
    }
}
