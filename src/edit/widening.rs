//! Selections that follow from the present one, or from a plane.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{ChunkRef, Item, Level, State};
use crate::geometry::{Plane, polygon};
use crate::model::{PointId, SubmodelId};

/// Directions are alike within the angle that has this cosine, which is 10°.
const ALIKE_DIRECTION: f64 = 0.985;
/// Lengths are alike within this share.
const ALIKE_LENGTH: f64 = 0.05;

impl State {
    fn points_of(&self, item: Item) -> Vec<(ChunkRef, PointId)> {
        let points = |at: ChunkRef| item.points(&self.robot[at]).into_iter().map(move |point| (at, point));
        item.chunk().into_iter().flat_map(points).collect()
    }

    /// The shown points, edges or polygons that touch some of these. Two points touch if an edge joins them.
    fn touching(&self, items: impl Iterator<Item = Item>) -> BTreeSet<Item> {
        let points: BTreeSet<(ChunkRef, PointId)> = items.flat_map(|item| self.points_of(item)).collect();
        let level = self.level.max(Level::Edge);
        let all = self.shown().flat_map(|at| level.items(&self.robot, at));
        let near = all.filter(|&item| self.points_of(item).iter().any(|point| points.contains(point)));
        match self.level {
            Level::Point => near.flat_map(|edge| self.points_of(edge)).map(|(at, it)| Item::Point(at, it)).collect(),
            _ => near.collect(),
        }
    }

    /// Adds what touches the selection.
    pub fn grow_selection(&mut self) {
        self.selection = self.selection.iter().chain(self.touching(self.selection.iter())).collect();
    }

    /// Takes away what touches anything that is not selected.
    pub fn shrink_selection(&mut self) {
        let border = self.touching(self.selectable().filter(|&item| !self.selection.contains(item)));
        self.selection = self.selection.iter().filter(|item| !border.contains(item)).collect();
    }

    /// Adds the polygons that face the same way, the edges of the same length, or the chunks of the same counts.
    pub fn select_similar(&mut self) {
        let outline =
            |item: Item| -> Vec<DVec3> { self.points_of(item).iter().map(|&(at, it)| self.robot[at][it]).collect() };
        let is_alike = |own: &[DVec3], other: &[DVec3]| match self.level {
            Level::Polygon => {
                let [a, b] = [own, other].map(|corners| polygon::area_vector(corners).normalize_or_zero());
                a.dot(b) >= ALIKE_DIRECTION
            }
            Level::Edge => (own[0].distance(own[1]) / other[0].distance(other[1]) - 1.0).abs() <= ALIKE_LENGTH,
            Level::Chunk => own.len() == other.len(),
            Level::Point | Level::Submodel => false,
        };
        let chosen = self.selection.iter().filter(|item| item.level() == Some(self.level));
        let patterns: Vec<Vec<DVec3>> = chosen.map(outline).collect();
        let similar = self.selectable().filter(|&item| {
            let own = outline(item);
            patterns.iter().any(|pattern| is_alike(&own, pattern))
        });
        self.selection = self.selection.iter().chain(similar).collect();
    }

    /// Selects the polygons that keep a plane from splitting off a submodel: its own and its descendants' that reach in
    /// front of the plane, and its parent's that reach behind.
    pub fn select_across(&mut self, child: SubmodelId, plane: &Plane) {
        let skeleton = self.robot.skeleton();
        let slack = self.robot.tolerance().visible;
        let is_across = |item: &Item| {
            let corners = Vec::from_iter(self.points_of(*item).iter().map(|&(at, point)| self.robot[at][point]));
            let (lowest, highest) = plane.span(&corners);
            match skeleton.is_within(item.part(), child) {
                true => highest > slack,
                false => skeleton[child].parent == Some(item.part()) && lowest < -slack,
            }
        };
        let polygons = self.shown().flat_map(|at| Level::Polygon.items(&self.robot, at));
        self.selection = polygons.filter(is_across).collect();
        self.level = Level::Polygon;
    }
}
