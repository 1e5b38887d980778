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
    pub fn is_compiled(self) -> bool {
        matches!(self, Self::Game | Self::Errors)
    }
}

/// What is drawn on the robot's surface, besides what the mode draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Every edge.
    pub wireframe: bool,
    /// Every point.
    pub points: bool,
    /// An arrow on each polygon.
    pub normals: bool,
    /// Reflex and open edges.
    pub convexity: bool,
    /// The surface is glass, so that every mark shows.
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
    /// From where.
    pub camera: Camera,
    /// What to show.
    pub mode: Mode,
    /// What to draw on the surface.
    pub marks: Marks,
    /// The step of the grid, if there is one.
    pub grid: Option<f64>,
    /// A submodel, or one of its chunks, to brighten.
    pub hovered: Option<(SubmodelId, Option<ChunkId>)>,
    /// Drawn last, in order.
    pub overlays: Vec<(&'a Overlay, Occlusion)>,
    /// Pixels to one unit of line width.
    pub pixel_scale: f32,
}

impl Shot<'_> {
    /// The robot alone.
    pub fn new(camera: Camera, mode: Mode) -> Self {
        Self { camera, mode, marks: Marks::default(), grid: None, hovered: None, overlays: vec![], pixel_scale: 1.0 }
    }
}
