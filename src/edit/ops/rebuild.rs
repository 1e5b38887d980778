//! What operations that change a chunk's polygons have in common: a solid stays solid, and a convex one convex.

use glam::DVec3;

use super::selected::{not_too_many, or_refuse};
use crate::edit::{ChunkRef, Draft, Item, Outcome, Refusal, solid, symmetry};
use crate::geometry::polygon;
use crate::geometry::tolerance::FURTHEST;
use crate::model::{Chunk, PointId, PolygonId, Topology};

pub(super) const TORN: &str = "That would tear the chunk or turn it inside out.";

/// The refusal of a chunk that was solid `before`, and is not `after` an edit. It shows where the chunk would tear, or
/// else the polygons that would turn over.
pub(super) fn torn(before: &Chunk, after: &Chunk) -> Refusal {
    let at_flaws = Refusal::at_flaws(TORN, after);
    if !at_flaws.in_the_way.is_empty() || !solid::is_joined_alike(before, after) {
        return at_flaws;
    }
    let facing = |chunk: &Chunk, id: PolygonId| polygon::area_vector(&chunk.outline(&chunk[id]));
    let ids = before.numbered_polygons().map(|(id, _)| id);
    Refusal::at(TORN, before, ids.filter(|&id| facing(before, id).dot(facing(after, id)) <= 0.0))
}

/// Replaces each chunk with what `change` makes of it and its share of `work`, and selects the items that `change`
/// returns. A chunk that is kept convex becomes the hull of its new points, if need be.
pub(super) fn rebuild<T>(
    draft: &mut Draft,
    work: impl IntoIterator<Item = (ChunkRef, T)>,
    change: impl Fn(ChunkRef, &Chunk, T) -> Outcome<(Chunk, Vec<Item>)>,
) -> Outcome {
    let slack = draft.tolerance.flat;
    let mut selected = Vec::new();
    for (at, work) in work {
        let before = draft.robot[at].clone();
        not_too_many(before.polygons.len(), "polygons")?;
        let (after, new_items) = change(at, &before, work)?;
        if !after.points.iter().all(|point| point.abs().cmplt(DVec3::splat(FURTHEST)).all()) {
            return Err(TORN.into());
        }
        draft.select([]);
        let legal = solid::legalised(&after, &solid::own_tolerance(&after));
        draft.replace(at, after);
        draft.selection = new_items.into_iter().collect();
        legal.into_iter().for_each(|legal| draft.replace(at, legal));
        // Symmetric points can be joined by edges that are not symmetric, which would make the two sides differ.
        if symmetry::images(draft, &before).is_some() && symmetry::images(draft, &draft.robot[at]).is_none() {
            draft.replace(at, solid::symmetrised(&draft.robot[at], draft.chosen_side.unwrap_or(1.0)));
        }
        let after = draft.robot[at].clone();
        let [old, new] = [&before, &after].map(|chunk| Topology::of(chunk));
        if solid::is_solid(&before, &old) {
            if !solid::is_solid(&after, &new) {
                return Err(torn(&before, &after));
            }
            if draft.rules.keep_convex
                && solid::is_convex(&before, &old, slack)
                && !solid::is_convex(&after, &new, slack)
            {
                draft.replace(at, solid::wrapped(&after).ok_or_else(|| solid::not_convex(&after))?);
            }
        }
        let legal = draft.robot[at].clone();
        draft.legal.push(legal);
        selected.extend(draft.selection.iter());
    }
    draft.select(selected);
    Ok(())
}

/// Makes one chunk of these, in which the same things are selected.
pub(super) fn merge(draft: &mut Draft, chunks: Vec<ChunkRef>) -> Outcome<ChunkRef> {
    if let [only] = chunks[..] {
        return Ok(only);
    }
    let chunks = in_one_submodel(symmetry::as_one(draft, chunks))?;
    let groups = draft.selection.by_chunk(&draft.robot);
    let mut whole = Chunk::default();
    let mut items = Vec::new();
    draft.select([]);
    let merged = draft.add(chunks[0].part, Chunk::default());
    for at in chunks {
        let mut chunk = Chunk::clone(&draft.robot[at]);
        let first_point = whole.points.len();
        let shifted = |point: PointId| PointId::at(first_point + point.index());
        items.extend(groups.get(&at).into_iter().flatten().map(|&item| match item {
            Item::Point(_, point) => Item::Point(merged, shifted(point)),
            Item::Edge(_, ends) => Item::Edge(merged, ends.map(shifted)),
            Item::Polygon(_, id) => Item::Polygon(merged, PolygonId::at(whole.polygons.len() + id.index())),
            _ => Item::Chunk(merged),
        }));
        chunk.polygons.iter_mut().flat_map(|face| &mut face.corners).for_each(|it| it.point = shifted(it.point));
        whole.points.extend(chunk.points);
        whole.polygons.extend(chunk.polygons);
        draft.remove(at);
    }
    draft.replace(merged, whole);
    draft.select(items);
    Ok(merged)
}

/// Returns these chunks, or refuses if there are none or they lie in several submodels.
pub(super) fn in_one_submodel(chunks: Vec<ChunkRef>) -> Outcome<Vec<ChunkRef>> {
    if chunks.iter().any(|at| at.part != chunks[0].part) {
        return Err("Submodels never share points. Move these chunks into one submodel first.".into());
    }
    or_refuse(chunks, "chunks")
}
