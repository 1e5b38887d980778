//! Finds points by position, with a hash grid.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};
use smallvec::SmallVec;

use crate::geometry::tolerance::FIX_STEP;
use crate::model::PointId;

/// Grid cells are this many times as wide as the slack, so that most searches look in only one.
const CELL_WIDTHS: f64 = 8.0;
/// Cell numbers are clamped to this, so that they fit in an integer with room to count past them.
const FURTHEST_CELL: DVec3 = DVec3::splat(i32::MAX as f64 * 65536.0);

/// A set of points that can be searched for those within a fixed distance, the slack, of a position.
pub struct PointFinder {
    cells: HashMap<I64Vec3, SmallVec<[(PointId, DVec3); 1]>>,
    slack: f64,
}

impl PointFinder {
    /// Each point's id is its index in `points`.
    pub fn new(points: &[DVec3], slack: f64) -> Self {
        let mut finder = Self { cells: HashMap::new(), slack };
        points.iter().enumerate().for_each(|(index, &point)| finder.insert(PointId::at(index), point));
        finder
    }

    pub fn insert(&mut self, id: PointId, point: DVec3) {
        self.cells.entry(self.cell(point)).or_default().push((id, point));
    }

    /// The lowest id within the slack of `wanted`.
    pub fn find(&self, wanted: DVec3) -> Option<PointId> {
        self.near(wanted).map(|(id, _)| id).min()
    }

    /// The nearest point within the slack of `wanted`. Of two that are as near, the one with the lower id.
    pub fn nearest(&self, wanted: DVec3) -> Option<PointId> {
        self.near(wanted).min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0))).map(|(id, _)| id)
    }

    /// The id and the distance of each point within the slack.
    fn near(&self, wanted: DVec3) -> impl Iterator<Item = (PointId, f64)> {
        let low = self.cell(wanted - self.slack);
        let high = self.cell(wanted + self.slack);
        let column = move |x, y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z));
        let cells = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| column(x, y)));
        let points = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        points.map(move |&(id, point)| (id, point.distance(wanted))).filter(|&(_, distance)| distance <= self.slack)
    }

    fn cell(&self, point: DVec3) -> I64Vec3 {
        let width = if self.slack > 0.0 { CELL_WIDTHS * self.slack } else { FIX_STEP };
        (point / width + 0.5).floor().clamp(-FURTHEST_CELL, FURTHEST_CELL).as_i64vec3()
    }
}
