//! Exact values of the selection and of the active submodel.

mod joint;
mod new_shape;
mod polygon;
mod references;

use eframe::egui::{self, RichText, Ui};
use glam::{DAffine3, DVec3};

use super::guns;
use crate::edit::{ChunkRef, Item, Level, ops};
use crate::model::{Engine, Look, MaterialId, Rgb555, Shape};
use crate::report::{counted, plain};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, choose_submodel, theme};

/// Colours for new materials, which can then be changed.
const NEW_COLOURS: [[u8; 3]; 5] = [[90, 170, 110], [200, 70, 50], [70, 120, 190], [230, 180, 60], [110, 116, 130]];

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let sections: [fn(&mut PanelContext, &mut Ui); 7] =
        [placement, material, glow, details, references::show, joint::submodel, joint::plane];
    for (index, section) in sections.into_iter().enumerate() {
        ui.push_id(index, |ui| section(cx, ui));
    }
}

fn placement(cx: &mut PanelContext, ui: &mut Ui) {
    let selection = cx.state().selection.clone();
    if new_shape::show(cx, ui) {
        return;
    }
    let Some(bounds) = cx.session.facts.selection_bounds.filter(|_| selection.has_geometry()) else {
        return if selection.is_empty() {
            robot(cx, ui)
        };
    };
    widgets::heading(ui, &counted(selection.len(), cx.state().level.noun()));
    let centre = bounds.centre();
    let size = bounds.size();
    if let Some(to) = widgets::vector(ui, if size == DVec3::ZERO { "Position" } else { "Centre" }, centre) {
        cx.adjust("Move", move |draft| ops::transform(draft, &DAffine3::from_translation(to - centre)));
    }
    if size != DVec3::ZERO
        && let Some(to) = widgets::vector(ui, "Size", size)
    {
        let scale = DAffine3::from_scale(DVec3::select(size.cmpgt(DVec3::ZERO), to / size, DVec3::ONE));
        let motion = DAffine3::from_translation(centre) * scale * DAffine3::from_translation(-centre);
        cx.adjust("Scale", move |draft| ops::transform(draft, &motion));
    }
}

fn robot(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(bounds) = cx.session.facts.bounds else { return };
    widgets::heading(ui, "Robot");
    let [x, y, z] = bounds.size().to_array();
    widgets::row(ui, "Size", |ui| {
        ui.label(format!("{x:.2} × {y:.2} × {z:.2},  {}", counted(cx.session.facts.polygons, "polygon")))
    });
    let radius = cx.session.facts.radius;
    let changed = widgets::row(ui, "Radius", |ui| {
        let changed = widgets::number(ui, "Radius", radius, 72.0, 0.02);
        actions::FIT.button(cx, ui, "Fit to the engine");
        changed
    });
    if let Some(to) = changed.filter(|&to| to > 0.0 && radius > 0.0) {
        cx.adjust("Scale robot", move |draft| {
            draft.rules.symmetry = false;
            draft.robot.scale(to / radius);
            Ok(())
        });
    }
    engines(cx, ui);
}

fn engines(cx: &mut PanelContext, ui: &mut Ui) {
    let mut spawnable = cx.state().robot.settings.is_spawnable();
    let mut opengl = cx.state().robot.settings.engine() == Engine::OpenGl;
    let spawning = "A generator or a boss may make it in DOS. Exports are simplified only if that needs it.";
    let depth = "Only for ports with a depth buffer. Nothing is sorted or cut, so DOS draws it wrongly.";
    let is_changed = widgets::row(ui, "Made for", |ui| {
        ui.checkbox(&mut spawnable, "Spawnable").on_hover_text(spawning).changed()
            | ui.checkbox(&mut opengl, "OpenGL only").on_hover_text(depth).changed()
    });
    let mut is_flat = cx.state().robot.settings.keeps_flat_colours();
    let lighting = "The game lights only textures, so in a mission flat colours become one unless this is ticked.";
    if widgets::row(ui, "Colours", |ui| {
        ui.checkbox(&mut is_flat, "Leave flat colours unlit").on_hover_text(lighting).changed()
    }) {
        cx.edit("Choose lighting", move |draft| {
            draft.robot.settings.flat_colours = is_flat.then_some(true);
            Ok(())
        });
    }
    if is_changed {
        cx.edit("Choose engines", move |draft| {
            draft.robot.settings.spawnable = spawnable.then_some(true);
            draft.robot.settings.engine = opengl.then_some(Engine::OpenGl);
            Ok(())
        });
    }
}

fn details(cx: &mut PanelContext, ui: &mut Ui) {
    match cx.state().selection.single() {
        Some(Item::Polygon(at, id)) => polygon::show(cx, ui, at, id),
        Some(Item::Chunk(at)) => chunk(cx, ui, at),
        Some(Item::Gun(..)) => guns::selected(cx, ui),
        _ => {}
    }
    let state = cx.state();
    if state.level == Level::Chunk && state.selection.has_geometry() && state.robot.submodels.len() > 1 {
        let chunks = cx.session.facts.selected_chunks.clone();
        let now = state.active;
        if let Some(to) =
            widgets::row(ui, "In", |ui| choose_submodel(&cx.state().robot, ui, "Submodel of the chunks", now))
        {
            cx.edit("Move chunks", move |draft| ops::move_chunks(draft, &chunks, to));
        }
    }
}

fn chunk(cx: &mut PanelContext, ui: &mut Ui, at: ChunkRef) {
    let chunk = cx.state().robot[at].clone();
    let shape = cx.session.facts.shape(&chunk);
    let counts = format!("{}, {}", counted(chunk.points.len(), "point"), counted(chunk.polygons.len(), "polygon"));
    widgets::row(ui, "Shape", |ui| {
        let (name, colour) = theme::shape(shape);
        ui.label(RichText::new(name).color(if shape == Shape::Convex { theme::GOOD } else { colour }));
        ui.add(egui::Label::new(RichText::new(counts).color(theme::WEAK)).truncate());
    });
    new_shape::sides(cx, ui, at);
    match shape {
        Shape::Convex => {}
        Shape::Concave => widgets::row(ui, "", |ui| actions::SPLIT.button(cx, ui, "Split it into convex chunks")),
        Shape::Open => widgets::row(ui, "", |ui| actions::FILL.button(cx, ui, "Fill its holes")),
    }
}

fn glow(cx: &mut PanelContext, ui: &mut Ui) {
    let state = cx.state();
    if state.level == Level::Polygon && cx.session.facts.materials.iter().any(|&id| state.robot[id].texture().is_some())
    {
        widgets::row(ui, "Light", |ui| actions::GLOW.button(cx, ui, "Glows with the engine"));
    }
}

fn material(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(&id) = cx.session.facts.materials.first() else { return };
    widgets::row(ui, "Material", |ui| {
        let materials = &cx.state().robot.materials;
        let is_mixed = cx.session.facts.materials.len() > 1;
        let count = materials.len();
        let look = cx.session.editor.state().robot[id].look.clone();
        let shown = if is_mixed { "Several".into() } else { plain(&materials[id.index()].name) };
        let names = materials.iter().map(|material| plain(&material.name)).chain(["New colour".into()]);
        match widgets::choose(ui, "Material", &shown, ui.available_width() - 48.0, names) {
            Some(place) if place < count => cx.edit("Paint", move |draft| ops::paint(draft, MaterialId::at(place))),
            Some(_) => cx.edit("Paint", move |draft| {
                ops::paint_new_colour(draft, Rgb555::from_srgb(NEW_COLOURS[count % NEW_COLOURS.len()]))
            }),
            None => {}
        }
        let (Look::Flat(colour), false) = (look, is_mixed) else { return };
        let mut rgb = colour.to_srgb();
        if ui.color_edit_button_srgb(&mut rgb).accessible_name("Colour").changed() {
            cx.adjust("Change colour", move |draft| ops::replace_look(draft, id, Look::Flat(Rgb555::from_srgb(rgb))));
        }
    });
}
