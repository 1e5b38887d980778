//! Groups things that are connected, such as the polygons of a patch.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use petgraph::unionfind::UnionFind;

use crate::model::{Chunk, PointId, PolygonId};

/// Groups items so that any two with a key in common are together. The items of a group keep their order.
pub fn groups_sharing_keys<T, K: Hash + Eq, I: IntoIterator<Item = K>>(
    items: Vec<T>,
    keys: impl Fn(&T) -> I,
) -> Vec<Vec<T>> {
    let mut sets = UnionFind::new(items.len());
    let mut first_user = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        for key in keys(item) {
            sets.union(index, *first_user.entry(key).or_insert(index));
        }
    }
    let mut groups: BTreeMap<usize, Vec<T>> = BTreeMap::new();
    items.into_iter().zip(sets.into_labeling()).for_each(|(item, label)| groups.entry(label).or_default().push(item));
    groups.into_values().collect()
}

/// Groups polygons that share an edge which `connects` accepts. The groups are in the order of their first polygons.
pub fn patches(chunk: &Chunk, polygons: &[PolygonId], connects: impl Fn([PointId; 2]) -> bool) -> Vec<Vec<PolygonId>> {
    let edges = |&id: &PolygonId| chunk[id].edges().map(|(a, b)| [a.min(b), a.max(b)]).filter(|&ends| connects(ends));
    let mut groups = groups_sharing_keys(polygons.to_vec(), edges);
    groups.sort();
    groups
}
