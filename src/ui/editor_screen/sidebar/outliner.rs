//! The tree of submodels and their chunks. A row that is dropped on a submodel goes into it; a submodel that is
//! dropped between two rows takes that place in the numbering, which is the order of the cutting planes.

use eframe::egui::{self, Align, Align2, Color32, FontId, Layout, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use crate::edit::{ChunkRef, Item, Level, ops};
use crate::model::{SubmodelId, limits};
use crate::report::{counted, plain};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::icons::{self, Icon};
use crate::ui::widgets::{self, theme};

const ROW: f32 = 20.0;
const INDENT: f32 = 14.0;

/// The height that shows all of the robot's submodels, up to the engine's limit, and at least a few rows.
pub fn height_wanted(cx: &PanelContext) -> f32 {
    const HEADING: f32 = 42.0;
    HEADING + ROW * cx.state().robot.submodels.len().clamp(5, limits::SUBMODELS) as f32
}

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    ui.horizontal(|ui| {
        widgets::heading(ui, "Submodels");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            [actions::DELETE_SUBMODEL, actions::NEW_SUBMODEL].iter().for_each(|action| action.tool(cx, ui, ROW));
        });
    });
    let order = cx.state().robot.skeleton().tree_order();
    let chunks =
        |part: SubmodelId| if cx.view.expanded.contains(&part) { cx.state().robot[part].chunks.len() } else { 0 };
    let counts: Vec<usize> = order.iter().map(|&(part, _)| 1 + chunks(part)).collect();

    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, counts.iter().sum(), |ui, shown| {
        let mut first = 0;
        for (&(part, depth), &count) in order.iter().zip(&counts) {
            for row in shown.start.max(first)..shown.end.min(first + count) {
                match row - first {
                    0 => submodel(cx, ui, part, depth),
                    place => chunk(cx, ui, ChunkRef { part, chunk: crate::model::ChunkId::at(place - 1) }, depth + 1),
                }
            }
            first += count;
        }
    });
}

/// The background of a row, which selects `item` and can be dragged.
fn row(cx: &mut PanelContext, ui: &mut Ui, item: Item, name: &str) -> Response {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let response = ui.interact(rect, ui.scope_id().with(item), Sense::CLICK | Sense::DRAG);
    let is_selected = cx.state().selection.contains(item);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, name));
    let is_active = item == Item::Submodel(cx.state().active);
    let fills = [(is_selected, theme::ACCENT), (response.hovered(), theme::CONTROL), (is_active, theme::CARD)];
    ui.painter().rect_filled(
        rect,
        4.0,
        fills.into_iter().find(|fill| fill.0).map_or(Color32::TRANSPARENT, |fill| fill.1),
    );
    if response.clicked() && ui.input(|input| input.modifiers.shift || input.modifiers.command) {
        cx.select(move |state| state.toggle(item));
    } else if response.clicked() || response.secondary_clicked() && !is_selected {
        cx.select(move |state| state.select([item]));
    }
    response.dnd_set_drag_payload(item);
    response
}

/// A small button on a row, `x` from its left edge or, if negative, from its right.
fn mark(ui: &Ui, row: &Response, x: f32, icon: Icon, colour: Color32, name: &str) -> bool {
    let centre = if x < 0.0 { row.rect.right_center() } else { row.rect.left_center() } + vec2(x, 0.0);
    let response = ui.interact(Rect::from_center_size(centre, vec2(18.0, ROW)), row.id.with(x as i32), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    icon.paint(ui.painter(), centre, 13.0, if response.hovered() { Color32::WHITE } else { colour });
    response.on_hover_text(name).clicked()
}

/// Writes a name from `x` on, and a remark at the right.
fn write(ui: &Ui, row: Rect, x: f32, name: &str, remark: (&str, Color32), colour: Color32) {
    let end = row.right_center() - vec2(46.0, 0.0);
    let taken = ui.painter().text(end, Align2::RIGHT_CENTER, remark.0, FontId::proportional(11.5), remark.1);
    let painter = ui.painter().with_clip_rect(row.with_max_x(taken.left() - 6.0));
    painter.text(row.left_center() + vec2(x, 0.0), Align2::LEFT_CENTER, name, FontId::proportional(13.5), colour);
}

fn eye(
    cx: &mut PanelContext,
    ui: &Ui,
    row: &Response,
    name: &str,
    is_hidden: bool,
    chunks: impl FnOnce(&PanelContext) -> Vec<ChunkRef>,
) {
    let (icon, verb) = if is_hidden { (icons::EYE_SHUT, "Show") } else { (icons::EYE, "Hide") };
    if mark(ui, row, -13.0, icon, theme::WEAK, &format!("{verb} {name}")) {
        let chunks = chunks(cx);
        cx.select(move |state| state.set_hidden(&chunks, !is_hidden));
    }
}

fn submodel(cx: &mut PanelContext, ui: &mut Ui, id: SubmodelId, depth: usize) {
    let part = &cx.state().robot[id];
    let x = 10.0 + depth.min(8) as f32 * INDENT;
    let name = plain(&part.name);
    let chunks = part.chunks.len();
    let is_pinned = part.pinned_plane.is_some();
    let first = ChunkRef { part: id, chunk: Default::default() };
    let is_hidden = chunks > 0 && cx.state().hidden.range(first..).take_while(|at| at.part == id).count() == chunks;
    let response = row(cx, ui, Item::Submodel(id), &name);
    let rect = response.rect;
    let is_open = cx.view.expanded.contains(&id);
    let arrow = if is_open { icons::OPENED } else { icons::CLOSED };
    if chunks > 0
        && mark(ui, &response, x, arrow, theme::WEAK, &format!("Chunks of {name}"))
        && !cx.view.expanded.remove(&id)
    {
        cx.view.expanded.insert(id);
    }
    let badge = Rect::from_center_size(rect.left_center() + vec2(x + 19.0, 0.0), vec2(18.0, 16.0));
    let is_active = cx.state().active == id;
    ui.painter().rect_filled(badge, 3.0, if is_active { theme::SELECTED } else { theme::HOVER });
    let text_colour = if is_active { theme::RULE } else { theme::TEXT };
    ui.painter().text(badge.center(), Align2::CENTER_CENTER, id, FontId::proportional(11.5), text_colour);
    let colour = if is_hidden { theme::WEAK } else { theme::TEXT };
    write(ui, rect, x + 34.0, &name, (&counted(chunks, "chunk"), theme::WEAK), colour);
    let (icon, colour) = if is_pinned { (icons::PIN, theme::WARNING) } else { (icons::PLANE, theme::WEAK) };
    if id != SubmodelId::ROOT && mark(ui, &response, -33.0, icon, colour, &format!("Select the plane of {name}")) {
        cx.select(move |state| state.select([Item::Plane(id)]));
    }
    eye(cx, ui, &response, &name, is_hidden, |cx| ChunkRef::within(&cx.state().robot, id).collect());
    if response.double_clicked() {
        cx.view.renaming = Some((id, true));
    }
    rename(cx, ui, id, rect.with_min_x(rect.left() + x + 30.0));
    take_drop(cx, ui, &response, id);
    response.context_menu(|ui| actions::menu(cx, ui, &[actions::TREE, actions::PLANES]));
}

fn rename(cx: &mut PanelContext, ui: &mut Ui, id: SubmodelId, rect: Rect) {
    let Some((_, is_new)) = cx.view.renaming.filter(|renaming| renaming.0 == id) else { return };
    let mut ui = ui.new_child(egui::UiBuilder::new().id_salt("rename").max_rect(rect));
    let (response, name) = widgets::text(&mut ui, "New name", &cx.state().robot[id].name, is_new);
    cx.view.renaming = (is_new || response.has_focus()).then_some((id, false));
    if let Some(name) = name {
        cx.edit("Rename submodel", move |draft| ops::rename(draft, id, &name));
    }
}

fn take_drop(cx: &mut PanelContext, ui: &Ui, response: &Response, target: SubmodelId) {
    let dragged = response.dnd_hover_payload::<Item>().filter(|item| **item != Item::Submodel(target));
    let Some((item, pointer)) = dragged.map(|item| *item).zip(ui.ctx().pointer_interact_pos()) else { return };
    let rect = response.rect;
    let stroke = egui::Stroke::new(2.0, theme::SELECTED);
    let is_below = pointer.y > rect.center().y;
    let is_between = item.level() == Some(Level::Submodel) && (pointer.y - rect.center().y).abs() > ROW / 4.0;
    if is_between {
        ui.painter().hline(rect.x_range(), if is_below { rect.bottom() } else { rect.top() }, stroke);
    } else {
        ui.painter().rect_stroke(rect, 4.0, stroke, egui::StrokeKind::Inside);
    }
    match response.dnd_release_payload::<Item>().map(|_| item) {
        Some(Item::Submodel(part)) if is_between => {
            let number = target.index() + usize::from(is_below) - usize::from(part < target);
            cx.edit("Renumber", move |draft| ops::move_submodel(draft, part, number));
        }
        Some(Item::Submodel(part)) => cx.edit("Reparent", move |draft| ops::reparent(draft, part, target)),
        Some(Item::Chunk(at)) => cx.edit("Move chunks", move |draft| {
            let chunks = if draft.selection.contains(item) { draft.selection.chunks(&draft.robot) } else { vec![at] };
            ops::move_chunks(draft, &chunks, target)
        }),
        _ => {}
    }
}

fn chunk(cx: &mut PanelContext, ui: &mut Ui, at: ChunkRef, depth: usize) {
    let chunk = cx.state().robot[at].clone();
    let x = 15.0 + depth.min(9) as f32 * INDENT;
    let name = format!("Chunk {}", at.chunk);
    let is_hidden = cx.state().hidden.contains(&at);
    let full_name = format!("{name} of {}", plain(&cx.state().robot[at.part].name));
    let response = row(cx, ui, Item::Chunk(at), &full_name);
    let (shape, colour) = theme::shape(cx.session.facts.shape(&chunk));
    icons::BOX.paint(ui.painter(), response.rect.left_center() + vec2(x, 0.0), 13.0, colour);
    write(ui, response.rect, x + 15.0, &name, (shape, colour), if is_hidden { theme::WEAK } else { theme::TEXT });
    eye(cx, ui, &response, &full_name, is_hidden, |_| vec![at]);
    response.context_menu(|ui| actions::menu(cx, ui, &[&[actions::NEW_SUBMODEL, actions::DELETE], actions::SOLIDS]));
}
