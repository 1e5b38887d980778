//! The tool that paints the polygons it is dragged over.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{Bench, Flow, Input, Pointer, Tool};
use crate::edit::{Document, Ink, Item, ops};

/// A fast drag is tried for polygons this many screen points apart.
const STEP: f64 = 3.0;

/// Stays in hand until it is cancelled. Each stroke is one undo step.
#[derive(Debug)]
pub struct Brush {
    /// Without one, the next click picks it from a polygon.
    ink: Option<Ink>,
    name: String,
    /// Where the stroke has got to, and what it has touched.
    stroke: Option<(DVec2, BTreeSet<Item>)>,
    hovered: Option<Item>,
}

impl Brush {
    /// A brush with this ink, or one that first picks its ink from a polygon.
    pub fn new(document: &Document, ink: Option<Ink>) -> Self {
        let name = ink.as_ref().map(|ink| ink.name(&document.committed().robot)).unwrap_or_default();
        Self { ink, name, stroke: None, hovered: None }
    }
}

impl Tool for Brush {
    fn feed(&mut self, input: Input, pointer: &Pointer, bench: &mut Bench) -> Flow {
        let picker = bench.picker;
        let under =
            |place| picker.cast(&pointer.view.ray(place), |_| true).map(|hit| Item::Polygon(hit.at, hit.polygon));
        self.hovered = under(pointer.place);
        match (input, self.hovered) {
            (Input::Confirm, _) => return Flow::Commit("Paint"),
            (Input::Press, Some(Item::Polygon(at, id))) if pointer.control || self.ink.is_none() => {
                let ink = Ink::of_polygon(&bench.document.committed().robot, at, id);
                *self = Self { hovered: self.hovered, ..Self::new(bench.document, Some(ink)) };
            }
            (Input::Press, _) if !pointer.control => self.stroke = Some((pointer.place, BTreeSet::new())),
            _ => {}
        }
        if let Some((ink, (last, touched))) = self.ink.as_ref().zip(self.stroke.as_mut()) {
            let (from, count) = (std::mem::replace(last, pointer.place), touched.len());
            let steps = (from.distance(pointer.place) / STEP).ceil().max(1.0);
            touched.extend((1..=steps as u32).filter_map(|n| under(from.lerp(pointer.place, f64::from(n) / steps))));
            if touched.len() > count {
                bench.preview(|draft| ops::paint_items(draft, ink, touched.iter().copied()));
            }
        }
        if input == Input::Release && self.stroke.take().is_some() {
            bench.document.commit("Paint");
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        if self.ink.is_some() { format!("Paint with {}", self.name) } else { "Pick from a polygon".into() }
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self.ink {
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

    fn ink(&self) -> Option<&Ink> {
        self.ink.as_ref()
    }
}
