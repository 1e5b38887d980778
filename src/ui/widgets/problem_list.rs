//! A list of problems, each as a card with its fix.

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui};

use super::advice::advised;
use super::icons::Icon;
use super::theme;
use crate::check;
use crate::report::{Problem, Remedy, Severity, counted};
use crate::session::{is_harm, remedy_name};
use crate::ui::widgets;

const LISTED: usize = 60;

/// Whether a problem is worth fixing, and so is never folded away among the notes.
pub fn needs_action(problem: &Problem) -> bool {
    problem.severity > Severity::Note || problem.kind == check::problems::BENT_FACE
}

/// Which robot a list of problems is about, and so what a click can do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The robot in the editor, as it is now. Its problems can be visited and fixed.
    Present,
    /// That robot, as it was read or fitted. The faces that were mended then can be visited.
    Past,
    /// Any other.
    Elsewhere,
}

/// Shows the problems that need action, and folds the rest into one line.
pub fn folded<'a>(ui: &mut Ui, problems: &'a [Problem], subject: Subject) -> Option<(&'a Problem, Click)> {
    let is_live = subject == Subject::Present;
    let (urgent, notes): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|problem| if is_live { needs_action(problem) } else { is_harm(problem) });
    let cards = |ui: &mut Ui, problems: &[&'a Problem]| {
        let shown = problems.iter().enumerate().take(LISTED);
        let click =
            shown.filter_map(|(index, &it)| Some((it, ui.push_id(index, |ui| card(ui, it, subject)).inner?))).last();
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
    folded(ui, problems, Subject::Elsewhere);
}

/// Shows problems as cards that cannot be clicked.
pub fn list(ui: &mut Ui, problems: &[Problem]) {
    problems
        .iter()
        .enumerate()
        .take(LISTED)
        .for_each(|(index, problem)| _ = ui.push_id(index, |ui| card(ui, problem, Subject::Elsewhere)));
}

pub enum Click {
    Visit,
    Fix(Remedy),
}

fn card(ui: &mut Ui, problem: &Problem, subject: Subject) -> Option<Click> {
    let mut click = None;
    let has_place = match subject {
        Subject::Present => problem.view.is_some() || problem.place.submodel.is_some(),
        Subject::Past => !problem.mended.is_empty(),
        Subject::Elsewhere => false,
    };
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
                if let Some(remedy) = problem.remedy.as_ref().filter(|_| subject == Subject::Present) {
                    let button = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        widgets::main_button(ui, &remedy_name(remedy))
                    });
                    click = button.inner.clicked().then(|| Click::Fix(remedy.clone()));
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
