//! Live symmetry across X = 0.
//!
//! Nothing is stored. Two chunks that mirror each other are twins, and after each edit the one follows the other. A
//! chunk that mirrors itself is kept so by the operations, which widen the selection to its mirror image.

use glam::{DAffine3, DVec3, dvec3};

use super::draft::found_again;
use super::solid::{self, PointFinder};
use super::{ChunkRef, Draft, Item, Level, State};
use crate::model::{Chunk, PointId, Robot, Submodel, SubmodelId};

pub(super) const FLIP: DVec3 = dvec3(-1.0, 1.0, 1.0);

/// For each point of `chunk`, its mirror image in `other`, if the two mirror each other.
pub(super) fn counterparts(chunk: &Chunk, other: &Chunk, slack: f64) -> Option<Vec<PointId>> {
    let may_match = chunk.points.len() == other.points.len()
        && (chunk.bounds().centre() * FLIP).distance(other.bounds().centre()) <= 2.0 * slack;
    let finder = may_match.then(|| PointFinder::new(&other.points, slack))?;
    chunk.points.iter().map(|&point| finder.find(point * FLIP)).collect()
}

fn twin(robot: &Robot, chunk: &Chunk, slack: f64) -> Option<ChunkRef> {
    ChunkRef::all(robot).find(|&at| counterparts(chunk, &robot[at], slack).is_some())
}

fn mirrored(chunk: &Chunk) -> Chunk {
    solid::transformed(chunk, &DAffine3::from_scale(FLIP))
}

/// Under symmetry, adds the mirror image of what is selected in each chunk that mirrors itself.
pub(super) fn widen_selection(draft: &mut Draft) {
    if !draft.rules.symmetry || draft.level >= Level::Chunk {
        return;
    }
    let mut images = Vec::new();
    for (at, items) in draft.selection.by_chunk(&draft.robot) {
        let chunk = &draft.robot[at];
        if let Some(image) = counterparts(chunk, chunk, draft.tolerance.flat) {
            images.extend(found_again(&items, chunk, chunk, |point| Some(image[point.index()])));
        }
    }
    draft.selection = draft.selection.iter().chain(images).collect();
}

/// Makes each changed chunk's twin follow it, and gives each new chunk a twin.
pub(super) fn restore(before: &State, draft: &mut Draft) {
    let (slack, old) = (draft.tolerance.flat, &before.robot);
    let added = std::mem::take(&mut draft.added);
    let changed: Vec<ChunkRef> = ChunkRef::all(old).filter(|&at| old[at] != draft.robot[at]).collect();
    let pieces = |source| added.iter().filter(move |pair| *pair.1 == Some(source)).map(|pair| *pair.0);
    let mut sources: Vec<ChunkRef> = changed.iter().copied().chain(added.values().flatten().copied()).collect();
    sources.sort();
    sources.dedup();
    let mut single: Vec<ChunkRef> = added.iter().filter(|pair| pair.1.is_none()).map(|pair| *pair.0).collect();
    for &at in &sources {
        if counterparts(&old[at], &old[at], slack).is_some() {
            // Moved off the middle as a whole, it becomes a pair.
            let is_moved = before.level >= Level::Chunk && old[at].polygons == draft.robot[at].polygons;
            single.extend(is_moved.then_some(at));
        } else if let Some(other) = twin(old, &old[at], slack) {
            if sources.contains(&other) && (old[at].bounds().centre().x, at) < (old[other].bounds().centre().x, other) {
                continue;
            }
            let stale: Vec<ChunkRef> = pieces(other).collect();
            stale.into_iter().for_each(|piece| draft.remove(piece));
            let images = std::iter::once(at).chain(pieces(at)).map(|piece| mirrored(&draft.robot[piece])).collect();
            follow(draft, at, other, images);
        }
    }
    follow_pivots(old, &mut draft.state.robot, slack);
    for at in single {
        if !draft.robot[at].points.is_empty() && twin(&draft.robot, &draft.robot[at], slack).is_none() {
            // A shape added to the left arm has its twin in the right arm.
            let siblings = old.submodels.get(at.part.index()).into_iter().flat_map(|part| &part.chunks);
            let home = siblings.filter_map(|chunk| twin(old, chunk, slack)).next().map_or(at.part, |it| it.part);
            draft.add(home, mirrored(&draft.robot[at]));
        }
    }
}

/// A pivot that mirrored one which has moved follows it.
fn follow_pivots(old: &Robot, new: &mut Robot, slack: f64) {
    for (id, part) in old.numbered_submodels() {
        let (from, to) = (part.joint.pivot, new[id].joint.pivot);
        let is_image = |&(other, it): &(SubmodelId, &Submodel)| {
            other != id && it.joint.pivot.distance(from * FLIP) <= slack && it.joint.pivot == new[other].joint.pivot
        };
        if from != to
            && from.x.abs() > slack
            && let Some((other, _)) = old.numbered_submodels().find(is_image)
        {
            new[other].joint.pivot = to * FLIP;
        }
    }
}

fn follow(draft: &mut Draft, leader: ChunkRef, follower: ChunkRef, images: Vec<Chunk>) {
    let was_selected = draft.selection.iter().any(|item| item.chunk() == Some(follower));
    draft.replace_with_pieces(follower, images);
    if was_selected {
        // A mirror image has the same numbers for its points and polygons.
        let copy = |item: Item| item.renumbered(|at| (at == leader).then_some(follower), |_| None);
        let others = draft.selection.iter().filter(|item| item.chunk() != Some(follower));
        draft.selection = others.chain(draft.selection.iter().filter_map(copy)).collect();
    }
}
