//! The Polymodel Texture List as a strip of pictures, with the robot's run as a window that slides along it.

use std::collections::BTreeSet;
use std::ops::Range;

use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Painter, Rect, RichText, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

use super::find_game;
use crate::edit::{PaintSource, ops};
use crate::game::{ListEntry, Shown};
use crate::report::{counted, listed, plain};
use crate::session::MaterialLooks;
use crate::ui::actions;
use crate::ui::catalogue::Catalogue;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

/// The least and the greatest width of an entry, and the height of all that is not the strip.
const CELL: (f32, f32) = (54.0, 96.0);
const REST: f32 = 68.0;
/// The robot's own textures are drawn above the entries' pictures, and the entries' numbers and users below them.
const ABOVE: f32 = 28.0;
const BELOW: f32 = 30.0;
const EDGE_SCROLL_CELLS_PER_SECOND: f32 = 12.0;

#[derive(Default)]
pub struct Strip {
    /// The width of an entry, which follows the height of the drawer.
    cell: f32,
    /// How many entries are scrolled out of view to the left.
    scroll: f32,
    /// Where the run started when it was last drawn.
    first: Option<usize>,
    /// During a drag, the distance from the start of the run to the pointer, in entries.
    held: Option<f32>,
}

/// Previews the run starting at another entry.
fn slide_run(cx: &mut PanelContext, first: f32) {
    let materials = &cx.session.materials;
    let Some((looks, robot)) = materials.looks().zip(materials.robot_with_run(&cx.session.editor.document)) else {
        return;
    };
    let first = (first.round() as usize).min(cx.view.texturing.catalogue.list.len().saturating_sub(looks.list.count()));
    if looks.first != first {
        let robot = robot.clone();
        cx.adjust("Slide run", move |draft| ops::slide_run(draft, &robot, first));
    }
}

pub fn show(cx: &mut PanelContext, strip: &mut Strip, ui: &mut Ui) {
    let catalogue = cx.view.texturing.catalogue.clone();
    let looks = cx.session.materials.looks();
    let Some(looks) = looks.filter(|_| catalogue.has_list()) else {
        return find_game::show(cx, ui, "A POL shows a run of the game's Polymodel Texture List, which is shown here.");
    };
    let run = looks.first..looks.first + looks.list.count();
    strip.cell = (ui.available_height() - REST - ABOVE - BELOW).floor().clamp(CELL.0, CELL.1);
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.horizontal(|ui| controls(cx, ui, &catalogue, &run));
    overview(strip, ui, &catalogue, &run);
    entries(cx, strip, ui, &catalogue, looks, &run);
    let (text, colour) = match &looks.differences {
        _ if run.is_empty() => ("The robot has no textures, and so no run.", theme::WEAK),
        Some(problem) => (problem.message.as_str(), theme::WARNING),
        None if looks.list.iter().any(|(id, _)| looks.modelled.get(id.index()) == Some(&Shown::Unknown)) => {
            ("A texture that has no picture shows whatever its entry holds.", theme::WEAK)
        }
        None => ("A POL shows every texture as it was modelled.", theme::GOOD),
    };
    ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate());
}

fn controls(cx: &mut PanelContext, ui: &mut Ui, catalogue: &Catalogue, run: &Range<usize>) {
    ui.weak("First");
    let field = |ui: &mut Ui| widgets::number(ui, "First texture", run.start as f64, 52.0, 0.1);
    if let Some(first) = ui.add_enabled_ui(!run.is_empty(), field).inner {
        slide_run(cx, first as f32);
    }
    ui.weak("Count");
    ui.label(run.len().to_string());
    ui.separator();
    if cx.session.editor.state().robot.pinned_run {
        ui.colored_label(theme::SELECTED, "Slid by hand");
        actions::UNPIN_RUN.button(cx, ui, "Choose it for me");
    } else {
        ui.label("Chosen for you. Drag the frame, or drop a material on an entry.");
    }
    let entries = catalogue.list.iter().take(run.end).skip(run.start).flatten();
    if let Some(users) = users(entries) {
        ui.add(egui::Label::new(RichText::new(format!("Shared with {users}.")).weak()).truncate());
    }
}

/// Who uses some entries: robots, or else other models, and the ships.
fn users<'a>(entries: impl Iterator<Item = &'a ListEntry> + Clone) -> Option<String> {
    let robots: BTreeSet<usize> = entries.clone().flat_map(|entry| entry.robots.iter().copied()).collect();
    let others = entries.clone().filter(|entry| entry.robots.is_empty());
    let models: BTreeSet<usize> = others.flat_map(|entry| entry.models.iter().copied()).collect();
    let named = |noun: &str, numbers: BTreeSet<usize>| {
        (!numbers.is_empty()).then(|| format!("{noun}{} {}", if numbers.len() > 1 { "s" } else { "" }, listed(numbers)))
    };
    let ships = entries.clone().any(|entry| entry.ship_colour).then(|| "ship colours".into());
    let all: Vec<String> = [named("robot", robots), named("model", models), ships].into_iter().flatten().collect();
    (!all.is_empty()).then(|| all.join("; "))
}

/// The whole list in one bar, with the run and the visible part marked. It works as a scroll bar.
fn overview(strip: &mut Strip, ui: &mut Ui, catalogue: &Catalogue, run: &Range<usize>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::CLICK | Sense::DRAG);

    let visible = rect.width() / strip.cell;
    let length = (catalogue.list.len().max(run.end) as f32).max(visible);
    if let Some(place) = response.interact_pointer_pos() {
        strip.scroll = (place.x - rect.left()) / rect.width() * length - visible / 2.0;
    }
    let is_visible = strip.scroll <= run.start as f32 && run.end as f32 <= strip.scroll + visible;
    if strip.first.replace(run.start) != Some(run.start) && strip.held.is_none() && !is_visible {
        strip.scroll = run.start as f32 - ((visible - run.len() as f32) / 2.0).max(0.5);
    }
    strip.scroll = strip.scroll.min(length - visible).max(0.0);
    let part = |from: f32, to: f32| {
        Rect::from_x_y_ranges(
            rect.x_range().min + from / length * rect.width()..=rect.left() + to / length * rect.width(),
            rect.y_range(),
        )
    };
    ui.painter().rect_filled(rect, 3.0, theme::RULE);
    ui.painter().rect_filled(part(strip.scroll, strip.scroll + visible), 3.0, theme::HOVER);
    ui.painter().rect_filled(part(run.start as f32, run.end as f32).shrink2(vec2(0.0, 2.0)), 1.0, theme::SELECTED);
    response.on_hover_text(format!(
        "All {}. Drag here, or turn the wheel, to look along them.",
        counted(catalogue.list.len(), "place")
    ));
}

/// Where the entries lie in the window.
#[derive(Clone, Copy)]
struct StripLayout {
    rect: Rect,
    cell: f32,
    scroll: f32,
}

impl StripLayout {
    fn entry_at(&self, x: f32) -> f32 {
        self.scroll + (x - self.rect.left()) / self.cell
    }

    fn columns(&self, entries: Range<usize>) -> Rect {
        let x = |entry: usize| self.rect.left() + (entry as f32 - self.scroll) * self.cell;
        Rect::from_x_y_ranges(x(entries.start)..=x(entries.end), self.rect.y_range())
    }

    fn picture(&self, entry: usize) -> Rect {
        Rect::from_min_size(self.columns(entry..entry).min + vec2(0.0, ABOVE), Vec2::splat(self.cell)).shrink(2.0)
    }
}

fn entries(
    cx: &mut PanelContext,
    strip: &mut Strip,
    ui: &mut Ui,
    catalogue: &Catalogue,
    looks: &MaterialLooks,
    run: &Range<usize>,
) {
    let Strip { cell, scroll, .. } = *strip;
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ABOVE + cell + BELOW), Sense::CLICK | Sense::DRAG);
    let painter = ui.painter_at(rect);
    let strip_layout = StripLayout { rect, cell, scroll };
    let window = strip_layout.columns(run.clone()).with_max_y(rect.top() + ABOVE + cell + 1.0);
    painter.rect_filled(window, 4.0, theme::SELECTED.gamma_multiply(0.2));
    let end = (strip_layout.entry_at(rect.right()).ceil() as usize).min(catalogue.list.len().max(run.end));
    let visible = scroll as usize..end;
    for entry in visible.clone() {
        let here = looks.list.iter().filter(|&(_, offset)| run.start + usize::from(offset) == entry);
        let wanted: Vec<&Shown> = here.filter_map(|(id, _)| looks.modelled.get(id.index())).collect();
        draw_entry(cx, &painter, strip_layout.picture(entry), entry, &wanted);
    }
    draw_users(&painter, strip_layout, catalogue, visible);
    if !run.is_empty() {
        painter.rect_stroke(window, 4.0, (2.0, theme::SELECTED), StrokeKind::Inside);
        let frame = ui.interact(window.intersect(rect), response.id.with("run"), Sense::hover());
        frame.widget_info(|| WidgetInfo::labeled(Role::Button, true, "The run"));
    }
    handle_pointer(cx, strip, ui, &response, strip_layout, run);
    let under = ui.ctx().pointer_latest_pos().map(|place| strip_layout.entry_at(place.x) as usize);
    let Some(entry) = under.and_then(|entry| catalogue.list.get(entry)?.as_ref()) else { return };
    if let Some(&PaintSource::Material(id)) = response.dnd_hover_payload::<PaintSource>().as_deref() {
        painter.rect_stroke(strip_layout.picture(entry.entry), 1.0, (2.0, Color32::WHITE), StrokeKind::Outside);
        if let Some(planned) = response
            .dnd_release_payload::<PaintSource>()
            .and_then(|_| cx.session.materials.robot_with_run(&cx.session.editor.document).cloned())
        {
            let entry = entry.entry;
            cx.edit("Place in run", move |draft| ops::place_in_run(draft, &planned, id, entry));
        }
    }
    if response.hovered() {
        let name = plain(&cx.session.games.shown.name_at(entry.entry).unwrap_or("no bitmap".into()));
        let users = users(std::iter::once(entry)).unwrap_or("nothing".into());
        response.on_hover_text_at_pointer(format!("Entry {}: {name}. Used by {users}.", entry.entry));
    }
}

/// An entry's bitmap, with its number below it and the materials that take it above.
fn draw_entry(cx: &mut PanelContext, painter: &Painter, picture: Rect, entry: usize, wanted: &[&Shown]) {
    match cx.session.games.shown.tables.bitmap_at(entry).and_then(|number| cx.session.games.shown.art.image(number)) {
        Some(image) => cx.view.texturing.pictures.paint(painter, picture, &Shown::Image(image)),
        None => _ = painter.rect_filled(picture, 2.0, theme::RULE),
    }
    let step = (ABOVE - 4.0).min(picture.width() / wanted.len() as f32);
    for (place, shown) in wanted.iter().enumerate() {
        let offset = vec2((place as f32 + 0.5 - wanted.len() as f32 / 2.0) * step, -ABOVE / 2.0);
        let swatch = Rect::from_center_size(picture.center_top() + offset, Vec2::splat(step - 2.0));
        cx.view.texturing.pictures.paint(painter, swatch, shown);
    }
    let colour = if wanted.is_empty() { theme::WEAK } else { Color32::WHITE };
    let font = FontId::proportional(10.5);
    painter.text(picture.center_bottom() + vec2(0.0, 3.0), Align2::CENTER_TOP, entry, font, colour);
}

/// A band under each stretch of entries that have the same users.
fn draw_users(painter: &Painter, strip_layout: StripLayout, catalogue: &Catalogue, visible: Range<usize>) {
    let entries = catalogue.list.iter().take(visible.end).skip(visible.start);
    let all: Vec<_> = entries.map(|entry| users(entry.iter())).collect();
    let mut start = visible.start;
    for stretch in all.chunk_by(|a, b| a == b) {
        let band = strip_layout.columns(start..start + stretch.len()).with_min_y(strip_layout.rect.bottom() - 15.0);
        let band = band.shrink2(vec2(2.0, 0.0)).intersect(strip_layout.rect);
        if let Some(users) = &stretch[0] {
            painter.rect_filled(band, 3.0, if users.starts_with("robot") { theme::ACCENT } else { theme::CONTROL });
            let place = band.left_center() + vec2(4.0, 0.0);
            let font = FontId::proportional(10.5);
            painter.with_clip_rect(band).text(place, Align2::LEFT_CENTER, users, font, theme::TEXT);
        }
        start += stretch.len();
    }
}

/// Scrolls by the wheel, and slides the run by a drag. A drag that starts outside the run first moves the run there.
fn handle_pointer(
    cx: &mut PanelContext,
    strip: &mut Strip,
    ui: &Ui,
    response: &egui::Response,
    strip_layout: StripLayout,
    run: &Range<usize>,
) {
    let rect = response.rect;
    if response.hovered() {
        strip.scroll -= ui.input(|input| input.smooth_scroll_delta()).dot(Vec2::splat(1.0)) / strip_layout.cell;
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
    let Some(place) =
        response.interact_pointer_pos().filter(|_| !run.is_empty() && (response.dragged() || response.clicked()))
    else {
        strip.held = None;
        return;
    };
    let entry_at = |x: f32| strip_layout.entry_at(x);
    let now = entry_at(place.x);
    let origin = entry_at(ui.input(|input| input.pointer.press_origin()).unwrap_or(place).x);
    let held = *strip.held.get_or_insert(if run.contains(&(origin as usize)) {
        origin - run.start as f32
    } else {
        origin.fract()
    });
    let beyond = f32::from(place.x > rect.right() - CELL.0 / 2.0) - f32::from(place.x < rect.left() + CELL.0 / 2.0);
    if beyond != 0.0 && response.dragged() {
        strip.scroll += beyond * EDGE_SCROLL_CELLS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.1));
        ui.ctx().request_repaint();
    }
    slide_run(cx, now - held);
}
