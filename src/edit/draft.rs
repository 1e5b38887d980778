//! A copy of the document that one operation changes, and the rules that the result is held to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;

use super::solid;
use super::{ChunkRef, Item, Level, State};
use crate::geometry::Plane;
use crate::geometry::tolerance::Tolerance;
use crate::mesh::PointFinder;
use crate::model::{Chunk, ChunkId, Look, Material, MaterialId, PointId, Shape, SubmodelId, Texture, Topology};
use crate::report::Problem;

/// The rules that every edit must keep, besides leaving only legal polygons.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// A convex chunk stays sealed and convex when its points move.
    pub keep_convex: bool,
    /// What is done on one side of X = 0 is done on the other.
    pub symmetry: bool,
    /// A polygon that changes its shape shows more or less of its texture, instead of stretching it.
    pub texture_lock: bool,
    /// The planes that the compiler last chose, from which a plane starts when it is first moved.
    pub chosen_planes: BTreeMap<SubmodelId, Plane>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { keep_convex: true, symmetry: false, texture_lock: false, chosen_planes: BTreeMap::new() }
    }
}

impl Rules {
    /// A joint's cutting plane: pinned, or as last compiled, or else halfway to the parent.
    pub fn plane(&self, state: &State, part: SubmodelId) -> Plane {
        state.robot[part].pinned_plane.or(self.chosen_planes.get(&part).copied()).unwrap_or_else(|| {
            let [own, parent] = [part, state.robot[part].joint.parent.unwrap_or(part)].map(|id| state.part_centre(id));
            Plane::new((parent - own).normalize_or(DVec3::X), own.midpoint(parent))
        })
    }
}

/// A [`State`] being changed. Chunks keep their numbers until the operation is over: one that is deleted is only
/// emptied, and new ones go at the end.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The robot and its selection.
    pub state: State,
    /// The rules for this operation, which may turn one of them off for itself.
    pub rules: Rules,
    /// The tolerances of the robot as it was before the operation.
    pub tolerance: Tolerance,
    /// Notes for the user, such as how far the operation moved the surface.
    pub notes: Vec<Problem>,
    /// Whether the result is only shown while a tool follows the pointer. A solid is then not split into convex pieces,
    /// which is slow and does not change its look.
    pub(super) is_rough: bool,
    /// Each new chunk, and the chunk that it is a piece of.
    pub(super) added: BTreeMap<ChunkRef, Option<ChunkRef>>,
    /// Chunks that the operation has made legal itself.
    pub(super) legal: Vec<Arc<Chunk>>,
    /// The sign of X on the side that the user selected. It is set when symmetry adds the other side to the selection.
    pub(super) chosen_side: Option<f64>,
}

impl std::ops::Deref for Draft {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl std::ops::DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl Draft {
    /// Whether a chunk is convex, concave or open.
    pub fn shape(&self, chunk: &Chunk) -> Shape {
        Topology::of(chunk).shape(chunk, self.tolerance.flat)
    }

    /// Whether the rules keep this chunk convex.
    pub(crate) fn keeps_convex(&self, chunk: &Chunk) -> bool {
        self.rules.keep_convex && solid::is_convex(chunk, &Topology::of(chunk), self.tolerance.flat)
    }

    /// A chunk, to be changed in a way that keeps the numbers of its points and polygons.
    pub(crate) fn chunk_mut(&mut self, at: ChunkRef) -> &mut Chunk {
        Arc::make_mut(&mut self.state.robot[at.part].chunks[at.chunk.index()])
    }

    /// Adds a chunk.
    pub fn add(&mut self, part: SubmodelId, chunk: Chunk) -> ChunkRef {
        let at = ChunkRef { part, chunk: ChunkId::at(self.robot[part].chunks.len()) };
        self.robot[part].chunks.push(Arc::new(chunk));
        self.added.insert(at, None);
        at
    }

    /// Adds a chunk that came out of `source`, beside it.
    pub(crate) fn add_piece(&mut self, source: ChunkRef, chunk: Chunk) -> ChunkRef {
        let at = self.add(source.part, chunk);
        // A piece of a chunk that this operation added has the same source as that chunk.
        self.added.insert(at, self.added.get(&source).copied().unwrap_or(Some(source)));
        at
    }

    /// Deletes a chunk.
    pub fn remove(&mut self, at: ChunkRef) {
        self.replace(at, Chunk::default());
    }

    /// Replaces a chunk. Whatever was selected in the old chunk is found in the new one by its position.
    pub fn replace(&mut self, at: ChunkRef, chunk: Chunk) {
        let old = std::mem::replace(&mut self.state.robot[at.part].chunks[at.chunk.index()], Arc::new(chunk));
        let is_inside = |item: &Item| item.chunk() == Some(at) && item.level() < Some(Level::Chunk);
        if *old != *self.robot[at] && self.selection.iter().any(|item| is_inside(&item)) {
            let (inside, others): (Vec<Item>, Vec<Item>) = self.selection.iter().partition(is_inside);
            let finder = PointFinder::new(&self.robot[at].points, self.tolerance.weld);
            let found = found_again(&inside, &old, &self.robot[at], |point| finder.find(old[point]));
            self.selection = others.into_iter().chain(found).collect();
        }
    }

    /// Replaces a chunk with any number of pieces, and returns where they are.
    pub(crate) fn replace_with_pieces(&mut self, at: ChunkRef, pieces: Vec<Chunk>) -> Vec<ChunkRef> {
        let mut pieces = pieces.into_iter();
        self.replace(at, pieces.next().unwrap_or_default());
        std::iter::once(at).chain(pieces.map(|piece| self.add_piece(at, piece))).collect()
    }

    /// The material for new shapes: the one that most polygons have. It is made if the robot has none.
    pub(crate) fn usual_material(&mut self) -> MaterialId {
        if self.robot.materials.is_empty() {
            let look = Look::Texture(Texture::default());
            self.robot.materials.push(Material { name: "Hull".into(), look, emissive: false });
        }
        let mut uses = vec![0; self.robot.materials.len()];
        self.robot.chunks().flat_map(|(.., chunk)| &chunk.polygons).for_each(|face| uses[face.material.index()] += 1);
        MaterialId::at((0..uses.len()).rev().max_by_key(|&material| uses[material]).unwrap_or(0))
    }

    /// Updates the selection and the hidden chunks after the robot's chunks and submodels were renumbered.
    pub(super) fn renumber(
        &mut self,
        chunks: impl Fn(ChunkRef) -> Option<ChunkRef>,
        parts: impl Fn(SubmodelId) -> Option<SubmodelId>,
    ) {
        self.selection = self.selection.iter().filter_map(|item| item.renumbered(&chunks, &parts)).collect();
        self.hidden = Arc::new(self.hidden.iter().filter_map(|&at| chunks(at)).collect());
        self.active = parts(self.active).unwrap_or(SubmodelId::ROOT);
    }
}

/// The items of the chunk `new` that correspond to `items` of `old`, given what became of each point. Two polygons
/// correspond if they have three points in common, so a polygon is followed through splitting and joining.
pub(super) fn found_again(
    items: &[Item],
    old: &Chunk,
    new: &Chunk,
    successor: impl Fn(PointId) -> Option<PointId>,
) -> Vec<Item> {
    let mut around = vec![Vec::new(); new.points.len()];
    for (id, face) in new.numbered_polygons() {
        face.points().for_each(|point| around[point.index()].push(id));
    }
    let mut found = Vec::new();
    for &item in items {
        let points: BTreeSet<PointId> = item.points(old).into_iter().filter_map(&successor).collect();
        let mut near = points.iter().flat_map(|point| &around[point.index()]).copied();
        match (item, points.first(), points.last()) {
            (Item::Point(at, _), Some(&point), _) => found.push(Item::Point(at, point)),
            (Item::Edge(at, _), Some(&a), Some(&b)) => {
                let exists = near.any(|id| new[id].edges().any(|edge| edge == (a, b) || edge == (b, a)));
                found.extend(exists.then_some(Item::Edge(at, [a, b])));
            }
            (Item::Polygon(at, _), ..) => {
                let alike = near.filter(|&id| new[id].points().filter(|point| points.contains(point)).count() >= 3);
                found.extend(alike.map(|id| Item::Polygon(at, id)));
            }
            _ => {}
        }
    }
    found
}
