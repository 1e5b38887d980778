//! The shape that was added last, which can be made again with other measures.

use eframe::egui::Ui;
use glam::{DVec2, DVec3};

use crate::edit::ops::{self, Primitive, RoundShape};
use crate::edit::{ChunkRef, Revision, Selection};
use crate::model::limits;
use crate::ui::app::App;
use crate::ui::widgets;

const SIZE: f64 = 2.0;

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
    /// Adds a shape on the middle plane, as near to where the view looks as it can be seen.
    pub fn add(app: &mut App, shape: Primitive) {
        let view = app.views.active().view();
        let step = app.settings.snapping.step();
        let centre = app.editor.free_place(&view, SIZE, step);
        let is_in_view =
            view.project(centre).is_some_and(|place| place.cmpgt(DVec2::ZERO).all() && place.cmplt(view.size).all());
        if (Self { shape, sides: 8, centre, size: DVec3::splat(SIZE), made: None }).make(app) && !is_in_view {
            app.views.frame(app.state().robot.bounds());
        }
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
        new.sides = sides_field(ui, old.sides).unwrap_or(old.sides);
    }
    if (new.centre, new.size, new.sides) != (old.centre, old.size, old.sides) {
        app.editor.document.undo();
        if !new.make(app) {
            app.editor.document.redo();
        }
    }
    true
}

fn sides_field(ui: &mut Ui, sides: usize) -> Option<usize> {
    let typed = widgets::row(ui, "Sides", |ui| widgets::number(ui, "Sides", sides as f64, 72.0, 0.1));
    typed.map(|sides| (sides.round() as usize).clamp(3, limits::CORNERS))
}

/// The number of sides of a chunk that is still a prism, cone or sphere.
pub fn sides(app: &mut App, ui: &mut Ui, at: ChunkRef) {
    let Some(round) = app.new_shape.is_none().then(|| RoundShape::of(&app.state().robot[at])).flatten() else { return };
    if let Some(sides) = sides_field(ui, round.sides) {
        app.adjust("Set sides", |draft| ops::set_sides(draft, at, sides));
    }
}
