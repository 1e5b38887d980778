//! The panel at the right: the outliner, the tabs and the meters.

mod clips;
mod guns;
mod history;
mod import;
mod inspector;
mod materials;
mod meters;
mod outliner;
mod poses;
mod problems;
mod stats;

use eframe::egui::{self, FontId, Panel, RichText, Ui, vec2};

use crate::ui::context::PanelContext;
use crate::ui::view_state::Tab;
use crate::ui::widgets::{problem_list, theme};

/// Draws the contents of a tab.
type ShowTab = fn(&mut PanelContext, &mut Ui);

const TABS: &[(Tab, &str, ShowTab)] = &[
    (Tab::Import, "Import", import::show),
    (Tab::Inspector, "Inspector", inspector::show),
    (Tab::Materials, "Materials", materials::show),
    (Tab::Poses, "Poses", poses::show),
    (Tab::Guns, "Guns", guns::show),
    (Tab::Stats, "Stats", stats::show),
    (Tab::Problems, "Problems", problems::show),
    (Tab::History, "History", history::show),
];

const TAB_TEXT_SIZES: [f32; 5] = [13.0, 12.5, 12.0, 11.5, 11.0];
const LEAST_TAB_PADDING: f32 = 3.0;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let height = ui.available_height();
    let frame = theme::frame(theme::PANEL, 8, 6);
    // The outliner grows with the robot, so that every submodel shows, and can be dragged larger.
    let least = outliner::height_wanted(cx).min(height * 0.45);
    let tree = Panel::top("outliner").frame(frame).resizable(true).default_size(least).size_range(least..=height * 0.7);
    tree.show(ui, |ui| outliner::show(cx, ui));
    Panel::bottom("budget").frame(frame).show(ui, |ui| meters::show(cx, ui));
    frame.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| tab_row(cx, ui));
        for &(_, name, show_tab) in TABS.iter().filter(|entry| entry.0 == cx.view.tab).collect::<Vec<_>>() {
            egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| show_tab(cx, ui));
        }
    });
}

/// Spreads the tabs over the width of the panel. Their names are made smaller only as far as they must be to stay in
/// one row, and the row wraps once they would be too small to read.
fn tab_row(cx: &mut PanelContext, ui: &mut Ui) {
    let tabs = Vec::from_iter(TABS.iter().filter(|entry| entry.0 != Tab::Import || cx.session.link.is_some()));
    let padding_at = |size: f32| {
        let width =
            |name: &str| ui.painter().layout_no_wrap(name.into(), FontId::proportional(size), theme::TEXT).size().x;
        let names: f32 = tabs.iter().map(|entry| width(entry.1).ceil()).sum();
        ((ui.available_width() - names) / (2 * tabs.len()) as f32).floor()
    };
    let fitting =
        TAB_TEXT_SIZES.into_iter().map(|size| (size, padding_at(size))).find(|fit| fit.1 >= LEAST_TAB_PADDING);
    let (size, padding) = fitting.unwrap_or((TAB_TEXT_SIZES[0], 2.0 * LEAST_TAB_PADDING));
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = padding;
    tabs.into_iter().for_each(|&(tab, name, _)| tab_button(cx, ui, tab, RichText::new(name).size(size)));
}

fn tab_button(cx: &mut PanelContext, ui: &mut Ui, tab: Tab, name: RichText) {
    let problems =
        cx.session.background_check.verdict().filter(|_| tab == Tab::Problems && cx.session.facts.polygons > 0);
    let worst = problems.and_then(|verdict| {
        Some(verdict.assessment.problems.iter().find(|it| problem_list::needs_action(it))?.severity)
    });
    let colour = if cx.view.tab == tab { theme::TEXT } else { theme::WEAK };
    let response = ui.add(egui::Button::new(name.color(colour)).frame_when_inactive(false));
    if cx.view.tab == tab {
        ui.painter().hline(response.rect.x_range().shrink(4.0), response.rect.bottom(), (2.0, theme::NOTE));
    }
    if let Some(worst) = worst {
        ui.painter().circle_filled(response.rect.right_top() + vec2(-2.0, 3.0), 3.0, theme::severity(worst));
    }
    if response.clicked() {
        cx.view.tab = tab;
    }
}
