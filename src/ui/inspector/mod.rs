//! Exact values of the selection and of the active submodel.

mod joint;
mod new_shape;
mod polygon;

use eframe::egui::{self, RichText, Ui};
use glam::{DAffine3, DVec3};

pub use self::new_shape::NewShape;
use super::app::App;
use super::{actions, theme, widgets};
use crate::edit::{ChunkRef, Item, Level, ops};
use crate::model::{Engine, Look, MaterialId, Rgb555, Shape, SubmodelId};
use crate::report::{counted, plain};

/// Colours for new materials, which can then be changed.
const NEW_COLOURS: [[u8; 3]; 5] = [[90, 170, 110], [200, 70, 50], [70, 120, 190], [230, 180, 60], [110, 116, 130]];

pub fn show(app: &mut App, ui: &mut Ui) {
    let sections: [fn(&mut App, &mut Ui); 7] =
        [placement, material, glow, details, super::viewport::references::inspect, joint::submodel, joint::plane];
    for (index, section) in sections.into_iter().enumerate() {
        // Anything drawn before it in this frame may have made an edit.
        app.facts.update(&app.editor.document);
        ui.push_id(index, |ui| section(app, ui));
    }
}

fn placement(app: &mut App, ui: &mut Ui) {
    let selection = app.state().selection.clone();
    if new_shape::show(app, ui) {
        return;
    }
    let Some(bounds) = app.facts.selection_bounds.filter(|_| selection.has_geometry()) else {
        return if selection.is_empty() {
            robot(app, ui)
        };
    };
    widgets::heading(ui, &counted(selection.len(), app.state().level.noun()));
    let centre = bounds.centre();
    let size = bounds.size();
    if let Some(to) = widgets::vector(ui, if size == DVec3::ZERO { "Position" } else { "Centre" }, centre) {
        app.adjust("Move", |draft| ops::transform(draft, &DAffine3::from_translation(to - centre)));
    }
    if size != DVec3::ZERO
        && let Some(to) = widgets::vector(ui, "Size", size)
    {
        let scale = DAffine3::from_scale(DVec3::select(size.cmpgt(DVec3::ZERO), to / size, DVec3::ONE));
        let motion = DAffine3::from_translation(centre) * scale * DAffine3::from_translation(-centre);
        app.adjust("Scale", |draft| ops::transform(draft, &motion));
    }
}

fn robot(app: &mut App, ui: &mut Ui) {
    let Some(bounds) = app.facts.bounds else { return };
    widgets::heading(ui, "Robot");
    let [x, y, z] = bounds.size().to_array();
    widgets::row(ui, "Size", |ui| {
        ui.label(format!("{x:.2} × {y:.2} × {z:.2},  {}", counted(app.facts.polygons, "polygon")))
    });
    let radius = app.facts.radius;
    let changed = widgets::row(ui, "Radius", |ui| {
        let changed = widgets::number(ui, "Radius", radius, 72.0, 0.02);
        actions::FIT.button(app, ui, "Fit to the engine");
        changed
    });
    if let Some(to) = changed.filter(|&to| to > 0.0 && radius > 0.0) {
        app.adjust("Scale robot", |draft| {
            draft.rules.symmetry = false;
            draft.robot.scale(to / radius);
            Ok(())
        });
    }
    engines(app, ui);
}

fn engines(app: &mut App, ui: &mut Ui) {
    let mut spawnable = app.state().robot.spawnable;
    let mut opengl = app.state().robot.engine == Engine::OpenGl;
    let spawning = "A generator or a boss may make it in DOS. Exports are simplified only if that needs it.";
    let depth = "Only for ports with a depth buffer. Nothing is sorted or cut, so DOS draws it wrongly.";
    let is_changed = widgets::row(ui, "Made for", |ui| {
        ui.checkbox(&mut spawnable, "Spawnable").on_hover_text(spawning).changed()
            | ui.checkbox(&mut opengl, "OpenGL only").on_hover_text(depth).changed()
    });
    let mut is_flat = app.state().robot.flat_colours;
    let lighting = "The game lights only textures, so in a mission flat colours become one unless this is ticked.";
    if widgets::row(ui, "Colours", |ui| {
        ui.checkbox(&mut is_flat, "Leave flat colours unlit").on_hover_text(lighting).changed()
    }) {
        app.edit("Choose lighting", |draft| {
            draft.robot.flat_colours = is_flat;
            Ok(())
        });
    }
    if is_changed {
        app.edit("Choose engines", |draft| {
            draft.robot.spawnable = spawnable;
            draft.robot.engine = if opengl { Engine::OpenGl } else { Engine::Any };
            Ok(())
        });
    }
}

fn details(app: &mut App, ui: &mut Ui) {
    match app.state().selection.single() {
        Some(Item::Polygon(at, id)) => polygon::show(app, ui, at, id),
        Some(Item::Chunk(at)) => chunk(app, ui, at),
        Some(Item::Gun(..)) => super::rig::guns::selected(app, ui),
        _ => {}
    }
    let state = app.state();
    if state.level == Level::Chunk && state.selection.has_geometry() && state.robot.submodels.len() > 1 {
        let chunks = app.facts.selected_chunks.clone();
        let now = state.active;
        if let Some(to) = widgets::row(ui, "In", |ui| choose_submodel(app, ui, "Submodel of the chunks", now)) {
            app.edit("Move chunks", |draft| ops::move_chunks(draft, &chunks, to));
        }
    }
}

fn chunk(app: &mut App, ui: &mut Ui, at: ChunkRef) {
    let chunk = app.state().robot[at].clone();
    let shape = app.facts.shape(&chunk);
    let counts = format!("{}, {}", counted(chunk.points.len(), "point"), counted(chunk.polygons.len(), "polygon"));
    widgets::row(ui, "Shape", |ui| {
        let (name, colour) = theme::shape(shape);
        ui.label(RichText::new(name).color(if shape == Shape::Convex { theme::GOOD } else { colour }));
        ui.add(egui::Label::new(RichText::new(counts).color(theme::WEAK)).truncate());
    });
    new_shape::sides(app, ui, at);
    match shape {
        Shape::Convex => {}
        Shape::Concave => widgets::row(ui, "", |ui| actions::SPLIT.button(app, ui, "Split it into convex chunks")),
        Shape::Open => widgets::row(ui, "", |ui| actions::FILL.button(app, ui, "Fill its holes")),
    }
}

/// A list of the submodels. Returns a new choice.
pub fn choose_submodel(app: &App, ui: &mut Ui, name: &str, now: SubmodelId) -> Option<SubmodelId> {
    let robot = &app.state().robot;
    let label = |id: SubmodelId| format!("{id}  {}", plain(&robot[id].name));
    widgets::choose(ui, name, &label(now), ui.available_width(), robot.skeleton().ids().map(label)).map(SubmodelId::at)
}

fn glow(app: &mut App, ui: &mut Ui) {
    let state = app.state();
    if state.level == Level::Polygon && app.facts.materials.iter().any(|&id| state.robot[id].texture().is_some()) {
        widgets::row(ui, "Light", |ui| actions::GLOW.button(app, ui, "Glows with the engine"));
    }
}

fn material(app: &mut App, ui: &mut Ui) {
    let Some(&id) = app.facts.materials.first() else { return };
    widgets::row(ui, "Material", |ui| {
        let materials = &app.state().robot.materials;
        let is_mixed = app.facts.materials.len() > 1;
        let count = materials.len();
        let look = app.editor.state().robot[id].look.clone();
        let shown = if is_mixed { "Several".into() } else { plain(&materials[id.index()].name) };
        let names = materials.iter().map(|material| plain(&material.name)).chain(["New colour".into()]);
        match widgets::choose(ui, "Material", &shown, ui.available_width() - 48.0, names) {
            Some(place) if place < count => app.edit("Paint", |draft| ops::paint(draft, MaterialId::at(place))),
            Some(_) => app.edit("Paint", |draft| {
                ops::paint_new_colour(draft, Rgb555::from_srgb(NEW_COLOURS[count % NEW_COLOURS.len()]))
            }),
            None => {}
        }
        let (Look::Flat(colour), false) = (look, is_mixed) else { return };
        let mut rgb = colour.to_srgb();
        if ui.color_edit_button_srgb(&mut rgb).accessible_name("Colour").changed() {
            app.adjust("Change colour", |draft| ops::replace_look(draft, id, Look::Flat(Rgb555::from_srgb(rgb))));
        }
    });
}
