//! The tab of materials: each as it was modelled, beside what an HXM and a POL will show.

use eframe::egui::{self, Align2, FontId, Rect, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::edit::{ChunkRef, Item, PaintSource, ops};
use crate::game::Shown;
use crate::model::{Look, Material, MaterialId, Rgb555, Texture};
use crate::report::{counted, plain};
use crate::session::{MaterialLooks, Purpose};
use crate::ui::context::PanelContext;
use crate::ui::view_state::DrawerPage;
use crate::ui::widgets::{self, theme};
use crate::ui::{actions, painting};

const SWATCH: f32 = 34.0;
const ROW: f32 = SWATCH + 6.0;
const LOOKS: [&str; 3] = ["Model", "HXM", "POL"];

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(looks) = cx.session.materials.looks() else { return ui.ctx().request_repaint() };
    ui.horizontal(|ui| {
        let (head, _) = ui.allocate_exact_size(vec2(3.0 * ROW, 22.0), Sense::hover());
        for (column, name) in LOOKS.into_iter().enumerate() {
            let place = pos2(head.left() + (column as f32 + 0.5) * ROW, head.bottom());
            ui.painter().text(place, Align2::CENTER_BOTTOM, name, FontId::proportional(11.0), theme::WEAK);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.menu_button("More", |ui| actions::menu(cx, ui, &[actions::MATERIAL_TOOLS]));
            ui.menu_button("New", |ui| actions::menu(cx, ui, &[actions::NEW_MATERIALS]));
        });
    });
    if looks.uses.is_empty() {
        ui.weak("The robot has no materials yet.");
    }
    for (index, material) in cx.session.editor.state().robot.materials.clone().iter().enumerate() {
        let id = MaterialId::at(index);
        ui.push_id(index, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let is_active = cx.view.texturing.active == id;
            theme::frame(if is_active { theme::CARD } else { theme::PANEL }, 0, 0).corner_radius(4).show(ui, |ui| {
                row(cx, ui, looks, id, material);
                if is_active {
                    theme::frame(theme::CARD, 6, 4).corner_radius(4).show(ui, |ui| details(cx, ui, id, material));
                }
            });
        });
        ui.add_space(-3.0);
    }
}

fn describe(material: &Material) -> String {
    match &material.look {
        Look::Flat(_) => "flat colour".into(),
        Look::Texture(Texture { image: Some(image), .. }) => format!("{}×{} image", image.width(), image.height()),
        Look::Texture(texture) if !texture.recolourings.is_empty() => "recoloured animation".into(),
        Look::Texture(Texture { bitmap: Some(name), .. }) if *name == material.name => "bitmap".into(),
        Look::Texture(Texture { bitmap: Some(name), .. }) => plain(name),
        Look::Texture(Texture { entry: Some(_), .. }) => "entry of the list".into(),
        Look::Texture(_) => "no picture".into(),
    }
}

fn row(cx: &mut PanelContext, ui: &mut Ui, looks: &MaterialLooks, id: MaterialId, material: &Material) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK | Sense::DRAG);
    let name = plain(&material.name);
    let uses = looks.uses.get(id.index()).copied().unwrap_or(0);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, cx.view.texturing.active == id, format!("Material {name}"))
    });
    if !ui.is_rect_visible(rect) {
        return;
    }
    let painter = ui.painter_at(rect);
    if response.hovered() {
        painter.rect_filled(rect, 4.0, theme::CONTROL);
    }
    // A texture that no polygon has takes no place in a POL's run.
    let in_pol = looks.pol.get(id.index()).filter(|shown| uses > 0 || matches!(shown, Shown::Colour(_)));
    let pictures = [looks.modelled.get(id.index()), looks.hxm.get(id.index()).and_then(Option::as_ref), in_pol];
    for (column, look) in pictures.into_iter().enumerate() {
        let swatch = Rect::from_min_size(rect.min + vec2(column as f32 * ROW + 3.0, 3.0), Vec2::splat(SWATCH));
        match look {
            Some(shown) => cx.view.texturing.pictures.paint(&painter, swatch, shown),
            None => _ = painter.rect_stroke(swatch, 2.0, (1.0, theme::CONTROL), StrokeKind::Inside),
        }
    }
    let remark =
        format!("{}, {}", describe(material), if uses == 0 { "unused".into() } else { counted(uses, "polygon") });
    for (text, y, size, colour) in [(&name, 3.0, 13.5, theme::TEXT), (&remark, 21.0, 11.5, theme::WEAK)] {
        painter.text(rect.min + vec2(3.0 * ROW + 6.0, y), Align2::LEFT_TOP, text, FontId::proportional(size), colour);
    }
    response.dnd_set_drag_payload(PaintSource::Material(id));
    if response.dnd_hover_payload::<PaintSource>().is_some_and(|source| !matches!(*source, PaintSource::Material(_))) {
        painter.rect_stroke(rect, 4.0, (2.0, theme::SELECTED), StrokeKind::Inside);
        response
            .dnd_release_payload::<PaintSource>()
            .into_iter()
            .for_each(|source| painting::replace_material(cx, id, &source));
    }
    if response.clicked() {
        cx.view.texturing.active = id;
        cx.view.texturing.source = Some(PaintSource::Material(id));
        if painting::has_brush(cx) {
            painting::start_brush(cx);
        }
    }
}

fn details(cx: &mut PanelContext, ui: &mut Ui, id: MaterialId, material: &Material) {
    ui.spacing_mut().button_padding.x = 6.0;
    if let Some(name) = widgets::row(ui, "Name", |ui| widgets::text(ui, "Material name", &material.name, false).1) {
        cx.edit("Rename material", move |draft| ops::rename_material(draft, id, &name));
    }
    widgets::row(ui, "Shows", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if let Look::Flat(colour) = material.look {
            let mut rgb = colour.to_srgb();
            if ui.color_edit_button_srgb(&mut rgb).accessible_name("Material colour").changed() {
                cx.adjust("Change colour", move |draft| {
                    ops::replace_look(draft, id, Look::Flat(Rgb555::from_srgb(rgb)))
                });
            }
        } else if ui.button("Colour…").on_hover_text("Replace its texture with a flat colour.").clicked() {
            cx.view.texturing.page = Some(DrawerPage::Colours);
            cx.view.texturing.replacing = Some(id);
        }
        if ui.button("Bitmap…").on_hover_text("Give it one of the game's bitmaps.").clicked() {
            cx.view.texturing.page = Some(DrawerPage::Bitmaps);
            cx.view.texturing.replacing = Some(id);
        }
        if ui.button("Image…").on_hover_text("Give it a PNG or JPEG of your own.").clicked() {
            cx.ask_for_path(Purpose::Image(Some(id)));
        }
    });
    ui.horizontal(|ui| {
        let mut emissive = material.emissive;
        if ui.checkbox(&mut emissive, "Emissive").on_hover_text("Stay bright in the dark.").changed() {
            cx.edit("Set emissive", move |draft| ops::set_emissive(draft, id, emissive));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let help = "Paint the selected polygons with it, or with none selected, take up the brush.";
            if ui.button("Paint with it").on_hover_text(help).clicked() {
                cx.view.texturing.replacing = None;
                painting::use_source(cx, PaintSource::Material(id));
            }
            if ui
                .button("Select all")
                .on_hover_text("Select the polygons that have it.")
                .accessible_name("Select its polygons")
                .clicked()
            {
                select_polygons(cx, id);
            }
        });
    });
}

fn select_polygons(cx: &mut PanelContext, material: MaterialId) {
    cx.select(move |state| {
        let with_it = |at: ChunkRef| {
            let faces = state.robot[at].numbered_polygons().filter(|(_, face)| face.material == material);
            faces.map(move |(id, _)| Item::Polygon(at, id))
        };
        state.select(state.shown().flat_map(with_it).collect::<Vec<_>>());
    });
}
