//! Draws robots on the GPU, into a texture that the window shows or `matcen render` saves.
//!
//! A [`Renderer`] holds the pipelines, a [`Scene`] one robot's geometry, and a [`Target`] one picture. A [`Shot`]
//! says how to look at the scene. Anything else to be seen is a [`Sketch`] of lines and panes.

#![allow(clippy::disallowed_methods, reason = "only pictures show these results")]

mod game;
mod gpu;
mod mesh;
mod pictures;
mod pipelines;
mod renderer;
mod scene;
mod shot;
mod sketch;
pub(crate) mod sketches;
mod target;

pub use gpu::{Gpu, GpuError};
pub(crate) use gpu::{LossWatch, best_first, instance_flags};
pub use renderer::Renderer;
pub use scene::Scene;
pub use shot::{Marks, Mode, Occlusion, Shot};
pub use sketch::{Overlay, Rgba, Sketch};
pub use target::{Samples, Target};
