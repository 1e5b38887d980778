//! Where a download's clips really put its surface, which rigid parts can only come near.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde::Serialize;

use super::Pose;

/// One point of a download's surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ClipPoint {
    /// Where it is in the robot as it was built.
    pub built: DVec3,
    /// Where the clip of each pose puts it. None for a pose that no clip gave.
    pub posed: [Option<DVec3>; Pose::ALL.len()],
}

/// The surface of a download in the frames that its poses came from. A fit measures its unlikeness against this. It is
/// empty for any other robot, and once a joint or a pose has been edited.
#[derive(Clone, Debug, Default)]
pub struct ClipShapes {
    points: Arc<[ClipPoint]>,
}

/// The shapes tell where a robot came from, and not what it is. So a robot equals its project, which does not hold them.
impl PartialEq for ClipShapes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FromIterator<ClipPoint> for ClipShapes {
    fn from_iter<I: IntoIterator<Item = ClipPoint>>(points: I) -> Self {
        Self { points: points.into_iter().collect() }
    }
}

impl ClipShapes {
    /// Points that are spread over the surface.
    pub fn points(&self) -> &[ClipPoint] {
        &self.points
    }

    /// Follows a motion or a scaling of the whole robot.
    pub(crate) fn transform(&mut self, motion: &DAffine3) {
        let moved = |point: DVec3| motion.transform_point3(point);
        let follow = |it: &ClipPoint| ClipPoint { built: moved(it.built), posed: it.posed.map(|at| at.map(moved)) };
        *self = self.points.iter().map(follow).collect();
    }
}
