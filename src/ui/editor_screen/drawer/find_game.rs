//! What a page of the drawer shows when it has nothing to show without the game.

use eframe::egui::Ui;

use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

pub fn show(cx: &mut PanelContext, ui: &mut Ui, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - 70.0) / 2.0).max(0.0));
        ui.weak(text);
        if widgets::main_button(ui, "Find the game…").clicked() {
            cx.send(Command::FindGame);
        }
    });
}
