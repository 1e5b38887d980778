//! The header over the views, and the toolbar beside them.

use eframe::egui::{self, Ui, vec2};

use crate::edit::tools::Snapping;
use crate::ui::actions::{self, Action};
use crate::ui::context::PanelContext;
use crate::ui::widgets::theme;

const HEADER_SIDE: f32 = 24.0;
const TOOL_SIDE: f32 = 32.0;

/// Buttons that belong together, on one background.
fn button_group(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::frame(theme::CARD, 0, 0).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        contents(ui);
    });
}

fn tools(cx: &mut PanelContext, ui: &mut Ui, group: &[Action]) {
    button_group(ui, |ui| group.iter().for_each(|action| action.tool(cx, ui, HEADER_SIDE)));
}

pub fn header(cx: &mut PanelContext, ui: &mut Ui) {
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(HEADER_SIDE);
            ui.spacing_mut().item_spacing.x = 6.0;
            [actions::LEVELS, actions::GIZMOS].into_iter().for_each(|group| tools(cx, ui, group));
            button_group(ui, |ui| {
                [actions::SNAP_POINTS, actions::SNAP_GRID].iter().for_each(|action| action.tool(cx, ui, HEADER_SIDE));
                grid_step(cx, ui);
            });
            tools(cx, ui, &[actions::RULES, &[actions::TEXTURE_LOCK]].concat());
            tools(cx, ui, actions::MODES);
            button_group(ui, |ui| {
                drop_down(ui, "Overlays", |ui| actions::menu(cx, ui, &[actions::OVERLAYS]));
                [actions::X_RAY, actions::FOUR_VIEWS].iter().for_each(|action| action.tool(cx, ui, HEADER_SIDE));
            });
        });
    });
}

fn drop_down(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) -> egui::Response {
    let button = egui::Button::new(text).frame_when_inactive(false).min_size(vec2(44.0, HEADER_SIDE));
    egui::containers::menu::MenuButton::from_button(button).ui(ui, contents).0
}

fn grid_step(cx: &mut PanelContext, ui: &mut Ui) {
    let name = |power: i8| if power < 0 { format!("1/{}", 1 << -power) } else { (1 << power).to_string() };
    let snapping = &mut cx.view.settings.snapping;
    let (finest, coarsest) = Snapping::POWERS;
    let shown = drop_down(ui, &name(snapping.power.clamp(finest, coarsest)), |ui| {
        (finest..=coarsest).for_each(|power| _ = ui.selectable_value(&mut snapping.power, power, name(power)));
    });
    shown.on_hover_text("The grid's step, in game units. [ and ] change it.");
}

pub fn tools_at_left(cx: &mut PanelContext, ui: &mut Ui) {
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
                ui.horizontal(|ui| pair.iter().for_each(|action| action.tool(cx, ui, TOOL_SIDE)));
            }
        }
    });
}
