//! Tools that put down points: the polygon tool, and adding single points.

use glam::DVec3;

use super::place::{Spot, spot};
use super::{Flow, Guides, Input, Pointer, Pull, PullKind, Tool, ToolContext};
use crate::edit::pick::REACH;
use crate::edit::{Item, Level, ops};
use crate::geometry::Plane;
use crate::report::counted;

/// Draws an outline corner by corner, and then pulls it up into a solid.
#[derive(Debug, Default)]
pub struct Outline {
    plane: Option<Plane>,
    corners: Vec<DVec3>,
    next: Option<DVec3>,
}

impl Outline {
    fn close(&self, context: &mut ToolContext) -> Flow {
        if !self.plane.is_some_and(|plane| context.preview(|draft| ops::add_outline(draft, &self.corners, &plane))) {
            return Flow::Continue;
        }
        context.document.commit("Draw polygon");
        Pull::new(context.document, PullKind::Extrude)
            .map_or(Flow::Commit("Draw polygon"), |pull| Flow::Then(Box::new(pull)))
    }
}

impl Tool for Outline {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        let found = spot(pointer, self.plane.filter(|_| !self.corners.is_empty()), context);
        let first = self.corners.first().copied().filter(|_| self.corners.len() >= 3);
        let is_near =
            |corner: &DVec3| pointer.view.project(*corner).is_some_and(|at| at.distance(pointer.place) <= REACH);
        self.next = first.filter(is_near).or(found.map(|spot| spot.position));
        match (input, self.next) {
            (Input::Confirm, _) => return self.close(context),
            (Input::Press, Some(next)) if Some(next) == first => return self.close(context),
            (Input::Press, Some(next)) if !self.corners.contains(&next) => {
                self.plane = found.map(|spot| spot.plane);
                self.corners.push(next);
            }
            (Input::Erase, _) => _ = self.corners.pop(),
            _ => {}
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        format!("Polygon: {}", counted(self.corners.len(), "corner"))
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click", "add a corner"),
            ("Click the first", "close"),
            ("Backspace", "take one back"),
            ("Ctrl", "no snapping"),
            ("Esc", "cancel"),
        ]
    }

    fn guides(&self) -> Guides {
        Guides::path(self.corners.iter().copied().chain(self.next).collect())
    }

    fn holds_view(&self) -> bool {
        false
    }
}

/// Adds a point with each click.
#[derive(Debug, Default)]
pub struct AddPoints {
    next: Option<(DVec3, Option<crate::edit::ChunkRef>)>,
}

impl Tool for AddPoints {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        let on_edge =
            context.picker.nearest(&pointer.view, pointer.place, Level::Edge, |_| true).and_then(|(item, place)| {
                let Item::Edge(at, ends) = item else { return None };
                let [a, b] = ends.map(|end| context.picker.position(at, end));
                Some((a.lerp(b, context.snapping.round(place.distance(a) / a.distance(b), 0.125, pointer)), Some(at)))
            });
        self.next = on_edge.or_else(|| spot(pointer, None, context).map(|Spot { position, on, .. }| (position, on)));
        match (input, self.next) {
            (Input::Confirm, _) => return Flow::Commit("Add point"),
            (Input::Press, Some((position, on))) if context.preview(|draft| ops::add_point(draft, position, on)) => {
                context.document.commit("Add point");
            }
            _ => {}
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        "Add points".into()
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click", "add a point on an edge, a polygon or the grid"), ("Ctrl", "snap or not"), ("Enter", "finish")]
    }

    fn guides(&self) -> Guides {
        Guides { dots: self.next.iter().map(|next| next.0).collect(), ..Guides::default() }
    }

    fn holds_view(&self) -> bool {
        false
    }
}
