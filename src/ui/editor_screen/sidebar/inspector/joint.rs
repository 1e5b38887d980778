//! The active submodel: its name, its place in the tree, its pivot and its cutting plane.

use eframe::egui::{self, Ui};

use crate::edit::ops;
use crate::geometry::Plane;
use crate::model::SubmodelId;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, choose_submodel};

pub fn submodel(cx: &mut PanelContext, ui: &mut Ui) {
    let id = cx.state().active;
    let count = cx.state().robot.submodels.len();
    let joint = cx.state().robot[id].joint;
    widgets::heading(ui, &format!("Submodel {id}"));
    if let Some(name) =
        widgets::row(ui, "Name", |ui| widgets::text(ui, "Submodel name", &cx.state().robot[id].name, false).1)
    {
        cx.edit("Rename submodel", move |draft| ops::rename(draft, id, &name));
    }
    let Some(parent) = joint.parent else { return };
    if let Some(parent) = widgets::row(ui, "Parent", |ui| choose_submodel(&cx.state().robot, ui, "Parent", parent)) {
        cx.edit("Reparent", move |draft| ops::reparent(draft, id, parent));
    }
    if let Some(pivot) = widgets::vector(ui, "Pivot", joint.pivot) {
        cx.adjust("Set pivot", move |draft| ops::set_pivot(draft, id, pivot));
    }
    widgets::row(ui, "", |ui| {
        actions::MOVE_PIVOT.button(cx, ui, "Move pivot");
        actions::CENTRE_PIVOT.button(cx, ui, "To selection");
    });
    if cx.state().robot.skeleton().moves(id) {
        widgets::row(ui, "", |ui| actions::SEAT_JOINT.button(cx, ui, "Seat the joint"));
    }
    widgets::row(ui, "Number", |ui| {
        for (text, number) in [("Earlier", id.index() - 1), ("Later", id.index() + 1)] {
            let button = ui.add_enabled((1..count).contains(&number), egui::Button::new(text));
            if button.on_hover_text("Cutting planes are used in the order of their submodels.").clicked() {
                cx.edit("Renumber", move |draft| ops::move_submodel(draft, id, number));
            }
        }
    });
}

pub fn plane(cx: &mut PanelContext, ui: &mut Ui) {
    let state = cx.state();
    let id = cx.state().active;
    if id == SubmodelId::ROOT {
        return;
    }
    let pinned = state.robot[id].pinned_plane;
    let plane = pinned.or(cx.session.editor.document.rules.chosen_planes.get(&id).copied());
    widgets::heading(ui, if pinned.is_some() { "Cutting plane: pinned" } else { "Cutting plane: automatic" });
    if let Some(plane) = plane {
        let normal = widgets::vector(ui, "Normal", plane.normal).and_then(|normal| normal.try_normalize());
        let offset = widgets::row(ui, "Offset", |ui| widgets::number(ui, "Offset", plane.offset, 72.0, 0.02));
        if normal.is_some() || offset.is_some() {
            let plane = Plane { normal: normal.unwrap_or(plane.normal), offset: offset.unwrap_or(plane.offset) };
            cx.adjust("Pin plane", move |draft| ops::pin_plane(draft, id, Some(plane)));
        }
        let mut planes = cx.session.background_check.verdict().into_iter().flat_map(|verdict| verdict.planes());
        if pinned.is_none() && planes.any(|joint| joint.child == id && !joint.is_sole) {
            ui.weak("No one plane splits it off, so it is sorted by several. This one comes nearest.");
            ui.horizontal(|ui| {
                let help =
                    "Select the polygons that reach across this plane. Seat the joint moves them out of its way.";
                if ui.button("Show what is in the way").on_hover_text(help).clicked() {
                    cx.select(move |state| state.select_across(id, &plane));
                }
            });
            if !cx.state().robot.skeleton().moves(id) {
                ui.weak("It never turns, so that only costs cuts, and it needs no seating.");
            }
        }
    } else {
        ui.weak("The compiler orders it against its parent without a plane.");
    }
    widgets::row(ui, "", |ui| {
        actions::MOVE_PLANE.button(cx, ui, "Move it");
        actions::PIN_PLANE.button(cx, ui, "Pin to face");
        actions::UNPIN_PLANE.button(cx, ui, "Unpin");
    });
}
