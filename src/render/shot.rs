//! How to look at a scene.

use serde::{Deserialize, Serialize};

use super::Overlay;
use crate::geometry::Camera;
use crate::model::{ChunkId, SubmodelId};

/// What a picture shows. The order is that of the constants in `surface.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The robot as modelled, with its colours and textures
    #[default]
    Textured,
    /// Convex chunks in calm colours, concave and open ones in loud colours
    Chunks,
    /// An arrow on each polygon, and back faces in red
    Normals,
    /// The compiled model as the game paints it, with no depth buffer
    Game,
    /// Red wherever the game's order differs from true depth
    Errors,
}

impl Mode {
    /// Whether it shows the compiled model.
    pub(crate) fn is_compiled(self) -> bool {
        matches!(self, Self::Game | Self::Errors)
    }
}

/// What is drawn on the robot's surface, besides what the mode draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Whether every edge is drawn.
    pub wireframe: bool,
    /// Whether every point is drawn.
    pub points: bool,
    /// Whether each polygon gets an arrow along its normal.
    pub normals: bool,
    /// Whether reflex and open edges are marked.
    pub convexity: bool,
    /// Whether the surface is translucent, so that the marks behind it show.
    pub x_ray: bool,
}

/// What becomes of the part of an overlay that lies behind the robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occlusion {
    /// It is not drawn.
    Hidden,
    /// Its lines are drawn faintly.
    Faint,
    /// Its lines are drawn in full.
    Shown,
}

/// One picture of a scene.
#[derive(Clone, Debug)]
pub struct Shot<'a> {
    /// The camera to draw from.
    pub camera: Camera,
    /// What to show.
    pub mode: Mode,
    /// What to draw on the surface.
    pub marks: Marks,
    /// The step of the grid, if there is one.
    pub grid: Option<f64>,
    /// A submodel, or one of its chunks, to brighten.
    pub hovered: Option<(SubmodelId, Option<ChunkId>)>,
    /// The overlays, which are drawn last and in this order.
    pub overlays: Vec<(&'a Overlay, Occlusion)>,
    /// How many pixels one unit of line width takes.
    pub pixel_scale: f32,
}

impl Shot<'_> {
    /// A shot of the robot alone, with no grid, marks or overlays.
    pub fn new(camera: Camera, mode: Mode) -> Self {
        Self { camera, mode, marks: Marks::default(), grid: None, hovered: None, overlays: vec![], pixel_scale: 1.0 }
    }
}
