//! Extrude, push and inset: tools that set one distance.

use super::drag::{self, Typed};
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::{Document, Outcome, ops};
use crate::geometry::Ray;

/// What is done with the distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullKind {
    /// [`ops::extrude`].
    Extrude,
    /// [`ops::push`].
    Push,
    /// [`ops::inset`].
    Inset,
}

/// Pulls the selected polygons.
#[derive(Debug)]
pub struct Pull {
    kind: PullKind,
    axis: Ray,
    start: Option<Pointer>,
    typed: Typed,
    distance: f64,
}

impl Pull {
    /// Follows the pointer until a click.
    pub fn new(document: &Document, kind: PullKind) -> Outcome<Self> {
        let state = document.committed();
        let anywhere = |refusal| {
            let origin = state.selection_bounds(|part| document.rules.plane(state, part)).centre();
            let will_do = kind == PullKind::Inset && !state.selection.polygons(&state.robot).is_empty();
            if will_do { Ok(Ray { origin, direction: glam::DVec3::Y }) } else { Err(refusal) }
        };
        let axis = ops::extrusion_axis(state).or_else(anywhere)?;
        Ok(Self { kind, axis, start: None, typed: Typed::default(), distance: 0.0 })
    }

    fn name(&self) -> &'static str {
        ["Extrude", "Push", "Inset"][self.kind as usize]
    }
}

impl Tool for Pull {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        if matches!(input, Input::Press | Input::Confirm) {
            return self.typed.finish(context, self.name());
        }
        self.typed.feed(input);
        let (start, step) = (*self.start.get_or_insert(*pointer), context.snapping.step());
        let (travel, step) = match self.kind {
            // A border is small beside its polygon, so it moves in finer steps.
            PullKind::Inset => {
                (start.place.distance(pointer.place) * pointer.view.scale_at(self.axis.origin) / 2.0, step / 4.0)
            }
            _ => (drag::along(&self.axis, &start, pointer), step),
        };
        self.distance = self.typed.value().unwrap_or(context.snapping.round(travel, step, pointer));
        let operation = [ops::extrude, ops::push, ops::inset][self.kind as usize];
        self.typed.preview(context, |draft| operation(draft, self.distance));
        Flow::Continue
    }

    fn status(&self) -> String {
        format!("{}: {}", self.name(), self.typed.show(self.distance))
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Move", "set the distance"),
            ("Click", "confirm"),
            ("0-9", "type a value"),
            ("Ctrl", "snap or not"),
            ("Esc", "cancel"),
        ]
    }

    fn guides(&self) -> Guides {
        let ends = [self.axis.origin, self.axis.at(self.distance)];
        if self.kind == PullKind::Inset {
            return Guides::default();
        }
        Guides { lines: vec![(ends, None)], dots: ends.to_vec(), marquee: None }
    }
}
