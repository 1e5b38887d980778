//! The tab of statistics. One that is not set shows the value of the robot that is replaced.

use eframe::egui::{Align, Layout, RichText, Ui};

use crate::edit::ops;
use crate::model::names;
use crate::ui::app::App;
use crate::ui::{actions, stats_form};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(2.0);
    let game = app.session.games.stock.clone();
    let host = app.slot();
    let usual = host.and_then(|host| game.tables.robot(host)).map(|(record, _)| record.stats());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::INTO_MISSION.button(app, ui, "Choose…");
            let text = host.map(|host| format!("Defaults are from {}.", names::ROBOTS.phrase(host)));
            let text = RichText::new(text.unwrap_or_else(|| "Defaults need the game.".into())).weak();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(eframe::egui::Label::new(text).wrap()));
        });
    });
    if let Some((name, stats)) = stats_form::show(ui, &game, &app.state().robot.stats, usual.unwrap_or_default()) {
        app.adjust(name, |draft| ops::set_stats(draft, stats));
    }
}
