//! The menu bar, the header over the views, and the shelf of tools beside them.

use eframe::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::actions::{self, Action, Group};
use super::app::App;
use super::opening::Next;
use super::{theme, widgets};
use crate::edit::tools::Snapping;
use crate::session;

const HEADER_SIDE: f32 = 24.0;
const SHELF_SIDE: f32 = 32.0;

/// Groups of actions as the lines of a menu.
pub fn menu(app: &mut App, ui: &mut Ui, groups: &[Group]) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.ctx().content_rect().height() - 60.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|action| action.menu_item(app, ui));
        }
    });
}

pub fn menus(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 1.0;
        for &(name, groups) in actions::MENUS {
            ui.menu_button(name, |ui| {
                menu(app, ui, groups);
                if name == "File" {
                    recent_files(app, ui);
                }
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if app.start.is_none() && widgets::main_button(ui, "Export").on_hover_text(actions::EXPORT.help).clicked() {
                actions::EXPORT.run(app);
            }
            if app.start.is_none() {
                match app.mission {
                    Some(_) => actions::BACK_TO_MISSION.button(app, ui, "Back to the mission"),
                    None => actions::INTO_MISSION.button(app, ui, "Mission"),
                }
                actions::PLAY.button(app, ui, if app.playing.is_some() { "Playing" } else { "Play" });
            }
            actions::PALETTE.button(app, ui, "Search  F3");
            if app.start.is_none() {
                ui.add(egui::Label::new(RichText::new(app.title()).color(theme::WEAK)).truncate());
            }
        });
    });
}

fn recent_files(app: &mut App, ui: &mut Ui) {
    if !app.settings.recent.is_empty() {
        ui.separator();
    }
    for path in app.settings.recent.clone() {
        if ui.button(session::name_of(&path)).on_hover_text(path.display().to_string()).clicked() {
            app.request(Next::Open(path));
        }
    }
}

/// Buttons that belong together, on one plate.
fn plate(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::frame(theme::CARD, 0, 0).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        contents(ui);
    });
}

fn tools(app: &mut App, ui: &mut Ui, group: &[Action]) {
    plate(ui, |ui| group.iter().for_each(|action| action.tool(app, ui, HEADER_SIDE)));
}

pub fn header(app: &mut App, ui: &mut Ui) {
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(HEADER_SIDE);
            ui.spacing_mut().item_spacing.x = 6.0;
            [actions::LEVELS, actions::GIZMOS].into_iter().for_each(|group| tools(app, ui, group));
            plate(ui, |ui| {
                [actions::SNAP_POINTS, actions::SNAP_GRID].iter().for_each(|action| action.tool(app, ui, HEADER_SIDE));
                grid_step(app, ui);
            });
            tools(app, ui, &[actions::RULES, &[actions::TEXTURE_LOCK]].concat());
            tools(app, ui, actions::MODES);
            plate(ui, |ui| {
                drop_down(ui, "Overlays", |ui| menu(app, ui, &[actions::OVERLAYS]));
                [actions::X_RAY, actions::FOUR_VIEWS].iter().for_each(|action| action.tool(app, ui, HEADER_SIDE));
            });
        });
    });
}

fn drop_down(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) -> egui::Response {
    let button = egui::Button::new(text).frame_when_inactive(false).min_size(vec2(44.0, HEADER_SIDE));
    egui::containers::menu::MenuButton::from_button(button).ui(ui, contents).0
}

fn grid_step(app: &mut App, ui: &mut Ui) {
    let name = |power: i8| if power < 0 { format!("1/{}", 1 << -power) } else { (1 << power).to_string() };
    let snapping = &mut app.settings.snapping;
    let (finest, coarsest) = Snapping::POWERS;
    let shown = drop_down(ui, &name(snapping.power.clamp(finest, coarsest)), |ui| {
        (finest..=coarsest).for_each(|power| _ = ui.selectable_value(&mut snapping.power, power, name(power)));
    });
    shown.on_hover_text("The grid's step, in game units. [ and ] change it.");
}

pub fn shelf(app: &mut App, ui: &mut Ui) {
    let pulls = [actions::PULLS, &actions::BEVELS[..1], actions::CUTS, &[actions::BRIDGE]].concat();
    let solids = [actions::SOLIDS, &[actions::SUBTRACT, actions::UNION]].concat();
    let copies = [actions::DUPLICATE, actions::MIRROR_COPY, actions::RADIAL, actions::FLIP];
    let groups = [actions::HISTORY, actions::PRIMITIVES, actions::DRAWING, &pulls, &solids, &copies];
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    egui::ScrollArea::vertical().show(ui, |ui| {
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for pair in group.chunks(2) {
                ui.horizontal(|ui| pair.iter().for_each(|action| action.tool(app, ui, SHELF_SIDE)));
            }
        }
    });
}
