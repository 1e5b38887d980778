//! Tools: state machines that turn pointer and keys into previews of the document.
//!
//! Every preview starts again from the committed state, so rounding cannot pile up during a drag, a refused position
//! leaves the last good one, and cancelling is only a matter of dropping the tool.

mod brush;
mod clip;
mod drag;
pub mod gizmo;
mod outline;
mod pick_face;
mod place;
mod proposal;
mod pull;
mod select;
mod tool;
mod transform;

pub use brush::Brush;
pub use clip::Clip;
pub use outline::{AddPoints, Outline};
pub use pick_face::PickFace;
pub use proposal::Proposal;
pub use pull::{Pull, PullKind};
pub use select::Select;
pub use tool::{Flow, Guides, Input, Pointer, Snapping, Tool, ToolContext};
pub use transform::{Lock, Motion, Transform};
