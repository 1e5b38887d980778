//! Finds the chunks and submodels that are mirror images of each other.

use crate::edit::solid::{FLIP, counterparts};
use crate::edit::{ChunkRef, Draft, State};
use crate::geometry::tolerance::TWIN_SHARE;
use crate::model::{Chunk, PointId, Robot, SubmodelId};

/// The chunk that mirrors this one.
pub(crate) fn twin(robot: &Robot, chunk: &Chunk, slack: f64) -> Option<ChunkRef> {
    mirror_images(robot, chunk, slack).next()
}

fn mirror_images(robot: &Robot, chunk: &Chunk, slack: f64) -> impl Iterator<Item = ChunkRef> {
    ChunkRef::all(robot).filter(move |&at| counterparts(chunk, &robot[at], slack).is_some())
}

/// A chunk's own twin. Where copies lie in one place, the first on one side is paired with the first on the other, and
/// so on.
#[derive(Default)]
pub(super) struct Pairing {
    pub twin: Option<ChunkRef>,
    /// The copies that are left over on either side, which may include the chunk itself.
    pub unpaired: Vec<ChunkRef>,
}

impl Pairing {
    pub fn of(robot: &Robot, at: ChunkRef, slack: f64) -> Self {
        let images = Vec::from_iter(mirror_images(robot, &robot[at], slack));
        let Some(&first_image) = images.first() else { return Self::default() };
        let copies = Vec::from_iter(mirror_images(robot, &robot[first_image], slack));
        let pairs = images.len().min(copies.len());
        Self {
            twin: copies.iter().zip(&images).find(|(copy, _)| **copy == at).map(|(_, &image)| image),
            unpaired: [&copies[pairs..], &images[pairs..]].concat(),
        }
    }
}

/// Under symmetry, the mirror image of each point of a chunk that mirrors itself.
pub fn images(draft: &Draft, chunk: &Chunk) -> Option<Vec<PointId>> {
    draft.rules.symmetry.then(|| counterparts(chunk, chunk, draft.tolerance.flat)).flatten()
}

/// Under symmetry, the chunk that mirrors this one, which may be itself.
pub(crate) fn twin_chunk(draft: &Draft, at: ChunkRef) -> Option<ChunkRef> {
    let other = || draft.rules.symmetry.then(|| twin(&draft.robot, &draft.robot[at], draft.tolerance.flat)).flatten();
    images(draft, &draft.robot[at]).map(|_| at).or_else(other)
}

/// These chunks and, under symmetry, their twins, in order.
pub(crate) fn with_twins(draft: &Draft, chunks: &[ChunkRef]) -> Vec<ChunkRef> {
    let mut all: Vec<ChunkRef> = chunks.iter().flat_map(|&at| [Some(at), twin_chunk(draft, at)]).flatten().collect();
    all.sort();
    all.dedup();
    all
}

/// The chunks to use in an operation that merges these into one. If they reach across the middle, their twins are
/// included. If none of them has a twin, the result gets none either.
pub(crate) fn as_one(draft: &mut Draft, chunks: Vec<ChunkRef>) -> Vec<ChunkRef> {
    let twins: Vec<ChunkRef> = chunks.iter().filter_map(|&at| twin_chunk(draft, at)).collect();
    draft.rules.symmetry &= !twins.is_empty();
    if twins.iter().any(|twin| chunks.contains(twin)) { with_twins(draft, &chunks) } else { chunks }
}

/// The submodel that mirrors this one across X = 0: its partner on the other side, or itself if it is in the middle.
pub(crate) fn twin_of(state: &State, part: SubmodelId) -> Option<SubmodelId> {
    let skeleton = state.robot.skeleton();
    let pivot = skeleton[part].pivot * FLIP;
    let centre = state.part_centre(part) * FLIP;
    let misfit = |id: SubmodelId| (id, pivot.distance(skeleton[id].pivot) + centre.distance(state.part_centre(id)));
    let peers = skeleton.ids().filter(|&id| skeleton.level(id) == skeleton.level(part));
    let (twin, misfit) =
        peers.map(misfit).min_by(|a, b| a.1.total_cmp(&b.1).then((b.0 == part).cmp(&(a.0 == part))))?;
    (misfit <= state.robot.radius() * TWIN_SHARE).then_some(twin)
}

/// The other submodel of a pair: the one that holds the twins of this one's chunks, or else its mirror image.
pub(crate) fn opposite_part(state: &State, part: SubmodelId) -> Option<SubmodelId> {
    let robot = &state.robot;
    let slack = state.robot.tolerance().flat;
    robot[part].joint.parent?;
    let mut homes = robot[part].chunks.iter().filter_map(|chunk| twin(robot, chunk, slack)).map(|at| at.part);
    let is_peer = |home: &SubmodelId| *home != part && robot.skeleton().level(*home) == robot.skeleton().level(part);
    homes.find(is_peer).or_else(|| twin_of(state, part).filter(is_peer))
}
