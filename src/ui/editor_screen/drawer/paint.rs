//! The drawer's page of the paint mode: its tools, their settings and the palette.

use eframe::egui::{self, Color32, Role, Sense, Slider, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::find_game;
use super::paint_sources::hex;
use crate::edit::paint::{Brush, BrushKind};
use crate::edit::tools::Input;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

const SETTINGS_WIDTH: f32 = 250.0;
const COLOUR_SIDE: f32 = 17.0;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let mut brush = cx.session.editor.brush.clone();
    let mut is_chosen = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, name, key) in BrushKind::ALL {
            let button = egui::Button::selectable(brush.kind == kind && cx.view.texturing.is_painting, name);
            if ui.add(button).on_hover_text(format!("{} ({})", help(kind), key.to_ascii_uppercase())).clicked() {
                brush.kind = kind;
                is_chosen = true;
            }
        }
    });
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(SETTINGS_WIDTH);
            settings(cx, ui, &mut brush);
        });
        ui.vertical(|ui| palette(cx, ui, &mut brush));
    });
    if is_chosen || brush != cx.session.editor.brush {
        cx.view.texturing.start_painting();
        let pointer = cx.view.cameras.pointer(egui::Modifiers::NONE);
        cx.with_editor(move |editor| {
            editor.brush = brush;
            if editor.is_painting() {
                // A key that means nothing makes the tool show the decal again, where it was.
                editor.feed(Input::Key(' '), &pointer);
            } else {
                editor.show_pose(None);
            }
        });
    }
}

fn help(kind: BrushKind) -> &'static str {
    match kind {
        BrushKind::Pencil => "Paint with a hard edge.",
        BrushKind::Soft => "Paint less towards the edge.",
        BrushKind::Line => "Drag a straight line.",
        BrushKind::Fill => "Fill an area of one colour, or with Shift whole polygons.",
        BrushKind::Lighten => "Make what is there lighter.",
        BrushKind::Darken => "Make what is there darker.",
        BrushKind::Eraser => "Bring back what was there before any stroke.",
        BrushKind::CutOut => "Make holes.",
        BrushKind::Picker => "Take a colour from the robot.",
        BrushKind::Decal => "Stamp an image over the paint.",
    }
}

fn slider(ui: &mut Ui, name: &str, slider: Slider) {
    widgets::row(ui, name, |ui| ui.add(slider).accessible_name(format!("Brush {}", name.to_lowercase())));
}

fn settings(cx: &mut PanelContext, ui: &mut Ui, brush: &mut Brush) {
    if brush.kind == BrushKind::Decal {
        widgets::row(ui, "Image", |ui| actions::DECAL.button(cx, ui, "Choose…"));
        let widest = (cx.state().robot.bounds().radius() * 2.0).max(1.0);
        let width = Slider::new(&mut brush.decal_width, widest / 100.0..=widest).logarithmic(true);
        slider(ui, "Width", width.clamping(egui::SliderClamping::Edits));
        slider(ui, "Turn", Slider::new(&mut brush.decal_degrees, 0.0..=360.0).suffix("°"));
    } else {
        widgets::row(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut brush.colour).accessible_name("Brush colour"));
        let [smallest, largest] = Brush::SIZES;
        slider(ui, "Size", Slider::new(&mut brush.size, smallest..=largest).integer());
        let has_strength = matches!(brush.kind, BrushKind::Soft | BrushKind::Lighten | BrushKind::Darken);
        ui.add_enabled_ui(has_strength, |ui| slider(ui, "Strength", Slider::new(&mut brush.strength, 0.05..=1.0)));
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut brush.glows, "Glows").on_hover_text("The paint stays bright in the dark. (G)");
        ui.checkbox(&mut brush.paints_tile, "Paint the tile")
            .on_hover_text("Paint shared texels as they are, so that the stroke shows wherever they repeat.");
    });
}

fn palette(cx: &mut PanelContext, ui: &mut Ui, brush: &mut Brush) {
    let catalogue = cx.view.texturing.catalogue.clone();
    if catalogue.colours.is_empty() {
        return find_game::show(cx, ui, "With the game, paint is kept to the level's palette.");
    }
    egui::ScrollArea::vertical().id_salt("palette").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
        ui.spacing_mut().interact_size.y = COLOUR_SIDE;
        ui.horizontal_wrapped(|ui| {
            for &(_, colour) in &catalogue.colours {
                let (rect, response) = ui.allocate_exact_size(Vec2::splat(COLOUR_SIDE), Sense::CLICK);
                response.widget_info(|| WidgetInfo::selected(Role::Button, true, brush.colour == colour, hex(colour)));
                ui.painter().rect_filled(rect, 0.0, Color32::from_rgb(colour[0], colour[1], colour[2]));
                if brush.colour == colour {
                    ui.painter().rect_stroke(rect, 0.0, (3.5, theme::RULE), StrokeKind::Inside);
                    ui.painter().rect_stroke(rect, 0.0, (2.0, Color32::WHITE), StrokeKind::Inside);
                }
                if response.clicked() {
                    brush.colour = colour;
                }
            }
        });
    });
}
