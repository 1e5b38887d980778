//! Moves branches of the order to better positions.

use super::placement::{Constraints, PositionSearch};
use super::price::Prices;
use super::samples::{Density, Samples};
use super::state::{Attempt, Optimiser};
use super::tree::NodeId;

/// A branch of up to this many faces is quick to place.
const SMALL: usize = 16;
/// Moving the larger half of a fork has much the same effect as moving the smaller, and takes longer. So a large branch
/// is not moved if it is more than this many times the size of the other half.
const LOPSIDED: usize = 4;
/// A move may make this many more rays wrong. Moving between equally good positions escapes local minima.
const DRIFT: f64 = 2.0;
/// At how many positions a new plane is fitted for a branch.
const PLANE_TRIALS: usize = 2;

/// Which branches may move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branches {
    Small,
    All,
}

impl Optimiser<'_> {
    /// Looks for a better position for each branch, the largest first.
    pub fn move_branches(&mut self, which: Branches) {
        self.regroup();
        let losses = self.losses().by_node;
        let mut branches: Vec<NodeId> = (0..losses.len()).map(NodeId::at).collect();
        let size = |node: NodeId| self.tree[node].ranks.len();
        branches.retain(|&branch| {
            let sibling = self.tree.positions_above(branch).next().map_or(0, |above| size(above.beside));
            size(branch) <= SMALL || which == Branches::All && size(branch) <= LOPSIDED * sibling
        });
        branches.sort_by_key(|&branch| std::cmp::Reverse(size(branch)));
        for branch in branches {
            let ranks = &self.tree[branch].ranks;
            let loss = losses[branch.index()];
            if self.is_due(Attempt::Move(self.tree.face_at[ranks.start as usize], ranks.len()), loss) {
                self.move_branch(branch, loss);
            }
        }
        debug_assert_eq!(self.calls, self.tree.calls(), "each move counts its calls");
    }

    /// Moves branches, and returns the given `set` of fresh rays. Moves keep only one core busy and change no face, so
    /// those rays are cast meanwhile.
    pub fn move_branches_while_casting(&mut self, which: Branches, density: Density, set: u64) -> Samples {
        let (drawn, faces, input) = (self.tree.face_at.clone(), self.faces.clone(), self.input);
        rayon::join(|| self.move_branches(which), || Samples::cast_through(&drawn, &faces, input, density, set)).1
    }

    fn move_branch(&mut self, branch: NodeId, loss: u32) {
        let Some(old) = self.tree.detach(branch) else { return };
        let tree = &self.tree;
        let samples = &self.samples;
        let summary = self.tree[branch].summary;
        let ranks = self.tree[branch].ranks.clone();
        let centre = self.faces[tree.face_at[ranks.start as usize].index()].centre();
        let mut search =
            PositionSearch { tree, samples, prices: self.prices(), branch: summary, home: old.beside, centre };
        let freed = search.overhead(&old);
        search.prices = Prices { spare_calls: search.prices.spare_calls.max(0) + freed.calls, ..search.prices };
        let ray = search.prices.ray;
        let overhead = search.prices.of(freed);
        let better = (loss > 0 || overhead > 0.0).then(|| {
            let constraints = Constraints::of(ranks, tree, samples);
            let cost = ray * f64::from(constraints.lost_at(&old, tree)) + overhead;
            search.best(&constraints, cost + DRIFT * ray, if loss > 0 { PLANE_TRIALS } else { 0 })
        });
        match better.flatten() {
            Some((_, position)) => {
                self.calls += search.overhead(&position).calls - freed.calls;
                self.tree.attach(branch, position);
                self.tree.renumber_round(branch);
            }
            None => self.tree.attach(branch, old),
        }
    }
}
