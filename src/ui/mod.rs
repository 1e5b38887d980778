//! The window. It alone knows egui.
//!
//! Each frame, [`App`] collects finished background work, hands the pointer and keys to the editor's tools, and then
//! draws the panels. Panels hold no editing logic: they run rows of the action table, or operations of the edit layer.

#![allow(clippy::disallowed_methods, reason = "only the screen shows these results")]

mod actions;
mod advice;
mod app;
mod bars;
mod cast;
mod chooser;
mod dialogs;
mod fitting;
mod game;
mod icons;
mod input;
mod inspector;
mod link;
mod meters;
mod mission;
mod model_facts;
mod opening;
mod outliner;
mod palette;
mod problems;
mod rescue;
mod rig;
mod saving;
mod settings;
mod sidebar;
mod start;
mod stats_form;
mod status;
mod texturing;
mod theme;
mod viewport;
mod widgets;
mod window;

pub use actions::key_manual;
pub use app::{App, Setup};
pub use rescue::Rescue;
pub use window::{WindowError, run};
