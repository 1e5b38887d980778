//! Where a new shape goes.

use glam::DVec3;

use super::{ChunkRef, Editor};
use crate::geometry::{Bounds, View};

impl Editor {
    /// The middle for a new cube of this `size`: on the grid and on X = 0, clear of every chunk, hidden by none, and
    /// as near as that allows to where the view looks.
    pub(crate) fn free_place(&self, view: &View, size: f64, step: f64) -> DVec3 {
        let robot = &self.document.committed().robot;
        let boxes: Vec<Bounds> = ChunkRef::all(robot).map(|at| robot[at].bounds().grown(size / 2.0)).collect();
        if boxes.is_empty() {
            return DVec3::ZERO;
        }
        let start = (view.camera.target / step).round().with_x(0.0) * step;
        let blocker = |place: DVec3| boxes.iter().find(|it| place.cmpgt(it.min).all() && place.cmplt(it.max).all());
        let clear_along = |way: DVec3| {
            let mut place = start;
            while let Some(blocker) = blocker(place) {
                let depth = way.dot(blocker.max - place).max(way.dot(blocker.min - place));
                place += way * (depth / step).ceil().max(1.0) * step;
            }
            place + DVec3::ZERO
        };
        let mut places = [DVec3::Y, DVec3::Z, DVec3::NEG_Y, DVec3::NEG_Z].map(clear_along);
        places.sort_by_key(|place| place.distance(start).to_bits());
        let above = start.with_y((boxes.iter().map(|it| it.max.y).fold(start.y, f64::max) / step).ceil() * step);
        let picker = self.picker();
        places.into_iter().find(|&place| picker.sees(view, place)).unwrap_or(above)
    }
}
