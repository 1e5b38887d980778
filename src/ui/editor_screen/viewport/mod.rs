//! The views of the robot.

mod bends;
mod density;
mod highlight;
mod last_operation;
mod looks;
pub mod overlay;
mod proposal;
pub mod references;
pub mod scene;

use eframe::egui::{self, Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2};

use self::scene::ViewportScene;
use crate::check::Misorder;
use crate::edit::tools::gizmo;
use crate::edit::{Item, Level};
use crate::render::Mode;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::view_state::{DrawerPage, Tab};

pub fn show(cx: &mut PanelContext, scene: &mut ViewportScene, ui: &mut Ui) {
    cx.view.cameras.lay_out(ui.max_rect(), cx.view.settings.four_views);
    cx.view.cameras.advance(ui.ctx());
    let pointer = cx.view.cameras.pointer(ui.input(|input| input.modifiers));
    let is_pointing = cx.view.cameras.is_hovered && cx.view.cameras.steering.is_none() && !cx.view.is_modal(cx.session);
    let grabbed = gizmo::grabbed(&overlay::handles(&cx.session.editor, cx.view.gizmo, &pointer.view), pointer.place)
        .filter(|_| is_pointing);
    let hovered = if is_pointing && grabbed.is_none() { cx.session.editor.hovered(&pointer) } else { None };
    scene::prepare(cx, scene, hovered);
    for index in cx.view.cameras.shown() {
        let rect = cx.view.cameras.slots[index].rect;
        let response = ui.interact(rect, ui.scope_id().with(index), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Canvas, true, overlay::view_name(&cx.view.cameras.slots[index].camera))
        });
        let painter = ui.painter_at(rect);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(scene::picture(cx, scene, index, ui.pixels_per_point()), rect, whole, Color32::WHITE);
        references::paint(cx, &mut scene.references, &painter, index);
        bends::label(cx, &scene.bends, &painter, index);
        overlay::over(cx, &painter, index, grabbed.filter(|_| index == cx.view.cameras.active));
        overlay::compass(cx, ui, index);
        if response.clicked() && cx.view.mode == Mode::Errors && cx.view.cameras.clicks_selected > 0 {
            explain_pixel(cx, &pointer);
        }
        if response.double_clicked() && cx.view.cameras.clicks_selected >= 2 {
            inspect_polygon(cx, &pointer);
        }
        if cx.view.cameras.allows_menu || response.context_menu_opened() {
            response.context_menu(|ui| context_menu(cx, ui));
        }
    }
    overlay::banner(cx, &ui.painter_at(cx.view.cameras.area));
    proposal::show(cx);
    last_operation::show(cx);
    if cx.view.cameras.is_hovered && cx.session.editor.tool().is_some_and(|tool| !tool.status().is_empty()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
}

/// Opens the Draw order page at the wrong pixel under the pointer, or at one close by, since they lie in thin bands.
fn explain_pixel(cx: &mut PanelContext, pointer: &crate::edit::tools::Pointer) {
    const REACH: i8 = 3;
    let Some(verdict) = cx.session.background_check.verdict().filter(|_| cx.session.verdict().is_some()) else {
        return;
    };
    let Some((program, _)) = &verdict.compiled else { return };
    let motions = cx.session.editor.motions();
    let mut offsets = Vec::from_iter((-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| [x, y])));
    offsets.sort_by_key(|[x, y]| x * x + y * y);
    let misorder = offsets.into_iter().find_map(|offset| {
        let ray = pointer.view.ray(pointer.place + glam::DVec2::from(offset.map(f64::from)));
        Misorder::along(&ray, pointer.view.camera.eye(), (program, &verdict.tree), &cx.state().robot, &motions)
    });
    if misorder.is_some() {
        cx.view.texturing.page = Some(DrawerPage::Order);
        cx.view.order.follow(Some(verdict));
        cx.view.order.plane = None;
    }
    cx.view.order.misorder = misorder;
}

fn inspect_polygon(cx: &mut PanelContext, pointer: &crate::edit::tools::Pointer) {
    if let Some(hit) = cx.session.editor.picker().cast(&pointer.view.ray(pointer.place), |_| true) {
        cx.select(move |state| state.select([Item::Polygon(hit.at, hit.polygon)]));
        cx.view.tab = Tab::Inspector;
    }
}

fn context_menu(cx: &mut PanelContext, ui: &mut Ui) {
    const COPIES: actions::Group = &[actions::DUPLICATE, actions::MIRROR_COPY, actions::RADIAL, actions::DELETE];
    let groups: &[actions::Group] = match cx.state().level {
        _ if cx.state().selection.is_empty() => &[actions::PRIMITIVES, actions::DRAWING, actions::FRAMING],
        _ if cx.session.editor.posed_joint().is_some() => &[actions::POSES, actions::POSING, actions::POSE_COPIES],
        _ if matches!(cx.state().selection.single(), Some(Item::Gun(..))) => &[actions::GUNS, &[actions::DELETE]],
        _ if !cx.state().selection.has_geometry() => &[actions::TRANSFORMS, actions::PLANES],
        Level::Point | Level::Edge => {
            &[actions::BEVELS, actions::CUTS, actions::EDGE_PATHS, actions::MENDING, &[actions::HULL], COPIES]
        }
        Level::Polygon => &[actions::PULLS, actions::BEVELS, actions::CUTS, actions::NORMALS, actions::MENDING, COPIES],
        Level::Chunk => {
            &[actions::SOLIDS, actions::BOOLEANS, actions::NORMALS, &[actions::NEW_SUBMODEL], actions::HIDING, COPIES]
        }
        Level::Submodel => &[actions::TREE, actions::PLANES, actions::HIDING, COPIES],
    };
    actions::menu(cx, ui, groups);
}
