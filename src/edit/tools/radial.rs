//! The radial array.

use std::collections::BTreeSet;

use glam::DVec3;

use super::drag::Typed;
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::{ChunkRef, Document, Item, Outcome, Repeat, ops};
use crate::geometry::{Ray, polygon};

const USUAL_COUNT: usize = 6;

/// Repeats the selected chunks round the middle of the polygon under the pointer, or else round their pivot.
#[derive(Debug)]
pub struct Radial {
    chunks: BTreeSet<ChunkRef>,
    pivot: DVec3,
    /// The axis that was chosen by key.
    locked: Option<usize>,
    typed: Typed,
    /// The axis of the last preview.
    axis: Option<Ray>,
    hovered: Option<Item>,
    guides: Guides,
}

impl Radial {
    /// A tool that previews the ring until a click.
    pub fn new(document: &Document) -> Outcome<Self> {
        let state = document.committed();
        let chunks: BTreeSet<ChunkRef> = state.selection.chunks(&state.robot).into_iter().collect();
        let pivot = state.robot[chunks.first().ok_or("Select the chunks to repeat first.")?.part].joint.pivot;
        Ok(Self {
            chunks,
            pivot,
            locked: None,
            axis: None,
            typed: Typed::default(),
            hovered: None,
            guides: Guides::default(),
        })
    }
}

impl Tool for Radial {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match input {
            Input::Key(letter @ 'x'..='z') => {
                self.locked = Some(letter as usize - 'x' as usize).filter(|&it| self.locked != Some(it))
            }
            _ => self.typed.feed(input),
        }
        let hit = context.picker.cast(&pointer.ray(), |at| !self.chunks.contains(&at));
        self.hovered = hit.map(|hit| Item::Polygon(hit.at, hit.polygon));
        let outline = hit.map(|hit| context.picker.outline(hit.at, hit.polygon));
        let normal = outline.as_deref().and_then(|outline| polygon::area_vector(outline).try_normalize());
        let axis = Ray {
            origin: outline.as_deref().map_or(self.pivot, polygon::centre),
            direction: self.locked.map(|axis| DVec3::AXES[axis]).or(normal).unwrap_or(DVec3::Z),
        };
        let reach = pointer.view.camera.distance / 3.0;
        self.guides = Guides {
            lines: vec![([axis.at(-reach), axis.at(reach)], self.locked)],
            dots: vec![axis.origin],
            marquee: None,
        };
        self.axis = Some(axis);
        let count = self.typed.count().unwrap_or(USUAL_COUNT);
        self.typed.preview(context, |draft| ops::radial_array(draft, &axis, count));
        if matches!(input, Input::Press | Input::Confirm) {
            self.typed.finish(context, "Radial array")
        } else {
            Flow::Continue
        }
    }

    fn repeat(&self) -> Option<Repeat> {
        let axis = self.axis?;
        let count = self.typed.count().unwrap_or(USUAL_COUNT) as f64;
        Some(Repeat::new(&[("Copies", count)], move |draft, numbers| {
            ops::radial_array(draft, &axis, numbers[0] as usize)
        }))
    }

    fn status(&self) -> String {
        format!("Radial array: {}", self.typed.show(USUAL_COUNT as f64))
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Point", "the polygon to go round"),
            ("X Y Z", "axis"),
            ("0-9", "how many"),
            ("Click", "confirm"),
            ("Esc", "cancel"),
        ]
    }

    fn guides(&self) -> Guides {
        self.guides.clone()
    }

    fn hovered(&self) -> Option<Item> {
        self.hovered
    }
}
