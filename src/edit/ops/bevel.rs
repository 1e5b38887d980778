//! Bevels.

use std::collections::{BTreeMap, BTreeSet};

use super::rebuild::rebuild;
use super::selected::{not_too_dense, or_refuse};
use crate::edit::solid::Bevel;
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, symmetry};
use crate::geometry::polygon;
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::model::{Chunk, Edge, PointId, PolygonId, Topology};

/// Cuts the selected edges back by `width` on each side, or the selected points if they make no edge.
pub fn bevel(draft: &mut Draft, width: f64) -> Outcome {
    not_too_dense(draft)?;
    symmetry::widen_selection(draft);
    let mut edges = draft.selection.edges(&draft.robot);
    if edges.is_empty() {
        return bevel_corners(draft, width);
    }
    for (&at, chosen) in &mut edges {
        let chunk = &draft.robot[at];
        let topology = Topology::of(&draft.robot[at]);
        chosen.retain(|&[a, b]| topology.edge(a, b).is_some_and(|edge| !is_flat(chunk, edge)));
    }
    edges.retain(|_, chosen| !chosen.is_empty());
    if edges.is_empty() {
        return Err("These edges lie in a flat face, so there is nothing to cut off.".into());
    }
    let with_ends =
        |(at, edges): (ChunkRef, BTreeSet<[PointId; 2]>)| (at, (edges.iter().flatten().copied().collect(), edges));
    apply(draft, edges.into_iter().map(with_ends).collect(), width)
}

/// Cuts the selected points back by `width` along each of their edges.
pub fn bevel_corners(draft: &mut Draft, width: f64) -> Outcome {
    symmetry::widen_selection(draft);
    let points = or_refuse(draft.selection.points(&draft.robot), "edges or corners to bevel")?;
    apply(draft, points.into_iter().map(|(at, points)| (at, (points, BTreeSet::new()))).collect(), width)
}

fn is_flat(chunk: &Chunk, edge: &Edge) -> bool {
    let normal = |id: PolygonId| polygon::area_vector(&chunk.outline(&chunk[id])).normalize_or_zero();
    matches!((&edge.forward[..], &edge.backward[..]), (&[a], &[b]) if normal(a).distance(normal(b)) < SAME_DIRECTION_RADIANS)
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
