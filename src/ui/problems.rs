//! The list of problems, each with its place and its fix.

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui};

use super::advice::advised;
use super::app::App;
use super::icons::{self, Icon};
use super::{theme, widgets};
use crate::check::{Assessment, problems};
use crate::edit::{Draft, ops};
use crate::geometry::Camera;
use crate::render::Mode;
use crate::report::{Place, Problem, Progress, Remedy, Severity, counted};

const LISTED: usize = 60;

/// The worst severity that needs the modeller, and a few words on the whole.
pub fn summary(assessment: &Assessment) -> (Option<Severity>, String) {
    let count = |severity| assessment.problems.iter().filter(|problem| problem.severity == severity).count();
    let text = match (count(Severity::Error), count(Severity::Warning), &assessment.sorting) {
        (0, 0, Some(sorting)) if sorting.proved && sorting.poses.values().all(|pose| pose.proved) => {
            "Draw order proved".into()
        }
        (0, 0, Some(sorting)) => format!("Draw order measured: {:.2}% wrong", sorting.mean_wrong_pct()),
        (0, warnings, _) => counted(warnings, "warning"),
        (errors, ..) => counted(errors, "error"),
    };
    (assessment.worst().filter(|&worst| worst > Severity::Note), text)
}

fn remedy_name(remedy: &Remedy) -> String {
    match remedy {
        Remedy::SplitPolygons => "Split the polygons".into(),
        Remedy::DeletePolygons => "Delete the polygons".into(),
        Remedy::RecalculateOutside => "Turn outward".into(),
        Remedy::FillHoles => "Fill the holes".into(),
        Remedy::SplitIntoConvex => "Split the chunk".into(),
        Remedy::Flatten => "Flatten".into(),
        Remedy::ConvexHull => "Take its hull".into(),
        Remedy::SeatJoints => "Seat the joint".into(),
        Remedy::Renumber(_) => "Renumber".into(),
        Remedy::UnpinPlane => "Unpin the plane".into(),
        Remedy::AddGun => "Add a gun".into(),
        Remedy::Fit(points) => format!("Fit to {points} points"),
    }
}

/// Applies a remedy, as one undo step. One that changes a shape is shown first, with its cost.
pub fn mend(app: &mut App, place: Place, remedy: Remedy) {
    let name = remedy_name(&remedy);
    let checks = app.session.checks;
    let is_proposal =
        matches!(remedy, Remedy::Flatten | Remedy::ConvexHull | Remedy::SplitIntoConvex | Remedy::SeatJoints);
    let apply =
        move |draft: &mut Draft, progress: &Progress| ops::apply_remedy(draft, &place, &remedy, &checks, progress);
    if is_proposal {
        app.editor.propose(&name, &app.waker, apply)
    } else {
        app.editor.edit_slowly(&name, &app.waker, apply)
    }
}

/// Selects the problem's place and frames it, or flies to the view that shows it.
fn visit(app: &mut App, problem: &Problem) {
    if let Some(view) = problem.view {
        app.select(|state| state.select([]));
        app.mode = Mode::Errors;
        app.editor.show_pose(view.pose);
        app.views.fly_to(Camera::looking(view.eye, view.target));
    } else if problem.place.submodel.is_some() {
        app.select(|state| state.select_place(&problem.place));
        app.settings.overlays.bends |= problem.kind == problems::BENT_FACE;
        app.editor.show_pose(None);
        app.views.frame_loosely(app.editor.selection_bounds());
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(2.0);
    let verdict = app.background_check.verdict().cloned();
    let is_current = app.verdict().is_some();
    let is_brief = app.background_check.is_busy() && app.background_check.stage().is_none();
    let problems = verdict.as_ref().map_or(&[][..], |verdict| &verdict.assessment.problems);
    if app.facts.polygons == 0 {
        ui.weak("There is nothing to check yet.");
    } else {
        if !problems.iter().any(needs_action) && (is_current || is_brief) {
            ui.horizontal(|ui| {
                widgets::icon(ui, icons::TICK, theme::GOOD);
                ui.label("No problems.");
            });
        }
        // Places and remedies hold only for the robot that was checked.
        match ui.add_enabled_ui(is_current || is_brief, |ui| folded(ui, problems, true)).inner.filter(|_| is_current) {
            Some((problem, Click::Visit)) => visit(app, problem),
            Some((problem, Click::Mend(remedy))) => mend(app, problem.place.clone(), remedy),
            None => {}
        }
    }
    for (heading, notes) in [("The last fit", &app.editor.notes), ("When the file was opened", &app.session.file.notes)]
    {
        if !notes.is_empty() {
            widgets::heading(ui, heading);
            ui.push_id(heading, |ui| folded(ui, notes, false));
        }
    }
}

/// Whether the modeller gains by doing something about it.
pub fn needs_action(problem: &Problem) -> bool {
    problem.severity > Severity::Note || problem.kind == problems::BENT_FACE
}

/// The problems that need action, and one line that opens on the rest.
fn folded<'a>(ui: &mut Ui, problems: &'a [Problem], is_live: bool) -> Option<(&'a Problem, Click)> {
    let (urgent, notes): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|problem| needs_action(problem) && (is_live || problem.severity > Severity::Note));
    let cards = |ui: &mut Ui, problems: &[&'a Problem]| {
        let shown = problems.iter().enumerate().take(LISTED);
        let click =
            shown.filter_map(|(index, &it)| Some((it, ui.push_id(index, |ui| card(ui, it, is_live)).inner?))).last();
        if problems.len() > LISTED {
            ui.weak(format!("And {} more.", problems.len() - LISTED));
        }
        click
    };
    let click = cards(ui, &urgent);
    let line = RichText::new(format!("{}, with nothing to do", counted(notes.len(), "note"))).color(theme::WEAK);
    let fold = || egui::CollapsingHeader::new(line).id_salt("notes").show_unindented(ui, |ui| cards(ui, &notes));
    click.or((!notes.is_empty()).then(fold).and_then(|fold| fold.body_returned?))
}

/// Problems that cannot be visited or mended from here, with the notes folded away.
pub fn folded_list(ui: &mut Ui, problems: &[Problem]) {
    folded(ui, problems, false);
}

/// Problems to read only.
pub fn list(ui: &mut Ui, problems: &[Problem]) {
    problems
        .iter()
        .enumerate()
        .take(LISTED)
        .for_each(|(index, problem)| _ = ui.push_id(index, |ui| card(ui, problem, false)));
}

enum Click {
    Visit,
    Mend(Remedy),
}

fn card(ui: &mut Ui, problem: &Problem, is_live: bool) -> Option<Click> {
    let mut click = None;
    let has_place = is_live && (problem.view.is_some() || problem.place.submodel.is_some());
    let builder = egui::UiBuilder::new().sense(if has_place { Sense::CLICK } else { Sense::hover() });
    let shown = ui.scope_builder(builder, |ui| {
        let fill = if has_place && ui.response().hovered() { theme::CONTROL } else { theme::CARD };
        theme::frame(fill, 8, 6).corner_radius(5).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_top(|ui| {
                widgets::icon(ui, Icon::of(problem.severity), theme::severity(problem.severity));
                ui.add(egui::Label::new(advised(&problem.message, problem.advice)).wrap());
            });
            ui.horizontal(|ui| {
                ui.add_space(22.0);
                ui.label(RichText::new(problem.kind.code).small().color(theme::WEAK));
                if let Some(remedy) = problem.remedy.as_ref().filter(|_| is_live) {
                    let button = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        widgets::main_button(ui, &remedy_name(remedy))
                    });
                    click = button.inner.clicked().then(|| Click::Mend(remedy.clone()));
                }
            });
        });
    });
    let response = shown
        .response
        .accessible_name(problem.kind.code)
        .on_hover_text(format!("{} {}", problem.kind.meaning, problem.kind.advice));
    click.or(response.clicked().then_some(Click::Visit))
}
