//! The tool that paints the polygons it is dragged over.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{Flow, Input, Pointer, Tool, ToolContext};
use crate::edit::{Document, Item, PaintSource, ops};

/// Along a fast drag, polygons are looked for at intervals of this many screen points.
const STEP: f64 = 3.0;

/// The brush stays active until it is cancelled. Each stroke is one undo step.
#[derive(Debug)]
pub struct Brush {
    /// What the brush paints with. If that is None, the next click picks it from a polygon.
    source: Option<PaintSource>,
    name: String,
    /// Where the stroke has got to, and what it has touched.
    stroke: Option<(DVec2, BTreeSet<Item>)>,
    hovered: Option<Item>,
}

impl Brush {
    /// A brush with this paint source, or one that first picks its paint source from a polygon.
    pub fn new(document: &Document, source: Option<PaintSource>) -> Self {
        let name = source.as_ref().map(|source| source.name(&document.committed().robot)).unwrap_or_default();
        Self { source, name, stroke: None, hovered: None }
    }
}

impl Tool for Brush {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        let picker = context.picker;
        let under =
            |place| picker.cast(&pointer.view.ray(place), |_| true).map(|hit| Item::Polygon(hit.at, hit.polygon));
        self.hovered = under(pointer.place);
        match (input, self.hovered) {
            (Input::Confirm, _) => return Flow::Commit("Paint"),
            (Input::Press, Some(Item::Polygon(at, id))) if pointer.control || self.source.is_none() => {
                let source = PaintSource::of_polygon(&context.document.committed().robot, at, id);
                *self = Self { hovered: self.hovered, ..Self::new(context.document, Some(source)) };
            }
            (Input::Press, _) if !pointer.control => self.stroke = Some((pointer.place, BTreeSet::new())),
            _ => {}
        }
        if let Some((source, (last, touched))) = self.source.as_ref().zip(self.stroke.as_mut()) {
            let from = std::mem::replace(last, pointer.place);
            let count = touched.len();
            let steps = (from.distance(pointer.place) / STEP).ceil().max(1.0);
            touched.extend((1..=steps as u32).filter_map(|n| under(from.lerp(pointer.place, f64::from(n) / steps))));
            if touched.len() > count {
                context.preview(|draft| ops::paint_items(draft, source, touched.iter().copied()));
            }
        }
        if input == Input::Release && self.stroke.take().is_some() {
            context.document.commit("Paint");
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        if self.source.is_some() { format!("Paint with {}", self.name) } else { "Pick from a polygon".into() }
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self.source {
            Some(_) => &[
                ("Click or drag", "paint"),
                ("Ctrl+click", "pick from a polygon"),
                ("Alt+drag", "orbit"),
                ("Esc", "done"),
            ],
            None => &[("Click", "take a polygon's material"), ("Esc", "cancel")],
        }
    }

    fn hovered(&self) -> Option<Item> {
        self.hovered
    }

    fn holds_view(&self) -> bool {
        self.stroke.is_some()
    }

    fn source(&self) -> Option<&PaintSource> {
        self.source.as_ref()
    }
}
