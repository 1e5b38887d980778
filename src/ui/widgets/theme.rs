//! Colours and spacing.

use eframe::egui::{self, Color32, FontId, Margin, Stroke, TextStyle, vec2};

use crate::model::Shape;
use crate::report::Severity;

pub const BAR: Color32 = Color32::from_rgb(24, 26, 31);
pub const PANEL: Color32 = Color32::from_rgb(30, 33, 39);
pub const CARD: Color32 = Color32::from_rgb(39, 43, 51);
pub const CONTROL: Color32 = Color32::from_rgb(50, 55, 65);
pub const HOVER: Color32 = Color32::from_rgb(64, 71, 84);
pub const RULE: Color32 = Color32::from_rgb(16, 17, 21);
pub const TEXT: Color32 = Color32::from_rgb(222, 226, 233);
pub const WEAK: Color32 = Color32::from_rgb(146, 154, 168);
pub const ACCENT: Color32 = Color32::from_rgb(58, 104, 168);
pub const SELECTED: Color32 = Color32::from_rgb(255, 160, 50);
pub const GOOD: Color32 = Color32::from_rgb(112, 200, 140);
pub const NOTE: Color32 = Color32::from_rgb(120, 170, 235);
pub const WARNING: Color32 = Color32::from_rgb(240, 190, 80);
pub const ERROR: Color32 = Color32::from_rgb(245, 105, 105);
/// It is dark where the selection is bright, so the two differ for colour-blind eyes too.
pub const IN_THE_WAY: Color32 = Color32::from_rgb(200, 0, 60);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(235, 90, 96), Color32::from_rgb(125, 200, 80), Color32::from_rgb(84, 146, 245)];

pub fn severity(severity: Severity) -> Color32 {
    [NOTE, WARNING, ERROR][severity as usize]
}

pub fn shape(shape: Shape) -> (&'static str, Color32) {
    match shape {
        Shape::Convex => ("convex", WEAK),
        Shape::Concave => ("concave", Color32::from_rgb(175, 145, 250)),
        Shape::Open => ("open", Color32::from_rgb(230, 120, 205)),
    }
}

/// The frame of a bar or panel.
pub fn frame(fill: Color32, x: i8, y: i8) -> egui::Frame {
    egui::Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y))
}

pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        for (text, size) in [(TextStyle::Small, 11.5), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(6.0, 5.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size = vec2(40.0, 22.0);
        spacing.tooltip_width = 320.0;
        // A floating bar would cover the last field of a form.
        spacing.scroll = egui::style::ScrollStyle { bar_width: 5.0, ..egui::style::ScrollStyle::solid() };
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = RULE;
        visuals.window_stroke = Stroke::new(1.0, HOVER);
        visuals.weak_text_color = Some(WEAK);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
        widgets.noninteractive.fg_stroke.color = TEXT;
        let states = [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open];
        for (state, fill) in states.into_iter().zip([CONTROL, HOVER, ACCENT, HOVER]) {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.bg_stroke = Stroke::NONE;
            state.corner_radius = 4.into();
            state.expansion = 0.0;
            state.fg_stroke.color = if fill == CONTROL { TEXT } else { Color32::WHITE };
        }
    });
}
