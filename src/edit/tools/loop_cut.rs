//! The loop cut: choose a ring of quads, then slide the cut along it.

use super::drag::{self, Typed};
use super::{Flow, Input, Pointer, Tool, ToolContext};
use crate::edit::{ChunkRef, Repeat, ops};
use crate::geometry::Ray;
use crate::model::PointId;

const MOST_CUTS: usize = 32;
/// With grid snapping, a cut slides in steps of this share of the edge.
const SLIDE_STEP: f64 = 1.0 / 16.0;

/// Cuts the ring that crosses the edge under the pointer.
#[derive(Debug, Default)]
pub struct LoopCut {
    edge: Option<(ChunkRef, [PointId; 2])>,
    /// Where the pointer was when the ring was chosen. Only a single cut slides.
    sliding: Option<Pointer>,
    typed: Typed,
    share: f64,
}

fn even_shares(count: usize) -> Vec<f64> {
    let count = count.clamp(1, MOST_CUTS);
    (1..=count).map(|cut| cut as f64 / (count + 1) as f64).collect()
}

impl Tool for LoopCut {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match input {
            Input::Press if self.sliding.is_none() && !context.document.is_previewing() => {}
            Input::Press if self.sliding.is_none() && self.typed.count().is_none_or(|count| count == 1) => {
                self.sliding = Some(*pointer);
                self.typed = Typed::default();
            }
            Input::Press | Input::Confirm => return self.typed.finish(context, "Loop cut"),
            _ => self.typed.feed(input),
        }
        if self.sliding.is_none() {
            self.edge = context.picker.edge_at(&pointer.view, pointer.place);
            context.document.cancel();
        }
        let Some((at, ends)) = self.edge else { return Flow::Continue };
        let shares: Vec<f64> = match self.sliding {
            Some(start) => {
                let [from, to] = ends.map(|end| context.picker.position(at, end));
                let axis = Ray { origin: from.midpoint(to), direction: (to - from).normalize_or_zero() };
                let slid = context.snapping.round(
                    0.5 + drag::along(&axis, &start, pointer) / from.distance(to),
                    SLIDE_STEP,
                    pointer,
                );
                self.share = self.typed.value().unwrap_or(slid.clamp(SLIDE_STEP / 2.0, 1.0 - SLIDE_STEP / 2.0));
                vec![self.share]
            }
            None => even_shares(self.typed.count().unwrap_or(1)),
        };
        self.typed.preview(context, |draft| ops::loop_cut(draft, at, ends, &shares));
        // Hovering over an edge that has no ring is not reported. Only a click on one is.
        context.refusal.take_if(|_| input != Input::Press);
        Flow::Continue
    }

    fn repeat(&self) -> Option<Repeat> {
        let (at, ends) = self.edge?;
        let count = self.typed.count().unwrap_or(1) as f64;
        Some(match self.sliding {
            Some(_) => {
                Repeat::new(&[("Share", self.share)], move |draft, shares| ops::loop_cut(draft, at, ends, shares))
            }
            None => Repeat::new(&[("Cuts", count)], move |draft, numbers| {
                ops::loop_cut(draft, at, ends, &even_shares(numbers[0] as usize))
            }),
        })
    }

    fn status(&self) -> String {
        match self.sliding {
            Some(_) => format!("Loop cut at {}", self.typed.show(self.share)),
            None => format!("Loop cuts: {}", self.typed.show(1.0)),
        }
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self.sliding {
            Some(_) => {
                &[("Move", "slide"), ("Click", "confirm"), ("0-9", "type a share of the edge"), ("Esc", "cancel")]
            }
            None => &[
                ("Click", "cut, and slide"),
                ("Enter", "cut in the middle"),
                ("0-9", "number of cuts"),
                ("Esc", "cancel"),
            ],
        }
    }

    fn takes_digits(&self) -> bool {
        true
    }

    fn holds_view(&self) -> bool {
        self.sliding.is_some()
    }
}
