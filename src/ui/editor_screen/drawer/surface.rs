//! The drawer's page of changes to the whole surface: unwrapping, shading and recolouring.

use eframe::egui::{Slider, Ui};

use crate::edit::paint::recolour;
use crate::edit::{Draft, Outcome};
use crate::model::{MaterialId, Recolouring};
use crate::report::{counted, listed, plain};
use crate::session::{Command, name_of};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

const MOST_BITMAPS: usize = 16;
/// Images with more pixels than this together are recoloured on another thread, once a drag has ended.
const MOST_PIXELS_IN_A_FRAME: usize = 1 << 20;

/// The fields of Recolour.
pub struct Exchange {
    from: [u8; 3],
    to: [u8; 3],
    is_one_material: bool,
    /// A change to large images, which waits for the end of the drag.
    waiting: Option<Recolouring>,
}

impl Default for Exchange {
    fn default() -> Self {
        Self { from: [148; 3], to: [190, 40, 30], is_one_material: false, waiting: None }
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
    let mut bitmaps = cx.session.editor.unwrapping.bitmaps;
    let slider = Slider::new(&mut bitmaps, 1..=MOST_BITMAPS);
    if widgets::row(ui, "Bitmaps", |ui| ui.add(slider).accessible_name("Bitmaps to fill")).changed() {
        cx.with_editor(move |editor| editor.unwrapping.bitmaps = bitmaps);
    }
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
    ui.horizontal(|ui| {
        [actions::SHADE, actions::SHADE_FROM_MAPS].iter().for_each(|action| action.button(cx, ui, action.label))
    });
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
    let images = cx.state().robot.materials.iter().filter_map(|material| material.texture()?.image.as_ref());
    if images.map(|image| image.pixels().len()).sum::<usize>() > MOST_PIXELS_IN_A_FRAME {
        exchange.waiting = change.take().or(exchange.waiting);
    }
    if let Some(change) = change {
        cx.adjust(RECOLOUR, recolouring_edit(cx, only, change));
    } else if let Some(change) = exchange.waiting.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
        let edit = recolouring_edit(cx, only, change);
        cx.send(Command::EditSlowly(RECOLOUR.into(), Box::new(|draft, _| edit(draft))));
    }
}

const RECOLOUR: &str = "Recolour";

fn recolouring_edit(
    cx: &PanelContext,
    only: Option<MaterialId>,
    change: Recolouring,
) -> impl FnOnce(&mut Draft) -> Outcome + Send + use<> {
    let game = cx.session.games.shown.clone();
    move |draft| {
        let before = draft.robot.materials.clone();
        let left = recolour(&mut draft.robot, &game, only, change);
        if draft.robot.materials == before && !left.is_empty() {
            let names = listed(left.iter().map(|name| format!("\"{}\"", plain(name))));
            return Err(format!("The pictures of {names} are in the game's files. Find the game first.").into());
        }
        Ok(())
    }
}
