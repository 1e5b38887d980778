//! Cuts the selection along a line drawn across the view.

use glam::DVec3;

use super::place::spot;
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::ops::{self, Keep};
use crate::edit::{Document, Outcome};
use crate::geometry::Plane;

/// Clips the selected chunks by the plane through two clicks and the eye, or through one click and square to an axis.
#[derive(Debug)]
pub struct Clip {
    centre: DVec3,
    points: Vec<DVec3>,
    next: Option<DVec3>,
    plane: Option<Plane>,
    keep: Keep,
}

impl Clip {
    /// Waits for the first click.
    pub fn new(document: &Document) -> Outcome<Self> {
        let state = document.committed();
        if !state.selection.has_geometry() {
            return Err("Select a chunk to clip first.".into());
        }
        let centre = state.selection_bounds(|part| document.rules.plane(state, part)).centre();
        Ok(Self { centre, points: Vec::new(), next: None, plane: None, keep: Keep::Back })
    }
}

impl Tool for Clip {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        let beside = || spot(pointer, Some(Plane::new(pointer.view.camera.forward(), self.centre)), context);
        let found = spot(pointer, None, context).filter(|spot| spot.on.is_some()).or_else(beside);
        self.next = found.map(|spot| spot.position).filter(|_| self.plane.is_none());
        let drawn = self.points.first().zip(self.next).and_then(|(&first, next)| {
            let across = (next - first).cross(pointer.view.ray_to(first).direction).try_normalize()?;
            // The plane faces so that the larger part is kept at first.
            Some(Plane::new(across, first)).map(|it| if it.distance(self.centre) > 0.0 { it.flipped() } else { it })
        });
        match input {
            Input::Press | Input::Confirm if self.plane.is_some() => return Flow::Commit("Clip"),
            Input::Press if self.points.is_empty() || drawn.is_some() => {
                self.points.extend(self.next);
                self.plane = drawn;
            }
            Input::Key(letter @ 'x'..='z') => {
                let through = self.points.first().copied().or(self.next).unwrap_or(self.centre);
                self.plane = Some(Plane::new(DVec3::AXES[letter as usize - 'x' as usize], through));
                self.points = vec![through];
            }
            Input::Key(' ' | 'c') => self.keep = [Keep::Front, Keep::Both, Keep::Back][self.keep as usize],
            Input::Erase if self.plane.take().is_none() || self.points.len() > 1 => _ = self.points.pop(),
            _ => {}
        }
        match self.plane.or(drawn) {
            Some(plane) => _ = context.preview(|draft| ops::clip(draft, &plane, self.keep)),
            None => context.document.cancel(),
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        format!("Clip: keep {}", ["this side", "the other side", "both sides"][self.keep as usize])
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self.plane {
            None => &[
                ("Click twice", "draw the cut"),
                ("X Y Z", "cut square to an axis"),
                ("Space", "side to keep"),
                ("Esc", "cancel"),
            ],
            Some(_) => &[
                ("Click or Enter", "confirm"),
                ("Space", "side to keep"),
                ("Backspace", "draw again"),
                ("Esc", "cancel"),
            ],
        }
    }

    fn guides(&self) -> Guides {
        Guides::path(self.points.iter().copied().chain(self.next).collect())
    }

    fn holds_view(&self) -> bool {
        false
    }
}
