//! The list of keys, and the About box. Each function returns whether its dialog closes.

use eframe::egui::{self, RichText, Ui};

use super::layout;
use crate::ui::context::PanelContext;
use crate::ui::{actions, widgets};

pub fn keys(ui: &mut Ui) -> bool {
    layout::title(ui, "Keys and mouse");
    let height = ui.ctx().content_rect().height() - 220.0;
    let line = |ui: &mut Ui, keys: &str, effect: &str, help: &str| {
        ui.horizontal(|ui| {
            let start = ui.cursor().left();
            widgets::key_cap(ui, keys);
            ui.add_space((start + 190.0 - ui.cursor().left()).max(0.0));
            ui.label(effect);
            ui.add(egui::Label::new(RichText::new(help).weak()).truncate());
        });
    };
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        actions::GESTURES.iter().for_each(|(input, effect)| line(ui, input, effect, ""));
        for (menu, groups) in actions::MENUS {
            widgets::heading(ui, menu);
            for action in groups.iter().copied().flatten().filter(|action| !action.shortcut_text().is_empty()) {
                line(ui, &action.shortcut_text(), action.label, action.help);
            }
        }
    });
    layout::answer(ui, &["Close"]).is_some()
}

pub fn about(cx: &PanelContext, ui: &mut Ui) -> bool {
    layout::title(ui, concat!("Matcen ", env!("CARGO_PKG_VERSION")));
    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
    ui.weak(format!("Licence: {}\nGraphics: {}", env!("CARGO_PKG_LICENSE"), cx.view.graphics.adapter_name()));
    layout::answer(ui, &["OK"]).is_some()
}
