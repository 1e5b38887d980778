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

use eframe::egui::{self, Panel, RichText, Ui, vec2};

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

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let height = ui.available_height();
    let frame = theme::frame(theme::PANEL, 8, 6);
    // The outliner grows with the robot, so that every submodel shows, and can be dragged larger.
    let least = outliner::height_wanted(cx).min(height * 0.45);
    let tree = Panel::top("outliner").frame(frame).resizable(true).default_size(least).size_range(least..=height * 0.7);
    tree.show(ui, |ui| outliner::show(cx, ui));
    Panel::bottom("budget").frame(frame).show(ui, |ui| meters::show(cx, ui));
    frame.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let has_scene = cx.session.link.is_some();
            // With the Import tab, the names must be smaller to stay in one row.
            let (text_size, padding) = if has_scene { (11.5, 2.0) } else { (12.5, 3.0) };
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = padding;
            let tabs = TABS.iter().filter(|entry| entry.0 != Tab::Import || has_scene);
            tabs.for_each(|&(tab, name, _)| tab_button(cx, ui, tab, RichText::new(name).size(text_size)));
        });
        for &(_, name, show_tab) in TABS.iter().filter(|entry| entry.0 == cx.view.tab).collect::<Vec<_>>() {
            egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| show_tab(cx, ui));
        }
    });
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
