//! Tools: state machines that turn pointer and keys into previews of the document.
//!
//! Every preview starts again from the committed state, so rounding cannot pile up during a drag, a refused position
//! leaves the last good one, and cancelling is only a matter of dropping the tool.

mod axes;
mod brush;
mod clip;
mod drag;
pub mod gizmo;
mod knife;
mod loop_cut;
mod outline;
mod paint;
mod pick_face;
mod place;
mod proposal;
mod pull;
mod radial;
mod select;
mod tool;
mod transform;

pub use axes::Lock;
pub(crate) use brush::Brush;
pub(crate) use clip::Clip;
pub(crate) use knife::Knife;
pub(crate) use loop_cut::LoopCut;
pub(crate) use outline::{AddPoints, Outline};
pub use paint::Paint;
pub(crate) use pick_face::PickFace;
pub(crate) use proposal::Proposal;
pub(crate) use pull::{Pull, PullKind};
pub(crate) use radial::Radial;
pub(crate) use select::Select;
pub use tool::{Flow, Guides, Input, Pointer, Snapping, Tool, ToolContext};
pub(crate) use transform::Transform;
pub use transform::TransformKind;
