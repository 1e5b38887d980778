//! The drawer's pages of bitmaps and colours, and dragging one of them onto the robot.

use eframe::egui::{
    self, Align2, Color32, DragAndDrop, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use crate::edit::{Item, PaintSource, ops};
use crate::game::{BitmapInfo, Shown};
use crate::model::{Look, Rgb555};
use crate::report::{counted, plain};
use crate::ui::app::App;
use crate::ui::{theme, widgets};

const TILE: Vec2 = vec2(64.0, 79.0);
const GAP: f32 = 6.0;
const COLOUR_SIDE: f32 = 18.0;

pub struct Choice {
    query: String,
    colour: Color32,
}

impl Default for Choice {
    fn default() -> Self {
        Self { query: String::new(), colour: Color32::from_rgb(200, 70, 50) }
    }
}

/// Says what a click on a paint source does now.
fn advice(app: &mut App, ui: &mut Ui) {
    let replaced = app.texturing.replacing.and_then(|id| app.state().robot.materials.get(id.index()));
    if let Some(name) = replaced.map(|material| plain(&material.name)) {
        ui.colored_label(theme::SELECTED, format!("Click one for \"{name}\"."));
        app.texturing.replacing.take_if(|_| ui.button("Cancel").clicked());
        return;
    }
    let has_brush = app.editor.tool().is_some_and(|tool| tool.source().is_some());
    let click = if app.facts.materials.is_empty() || has_brush { "for the brush" } else { "to paint the selection" };
    let text = format!("Click one {click}, or drag it onto a polygon or a material.");
    ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
}

/// A square picture at the top of a button of this size, to click or drag.
fn tile(app: &mut App, ui: &mut Ui, size: Vec2, name: &str, source: PaintSource, shown: &Shown) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let picture = Rect::from_min_size(rect.min, Vec2::splat(size.x));
    let is_chosen = app.texturing.source.as_ref() == Some(&source);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    app.texturing.pictures.paint(ui.painter(), picture, shown);
    if is_chosen || response.hovered() {
        let colour = if is_chosen { theme::SELECTED } else { Color32::WHITE };
        ui.painter().rect_stroke(picture, 1.0, (2.0, colour), StrokeKind::Inside);
    }
    response.dnd_set_drag_payload(source.clone());
    if response.clicked() {
        app.use_source(source);
    }
    response
}

pub fn bitmaps(app: &mut App, ui: &mut Ui) {
    let catalogue = app.texturing.looks.catalogue.clone();
    if catalogue.bitmaps.is_empty() {
        return super::invitation(
            app,
            ui,
            "The game's bitmaps are shown here. Colours and your own images need no game.",
        );
    }
    let query = app.texturing.sources.query.trim().to_lowercase();
    let found: Vec<&BitmapInfo> =
        catalogue.bitmaps.iter().filter(|it| it.name.to_lowercase().contains(&query)).collect();
    ui.horizontal(|ui| {
        let field =
            egui::TextEdit::singleline(&mut app.texturing.sources.query).hint_text("Search").desired_width(150.0);
        ui.add(field).accessible_name("Search bitmaps");
        ui.label(counted(found.len(), "bitmap"));
        advice(app, ui);
    });
    ui.spacing_mut().item_spacing = vec2(GAP, 3.0);
    let columns = ((ui.available_width() - GAP) / (TILE.x + GAP)).max(1.0) as usize;
    let area = egui::ScrollArea::vertical().id_salt("bitmaps").auto_shrink(false);
    area.show_rows(ui, TILE.y, found.len().div_ceil(columns), |ui, rows| {
        for row in found.chunks(columns).take(rows.end).skip(rows.start) {
            ui.horizontal(|ui| row.iter().for_each(|info| bitmap(app, ui, info)));
        }
    });
}

fn bitmap(app: &mut App, ui: &mut Ui, info: &BitmapInfo) {
    let name = plain(&info.name);
    let source = PaintSource::Bitmap(info.name.clone());
    let shown = app.session.games.shown.art.image(info.number).map_or(Shown::Unknown, Shown::Image);
    let is_used = source.material(&app.state().robot).is_some();
    let response = tile(app, ui, TILE, &name, source, &shown);
    let font = FontId::proportional(11.0);
    let colour = if is_used { theme::SELECTED } else { theme::WEAK };
    ui.painter().text(response.rect.center_bottom(), Align2::CENTER_BOTTOM, &name, font, colour);
    let unlit = if info.unlit { ", bright in the dark" } else { "" };
    let used = if is_used { ". The robot has it" } else { "" };
    response.on_hover_text(format!("{name}: bitmap {}{unlit}{used}.", info.number));
}

pub fn colours(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label("Flat colours get no light in the game.");
        advice(app, ui);
    });
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| mixer(app, ui));
        ui.add_space(8.0);
        let catalogue = app.texturing.looks.catalogue.clone();
        ui.vertical(|ui| {
            if catalogue.colours.is_empty() {
                return super::invitation(app, ui, "The game draws each as the nearest colour of its palette.");
            }
            egui::ScrollArea::vertical().id_salt("colours").auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                ui.spacing_mut().interact_size.y = COLOUR_SIDE;
                ui.horizontal_wrapped(|ui| {
                    for &(colour, shown) in &catalogue.colours {
                        let name = hex(shown);
                        let size = Vec2::splat(COLOUR_SIDE);
                        tile(app, ui, size, &name, PaintSource::Colour(colour), &Shown::Colour(shown))
                            .on_hover_text(&name);
                    }
                });
            });
        });
    });
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// Any colour, beside what the palette makes of it.
fn mixer(app: &mut App, ui: &mut Ui) {
    let [red, green, blue, _] = app.texturing.sources.colour.to_array();
    let mut rgb = [red, green, blue];
    widgets::row(ui, "Mix", |ui| {
        ui.spacing_mut().interact_size.x = TILE.x;
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Mix a colour");
    });
    app.texturing.sources.colour = Color32::from_rgb(rgb[0], rgb[1], rgb[2]);
    let colour = Rgb555::from_srgb(rgb);
    let shown = app.session.games.shown.show_colour(colour);
    widgets::row(ui, "In game", |ui| {
        tile(app, ui, Vec2::splat(TILE.x), "Mixed colour", PaintSource::Colour(colour), &Shown::Colour(shown))
            .on_hover_text(hex(shown));
    });
}

/// Draws a paint source that is being dragged, and previews it on the polygon under it, or on all the selection if that
/// polygon is in it. Letting go makes it an undo step.
pub fn carry(app: &mut App, ui: &Ui) {
    let Some((source, place)) = DragAndDrop::payload::<PaintSource>(ui.ctx()).zip(ui.ctx().pointer_latest_pos()) else {
        return;
    };
    let robot = &app.state().robot;
    let shown = match source.look(robot) {
        Some(Look::Flat(colour)) => Shown::Colour(app.session.games.shown.show_colour(colour)),
        Some(Look::Texture(texture)) => {
            let stock = app
                .session
                .games
                .shown
                .bitmap_of(&texture)
                .and_then(|number| app.session.games.shown.art.image(number));
            texture.image.or(stock).map_or(Shown::Unknown, Shown::Image)
        }
        None => return,
    };
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("source")));
    app.texturing.pictures.paint(&painter, Rect::from_min_size(place + vec2(12.0, 12.0), vec2(32.0, 32.0)), &shown);
    if ui.input(|input| input.pointer.delta() == Vec2::ZERO) {
        return;
    }
    let pointer = app.views.pointer(egui::Modifiers::NONE);
    let is_over = app.views.is_hovered;
    let Some(hit) = app.editor.picker().cast(&pointer.view.ray(pointer.place), |_| is_over) else {
        return app.editor.document.cancel();
    };
    let face = Item::Polygon(hit.at, hit.polygon);
    app.adjust("Paint", |draft| match draft.selection.contains(face) {
        true => ops::paint_with(draft, &source),
        false => ops::paint_items(draft, &source, [face]),
    });
}
