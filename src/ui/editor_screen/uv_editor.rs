//! The UV editor: the selected polygons over their repeating texture.

use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use glam::{DAffine2, DVec2, dvec2};

use super::uv_mapping::{TEXELS, UvMapping, background};
use crate::edit::{Selection, UvDrag, UvGrip, UvLayout, ops};
use crate::game::Shown;
use crate::geometry::tolerance::UV_SEAM;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

/// More polygons than this are not drawn, though they are edited.
const DRAWN: usize = 3000;

#[derive(Default)]
pub struct UvView {
    /// The texture coordinates at the middle of the view, and the width of one texture in screen points. None until a
    /// selection is framed.
    camera: Option<(DVec2, f64)>,
    selection: Selection,
    /// The layout that the camera was last checked against.
    framed: Option<Arc<UvLayout>>,
    drag: Option<UvDrag>,
}

pub fn show(cx: &mut PanelContext, view: &mut UvView, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
        ui.spacing_mut().button_padding.x = 6.0;
        actions::UV_MOTIONS.iter().for_each(|action| action.tool(cx, ui, 24.0));
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 3.0;
        let names = ["Fit", "Planar", "Box", "Wrap", "Snap"];
        actions::UV_LAYOUTS.iter().zip(names).for_each(|(action, name)| action.button(cx, ui, name));
    });
    let committed = cx.view.texturing.layout.clone();
    let previewed =
        cx.session.editor.document.is_previewing().then(|| UvLayout::of(cx.session.editor.state()).ok().map(Arc::new));
    let layout = previewed.unwrap_or(committed.clone());
    let size = ui.available_size() - vec2(0.0, 27.0);
    let (rect, response) = ui.allocate_exact_size(size.max(Vec2::splat(20.0)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "UV view"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0.0, theme::RULE);
    let Some((committed, layout)) = committed.zip(layout) else {
        let text = "Select polygons that have a texture.";
        painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(13.5), theme::WEAK);
        return;
    };
    cx.view.texturing.points_at_uvs = response.hovered() || response.dragged();
    let mapping = update_camera(cx, view, ui, &response, &committed);
    let shown = cx
        .session
        .materials
        .looks()
        .and_then(|looks| looks.modelled.get(layout.material.index()))
        .unwrap_or(&Shown::Unknown);
    background(&painter, mapping, cx.view.texturing.pictures.texture(ui.ctx(), shown), 190);
    let grip = drag(cx, view, ui, &response, mapping, &committed);
    outlines(&painter, mapping, &layout, grip);
    ui.horizontal(|ui| numbers(cx, ui, &committed));
}

/// Frames a new selection, or one that an edit moved out of view, and zooms by the wheel.
fn update_camera(
    cx: &PanelContext,
    view: &mut UvView,
    ui: &Ui,
    response: &Response,
    layout: &Arc<UvLayout>,
) -> UvMapping {
    let rect = response.rect;
    let selection = &cx.session.editor.document.committed().selection;
    let room = dvec2((rect.width() - 70.0).max(20.0).into(), (rect.height() - 100.0).max(20.0).into());
    let framing = (layout.centre(), (room / layout.size().max(DVec2::splat(1.15))).min_element());
    let (centre, zoom) = view.camera.unwrap_or(framing);
    let mut mapping = UvMapping { rect, centre, zoom };
    let is_changed = view.framed.replace(layout.clone()).is_none_or(|old| !Arc::ptr_eq(&old, layout));
    let is_lost = is_changed
        && view.drag.is_none()
        && !rect.contains_rect(Rect::from_min_max(mapping.place(layout.min), mapping.place(layout.max)));
    if is_lost || is_changed && view.selection != *selection || response.double_clicked() {
        (mapping.centre, mapping.zoom) = framing;
        view.selection = selection.clone();
    }
    mapping.zoom_by_wheel(ui, response);
    if response.dragged() && view.drag.is_none() && !response.drag_started() {
        mapping.centre = mapping.uv(rect.center() - response.drag_delta());
    }
    view.camera = Some((mapping.centre, mapping.zoom));
    mapping
}

/// Previews the drag. Returns the handle that is being dragged, or else the one under the pointer.
fn drag(
    cx: &mut PanelContext,
    view: &mut UvView,
    ui: &Ui,
    response: &Response,
    mapping: UvMapping,
    layout: &UvLayout,
) -> Option<UvGrip> {
    let (origin, moved, held) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.delta() != Vec2::ZERO, input.modifiers));
    if response.drag_started_by(PointerButton::Primary) {
        let from = origin.map(|place| mapping.uv(place));
        view.drag = from.and_then(|from| Some(UvDrag { grip: layout.grip_at(from, mapping.zoom)?, from }));
    }
    let Some((drag, place)) = view.drag.zip(response.interact_pointer_pos()) else {
        view.drag = None;
        let grip = response.hover_pos().and_then(|place| layout.grip_at(mapping.uv(place), mapping.zoom));
        grip.inspect(|&grip| {
            ui.ctx().set_cursor_icon(if grip == UvGrip::Faces { CursorIcon::Move } else { CursorIcon::Grab })
        });
        return grip;
    };
    if moved && (response.dragged() || cx.session.editor.document.is_previewing()) {
        let snap = cx.view.settings.snapping.grid != held.command;
        cx.adjust(drag.name(), move |draft| drag.apply(draft, mapping.uv(place), snap));
    }
    Some(drag.grip)
}

fn outlines(painter: &Painter, mapping: UvMapping, layout: &UvLayout, grip: Option<UvGrip>) {
    let faces: Vec<Vec<Pos2>> =
        layout.faces.iter().take(DRAWN).map(|face| face.iter().map(|&uv| mapping.place(uv)).collect()).collect();
    for stroke in [Stroke::new(3.5, theme::RULE), Stroke::new(1.5, Color32::WHITE)] {
        let edges = faces.iter().flat_map(|face| crate::geometry::polygon::edges(face));
        painter.extend(edges.map(|(from, to)| Shape::line_segment([from, to], stroke)));
    }
    let rim = Stroke::new(1.5, theme::RULE);
    faces.iter().flatten().for_each(|&corner| _ = painter.circle(corner, 3.5, theme::SELECTED, rim));
    let handles = layout.handles(mapping.zoom);
    let frame = handles.iter().filter(|handle| handle.0 != UvGrip::Turn).map(|handle| mapping.place(handle.1));
    painter.rect_stroke(
        Rect::from_points(&frame.collect::<Vec<_>>()),
        0.0,
        (1.0, Color32::from_white_alpha(110)),
        StrokeKind::Middle,
    );
    for (handle, uv) in handles {
        let place = mapping.place(uv);
        let fill = if grip == Some(handle) { Color32::WHITE } else { theme::NOTE };
        match handle {
            UvGrip::Turn => painter.circle(place, 5.5, fill, rim),
            _ => painter.rect(Rect::from_center_size(place, Vec2::splat(8.0)), 1.0, fill, rim, StrokeKind::Outside),
        };
    }
    if !layout.has_area() {
        let place = mapping.rect.center_top() + vec2(0.0, 16.0);
        let text = "They cover no area. Planar or Box spreads them out.";
        let galley = painter.layout_no_wrap(text.into(), FontId::proportional(12.5), theme::TEXT);
        let plate = Rect::from_center_size(place, galley.size());
        painter.rect_filled(plate.expand(5.0), 4.0, theme::BAR);
        painter.galley(plate.min, galley, theme::TEXT);
    }
}

/// The box round the polygons, in texels.
fn numbers(cx: &mut PanelContext, ui: &mut Ui, layout: &UvLayout) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = ((ui.available_width() - 76.0) / 4.0).clamp(30.0, 80.0);
    let pair = |ui: &mut Ui, name: &str, value: DVec2| {
        ui.weak(name).on_hover_text("In texels: a bitmap is 64 wide.");
        let field = |axis: usize| {
            widgets::number(
                ui,
                &format!("{name} {}", ["U", "V"][axis]),
                (value[axis] * TEXELS * 10.0).round() / 10.0,
                width,
                0.25,
            )
        };
        let [u, v] = [0, 1].map(field).map(|texels| texels.map(|texels| texels / TEXELS));
        u.or(v).map(|_| dvec2(u.unwrap_or(value.x), v.unwrap_or(value.y)))
    };
    if let Some(to) = pair(ui, "At", layout.min) {
        let from = layout.min;
        cx.adjust("Move UVs", move |draft| ops::map_uvs(draft, |uv| uv + to - from));
    }
    if let Some(to) = pair(ui, "Span", layout.size()).filter(|to| to.min_element() > 0.0) {
        let factor = DVec2::select(layout.size().cmpgt(DVec2::splat(UV_SEAM)), to / layout.size(), DVec2::ONE);
        let motion = DAffine2::from_translation(layout.min)
            * DAffine2::from_scale(factor)
            * DAffine2::from_translation(-layout.min);
        cx.adjust("Scale UVs", move |draft| ops::map_uvs(draft, |uv| motion.transform_point2(uv)));
    }
}
