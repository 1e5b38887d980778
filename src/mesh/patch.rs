//! Patches of polygons that hang together, and their outlines.

use std::collections::{BTreeMap, HashMap};

use petgraph::unionfind::UnionFind;

use crate::geometry::polygon;
use crate::model::{Chunk, Corner, PointId, PolygonId};

/// Groups polygons that are connected by those shared edges which `links` accepts, in the order of their first.
pub fn patches(chunk: &Chunk, polygons: &[PolygonId], links: impl Fn([PointId; 2]) -> bool) -> Vec<Vec<PolygonId>> {
    let mut sets = UnionFind::new(polygons.len());
    let mut first_user = HashMap::new();
    for (index, &id) in polygons.iter().enumerate() {
        for ends in chunk[id].edges().map(|(a, b)| [a.min(b), a.max(b)]).filter(|&ends| links(ends)) {
            sets.union(index, *first_user.entry(ends).or_insert(index));
        }
    }
    let mut groups: BTreeMap<usize, Vec<PolygonId>> = BTreeMap::new();
    polygons.iter().zip(sets.into_labeling()).for_each(|(&id, label)| groups.entry(label).or_default().push(id));
    let mut groups: Vec<Vec<PolygonId>> = groups.into_values().collect();
    groups.sort();
    groups
}

/// The loops round a patch, running as its polygons do. None where the outline touches itself.
pub fn outlines(chunk: &Chunk, polygons: &[PolygonId]) -> Option<Vec<Vec<Corner>>> {
    if let &[only] = polygons {
        return Some(vec![chunk[only].corners.clone()]);
    }
    let mut border: BTreeMap<(PointId, PointId), Corner> = BTreeMap::new();
    for (from, to) in polygons.iter().flat_map(|&id| polygon::edges(&chunk[id].corners)) {
        if border.remove(&(to.point, from.point)).is_none() && border.insert((from.point, to.point), from).is_some() {
            return None;
        }
    }
    let mut next: BTreeMap<PointId, (Corner, PointId)> =
        border.iter().map(|(&(from, to), &corner)| (from, (corner, to))).collect();
    (next.len() == border.len()).then_some(())?;
    let mut loops = Vec::new();
    while let Some((start, (corner, mut to))) = next.pop_first() {
        let mut corners = vec![corner];
        while to != start {
            let step = next.remove(&to)?;
            corners.push(step.0);
            to = step.1;
        }
        loops.push(corners);
    }
    Some(loops)
}
