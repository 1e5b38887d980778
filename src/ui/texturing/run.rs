//! The Polymodel Texture List as a strip of pictures, with the robot's run as a window that slides along it.

use std::collections::BTreeSet;
use std::ops::Range;

use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Painter, Rect, RichText, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

use super::looks::{Catalogue, Sheet};
use crate::edit::ops;
use crate::game::{ListEntry, Shown};
use crate::report::{counted, listed, plain};
use crate::ui::app::App;
use crate::ui::{actions, theme, widgets};

const CELL: f32 = 54.0;
/// Above the pictures are the robot's own, and below them the entries' numbers and users.
const ABOVE: f32 = 28.0;
const BELOW: f32 = 30.0;
const EDGE_SCROLL_CELLS_PER_SECOND: f32 = 12.0;

#[derive(Default)]
pub struct Strip {
    /// How many entries lie off to the left.
    scroll: f32,
    /// Where the run started when it was last drawn.
    first: Option<usize>,
    /// How many entries into the run the pointer holds it.
    held: Option<f32>,
}

impl App {
    fn slide_run(&mut self, first: f32) {
        let (looks, document) = (&self.texturing.looks, &self.editor.document);
        let plan = looks.plan.clone().filter(|plan| plan.revision == document.committed_revision());
        let robot = &document.committed().robot;
        let Some(planned) = plan.map(|plan| plan.pol.clone()).or(robot.pinned_run.then(|| robot.clone())) else {
            return;
        };
        let count = looks.sheet.as_ref().map_or(0, |sheet| sheet.list.count());
        let first = (first.round() as usize).min(looks.catalogue.list.len().saturating_sub(count));
        if looks.sheet.as_ref().is_some_and(|sheet| sheet.first != first) {
            self.adjust("Slide run", |draft| ops::slide_run(draft, &planned, first));
        }
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (catalogue, sheet) = (app.texturing.looks.catalogue.clone(), app.texturing.looks.sheet.clone());
    let Some(sheet) = sheet.filter(|_| app.texturing.looks.has_list()) else {
        return super::invitation(
            app,
            ui,
            "A POL shows a run of the game's Polymodel Texture List, which is shown here.",
        );
    };
    let run = sheet.first..sheet.first + sheet.list.count();
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.horizontal(|ui| controls(app, ui, &catalogue, &run));
    overview(app, ui, &catalogue, &run);
    strip(app, ui, &catalogue, &sheet, &run);
    let (text, colour) = match &sheet.differences {
        _ if run.is_empty() => ("The robot has no textures, and so no run.", theme::WEAK),
        Some(problem) => (problem.message.as_str(), theme::WARNING),
        None => ("A POL shows every texture as it was modelled.", theme::GOOD),
    };
    ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate());
}

fn controls(app: &mut App, ui: &mut Ui, catalogue: &Catalogue, run: &Range<usize>) {
    ui.weak("First");
    let field = |ui: &mut Ui| widgets::number(ui, "First texture", run.start as f64, 52.0, 0.1);
    if let Some(first) = ui.add_enabled_ui(!run.is_empty(), field).inner {
        app.slide_run(first as f32);
    }
    ui.weak("Count");
    ui.label(run.len().to_string());
    ui.separator();
    if app.editor.state().robot.pinned_run {
        ui.colored_label(theme::SELECTED, "Slid by hand");
        actions::UNPIN_RUN.button(app, ui, "Choose it for me");
    } else {
        ui.label("Chosen for you. Drag the frame to choose yourself.");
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

/// The whole list in one bar, with the run and the part in sight. It works as a scroll bar.
fn overview(app: &mut App, ui: &mut Ui, catalogue: &Catalogue, run: &Range<usize>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::CLICK | Sense::DRAG);
    let (length, in_sight) = ((catalogue.list.len().max(run.end) as f32).max(rect.width() / CELL), rect.width() / CELL);
    let strip = &mut app.texturing.strip;
    if let Some(place) = response.interact_pointer_pos() {
        strip.scroll = (place.x - rect.left()) / rect.width() * length - in_sight / 2.0;
    }
    let is_in_sight = strip.scroll <= run.start as f32 && run.end as f32 <= strip.scroll + in_sight;
    if strip.first.replace(run.start) != Some(run.start) && strip.held.is_none() && !is_in_sight {
        strip.scroll = run.start as f32 - ((in_sight - run.len() as f32) / 2.0).max(0.5);
    }
    strip.scroll = strip.scroll.min(length - in_sight).max(0.0);
    let part = |from: f32, to: f32| {
        Rect::from_x_y_ranges(
            rect.x_range().min + from / length * rect.width()..=rect.left() + to / length * rect.width(),
            rect.y_range(),
        )
    };
    ui.painter().rect_filled(rect, 3.0, theme::RULE);
    ui.painter().rect_filled(part(strip.scroll, strip.scroll + in_sight), 3.0, theme::HOVER);
    ui.painter().rect_filled(part(run.start as f32, run.end as f32).shrink2(vec2(0.0, 2.0)), 1.0, theme::SELECTED);
    response.on_hover_text(format!(
        "All {}. Drag here, or turn the wheel, to look along them.",
        counted(catalogue.list.len(), "place")
    ));
}

fn strip(app: &mut App, ui: &mut Ui, catalogue: &Catalogue, sheet: &Sheet, run: &Range<usize>) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ABOVE + CELL + BELOW), Sense::CLICK | Sense::DRAG);
    let (painter, scroll) = (ui.painter_at(rect), app.texturing.strip.scroll);
    let columns = |entries: &Range<usize>| {
        let [left, right] = [entries.start, entries.end].map(|entry| rect.left() + (entry as f32 - scroll) * CELL);
        Rect::from_x_y_ranges(left..=right, rect.y_range())
    };
    let window = columns(run).with_max_y(rect.top() + ABOVE + CELL + 1.0);
    if !run.is_empty() {
        painter.rect_filled(window, 4.0, theme::SELECTED.gamma_multiply(0.2));
    }
    let in_sight =
        scroll as usize..((scroll + rect.width() / CELL).ceil() as usize).min(catalogue.list.len().max(run.end));
    for entry in in_sight.clone() {
        let wanted = run.contains(&entry).then(|| sheet.list.material((entry - run.start) as u16)).flatten();
        let listed = catalogue.list.get(entry).and_then(Option::as_ref);
        cell(
            app,
            &painter,
            columns(&(entry..entry + 1)),
            (entry, listed),
            wanted.and_then(|id| sheet.modelled.get(id.index())),
        );
    }
    let mut start = in_sight.start;
    let users_of = |entry: &Option<ListEntry>| users(entry.iter());
    for group in
        catalogue.list.iter().take(in_sight.end).skip(start).map(users_of).collect::<Vec<_>>().chunk_by(|a, b| a == b)
    {
        let band = columns(&(start..start + group.len()))
            .with_min_y(rect.bottom() - 15.0)
            .shrink2(vec2(2.0, 0.0))
            .intersect(rect);
        if let Some(users) = &group[0] {
            painter.rect_filled(band, 3.0, if users.starts_with("robot") { theme::ACCENT } else { theme::CONTROL });
            let (place, font) = (band.left_center() + vec2(4.0, 0.0), FontId::proportional(10.5));
            painter.with_clip_rect(band).text(place, Align2::LEFT_CENTER, users, font, theme::TEXT);
        }
        start += group.len();
    }
    if !run.is_empty() {
        painter.rect_stroke(window, 4.0, (2.0, theme::SELECTED), StrokeKind::Inside);
        let frame = ui.interact(window.intersect(rect), response.id.with("run"), Sense::hover());
        frame.widget_info(|| WidgetInfo::labeled(Role::Button, true, "The run"));
    }
    steer(app, ui, &response, run);
    let under = response.hover_pos().map(|place| (scroll + (place.x - rect.left()) / CELL) as usize);
    if let Some(entry) = under.and_then(|entry| catalogue.list.get(entry)?.as_ref()) {
        let name = plain(&app.game.name_at(entry.entry).unwrap_or("no bitmap".into()));
        let users = users(std::iter::once(entry)).unwrap_or("nothing".into());
        response.on_hover_text_at_pointer(format!("Entry {}: {name}. Used by {users}.", entry.entry));
    }
}

fn cell(
    app: &mut App,
    painter: &Painter,
    column: Rect,
    (entry, listed): (usize, Option<&ListEntry>),
    wanted: Option<&Shown>,
) {
    let picture = Rect::from_min_size(column.min + vec2(0.0, ABOVE), Vec2::splat(CELL)).shrink(2.0);
    match listed.and_then(|listed| app.game.art.image(listed.bitmap?)) {
        Some(image) => app.texturing.pictures.paint(painter, picture, &Shown::Image(image)),
        None => _ = painter.rect_filled(picture, 2.0, theme::RULE),
    }
    if let Some(wanted) = wanted {
        let swatch =
            Rect::from_center_size(column.center_top() + vec2(0.0, ABOVE / 2.0 + 2.0), Vec2::splat(ABOVE - 6.0));
        app.texturing.pictures.paint(painter, swatch, wanted);
    }
    let colour = if wanted.is_some() { Color32::WHITE } else { theme::WEAK };
    painter.text(
        picture.center_bottom() + vec2(0.0, 3.0),
        Align2::CENTER_TOP,
        entry,
        FontId::proportional(10.5),
        colour,
    );
}

/// The wheel scrolls. A drag slides the run, and one that starts outside it brings it there first.
fn steer(app: &mut App, ui: &Ui, response: &egui::Response, run: &Range<usize>) {
    let (strip, rect) = (&mut app.texturing.strip, response.rect);
    if response.hovered() {
        strip.scroll -= ui.input(|input| input.smooth_scroll_delta()).dot(Vec2::splat(1.0)) / CELL;
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
    let Some(place) =
        response.interact_pointer_pos().filter(|_| !run.is_empty() && (response.dragged() || response.clicked()))
    else {
        strip.held = None;
        return;
    };
    let entry_at = |x: f32| strip.scroll + (x - rect.left()) / CELL;
    let (now, origin) =
        (entry_at(place.x), entry_at(ui.input(|input| input.pointer.press_origin()).unwrap_or(place).x));
    let held = *strip.held.get_or_insert(if run.contains(&(origin as usize)) {
        origin - run.start as f32
    } else {
        origin.fract()
    });
    let beyond = f32::from(place.x > rect.right() - CELL / 2.0) - f32::from(place.x < rect.left() + CELL / 2.0);
    if beyond != 0.0 && response.dragged() {
        strip.scroll += beyond * EDGE_SCROLL_CELLS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.1));
        ui.ctx().request_repaint();
    }
    app.slide_run(now - held);
}
