//! A line that is shown over the views for a few seconds.

use std::time::Duration;

use eframe::egui::{self, Align2, Id, vec2};

use super::context::PanelContext;
use super::widgets::icons::Icon;
use super::widgets::{self, theme};
use crate::report::Severity;

pub struct Notice {
    pub severity: Severity,
    pub text: String,
    pub since: f64,
}

impl Notice {
    /// Shows the notice, and returns false once its time is up.
    pub fn show(&self, cx: &PanelContext) -> bool {
        let seconds = 2.0 + self.text.len() as f64 / 20.0 - (cx.egui.time() - self.since);
        if seconds <= 0.0 {
            return false;
        }
        cx.egui.request_repaint_after(Duration::from_secs_f64(seconds));
        let over = if !cx.is_editing() { cx.egui.content_rect() } else { cx.view.cameras.area };
        let area = egui::Area::new(Id::unique("notice"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(over.center_bottom() - vec2(0.0, 14.0));
        area.interactable(false).fade_in(false).show(cx.egui, |ui| {
            theme::frame(theme::BAR, 12, 8).corner_radius(6).stroke((1.0, theme::HOVER)).show(ui, |ui| {
                ui.set_max_width(over.width() * 0.8);
                ui.horizontal_top(|ui| {
                    widgets::icon(ui, Icon::of(self.severity), theme::severity(self.severity));
                    ui.add(egui::Label::new(&self.text).wrap());
                });
            });
        });
        true
    }
}
