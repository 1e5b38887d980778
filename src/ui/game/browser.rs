//! The dialog that opens one robot or model of the game, or of a file that holds several.

use std::path::Path;

use eframe::egui::{self, Align, Layout, Ui};

use super::gallery::{Card, Gallery};
use crate::files::{Archive, Pick};
use crate::game::{Game, ModelInfo};
use crate::report::{counted, listed, plain};
use crate::session;
use crate::ui::app::App;
use crate::ui::dialogs;
use crate::ui::opening::Next;

const PAGES: [&str; 2] = ["Robots", "Models"];

pub struct Browser {
    title: String,
    gallery: Gallery,
    cards: [Vec<Card>; 2],
    page: usize,
    query: String,
    /// The user has been asked about unsaved changes already.
    may_discard: bool,
}

impl Browser {
    pub fn of_game(game: &Game) -> Self {
        Self::new(format!("Robots and models of {}", game.edition), Archive::of_game(game), false)
    }

    pub fn of_file(path: &Path, archive: Archive) -> Self {
        Self::new(format!("Choose from {}", session::name_of(path)), archive, true)
    }

    fn new(title: String, archive: Archive, may_discard: bool) -> Self {
        let contents = archive.contents();
        let robots: Vec<Card> = contents.robots.iter().filter(|it| it.radius.is_some()).map(Card::of_robot).collect();
        let page = usize::from(robots.is_empty());
        let cards = [robots, contents.models.iter().map(model_card).collect()];
        Self { title, gallery: Gallery::new(archive), cards, page, query: String::new(), may_discard }
    }

    /// Returns whether it closes.
    pub fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        dialogs::title(ui, &self.title);
        ui.horizontal(|ui| {
            for (page, name) in PAGES.into_iter().enumerate() {
                ui.selectable_value(&mut self.page, page, format!("{name}  {}", self.cards[page].len()))
                    .accessible_name(name);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let field = egui::TextEdit::singleline(&mut self.query).hint_text("Search").desired_width(180.0);
                ui.add(field).accessible_name("Search robots");
            });
        });
        let query = self.query.trim().to_lowercase();
        let is_found = |card: &&Card| {
            format!("{} {} {}", card.title, card.name.as_deref().unwrap_or_default(), card.remark)
                .to_lowercase()
                .contains(&query)
        };
        let found: Vec<Card> = self.cards[self.page].iter().filter(is_found).cloned().collect();
        let most = self.cards.iter().map(Vec::len).max().unwrap_or(0);
        let height = (ui.ctx().content_rect().height() - 220.0).min(Gallery::height(ui, most));
        let grid = |ui: &mut Ui| self.gallery.show(ui, &app.graphics, &found, None, height);
        if let Some(card) = ui.push_id(self.page, grid).inner {
            let next = Next::Pick(self.gallery.archive.clone(), card.pick.clone(), card.title.clone());
            if self.may_discard {
                app.proceed(next)
            } else {
                app.request(next)
            }
            return true;
        }
        ui.weak(if found.is_empty() { "There is none." } else { "Click one to open a copy. The file stays as it is." });
        dialogs::buttons(ui, &["Close"]).is_some()
    }
}

fn model_card(info: &ModelInfo) -> Card {
    let users = match info.robots.as_slice() {
        [] => counted(info.submodels, "submodel"),
        [robot] => format!("robot {robot}"),
        robots => format!("robots {}", listed(robots)),
    };
    let parts = counted(info.submodels, "submodel");
    let bytes = counted(info.bytes, "byte");
    Card {
        remark: info.file.as_deref().map_or(users, plain),
        details: format!("{parts}, {bytes}, radius {:.2}, {}", info.radius, counted(info.textures.len(), "texture")),
        ..Card::new(Pick { model: Some(info.model), ..Pick::default() }, format!("Model {}", info.model))
    }
}
