//! Makes the other side follow an edit.

use super::own_paint::OwnPaint;
use super::twins::{Pairing, opposite_part, twin};
use crate::edit::solid::{FLIP, counterparts, is_joined_alike, mirrored};
use crate::edit::{ChunkRef, Draft, Item, Level, State};
use crate::model::{Chunk, Robot, Submodel, SubmodelId};

/// Makes each changed chunk's twin follow it, and gives each new chunk a twin.
pub(crate) fn restore(before: &State, draft: &mut Draft) {
    let slack = draft.tolerance.flat;
    let old = &before.robot;
    let added = std::mem::take(&mut draft.added);
    let changed: Vec<ChunkRef> = ChunkRef::all(old).filter(|&at| old[at] != draft.robot[at]).collect();
    let pieces = |source| added.iter().filter(move |pair| *pair.1 == Some(source)).map(|pair| *pair.0);
    let mut sources: Vec<ChunkRef> = changed.iter().copied().chain(added.values().flatten().copied()).collect();
    sources.sort();
    sources.dedup();
    let mut single: Vec<ChunkRef> = added.iter().filter(|pair| pair.1.is_none()).map(|pair| *pair.0).collect();
    let mut crossed = Vec::new();
    for &at in &sources {
        let is_moved =
            before.level >= Level::Chunk && pieces(at).next().is_none() && is_joined_alike(&old[at], &draft.robot[at]);
        if counterparts(&old[at], &old[at], slack).is_some() {
            // A symmetric chunk that was moved off the middle as a whole gets a twin.
            single.extend(is_moved.then_some(at));
        } else {
            let Pairing { twin, unpaired } = Pairing::of(old, at, slack);
            // A copy that shared another chunk's twin now needs one of its own, and so do its pieces.
            single.extend(unpaired.into_iter().flat_map(|copy| std::iter::once(copy).chain(pieces(copy))));
            let Some(other) = twin else { continue };
            if sources.contains(&other) && (middle(&old[at]), at) < (middle(&old[other]), other) {
                continue;
            }
            let stale: Vec<ChunkRef> = pieces(other).collect();
            stale.into_iter().for_each(|piece| draft.remove(piece));
            let mut images: Vec<Chunk> =
                std::iter::once(at).chain(pieces(at)).map(|piece| mirrored(&draft.robot[piece])).collect();
            // An edit that changes no shape is about paint, which the twin is then meant to take.
            let is_reshaped = images.len() > 1
                || old[at].points != draft.robot[at].points
                || !is_joined_alike(&old[at], &draft.robot[at]);
            if let Some(own_paint) = is_reshaped.then(|| OwnPaint::of(&old[at], &old[other], slack)).flatten() {
                images.iter_mut().for_each(|image| own_paint.restore(image));
            }
            follow(draft, at, other, images);
            crossed.extend((middle(&old[at]) * middle(&draft.robot[at]) < 0.0).then_some([at, other]));
        }
    }
    follow_pivots(old, &mut draft.state.robot, slack);
    for at in single {
        if !draft.robot[at].points.is_empty() && twin(&draft.robot, &draft.robot[at], slack).is_none() {
            // A shape added to the left arm has its twin in the right arm.
            let opposite = (at.part.index() < old.submodels.len()).then(|| opposite_part(before, at.part)).flatten();
            crossed.push([at, draft.add(opposite.unwrap_or(at.part), mirrored(&draft.robot[at]))]);
        }
    }
    if before.level != Level::Submodel {
        crossed.into_iter().for_each(|pair| keep_to_own_side(before, draft, pair));
    }
}

fn middle(chunk: &Chunk) -> f64 {
    chunk.bounds().centre().x
}

/// Swaps twins between a pair of limbs, if each has come to lie on the side of the other's limb.
fn keep_to_own_side(before: &State, draft: &mut Draft, [a, b]: [ChunkRef; 2]) {
    if a.part == b.part
        || (before.part_centre(a.part).x - before.part_centre(b.part).x) * middle(&draft.robot[a]) >= 0.0
    {
        return;
    }
    let first = draft.robot[a].clone();
    let second = std::mem::replace(&mut draft.robot[b.part].chunks[b.chunk.index()], first);
    draft.robot[a.part].chunks[a.chunk.index()] = second;
    draft.renumber(
        |at| {
            Some(if at == a {
                b
            } else if at == b {
                a
            } else {
                at
            })
        },
        Some,
    );
    let home = draft.selection.iter().next().map(Item::part);
    draft.active = home.unwrap_or(draft.active);
}

/// When a pivot has moved, moves the pivot that was its mirror image to match.
fn follow_pivots(old: &Robot, new: &mut Robot, slack: f64) {
    for (id, part) in old.numbered_submodels() {
        let from = part.joint.pivot;
        let to = new[id].joint.pivot;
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
