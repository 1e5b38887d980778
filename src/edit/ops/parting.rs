//! Making a new submodel of the selection.

use super::{add_submodel, fill_holes, separate};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome};
use crate::model::Topology;

/// Moves the selection into a new child of its submodel. Selected polygons part from their chunk, and where that was
/// sealed, both sides of the cut get a cap.
pub fn new_submodel(draft: &mut Draft) -> Outcome {
    let polygons = draft.selection.polygons(&draft.robot);
    let is_partial = polygons.iter().any(|(&at, ids)| ids.len() < draft.robot[at].polygons.len());
    if draft.level == Level::Polygon && is_partial {
        // This is an edit of its own, so that the twins have followed before they get their submodel.
        draft.state = Draft::run(draft, &draft.rules, part_polygons)?;
    }
    let chunks = if draft.level == Level::Submodel { Vec::new() } else { draft.selection.chunks(&draft.robot) };
    let is_in_active = chunks.iter().any(|at| at.part == draft.active);
    let parent = chunks.first().filter(|_| !is_in_active).map_or(draft.active, |at| at.part);
    add_submodel(draft, parent, &chunks)
}

fn part_polygons(draft: &mut Draft) -> Outcome {
    let polygons = draft.selection.polygons(&draft.robot);
    let is_whole = |at: &ChunkRef| polygons[at].len() == draft.robot[*at].polygons.len();
    let (whole, cut): (Vec<ChunkRef>, Vec<ChunkRef>) = polygons.keys().copied().partition(is_whole);
    let were_sealed = cut.iter().all(|&at| Topology::of(&draft.robot[at]).is_sealed());
    separate(draft)?;
    let taken = draft.selection.chunks(&draft.robot);
    if were_sealed {
        draft.select(cut.iter().chain(&taken).copied().map(Item::Chunk));
        // Polygons that were a whole shell of their chunk leave no hole.
        _ = fill_holes(draft);
    }
    draft.select(taken.into_iter().chain(whole).map(Item::Chunk));
    Ok(())
}
