//! The dialog that asks for the game's folder, and for a mission and a palette.

use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui};

use crate::files::FileError;
use crate::game;
use crate::report::{counted, plain};
use crate::session;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::{dialogs, icons, theme, widgets};

pub struct GameDialog {
    usual: Vec<PathBuf>,
    /// Why the last choice could not be used.
    error: Option<FileError>,
}

impl GameDialog {
    pub fn new(error: Option<FileError>) -> Self {
        Self { usual: game::usual_folders(), error }
    }

    /// Returns whether it closes.
    pub fn show(&self, app: &mut App, ui: &mut Ui) -> bool {
        if app.is_blocked() {
            ui.disable();
        }
        let has_game = app.session.games.has_game();
        dialogs::title(ui, if has_game { "The game" } else { "Where is Descent?" });
        if has_game {
            chosen(app, ui);
        } else {
            ui.label("Name the game's folder once, and Matcen shows its robots and bitmaps.");
            ui.weak("Descent 2, its demo and Descent 1 will do. All else works without a game.");
        }
        self.usual_places(app, ui, has_game);
        if let Some(error) = &self.error {
            ui.add_space(4.0);
            ui.add(egui::Label::new(RichText::new(error.to_string()).color(theme::ERROR)).wrap());
        }
        let names: &[&str] =
            if has_game { &["Done", "Another folder…", "Use no game"] } else { &["Choose a folder…", "Not now"] };
        match (dialogs::buttons(ui, names), has_game) {
            (Some(0), false) | (Some(1), true) => app.choose(Purpose::Game),
            (Some(2), _) => app.choose_game(None),
            (Some(_), _) => return true,
            (None, _) => {}
        }
        false
    }

    fn usual_places(&self, app: &mut App, ui: &mut Ui, has_game: bool) {
        let current = app.session.games.stock.folder.clone();
        let others: Vec<_> = self.usual.iter().filter(|folder| !current.starts_with(folder)).collect();
        if !others.is_empty() || !has_game {
            widgets::heading(ui, "Found on this computer");
        }
        if others.is_empty() && !has_game {
            ui.weak("Nothing, in the usual places of Steam, GOG and DXX-Rebirth.");
        }
        for folder in others {
            if widgets::list_row(ui, Some(icons::FOLDER), &plain(&folder.to_string_lossy()), "Use", false).clicked() {
                app.open_game(folder.clone());
            }
        }
    }
}

fn chosen(app: &mut App, ui: &mut Ui) {
    let game = app.session.games.modded.clone();
    let robots = counted(game.robots().len(), "robot");
    let bitmaps = counted(game.art.count().into(), "bitmap");
    widgets::row(ui, "Game", |ui| ui.label(format!("{}, with {robots} and {bitmaps}", super::name_of(game.edition))));
    widgets::row(ui, "Folder", |ui| ui.add(egui::Label::new(plain(&game.folder.to_string_lossy())).truncate()));
    widgets::row(ui, "Palette", |ui| palette_list(app, ui));
    widgets::row(ui, "Mission", |ui| {
        let Some(layer) = app.session.games.layer.clone() else {
            let help = "Show a mission's own robots and bitmaps, from its HOG or from an HXM, V-HAM or POG.";
            if ui.button("Lay one over the game…").on_hover_text(help).clicked() {
                app.choose(Purpose::Mission);
            }
            return;
        };
        ui.label(session::name_of(&layer.path));
        let names = layer.levels.iter().map(|level| plain(level));
        if let Some(place) = layer.level.and_then(|now| widgets::choose(ui, "Level", &plain(&now), 130.0, names)) {
            app.open_mission(layer.path, layer.levels.get(place).cloned());
        }
        if ui.button("Take it off").clicked() {
            app.lay_mission(None);
        }
    });
}

/// A list of the game's palettes, to show everything in.
pub fn palette_list(app: &mut App, ui: &mut Ui) {
    let game = app.session.games.shown.clone();
    if let Some(place) = widgets::choose(ui, "Palette", game.art.palette_name(), 80.0, game.palettes.iter().cloned()) {
        app.use_palette(&game.palettes[place]);
    }
}
