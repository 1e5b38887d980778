//! The UV editor in the paint mode: one material's picture, to draw on.

use eframe::egui::{self, Color32, PointerButton, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo};
use glam::DVec2;

use super::uv_mapping::{UvMapping, background};
use crate::edit::tools::{Input, Pointer};
use crate::game::Shown;
use crate::geometry::polygon;
use crate::model::MaterialId;
use crate::report::plain;
use crate::ui::context::PanelContext;

/// More polygons than this get no outline.
const DRAWN: usize = 3000;

#[derive(Default)]
pub struct UvPainting {
    /// The texture coordinates at the middle of the view, and the width of one texture in screen points.
    camera: Option<(DVec2, f64)>,
    is_drawing: bool,
}

pub fn show(cx: &mut PanelContext, view: &mut UvPainting, ui: &mut Ui) {
    let robot = &cx.session.editor.state().robot;
    let textures: Vec<_> = robot.used_materials().filter(|(_, material)| material.texture().is_some()).collect();
    let active = &mut cx.view.texturing.active;
    let Some(&(material, shown)) = textures.iter().find(|it| it.0 == *active).or(textures.first()) else {
        ui.weak("The robot has no texture yet. Draw on the model, or unwrap it.");
        return;
    };
    egui::ComboBox::from_id_salt("painted material").selected_text(plain(&shown.name)).show_ui(ui, |ui| {
        textures.iter().for_each(|(id, material)| _ = ui.selectable_value(active, *id, plain(&material.name)));
    });
    let (rect, response) =
        ui.allocate_exact_size(ui.available_size().max(Vec2::splat(20.0)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "UV view"));
    let (centre, zoom) = view.camera.unwrap_or((DVec2::splat(0.5), f64::from(rect.size().min_elem()) * 0.94));
    let mut mapping = UvMapping { rect, centre, zoom };
    mapping.zoom_by_wheel(ui, &response);
    if response.dragged() && !view.is_drawing {
        mapping.centre = mapping.uv(rect.center() - response.drag_delta());
    }
    // Until the user moves it, the view follows the size of the panel.
    if (mapping.centre, mapping.zoom) != (centre, zoom) {
        view.camera = Some((mapping.centre, mapping.zoom));
    }

    let painter = ui.painter_at(rect);
    let looks = cx.session.materials.looks();
    let picture = looks.and_then(|looks| looks.modelled.get(material.index())).unwrap_or(&Shown::Unknown);
    background(&painter, mapping, cx.view.texturing.pictures.texture(ui.ctx(), picture), 255);
    let faces = robot.chunks().flat_map(|(.., chunk)| &chunk.polygons).filter(|face| face.material == material);
    for face in faces.take(DRAWN) {
        let stroke = Stroke::new(1.0, Color32::from_rgba_unmultiplied(90, 220, 255, 150));
        let line = |(from, to): (DVec2, DVec2)| Shape::line_segment([mapping.place(from), mapping.place(to)], stroke);
        painter.extend(polygon::edges(&face.corners).map(|(from, to)| line((from.uv, to.uv))));
    }
    draw(cx, view, ui, &response, mapping, material);
}

/// Hands the pointer to the paint tool.
fn draw(
    cx: &mut PanelContext,
    view: &mut UvPainting,
    ui: &Ui,
    response: &Response,
    mapping: UvMapping,
    material: MaterialId,
) {
    let (place, is_pressed, is_down, held) = ui.input(|input| {
        let pointer = &input.pointer;
        (pointer.latest_pos(), pointer.button_pressed(PointerButton::Primary), pointer.primary_down(), input.modifiers)
    });
    let Some(place) = place else { return };
    let mut inputs = Vec::new();
    // The panel's left edge belongs to the handle that resizes it.
    let is_inside = response.contains_pointer() && Rect::shrink(response.rect, 3.0).contains(place);
    if is_pressed && is_inside && !held.alt && !egui::Popup::is_any_open(ui.ctx()) {
        view.is_drawing = true;
        inputs.push(Input::Press);
    }
    if view.is_drawing {
        view.is_drawing = is_down;
        inputs.push(if is_down { Input::Move } else { Input::Release });
    }
    let pointer = Pointer { place: mapping.uv(place), ..cx.view.cameras.pointer(held) };
    for input in inputs {
        cx.with_editor(move |editor| editor.feed_on_texture(material, input, &pointer));
    }
    if is_pressed && is_inside {
        // A polygon that was given its own texels has moved to another material, and the view follows it.
        let before = cx.state().robot.clone();
        cx.afterwards(move |session, view| {
            let polygons = before.chunks().zip(session.state().robot.chunks());
            let mut pairs = polygons.flat_map(|(old, new)| old.2.polygons.iter().zip(&new.2.polygons));
            let moved = pairs.find(|(old, new)| old.material == material && new.material != material);
            view.texturing.active = moved.map_or(material, |(_, new)| new.material);
        });
    }
}
