//! What a press of the main button becomes: a click, a box, or a drag of the selection.

use super::{Flow, Guides, Input, Lock, Pointer, Tool, ToolContext, Transform, TransformKind};
use crate::edit::{Item, Picker, Selection, State};

/// How far the pointer may stray during a click.
const CLICK_SLOP: f64 = 4.0;

/// Selects by click or by box.
#[derive(Debug)]
pub struct Select {
    start: Option<Pointer>,
    may_move: bool,
    /// The handle of the gizmo that was pressed.
    grip: Option<(TransformKind, Lock)>,
    corner: Option<glam::DVec2>,
}

impl Select {
    /// Begins with a press. With `may_move`, dragging something that is selected moves it.
    pub fn new(start: &Pointer, may_move: bool) -> Self {
        Self { start: Some(*start), may_move, grip: None, corner: None }
    }

    /// Begins with a press on a handle of the gizmo. A drag transforms; a click selects what is behind the handle.
    pub(crate) fn gripping(start: &Pointer, motion: TransformKind, lock: Lock) -> Self {
        Self { grip: Some((motion, lock)), ..Self::new(start, true) }
    }

    /// What a drag from `start` does, if it draws no box.
    fn transform(&self, start: &Pointer, context: &ToolContext) -> Option<Transform> {
        let is_held = || {
            let pressed = context.picker.pick(&start.view, start.place);
            pressed.is_some_and(|item| context.document.state().selection.contains(item))
        };
        let may_move = self.may_move && !start.shift && !start.control;
        let (motion, lock) =
            self.grip.or_else(|| (may_move && is_held()).then_some((TransformKind::Move, Lock::Free)))?;
        let tool = match context.pose {
            Some(pose) => Transform::posing(context.document, pose),
            None => Transform::new(context.document, motion),
        };
        Some(tool.ok()?.dragged(lock, start, context.document))
    }

    /// Waits for a box to be dragged, wherever it starts.
    pub fn boxed() -> Self {
        Self { start: None, may_move: false, grip: None, corner: None }
    }

    fn finish(&self, start: Pointer, context: &mut ToolContext) {
        let corner = self.corner;
        let is_gripping = self.grip.is_some();
        let is_posed = context.pose.is_some();
        let select = move |picker: &Picker, state: &mut State| {
            let caught: Vec<Item> = match corner {
                Some(corner) => picker.within(&start.view, start.place, corner),
                None => picker.pick(&start.view, start.place).into_iter().collect(),
            };
            if !(caught.is_empty() && is_gripping) {
                let posed = caught.first().filter(|_| is_posed).map(|item| item.part());
                take(state, caught, &start, corner.is_some());
                state.active = posed.unwrap_or(state.active);
            }
        };
        if corner.is_some() && context.document.committed().is_dense() {
            let picker = context.picker.clone();
            let edit = move |draft: &mut crate::edit::Draft| {
                select(&picker, draft);
                Ok(())
            };
            context.deferred = Some(("Selecting", Box::new(edit)));
        } else {
            context.document.select(|state| select(context.picker, state));
        }
    }
}

/// Selects the items that a click or a box has caught, or adds or removes them, as the held keys say.
fn take(state: &mut State, caught: Vec<Item>, keys: &Pointer, is_box: bool) {
    let held = state.selection.clone();
    let held = held.iter().filter(|item| item.level().is_some());
    match (is_box, keys.shift, keys.control) {
        (_, false, false) => state.select(caught),
        (false, ..) => caught.into_iter().for_each(|item| state.toggle(item)),
        (true, true, _) => state.select(held.chain(caught)),
        (true, false, true) => {
            let caught: Selection = caught.into_iter().collect();
            state.select(held.filter(|&item| !caught.contains(item)));
        }
    }
}

impl Tool for Select {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match (input, self.start) {
            (Input::Press, None) => self.start = Some(*pointer),
            (Input::Move, Some(start)) if self.corner.is_some() || start.place.distance(pointer.place) > CLICK_SLOP => {
                if self.corner.is_none()
                    && let Some(tool) = self.transform(&start, context)
                {
                    return Flow::Then(Box::new(tool));
                }
                self.corner = Some(pointer.place);
            }
            (Input::Release, Some(start)) => {
                self.finish(start, context);
                return Flow::Done;
            }
            _ => {}
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        if self.start.is_some() && self.corner.is_none() { String::new() } else { "Box select".into() }
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[("Drag", "select what is seen in a box"), ("Shift", "add"), ("Ctrl", "take away"), ("Esc", "cancel")]
    }

    fn guides(&self) -> Guides {
        Guides {
            marquee: self.start.zip(self.corner).map(|(start, corner)| [start.place, corner]),
            ..Guides::default()
        }
    }

    fn keeps_pose(&self) -> bool {
        true
    }

    fn holds_view(&self) -> bool {
        self.start.is_some()
    }
}
