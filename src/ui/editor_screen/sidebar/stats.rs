//! The tab of statistics. A statistic that is not set shows the value of the robot that is replaced.

use eframe::egui::{Align, Layout, RichText, Ui};

use crate::edit::ops;
use crate::model::names;
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::stats_form;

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
    if let Some((name, stats)) = stats_form::show(ui, &game, &cx.state().robot.stats, usual.unwrap_or_default()) {
        cx.adjust(name, move |draft| ops::set_stats(draft, stats));
    }
}
