//! Finds the best position in the order for a branch or a piece of a face, from the rays that pass through it.
//!
//! A face's *rank* is its index among the leaves of the tree. The rays are sorted by the rank of their other face, so
//! those that concern one node are a contiguous range. The search goes down from the root, and prunes a subtree once
//! more rays are wrong than at the best position so far.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::plane_fit::dividing_plane;
use super::price::{Joining, Overhead, Prices, overhead};
use super::samples::{EyeId, Samples, sorted_by_small_key};
use super::tree::{Content, NodeId, Rule, Summary, Tree, TreePosition};
use crate::compile::order::cost::SORT_BYTES;
use crate::model::SubmodelId;

/// An estimate for choosing where to try a plane: the share that it will still get wrong of the rays that no fixed
/// order satisfies.
const PLANE_LOSS: f64 = 0.75;

/// Wrong rays are counted in batches of this size, between tests of whether there are already too many.
const BATCH: usize = 32;

/// A ray that needs the branch painted over another face, or under it.
#[derive(Clone, Copy, Default)]
pub struct Constraint {
    /// The rank of the other face.
    rank: u32,
    pub occlusion: u32,
    eye: EyeId,
    pub weight: u16,
    over: bool,
}

/// All constraints on a branch, in order of rank.
pub struct Constraints {
    pub all: Vec<Constraint>,
    /// Prefix sums of the weights: of the constraints that need the branch under, and of those that need it over.
    sums: Vec<[u32; 2]>,
}

impl Constraints {
    /// The constraints between the faces with these ranks and all other faces.
    pub fn of(ranks: Range<u32>, tree: &Tree, samples: &Samples) -> Self {
        let faces = &tree.face_at[ranks.start as usize..ranks.end as usize];
        let mut unsorted = Vec::with_capacity(faces.iter().map(|face| samples.of_face[face.index()].len()).sum());
        for &face in faces {
            for &index in &samples.of_face[face.index()] {
                let occlusion = &samples.occlusions[index as usize];
                let over = occlusion.faces[0] == face;
                let rank = tree.rank_of[occlusion.faces[usize::from(over)].index()];
                if !ranks.contains(&rank) {
                    unsorted.push(Constraint {
                        rank,
                        occlusion: index,
                        eye: occlusion.eye,
                        weight: occlusion.weight,
                        over,
                    });
                }
            }
        }
        Self::new(sorted_by_small_key(&unsorted, tree.face_at.len(), |constraint| constraint.rank as usize))
    }

    fn new(all: Vec<Constraint>) -> Self {
        let mut sums = vec![[0; 2]; all.len() + 1];
        let mut sum = [0; 2];
        for (constraint, after) in all.iter().zip(&mut sums[1..]) {
            let weight = u32::from(constraint.weight);
            let over = u32::from(constraint.over);
            sum = [sum[0] + weight * (1 - over), sum[1] + weight * over];
            *after = sum;
        }
        Self { all, sums }
    }

    /// The constraints whose index in this list passes a test.
    pub fn only(&self, keeps: impl Fn(usize) -> bool) -> Self {
        // This loop avoids an `if`, which the processor would mispredict half of the time.
        let mut kept = self.all.clone();
        let mut count = 0;
        for (index, constraint) in self.all.iter().enumerate() {
            kept[count] = *constraint;
            count += usize::from(keeps(index));
        }
        kept.truncate(count);
        Self::new(kept)
    }

    fn against(&self, ranks: &Range<u32>) -> Range<usize> {
        let first_from = |rank| self.all.partition_point(|constraint| constraint.rank < rank);
        first_from(ranks.start)..first_from(ranks.end)
    }

    /// The weight of a range's constraints that are broken if the branch is always painted over, and if it is always
    /// painted under.
    fn weights(&self, stretch: &Range<usize>) -> [u32; 2] {
        [0, 1].map(|over| self.sums[stretch.end][over] - self.sums[stretch.start][over])
    }

    /// The weight of a range's constraints that are broken with the branch on one side of a rule. Counting stops once
    /// it passes `enough`.
    fn lost(&self, stretch: &Range<usize>, rule: &Rule, is_second: bool, enough: u32) -> u32 {
        let Some(in_front) = rule.eyes_in_front() else { return self.weights(stretch)[usize::from(!is_second)] };
        let loss = |it: &Constraint| u32::from(it.weight) * u32::from(in_front[it.eye.index()] ^ it.over == is_second);
        let mut lost = 0;
        for batch in self.all[stretch.clone()].chunks(BATCH) {
            lost += batch.iter().map(loss).sum::<u32>();
            if lost > enough {
                break;
            }
        }
        lost
    }

    /// For each fork above a position: its range of constraints, its rule, and whether the branch is in its second
    /// half.
    fn stretches<'a>(
        &'a self,
        position: &'a TreePosition,
        tree: &'a Tree,
    ) -> impl Iterator<Item = (Range<usize>, &'a Rule, bool)> {
        let above = tree.positions_above(position.beside).map(|above| (above.beside, above.rule, above.is_second));
        let all = [(position.beside, &position.rule, position.is_second)].into_iter().chain(above);
        all.map(|(beside, rule, is_second)| (self.against(&tree[beside].ranks), rule, is_second))
    }

    /// The weight of the constraints that are broken at a position.
    pub fn lost_at(&self, position: &TreePosition, tree: &Tree) -> u32 {
        self.stretches(position, tree).map(|(stretch, rule, side)| self.lost(&stretch, rule, side, u32::MAX)).sum()
    }

    /// For each constraint, whether it is broken at a position.
    pub fn losses_at(&self, position: &TreePosition, tree: &Tree) -> Vec<bool> {
        let mut losses = vec![false; self.all.len()];
        for (stretch, rule, is_second) in self.stretches(position, tree) {
            for (lost, constraint) in losses[stretch.clone()].iter_mut().zip(&self.all[stretch]) {
                *lost = (rule.second_is_last(constraint.eye) == is_second) != constraint.over;
            }
        }
        losses
    }
}

/// A branch that needs a position, and the prices to judge positions by.
#[derive(Clone, Copy)]
pub struct PositionSearch<'a> {
    pub tree: &'a Tree,
    pub samples: &'a Samples,
    pub prices: Prices,
    pub branch: Summary,
    /// A node that the branch is now beside. It stays on the same side of every pinned plane.
    pub home: NodeId,
    /// Roughly where the branch's faces are.
    pub centre: DVec3,
}

/// A node that the branch could go beside, with a new plane.
struct PlaneSite {
    node: NodeId,
    stretch: Range<usize>,
    /// The cost in bytes of the wrong rays outside the node, and of the plane's records.
    fixed_cost: f64,
    expected_cost: f64,
}

impl PositionSearch<'_> {
    pub fn overhead(&self, position: &TreePosition) -> Overhead {
        let fixed = if position.is_second { Joining::After } else { Joining::Before };
        overhead(self.tree, &self.branch, position.beside, position.rule.frame().map_or(fixed, Joining::Sorted))
    }

    /// The best position that costs less than `bound`, with its cost. New planes are fitted at up to `plane_trials`
    /// nodes.
    pub fn best(&self, constraints: &Constraints, mut bound: f64, plane_trials: usize) -> Option<(f64, TreePosition)> {
        let Self { tree, prices, branch, .. } = self;
        let room = tree.positions_above(self.home).find(|above| above.rule.is_pinned()).map_or(tree.root, |it| it.half);
        let lost_outside = tree.positions_above(room).map(|above| {
            constraints.lost(&constraints.against(&tree[above.beside].ranks), above.rule, above.is_second, u32::MAX)
        });
        let mut pending = vec![(room, constraints.against(&tree[room].ranks), lost_outside.sum::<u32>())];
        let mut best = None;
        let mut sites = Vec::new();
        let price = |node, joining| prices.of(overhead(tree, branch, node, joining));
        while let Some((node, stretch, lost)) = pending.pop() {
            if prices.ray * f64::from(lost) >= bound {
                continue;
            }
            let [under, over] = constraints.weights(&stretch);
            for (within, joining, is_second) in [(over, Joining::Before, false), (under, Joining::After, true)] {
                let rays = prices.ray * f64::from(lost + within);
                let cost = if rays < bound { rays + price(node, joining) } else { rays };
                if cost < bound {
                    bound = cost;
                    best = Some(TreePosition { beside: node, rule: Rule::default(), is_second });
                }
            }
            let outside = prices.ray * f64::from(lost);
            let contested = prices.ray * f64::from(under.min(over));
            if plane_trials > 0 && contested > SORT_BYTES && outside + SORT_BYTES < bound {
                let fixed_cost = outside + price(node, Joining::Sorted(self.frame_with(node)));
                let expected_cost = fixed_cost + PLANE_LOSS * contested;
                sites.push(PlaneSite { node, stretch: stretch.clone(), fixed_cost, expected_cost });
            }
            let Content::Fork(halves, rule) = &tree[node].content else { continue };
            let may_save_calls = tree[node].summary.submodels & branch.submodels != 0;
            if tree.can_sort(rule, branch.frame) && !rule.is_pinned() && (may_save_calls || !stretch.is_empty()) {
                let gap = tree[halves[1]].ranks.start;
                let gap = stretch.start + constraints.all[stretch.clone()].partition_point(|it| it.rank < gap);
                let stretches = [stretch.start..gap, gap..stretch.end];
                let enough = ((bound / prices.ray) as u32).saturating_sub(lost);
                let entry = |side: usize| {
                    (
                        halves[side],
                        stretches[side].clone(),
                        lost + constraints.lost(&stretches[1 - side], rule, side == 1, enough),
                    )
                };
                let [first, second] = [entry(0), entry(1)];
                pending.extend(if first.2 < second.2 { [second, first] } else { [first, second] });
            }
        }
        sites.retain(|site| site.fixed_cost < bound);
        sites.sort_by(|a, b| a.expected_cost.total_cmp(&b.expected_cost));
        sites.dedup_by(|a, b| a.stretch == b.stretch);
        for site in sites.iter().take(plane_trials) {
            let Some(position) = self.sorted_at(site, constraints, bound) else { continue };
            let cost = site.fixed_cost
                + prices.ray * f64::from(constraints.lost(&site.stretch, &position.rule, true, u32::MAX));
            if cost < bound {
                bound = cost;
                best = Some(position);
            }
        }
        Some((bound, best?))
    }

    /// Whether the branch may go to a position that was found before other branches joined the tree.
    pub fn still_allows(&self, position: &TreePosition) -> bool {
        let Self { tree, branch, .. } = self;
        tree.can_sort(&position.rule, self.frame_with(position.beside))
            && tree.positions_above(position.beside).all(|above| tree.can_sort(above.rule, branch.frame))
    }

    fn frame_with(&self, node: NodeId) -> SubmodelId {
        self.tree.frames.common(self.branch.frame, self.tree[node].summary.frame)
    }

    /// Fits a plane that separates the viewpoints which need the branch painted over a site from the others, and
    /// returns the position in front of it. None if that cannot cost less than `bound`.
    fn sorted_at(&self, site: &PlaneSite, constraints: &Constraints, bound: f64) -> Option<TreePosition> {
        let affordable_rays = (bound - site.fixed_cost) / self.prices.ray;
        if affordable_rays <= 0.0 {
            return None;
        }
        let frame = self.frame_with(site.node);
        let eyes = &self.samples.eyes[frame.index()];
        let mut eye_weights = vec![0.0; eyes.len()];
        let stretch = &constraints.all[site.stretch.clone()];
        for constraint in stretch {
            eye_weights[constraint.eye.index()] +=
                f32::from(constraint.weight) * if constraint.over { 1.0 } else { -1.0 };
        }
        let take_weight = |it: &Constraint| (eyes[it.eye.index()], std::mem::take(&mut eye_weights[it.eye.index()]));
        let eye_weights: Vec<(Vec3, f32)> = stretch.iter().map(take_weight).filter(|it| it.1 != 0.0).collect();
        let (plane, weight_behind) = dividing_plane(&eye_weights, self.centre.as_vec3())?;
        // With every viewpoint in front, the rays that need the branch under would be wrong.
        let [under, _] = constraints.weights(&site.stretch);
        let lost = f64::from(under) + f64::from(weight_behind);
        let rule = (lost < affordable_rays).then(|| Rule::sort(frame, plane, false, self.samples))?;
        Some(TreePosition { beside: site.node, rule, is_second: true })
    }
}
