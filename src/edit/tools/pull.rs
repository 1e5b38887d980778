//! Extrude, push, inset, bevel, slide and subdivide: tools that set one amount.

use glam::DVec3;

use super::drag::{self, Typed};
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::{Document, Draft, Level, Outcome, Repeat, ops};
use crate::geometry::Ray;

/// How far the pointer goes, in screen points, for each further subdivision.
const SUBDIVISION_TRAVEL: f64 = 150.0;

/// How far the pointer goes sideways, in screen points, to slide edges all the way, and the step of that with snapping.
const SLIDE_TRAVEL: f64 = 200.0;
const SLIDE_STEP: f64 = 1.0 / 16.0;

/// What is done with the amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullKind {
    Extrude,
    Push,
    Inset,
    InsetEach,
    Bevel,
    BevelCorners,
    Subdivide,
    ExtrudeEdges,
    Slide,
}

impl PullKind {
    fn name(self) -> &'static str {
        ["Extrude", "Push", "Inset", "Inset each", "Bevel", "Bevel corners", "Subdivide", "Extrude", "Slide"]
            [self as usize]
    }

    fn follows_normal(self) -> bool {
        matches!(self, Self::Extrude | Self::Push)
    }

    fn apply(self, draft: &mut Draft, amount: f64, segments: usize) -> Outcome {
        match self {
            Self::Extrude => ops::extrude(draft, amount),
            Self::Push => ops::push(draft, amount),
            Self::Inset => ops::inset(draft, amount),
            Self::InsetEach => ops::inset_each(draft, amount),
            Self::Bevel => ops::bevel(draft, amount, segments),
            Self::BevelCorners => ops::bevel_corners(draft, amount),
            Self::Subdivide => ops::subdivide(draft, amount as usize),
            Self::ExtrudeEdges => ops::extrude_edges(draft, amount),
            Self::Slide => ops::slide_edges(draft, amount),
        }
    }
}

/// Sets the amount by the pointer or by typing.
#[derive(Debug)]
pub struct Pull {
    kind: PullKind,
    /// An axis for each selected patch. The pointer follows the first, and the drag begins by putting the nearest one
    /// first.
    axes: Vec<Ray>,
    start: Option<Pointer>,
    typed: Typed,
    amount: f64,
    /// How many strips a bevel has.
    segments: usize,
    /// The kind, the amount and the segments of the last preview that was not refused.
    shown: Option<(PullKind, f64, usize)>,
}

impl Pull {
    /// A tool that follows the pointer until a click.
    pub fn new(document: &Document, kind: PullKind) -> Outcome<Self> {
        let state = document.committed();
        let has_only_edges = state.level == Level::Edge && state.selection.polygons(&state.robot).is_empty();
        let kind = if kind == PullKind::Extrude && has_only_edges { PullKind::ExtrudeEdges } else { kind };
        Draft::run(state, &document.rules, |draft| kind.apply(draft, 0.0, 1))?;
        let origin = state.selection_bounds(|part| document.rules.plane(state, part)).centre();
        let axes =
            if kind.follows_normal() { ops::extrusion_axes(state)? } else { vec![Ray { origin, direction: DVec3::Y }] };
        Ok(Self { kind, axes, start: None, typed: Typed::default(), amount: 0.0, segments: 1, shown: None })
    }

    /// Works the rough preview that is on show out in full, and ends the tool.
    fn finish(&mut self, context: &mut ToolContext) -> Flow {
        let flow = self.typed.finish(context, self.kind.name());
        if let Some((kind, amount, segments)) = self.shown.filter(|_| context.refusal.is_none())
            && !context.preview(|draft| kind.apply(draft, amount, segments))
        {
            context.document.cancel();
        }
        flow
    }
}

impl Tool for Pull {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match (input, self.kind) {
            (Input::Press | Input::Confirm, _) if self.start.is_some() => {
                return self.finish(context);
            }
            (Input::Key('i'), PullKind::Inset) => self.kind = PullKind::InsetEach,
            (Input::Key('i'), PullKind::InsetEach) => self.kind = PullKind::Inset,
            (Input::Key('v'), PullKind::Bevel) => self.kind = PullKind::BevelCorners,
            (Input::Key('v'), PullKind::BevelCorners) => self.kind = PullKind::Bevel,
            (Input::Key('['), PullKind::Bevel) => self.segments = (self.segments - 1).max(1),
            (Input::Key(']'), PullKind::Bevel) => self.segments = (self.segments + 1).min(ops::MOST_SEGMENTS),
            _ => self.typed.feed(input),
        }
        let start = *self.start.get_or_insert_with(|| {
            let gap = |axis: &Ray| pointer.view.project(axis.origin).map_or(f64::MAX, |it| it.distance(pointer.place));
            self.axes.sort_by_cached_key(|axis| gap(axis).to_bits());
            *pointer
        });
        let axis = self.axes[0];
        let step = context.snapping.step();
        let travel = start.place.distance(pointer.place);
        self.amount = self.typed.value().unwrap_or(match self.kind {
            PullKind::Extrude | PullKind::Push => {
                context.snapping.round(drag::along(&axis, &start, pointer), step, pointer)
            }
            PullKind::Subdivide => (1.0 + travel / SUBDIVISION_TRAVEL).floor(),
            PullKind::Slide => {
                context.snapping.round((pointer.place.x - start.place.x) / SLIDE_TRAVEL, SLIDE_STEP, pointer)
            }
            // A border is small beside its polygon, so it moves in finer steps.
            _ => context.snapping.round(travel * pointer.view.scale_at(axis.origin) / 2.0, step / 4.0, pointer),
        });
        let is_shown = self.typed.preview(context, |draft| {
            draft.is_rough = true;
            self.kind.apply(draft, self.amount, self.segments)
        });
        if is_shown {
            self.shown = Some((self.kind, self.amount, self.segments));
        } else if !context.document.is_previewing() {
            self.shown = None;
        }
        if input == Input::Confirm { self.finish(context) } else { Flow::Continue }
    }

    fn repeat(&self) -> Option<Repeat> {
        let kind = self.kind;
        let name = match kind {
            PullKind::Extrude | PullKind::ExtrudeEdges | PullKind::Push => "Distance",
            PullKind::Slide => "Share",
            PullKind::Subdivide => "Cuts",
            _ => "Width",
        };
        let mut numbers = vec![(name, self.amount)];
        numbers.extend((kind == PullKind::Bevel).then_some(("Segments", self.segments as f64)));
        Some(Repeat::new(&numbers, move |draft, numbers| {
            kind.apply(draft, numbers[0], numbers.get(1).map_or(1, |segments| segments.round() as usize))
        }))
    }

    fn status(&self) -> String {
        let status = format!("{}: {}", self.kind.name(), self.typed.show(self.amount));
        match self.kind {
            PullKind::Bevel if self.segments > 1 => format!("{status}, in {} segments", self.segments),
            _ => status,
        }
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        macro_rules! hints {
            ($($more:expr),*) => {
                &[("Move", "set the amount"), ("Click", "confirm"), ("0-9", "type it"), $($more,)* ("Ctrl", "snap or not"), ("Esc", "cancel")]
            };
        }
        match self.kind {
            PullKind::Inset | PullKind::InsetEach => hints!(("I", "as one, or each")),
            PullKind::Bevel => hints!(("[ ]", "segments"), ("V", "edges or corners")),
            PullKind::BevelCorners => hints!(("V", "edges or corners")),
            _ => hints!(),
        }
    }

    fn guides(&self) -> Guides {
        if !self.kind.follows_normal() {
            return Guides::default();
        }
        let ends = [self.axes[0].origin, self.axes[0].at(self.amount)];
        Guides { lines: vec![(ends, None)], dots: ends.to_vec(), marquee: None }
    }
}
