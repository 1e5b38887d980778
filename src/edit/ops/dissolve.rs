//! Takes points and edges out of a surface without leaving a hole.

use std::collections::BTreeSet;

use super::rebuild::rebuild;
use super::selected::or_refuse;
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal, solid, symmetry};
use crate::geometry::polygon;
use crate::geometry::tolerance::UV_SEAM;
use crate::mesh::{self, UvMap};
use crate::model::{Chunk, Corner, Edge, PointId, Polygon, PolygonId, Topology};

/// Makes one polygon of those that meet at the selected points or edges, or of the selected polygons. Of whole chunks,
/// it takes out every point and edge that neither shape nor texture needs.
pub fn dissolve(draft: &mut Draft) -> Outcome {
    symmetry::widen_selection(draft);
    let level = draft.level;
    let materials = draft.robot.materials.clone();
    let groups = or_refuse(draft.selection.by_chunk(&draft.robot), "points, edges or polygons to dissolve")?;
    let size = |draft: &Draft| draft.robot.chunks().map(|it| it.2.points.len() + it.2.polygons.len()).sum::<usize>();
    let size_before = size(draft);
    rebuild(draft, groups, |at, before, items| {
        let mut chunk = before.clone();
        if level < Level::Chunk {
            return dissolved(at, before, &items.into_iter().collect());
        }
        solid::keeping_loose_points(&mut chunk, |chunk| mesh::join(chunk, &solid::own_tolerance(before), &materials));
        Ok((chunk, vec![Item::Chunk(at)]))
    })?;
    if size(draft) >= size_before {
        return Err("Nothing can go here: a polygon must be flat and convex. Flatten bent faces first.".into());
    }
    draft.set_level(level);
    Ok(())
}

fn dissolved(at: ChunkRef, before: &Chunk, items: &BTreeSet<Item>) -> Outcome<(Chunk, Vec<Item>)> {
    let topology = Topology::of(before);
    let goes = |edge: &&Edge| {
        let is_chosen = items.contains(&Item::Edge(at, edge.ends))
            || edge.ends.iter().any(|&end| items.contains(&Item::Point(at, end)))
            || edge.polygons().all(|id| items.contains(&Item::Polygon(at, id)));
        is_chosen && edge.forward.len() == 1 && edge.backward.len() == 1
    };
    let mut gone: BTreeSet<[PointId; 2]> = topology.edges.iter().filter(goes).map(|edge| edge.ends).collect();
    let mut spokes = vec![Vec::new(); before.points.len()];
    topology.edges.iter().for_each(|edge| edge.ends.iter().for_each(|end| spokes[end.index()].push(edge)));
    // A point in the middle of a straight edge is only removed. The two polygons that share that edge are not joined.
    gone.retain(|ends| {
        !ends.iter().any(|&end| items.contains(&Item::Point(at, end)) && spokes[end.index()].len() == 2)
    });
    let slack = solid::own_tolerance(before).flat;
    let is_dropped = |point: PointId| {
        let left: Vec<&&Edge> = spokes[point.index()].iter().filter(|edge| !gone.contains(&edge.ends)).collect();
        let far = |edge: &Edge| before[edge.ends[usize::from(edge.ends[0] == point)]];
        let was_cut = spokes[point.index()].iter().any(|edge| items.contains(&Item::Edge(at, edge.ends)));
        let is_needless = match left[..] {
            [a, b] if spokes[point.index()].len() > 2 => {
                was_cut && !a.is_open() || polygon::distance_to_edge(far(a), far(b), before[point]) <= slack
            }
            _ => false,
        };
        is_needless || items.contains(&Item::Point(at, point))
    };
    let all = (0..before.polygons.len()).map(PolygonId::at).collect::<Vec<_>>();
    let mut polygons = vec![];
    let mut new_items = vec![];
    for patch in mesh::patches(before, &all, |ends| gone.contains(&ends)) {
        let refusal = || Refusal::at("One polygon cannot have a hole, or close on itself.", before, patch.clone());
        let mut face = merged(before, &patch).ok_or_else(refusal)?;
        face.corners.retain(|corner| !is_dropped(corner.point));
        if face.corners.len() >= 3 {
            new_items.extend((patch.len() > 1).then_some(Item::Polygon(at, PolygonId::at(polygons.len()))));
            polygons.push(face);
        }
    }
    let mut chunk = before.clone();
    solid::keeping_loose_points(&mut chunk, |chunk| *chunk = mesh::subset(&before.points, polygons));
    Ok((chunk, new_items))
}

/// Joins a patch into one polygon. If its pieces are painted differently, it is painted like the largest.
pub(super) fn merged(chunk: &Chunk, patch: &[PolygonId]) -> Option<Polygon> {
    let [mut corners]: [Vec<Corner>; 1] = mesh::outlines(chunk, patch)?.try_into().ok()?;
    let faces = || patch.iter().map(|&id| &chunk[id]);
    let largest = faces().max_by_key(|face| polygon::area(&chunk.outline(face)).to_bits())?;
    let agrees = |it: &Corner| corners.iter().all(|own| own.point != it.point || own.uv.distance(it.uv) <= UV_SEAM);
    if !faces().all(|face| face.material == largest.material && face.corners.iter().all(agrees))
        && let Some(map) = UvMap::fit(&chunk.points, &largest.corners)
    {
        corners.iter_mut().for_each(|corner| corner.uv = map.at(chunk[corner.point]));
    }
    Some(Polygon { corners, ..*largest })
}
