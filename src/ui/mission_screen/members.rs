//! The cards of the mission view: one for each robot, reactor, ship and weapon.

use std::sync::Arc;

use eframe::egui::{self, Ui};

use super::balance::BalanceSheet;
use super::weapons::WeaponForms;
use crate::build::BuildError;
use crate::game::{Edition, Game, Preview};
use crate::import;
use crate::model::Replaced;
use crate::open::{Archive, Pick};
use crate::report::{Severity, counted, listed};
use crate::session::{MissionPlan, name_of, pick_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::advice::advised;
use crate::ui::widgets::gallery::{Card, Gallery};
use crate::ui::widgets::{problem_list, theme};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum CastPage {
    /// The robots and reactors that appear, and whatever the recipe replaces.
    #[default]
    Cast,
    Unseen,
    Others,
    AddedWeapons,
    Balance,
}

#[derive(Default)]
pub struct Members {
    page: CastPage,
    weapons: WeaponForms,
    sheet: BalanceSheet,
    pub selected: Option<Replaced>,
    pub hovered: Option<Replaced>,
    /// The pictures, and the game that they are of.
    gallery: Option<(Gallery, Arc<Game>)>,
    /// The count of the plan whose replacements the gallery shows.
    shown_plan: Option<u64>,
}

impl Members {
    pub fn show(&mut self, cx: &mut PanelContext, mission: &MissionPlan, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for (page, name) in [
                (CastPage::Cast, "Cast"),
                (CastPage::Unseen, "Other robots"),
                (CastPage::Others, "Reactors, ship and weapons"),
            ] {
                let text = format!("{name}  {}", members(mission, page).len());
                ui.selectable_value(&mut self.page, page, text).accessible_name(name);
            }
            if mission.open.game.edition != Edition::Descent1 {
                let text = format!("Added weapons  {}", mission.open.recipe.weapons.len());
                ui.selectable_value(&mut self.page, CastPage::AddedWeapons, text).accessible_name("Added weapons");
            }
            ui.selectable_value(&mut self.page, CastPage::Balance, "Balance");
        });
        egui::ScrollArea::vertical()
            .id_salt("mission problems")
            .max_height(130.0)
            .show(ui, |ui| mission_problems(mission, ui));
        match self.page {
            CastPage::AddedWeapons => return self.weapons.show(cx, mission, ui),
            CastPage::Balance => return self.sheet.show(cx, mission, &mut self.selected, ui),
            CastPage::Cast | CastPage::Unseen | CastPage::Others => {}
        }
        let members = members(mission, self.page);
        if members.is_empty() {
            ui.weak(if self.page == CastPage::Cast {
                "No robot appears here yet. The other pages have the game's."
            } else {
                "There is none."
            });
        }
        let cards: Vec<Card> = members.iter().map(|&member| card(mission, member)).collect();
        let selected = self.selected.map(|member| pick_of(member, &mission.level_game));
        let member_of = |pick: &Pick| cards.iter().position(|card| card.pick == *pick).map(|index| members[index]);
        let height = ui.available_height();
        let page = self.page;
        let gallery = self.gallery(mission);
        let clicked =
            ui.push_id(page as u8, |ui| gallery.show(ui, &cx.view.graphics, &cards, selected.as_ref(), height)).inner;
        self.hovered = gallery.hovered.as_ref().and_then(member_of);
        if let Some(card) = clicked {
            self.selected = member_of(&card.pick);
        }
    }

    /// The gallery of the chosen level, with each replacement in the place of what it replaces, as the game will show it.
    fn gallery(&mut self, mission: &MissionPlan) -> &mut Gallery {
        let game = &mission.level_game;
        if self.gallery.take_if(|(_, shown)| !Arc::ptr_eq(shown, game)).is_some() {
            self.shown_plan = None;
        }
        let (gallery, _) =
            self.gallery.get_or_insert_with(|| (Gallery::new(Archive::of_game(game).into()), game.clone()));
        if self.shown_plan.replace(mission.plan_count) != Some(mission.plan_count) {
            let built = mission.plan().into_iter().flat_map(|plan| plan.contributions());
            let mut shown = Vec::from_iter(
                built.filter(|(entry, _)| mission.level.as_ref().is_none_or(|it| entry.levels.contains(it))),
            );
            // Of the models that one slot has in different levels, the card shows the one for most levels.
            shown.sort_by_key(|(entry, _)| entry.levels.len());
            let replacements =
                shown.into_iter().filter_map(|(_, contribution)| contribution.model.as_ref()).map(|out| {
                    let pictures = game.show(&out.compiled.robot, Preview::Hxm { dither: false });
                    (pick_of(out.replaced, game), out.compiled.robot.clone(), pictures)
                });
            gallery.set_replacements(replacements.collect());
        }
        gallery
    }
}

fn members(mission: &MissionPlan, page: CastPage) -> Vec<Replaced> {
    let appears = |member: &Replaced| match *member {
        Replaced::Robot(robot) => mission.appearances(robot).next().is_some(),
        Replaced::Reactor(Some(number)) => mission.cast().reactors().contains(&number),
        _ => false,
    };
    let robots = mission.level_game.robots().into_iter().map(|info| Replaced::Robot(info.robot));
    let plain_models = mission.replaced.iter().flatten().copied().filter(|it| matches!(it, Replaced::Model(_)));
    let all = robots.chain(mission.level_game.other_models()).chain(plain_models);
    let belongs = |member: &Replaced| match page {
        CastPage::Cast => appears(member) || mission.level.is_none() && mission.entry_for(*member).is_some(),
        CastPage::Unseen => member.robot().is_some() && !appears(member),
        CastPage::Others => member.robot().is_none(),
        CastPage::AddedWeapons | CastPage::Balance => false,
    };
    // An added weapon gets its model on its own page, and an added number without an entry is only a gap.
    let is_member = |member: &Replaced| match *member {
        Replaced::Weapon(number) => !mission.level_game.tables.weapon_names.contains_key(&number),
        Replaced::Robot(robot) => mission.level_game.radius_of(robot) != Ok(0.0),
        _ => true,
    };
    all.filter(belongs).filter(is_member).filter(|&member| mission.level_game.model_slot(member).is_ok()).collect()
}

fn card(mission: &MissionPlan, member: Replaced) -> Card {
    let entries = mission.entries_for(member);
    let results = Vec::from_iter(entries.iter().filter_map(|&entry| mission.result(entry)));
    let problems = Vec::from_iter(results.iter().copied().flatten().flat_map(|contribution| &contribution.problems));
    let warnings = problems.iter().filter(|problem| problem.severity > Severity::Note).count();
    let has_lost_poses = problems.iter().any(|problem| problem.kind == import::problems::FEWER_JOINTS);
    let source = |&index: &usize| {
        let entry = &mission.open.recipe.robots[index];
        if entry.has_source() {
            name_of(entry.source())
        } else if entry.has_model() {
            "new paint".into()
        } else {
            "new statistics".into()
        }
    };
    let shown = entries.iter().take(if mission.level.is_some() { 1 } else { usize::MAX });
    let ways = member.robot().into_iter().flat_map(|robot| mission.appearances(robot)).map(|found| found.1);
    let (placed, is_spawned, is_dropped) = ways.fold((0, false, false), |all, it| {
        (all.0 + it.placed, all.1 || it.is_spawned(), all.2 || !it.dropped_by.is_empty())
    });
    let ways = [
        (placed > 0).then(|| format!("{placed} placed")),
        is_spawned.then(|| "spawned".into()),
        is_dropped.then(|| "dropped".into()),
    ];
    let usual = ways.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let card = Card::of(member, &mission.level_game);
    Card {
        remark: if entries.is_empty() { usual } else { listed(shown.map(source)) },
        is_marked: !entries.is_empty(),
        harm: has_lost_poses.then(|| "lost poses".into()).or((warnings > 0).then(|| counted(warnings, "warning"))),
        details: format!("{}. Drop a model on it to replace it.", card.name.as_ref().unwrap_or(&card.title)),
        caution: results.iter().any(|result| result.is_err()).then_some("refused"),
        ..card
    }
}

/// The problems of the whole mission, and of entries that have no card to show them on.
fn mission_problems(mission: &MissionPlan, ui: &mut Ui) {
    let fault = |ui: &mut Ui, text: String, error: &BuildError| {
        _ = ui.colored_label(theme::ERROR, advised(&text, error.advice()))
    };
    match &mission.planned {
        Some(Err(error)) => fault(ui, error.to_string(), error),
        Some(Ok(plan)) => {
            for (entry, place) in plan.entries.iter().zip(&mission.replaced) {
                let has_card = place.is_some_and(|place| mission.level_game.model_slot(place).is_ok());
                if let Some(error) = entry.result.as_ref().err().filter(|_| !has_card) {
                    fault(ui, format!("{}: {error}", name_of(&entry.source)), error);
                }
            }
            for model in &plan.weapon_models {
                model
                    .result
                    .as_ref()
                    .err()
                    .into_iter()
                    .for_each(|error| fault(ui, format!("{}: {error}", name_of(&model.source)), error));
            }
            problem_list::list(ui, &plan.problems);
        }
        None => {}
    }
}
