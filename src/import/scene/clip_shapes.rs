//! Records where the clips put a scene's surface in each pose.

use std::collections::HashSet;

use glam::{DMat4, DVec3};

use super::skin::key;
use super::triangles::SceneTriangle;
use crate::model::{ClipPoint, ClipShapes};

/// A denser scene has only about this many of its triangles recorded.
const MOST_TRIANGLES: usize = 20_000;

/// `motions` has, for each pose that a clip gave, each node's motion from where the robot was built.
pub(super) fn record(
    triangles: &[SceneTriangle],
    motions: &[Option<Vec<DMat4>>; 5],
    model_from_scene: impl Fn(DVec3) -> DVec3,
) -> ClipShapes {
    let recorded = triangles.iter().step_by(triangles.len().div_ceil(MOST_TRIANGLES).max(1));
    let corners = recorded.flat_map(|triangle| (0..3).map(move |at| (triangle.points[at], triangle.weights(at))));
    let mut known = HashSet::new();
    let distinct = corners.filter(|(point, weights)| known.insert((key(*point), weights.first().map(|it| it.0))));
    let points = distinct.map(|(point, weights)| {
        let posed = |motions: &Vec<DMat4>| {
            let moved =
                weights.iter().map(|&(node, weight)| motions[node as usize] * point.extend(1.0) * f64::from(weight));
            let sum: glam::DVec4 = moved.sum();
            model_from_scene(sum.truncate() / sum.w)
        };
        let posed = motions.each_ref().map(|motions| motions.as_ref().map(posed).filter(|it| it.is_finite()));
        ClipPoint { built: model_from_scene(point), posed }
    });
    points.collect()
}
