//! The panel of the mission view that shows one member of the cast, and the model that replaces it.

use eframe::egui::{self, RichText, Ui};
use toml_edit::Value;

use crate::build::BuildError;
use crate::game::Game;
use crate::mission::{Entry, Installed, Level};
use crate::model::{Engine, Fit, Pose, Replaced, Stats, limits, names};
use crate::report::{Advice, counted, listed, plain};
use crate::session::{Command, MissionCommand, MissionPlan, Purpose, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::advice::advised;
use crate::ui::widgets::{self, problem_list, stats_form, theme};

#[derive(Default)]
pub struct Details {
    /// A member's statistics while they are dragged. They are written when the pointer lets go.
    dragged_stats: Option<(Replaced, Stats)>,
}

impl Details {
    pub fn show(&mut self, cx: &mut PanelContext, mission: &MissionPlan, selected: Option<Replaced>, ui: &mut Ui) {
        let Some(member) = selected else {
            ui.weak("Choose a member of the cast, or drop a model on one to replace it.");
            return;
        };
        ui.label(RichText::new(member.title()).size(16.0).color(egui::Color32::WHITE));
        if let Some(robot) = member.robot() {
            let lines: Vec<String> =
                mission.appearances(robot).map(|(level, ways)| format!("{}: {ways}", plain(level))).collect();
            let area = egui::ScrollArea::vertical().id_salt("appearances").max_height(88.0);
            area.show(ui, |ui| ui.weak(if lines.is_empty() { "It never appears.".into() } else { lines.join("\n") }));
        }
        let index = mission.entry_for(member);
        buttons(cx, ui, member, index.is_some());
        let Some(index) = index else { return };
        let entry = &mission.open.recipe.robots[index];
        let result = mission.result(index);
        widgets::heading(ui, "Replaced by");
        fact(ui, "Source", &name_of(entry.source())).on_hover_text(entry.source().display().to_string());
        let exported = result.and_then(|result| result.as_ref().ok());
        exported.inspect(|out| facts(ui, out, mission.plan().and_then(|plan| plan.colours_left)));
        options(cx, ui, &mission.level_game, entry, member, exported);
        match result {
            Some(Ok(out)) => problem_list::folded_list(ui, &out.compiled.problems),
            Some(Err(BuildError::Refused(refusal))) => problem_list::folded_list(ui, refusal),
            Some(Err(error)) => _ = ui.colored_label(theme::ERROR, advised(&error.to_string(), error.advice())),
            None => _ = ui.weak("It is being built."),
        }

        let Some((record, _)) = member.robot().and_then(|robot| mission.level_game.tables.robot(robot)) else { return };
        // A statistic that the entry's project sets is shown as the default, in place of the replaced robot's. The
        // recipe overrules both.
        let of_project =
            exported.map(|out| out.compiled.robot.stats.without(&entry.settings.stats)).unwrap_or_default();
        self.dragged_stats.take_if(|dragged| dragged.0 != member);
        let own = self.dragged_stats.as_ref().map_or(&entry.settings.stats, |dragged| &dragged.1);
        if let Some((_, stats)) = stats_form::show(ui, &mission.level_game, own, of_project.or(&record.stats())) {
            self.dragged_stats = Some((member, stats));
        }
        if let Some((_, stats)) = self.dragged_stats.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
            cx.send(Command::Mission(MissionCommand::SetStats(member, stats.into())));
        }
    }
}

fn buttons(cx: &mut PanelContext, ui: &mut Ui, member: Replaced, is_replaced: bool) {
    ui.horizontal_wrapped(|ui| {
        let edit_help = if is_replaced {
            "Edit its source, and come back."
        } else {
            "Edit a copy. Saved as a project, it replaces this one."
        };
        if widgets::main_button(ui, "Choose a model…").clicked() {
            cx.ask_for_path(Purpose::Member(member));
        }
        if ui.button("Open in the editor").on_hover_text(edit_help).clicked() {
            cx.send(Command::Mission(MissionCommand::Edit(member)));
        }
        if is_replaced && ui.button("Take out").on_hover_text("The next build brings back what it replaced.").clicked()
        {
            cx.send(Command::Mission(MissionCommand::TakeOut(member)));
        }
    });
}

fn fact(ui: &mut Ui, name: &str, text: &str) -> egui::Response {
    widgets::row(ui, name, |ui| ui.add(egui::Label::new(text).wrap()))
}

fn facts(ui: &mut Ui, out: &Installed, colours_left: Option<usize>) {
    let budget = out.compiled.budget;
    let counts = [(budget.points, "point"), (budget.submodels, "part"), (budget.bytes, "byte")];
    fact(ui, "Size", &format!("Radius {:.2}, {}", budget.radius, counts.map(|it| counted(it.0, it.1)).join(", ")));
    if out.replaced.robot().is_some() {
        let skeleton = out.compiled.robot.skeleton();
        let differs = |pose: &Pose| skeleton.angles(Some(*pose)) != skeleton.angles(Some(Pose::Rest));
        let poses = listed(Pose::ALL.into_iter().filter(|pose| *pose == Pose::Rest || differs(pose)).map(Pose::name));
        let poses = if skeleton.is_animated() { poses } else { "none".into() };
        fact(ui, "Poses", &format!("{poses}; {}", counted(out.compiled.robot.guns.len(), "gun")));
    }
    let room = out.room;
    let joints = out.replaced.robot().map(|_| counted(room.joints, "joint"));
    let left = [joints, Some(counted(room.bitmaps, "bitmap")), colours_left.map(|left| counted(left, "flat colour"))];
    fact(ui, "Room left", &listed(left.into_iter().flatten()));
}

/// The fields for the keys of an entry that most models need. Choosing a key's default removes the key from the recipe.
fn options(
    cx: &mut PanelContext,
    ui: &mut Ui,
    game: &std::sync::Arc<Game>,
    entry: &Entry,
    member: Replaced,
    exported: Option<&Installed>,
) {
    const UNSEEN: &str = "Robots that never appear";
    let asks_for_lenders = |out: &Installed| out.compiled.problems.iter().any(|it| it.advice == Some(Advice::Lenders));

    let lacks_joints = exported.is_none_or(asks_for_lenders);
    let mut choose =
        |ui: &mut Ui, name: &str, key: &'static str, shown: String, choices: Vec<(String, Option<Value>)>| {
            let names = choices.iter().map(|choice| choice.0.clone());
            let chosen = widgets::row(ui, name, |ui| widgets::choose(ui, name, &shown, ui.available_width(), names));
            if let Some(index) = chosen {
                cx.send(Command::Mission(MissionCommand::SetKey(member, key, choices[index].1.clone())));
            }
        };
    let turn = |degrees: f64| if degrees == 0.0 { "As modelled".into() } else { format!("{degrees} degrees") };
    let turns =
        [0, 90, 180, 270].map(|degrees| (turn(degrees.into()), (degrees != 0).then(|| i64::from(degrees).into())));
    choose(ui, "Turn", "turn", turn(entry.settings.turn.unwrap_or(0.0)), turns.into());
    let fit = |points: Option<usize>| points.map_or("Never simplified".into(), |points| format!("At most {points}"));
    let value = |points: usize| if points == limits::POINTS { true.into() } else { Value::from(points as i64) };
    let fits = [Some(limits::POINTS), Some(500), Some(limits::SPAWNED_POINTS), Some(100), None];
    choose(
        ui,
        "Points",
        "fit",
        fit(entry.settings.fit.map(|fit| if let Fit::Points(points) = fit { points } else { limits::POINTS })),
        fits.map(|points| (fit(points), points.map(value))).into(),
    );
    let engines = [("Every engine", "any"), ("Ports with a depth buffer", "opengl")];
    let engine = entry.settings.engine.or(exported.map(|out| out.compiled.robot.settings.engine())).unwrap_or_default();
    let choices = engines.map(|(name, word)| (name.to_owned(), Some(word.into())));
    choose(ui, "For", "engine", engines[usize::from(engine == Engine::OpenGl)].0.into(), choices.into());
    if let Some(robot) = member.robot().filter(|_| entry.settings.borrow.is_some() || lacks_joints) {
        let named = entry.settings.borrow.clone().unwrap_or_default();
        let lenders = Level::new(game.clone(), Default::default()).possible_lenders().into_iter();
        let with = |(lender, joints): (usize, usize)| {
            let all = named.iter().chain([&lender]).map(|&number| number as i64).collect();
            (format!("Add {}, with {}", names::ROBOTS.label(lender), counted(joints, "joint")), Some(all))
        };
        let more = lenders.filter(|lender| lender.0 != robot && !named.contains(&lender.0)).map(with);
        let shown = if named.is_empty() { UNSEEN.into() } else { listed(&named) };
        choose(ui, "Lenders", "borrow", shown, std::iter::once((UNSEEN.into(), None)).chain(more).collect());
    }
    if matches!(member, Replaced::Reactor(_)) {
        widgets::row(ui, "Wreck", |ui| {
            let text = entry.settings.wreck.as_deref().map_or("Made from it…".into(), name_of);
            if ui.button(text).on_hover_text("Choose another model as what remains.").clicked() {
                cx.ask_for_path(Purpose::Wreck(member));
            }
            if entry.settings.wreck.is_some() && ui.button("Make it").clicked() {
                cx.send(Command::Mission(MissionCommand::SetKey(member, "wreck", None)));
            }
        });
    }
}
