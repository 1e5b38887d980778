//! The bar over an edit that waits for approval: what it costs, and the two answers.

use eframe::egui::{self, Align2, Id, Modifiers, RichText, vec2};

use crate::check::Assessment;
use crate::edit::tools::Input;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

pub fn show(cx: &mut PanelContext) {
    let Some(name) = cx.session.editor.tool().filter(|tool| tool.is_proposal()).map(|tool| tool.status()) else {
        return;
    };
    let document = &cx.session.editor.document;
    let assessments = cx.session.background_check.before_and_after(document);
    let of = |figure: fn(&Assessment) -> f64| assessments.map(|assessment| assessment.map(figure));
    let chunks = [&document.committed().robot, document.robot()].map(|robot| Some(robot.chunks().count() as f64));
    let wrong = of(|it| it.sorting.as_ref().map_or(0.0, |sorting| (sorting.mean_wrong_pct() * 100.0).round() / 100.0));
    let mut figures = vec![
        (" chunks", chunks),
        (" points", of(|it| it.budget.points as f64)),
        (" bytes", of(|it| it.budget.bytes as f64)),
    ];
    figures.extend(wrong.iter().flatten().any(|&share| share > 0.0).then_some(("% wrong", wrong)));
    let area = egui::Area::new(Id::unique("proposal")).pivot(Align2::CENTER_TOP);
    area.fixed_pos(cx.view.cameras.area.center_top() + vec2(0.0, 10.0)).fade_in(false).show(cx.egui, |ui| {
        theme::frame(theme::BAR, 12, 6).corner_radius(6).stroke((1.0, theme::HOVER)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 12.0;
                ui.label(RichText::new(name).strong());
                for (unit, [before, after]) in figures {
                    let (text, colour) = match (before, after) {
                        (Some(before), Some(after)) if after < before => (format!("{before} to {after}"), theme::GOOD),
                        (Some(before), Some(after)) if after > before => (format!("{before} to {after}"), theme::TEXT),
                        (_, after) => (after.map_or("…".into(), |after| after.to_string()), theme::WEAK),
                    };
                    ui.add(egui::Label::new(RichText::new(format!("{text}{unit}")).color(colour)).extend());
                }
                if widgets::main_button(ui, "Keep").clicked() {
                    let pointer = cx.view.cameras.pointer(Modifiers::NONE);
                    cx.with_editor(move |editor| editor.feed(Input::Confirm, &pointer));
                }
                if ui.button("Cancel").clicked() {
                    cx.with_editor(|editor| _ = editor.cancel());
                }
            });
        });
    });
}
