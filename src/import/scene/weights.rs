//! The weights by which a vertex follows the nodes of a skin.

use smallvec::SmallVec;

/// The nodes that a vertex follows, with weights that add up to 1.
pub(super) type BoneWeights = SmallVec<[(u32, f32); 4]>;

pub(super) fn weight_of<T: PartialEq>(weights: &BoneWeights, group: &T, group_of: impl Fn(usize) -> T) -> f64 {
    weights.iter().filter(|(node, _)| group_of(*node as usize) == *group).map(|&(_, weight)| f64::from(weight)).sum()
}

/// The group of nodes with the greatest total weight on a vertex. Of two that tie, it is the lower.
pub(super) fn dominant<T: Ord + Default>(weights: &BoneWeights, group_of: impl Fn(usize) -> T + Copy) -> T {
    let groups = weights.iter().map(|&(node, _)| group_of(node as usize));
    groups
        .min_by(|a, b| weight_of(weights, b, group_of).total_cmp(&weight_of(weights, a, group_of)).then(a.cmp(b)))
        .unwrap_or_default()
}
