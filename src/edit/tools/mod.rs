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
mod pick_face;
mod place;
mod proposal;
mod pull;
mod radial;
mod select;
mod tool;
mod transform;

pub use axes::Lock;
pub use brush::Brush;
pub use clip::Clip;
pub use knife::Knife;
pub use loop_cut::LoopCut;
pub use outline::{AddPoints, Outline};
pub use pick_face::PickFace;
pub use proposal::Proposal;
pub use pull::{Pull, PullKind};
pub use radial::Radial;
pub use select::Select;
pub use tool::{Flow, Guides, Input, Pointer, Snapping, Tool, ToolContext};
pub use transform::{Motion, Transform};
