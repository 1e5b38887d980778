//! The shape that was added last, which can be made again with other measures.

use eframe::egui::Ui;

use crate::edit::ChunkRef;
use crate::edit::ops::{self, RoundShape};
use crate::model::limits;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

/// Shows its measures, and returns whether there is one.
pub fn show(cx: &mut PanelContext, ui: &mut Ui) -> bool {
    let Some(old) = cx.view.new_shape(cx.session) else { return false };
    let mut new = old;
    widgets::heading(ui, &format!("New {}", old.shape.name()));
    new.centre = widgets::vector(ui, "Centre", old.centre).unwrap_or(old.centre);
    new.size = widgets::vector(ui, "Size", old.size).unwrap_or(old.size).abs();
    if old.shape.is_round() {
        new.sides = sides_field(ui, old.sides).unwrap_or(old.sides);
    }
    if new != old {
        cx.with_editor(move |editor| {
            editor.document.undo();
            if !new.add_to(editor) {
                editor.document.redo();
            }
        });
        cx.afterwards(move |session, view| view.note_new_shape(new, session));
    }
    true
}

fn sides_field(ui: &mut Ui, sides: usize) -> Option<usize> {
    let typed = widgets::row(ui, "Sides", |ui| widgets::number(ui, "Sides", sides as f64, 72.0, 0.1));
    typed.map(|sides| (sides.round() as usize).clamp(3, limits::CORNERS))
}

/// The number of sides of a chunk that is still a prism, cone or sphere.
pub fn sides(cx: &mut PanelContext, ui: &mut Ui, at: ChunkRef) {
    let Some(round) = cx.view.new_shape(cx.session).is_none().then(|| RoundShape::of(&cx.state().robot[at])).flatten()
    else {
        return;
    };
    if let Some(sides) = sides_field(ui, round.sides) {
        cx.adjust("Set sides", move |draft| ops::set_sides(draft, at, sides));
    }
}
