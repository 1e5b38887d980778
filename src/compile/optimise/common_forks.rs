//! Finds the fork that orders two faces in constant time. Walking up the tree takes long, since it is far from balanced.

use super::tree::{Content, NodeId, Tree};

/// Each gap between two consecutive ranks belongs to one fork. The fork that orders two faces is the largest of those
/// whose gaps lie between them.
pub struct CommonForks {
    /// At level `n` and gap `g`, the size and the index of the largest fork among the `2^n` gaps from `g` on.
    levels: Vec<Vec<(usize, NodeId)>>,
}

impl CommonForks {
    /// The tree's ranks must be up to date.
    pub fn of(tree: &Tree) -> Self {
        let mut gaps = vec![(0, NodeId::default()); tree.face_at.len().saturating_sub(1)];
        for (index, node) in tree.nodes.iter().enumerate() {
            if let Content::Fork([_, second], _) = node.content {
                gaps[tree[second].ranks.start as usize - 1] = (node.ranks.len(), NodeId::at(index));
            }
        }
        let mut levels = vec![gaps];
        for half_width in (0..usize::BITS).map(|level| 1 << level) {
            let Some(below) = levels.last().filter(|below| below.len() > half_width) else { break };
            levels.push(below.iter().zip(&below[half_width..]).map(|(&first, &second)| first.max(second)).collect());
        }
        Self { levels }
    }

    /// The lowest fork above the faces of these ranks. None if they are the same face.
    pub fn between(&self, ranks: [u32; 2]) -> Option<NodeId> {
        let first = ranks[0].min(ranks[1]) as usize;
        let end = ranks[0].max(ranks[1]) as usize;
        let level = (end - first).checked_ilog2()?;
        let largest = &self.levels[level as usize];
        Some(largest[first].max(largest[end - (1 << level)]).1)
    }
}
