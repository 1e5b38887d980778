//! What is selected.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::model::{Chunk, ChunkId, MaterialId, PointId, Polygon, PolygonId, Robot, SubmodelId, Topology};

/// Where a chunk is in its robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkRef {
    /// The submodel that holds the chunk.
    pub part: SubmodelId,
    /// The chunk's index in that submodel.
    pub chunk: ChunkId,
}

impl ChunkRef {
    /// Every chunk of a robot.
    pub fn all(robot: &Robot) -> impl Iterator<Item = Self> + '_ {
        robot.chunks().map(|(part, chunk, _)| Self { part, chunk })
    }

    /// Every chunk of one submodel.
    pub fn within(robot: &Robot, part: SubmodelId) -> impl Iterator<Item = Self> + '_ {
        robot[part].numbered_chunks().map(move |(chunk, _)| Self { part, chunk })
    }
}

impl std::ops::Index<ChunkRef> for Robot {
    type Output = Arc<Chunk>;

    fn index(&self, at: ChunkRef) -> &Arc<Chunk> {
        &self[at.part].chunks[at.chunk.index()]
    }
}

/// What a click selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Points.
    Point,
    /// Edges.
    Edge,
    /// Polygons.
    Polygon,
    /// Whole chunks.
    #[default]
    Chunk,
    /// Whole submodels.
    Submodel,
}

impl Level {
    /// Its name, in the singular.
    pub(crate) fn noun(self) -> &'static str {
        ["point", "edge", "polygon", "chunk", "submodel"][self as usize]
    }

    /// Everything of this level in one chunk.
    pub(crate) fn items(self, robot: &Robot, at: ChunkRef) -> Vec<Item> {
        let chunk = &robot[at];
        match self {
            Self::Point => (0..chunk.points.len()).map(|point| Item::Point(at, PointId::at(point))).collect(),
            Self::Edge => Topology::of(chunk).edges.iter().map(|edge| Item::Edge(at, edge.ends)).collect(),
            Self::Polygon => chunk.numbered_polygons().map(|(id, _)| Item::Polygon(at, id)).collect(),
            Self::Chunk => vec![Item::Chunk(at)],
            Self::Submodel => vec![Item::Submodel(at.part)],
        }
    }
}

/// One thing that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    /// A point.
    Point(ChunkRef, PointId),
    /// An edge, its lower point first.
    Edge(ChunkRef, [PointId; 2]),
    /// A polygon.
    Polygon(ChunkRef, PolygonId),
    /// A chunk.
    Chunk(ChunkRef),
    /// A submodel.
    Submodel(SubmodelId),
    /// The cutting plane of a submodel's joint.
    Plane(SubmodelId),
    /// A submodel's pivot.
    Pivot(SubmodelId),
    /// A gun by its number, and the submodel that it is on.
    Gun(SubmodelId, usize),
}

impl Item {
    /// The edge between two points, given in either order.
    pub fn edge(at: ChunkRef, a: PointId, b: PointId) -> Self {
        Self::Edge(at, [a.min(b), a.max(b)])
    }

    /// The chunk that this item is, or is part of.
    pub fn chunk(self) -> Option<ChunkRef> {
        match self {
            Self::Point(at, _) | Self::Edge(at, _) | Self::Polygon(at, _) | Self::Chunk(at) => Some(at),
            _ => None,
        }
    }

    /// The submodel that this item is, or belongs to.
    pub fn part(self) -> SubmodelId {
        match self {
            Self::Point(at, _) | Self::Edge(at, _) | Self::Polygon(at, _) | Self::Chunk(at) => at.part,
            Self::Submodel(part) | Self::Plane(part) | Self::Pivot(part) | Self::Gun(part, _) => part,
        }
    }

    /// Its level. Planes, pivots and guns have none.
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Point(..) => Some(Level::Point),
            Self::Edge(..) => Some(Level::Edge),
            Self::Polygon(..) => Some(Level::Polygon),
            Self::Chunk(_) => Some(Level::Chunk),
            Self::Submodel(_) => Some(Level::Submodel),
            Self::Plane(_) | Self::Pivot(_) | Self::Gun(..) => None,
        }
    }

    /// The points of this item, given the chunk that it is in.
    pub fn points(self, chunk: &Chunk) -> SmallVec<[PointId; 4]> {
        match self {
            Self::Point(_, point) => smallvec![point],
            Self::Edge(_, ends) => SmallVec::from_slice(&ends),
            Self::Polygon(_, id) => chunk[id].points().collect(),
            _ => (0..chunk.points.len()).map(PointId::at).collect(),
        }
    }

    /// The same item after chunks and submodels were renumbered. None if it is gone.
    pub(super) fn renumbered(
        self,
        chunks: impl Fn(ChunkRef) -> Option<ChunkRef>,
        parts: impl Fn(SubmodelId) -> Option<SubmodelId>,
    ) -> Option<Self> {
        Some(match self {
            Self::Point(at, point) => Self::Point(chunks(at)?, point),
            Self::Edge(at, ends) => Self::Edge(chunks(at)?, ends),
            Self::Polygon(at, id) => Self::Polygon(chunks(at)?, id),
            Self::Chunk(at) => Self::Chunk(chunks(at)?),
            Self::Submodel(part) => Self::Submodel(parts(part)?),
            Self::Plane(part) => Self::Plane(parts(part)?),
            Self::Pivot(part) => Self::Pivot(parts(part)?),
            Self::Gun(part, number) => Self::Gun(parts(part)?, number),
        })
    }
}

/// A set of items. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection(Arc<BTreeSet<Item>>);

impl FromIterator<Item> for Selection {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Self(Arc::new(items.into_iter().collect()))
    }
}

impl Selection {
    /// The items, in order.
    pub fn iter(&self) -> impl Iterator<Item = Item> + '_ {
        self.0.iter().copied()
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `item` itself is selected.
    pub fn contains(&self, item: Item) -> bool {
        self.0.contains(&item)
    }

    /// The item, if there is exactly one.
    pub fn single(&self) -> Option<Item> {
        self.iter().next().filter(|_| self.len() == 1)
    }

    /// Whether it holds geometry, and not only a plane, a pivot or a gun.
    pub(crate) fn has_geometry(&self) -> bool {
        self.iter().next().is_some_and(|item| item.level().is_some())
    }

    /// The items in each chunk, with a submodel counting as its chunks.
    pub(crate) fn by_chunk(&self, robot: &Robot) -> BTreeMap<ChunkRef, Vec<Item>> {
        let mut groups: BTreeMap<ChunkRef, Vec<Item>> = BTreeMap::new();
        for item in self.iter() {
            match (item, item.chunk()) {
                (_, Some(at)) => groups.entry(at).or_default().push(item),
                (Item::Submodel(part), _) => {
                    groups.extend(ChunkRef::within(robot, part).map(|at| (at, vec![Item::Chunk(at)])));
                }
                _ => {}
            }
        }
        groups
    }

    /// The chunks that it touches.
    pub fn chunks(&self, robot: &Robot) -> Vec<ChunkRef> {
        self.by_chunk(robot).into_keys().collect()
    }

    /// The points of its items.
    pub fn points(&self, robot: &Robot) -> BTreeMap<ChunkRef, BTreeSet<PointId>> {
        let points = |at: ChunkRef, items: Vec<Item>| items.iter().flat_map(|item| item.points(&robot[at])).collect();
        self.by_chunk(robot).into_iter().map(|(at, items)| (at, points(at, items))).collect()
    }

    /// The selected edges and the edges of selected polygons. With points selected, the edges whose two ends are both
    /// selected.
    pub fn edges(&self, robot: &Robot) -> BTreeMap<ChunkRef, BTreeSet<[PointId; 2]>> {
        let edges = self.at_level(robot, Level::Edge).by_chunk(robot).into_iter();
        let ends = |item| if let Item::Edge(_, ends) = item { Some(ends) } else { None };
        edges.map(|(at, items)| (at, items.into_iter().filter_map(ends).collect())).collect()
    }

    /// The selected polygons. With points or edges selected, the polygons whose points are all selected.
    pub fn polygons(&self, robot: &Robot) -> BTreeMap<ChunkRef, BTreeSet<PolygonId>> {
        let polygons = self.at_level(robot, Level::Polygon).by_chunk(robot).into_iter();
        let id = |item| if let Item::Polygon(_, id) = item { Some(id) } else { None };
        polygons.map(|(at, items)| (at, items.into_iter().filter_map(id).collect())).collect()
    }

    /// The materials of its polygons, in order.
    pub fn materials(&self, robot: &Robot) -> Vec<MaterialId> {
        let mut is_used = vec![false; robot.materials.len()];
        let mut note = |face: &Polygon| is_used[face.material.index()] = true;
        if self.iter().all(|item| item.level() >= Some(Level::Chunk)) {
            self.chunks(robot).into_iter().flat_map(|at| &robot[at].polygons).for_each(note);
        } else {
            self.polygons(robot).iter().for_each(|(&at, ids)| ids.iter().for_each(|&id| note(&robot[at][id])));
        }
        (0..is_used.len()).filter(|&index| is_used[index]).map(MaterialId::at).collect()
    }

    /// The same geometry as items of another level. Smaller items are taken if the selection covers them, and larger
    /// ones if it touches them.
    pub(crate) fn at_level(&self, robot: &Robot, level: Level) -> Self {
        if self.iter().all(|item| item.level() == Some(level)) {
            return self.clone();
        }
        if level >= Level::Chunk || self.iter().all(|item| item.level() >= Some(Level::Chunk)) {
            return self.chunks(robot).into_iter().flat_map(|at| level.items(robot, at)).collect();
        }
        if level == Level::Edge && self.iter().all(|item| item.level() == Some(Level::Polygon)) {
            let polygons =
                self.polygons(robot).into_iter().flat_map(|(at, ids)| ids.into_iter().map(move |id| (at, id)));
            return polygons
                .flat_map(|(at, id)| robot[at][id].edges().map(move |(a, b)| Item::edge(at, a, b)))
                .collect();
        }
        let covered = |(at, points): (ChunkRef, BTreeSet<PointId>)| {
            let mut is_selected = vec![false; robot[at].points.len()];
            points.iter().for_each(|point| is_selected[point.index()] = true);
            let inside = move |item: &Item| item.points(&robot[at]).iter().all(|point| is_selected[point.index()]);
            level.items(robot, at).into_iter().filter(inside)
        };
        self.points(robot).into_iter().flat_map(covered).collect()
    }
}
