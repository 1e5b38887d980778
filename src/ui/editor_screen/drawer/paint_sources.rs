//! The drawer's pages of bitmaps and colours, and dragging one of them onto the robot.

use eframe::egui::{
    self, Align2, Color32, DragAndDrop, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::find_game;
use crate::edit::{Item, PaintSource, ops};
use crate::game::{BitmapInfo, Shown};
use crate::model::{Look, Rgb555};
use crate::report::{counted, plain};
use crate::ui::context::PanelContext;
use crate::ui::painting;
use crate::ui::widgets::{self, theme};

const TILE: Vec2 = vec2(64.0, 79.0);
const GAP: f32 = 6.0;
const COLOUR_SIDE: f32 = 18.0;

pub struct SourceFields {
    query: String,
    colour: Color32,
}

impl Default for SourceFields {
    fn default() -> Self {
        Self { query: String::new(), colour: Color32::from_rgb(200, 70, 50) }
    }
}

/// Says what a click on a paint source does now.
fn advice(cx: &mut PanelContext, ui: &mut Ui) {
    let replaced = cx.view.texturing.replacing.and_then(|id| cx.state().robot.materials.get(id.index()));
    if let Some(name) = replaced.map(|material| plain(&material.name)) {
        ui.colored_label(theme::SELECTED, format!("Click one for \"{name}\"."));
        cx.view.texturing.replacing.take_if(|_| ui.button("Cancel").clicked());
        return;
    }

    let click = if cx.session.facts.materials.is_empty() || painting::has_brush(cx) {
        "for the brush"
    } else {
        "to paint the selection"
    };
    let text = format!("Click one {click}, or drag it onto a polygon or a material.");
    ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
}

/// A square picture at the top of a button of this size, to click or drag.
fn tile(cx: &mut PanelContext, ui: &mut Ui, size: Vec2, name: &str, source: PaintSource, shown: &Shown) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let picture = Rect::from_min_size(rect.min, Vec2::splat(size.x));
    let is_chosen = cx.view.texturing.source.as_ref() == Some(&source);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    cx.view.texturing.pictures.paint(ui.painter(), picture, shown);
    if is_chosen || response.hovered() {
        let colour = if is_chosen { theme::SELECTED } else { Color32::WHITE };
        ui.painter().rect_stroke(picture, 1.0, (2.0, colour), StrokeKind::Inside);
    }
    response.dnd_set_drag_payload(source.clone());
    if response.clicked() {
        painting::use_source(cx, source);
    }
    response
}

pub fn bitmaps(cx: &mut PanelContext, fields: &mut SourceFields, ui: &mut Ui) {
    let catalogue = cx.view.texturing.catalogue.clone();
    if catalogue.bitmaps.is_empty() {
        return find_game::show(cx, ui, "The game's bitmaps are shown here. Colours and your own images need no game.");
    }
    let query = fields.query.trim().to_lowercase();
    let found: Vec<&BitmapInfo> =
        catalogue.bitmaps.iter().filter(|it| it.name.to_lowercase().contains(&query)).collect();
    ui.horizontal(|ui| {
        let field = egui::TextEdit::singleline(&mut fields.query).hint_text("Search").desired_width(150.0);
        ui.add(field).accessible_name("Search bitmaps");
        ui.label(counted(found.len(), "bitmap"));
        advice(cx, ui);
    });
    ui.spacing_mut().item_spacing = vec2(GAP, 3.0);
    let columns = ((ui.available_width() - GAP) / (TILE.x + GAP)).max(1.0) as usize;
    let area = egui::ScrollArea::vertical().id_salt("bitmaps").auto_shrink(false);
    area.show_rows(ui, TILE.y, found.len().div_ceil(columns), |ui, rows| {
        for row in found.chunks(columns).take(rows.end).skip(rows.start) {
            ui.horizontal(|ui| row.iter().for_each(|info| bitmap(cx, ui, info)));
        }
    });
}

fn bitmap(cx: &mut PanelContext, ui: &mut Ui, info: &BitmapInfo) {
    let name = plain(&info.name);
    let source = PaintSource::Bitmap(info.name.clone());
    let shown = cx.session.games.shown.art.image(info.number).map_or(Shown::Unknown, Shown::Image);
    let is_used = source.material(&cx.state().robot).is_some();
    let response = tile(cx, ui, TILE, &name, source, &shown);
    let font = FontId::proportional(11.0);
    let colour = if is_used { theme::SELECTED } else { theme::WEAK };
    ui.painter().text(response.rect.center_bottom(), Align2::CENTER_BOTTOM, &name, font, colour);
    let unlit = if info.unlit { ", bright in the dark" } else { "" };
    let used = if is_used { ". The robot has it" } else { "" };
    response.on_hover_text(format!("{name}: bitmap {}{unlit}{used}.", info.number));
}

pub fn colours(cx: &mut PanelContext, fields: &mut SourceFields, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label("Flat colours get no light in the game.");
        advice(cx, ui);
    });
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| mixer(cx, fields, ui));
        ui.add_space(8.0);
        let catalogue = cx.view.texturing.catalogue.clone();
        ui.vertical(|ui| {
            if catalogue.colours.is_empty() {
                return find_game::show(cx, ui, "The game draws each as the nearest colour of its palette.");
            }
            egui::ScrollArea::vertical().id_salt("colours").auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                ui.spacing_mut().interact_size.y = COLOUR_SIDE;
                ui.horizontal_wrapped(|ui| {
                    for &(colour, shown) in &catalogue.colours {
                        let name = hex(shown);
                        let size = Vec2::splat(COLOUR_SIDE);
                        tile(cx, ui, size, &name, PaintSource::Colour(colour), &Shown::Colour(shown))
                            .on_hover_text(&name);
                    }
                });
            });
        });
    });
}

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// Any colour, beside what the palette makes of it.
fn mixer(cx: &mut PanelContext, fields: &mut SourceFields, ui: &mut Ui) {
    let [red, green, blue, _] = fields.colour.to_array();
    let mut rgb = [red, green, blue];
    widgets::row(ui, "Mix", |ui| {
        ui.spacing_mut().interact_size.x = TILE.x;
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Mix a colour");
    });
    fields.colour = Color32::from_rgb(rgb[0], rgb[1], rgb[2]);
    let colour = Rgb555::from_srgb(rgb);
    let shown = cx.session.games.shown.show_colour(colour);
    widgets::row(ui, "In game", |ui| {
        tile(cx, ui, Vec2::splat(TILE.x), "Mixed colour", PaintSource::Colour(colour), &Shown::Colour(shown))
            .on_hover_text(hex(shown));
    });
}

/// Draws a paint source that is being dragged, and previews it on the polygon under it, or on all the selection if that
/// polygon is in it. Letting go makes it an undo step.
pub fn show_dragged(cx: &mut PanelContext, ui: &Ui) {
    let Some((source, place)) = DragAndDrop::payload::<PaintSource>(ui.ctx()).zip(ui.ctx().pointer_latest_pos()) else {
        return;
    };
    let robot = &cx.state().robot;
    let shown = match source.look(robot) {
        Some(Look::Flat(colour)) => Shown::Colour(cx.session.games.shown.show_colour(colour)),
        Some(Look::Texture(texture)) => {
            let game = &cx.session.games.shown;
            let stock = game.bitmap_of(&texture).and_then(|number| game.art.image(number));
            texture.image.or(stock).map_or(Shown::Unknown, Shown::Image)
        }
        None => return,
    };
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("source")));
    cx.view.texturing.pictures.paint(&painter, Rect::from_min_size(place + vec2(12.0, 12.0), vec2(32.0, 32.0)), &shown);
    if ui.input(|input| input.pointer.delta() == Vec2::ZERO) {
        return;
    }
    let pointer = cx.view.cameras.pointer(egui::Modifiers::NONE);
    let is_over = cx.view.cameras.is_hovered;
    let Some(hit) = cx.session.editor.picker().cast(&pointer.view.ray(pointer.place), |_| is_over) else {
        return cx.with_editor(|editor| editor.document.cancel());
    };
    let face = Item::Polygon(hit.at, hit.polygon);
    cx.adjust("Paint", move |draft| match draft.selection.contains(face) {
        true => ops::paint_with(draft, &source),
        false => ops::paint_items(draft, &source, [face]),
    });
}
