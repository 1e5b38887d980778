//! The dialog that opens one robot or model of the game, or of a file that holds several.

use std::sync::Arc;

use eframe::egui::{self, Align, Layout, Ui};

use super::layout;
use crate::game::ModelInfo;
use crate::open::{Archive, Pick};
use crate::report::{counted, listed, plain};
use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets::gallery::{Card, Gallery};

const PAGES: [&str; 2] = ["Robots", "Models"];

pub struct Browser {
    gallery: Gallery,
    cards: [Vec<Card>; 2],
    page: usize,
    query: String,
}

impl Browser {
    pub fn new(archive: &Arc<Archive>) -> Self {
        let contents = archive.contents();
        let robots: Vec<Card> = contents.robots.iter().filter(|it| it.radius.is_some()).map(Card::of_robot).collect();
        let page = usize::from(robots.is_empty());
        let cards = [robots, contents.models.iter().map(model_card).collect()];
        Self { gallery: Gallery::new(archive.clone()), cards, page, query: String::new() }
    }

    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui, title: &str) {
        layout::title(ui, title);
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
        let grid = |ui: &mut Ui| self.gallery.show(ui, &cx.view.graphics, &found, None, height);
        if let Some(card) = ui.push_id(self.page, grid).inner {
            cx.send(Command::Pick(card.pick.clone(), card.title.clone()));
        }
        ui.weak(if found.is_empty() { "There is none." } else { "Click one to open a copy. The file stays as it is." });
        if layout::buttons(ui, &["Close"]).is_some() {
            cx.send(Command::Dismiss);
        }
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
