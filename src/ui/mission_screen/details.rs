//! The panel of the mission view that shows one member of the cast, and the model that replaces it.

use eframe::egui::{self, RichText, Ui};
use toml_edit::Value;

use crate::build::BuildError;
use crate::game::{Edition, Game};
use crate::mission::{Entry, Installed, Level};
use crate::model::{Engine, Fit, Pose, Replaced, Stats, limits, names};
use crate::report::{Advice, Problem, counted, listed, plain};
use crate::session::{Command, MissionCommand, MissionPlan, Purpose, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::advice::advised;
use crate::ui::widgets::{self, problem_list, stats_form, theme};

#[derive(Default)]
pub struct Details {
    /// A member's statistics while they are dragged. They are written when the pointer lets go.
    dragged_stats: Option<(usize, Stats)>,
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
        let entry = index.map(|index| &mission.open.recipe.robots[index]);
        buttons(cx, ui, mission, member, entry);
        let result = index.and_then(|index| mission.result(index));
        let model = result.and_then(|result| result.as_ref().ok()?.model.as_deref());
        if let Some(entry) = entry {
            widgets::heading(
                ui,
                if entry.is_added() {
                    "Added"
                } else if entry.has_source() {
                    "Replaced by"
                } else if entry.has_model() {
                    "New paint"
                } else {
                    "New statistics"
                },
            );
            if entry.has_source() {
                fact(ui, "Source", &name_of(entry.source())).on_hover_text(entry.source().display().to_string());
            }
            let levels =
                entry.settings.levels.as_ref().map(|_| listed(mission.levels_of(entry).iter().map(|it| plain(it))));
            let has_others = mission.entries_in(member, None).len() > 1;
            let all = if has_others { "All but those that have their own" } else { "All" };
            fact(ui, "Levels", levels.as_deref().unwrap_or(all));
            model.inspect(|model| facts(ui, model, mission.plan().and_then(|plan| plan.colours_left)));
            if entry.has_source() {
                let problems = result.and_then(|result| Some(&result.as_ref().ok()?.problems[..]));
                options(cx, ui, &mission.level_game, entry, member, model, problems);
            }
            match result {
                Some(Ok(contribution)) => problem_list::folded_list(ui, &contribution.problems),
                Some(Err(BuildError::Refused(refusal))) => problem_list::folded_list(ui, refusal),
                Some(Err(error)) => _ = ui.colored_label(theme::ERROR, advised(&error.to_string(), error.advice())),
                None => _ = ui.weak("It is being built."),
            }
        }
        if let Some(robot) = member.robot() {
            self.statistics(cx, ui, mission, robot, entry, model);
        }
    }

    fn statistics(
        &mut self,
        cx: &mut PanelContext,
        ui: &mut Ui,
        mission: &MissionPlan,
        robot: usize,
        entry: Option<&Entry>,
        model: Option<&Installed>,
    ) {
        let game = &mission.level_game;
        let based_on = model
            .and_then(|model| model.compiled.robot.settings.based_on)
            .filter(|_| entry.is_some_and(Entry::is_added));
        let Some((record, _)) = game.tables.robot(based_on.unwrap_or(robot)) else { return };
        let of_entry = entry.map(|entry| entry.settings.stats.clone()).unwrap_or_default();
        // What its project sets counts like the replaced robot's own, unless the recipe overrules it.
        let of_project = model.map(|model| model.compiled.robot.stats.without(&of_entry)).unwrap_or_default();
        ui.add_space(6.0);
        if let Some(other) = stats_form::copy_from(ui, game) {
            self.dragged_stats = mission.built_game(mission.level.as_ref()).statistics_of(other).map(|it| (robot, it));
        }
        self.dragged_stats.take_if(|dragged| dragged.0 != robot);
        let own = self.dragged_stats.as_ref().map_or(&of_entry, |dragged| &dragged.1);
        let weapons = Vec::from_iter(mission.open.recipe.weapons.iter().map(|weapon| weapon.design.name.clone()));
        if let Some((_, stats)) = stats_form::show(ui, game, &weapons, own, of_project.or(&record.stats())) {
            self.dragged_stats = Some((robot, stats));
        }
        if let Some((_, stats)) = self.dragged_stats.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
            cx.send(Command::Mission(MissionCommand::SetStats(robot, stats.into())));
        }
    }
}

fn buttons(cx: &mut PanelContext, ui: &mut Ui, mission: &MissionPlan, member: Replaced, entry: Option<&Entry>) {
    ui.horizontal_wrapped(|ui| {
        let edit_help = if entry.is_some_and(Entry::has_model) {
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
        if entry.is_some()
            && ui.button("Take out").on_hover_text("The next build brings back what it replaced.").clicked()
        {
            cx.send(Command::Mission(MissionCommand::TakeOut(member)));
        }
        let placed = member.robot().filter(|&robot| mission.appearances(robot).any(|(_, ways)| ways.placed > 0));
        if let Some(robot) = placed.filter(|_| !cx.session.is_playing())
            && ui.button("Play beside it").on_hover_text("Start the game with the player in front of it.").clicked()
        {
            cx.send(Command::Mission(MissionCommand::PlayBeside(robot)));
        }
    });
    if let Some(level) = &mission.level {
        ui.weak(format!("A new model, and taking out, apply to {} only.", plain(level)));
    }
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
    problems: Option<&[Problem]>,
) {
    const UNSEEN: &str = "Robots that never appear";
    let lacks_joints = problems.is_none_or(|problems| problems.iter().any(|it| it.advice == Some(Advice::Lenders)));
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
    let engine = entry.settings.engine.or(exported.map(|out| out.compiled.robot.settings.engine())).unwrap_or_default();
    let has_stand_in = engine == Engine::Any && game.edition != Edition::Descent1;
    let name_of_fit = |fit: Option<Fit>| match fit {
        Some(Fit::ToLimits) if has_stand_in => {
            format!("{} in the HOG, {} for players", limits::EDITOR_POINTS, limits::POINTS)
        }
        Some(Fit::ToLimits) => format!("At most {}", limits::POINTS),
        Some(Fit::Points(points)) => format!("At most {points}"),
        None => "All that it has".into(),
    };
    let value = |fit: Fit| if let Fit::Points(points) = fit { Value::from(points as i64) } else { true.into() };
    let fewer = [limits::EDITOR_POINTS, limits::SPAWNED_POINTS, 100].map(|points| Some(Fit::Points(points)));
    let fits = [Some(Fit::ToLimits)].into_iter().chain(fewer).chain([None]);
    choose(
        ui,
        "Points",
        "fit",
        name_of_fit(entry.settings.fit),
        fits.map(|fit| (name_of_fit(fit), fit.map(value))).collect(),
    );
    let engines = [("Every engine", "any"), ("Ports with a depth buffer", "opengl")];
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
