//! The panel at the right: the outliner, the tabs and the meters.

use eframe::egui::{self, Panel, RichText, Ui, vec2};

use super::app::App;
use super::{inspector, meters, outliner, problems, rig, theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Inspector,
    Materials,
    Poses,
    Guns,
    Stats,
    Problems,
    History,
}

/// Draws the contents of a tab.
type Page = fn(&mut App, &mut Ui);

const TABS: &[(Tab, &str, Page)] = &[
    (Tab::Inspector, "Inspector", inspector::show),
    (Tab::Materials, "Materials", super::texturing::materials::show),
    (Tab::Poses, "Poses", rig::poses::show),
    (Tab::Guns, "Guns", rig::guns::show),
    (Tab::Stats, "Stats", rig::stats::show),
    (Tab::Problems, "Problems", problems::show),
    (Tab::History, "History", history),
];

pub fn show(app: &mut App, ui: &mut Ui) {
    let height = ui.available_height();
    let frame = theme::frame(theme::PANEL, 8, 6);
    // It grows with the robot, so that every submodel shows, and can be dragged larger.
    let least = outliner::height_wanted(app).min(height * 0.45);
    let tree = Panel::top("outliner").frame(frame).resizable(true).default_size(least).size_range(least..=height * 0.7);
    tree.show(ui, |ui| outliner::show(app, ui));
    Panel::bottom("budget").frame(frame).show(ui, |ui| meters::show(app, ui));
    frame.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 3.0);
            TABS.iter().for_each(|&(tab, name, _)| tab_button(app, ui, tab, name));
        });
        for &(_, name, page) in TABS.iter().filter(|entry| entry.0 == app.tab).collect::<Vec<_>>() {
            egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| page(app, ui));
        }
    });
}

fn tab_button(app: &mut App, ui: &mut Ui, tab: Tab, name: &str) {
    let problems = app.background_check.verdict().filter(|_| tab == Tab::Problems && app.facts.polygons > 0);
    let worst = problems
        .and_then(|verdict| Some(verdict.assessment.problems.iter().find(|it| problems::needs_action(it))?.severity));
    let colour = if app.tab == tab { theme::TEXT } else { theme::WEAK };
    let response = ui.add(egui::Button::new(RichText::new(name).size(12.5).color(colour)).frame_when_inactive(false));
    if app.tab == tab {
        ui.painter().hline(response.rect.x_range().shrink(4.0), response.rect.bottom(), (2.0, theme::NOTE));
    }
    if let Some(worst) = worst {
        ui.painter().circle_filled(response.rect.right_top() + vec2(-2.0, 3.0), 3.0, theme::severity(worst));
    }
    if response.clicked() {
        app.tab = tab;
    }
}

fn history(app: &mut App, ui: &mut Ui) {
    /// Steps listed on each side of the present one. Undo itself has no limit.
    const LISTED: usize = 100;
    let document = &app.editor.document;
    let now = document.undo_names().len();
    let done = std::iter::once("Start").chain(document.undo_names());
    let steps = done.chain(document.redo_names()).enumerate().skip(now.saturating_sub(LISTED)).take(2 * LISTED);
    let mut wanted = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (step, name) in steps.collect::<Vec<_>>().into_iter().rev() {
        let remark = if step > now { "undone" } else { "" };
        if widgets::list_row(ui, None, name, remark, step == now).clicked() {
            wanted = Some(step);
        }
    }
    if let Some(step) = wanted {
        app.editor.cancel();
        (step..now).for_each(|_| _ = app.editor.document.undo());
        (now..step).for_each(|_| _ = app.editor.document.redo());
    }
}
