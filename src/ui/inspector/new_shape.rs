//! The shape that was added last, which can be made again with other measures.

use eframe::egui::{self, Ui};
use glam::DVec3;

use crate::edit::ops::{self, Primitive};
use crate::edit::{Revision, Selection};
use crate::model::limits;
use crate::ui::app::App;
use crate::ui::widgets;

#[derive(Clone, Debug)]
pub struct NewShape {
    shape: Primitive,
    sides: usize,
    centre: DVec3,
    size: DVec3,
    /// The robot and the selection that it left. After any change to them it is over.
    made: Option<(Revision, Selection)>,
}

impl NewShape {
    /// Adds a shape where the view looks.
    pub fn add(app: &mut App, shape: Primitive) {
        let step = app.settings.snapping.step();
        let centre = if app.survey.bounds.is_some() {
            (app.views.active().camera.target / step).round() * step
        } else {
            DVec3::ZERO
        };
        Self { shape, sides: 8, centre: centre + DVec3::ZERO, size: DVec3::splat(2.0), made: None }.make(app);
    }

    fn make(mut self, app: &mut App) -> bool {
        let name = format!("Add {}", self.shape.name());
        let is_made =
            app.editor.edit(&name, |draft| ops::add_primitive(draft, self.shape, self.sides, self.centre, self.size));
        if is_made {
            self.made = Some((app.editor.document.committed_revision(), app.state().selection.clone()));
            app.new_shape = Some(self);
        }
        is_made
    }
}

/// Shows its measures, and returns whether there is one.
pub fn show(app: &mut App, ui: &mut Ui) -> bool {
    let now = Some((app.editor.document.committed_revision(), app.state().selection.clone()));
    app.new_shape.take_if(|new_shape| new_shape.made != now);
    let Some(old) = app.new_shape.clone() else { return false };
    let mut new = old.clone();
    widgets::heading(ui, &format!("New {}", old.shape.name()));
    new.centre = widgets::vector(ui, "Centre", old.centre).unwrap_or(old.centre);
    new.size = widgets::vector(ui, "Size", old.size).unwrap_or(old.size).abs();
    if old.shape.is_round() {
        let field =
            egui::DragValue::new(&mut new.sides).range(3..=limits::CORNERS).speed(0.1).update_while_editing(false);
        widgets::row(ui, "Sides", |ui| ui.add_sized([72.0, 22.0], field).accessible_name("Sides"));
    }
    if (new.centre, new.size, new.sides) != (old.centre, old.size, old.sides) {
        app.editor.document.undo();
        if !new.make(app) {
            app.editor.document.redo();
        }
    }
    true
}
