//! The fields of each reference image, while nothing is selected.

use eframe::egui::Ui;

use crate::geometry::tolerance::FURTHEST;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    if !cx.state().selection.is_empty() {
        return;
    }
    for (index, old) in cx.state().robot.references.clone().into_iter().enumerate() {
        let mut new = old.clone();
        let is_removed = ui.push_id(index, |ui| {
            widgets::heading(ui, &format!("Reference image: {:?}", old.aspect));
            new.centre =
                widgets::vector(ui, "Middle", old.centre).filter(|it| it.length() < FURTHEST).unwrap_or(old.centre);
            let width = widgets::row(ui, "Width", |ui| widgets::number(ui, "Width", old.width, 72.0, 0.02));
            new.width = width.filter(|&width| width > 0.0 && width < FURTHEST).unwrap_or(old.width);
            widgets::row(ui, "Opacity", |ui| {
                new.opacity =
                    widgets::number(ui, "Opacity", old.opacity, 72.0, 0.005).unwrap_or(old.opacity).clamp(0.0, 1.0);
                ui.button("Remove image").clicked()
            })
        });
        if is_removed.inner {
            return cx.edit("Remove reference image", move |draft| {
                draft.robot.references.remove(index);
                Ok(())
            });
        }
        if new != old {
            cx.adjust("Place reference image", move |draft| {
                draft.robot.references[index] = new;
                Ok(())
            });
        }
    }
}
