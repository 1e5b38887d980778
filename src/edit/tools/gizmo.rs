//! The handles that are dragged to move, rotate and scale, as shapes on the screen.

use glam::{DVec2, DVec3};

use super::{Lock, TransformKind};
use crate::geometry::{View, polygon};

/// The length of an axis handle, in screen points.
const SIZE: f64 = 78.0;
const GRIP: f64 = 8.0;

/// How a handle is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleShape {
    /// A line with an arrowhead.
    Arrow,
    /// A line with a block on its end.
    Block,
    /// A filled outline.
    Tile,
    /// An open curve.
    Arc,
}

/// One handle.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    /// What dragging it locks the transform to.
    pub lock: Lock,
    /// How it is drawn.
    pub form: HandleShape,
    /// Its line or outline.
    pub path: Vec<DVec2>,
}

/// The handles for a selection whose middle is `centre`. Those that would be seen edge-on are left out.
pub fn handles(motion: TransformKind, centre: DVec3, view: &View) -> Vec<Handle> {
    let arm = view.scale_at(centre) * SIZE;
    let view_direction = view.ray_to(centre).direction;
    let mut handles = Vec::new();
    let mut add = |lock, form, points: &[DVec3]| {
        let path: Option<Vec<DVec2>> = points.iter().map(|&offset| view.project(centre + offset * arm)).collect();
        handles.extend(path.map(|path| Handle { lock, form, path }));
    };
    for (axis, along) in DVec3::AXES.into_iter().enumerate() {
        let facing = along.dot(view_direction).abs();
        if motion == TransformKind::Rotate {
            // Only the near half of a ring is shown, unless the ring faces the eye.
            let near = (-view_direction).reject_from(along).try_normalize().filter(|_| facing < 0.95);
            let (middle, sweep) = near.map_or((along.any_orthonormal_vector(), 180.0), |near| (near, 100.0));
            let at = |step: i32| middle.rotate_axis(along, (f64::from(step) / 24.0 * sweep).to_radians());
            if facing > 0.08 {
                add(Lock::Axis(axis), HandleShape::Arc, &(-24..=24).map(at).collect::<Vec<_>>());
            }
            continue;
        }
        if facing < 0.97 {
            add(
                Lock::Axis(axis),
                if motion == TransformKind::Move { HandleShape::Arrow } else { HandleShape::Block },
                &[along * 0.2, along],
            );
        }
        if facing > 0.3 {
            let [a, b] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
            add(
                Lock::Plane(axis),
                HandleShape::Tile,
                &[(0.34, 0.34), (0.52, 0.34), (0.52, 0.52), (0.34, 0.52)].map(|(s, t)| a * s + b * t),
            );
        }
    }
    if motion == TransformKind::Scale {
        let mut ring = polygon::circle(DVec3::ZERO, view_direction, 1.25, 48);
        ring.push(ring[0]);
        add(Lock::Free, HandleShape::Arc, &ring);
    }
    handles
}

/// The handle under the pointer.
pub(crate) fn grabbed(handles: &[Handle], place: DVec2) -> Option<Lock> {
    let gap = |handle: &Handle| {
        let to_segment = |pair: &[DVec2]| {
            let way = pair[1] - pair[0];
            let share = ((place - pair[0]).dot(way) / way.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            place.distance(pair[0] + way * share)
        };
        handle.path.windows(2).map(to_segment).fold(f64::INFINITY, f64::min)
    };
    let near = handles.iter().map(|handle| (gap(handle), handle.lock)).filter(|pair| pair.0 <= GRIP);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|pair| pair.1)
}
