//! Everything that undo brings back.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use super::solid::is_joined_alike;
use super::{ChunkRef, Item, Level, Selection};
use crate::geometry::{Bounds, Plane};
use crate::model::{Robot, Submodel, SubmodelId, limits};
use crate::report::Place;

/// A robot, with what is selected and hidden in it. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// The robot, which always has a root submodel.
    pub robot: Robot,
    /// What is selected.
    pub selection: Selection,
    /// What a click selects.
    pub level: Level,
    /// The submodel that new chunks go into.
    pub active: SubmodelId,
    /// Chunks that are neither drawn nor picked.
    pub hidden: Arc<BTreeSet<ChunkRef>>,
    /// The robot as its linked file last gave it. A reload compares with this to find what was done in the editor.
    pub imported: Option<Arc<Robot>>,
}

impl State {
    /// A state in which nothing is selected or hidden.
    pub fn new(mut robot: Robot) -> Self {
        if robot.submodels.is_empty() {
            robot.submodels.push(Submodel { name: "Body".into(), ..Submodel::default() });
        }
        let (selection, hidden) = Default::default();
        Self { robot, selection, level: Level::default(), active: SubmodelId::ROOT, hidden, imported: None }
    }

    /// Whether the robot has so many polygons that work on all of them would hold up a frame. That is twenty times what
    /// the game can take.
    pub(crate) fn is_dense(&self) -> bool {
        self.robot.submodels.iter().map(Submodel::polygon_count).sum::<usize>() > 20 * limits::POINTS
    }

    /// The chunks that are not hidden.
    pub fn shown(&self) -> impl Iterator<Item = ChunkRef> + '_ {
        ChunkRef::all(&self.robot).filter(|at| !self.hidden.contains(at))
    }

    /// Selects exactly these items, and takes the level and the active submodel from the first. A limb stays active
    /// when points, edges or polygons of its ancestors are selected, because that is how its pivot and plane are
    /// placed.
    pub fn select(&mut self, items: impl IntoIterator<Item = Item>) {
        self.selection = items.into_iter().collect();
        if let Some(first) = self.selection.iter().next() {
            let is_detail = first.level().is_some_and(|level| level < Level::Chunk);
            let is_above = self.robot.skeleton().is_within(self.active, first.part());
            self.level = first.level().unwrap_or(self.level);
            self.active = if is_detail && is_above { self.active } else { first.part() };
        }
    }

    /// Selects an item, or deselects it, and keeps the others of its kind.
    pub(crate) fn toggle(&mut self, item: Item) {
        let others = self.selection.iter().filter(|&other| other != item && other.level() == item.level());
        let items: Vec<Item> = others.chain((!self.selection.contains(item)).then_some(item)).collect();
        self.select(items);
    }

    /// Changes what a click selects, and converts the selection.
    pub fn set_level(&mut self, level: Level) {
        self.selection = self.selection.at_level(&self.robot, level);
        self.level = level;
        if level >= Level::Chunk && self.selection.iter().all(|item| item.part() != self.active) {
            self.active = self.selection.iter().next().map_or(self.active, Item::part);
        }
    }

    /// Everything shown at the present level.
    pub fn selectable(&self) -> impl Iterator<Item = Item> + '_ {
        self.shown().flat_map(|at| self.level.items(&self.robot, at))
    }

    /// Selects what is not selected.
    pub(crate) fn invert_selection(&mut self) {
        self.selection = self.selectable().filter(|&item| !self.selection.contains(item)).collect();
    }

    /// Selects the whole of each chunk that is touched, or of each submodel if whole chunks are selected already.
    pub(crate) fn select_linked(&mut self) {
        let wider = if self.level < Level::Chunk { Level::Chunk } else { Level::Submodel };
        let linked = self.selection.at_level(&self.robot, wider).at_level(&self.robot, self.level);
        self.selection =
            linked.iter().filter(|item| item.chunk().is_none_or(|at| !self.hidden.contains(&at))).collect();
    }

    /// Selects and unhides the elements that a problem names, as far as they still exist.
    pub(crate) fn select_place(&mut self, place: &Place) {
        let Some(part) = place.submodel.filter(|id| id.index() < self.robot.submodels.len()) else { return };
        let Some(chunk) = place.chunk.filter(|id| id.index() < self.robot[part].chunks.len()) else {
            return self.select([Item::Submodel(part)]);
        };
        let at = ChunkRef { part, chunk };
        self.active = part;
        let count = self.robot[at].polygons.len();
        Arc::make_mut(&mut self.hidden).remove(&at);
        self.select(place.polygons.iter().filter(|id| id.index() < count).map(|&id| Item::Polygon(at, id)));
        if self.selection.is_empty() {
            self.select([Item::Chunk(at)]);
        }
    }

    /// Selects and unhides polygons of the robot as it was imported, in those chunks that still have their polygons.
    pub(crate) fn select_imported(&mut self, places: &[Place]) {
        let mut items = Vec::new();
        for place in places {
            let Some((part, chunk)) = place.submodel.zip(place.chunk) else { continue };
            let chunk_of = |robot: &Robot| robot.submodels.get(part.index())?.chunks.get(chunk.index()).cloned();
            let Some(now) = chunk_of(&self.robot) else { continue };
            if self
                .imported
                .as_deref()
                .is_none_or(|robot| chunk_of(robot).is_some_and(|old| is_joined_alike(&old, &now)))
            {
                let at = ChunkRef { part, chunk };
                Arc::make_mut(&mut self.hidden).remove(&at);
                let ids = place.polygons.iter().filter(|id| id.index() < now.polygons.len());
                items.extend(ids.map(|&id| Item::Polygon(at, id)));
            }
        }
        self.select(items);
    }

    /// Hides or shows chunks. What is hidden is no longer selected.
    pub(crate) fn set_hidden(&mut self, chunks: &[ChunkRef], hide: bool) {
        let hidden = Arc::make_mut(&mut self.hidden);
        for at in chunks {
            _ = if hide { hidden.insert(*at) } else { hidden.remove(at) };
        }
        let is_hidden = |item: &Item| match item.chunk() {
            Some(at) => hidden.contains(&at),
            None => hide && chunks.iter().any(|at| at.part == item.part()),
        };
        self.selection = self.selection.iter().filter(|item| !is_hidden(item)).collect();
    }

    /// Hides all that is not selected, or shows everything if something is hidden already.
    pub(crate) fn isolate(&mut self) {
        let kept: BTreeSet<ChunkRef> = self.selection.chunks(&self.robot).into_iter().collect();
        let others = ChunkRef::all(&self.robot).filter(|at| !kept.contains(at));
        self.hidden = Arc::new(if self.hidden.is_empty() { others.collect() } else { BTreeSet::new() });
    }

    /// The middle of a submodel's geometry, or its pivot if it has none.
    pub(crate) fn part_centre(&self, part: SubmodelId) -> DVec3 {
        let bounds: Bounds = self.robot[part].points().collect();
        if bounds.is_empty() { self.robot[part].joint.pivot } else { bounds.centre() }
    }

    /// The box round the selection. `plane_of` gives each joint's cutting plane.
    pub fn selection_bounds(&self, plane_of: impl Fn(SubmodelId) -> Plane) -> Bounds {
        let robot = &self.robot;
        let points = self.selection.points(robot).into_iter();
        let handles = self.selection.iter().filter_map(|item| match item {
            Item::Plane(part) => Some(plane_of(part).project(self.part_centre(part))),
            Item::Gun(_, number) => Some(robot.guns[number].position),
            Item::Pivot(part) => Some(robot[part].joint.pivot),
            Item::Submodel(part) if robot[part].chunks.is_empty() => Some(robot[part].joint.pivot),
            _ => None,
        });
        points.flat_map(|(at, points)| points.into_iter().map(move |point| robot[at][point])).chain(handles).collect()
    }
}
