//! The best place in the order for a branch or a piece of a face, by the rays that pass through it.
//!
//! Its rays are sorted by the rank of the other face, so those that concern any node are one stretch. The search goes
//! down from the root, and stops wherever more is already lost than at the best place so far.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::plane_fit::dividing_plane;
use super::price::{Joining, Overhead, Prices, overhead};
use super::samples::{EyeId, Samples, sorted_by_small_key};
use super::tree::{Content, NodeId, Place, Rule, Summary, Tree};
use crate::compile::order::cost::SORT_BYTES;
use crate::model::SubmodelId;

/// The share of a node's contested rays that a plane is expected to get wrong, in choosing where to try one.
const PLANE_LOSS: f64 = 0.75;

/// Lost rays are counted this many at a time, before asking whether they are already too many.
const BATCH: usize = 32;

/// A ray that needs the branch painted over another face, or under it.
#[derive(Clone, Copy, Default)]
pub struct Constraint {
    /// That of the other face.
    rank: u32,
    pub occlusion: u32,
    eye: EyeId,
    pub weight: u16,
    over: bool,
}

/// All that a branch is asked, in order of rank.
pub struct Constraints {
    pub all: Vec<Constraint>,
    /// The weight of those before each that ask for under, and for over.
    sums: Vec<[u32; 2]>,
}

impl Constraints {
    /// Those of the faces with these ranks, against all other faces.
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

    /// Some of them, chosen by their place in this list.
    pub fn only(&self, keeps: impl Fn(usize) -> bool) -> Self {
        // Without a branch, which would be mispredicted half of the time.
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

    /// The weight that a stretch loses if the branch is always over, and if it is always under.
    fn weights(&self, stretch: &Range<usize>) -> [u32; 2] {
        [0, 1].map(|over| self.sums[stretch.end][over] - self.sums[stretch.start][over])
    }

    /// The weight that a stretch loses with the branch on one side of a rule. Counting stops once it is past `enough`.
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

    /// Each stretch, with the rule that orders the branch at `place` against it, and whether the branch is second.
    fn stretches<'a>(
        &'a self,
        place: &'a Place,
        tree: &'a Tree,
    ) -> impl Iterator<Item = (Range<usize>, &'a Rule, bool)> {
        let above = tree.places_above(place.beside).map(|above| (above.beside, above.rule, above.is_second));
        let all = [(place.beside, &place.rule, place.is_second)].into_iter().chain(above);
        all.map(|(beside, rule, is_second)| (self.against(&tree[beside].ranks), rule, is_second))
    }

    /// The weight that is lost at a place.
    pub fn lost_at(&self, place: &Place, tree: &Tree) -> u32 {
        self.stretches(place, tree).map(|(stretch, rule, side)| self.lost(&stretch, rule, side, u32::MAX)).sum()
    }

    /// For each of them, whether it is lost at a place.
    pub fn losses_at(&self, place: &Place, tree: &Tree) -> Vec<bool> {
        let mut losses = vec![false; self.all.len()];
        for (stretch, rule, is_second) in self.stretches(place, tree) {
            for (lost, constraint) in losses[stretch.clone()].iter_mut().zip(&self.all[stretch]) {
                *lost = (rule.second_is_last(constraint.eye) == is_second) != constraint.over;
            }
        }
        losses
    }
}

/// What is to be placed, and what it is worth.
#[derive(Clone, Copy)]
pub struct Placing<'a> {
    pub tree: &'a Tree,
    pub samples: &'a Samples,
    pub prices: Prices,
    pub branch: Summary,
    /// A node that the branch is now beside. It stays on the same side of every pinned plane.
    pub home: NodeId,
    /// Roughly where its faces are.
    pub centre: DVec3,
}

/// A node that the branch could go beside, with a new plane.
struct Site {
    node: NodeId,
    stretch: Range<usize>,
    /// The rays lost outside the node, and the overhead of the plane, in bytes.
    fixed_cost: f64,
    expected_cost: f64,
}

impl Placing<'_> {
    pub fn overhead(&self, place: &Place) -> Overhead {
        let fixed = if place.is_second { Joining::After } else { Joining::Before };
        overhead(self.tree, &self.branch, place.beside, place.rule.frame().map_or(fixed, Joining::Sorted))
    }

    /// The best place that costs less than `bound`, with its cost. New planes are fitted at up to `plane_trials` nodes.
    pub fn best(&self, constraints: &Constraints, mut bound: f64, plane_trials: usize) -> Option<(f64, Place)> {
        let Self { tree, prices, branch, .. } = self;
        let room = tree.places_above(self.home).find(|above| above.rule.is_pinned()).map_or(tree.root, |it| it.half);
        let lost_outside = tree.places_above(room).map(|above| {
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
                    (bound, best) = (cost, Some(Place { beside: node, rule: Rule::default(), is_second }));
                }
            }
            let outside = prices.ray * f64::from(lost);
            let contested = prices.ray * f64::from(under.min(over));
            if plane_trials > 0 && contested > SORT_BYTES && outside + SORT_BYTES < bound {
                let fixed_cost = outside + price(node, Joining::Sorted(self.frame_with(node)));
                let expected_cost = fixed_cost + PLANE_LOSS * contested;
                sites.push(Site { node, stretch: stretch.clone(), fixed_cost, expected_cost });
            }
            let Content::Fork(halves, rule) = &tree[node].content else { continue };
            // A plane that turns with a limb can sort only that limb's faces.
            let holds_it = rule.frame().is_none_or(|frame| tree.frames.common(frame, branch.frame) == frame);
            let may_save_calls = tree[node].summary.submodels & branch.submodels != 0;
            if holds_it && !rule.is_pinned() && (may_save_calls || !stretch.is_empty()) {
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
            let Some(place) = (site.fixed_cost < bound).then(|| self.sorted_at(site, constraints)).flatten() else {
                continue;
            };
            let cost =
                site.fixed_cost + prices.ray * f64::from(constraints.lost(&site.stretch, &place.rule, true, u32::MAX));
            if cost < bound {
                (bound, best) = (cost, Some(place));
            }
        }
        Some((bound, best?))
    }

    fn frame_with(&self, node: NodeId) -> SubmodelId {
        self.tree.frames.common(self.branch.frame, self.tree[node].summary.frame)
    }

    /// The place in front of the plane that best divides the eyes which want the branch over a site from the rest.
    fn sorted_at(&self, site: &Site, constraints: &Constraints) -> Option<Place> {
        let frame = self.frame_with(site.node);
        let eyes = &self.samples.eyes[frame.index()];
        let mut wishes = vec![0.0; eyes.len()];
        for constraint in &constraints.all[site.stretch.clone()] {
            wishes[constraint.eye.index()] += f32::from(constraint.weight) * if constraint.over { 1.0 } else { -1.0 };
        }
        let wishes: Vec<(Vec3, f32)> = eyes.iter().copied().zip(wishes).filter(|wish| wish.1 != 0.0).collect();
        let plane = dividing_plane(&wishes, self.centre.as_vec3())?;
        Some(Place { beside: site.node, rule: Rule::sort(frame, plane, false, self.samples), is_second: true })
    }
}
