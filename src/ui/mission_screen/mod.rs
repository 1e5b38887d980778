//! The mission view: a mission's levels and its cast, and the models that replace them.

mod balance;
mod details;
mod members;
mod weapons;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{self, Align, CentralPanel, Layout, Panel, RichText, Ui};

use self::details::Details;
use self::members::Members;
use super::actions;
use super::context::PanelContext;
use super::widgets::{self, theme};
use crate::game::Edition;
use crate::model::Replaced;
use crate::report::{Severity, counted, plain};
use crate::session::{Command, MissionCommand, MissionPlan, Purpose, name_of};

/// A dropped file waits this many seconds for the pointer's place.
const DROP_SECONDS: f64 = 0.15;

#[derive(Default)]
pub struct MissionScreen {
    members: Members,
    details: Details,
    /// A model that was dropped, and when. The pointer's place arrives only after the drop.
    pub dropped: Option<(PathBuf, f64)>,
}

impl MissionScreen {
    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        let Some(mission) = &cx.session.mission else { return };
        let panel = |x, y| theme::frame(theme::PANEL, x, y);
        Panel::top("mission").frame(panel(12, 8)).show(ui, |ui| header(cx, mission, ui));
        Panel::left("levels")
            .frame(panel(8, 4))
            .exact_size(170.0)
            .resizable(false)
            .show(ui, |ui| levels(cx, mission, ui));
        let side = Panel::right("member").frame(panel(10, 6)).default_size(356.0).size_range(280.0..=560.0);
        side.show(ui, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.details.show(cx, mission, self.members.selected, ui))
        });
        CentralPanel::no_frame()
            .frame(theme::frame(theme::BAR, 10, 8))
            .show(ui, |ui| self.members.show(cx, mission, ui));
        self.use_dropped(cx);
    }

    /// Gives a dropped model to the card under the pointer, or else to the selected one.
    fn use_dropped(&mut self, cx: &mut PanelContext) {
        if self.dropped.is_some() {
            cx.egui.request_repaint();
        }
        let Some((path, _)) = self.dropped.take_if(|dropped| cx.egui.time() - dropped.1 >= DROP_SECONDS) else {
            return;
        };
        self.members.selected = self.members.hovered.or(self.members.selected);
        match self.members.selected {
            Some(member) => cx.send(Command::UsePath(Purpose::Member(member), path)),
            None => cx.notify(Severity::Warning, "Drop the model on the member of the cast that it replaces."),
        }
    }
}

fn header(cx: &mut PanelContext, mission: &MissionPlan, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(mission.title()).size(18.0).color(egui::Color32::WHITE));
        let recipe = &mission.open.recipe;
        ui.weak(format!(
            "{} in {}",
            counted(recipe.robots.len() + recipe.weapons.len(), "change"),
            name_of(&recipe.path)
        ))
        .on_hover_text("Every change is saved in this recipe at once. `matcen build` takes it too.");
        if let Some(stage) = mission.planning_stage() {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            ui.weak(format!("{stage}…"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::main_button(ui, "Build").on_hover_text(actions::BUILD.help).clicked() {
                actions::BUILD.run(cx);
            }
            actions::PUBLISH.button(cx, ui, "Publish…");
            actions::PLAY_MISSION.button(cx, ui, "Play");
            actions::CLOSE_MISSION.button(cx, ui, "Close");
            ui.separator();
            if mission.open.game.edition == Edition::Descent1 {
                let mut is_long = recipe.long_records == Some(true);
                let help = "For 64-bit D1X-Rebirth 0.58.1 and Redux. No other version reads long records.";
                if ui.checkbox(&mut is_long, "Long records").on_hover_text(help).changed() {
                    cx.send(Command::Mission(MissionCommand::SetLongRecords(is_long)));
                }
            } else if ui.button("Add a robot…").on_hover_text("Add a robot to the game's, and replace none.").clicked()
            {
                cx.ask_for_path(Purpose::Member(Replaced::New));
            }
        });
    });
}

fn levels(cx: &mut PanelContext, mission: &MissionPlan, ui: &mut Ui) {
    widgets::heading(ui, "Levels");
    ui.spacing_mut().item_spacing.y = 1.0;
    let cast = mission.cast();

    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let all = (None, "All levels".into(), cast.robots().len().to_string());
        let each = cast.levels.iter().map(|(name, cast)| {
            (Some(name.clone()), plain(name), cast.as_ref().map_or("?".into(), |cast| cast.robots.len().to_string()))
        });
        for (level, name, robots) in std::iter::once(all).chain(each) {
            let is_left_out = mission.plan().zip(level.as_ref()).is_some_and(|(plan, it)| !plan.levels.contains(it));
            let row = widgets::list_row(
                ui,
                None,
                &name,
                if is_left_out { "not built" } else { &robots },
                mission.level == level,
            );
            if row.on_hover_text("How many kinds of robot can appear there.").clicked() {
                cx.send(Command::Mission(MissionCommand::ShowLevel(level)));
            }
        }
    });
}
