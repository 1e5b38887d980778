//! The drawer's page of changes to the whole surface: unwrapping, shading and recolouring.

use eframe::egui::{Slider, Ui};

use crate::edit::paint::{Recolouring, recolour};
use crate::edit::{Draft, Outcome, Refusal};
use crate::report::{counted, listed, plain};
use crate::session::name_of;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

const MOST_BITMAPS: usize = 16;

/// The fields of Recolour.
pub struct Exchange {
    from: [u8; 3],
    to: [u8; 3],
    is_one_material: bool,
}

impl Default for Exchange {
    fn default() -> Self {
        Self { from: [148; 3], to: [190, 40, 30], is_one_material: false }
    }
}

pub fn show(cx: &mut PanelContext, exchange: &mut Exchange, ui: &mut Ui) {
    ui.spacing_mut().slider_width = 80.0;
    ui.columns(3, |columns| {
        unwrapping(cx, &mut columns[0]);
        shading(cx, &mut columns[1]);
        recolouring(cx, exchange, &mut columns[2]);
    });
}

fn unwrapping(cx: &mut PanelContext, ui: &mut Ui) {
    widgets::heading(ui, "Layout");
    let bitmaps = Slider::new(&mut cx.view.texturing.unwrapping.bitmaps, 1..=MOST_BITMAPS);
    widgets::row(ui, "Bitmaps", |ui| ui.add(bitmaps).accessible_name("Bitmaps to fill"));
    ui.horizontal_wrapped(|ui| actions::UNWRAP_MARKS.iter().for_each(|action| action.button(cx, ui, action.label)));
    ui.horizontal(|ui| {
        [actions::UNWRAP, actions::DENSITY].iter().for_each(|action| action.button(cx, ui, action.label))
    });
    ui.weak(format!("The robot has {}.", counted(cx.state().robot.own_image_count(), "own bitmap")));
}

fn shading(cx: &mut PanelContext, ui: &mut Ui) {
    widgets::heading(ui, "Shading");
    let strength = Slider::new(&mut cx.view.shade_strength, 0.05..=1.0);
    widgets::row(ui, "Strength", |ui| ui.add(strength).accessible_name("Shade strength"));
    ui.horizontal(|ui| actions::SHADE.button(cx, ui, actions::SHADE.label));
    widgets::heading(ui, "Another program");
    ui.horizontal(|ui| {
        actions::EDIT_OUTSIDE.button(cx, ui, actions::EDIT_OUTSIDE.label);
        cx.session.outside_image().into_iter().for_each(|path| _ = ui.weak(name_of(path)));
    });
}

fn recolouring(cx: &mut PanelContext, exchange: &mut Exchange, ui: &mut Ui) {
    widgets::heading(ui, "Recolour");
    let active = cx.view.texturing.active;
    let name = cx.state().robot.materials.get(active.index()).map(|material| plain(&material.name));
    ui.checkbox(&mut exchange.is_one_material, format!("Only {}", name.unwrap_or("one material".into())))
        .on_hover_text("Recolour only the material that is open in the Materials tab.");
    let only = Some(active).filter(|_| exchange.is_one_material);
    let mut change = widgets::row(ui, "Hue by", |ui| widgets::number(ui, "Hue", 0.0, 70.0, 1.0)).map(Recolouring::Hue);
    widgets::row(ui, "Colour", |ui| {
        ui.color_edit_button_srgb(&mut exchange.from).accessible_name("Colour to exchange");
        ui.weak("for");
        ui.color_edit_button_srgb(&mut exchange.to).accessible_name("New colour");
    });
    ui.horizontal(|ui| {
        if ui
            .button("Exchange")
            .on_hover_text("Put the second colour in place of the first, in all its shades.")
            .clicked()
        {
            change = Some(Recolouring::Exchange { from: exchange.from, to: exchange.to });
        }
        if ui.button("From brush").on_hover_text("Take the first colour from the paint mode's picker.").clicked() {
            exchange.from = cx.session.editor.brush.colour;
        }
    });
    let Some(change) = change else { return };
    let game = cx.session.games.shown.clone();
    cx.adjust("Recolour", move |draft: &mut Draft| -> Outcome {
        let before = draft.robot.materials.clone();
        let left = recolour(&mut draft.robot, &game, only, change);
        if draft.robot.materials == before && !left.is_empty() {
            let names = listed(left.iter().map(|name| format!("\"{}\"", plain(name))));
            return Err(Refusal(format!(
                "{names} cannot be recoloured: an animation, or a picture that is not at hand."
            )));
        }
        Ok(())
    });
}
