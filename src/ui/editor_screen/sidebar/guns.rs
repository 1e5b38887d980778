//! The tab that lists the guns, and edits the selected one.

use eframe::egui::{self, Ui};

use crate::edit::{Item, ops};
use crate::model::{Gun, limits};
use crate::report::plain;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, choose_submodel, icons, theme};

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        actions::PLACE_GUN.button(cx, ui, "Add on a surface");
        actions::ADD_GUN.button(cx, ui, "Add at the front");
        ui.weak(format!("{} / {}", cx.state().robot.guns.len(), limits::GUNS));
    });
    offer_gun(cx, ui);
    if cx.state().robot.guns.is_empty() {
        ui.weak("Shots leave from the guns in turn. A gun moves with the submodel that it is on.");
    }
    ui.scope(|ui| list(cx, ui));
    selected(cx, ui);
}

fn list(cx: &mut PanelContext, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (number, gun) in cx.state().robot.guns.clone().into_iter().enumerate() {
        let item = Item::Gun(gun.submodel, number);
        let carrier = plain(&cx.state().robot[gun.submodel].name);
        let is_selected = cx.state().selection.contains(item);
        if widgets::list_row(ui, Some(icons::GUN), &format!("Gun {number}"), &carrier, is_selected).clicked() {
            cx.select(move |state| state.select([item]));
            cx.show_pose(None);
        }
    }
}

/// The exact values of the selected gun, if there is one.
pub fn selected(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(Item::Gun(_, number)) = cx.state().selection.single() else { return };
    let gun = cx.state().robot.guns[number];
    let count = cx.state().robot.guns.len();
    widgets::heading(ui, &format!("Gun {number}"));
    if let Some(position) = widgets::vector(ui, "Muzzle", gun.position) {
        cx.adjust("Move gun", move |draft| ops::set_gun(draft, number, Gun { position, ..gun }));
    }
    if let Some(direction) = widgets::vector(ui, "Direction", gun.direction) {
        cx.adjust("Aim gun", move |draft| ops::set_gun(draft, number, Gun { direction, ..gun }));
    }
    let carrier =
        widgets::row(ui, "On", |ui| choose_submodel(&cx.state().robot, ui, "Submodel of the gun", gun.submodel));
    if let Some(submodel) = carrier {
        cx.edit("Move gun", move |draft| ops::set_gun(draft, number, Gun { submodel, ..gun }));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (text, to) in [("Earlier", number.wrapping_sub(1)), ("Later", number + 1)] {
            let button = ui.add_enabled(to < count, egui::Button::new(text));
            if button.on_hover_text("Guns fire in this order. Gun 0 fires the second weapon, if any.").clicked() {
                cx.edit("Renumber gun", move |draft| ops::renumber_gun(draft, number, to));
            }
        }
        actions::SEAT_GUN.button(cx, ui, "To a surface");
        actions::DELETE.button(cx, ui, "Delete");
    });
}

/// Warns of poses that the game would never play, and offers the gun that they need.
pub fn offer_gun(cx: &mut PanelContext, ui: &mut Ui) {
    let robot = &cx.state().robot;
    if robot.guns.is_empty() && robot.skeleton().is_animated() {
        ui.horizontal(|ui| {
            actions::ARM.button(cx, ui, "Add a gun");
            ui.colored_label(theme::WARNING, "Without one it never moves.");
        });
    }
}
