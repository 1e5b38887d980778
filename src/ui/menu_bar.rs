//! The menu bar, which every screen has.

use eframe::egui::{self, Align, Layout, Panel, RichText, Ui};

use super::actions;
use super::context::PanelContext;
use super::widgets::{self, theme};
use crate::session::{Command, Next, name_of};

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    Panel::top("menus").frame(theme::frame(theme::BAR, 8, 4)).show_separator_line(false).show(ui, |ui| menus(cx, ui));
}

fn menus(cx: &mut PanelContext, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 1.0;
        for &(name, groups) in actions::MENUS {
            ui.menu_button(name, |ui| {
                actions::menu(cx, ui, groups);
                if name == "File" {
                    recent_files(cx, ui);
                }
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if cx.is_editing() && widgets::main_button(ui, "Export").on_hover_text(actions::EXPORT.help).clicked() {
                actions::EXPORT.run(cx);
            }
            if cx.is_editing() {
                match cx.session.mission {
                    Some(_) => actions::BACK_TO_MISSION.button(cx, ui, "Back to the mission"),
                    None => actions::INTO_MISSION.button(cx, ui, "Mission"),
                }
                actions::PLAY.button(cx, ui, if cx.session.is_playing() { "Playing" } else { "Play" });
            }
            actions::PALETTE.button(cx, ui, "Search  F3");
            if cx.is_editing() {
                ui.add(
                    egui::Label::new(RichText::new(cx.session.title().unwrap_or_default()).color(theme::WEAK))
                        .truncate(),
                );
            }
        });
    });
}

fn recent_files(cx: &mut PanelContext, ui: &mut Ui) {
    if !cx.view.settings.recent.is_empty() {
        ui.separator();
    }
    for path in cx.view.settings.recent.clone() {
        if ui.button(name_of(&path)).on_hover_text(path.display().to_string()).clicked() {
            cx.send(Command::Leave(Next::Open(path)));
        }
    }
}
