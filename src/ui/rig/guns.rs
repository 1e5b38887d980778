//! The tab that lists the guns, and edits the selected one.

use eframe::egui::{self, Ui};

use crate::edit::{Item, ops};
use crate::model::{Gun, limits};
use crate::report::plain;
use crate::ui::app::App;
use crate::ui::{actions, icons, inspector, widgets};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        actions::PLACE_GUN.button(app, ui, "Add on a surface");
        actions::ADD_GUN.button(app, ui, "Add at the front");
        ui.weak(format!("{} / {}", app.state().robot.guns.len(), limits::GUNS));
    });
    super::offer_gun(app, ui);
    if app.state().robot.guns.is_empty() {
        ui.weak("Shots leave from the guns in turn. A gun moves with the submodel that it is on.");
    }
    ui.scope(|ui| list(app, ui));
    selected(app, ui);
}

fn list(app: &mut App, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (number, gun) in app.state().robot.guns.clone().into_iter().enumerate() {
        let item = Item::Gun(gun.submodel, number);
        let carrier = plain(&app.state().robot[gun.submodel].name);
        let is_selected = app.state().selection.contains(item);
        if widgets::list_row(ui, Some(icons::GUN), &format!("Gun {number}"), &carrier, is_selected).clicked() {
            app.select(|state| state.select([item]));
            app.editor.show_pose(None);
        }
    }
}

/// The exact values of the selected gun, if there is one.
pub fn selected(app: &mut App, ui: &mut Ui) {
    let Some(Item::Gun(_, number)) = app.state().selection.single() else { return };
    let gun = app.state().robot.guns[number];
    let count = app.state().robot.guns.len();
    widgets::heading(ui, &format!("Gun {number}"));
    if let Some(position) = widgets::vector(ui, "Muzzle", gun.position) {
        app.adjust("Move gun", |draft| ops::set_gun(draft, number, Gun { position, ..gun }));
    }
    if let Some(direction) = widgets::vector(ui, "Direction", gun.direction) {
        app.adjust("Aim gun", |draft| ops::set_gun(draft, number, Gun { direction, ..gun }));
    }
    let carrier = widgets::row(ui, "On", |ui| inspector::choose_submodel(app, ui, "Submodel of the gun", gun.submodel));
    if let Some(submodel) = carrier {
        app.edit("Move gun", |draft| ops::set_gun(draft, number, Gun { submodel, ..gun }));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (text, to) in [("Earlier", number.wrapping_sub(1)), ("Later", number + 1)] {
            let button = ui.add_enabled(to < count, egui::Button::new(text));
            if button.on_hover_text("Guns fire in this order. Gun 0 fires the second weapon, if any.").clicked() {
                app.edit("Renumber gun", |draft| ops::renumber_gun(draft, number, to));
            }
        }
        actions::SEAT_GUN.button(app, ui, "To a surface");
        actions::DELETE.button(app, ui, "Delete");
    });
}
