//! The parts that every dialog is made of.

use eframe::egui::{self, Align, Id, Key, Layout, Modal, RichText, Ui};

use crate::ui::widgets::{self, theme};

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(17.0).color(egui::Color32::WHITE));
    ui.add_space(4.0);
}

/// A row of buttons, the main one first. Returns the index of the one that was clicked.
pub fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let button = |place: &usize| {
            if *place == 0 { widgets::main_button(ui, names[0]) } else { ui.button(names[*place]) }.clicked()
        };
        (0..names.len()).filter(button).last()
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// A row of buttons in which Enter presses the main one.
pub fn answer(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    buttons(ui, names).or(ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter)).then_some(0))
}

pub fn modal(name: &str) -> Modal {
    Modal::new(Id::unique(name)).frame(theme::frame(theme::PANEL, 18, 16).corner_radius(8).stroke((1.0, theme::HOVER)))
}
