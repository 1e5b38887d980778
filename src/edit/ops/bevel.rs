//! Bevels.

use std::collections::{BTreeMap, BTreeSet};

use super::rebuild::{TORN, rebuild};
use super::selected::{not_too_dense, or_refuse};
use crate::edit::solid::{self, Bevel};
use crate::edit::touching::{self, Segment};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, symmetry};
use crate::model::{Chunk, Edge, PointId, PolygonId, Topology};
use crate::report::Progress;

const FLAT: &str = "These edges lie in a flat face, so there is nothing to cut off.";

/// Cuts the selected edges back by `width` on each side, or the selected points if they make no edge.
pub fn bevel(draft: &mut Draft, width: f64) -> Outcome {
    not_too_dense(draft)?;
    symmetry::widen_selection(draft);
    let mut edges = draft.selection.edges(&draft.robot);
    if edges.is_empty() {
        return bevel_corners(draft, width);
    }
    let is_split_solid = |(&at, chosen): (&ChunkRef, &BTreeSet<[PointId; 2]>)| {
        draft.pieces_at(at, &Vec::from_iter(chosen.iter().flatten().copied()))
    };
    let may_unite = draft.level == Level::Edge && draft.rules.keep_convex;
    let pieces = edges.iter().take(usize::from(may_unite)).find_map(is_split_solid);
    if let Some(pieces) = pieces.filter(|pieces| edges.keys().all(|at| pieces.contains(at))) {
        let ends = edges.iter().flat_map(|(&at, chosen)| chosen.iter().map(move |ends| (at, ends)));
        let segments = ends.map(|(at, ends)| ends.map(|end| draft.robot[at][end])).collect();
        return bevel_as_one(draft, pieces, segments, width);
    }
    for (&at, chosen) in &mut edges {
        let chunk = &draft.robot[at];
        let topology = Topology::of(&draft.robot[at]);
        chosen.retain(|&[a, b]| topology.edge(a, b).is_some_and(|edge| !is_flat(chunk, edge)));
    }
    edges.retain(|_, chosen| !chosen.is_empty());
    if edges.is_empty() {
        return Err(FLAT.into());
    }
    let with_ends =
        |(at, edges): (ChunkRef, BTreeSet<[PointId; 2]>)| (at, (edges.iter().flatten().copied().collect(), edges));
    apply(draft, edges.into_iter().map(with_ends).collect(), width)
}

/// Bevels the solid that some convex pieces make together, along these segments, and splits it into pieces again.
fn bevel_as_one(draft: &mut Draft, pieces: Vec<ChunkRef>, mut segments: Vec<Segment>, width: f64) -> Outcome {
    let least = draft.tolerance.visible;
    let is_symmetric = pieces.iter().all(|&at| symmetry::twin_chunk(draft, at).is_some_and(|it| pieces.contains(&it)));
    if is_symmetric {
        segments.extend(Vec::from_iter(segments.iter().map(|ends| ends.map(|end| end * symmetry::FLIP))));
    }
    let whole = touching::united(&draft.robot, &pieces)?;
    let is_chosen = |edge: &&Edge| {
        let own = edge.ends.map(|end| whole[end]);
        !is_flat(&whole, edge) && segments.iter().any(|&segment| touching::overlap(segment, own, least))
    };
    let edges: BTreeSet<[PointId; 2]> = Topology::of(&whole).edges.iter().filter(is_chosen).map(|it| it.ends).collect();
    if edges.is_empty() {
        return Err(FLAT.into());
    }
    if width <= least {
        return Ok(());
    }
    let points = edges.iter().flatten().copied().collect();
    let bevelled = Bevel { edges: &edges, points: &points, width }.apply(&whole, least)?;
    let legal = solid::legalised(&bevelled, &solid::own_tolerance(&bevelled)).unwrap_or(bevelled);
    if !solid::is_solid(&legal, &Topology::of(&legal)) {
        return Err(TORN.into());
    }
    let new_pieces = super::boolean::pieces(draft, &legal, is_symmetric, &Progress::default())?;
    let pieces = symmetry::as_one(draft, pieces);
    draft.select([]);
    pieces.iter().for_each(|&at| draft.remove(at));
    new_pieces.into_iter().for_each(|piece| _ = draft.add(pieces[0].part, piece));
    Ok(())
}

/// Cuts the selected points back by `width` along each of their edges.
pub fn bevel_corners(draft: &mut Draft, width: f64) -> Outcome {
    symmetry::widen_selection(draft);
    let points = or_refuse(draft.selection.points(&draft.robot), "edges or corners to bevel")?;
    apply(draft, points.into_iter().map(|(at, points)| (at, (points, BTreeSet::new()))).collect(), width)
}

fn is_flat(chunk: &Chunk, edge: &Edge) -> bool {
    edge.forward.len() == 1 && edge.backward.len() == 1 && touching::planes_at(chunk, edge).is_none()
}

type Work = BTreeMap<ChunkRef, (BTreeSet<PointId>, BTreeSet<[PointId; 2]>)>;

fn apply(draft: &mut Draft, work: Work, width: f64) -> Outcome {
    let level = draft.level;
    let least = draft.tolerance.visible;
    if width <= least {
        return Ok(());
    }
    rebuild(draft, work, |at, before, (points, edges)| {
        let is_plain = |edge: &Edge| edge.forward.len() == 1 && edge.backward.len() == 1;
        if !Topology::of(before)
            .edges
            .iter()
            .all(|edge| is_plain(edge) || !edge.ends.iter().any(|it| points.contains(it)))
        {
            return Err(
                "A bevel needs one polygon on each side of every edge that it meets. Fill the holes first.".into()
            );
        }
        let chunk = Bevel { edges: &edges, points: &points, width }.apply(before, least)?;
        if level >= Level::Chunk {
            return Ok((chunk, vec![Item::Chunk(at)]));
        }
        let build_shape =
            (before.polygons.len()..chunk.polygons.len()).map(|id| Item::Polygon(at, PolygonId::at(id))).collect();
        Ok((chunk, build_shape))
    })?;
    draft.set_level(level);
    Ok(())
}
