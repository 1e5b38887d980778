//! Turning the pointer's travel, or typed digits, into amounts.

use glam::DVec3;

use super::{Flow, Input, Pointer, ToolContext};
use crate::edit::{Draft, Outcome, Refusal, evaluate};
use crate::geometry::{Plane, Ray};

/// An axis or a plane that is seen more nearly edge-on than this cosine cannot be followed by the pointer.
const EDGE_ON: f64 = 0.985;

/// How far along `axis` the pointer has gone. Along an axis that points at the eye, up the screen is forward.
pub(super) fn along(axis: &Ray, from: &Pointer, to: &Pointer) -> f64 {
    let upward = (from.place.y - to.place.y) * to.view.scale_at(axis.origin);
    if axis.direction.dot(to.view.ray_to(axis.origin).direction).abs() > EDGE_ON {
        return upward;
    }
    // The travel is measured in the plane through the axis that faces the eye, so that it is finite for every position
    // of the pointer.
    let facing = to.view.camera.forward().reject_from(axis.direction).normalize_or(to.view.camera.forward());
    across(&Plane::new(facing, axis.origin), axis.origin, from, to).dot(axis.direction)
}

/// How far the pointer has gone in `plane`, near `centre`.
pub(super) fn across(plane: &Plane, centre: DVec3, from: &Pointer, to: &Pointer) -> DVec3 {
    let hit = |pointer: &Pointer| {
        let ray = pointer.ray();
        ray.hit_plane(plane).filter(|_| ray.direction.cross(plane.normal).length() < 0.9995).map(|far| ray.at(far))
    };
    let flat = |pointer: &Pointer| plane.project(pointer.view.unproject(pointer.place, centre));
    hit(from).zip(hit(to)).map_or_else(|| flat(to) - flat(from), |(from, to)| to - from)
}

/// A number or an expression that is being typed.
#[derive(Clone, Debug, Default)]
pub(super) struct Typed {
    text: String,
    /// Why the number that has been typed so far was refused.
    refusal: Option<Refusal>,
}

impl Typed {
    pub fn feed(&mut self, input: Input) {
        match input {
            Input::Key('-') if self.text.ends_with('-') => _ = self.text.pop(),
            Input::Key(letter @ ('0'..='9' | '.' | ',' | '+' | '-' | '*' | '/' | '(' | ')'))
                if self.text.len() < 40 =>
            {
                self.text.push(letter);
            }
            Input::Erase => _ = self.text.pop(),
            _ => {}
        }
    }

    /// The value of the text, ignoring an unfinished end. As in Blender, a minus after the number changes its sign.
    fn sum(&self) -> Option<f64> {
        let whole = self.text.trim_end_matches(['+', '-', '*', '/', '(']);
        let open = whole.matches('(').count().saturating_sub(whole.matches(')').count());
        let sign = if self.text[whole.len()..] == *"-" { -1.0 } else { 1.0 };
        evaluate(&format!("{whole}{}", ")".repeat(open))).map(|value| value * sign)
    }

    /// The typed value. It is None until a digit or a point is typed, and 0 while the text cannot be evaluated.
    pub fn value(&self) -> Option<f64> {
        self.text.contains(|it: char| it.is_ascii_digit() || it == '.').then(|| self.sum().unwrap_or(0.0))
    }

    /// The value as a count.
    pub fn count(&self) -> Option<usize> {
        self.value().map(|value| value.round() as usize)
    }

    /// Previews an operation. If a typed number is refused, the preview is dropped, so that the result for its first
    /// digits is not left on show. The refusal is reported only by [`finish`](Self::finish), because 0 may be the start
    /// of 0.5. Returns whether the result is shown.
    pub(crate) fn preview(&mut self, context: &mut ToolContext, operation: impl FnOnce(&mut Draft) -> Outcome) -> bool {
        let is_broken = self.value().is_some() && self.sum().is_none();
        let is_shown = context.preview(|draft| {
            if is_broken { Err(Refusal::from(format!("{} is not a number.", self.text))) } else { operation(draft) }
        });
        self.refusal = context.refusal.take_if(|_| self.value().is_some());
        if self.refusal.is_some() {
            context.document.cancel();
        }
        is_shown
    }

    /// Ends the tool, as an undo step of this name or with the reason why the number was refused.
    pub(crate) fn finish(&mut self, context: &mut ToolContext, name: &'static str) -> Flow {
        context.refusal = self.refusal.take();
        Flow::Commit(name)
    }

    /// What was typed, or else `amount`.
    pub fn show(&self, amount: f64) -> String {
        match self.value() {
            Some(_) => format!("[{}]", self.text),
            None => number(amount),
        }
    }
}

/// Formats a number with three decimals at most.
pub(super) fn number(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}
