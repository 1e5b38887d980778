//! The knife: draws new edges across polygons.

use glam::{DVec2, DVec3};

use super::drag::Typed;
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::Level;
use crate::edit::ops::{self, Stroke};

/// Cuts from click to click, until Enter.
#[derive(Debug, Default)]
pub struct Knife {
    points: Vec<DVec3>,
    /// A stroke for each pair of consecutive points, made with the view as it was when they were clicked.
    strokes: Vec<Stroke>,
    next: Option<DVec3>,
    /// The angle of the next stroke on the screen.
    typed: Typed,
}

impl Knife {
    /// The place under the pointer, on a point or an edge if one is near.
    fn aim(&self, pointer: &Pointer, context: &ToolContext) -> DVec3 {
        let view = &pointer.view;
        let last = self.points.last().copied();
        let at_angle = last.and_then(|last| view.project(last)).zip(self.typed.value()).map(|(from, degrees)| {
            from + (pointer.place - from).project_onto_normalized(DVec2::from_angle(-degrees.to_radians()))
        });
        let place = at_angle.unwrap_or(pointer.place);
        let is_free = at_angle.is_none() && !pointer.control;
        let snapped = |level| context.picker.nearest(view, place, level, |_| is_free).map(|found| found.1);
        let on_surface = || context.picker.cast(&view.ray(place), |_| true).map(|hit| view.ray(place).at(hit.distance));
        let found = snapped(Level::Point).or_else(|| snapped(Level::Edge)).or_else(on_surface);
        found.unwrap_or_else(|| view.unproject(place, last.unwrap_or(view.camera.target)))
    }
}

impl Tool for Knife {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match input {
            Input::Erase if self.typed.value().is_none() => _ = (self.points.pop(), self.strokes.pop()),
            _ => self.typed.feed(input),
        }
        let next = self.aim(pointer, context);
        let is_done = matches!(input, Input::Confirm | Input::Key(' '));
        let mut open = self
            .points
            .last()
            .map(|&last| Stroke([last, next].map(|end| pointer.view.ray_to(end))))
            .filter(|_| !is_done);
        if input == Input::Press {
            self.strokes.extend(open.take());
            self.points.push(next);
            self.typed = Typed::default();
        }
        self.next = Some(next);
        let (strokes, through): (Vec<Stroke>, _) =
            (self.strokes.iter().copied().chain(open).collect(), context.picker.x_ray);
        context.document.cancel();
        context.preview(|draft| ops::knife(draft, &strokes, through));
        if is_done { Flow::Commit("Knife") } else { Flow::Continue }
    }

    fn status(&self) -> String {
        self.typed.value().map_or("Knife".into(), |_| format!("Knife at {}°", self.typed.show(0.0)))
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click", "cut to here"),
            ("Enter", "finish"),
            ("0-9", "type an angle"),
            ("Backspace", "take one back"),
            ("Ctrl", "no snapping"),
            ("Esc", "cancel"),
        ]
    }

    fn guides(&self) -> Guides {
        Guides::path(self.points.iter().copied().chain(self.next).collect())
    }

    fn takes_digits(&self) -> bool {
        !self.points.is_empty()
    }

    fn holds_view(&self) -> bool {
        false
    }
}
