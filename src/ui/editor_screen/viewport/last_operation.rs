//! The small panel with the numbers of the last operation, which can be changed until the next one.

use eframe::egui::{self, Align2, Id, RichText, vec2};

use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

pub fn show(cx: &mut PanelContext) {
    let Some((name, repeat)) = cx.session.editor.last_operation() else { return };
    let area = egui::Area::new(Id::unique("last operation")).pivot(Align2::LEFT_BOTTOM).fade_in(false);
    area.fixed_pos(cx.view.cameras.area.left_bottom() + vec2(8.0, -8.0)).show(cx.egui, |ui| {
        theme::frame(theme::BAR, 8, 4).corner_radius(6).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(name).strong()).accessible_name("Last operation");
                for (index, &(label, value)) in repeat.numbers.iter().enumerate() {
                    ui.weak(label);
                    if let Some(value) =
                        widgets::number(ui, &format!("Last {}", label.to_lowercase()), value, 60.0, 0.02)
                    {
                        cx.with_editor(move |editor| editor.change_last_operation(index, value));
                    }
                }
            });
        });
    });
}
