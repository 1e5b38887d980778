//! The tab of problems. A click on one shows its place, and a button applies its fix.

use eframe::egui::Ui;

use crate::check::problems;
use crate::geometry::Camera;
use crate::render::Mode;
use crate::report::{Problem, Severity};
use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets::problem_list::{self, Click, Subject};
use crate::ui::widgets::{self, icons, theme};

/// Selects the problem's place and frames it, or flies to the view that shows it.
fn visit(cx: &mut PanelContext, problem: &Problem) {
    if let Some(view) = problem.view {
        cx.select(move |state| state.select([]));
        cx.view.mode = Mode::Errors;
        cx.show_pose(view.pose);
        cx.view.cameras.fly_to(Camera::looking(view.eye, view.target));
    } else if problem.place.submodel.is_some() {
        let place = problem.place.clone();
        cx.select(move |state| state.select_place(&place));
        cx.view.settings.overlays.bends |= problem.kind == problems::BENT_FACE;
        cx.show_pose(None);
        cx.afterwards(|session, view| view.cameras.frame_loosely(session.editor.selection_bounds()));
    }
}

/// Selects and frames the faces that import has mended.
fn show_mended(cx: &mut PanelContext, note: &Problem) {
    let mut state = cx.state().clone();
    state.select_imported(&note.mended);
    if state.selection.is_empty() {
        return cx.notify(Severity::Note, "Those faces have been changed since the file was opened.");
    }
    cx.select(move |shown| *shown = state);
    cx.show_pose(None);
    cx.afterwards(|session, view| view.cameras.frame_loosely(session.editor.selection_bounds()));
}

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    ui.add_space(2.0);
    let verdict = cx.session.background_check.verdict().cloned();
    let is_current = cx.session.verdict().is_some();
    let is_brief = cx.session.background_check.is_busy() && cx.session.background_check.stage().is_none();
    let problems = verdict.as_ref().map_or(&[][..], |verdict| &verdict.assessment.problems);
    if cx.session.facts.polygons == 0 {
        ui.weak("There is nothing to check yet.");
    } else {
        if !problems.iter().any(problem_list::needs_action) && (is_current || is_brief) {
            ui.horizontal(|ui| {
                widgets::icon(ui, icons::TICK, theme::GOOD);
                ui.label("No problems.");
            });
        }
        // Places and remedies hold only for the robot that was checked.
        match ui
            .add_enabled_ui(is_current || is_brief, |ui| problem_list::folded(ui, problems, Subject::Present))
            .inner
            .filter(|_| is_current)
        {
            Some((problem, Click::Visit)) => visit(cx, problem),
            Some((problem, Click::Fix(remedy))) => cx.send(Command::Remedy(problem.place.clone(), remedy)),
            None => {}
        }
    }
    for (heading, notes) in
        [("The last fit", &cx.session.editor.notes), ("When the file was opened", &cx.session.file.notes)]
    {
        if !notes.is_empty() {
            widgets::heading(ui, heading);
            if let Some((note, _)) = ui.push_id(heading, |ui| problem_list::folded(ui, notes, Subject::Past)).inner {
                show_mended(cx, note);
            }
        }
    }
}
