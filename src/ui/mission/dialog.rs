//! The dialog that puts the robot in place of one of the game's, or adds it to a mission.

use std::collections::BTreeSet;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{self, Align, Layout, PopupCloseBehavior, Ui};

use crate::edit::Revision;
use crate::files::{Archive, Occupancy};
use crate::game::{Edition, Game, RobotInfo, joint_slots_of};
use crate::model::{Replaced, Rigging};
use crate::report::{Problem, Severity, counted, listed};
use crate::session;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::game::{Card, Gallery};
use crate::ui::{actions, dialogs, problems, theme};

/// The height of all but the gallery and the refusal.
const FORM_HEIGHT: f32 = 290.0;
const REFUSAL_HEIGHT: f32 = 120.0;

pub struct MissionDialog {
    /// Of the robot that room was looked for.
    revision: Revision,
    gallery: Gallery,
    /// Those with room first, the best of them first.
    robots: Vec<RobotInfo>,
    with_room: Vec<usize>,
    /// Those in whose place the chosen file has another custom robot.
    others: BTreeSet<usize>,
    /// Why nothing was written.
    refusal: Vec<Problem>,
}

impl MissionDialog {
    pub(super) fn new(app: &App, mut refusal: Vec<Problem>) -> Self {
        let game = &app.session.games.stock;
        let Occupancy { files, others, .. } = app.session.occupancy();
        let with_room = game.robots_with_room(&files, &app.state().robot);
        let mut robots: Vec<RobotInfo> = game.robots().into_iter().filter(|info| info.radius.is_some()).collect();
        robots.sort_by_key(|info| with_room.iter().position(|&slot| slot == info.robot).unwrap_or(usize::MAX));
        refusal.retain(|problem| problem.severity == Severity::Error);
        Self {
            revision: app.editor.document.committed_revision(),
            gallery: Gallery::new(Archive::of_game(&Game::clone(game).with_files(&files))),
            robots,
            with_room,
            others,
            refusal,
        }
    }

    /// Returns whether it closes.
    pub fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        if self.revision != app.editor.document.committed_revision() {
            *self = Self::new(app, Vec::new());
        }
        dialogs::title(ui, "Put the robot in a mission");
        self.format(app, ui);
        let slot = app.slot();
        let game = app.session.games.stock.clone();
        let replaced = app.session.replaced(&app.editor.document);
        let others = if app.session.is_added { Vec::new() } else { game.other_models() };
        let robots = self.robots.iter().map(|info| self.card(app, info));
        let cards: Vec<Card> = robots.chain(others.iter().map(|&other| Card::of(other, &game))).collect();
        let taken = FORM_HEIGHT + if self.refusal.is_empty() { 0.0 } else { REFUSAL_HEIGHT };
        let height = (ui.ctx().content_rect().height() - taken).min(cards.len().div_ceil(6) as f32 * 148.0);
        let selected = replaced.map(|replaced| Card::of(replaced, &game).pick).unwrap_or_default();
        if let Some(card) = self.gallery.show(ui, &app.graphics, &cards, Some(&selected), height.clamp(148.0, 592.0)) {
            let other = card.pick.model.map(|slot| game.settled(Replaced::Model(slot)));
            (app.session.destination.replaced, self.refusal) =
                (card.pick.robot.map(Replaced::Robot).or(other), Vec::new());
            app.session.cast_member = None;
        }
        if let Some(other) = replaced.filter(|replaced| replaced.robot().is_none()) {
            ui.label(format!(
                "It replaces {other}, as one part at that size. Its guns, poses and statistics are left out."
            ));
        } else if self.refusal.is_empty() {
            self.summary(app, ui, slot);
        }
        self.options(app, ui, slot);
        if !self.refusal.is_empty() {
            ui.colored_label(theme::ERROR, "Nothing was written.");
            let area = egui::ScrollArea::vertical().id_salt("refusal").max_height(REFUSAL_HEIGHT - 24.0);
            area.show(ui, |ui| problems::list(ui, &self.refusal));
        }
        answer(app, ui, replaced)
    }

    fn format(&mut self, app: &mut App, ui: &mut Ui) {
        let to = &mut app.session;
        ui.horizontal(|ui| {
            let formats: &[(bool, &str)] = match to.games.stock.edition {
                Edition::Descent1 => &[(false, "Replace a robot (HX1)")],
                _ => &[(false, "Replace a robot (HXM)"), (true, "Add a robot (V-HAM)")],
            };
            for &(is_added, name) in formats {
                if ui.selectable_value(&mut to.is_added, is_added, name).changed() {
                    (to.output, self.refusal, self.others) = Default::default();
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

    fn card(&self, app: &App, info: &RobotInfo) -> Card {
        let card = Card::of_robot(info);
        let is_full = !app.session.is_added && !self.with_room.contains(&info.robot);
        Card {
            caution: self.others.contains(&info.robot).then_some("custom robot").or(is_full.then_some("no room")),
            ..card
        }
    }

    fn summary(&self, app: &App, ui: &mut Ui, slot: Option<usize>) {
        let Some(info) = self.robots.iter().find(|info| Some(info.robot) == slot) else {
            ui.colored_label(theme::WARNING, "No robot has room for it alone. Choose one, and lenders.");
            return;
        };
        let to = &app.session.destination;
        let number = info.robot;
        let own = app.facts.radius;
        let radius = info.radius.unwrap_or(own);
        if app.session.is_added {
            ui.label(format!("The new robot keeps its radius of {own:.2}, and starts from robot {number}."));
        } else if !self.with_room.contains(&number) && to.lenders.is_empty() {
            let needed = joint_slots_of(&app.state().robot);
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
        } else if to.lenders.is_empty()
            && joint_slots_of(&app.state().robot) > info.joints
            && app.state().robot.rigging == Rigging::Derived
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

    fn options(&self, app: &mut App, ui: &mut Ui, slot: Option<usize>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            let to = &mut app.session.destination;
            if !app.session.is_added {
                self.lenders(ui, &mut to.lenders, slot);
                let help = "DOS and older ports keep the replaced robot's collision radius.";
                ui.checkbox(&mut to.keep_size, "Keep its own size").on_hover_text(help);
            }
            if ui.checkbox(&mut to.dither, "Dither own images").changed() {
                app.settings.dither = to.dither;
            }
            let mut is_long = app.session.long_records.unwrap_or(false);
            let help = "For 64-bit D1X-Rebirth 0.58.1 and Redux. No other version reads them.";
            if app.session.games.stock.edition == Edition::Descent1
                && ui.checkbox(&mut is_long, "Long records").on_hover_text(help).changed()
            {
                app.session.long_records = Some(is_long);
            }
            if app.state().robot.guns.is_empty() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    actions::ARM.button(app, ui, "Add a gun");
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

fn answer(app: &mut App, ui: &mut Ui, replaced: Option<Replaced>) -> bool {
    let replacing = if app.session.games.stock.edition == Edition::Descent1 { Purpose::Hx1 } else { Purpose::Hxm };
    let path = app.session.output.clone();
    let purpose = if app.session.is_added { Purpose::VHam } else { replacing };
    let write = path.as_deref().map_or("Write…".into(), |path| format!("Write {}", session::name_of(path)));
    let names = [&*write, "Close", "Another file…"];
    let Some(choice) = dialogs::buttons(ui, &names[..2 + usize::from(path.is_some())]) else { return false };
    if choice == 1 {
        return true;
    }
    // From now on, edits do not make Matcen suggest another.
    app.session.destination.replaced = replaced;
    match path.filter(|_| choice == 0) {
        _ if replaced.is_none() => return false,
        Some(path) => app.request_mission(path),
        None => app.choose(purpose),
    }
    true
}
