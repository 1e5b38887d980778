//! The dialog that puts the robot in place of one of the game's, or adds it to a mission.

use std::collections::BTreeSet;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{self, Align, Layout, PopupCloseBehavior, Ui};

use super::layout;
use crate::edit::Revision;
use crate::game::{Edition, Game, RobotInfo, joint_slots_of};
use crate::mission::Occupancy;
use crate::model::{Replaced, Rigging};
use crate::open::Archive;
use crate::report::{Problem, counted, listed};
use crate::session::{Command, Purpose, name_of};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::gallery::{Card, Gallery};
use crate::ui::widgets::{problem_list, theme};

/// The height of all but the gallery and the refusal.
const FORM_HEIGHT: f32 = 290.0;
const REFUSAL_HEIGHT: f32 = 120.0;

pub struct PutInGameDialog {
    /// The revision of the robot that `with_room` was worked out for.
    revision: Revision,
    gallery: Gallery,
    /// The game's robots. Those with room for ours come first, the most suitable at the top.
    robots: Vec<RobotInfo>,
    with_room: Vec<usize>,
    /// The robots that the chosen file already replaces with another custom robot.
    others: BTreeSet<usize>,
    /// Why nothing was written.
    refusal: Vec<Problem>,
}

impl PutInGameDialog {
    pub fn new(cx: &PanelContext, refusal: Vec<Problem>) -> Self {
        let game = &cx.session.games.stock;
        let Occupancy { level, others, .. } = cx.session.occupancy();
        let with_room = level.robots_with_room(&cx.state().robot);
        let mut robots: Vec<RobotInfo> = game.robots().into_iter().filter(|info| info.radius.is_some()).collect();
        robots.sort_by_key(|info| with_room.iter().position(|&slot| slot == info.robot).unwrap_or(usize::MAX));

        Self {
            revision: cx.session.editor.document.committed_revision(),
            gallery: Gallery::new(Archive::of_game(&Game::clone(game).with_files(level.files())).into()),
            robots,
            with_room,
            others,
            refusal,
        }
    }

    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        if self.revision != cx.session.editor.document.committed_revision() {
            *self = Self::new(cx, Vec::new());
        }
        layout::title(ui, "Put the robot in a mission");
        self.format(cx, ui);
        let slot = cx.session.slot();
        let game = cx.session.games.stock.clone();
        let replaced = cx.session.replaced();
        let others = if cx.session.is_added { Vec::new() } else { game.other_models() };
        let robots = self.robots.iter().map(|info| self.card(cx, info));
        let cards: Vec<Card> = robots.chain(others.iter().map(|&other| Card::of(other, &game))).collect();
        let taken = FORM_HEIGHT + if self.refusal.is_empty() { 0.0 } else { REFUSAL_HEIGHT };
        let height = (ui.ctx().content_rect().height() - taken).min(cards.len().div_ceil(6) as f32 * 148.0);
        let selected = replaced.map(|replaced| Card::of(replaced, &game).pick).unwrap_or_default();
        if let Some(card) =
            self.gallery.show(ui, &cx.view.graphics, &cards, Some(&selected), height.clamp(148.0, 592.0))
        {
            let other = card.pick.model.map(|slot| game.resolve(Replaced::Model(slot)));
            cx.send(Command::SetReplaced(card.pick.robot.map(Replaced::Robot).or(other)));
            self.refusal.clear();
        }
        if let Some(other) = replaced.filter(|replaced| replaced.robot().is_none()) {
            ui.label(format!(
                "It replaces {other}, as one part at that size. Its guns, poses and statistics are left out."
            ));
        } else if self.refusal.is_empty() {
            self.summary(cx, ui, slot);
        }
        self.options(cx, ui, slot);
        if !self.refusal.is_empty() {
            ui.colored_label(theme::ERROR, "Nothing was written.");
            let area = egui::ScrollArea::vertical().id_salt("refusal").max_height(REFUSAL_HEIGHT - 24.0);
            area.show(ui, |ui| problem_list::list(ui, &self.refusal));
        }
        answer(cx, ui, replaced)
    }

    fn format(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        let to = cx.session;
        ui.horizontal(|ui| {
            let formats: &[(bool, &str)] = match to.games.stock.edition {
                Edition::Descent1 => &[(false, "Replace a robot (HX1)")],
                _ => &[(false, "Replace a robot (HXM)"), (true, "Add a robot (V-HAM)")],
            };
            for &(is_added, name) in formats {
                if ui.selectable_label(to.is_added == is_added, name).clicked() && to.is_added != is_added {
                    cx.send(Command::SetAdded(is_added));
                    self.refusal.clear();
                    self.others.clear();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(match to.is_added {
                    true => "For the full game. Choose the robot whose sounds it starts from.".into(),
                    false => format!("For one level. {} of {} have room.", self.with_room.len(), self.robots.len()),
                });
            });
        });
    }

    fn card(&self, cx: &PanelContext, info: &RobotInfo) -> Card {
        let card = Card::of_robot(info);
        let is_full = !cx.session.is_added && !self.with_room.contains(&info.robot);
        Card {
            caution: self.others.contains(&info.robot).then_some("custom robot").or(is_full.then_some("no room")),
            ..card
        }
    }

    fn summary(&self, cx: &PanelContext, ui: &mut Ui, slot: Option<usize>) {
        let Some(info) = self.robots.iter().find(|info| Some(info.robot) == slot) else {
            ui.colored_label(theme::WARNING, "No robot has room for it alone. Choose one, and lenders.");
            return;
        };
        let to = &cx.state().robot.settings;
        let number = info.robot;
        let own = cx.session.facts.radius;
        let radius = info.radius.unwrap_or(own);
        if cx.session.is_added {
            ui.label(format!("The new robot keeps its radius of {own:.2}, and starts from robot {number}."));
        } else if !self.with_room.contains(&number) && to.lenders().is_empty() {
            let needed = joint_slots_of(&cx.state().robot);
            let sharers = listed(self.sharers(info));
            let why = if !sharers.is_empty() {
                format!("shares its model with robot {sharers}")
            } else if needed > info.joints {
                format!("has {}, and the poses need {needed}", counted(info.joints, "joint slot"))
            } else {
                "shares its model or its joints with something else".into()
            };
            ui.colored_label(theme::WARNING, format!("Robot {number} {why}. Choose lenders, or another robot."));
        } else if self.others.contains(&number) {
            ui.colored_label(theme::WARNING, format!("The file has another custom robot in place of robot {number}."));
        } else if to.lenders().is_empty()
            && joint_slots_of(&cx.state().robot) > info.joints
            && cx.state().robot.rigging == Rigging::Derived
        {
            let slots = counted(info.joints, "joint slot");
            let text = format!("Robot {number} has {slots}, so some joints will stand still. Lenders can give more.");
            ui.colored_label(theme::WARNING, text);
        } else if to.keep_size {
            ui.label(format!("It replaces robot {number} with a radius of {own:.2}. DOS collides with {radius:.2}."));
        } else {
            ui.label(format!("It replaces robot {number}, scaled from a radius of {own:.2} to its {radius:.2}."));
        }
    }

    fn sharers<'a>(&'a self, info: &'a RobotInfo) -> impl Iterator<Item = usize> + 'a {
        self.robots.iter().filter(|it| it.model == info.model && it.robot != info.robot).map(|it| it.robot)
    }

    fn options(&self, cx: &mut PanelContext, ui: &mut Ui, slot: Option<usize>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            let mut settings = cx.state().robot.settings.clone();
            if !cx.session.is_added {
                let mut lenders = settings.lenders().to_vec();
                self.lenders(ui, &mut lenders, slot);
                if lenders != settings.lenders() {
                    settings.borrow = Some(lenders);
                }
                let help = "DOS and older ports keep the replaced robot's collision radius.";
                ui.checkbox(&mut settings.keep_size, "Keep its own size").on_hover_text(help);
            }
            switch(ui, &mut settings.dither, "Dither own images");
            if cx.session.games.stock.edition == Edition::Descent1 {
                let help = "For 64-bit D1X-Rebirth 0.58.1 and Redux. No other version reads them.";
                switch(ui, &mut settings.long_records, "Long records").on_hover_text(help);
            }
            if settings != cx.state().robot.settings {
                cx.send(Command::SetSettings(settings.into()));
            }
            if cx.state().robot.guns.is_empty() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    actions::ARM.button(cx, ui, "Add a gun");
                    ui.colored_label(theme::WARNING, "It has no gun.");
                });
            }
        });
    }

    fn lenders(&self, ui: &mut Ui, lenders: &mut Vec<usize>, slot: Option<usize>) {
        let text = if lenders.is_empty() { "Lenders: none".into() } else { format!("Lenders: {}", listed(&*lenders)) };
        let mut others: Vec<&RobotInfo> = self.robots.iter().filter(|info| Some(info.robot) != slot).collect();
        others.sort_by_key(|info| info.robot);
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::new(text).config(config).ui(ui, |ui| {
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for info in others {
                    let mut lends = lenders.contains(&info.robot);
                    let text =
                        format!("{}, {}", Replaced::Robot(info.robot).title(), counted(info.joints, "joint slot"));
                    if ui.checkbox(&mut lends, text).changed() {
                        lenders.retain(|&lender| lender != info.robot);
                        lenders.extend(lends.then_some(info.robot));
                    }
                }
            });
        });
        button.on_hover_text("Robots that may lose joints or bitmaps to this one. Choose some that the level lacks.");
    }
}

/// A checkbox for a setting that stays unset until it is clicked.
fn switch(ui: &mut Ui, setting: &mut Option<bool>, name: &str) -> egui::Response {
    let mut is_on = *setting == Some(true);
    let response = ui.checkbox(&mut is_on, name);
    if response.changed() {
        *setting = Some(is_on);
    }
    response
}

fn answer(cx: &mut PanelContext, ui: &mut Ui, replaced: Option<Replaced>) {
    let replacing = if cx.session.games.stock.edition == Edition::Descent1 { Purpose::Hx1 } else { Purpose::Hxm };
    let path = cx.session.output.clone();
    let purpose = if cx.session.is_added { Purpose::VHam } else { replacing };
    let write = path.as_deref().map_or("Write…".into(), |path| format!("Write {}", name_of(path)));
    let names = [&*write, "Close", "Another file…"];
    let Some(choice) = layout::buttons(ui, &names[..2 + usize::from(path.is_some())]) else { return };
    if choice == 1 {
        return cx.send(Command::Dismiss);
    }
    // Fix the suggested robot as the choice, so that later edits do not change it.
    cx.change_settings(|settings| settings.slot = replaced);
    match path.filter(|_| choice == 0) {
        _ if replaced.is_none() => {}
        Some(path) => cx.send(Command::UsePath(purpose, path)),
        None => cx.ask_for_path(purpose),
    }
}
