//! Operations that make several chunks one, or one several.

use super::rebuild::{TORN, in_one_submodel, merge};
use super::selected::{chosen_polygons, not_too_many, or_refuse};
use crate::edit::solid::{self, Boolean};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal, symmetry};
use crate::mesh;
use crate::model::{Chunk, Topology};
use crate::report::Progress;

fn is_solid(chunk: &Chunk) -> bool {
    solid::is_solid(chunk, &Topology::of(chunk))
}

fn check_solids(draft: &Draft, chunks: &[ChunkRef]) -> Outcome {
    not_too_many(chunks.iter().map(|&at| draft.robot[at].polygons.len()).sum(), "polygons")?;
    let reason = "This needs sealed chunks that face outward. Fill the holes, or recalculate outside, first.";
    let flawed = chunks.iter().map(|&at| &draft.robot[at]).find(|chunk| !is_solid(chunk));
    flawed.map_or(Ok(()), |chunk| Err(Refusal::at_flaws(reason, chunk)))
}

/// The chunks that a new solid becomes: its shells or, under Keep convex, convex pieces.
pub(super) fn pieces(draft: &Draft, whole: &Chunk, is_symmetric: bool, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let is_lopsided = is_symmetric && symmetry::images(draft, whole).is_none();
    let even = is_lopsided.then(|| solid::symmetrised(whole, 1.0)).filter(is_solid);
    let whole = even.as_ref().unwrap_or(whole);
    let shells = mesh::shells(whole);
    if let Some(hollow) = shells.iter().find(|shell| shell.volume() < 0.0) {
        let reason = "That would leave a hollow that nobody can see. Let the cut reach the surface.";
        return Err(Refusal::at(reason, hollow, hollow.numbered_polygons().map(|(id, _)| id)));
    }
    let pieces =
        match draft.rules.keep_convex && !draft.is_rough && !shells.iter().all(|shell| draft.keeps_convex(shell)) {
            true => solid::convex_pieces(whole, is_symmetric, &draft.robot.materials, progress)?,
            false => shells,
        };
    let legal = |piece: Chunk| solid::legalised(&piece, &solid::own_tolerance(&piece)).unwrap_or(piece);
    let pieces: Vec<Chunk> = pieces.into_iter().map(legal).collect();
    match pieces.iter().find(|piece| !is_solid(piece)) {
        Some(piece) => Err(Refusal::at_flaws(TORN, piece)),
        None => Ok(pieces),
    }
}

/// Cuts the selected chunks out of every shown, sealed chunk that they pass into. They are deleted, unless `keep`.
pub fn subtract(draft: &mut Draft, keep: bool, progress: &Progress) -> Outcome {
    let cutters =
        symmetry::with_twins(draft, &or_refuse(draft.selection.chunks(&draft.robot), "the chunk to cut with")?);
    check_solids(draft, &cutters)?;
    let is_near =
        |at: ChunkRef| cutters.iter().any(|&it| draft.robot[it].bounds().meets(&draft.robot[at].bounds(), 0.0));
    let targets = draft.shown().filter(|&at| !cutters.contains(&at) && is_near(at) && is_solid(&draft.robot[at]));
    let targets: Vec<ChunkRef> = targets.collect();
    let mut results = Vec::new();
    for (done, &at) in targets.iter().enumerate() {
        progress.report("Subtracting", done as f32 / targets.len() as f32)?;
        not_too_many(draft.robot[at].polygons.len(), "polygons")?;
        let mut left: Option<Chunk> = None;
        for &cutter in &cutters {
            let whole = left.as_ref().unwrap_or(&draft.robot[at]);
            if !whole.polygons.is_empty() {
                left =
                    solid::combined(whole, &draft.robot[cutter], Boolean::Subtract, &draft.robot.materials)?.or(left);
            }
        }
        if let Some(left) = left {
            let pieces = pieces(draft, &left, symmetry::images(draft, &draft.robot[at]).is_some(), progress)?;
            results.extend(draft.replace_with_pieces(at, pieces));
        }
    }
    if results.is_empty() {
        return Err("The selection passes into no other sealed chunk. Move it to where the cut should be.".into());
    }
    if !keep {
        cutters.into_iter().for_each(|at| draft.remove(at));
        draft.select(results.into_iter().map(Item::Chunk));
    }
    Ok(())
}

/// Replaces the selected chunks with the space that any of them fills.
pub fn union(draft: &mut Draft, progress: &Progress) -> Outcome {
    let chunks = several(draft)?;
    let chunks = symmetry::as_one(draft, chunks);
    combine(draft, chunks, Boolean::Union, progress)
}

/// Replaces the selected chunks with the space that all of them fill.
pub fn intersect(draft: &mut Draft, progress: &Progress) -> Outcome {
    let chunks = several(draft)?;
    draft.rules.symmetry &= chunks.iter().any(|&at| symmetry::twin_chunk(draft, at).is_some());
    combine(draft, chunks, Boolean::Intersect, progress)
}

fn several(draft: &Draft) -> Outcome<Vec<ChunkRef>> {
    Some(draft.selection.chunks(&draft.robot))
        .filter(|it| it.len() > 1)
        .ok_or("Select two or more chunks first.".into())
}

fn combine(draft: &mut Draft, chunks: Vec<ChunkRef>, kind: Boolean, progress: &Progress) -> Outcome {
    let chunks = in_one_submodel(chunks)?;
    check_solids(draft, &chunks)?;
    let mut whole = Chunk::clone(&draft.robot[chunks[0]]);
    for (done, &at) in chunks.iter().enumerate().skip(1) {
        progress.report("Combining", done as f32 / chunks.len() as f32)?;
        whole = solid::combined(&whole, &draft.robot[at], kind, &draft.robot.materials)?.unwrap_or_default();
        if whole.polygons.is_empty() {
            return Err("These chunks share no space.".into());
        }
    }
    let is_symmetric = chunks.iter().all(|&at| symmetry::twin_chunk(draft, at).is_some_and(|it| chunks.contains(&it)));
    let pieces = pieces(draft, &whole, is_symmetric, progress)?;
    chunks.iter().for_each(|&at| draft.remove(at));
    let added: Vec<Item> = pieces.into_iter().map(|piece| Item::Chunk(draft.add(chunks[0].part, piece))).collect();
    draft.select(added);
    Ok(())
}

/// Makes one chunk of the selected ones, and changes no polygon.
pub fn join(draft: &mut Draft) -> Outcome {
    merge(draft, several(draft)?).map(|_| ())
}

/// Makes chunks of their own of the selected polygons, or of the loose parts of the selected chunks.
pub fn separate(draft: &mut Draft) -> Outcome {
    let is_whole = draft.level >= Level::Chunk;
    let mut results = Vec::new();
    let polygons = chosen_polygons(draft)?;
    draft.select([]);
    for (at, chosen) in polygons {
        let chunk = draft.robot[at].clone();
        let part = |is_chosen: bool| {
            let faces = chunk.numbered_polygons().filter(|(id, _)| chosen.contains(id) == is_chosen);
            mesh::subset(&chunk.points, faces.map(|(_, face)| face.clone()).collect())
        };
        let mut left = part(false);
        let mut taken = mesh::shells(&part(true));
        if left.polygons.is_empty() {
            left = taken.remove(0);
            results.extend((!taken.is_empty()).then_some(at));
        }
        if !taken.is_empty() {
            left.points.extend(solid::loose_points(&chunk));
            draft.replace(at, left);
            results.extend(taken.into_iter().map(|piece| draft.add_piece(at, piece)));
        }
    }
    if results.is_empty() {
        let reason = if is_whole { "Each selected chunk is one piece." } else { "That is the whole chunk." };
        return Err(Refusal::from(format!("{reason} Select the polygons to take off.")));
    }
    draft.select(results.into_iter().map(Item::Chunk));
    Ok(())
}
