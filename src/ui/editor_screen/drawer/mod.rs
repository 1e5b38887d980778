//! The drawer under the views, with the game's bitmaps, its colours and its texture list.

mod draw_order;
mod find_game;
mod paint;
pub mod paint_sources;
mod surface;
mod texture_list;

use eframe::egui::{self, Align, Layout, Panel, RichText, Ui};

use self::paint_sources::SourceFields;
use self::surface::Exchange;
use self::texture_list::Strip;
use crate::session::{Games, edition_name, name_of};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::dialogs::game;
use crate::ui::view_state::DrawerPage;
use crate::ui::widgets::theme;

#[derive(Default)]
pub struct Drawer {
    sources: SourceFields,
    strip: Strip,
    exchange: Exchange,
}

impl Drawer {
    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        if let Some(page) = cx.view.texturing.page {
            let height = ui.available_height();
            let drawer = Panel::bottom("drawer")
                .frame(theme::frame(theme::PANEL, 8, 5))
                .resizable(true)
                .show_separator_line(false);
            drawer.default_size((height * 0.27).max(190.0)).size_range(190.0..=(height * 0.6).max(190.0)).show(
                ui,
                |ui| {
                    ui.set_min_size(ui.available_size());
                    match page {
                        DrawerPage::Bitmaps => paint_sources::bitmaps(cx, &mut self.sources, ui),
                        DrawerPage::Colours => paint_sources::colours(cx, &mut self.sources, ui),
                        DrawerPage::Run => texture_list::show(cx, &mut self.strip, ui),
                        DrawerPage::Order => draw_order::show(cx, ui),
                        DrawerPage::Paint => paint::show(cx, ui),
                        DrawerPage::Surface => surface::show(cx, &mut self.exchange, ui),
                    }
                },
            );
        }
        Panel::bottom("drawer tabs").frame(theme::frame(theme::PANEL, 8, 3)).show(ui, |ui| tabs(cx, ui));
    }
}

fn tabs(cx: &mut PanelContext, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        actions::DRAWER
            .iter()
            .chain(actions::PAINT_PAGES)
            .chain([&actions::DRAW_ORDER])
            .for_each(|action| action.tool(cx, ui, 22.0));
        ui.separator();
        [actions::BRUSH, actions::PICK_MATERIAL].iter().for_each(|action| action.tool(cx, ui, 24.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if cx.session.games.shown.palettes.len() > 1 {
                game::palette_list(cx, ui);
            }
            let button = egui::Button::new(RichText::new(game_name(&cx.session.games)).color(theme::WEAK))
                .frame_when_inactive(false);
            if ui.add(button.truncate()).on_hover_text(actions::GAME.help).clicked() {
                actions::GAME.run(cx);
            }
        });
    });
}

/// The game that the robot is shown with, in a few words.
fn game_name(games: &Games) -> String {
    let edition = edition_name(games.shown.edition);
    games.layer.iter().fold(edition, |name, layer| format!("{name} + {}", name_of(&layer.path)))
}
