//! The panel of the mission view that shows one member of the cast, and the model that replaces it.

use eframe::egui::{self, RichText, Ui};
use toml_edit::Value;

use super::MissionView;
use crate::files::{Entry, ExportError, Exported};
use crate::game::Game;
use crate::model::{Engine, Pose, Replaced, Stats, limits, names};
use crate::report::{Advice, counted, listed, plain};
use crate::session::name_of;
use crate::ui::advice::advised;
use crate::ui::{problems, stats_form, theme, widgets};

/// What the user asks for the chosen member.
pub enum Request {
    ChooseModel,
    ChooseWreck,
    Edit,
    TakeOut,
    Set(&'static str, Option<Value>),
    SetStats(Box<Stats>),
}

pub fn show(view: &mut MissionView, ui: &mut Ui) -> Option<Request> {
    let Some(member) = view.selected else {
        ui.weak("Choose a member of the cast, or drop a model on one to replace it.");
        return None;
    };
    ui.label(RichText::new(member.title()).size(16.0).color(egui::Color32::WHITE));
    if let Some(robot) = member.robot() {
        let lines: Vec<String> =
            view.appearances(robot).map(|(level, ways)| format!("{}: {ways}", plain(level))).collect();
        let area = egui::ScrollArea::vertical().id_salt("appearances").max_height(88.0);
        area.show(ui, |ui| ui.weak(if lines.is_empty() { "It never appears.".into() } else { lines.join("\n") }));
    }
    let index = view.entry_for(member);
    let mut request = buttons(ui, index.is_some());
    let Some(index) = index else { return request };
    let entry = &view.open.recipe.robots[index];
    let result = view.result(index);
    widgets::heading(ui, "Replaced by");
    fact(ui, "Source", &name_of(&entry.source)).on_hover_text(entry.source.display().to_string());
    let exported = result.and_then(|result| result.as_ref().ok());
    exported.inspect(|out| facts(ui, out, view.plan().and_then(|plan| plan.colours_left)));
    request = options(ui, &view.stage, entry, member, exported).or(request);
    match result {
        Some(Ok(out)) => problems::folded_list(ui, &out.problems),
        Some(Err(ExportError::Refused(refusal))) => problems::folded_list(ui, refusal),
        Some(Err(error)) => _ = ui.colored_label(theme::ERROR, advised(&error.to_string(), error.advice())),
        None => _ = ui.weak("It is being built."),
    }

    let Some((record, _)) = member.robot().and_then(|robot| view.stage.tables.robot(robot)) else { return request };
    // What its project sets counts like the replaced robot's own, unless the recipe overrules it.
    let of_project = exported.map(|out| out.robot.stats.without(&entry.stats)).unwrap_or_default();
    let own = view.dragged_stats.as_ref().unwrap_or(&entry.stats);
    let changed = stats_form::show(ui, &view.stage, own, of_project.or(&record.stats()));
    view.dragged_stats = changed.map(|changed| changed.1).or(view.dragged_stats.take());
    let is_let_go = !ui.input(|input| input.pointer.any_down());
    view.dragged_stats.take_if(|_| is_let_go).map(|stats| Request::SetStats(Box::new(stats))).or(request)
}

fn buttons(ui: &mut Ui, is_replaced: bool) -> Option<Request> {
    let row = ui.horizontal_wrapped(|ui| {
        let edit_help = if is_replaced {
            "Edit its source, and come back."
        } else {
            "Edit a copy. Saved as a project, it replaces this one."
        };
        let choose = widgets::main_button(ui, "Choose a model…").clicked().then_some(Request::ChooseModel);
        let edit = ui.button("Open in the editor").on_hover_text(edit_help).clicked().then_some(Request::Edit);
        let take_out = is_replaced
            && ui.button("Take out").on_hover_text("The next build brings back what it replaced.").clicked();
        choose.or(edit).or(take_out.then_some(Request::TakeOut))
    });
    row.inner
}

fn fact(ui: &mut Ui, name: &str, text: &str) -> egui::Response {
    widgets::row(ui, name, |ui| ui.add(egui::Label::new(text).wrap()))
}

fn facts(ui: &mut Ui, out: &Exported, colours_left: Option<usize>) {
    if let Some(budget) = out.budget {
        let counts = [(budget.points, "point"), (budget.submodels, "part"), (budget.bytes, "byte")];
        fact(ui, "Size", &format!("Radius {:.2}, {}", budget.radius, counts.map(|it| counted(it.0, it.1)).join(", ")));
    }
    if out.number.is_some() {
        let skeleton = out.robot.skeleton();
        let differs = |pose: &Pose| skeleton.angles(Some(*pose)) != skeleton.angles(Some(Pose::Rest));
        let poses = listed(Pose::ALL.into_iter().filter(|pose| *pose == Pose::Rest || differs(pose)).map(Pose::name));
        let poses = if skeleton.is_animated() { poses } else { "none".into() };
        fact(ui, "Poses", &format!("{poses}; {}", counted(out.robot.guns.len(), "gun")));
    }
    if let Some(room) = out.room {
        let joints = out.number.map(|_| counted(room.joints, "joint"));
        let left =
            [joints, Some(counted(room.bitmaps, "bitmap")), colours_left.map(|left| counted(left, "flat colour"))];
        fact(ui, "Room left", &listed(left.into_iter().flatten()));
    }
}

/// The keys of the recipe that most models need. A value that is the default takes its key out.
fn options(ui: &mut Ui, game: &Game, entry: &Entry, member: Replaced, exported: Option<&Exported>) -> Option<Request> {
    const UNSEEN: &str = "Robots that never appear";
    let asks_for_lenders = |out: &Exported| out.problems.iter().any(|it| it.advice == Some(Advice::Lenders));
    let mut request = None;
    let lacks_joints = exported.is_none_or(asks_for_lenders);
    let mut choose =
        |ui: &mut Ui, name: &str, key: &'static str, shown: String, choices: Vec<(String, Option<Value>)>| {
            let names = choices.iter().map(|choice| choice.0.clone());
            let chosen = widgets::row(ui, name, |ui| widgets::choose(ui, name, &shown, ui.available_width(), names));
            request = chosen.map(|place| Request::Set(key, choices[place].1.clone())).or(request.take());
        };
    let turn = |degrees: f64| if degrees == 0.0 { "As modelled".into() } else { format!("{degrees} degrees") };
    let turns =
        [0, 90, 180, 270].map(|degrees| (turn(degrees.into()), (degrees != 0).then(|| i64::from(degrees).into())));
    choose(ui, "Turn", "turn", turn(entry.turn), turns.into());
    let fit = |points: Option<usize>| points.map_or("Never simplified".into(), |points| format!("At most {points}"));
    let value = |points: usize| if points == limits::POINTS { true.into() } else { Value::from(points as i64) };
    let fits = [Some(limits::POINTS), Some(500), Some(limits::SPAWNED_POINTS), Some(100), None];
    choose(ui, "Points", "fit", fit(entry.fit), fits.map(|points| (fit(points), points.map(value))).into());
    let engines = [("Every engine", "any"), ("Ports with a depth buffer", "opengl")];
    let engine = entry.engine.or(exported.map(|out| out.robot.engine)).unwrap_or_default();
    let choices = engines.map(|(name, word)| (name.to_owned(), Some(word.into())));
    choose(ui, "For", "engine", engines[usize::from(engine == Engine::OpenGl)].0.into(), choices.into());
    if let Some(robot) = member.robot().filter(|_| entry.borrow.is_some() || lacks_joints) {
        let named = entry.borrow.clone().unwrap_or_default();
        let lenders = game.possible_lenders(&Default::default()).into_iter();
        let with = |(lender, joints): (usize, usize)| {
            let all = named.iter().chain([&lender]).map(|&number| number as i64).collect();
            (format!("Add {}, with {}", names::ROBOTS.label(lender), counted(joints, "joint")), Some(all))
        };
        let more = lenders.filter(|lender| lender.0 != robot && !named.contains(&lender.0)).map(with);
        let shown = if named.is_empty() { UNSEEN.into() } else { listed(&named) };
        choose(ui, "Lenders", "borrow", shown, std::iter::once((UNSEEN.into(), None)).chain(more).collect());
    }
    if matches!(member, Replaced::Reactor(_)) {
        let wreck = widgets::row(ui, "Wreck", |ui| {
            let text = entry.wreck.as_deref().map_or("Made from it…".into(), name_of);
            let chosen = ui.button(text).on_hover_text("Choose another model as what remains.").clicked();
            let is_reset = entry.wreck.is_some() && ui.button("Make it").clicked();
            chosen.then_some(Request::ChooseWreck).or(is_reset.then_some(Request::Set("wreck", None)))
        });
        request = wreck.or(request);
    }
    request
}
