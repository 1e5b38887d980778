//! All that the draw order depends on: a robot without its paint, guns, statistics or size.

use std::sync::Arc;

use glam::DVec3;

use super::chunk_faces::{self, ChunkFaces};
use super::motion::SampledMotion;
use super::paint::SourcePolygons;
use crate::geometry::Plane;
use crate::geometry::tolerance::{FIX_STEP, Tolerance, WELD_SHARE};
use crate::model::{Robot, limits};

/// Robots are sorted at this radius, so that scaling one to the robot that it replaces does not change its order.
const STANDARD_RADIUS: f64 = 5.0;
/// Below this radius the game's rounding sets the tolerances, so a robot is sorted at its own size.
const LEAST_SCALED_RADIUS: f64 = 2.0 * FIX_STEP / WELD_SHARE;
/// Coordinates are rounded to this, which hides the last bits that scaling leaves and is far finer than the game's.
const GRAIN: f64 = FIX_STEP / 8192.0;

#[derive(PartialEq)]
pub struct SortInput {
    /// The chunks of each submodel.
    pub parts: Vec<Vec<ChunkFaces>>,
    /// The plane that the modeller pinned for each submodel's joint, if any.
    pub pins: Vec<Option<Plane>>,
    /// The name of each submodel in messages.
    pub labels: Vec<String>,
    pub motion: SampledMotion,
    pub tolerance: Tolerance,
    /// Whether buried surface may be left out.
    pub trim: bool,
    pub most_points: usize,
}

/// The paint and the size, which [`SortInput`] leaves out and the writer puts back.
pub struct PaintAndScale {
    pub sources: SourcePolygons,
    /// The factor that takes the input's coordinates back to the robot's.
    pub scale: f64,
}

impl SortInput {
    pub fn of(robot: &Robot, trim: bool) -> (Self, PaintAndScale) {
        let radius = robot.bounds().radius();
        let scale = if radius < LEAST_SCALED_RADIUS { 1.0 } else { radius / STANDARD_RADIUS };
        let standard = |position: DVec3| (position / (scale * GRAIN)).round() * GRAIN;
        let mut robot = robot.clone();
        for submodel in &mut robot.submodels {
            submodel.joint.pivot = standard(submodel.joint.pivot);
            if let Some(plane) = &mut submodel.pinned_plane {
                plane.offset = standard(DVec3::splat(plane.offset)).x;
            }
            let points = submodel.chunks.iter_mut().flat_map(|chunk| &mut Arc::make_mut(chunk).points);
            points.for_each(|point| *point = standard(*point));
        }
        let tolerance = robot.tolerance();
        let mut sources = SourcePolygons::default();
        let input = Self {
            parts: chunk_faces::by_submodel(&robot, &tolerance, &mut sources),
            pins: robot.submodels.iter().map(|submodel| submodel.pinned_plane).collect(),
            labels: robot.skeleton().ids().map(|id| robot.label(id)).collect(),
            motion: SampledMotion::of(&robot),
            tolerance,
            trim,
            most_points: robot.point_budget.unwrap_or(limits::POINTS).min(limits::POINTS),
        };
        (input, PaintAndScale { sources, scale })
    }
}
