//! The dialog that asks for the game's folder, and for a mission and a palette.

use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui};

use super::layout;
use crate::files::FileError;
use crate::report::{counted, plain};
use crate::session::{Command, Purpose, edition_name, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, icons, theme};

pub struct GameDialog {
    usual: Vec<PathBuf>,
}

impl GameDialog {
    pub fn new() -> Self {
        Self { usual: crate::game::usual_folders() }
    }

    /// `error` is why the last choice could not be used.
    pub fn show(&self, cx: &mut PanelContext, ui: &mut Ui, error: Option<&FileError>) {
        if cx.session.is_blocked() {
            ui.disable();
        }
        let has_game = cx.session.games.has_game();
        layout::title(ui, if has_game { "The game" } else { "Where is Descent?" });
        if has_game {
            chosen(cx, ui);
        } else {
            ui.label("Name the game's folder once, and Matcen shows its robots and bitmaps.");
            ui.weak("Descent 2, its demo and Descent 1 will do. All else works without a game.");
        }
        self.usual_places(cx, ui, has_game);
        if let Some(error) = error {
            ui.add_space(4.0);
            ui.add(egui::Label::new(RichText::new(error.to_string()).color(theme::ERROR)).wrap());
        }
        let names: &[&str] =
            if has_game { &["Done", "Another folder…", "Use no game"] } else { &["Choose a folder…", "Not now"] };
        match (layout::buttons(ui, names), has_game) {
            (Some(0), false) | (Some(1), true) => cx.ask_for_path(Purpose::Game),
            (Some(2), _) => cx.send(Command::ForgetGame),
            (Some(_), _) => cx.send(Command::Dismiss),
            (None, _) => {}
        }
    }

    fn usual_places(&self, cx: &mut PanelContext, ui: &mut Ui, has_game: bool) {
        let current = cx.session.games.stock.folder.clone();
        let others: Vec<_> = self.usual.iter().filter(|folder| !current.starts_with(folder)).collect();
        if !others.is_empty() || !has_game {
            widgets::heading(ui, "Found on this computer");
        }
        if others.is_empty() && !has_game {
            ui.weak("Nothing, in the usual places of Steam, GOG and DXX-Rebirth.");
        }
        for folder in others {
            if widgets::list_row(ui, Some(icons::FOLDER), &plain(&folder.to_string_lossy()), "Use", false).clicked() {
                cx.send(Command::UsePath(Purpose::Game, folder.clone()));
            }
        }
    }
}

fn chosen(cx: &mut PanelContext, ui: &mut Ui) {
    let game = cx.session.games.modded.clone();
    let robots = counted(game.robots().len(), "robot");
    let bitmaps = counted(game.art.count().into(), "bitmap");
    widgets::row(ui, "Game", |ui| ui.label(format!("{}, with {robots} and {bitmaps}", edition_name(game.edition))));
    widgets::row(ui, "Folder", |ui| ui.add(egui::Label::new(plain(&game.folder.to_string_lossy())).truncate()));
    widgets::row(ui, "Palette", |ui| palette_list(cx, ui));
    widgets::row(ui, "Mission", |ui| {
        let Some(layer) = cx.session.games.layer.clone() else {
            let help = "Show a mission's own robots and bitmaps, from its HOG or from an HXM, V-HAM or POG.";
            if ui.button("Lay one over the game…").on_hover_text(help).clicked() {
                cx.ask_for_path(Purpose::Mod);
            }
            return;
        };
        ui.label(name_of(&layer.path));
        let names = layer.levels.iter().map(|level| plain(level));
        if let Some(place) = layer.level.and_then(|now| widgets::choose(ui, "Level", &plain(&now), 130.0, names)) {
            cx.send(Command::ShowModLevel(layer.levels[place].clone()));
        }
        if ui.button("Take it off").clicked() {
            cx.send(Command::RemoveMod);
        }
    });
}

/// A list of the game's palettes, to show everything in.
pub fn palette_list(cx: &mut PanelContext, ui: &mut Ui) {
    let game = cx.session.games.shown.clone();
    if let Some(place) = widgets::choose(ui, "Palette", game.art.palette_name(), 80.0, game.palettes.iter().cloned()) {
        cx.send(Command::UsePalette(game.palettes[place].clone()));
    }
}
