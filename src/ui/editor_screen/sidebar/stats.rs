//! The tab of statistics. A statistic that is not set shows the value of the robot that is replaced.

use eframe::egui::{Align, Layout, RichText, Ui};

use crate::edit::ops;
use crate::model::names;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, stats_form};

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    ui.add_space(2.0);
    let game = cx.session.games.stock.clone();
    let host = cx.session.slot();
    let usual = host.and_then(|host| game.tables.robot(host)).map(|(record, _)| record.stats());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::INTO_MISSION.button(cx, ui, "Choose…");
            let text = host.map(|host| format!("Defaults are from {}.", names::ROBOTS.phrase(host)));
            let text = RichText::new(text.unwrap_or_else(|| "Defaults need the game.".into())).weak();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(eframe::egui::Label::new(text).wrap()));
        });
    });
    if let Some(stats) = stats_form::copy_from(ui, &game).and_then(|robot| game.statistics_of(robot)) {
        cx.edit("Copy statistics", move |draft| ops::set_stats(draft, stats));
    }
    let robot = &cx.state().robot;
    let weapons = Vec::from_iter(robot.weapons.iter().map(|weapon| weapon.design.name.clone()));
    if let Some((name, stats)) = stats_form::show(ui, &game, &weapons, &robot.stats, usual.unwrap_or_default()) {
        cx.adjust(name, move |draft| ops::set_stats(draft, stats));
    }
    credits(cx, ui);
}

fn credits(cx: &mut PanelContext, ui: &mut Ui) {
    widgets::heading(ui, "Credits");
    let old = &cx.state().robot.credits;
    let mut new = old.clone();
    for (name, text) in [("Robot's name", &mut new.name), ("Author", &mut new.author), ("Terms", &mut new.terms)] {
        if let Some(typed) = widgets::row(ui, name, |ui| widgets::text(ui, name, text, false).1) {
            *text = typed;
        }
    }
    if new != *old {
        cx.edit("Credits", move |draft| {
            draft.robot.credits = new;
            Ok(())
        });
    }
}
