//! Where in the model a click lands.

use glam::DVec3;

use super::{Pointer, ToolContext};
use crate::edit::{ChunkRef, Level};
use crate::geometry::{Plane, polygon};

/// A position in the model where a click can put something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub position: DVec3,
    /// The plane that it was found in, facing the eye.
    pub plane: Plane,
    /// The chunk whose surface it is on.
    pub on: Option<ChunkRef>,
}

/// The place under the pointer: in `plane` if there is one, or on the robot, or else on the grid. It snaps to the
/// robot's points, and to the grid.
pub(super) fn spot(pointer: &Pointer, plane: Option<Plane>, context: &ToolContext) -> Option<Spot> {
    let ray = pointer.ray();
    let camera = pointer.view.camera;
    let hit = context.picker.cast(&ray, |_| true).filter(|_| plane.is_none());
    let surface = hit.and_then(|hit| polygon::plane(&context.picker.outline(hit.at, hit.polygon)));
    let grid =
        Plane::new(if camera.parallel && camera.aspect().is_some() { camera.forward() } else { DVec3::Y }, DVec3::ZERO);
    let near = context.picker.nearest(&pointer.view, pointer.place, Level::Point, |_| !pointer.control).map(|it| it.1);
    let chosen = plane.or(surface).unwrap_or(near.map_or(grid, |point| Plane::new(grid.normal, point)));
    let chosen = if chosen.normal.dot(ray.direction) > 0.0 && plane.is_none() { chosen.flipped() } else { chosen };
    let free = ray.at(ray.hit_plane(&chosen)?);
    let snapped =
        near.unwrap_or_else(|| free.map(|value| context.snapping.round(value, context.snapping.step(), pointer)));
    Some(Spot { position: chosen.project(snapped), plane: chosen, on: hit.map(|hit| hit.at) })
}
