//! Editing a robot: the document and its history, the selection, the modelling operations and the tools.
//!
//! An operation in [`ops`] changes a [`Draft`], a cheap copy of the document. [`Document::preview`] runs one from the
//! last committed state, enforces the rules and shows the result; [`Document::commit`] makes that an undo step. A
//! [`tools::Tool`] turns pointer and keys into previews. Nothing here knows the window.

mod assessor;
mod document;
mod draft;
mod editor;
mod ink;
mod job;
pub mod ops;
mod pick;
mod playback;
mod recovery;
mod reload;
mod selection;
mod sequence;
mod solid;
mod state;
mod symmetry;
pub mod tools;
mod uv_layout;

pub use assessor::{Assessor, Verdict};
pub use document::{Document, Revision};
pub use draft::{Draft, Outcome, Refusal, Rules};
pub use editor::Editor;
pub use ink::Ink;
pub use job::{Job, Poll, Waker};
pub use pick::Picker;
pub use playback::{Playback, Show};
pub use recovery::{Autosave, Orphan};
pub use reload::Reload;
pub use selection::{ChunkRef, Item, Level, Selection};
pub use sequence::{Cue, Sequence, SequenceError};
pub use state::State;
pub use uv_layout::{UvDrag, UvGrip, UvLayout};
