//! The cards of the mission view: one for each robot, reactor, ship and weapon.

use eframe::egui::{self, Ui};

use super::{MissionView, mission_problems};
use crate::game::{Entrances, Preview};
use crate::model::Replaced;
use crate::session::name_of;
use crate::ui::app::App;
use crate::ui::game::Card;

/// A dropped file waits this many seconds for the pointer's place.
const DROP_SECONDS: f64 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    /// The robots and reactors that appear, and whatever the recipe replaces.
    Cast,
    Unseen,
    Others,
}

impl MissionView {
    /// How a robot enters each of the levels that are shown.
    pub(super) fn appearances(&self, robot: usize) -> impl Iterator<Item = (&String, &Entrances)> {
        let levels = self.cast().known().filter(|(name, _)| self.level.as_ref().is_none_or(|level| level == *name));
        levels.filter_map(move |(name, cast)| Some((name, cast.robots.get(&robot)?)))
    }

    fn members(&self, page: Page) -> Vec<Replaced> {
        let appears = |member: &Replaced| match *member {
            Replaced::Robot(robot) => self.appearances(robot).next().is_some(),
            Replaced::Reactor(Some(number)) => self.cast().reactors().contains(&number),
            _ => false,
        };
        let robots = self.stage.robots().into_iter().map(|info| Replaced::Robot(info.robot));
        let plain_models = self.places.iter().flatten().copied().filter(|it| matches!(it, Replaced::Model(_)));
        let all = robots.chain(self.stage.other_models()).chain(plain_models);
        let belongs = |member: &Replaced| match page {
            Page::Cast => appears(member) || self.level.is_none() && self.entry_for(*member).is_some(),
            Page::Unseen => member.robot().is_some() && !appears(member),
            Page::Others => member.robot().is_none(),
        };
        all.filter(belongs).filter(|&member| self.stage.model_slot(member).is_ok()).collect()
    }

    fn card(&self, member: Replaced) -> Card {
        let entry = self.entry_for(member);
        let ways = member.robot().into_iter().flat_map(|robot| self.appearances(robot)).map(|found| found.1);
        let (placed, is_spawned, is_dropped) = ways.fold((0, false, false), |all, it| {
            (all.0 + it.placed, all.1 || it.is_spawned(), all.2 || !it.dropped_by.is_empty())
        });
        let ways = [
            (placed > 0).then(|| format!("{placed} placed")),
            is_spawned.then(|| "spawned".into()),
            is_dropped.then(|| "dropped".into()),
        ];
        let usual = ways.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let card = Card::of(member, &self.stage);
        Card {
            remark: entry.map_or(usual, |entry| name_of(&self.open.recipe.robots[entry].source)),
            is_marked: entry.is_some(),
            details: format!("{}. Drop a model on it to replace it.", card.name.as_ref().unwrap_or(&card.title)),
            caution: entry.and_then(|entry| self.result(entry)).and_then(|result| result.is_err().then_some("refused")),
            ..card
        }
    }

    /// Shows each replacement in the place of what it replaces, as the game will.
    pub(super) fn draw_replacements(&mut self) {
        let built = self.planned.iter().flatten().flat_map(|plan| &plan.entries).flat_map(|entry| &entry.result);
        let picture = |out: &crate::files::Exported| {
            let pick = Card::of(out.replaced?, &self.stage).pick;
            let pictures = self.stage.show(&out.robot, Preview::Hxm { dither: false });
            Some((pick, out.robot.clone(), pictures))
        };
        self.gallery.set_stand_ins(built.filter_map(picture).collect());
    }
}

pub fn show(app: &mut App, view: &mut MissionView, ui: &mut Ui) {
    ui.horizontal(|ui| {
        for (page, name) in
            [(Page::Cast, "Cast"), (Page::Unseen, "Other robots"), (Page::Others, "Reactors, ship and weapons")]
        {
            let text = format!("{name}  {}", view.members(page).len());
            ui.selectable_value(&mut view.page, page, text).accessible_name(name);
        }
    });
    egui::ScrollArea::vertical()
        .id_salt("mission problems")
        .max_height(130.0)
        .show(ui, |ui| mission_problems(view, ui));
    let members = view.members(view.page);
    if members.is_empty() {
        ui.weak(if view.page == Page::Cast {
            "No robot appears here yet. The other pages have the game's."
        } else {
            "There is none."
        });
    }
    let cards: Vec<Card> = members.iter().map(|&member| view.card(member)).collect();
    let selected = view.selected.map(|member| Card::of(member, &view.stage).pick);
    let member_of =
        |pick: &crate::files::Pick| cards.iter().position(|card| card.pick == *pick).map(|place| members[place]);
    let height = ui.available_height();
    let clicked =
        ui.push_id(view.page as u8, |ui| view.gallery.show(ui, &app.graphics, &cards, selected.as_ref(), height)).inner;
    if let Some(card) = clicked {
        (view.selected, view.dragged_stats) = (member_of(&card.pick), None);
    }
    if view.dropped.is_some() {
        ui.ctx().request_repaint();
    }
    if let Some((path, _)) = view.dropped.take_if(|dropped| app.context.time() - dropped.1 >= DROP_SECONDS) {
        view.selected = view.gallery.hovered.as_ref().and_then(member_of).or(view.selected);
        view.use_model(app, &path);
    }
}
