//! Edits, undo, and the fixes that problems offer.

use super::fit_preview::{FitChoices, FitPreview};
use super::mission::Direction;
use super::prompt::Prompt;
use super::state::{Event, Session};
use crate::edit::{Draft, Outcome, State, ops};
use crate::fit;
use crate::model::{Look, MaterialId, Settings, limits};
use crate::report::{Place, Progress, Remedy, Severity};

const FIT: &str = "Fit to the engine";

/// What a fix is called, on its button and in the history.
pub fn remedy_name(remedy: &Remedy) -> String {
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

impl Session {
    pub(super) fn adjust(&mut self, name: &'static str, operation: impl FnOnce(&mut Draft) -> Outcome) {
        if self.adjusting.replace(name).is_none() {
            self.editor.cancel();
        }
        self.editor.refusal = self.editor.document.preview(operation).err();
    }

    /// Whether a field has previewed an edit that is no undo step yet.
    pub fn is_adjusting(&self) -> bool {
        self.adjusting.is_some()
    }

    pub(super) fn finish_adjusting(&mut self) {
        if let Some(name) = self.adjusting.take() {
            self.editor.document.commit(name);
        }
    }

    pub(super) fn select(&mut self, change: impl FnOnce(&mut State)) {
        self.editor.cancel();
        self.editor.document.select(change);
    }

    /// Whether there is a step to undo or redo, on the screen that is up.
    pub fn can_step(&self, direction: Direction) -> bool {
        match (self.shown_mission(), direction) {
            (Some(mission), _) => mission.open.can_step(direction),
            (None, Direction::Undo) => self.editor.document.undo_names().next().is_some(),
            (None, Direction::Redo) => self.editor.document.redo_names().next().is_some(),
        }
    }

    /// Undoes or redoes one step. During a gesture, it only cancels the gesture.
    pub(super) fn step(&mut self, direction: Direction) {
        let was_previewing = self.editor.document.is_previewing();
        self.editor.cancel();
        let notice = match direction {
            _ if was_previewing => None,
            Direction::Undo => self.editor.document.undo().map(|name| format!("Undid: {name}")),
            Direction::Redo => self.editor.document.redo().map(|name| format!("Redid: {name}")),
        };
        if let Some(notice) = notice {
            self.notify(Severity::Note, notice);
        }
    }

    pub(super) fn go_to_step(&mut self, step: usize) {
        self.editor.cancel();
        let document = &mut self.editor.document;
        let now = document.undo_names().len();
        (step..now).for_each(|_| _ = document.undo());
        (now..step).for_each(|_| _ = document.redo());
    }

    /// Applies a fix as one undo step. One that changes a shape is shown first, with its cost.
    pub(super) fn apply_remedy(&mut self, place: Place, remedy: Remedy) {
        if let Remedy::Fit(points) = remedy {
            return self.start_fit_to(points);
        }
        let name = remedy_name(&remedy);
        let is_proposal =
            matches!(remedy, Remedy::Flatten | Remedy::ConvexHull | Remedy::SplitIntoConvex | Remedy::SeatJoints);
        let apply = move |draft: &mut Draft, progress: &Progress| ops::apply_remedy(draft, &place, &remedy, progress);
        if is_proposal {
            self.editor.propose(&name, &self.waker, apply)
        } else {
            self.editor.edit_slowly(&name, &self.waker, apply)
        }
    }

    pub(super) fn add_material(&mut self, name: &str, look: Look) {
        let state = self.state();
        let id = MaterialId::at(state.robot.materials.len());
        let paints = !state.selection.materials(&state.robot).is_empty();
        let is_added = self.editor.edit("Add material", |draft| {
            ops::add_material(draft, name, look);
            if paints { ops::paint(draft, id) } else { Ok(()) }
        });
        if is_added {
            self.events.push(Event::MaterialAdded(id));
        }
    }

    pub(super) fn start_fit(&mut self) {
        self.start_fit_to(self.state().robot.point_budget.unwrap_or(limits::POINTS));
    }

    fn start_fit_to(&mut self, points: usize) {
        let choices = FitChoices { points, bitmaps: fit::BITMAPS, protected: Vec::new() };
        self.ask(Prompt::Fit(self.preview_fit(choices)));
    }

    pub(super) fn refit(&mut self, choices: FitChoices) {
        if matches!(self.prompt, Some(Prompt::Fit(_))) {
            self.prompt = Some(Prompt::Fit(self.preview_fit(choices)));
        }
    }

    fn preview_fit(&self, choices: FitChoices) -> Box<FitPreview> {
        let last = if let Some(Prompt::Fit(last)) = &self.prompt { Some(&**last) } else { None };
        FitPreview::start(&self.state().robot, choices, last, self.export_options(), &self.waker).into()
    }

    /// A change of dithering also becomes the default for robots that are opened later.
    pub(super) fn set_settings(&mut self, settings: Settings) {
        let old = &self.editor.document.committed().robot.settings;
        if settings == *old {
            return;
        }
        if settings.dithers() != old.dithers() {
            self.usual_dither = settings.dithers();
        }
        self.editor.edit("Change a setting", |draft| {
            draft.robot.settings = settings;
            Ok(())
        });
    }

    pub(super) fn apply_fit(&mut self, preview: &FitPreview) {
        if let Some(fitted) = preview.usable() {
            self.editor.edit(FIT, |draft| ops::take_fitted(draft, fitted.robot.clone(), fitted.problems.clone()));
            self.editor.notes.clone_from(&fitted.problems);
        }
    }

    /// Takes the result of an edit that ran on another thread, and reports any edit that was refused.
    pub(super) fn finish_slow_edit(&mut self) {
        let was_waiting = self.editor.slow_edit().is_some();
        self.editor.poll();
        if let Some(note) = self.editor.notes.first().filter(|_| was_waiting && self.editor.slow_edit().is_none()) {
            self.events.push(Event::Notice(note.severity, note.message.clone(), note.advice));
        }
        if let Some(refusal) = self.editor.refusal.take() {
            self.events.push(Event::Refused(refusal));
        }
    }
}
