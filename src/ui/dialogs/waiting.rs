//! Holds input back during long work, and shows its progress with a way to stop it.

use std::time::Duration;

use eframe::egui::{self, Id, Key, Modal};

use super::layout;
use crate::session::Command;
use crate::ui::context::PanelContext;

pub fn show(cx: &mut PanelContext) {
    let context = cx.egui.clone();
    let Some((name, stage)) = cx.session.blocking_work() else { return };
    context.request_repaint_after(Duration::from_millis(100));
    let Some((stage, share)) = stage else {
        Modal::new(Id::unique("briefly"))
            .frame(egui::Frame::NONE)
            .backdrop_color(egui::Color32::TRANSPARENT)
            .show(&context, |_| {});
        return;
    };
    let shown = layout::modal("waiting").show(&context, |ui| {
        ui.set_width(340.0);
        layout::title(ui, name);
        if !stage.is_empty() {
            ui.weak(stage);
            ui.add(egui::ProgressBar::new(share).desired_height(8.0)).accessible_name(stage);
        }
        layout::buttons(ui, &["Cancel"]).is_some() || ui.input(|input| input.key_pressed(Key::Escape))
    });
    if shown.inner {
        cx.send(Command::CancelWork);
    }
}
