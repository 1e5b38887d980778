//! Editing a robot: the document and its history, the selection, the modelling operations and the tools.
//!
//! An operation in [`ops`] changes a [`Draft`], a cheap copy of the document. [`Document::preview`] runs one from the
//! last committed state, enforces the rules and shows the result; [`Document::commit`] makes that an undo step. A
//! [`tools::Tool`] turns pointer and keys into previews. Nothing here knows the window.

#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports, reason = "only the window uses some of this"))]

mod background_check;
mod document;
mod draft;
mod editor;
mod enforce;
mod free_place;
mod image_patch;
mod job;
mod loops;
pub mod ops;
mod outcome;
pub mod paint;
mod paint_source;
mod pick;
mod pick_index;
mod playback;
mod recovery;
mod reload;
mod repeat;
mod selection;
mod sequence;
mod solid;
mod state;
mod sum;
mod symmetry;
pub mod tools;
mod touching;
mod uv_drag;
mod uv_layout;
mod widening;

pub use background_check::{BackgroundCheck, Verdict};
pub use document::{Document, Revision};
pub use draft::{Draft, Rules};
pub use editor::Editor;
pub use job::{Job, Poll, Waker};
pub use loops::EdgePath;
pub use outcome::{Outcome, Refusal};
pub use paint_source::PaintSource;
pub use pick::Picker;
pub use playback::{Animation, Playback};
pub use recovery::{Autosave, RecoveredFile};
pub use reload::Reload;
pub use repeat::Repeat;
pub use selection::{ChunkRef, Item, Level, Selection};
pub use sequence::{Cue, Sequence, SequenceError};
pub use state::State;
pub(crate) use sum::evaluate;
pub(crate) use uv_drag::UvDrag;
pub use uv_layout::{UvGrip, UvLayout};
