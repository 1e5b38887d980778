//! The views of the robot.

mod bends;
mod graphics;
mod highlight;
mod paint;
mod proposal;
pub mod references;
mod views;

use eframe::egui::{self, Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2};

pub use self::graphics::{Canvas, Graphics, Portrait};
pub use self::views::{ORBIT_RADIANS_PER_POINT, Steering, Views};
use super::app::App;
use super::sidebar::Tab;
use super::{actions, bars};
use crate::edit::tools::gizmo::{self, Handle};
use crate::edit::{Item, Level};
use crate::geometry::View;

/// The gizmo's handles in a view, if it has any now.
pub fn handles(app: &App, view: &View) -> Vec<Handle> {
    let is_free = app.editor.tool().is_none_or(|tool| tool.status().is_empty());
    let shown = app.editor.gizmo(app.gizmo).filter(|_| is_free);
    shown.map_or_else(Vec::new, |(motion, centre)| gizmo::handles(motion, centre, view))
}

pub fn show(app: &mut App, ui: &mut Ui) {
    app.views.lay_out(ui.max_rect(), app.settings.four_views);
    app.views.advance(ui.ctx());
    let pointer = app.views.pointer(ui.input(|input| input.modifiers));
    let is_pointing = app.views.is_hovered && app.views.steering.is_none() && app.dialog.is_none();
    let grabbed = gizmo::grabbed(&handles(app, &pointer.view), pointer.place).filter(|_| is_pointing);
    let hovered = if is_pointing && grabbed.is_none() { app.editor.hovered(&pointer) } else { None };
    graphics::prepare(app, hovered);
    for index in app.views.shown() {
        let rect = app.views.slots[index].rect;
        let response = ui.interact(rect, ui.scope_id().with(index), Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Canvas, true, paint::view_name(&app.views.slots[index].camera)));
        let painter = ui.painter_at(rect);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(graphics::picture(app, index, ui.pixels_per_point()), rect, whole, Color32::WHITE);
        references::paint(app, &painter, index);
        bends::label(app, &painter, index);
        paint::over(app, &painter, index, grabbed.filter(|_| index == app.views.active));
        paint::compass(app, ui, index);
        if response.double_clicked() && app.views.clicks_selected >= 2 {
            inspect_polygon(app, &pointer);
        }
        if app.views.allows_menu || response.context_menu_opened() {
            response.context_menu(|ui| context_menu(app, ui));
        }
    }
    paint::banner(app, &ui.painter_at(app.views.area));
    proposal::show(app);
    if app.views.is_hovered && app.editor.tool().is_some_and(|tool| !tool.status().is_empty()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
}

fn inspect_polygon(app: &mut App, pointer: &crate::edit::tools::Pointer) {
    if let Some(hit) = app.editor.picker().cast(&pointer.view.ray(pointer.place), |_| true) {
        app.select(|state| state.select([Item::Polygon(hit.at, hit.polygon)]));
        app.tab = Tab::Inspector;
    }
}

fn context_menu(app: &mut App, ui: &mut Ui) {
    const COPIES: actions::Group = &[actions::DUPLICATE, actions::MIRROR_COPY, actions::RADIAL, actions::DELETE];
    let groups: &[actions::Group] = match app.state().level {
        _ if app.state().selection.is_empty() => &[actions::PRIMITIVES, actions::DRAWING, actions::FRAMING],
        _ if app.editor.posed_joint().is_some() => &[actions::POSES, actions::POSING, actions::POSE_COPIES],
        _ if matches!(app.state().selection.single(), Some(Item::Gun(..))) => &[actions::GUNS, &[actions::DELETE]],
        _ if !app.state().selection.has_geometry() => &[actions::TRANSFORMS, actions::PLANES],
        Level::Point | Level::Edge => {
            &[actions::BEVELS, actions::CUTS, actions::RUNS, actions::MENDING, &[actions::HULL], COPIES]
        }
        Level::Polygon => &[actions::PULLS, actions::BEVELS, actions::CUTS, actions::NORMALS, actions::MENDING, COPIES],
        Level::Chunk => {
            &[actions::SOLIDS, actions::BOOLEANS, actions::NORMALS, &[actions::NEW_SUBMODEL], actions::HIDING, COPIES]
        }
        Level::Submodel => &[actions::TREE, actions::PLANES, actions::HIDING, COPIES],
    };
    bars::menu(app, ui, groups);
}
