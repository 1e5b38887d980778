//! What every tool is given, and what it answers.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::edit::paint::Brush;
use crate::edit::{Document, Draft, Item, Outcome, PaintSource, Picker, Refusal, Repeat};
use crate::game::Game;
use crate::geometry::{Ray, View};
use crate::model::{MaterialId, Pose};

/// Where the pointer is, and which keys are held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// The view that the pointer is in.
    pub view: View,
    /// The pointer's position in that view.
    pub place: DVec2,
    /// Whether Shift is held. It adds to the selection, and makes an axis key lock the other two axes.
    pub shift: bool,
    /// Whether Ctrl is held. It removes from the selection, and inverts snapping.
    pub control: bool,
}

impl Pointer {
    pub(super) fn ray(&self) -> Ray {
        self.view.ray(self.place)
    }
}

/// One thing that the user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The pointer moved, or a modifier key changed.
    Move,
    /// The main button went down.
    Press,
    /// The main button came up.
    Release,
    /// Enter.
    Confirm,
    /// Backspace.
    Erase,
    /// A letter, digit or sign, in lower case.
    Key(char),
}

/// What becomes of a tool after some input.
#[derive(Debug)]
pub enum Flow {
    /// It goes on.
    Continue,
    /// It is done, and its preview becomes an undo step of this name.
    Commit(&'static str),
    /// It is done, and has nothing left to commit.
    Done,
    /// It hands over to another.
    Then(Box<dyn Tool>),
}

/// What tools snap to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapping {
    /// Whether to snap to steps of the grid, of 5 degrees and of a tenth of the size.
    pub grid: bool,
    /// Whether to snap to other points.
    pub points: bool,
    /// The grid's step is 2 to this power, so that its multiples are exact.
    pub power: i8,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { grid: true, points: false, power: -2 }
    }
}

impl Snapping {
    /// The finest and the coarsest grid.
    pub(crate) const POWERS: (i8, i8) = (-6, 3);

    /// The grid's step in game units.
    pub fn step(&self) -> f64 {
        libm::ldexp(1.0, self.power.clamp(Self::POWERS.0, Self::POWERS.1).into())
    }

    /// Rounds `value` to whole steps if grid snapping is on. Holding Ctrl inverts that.
    pub(super) fn round(&self, value: f64, step: f64, pointer: &Pointer) -> f64 {
        if self.grid != pointer.control { (value / step).round() * step + 0.0 } else { value }
    }
}

type DeferredEdit = Box<dyn FnOnce(&mut Draft) -> Outcome + Send>;

/// What a tool works on.
pub struct ToolContext<'a> {
    pub(in crate::edit) document: &'a mut Document,
    pub(in crate::edit) picker: &'a Picker,
    pub(in crate::edit) snapping: Snapping,
    pub(in crate::edit) pose: Option<Pose>,
    pub(in crate::edit) game: &'a Game,
    pub(in crate::edit) brush: &'a mut Brush,
    /// The material whose texture the pointer is over, if it is not in a view. Its place is then in texture coordinates.
    pub(in crate::edit) texture: Option<MaterialId>,
    pub(in crate::edit) refusal: Option<Refusal>,
    /// The name of an edit that is too slow for a frame, and the edit. The editor makes it on another thread.
    pub(in crate::edit) deferred: Option<(&'static str, DeferredEdit)>,
}

impl ToolContext<'_> {
    /// Previews an operation, and returns whether it was allowed.
    pub(super) fn preview(&mut self, operation: impl FnOnce(&mut Draft) -> Outcome) -> bool {
        self.refusal = self.document.preview(operation).err();
        self.refusal.is_none()
    }
}

/// What a tool wants drawn over the views.
#[derive(Clone, Debug, Default)]
pub struct Guides {
    /// Lines in the model, each with the axis that it stands for, if any.
    pub lines: Vec<([DVec3; 2], Option<usize>)>,
    /// Marked points.
    pub dots: Vec<DVec3>,
    /// Two corners of a box in the view that the pointer is in.
    pub marquee: Option<[DVec2; 2]>,
}

impl Guides {
    /// Guides that show these points, with a line from each to the next.
    pub(super) fn path(dots: Vec<DVec3>) -> Self {
        Self { lines: dots.windows(2).map(|pair| ([pair[0], pair[1]], None)).collect(), dots, marquee: None }
    }
}

/// A gesture in progress.
pub trait Tool: std::fmt::Debug {
    /// Takes one input.
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow;

    /// What it is doing, with its present values.
    fn status(&self) -> String;

    /// What the mouse and keys do now, as pairs of input and effect.
    fn hints(&self) -> &'static [(&'static str, &'static str)];

    /// What to draw.
    fn guides(&self) -> Guides {
        Guides::default()
    }

    /// What a click would act on.
    fn hovered(&self) -> Option<Item> {
        None
    }

    /// What it paints with.
    fn source(&self) -> Option<&PaintSource> {
        None
    }

    /// Whether it works on the robot as posed. Other tools show the robot as built.
    fn keeps_pose(&self) -> bool {
        false
    }

    /// Whether it only shows a finished edit, to be kept or not.
    fn is_proposal(&self) -> bool {
        false
    }

    /// What it did, if that can be made again with other numbers.
    fn repeat(&self) -> Option<Repeat> {
        None
    }

    /// Whether it is the paint mode.
    fn is_painting(&self) -> bool {
        false
    }

    /// Whether a letter or sign is meant for it, and not for the command that has that key.
    fn takes_key(&self, _key: char, _shift: bool) -> bool {
        true
    }

    /// Whether it takes a typed number now, so that the digit keys do not change the view.
    fn takes_digits(&self) -> bool {
        self.holds_view()
    }

    /// Whether the pointer stays with the view that it began in, even outside it.
    fn holds_view(&self) -> bool {
        true
    }
}
