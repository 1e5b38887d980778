//! What is painted flat over a view: the gizmo, a tool's guides, the compass and captions.

use eframe::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};
use glam::DVec3;

use crate::edit::Editor;
use crate::edit::tools::gizmo::{self, Handle, HandleShape};
use crate::edit::tools::{Guides, Lock, TransformKind};
use crate::geometry::{Aspect, Camera, View};
use crate::ui::cameras::{CameraView, Cameras};
use crate::ui::context::PanelContext;
use crate::ui::widgets::theme;

pub fn view_name(camera: &Camera) -> String {
    match (camera.aspect(), camera.parallel) {
        (Some(aspect), true) => format!("{aspect:?}"),
        (None, true) => "Parallel".into(),
        (_, false) => "Perspective".into(),
    }
}

pub fn over(cx: &PanelContext, painter: &Painter, index: usize, grabbed: Option<Lock>) {
    let slot = &cx.view.cameras.slots[index];
    let pose = match &cx.session.editor.playback {
        Some(playback) => format!(", playing: {}", playback.pose(&cx.state().robot).map_or("debris", |it| it.name())),
        None => cx.session.editor.pose.map(|pose| format!(", {} pose", pose.name())).unwrap_or_default(),
    };
    let hidden = Some(cx.state().hidden.len()).filter(|&count| count > 0).map(|count| format!(", {count} hidden"));
    let caption = format!("{}{pose}{}", view_name(&slot.camera), hidden.unwrap_or_default());
    painter.text(slot.rect.min + vec2(10.0, 8.0), Align2::LEFT_TOP, caption, FontId::proportional(13.0), theme::WEAK);
    handles(&cx.session.editor, cx.view.gizmo, &slot.view())
        .iter()
        .for_each(|it| handle(painter, slot, it, grabbed == Some(it.lock)));
    if let Some(tool) = cx.session.editor.tool() {
        guides(painter, slot, &tool.guides(), index == cx.view.cameras.active);
    }
}

fn handle(painter: &Painter, slot: &CameraView, handle: &Handle, is_grabbed: bool) {
    let colour = match handle.lock {
        _ if is_grabbed => Color32::WHITE,
        Lock::Free => theme::WEAK,
        Lock::Axis(axis) | Lock::Plane(axis) => theme::AXES[axis],
    };
    let path: Vec<Pos2> = handle.path.iter().map(|&place| slot.to_window(place)).collect();
    let tip = path[1];
    let way = (path[1] - path[0]).normalized();
    if handle.form == HandleShape::Tile {
        painter.add(Shape::convex_polygon(path, colour.gamma_multiply(0.45), Stroke::new(1.0, colour)));
        return;
    }
    painter.line(path.clone(), Stroke::new(4.0, Color32::from_black_alpha(70)));
    painter.line(path, Stroke::new(2.2, colour));
    match handle.form {
        HandleShape::Arrow => {
            let base = tip - way * 7.0;
            let barb = way.rot90() * 5.5;
            painter.add(Shape::convex_polygon(vec![tip + way * 8.0, base - barb, base + barb], colour, Stroke::NONE));
        }
        HandleShape::Block => _ = painter.rect_filled(Rect::from_center_size(tip, vec2(10.0, 10.0)), 1.5, colour),
        HandleShape::Tile | HandleShape::Arc => {}
    }
}

fn guides(painter: &Painter, slot: &CameraView, guides: &Guides, is_active: bool) {
    let seen = |point: DVec3| slot.view().project(point).map(|place| slot.to_window(place));
    for &([from, to], axis) in &guides.lines {
        if let Some((from, to)) = seen(from).zip(seen(to)) {
            painter.line_segment([from, to], Stroke::new(1.5, axis.map_or(theme::SELECTED, |axis| theme::AXES[axis])));
        }
    }
    for dot in guides.dots.iter().filter_map(|&dot| seen(dot)) {
        painter.circle(dot, 4.0, Color32::WHITE, Stroke::new(1.5, theme::RULE));
    }
    if let Some([a, b]) = guides.marquee.filter(|_| is_active) {
        let rect = Rect::from_two_pos(slot.to_window(a), slot.to_window(b));
        painter.rect(
            rect,
            0.0,
            theme::NOTE.gamma_multiply(0.12),
            Stroke::new(1.0, theme::NOTE),
            egui::StrokeKind::Inside,
        );
    }
}

/// Three axes in the corner. A click on an end looks from there, and a drag orbits.
pub fn compass(cx: &mut PanelContext, ui: &Ui, index: usize) {
    if !Cameras::turns(index) {
        return;
    }
    let rect = cx.view.cameras.slots[index].compass();
    let camera = cx.view.cameras.slots[index].camera;
    let response = ui.interact(rect, ui.scope_id().with("compass"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Compass"));
    let painter = ui.painter();
    let centre = rect.center();
    if response.hovered() || response.dragged() {
        painter.circle_filled(centre, 40.0, Color32::from_white_alpha(14));
    }
    let mut ends = Aspect::ALL;
    ends.sort_by(|a, b| b.1.dot(camera.forward()).total_cmp(&a.1.dot(camera.forward())));
    let mut pointed = None;
    for (aspect, way) in ends {
        let axis = way.abs().max_position();
        let end = centre + vec2(way.dot(camera.right()) as f32, -way.dot(camera.up()) as f32) * 28.0;
        let is_pointed = response.hover_pos().is_some_and(|place| place.distance(end) <= 10.0);
        let colour = if is_pointed { Color32::WHITE } else { theme::AXES[axis] };
        pointed = is_pointed.then_some(aspect).or(pointed);
        if way[axis] > 0.0 {
            painter.line_segment([centre, end], Stroke::new(2.0, theme::AXES[axis]));
            painter.circle_filled(end, 8.5, colour);
            painter.text(end, Align2::CENTER_CENTER, ["X", "Y", "Z"][axis], FontId::monospace(11.0), Color32::BLACK);
        } else {
            painter.circle(end, 6.5, colour.gamma_multiply(0.2), Stroke::new(1.0, colour.gamma_multiply(0.7)));
        }
    }
    if response.drag_delta() != egui::Vec2::ZERO {
        cx.view.cameras.orbit_by_drag(response.drag_delta());
    } else if let Some(aspect) = pointed.filter(|_| response.clicked()) {
        cx.view.cameras.slots[index].face(aspect);
    }
    response.on_hover_text("Drag to orbit. Click an axis to look along it. The robot faces +Z.");
}

/// The banner over the views: the status of the tool in use, or why the views do not show what the mode asks for.
pub fn banner(cx: &PanelContext, painter: &Painter) {
    let is_compiled = cx.session.background_check.newest_order().is_some_and(|order| order.compiled.is_some());
    let text = match cx.session.editor.tool().map(|tool| tool.status()).filter(|status| !status.is_empty()) {
        Some(_) if cx.session.editor.is_proposing() => return,
        Some(status) => status,
        None if cx.session.facts.bounds.is_none() => {
            "Add a shape from the toolbar at the left, or press P and draw one.".into()
        }
        None if cx.view.mode.is_compiled() && !is_compiled => "Not compiled, so it is shown as modelled.".into(),
        None if cx.view.texturing.run_pictures(cx.session).is_some() => {
            "With the textures that a POL will show.".into()
        }
        None => return,
    };
    let galley = painter.layout_no_wrap(text, FontId::proportional(14.0), theme::TEXT);
    let rect = Rect::from_center_size(cx.view.cameras.area.center_top() + vec2(0.0, 24.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(12.0, 6.0)), 6.0, theme::BAR.gamma_multiply(0.92));
    painter.galley(rect.min, galley, theme::TEXT);
}

/// The gizmo's handles in a view, if it has any now. `preferred` is the kind of gizmo that the user has chosen.
pub fn handles(editor: &Editor, preferred: Option<TransformKind>, view: &View) -> Vec<Handle> {
    let is_free = editor.tool().is_none_or(|tool| tool.status().is_empty());
    let shown = editor.gizmo(preferred).filter(|_| is_free);
    shown.map_or_else(Vec::new, |(motion, centre)| gizmo::handles(motion, centre, view))
}
