//! An order that is being improved, with its rays and the points and calls that it uses.

use std::collections::HashMap;

use rayon::prelude::*;

use super::common_forks::CommonForks;
use super::points::PointCounter;
use super::price::Prices;
use super::samples::{OcclusionSample, Samples};
use super::tree::{Content, Tree, TreeBuilder};
use crate::compile::draw_tree::{DrawTree, FaceId, substituted};
use crate::compile::face::Face;
use crate::compile::input::SortInput;
use crate::model::limits;

/// The price of a point in bytes. It really takes 24, in two lists, but points run out long before bytes do.
const POINT_PRICE: f64 = 70.0;
/// The bytes of a call record, and of the end record of the sequence that it calls.
const CALL_BYTES: f64 = 22.0;
/// The surcharge in bytes on the last call that the limit allows. The last but one costs half of it, and so on.
const LAST_CALL_PRICE: f64 = 100.0;

pub struct Optimiser<'a> {
    pub input: &'a SortInput,
    /// Every face so far. One that was merged into another stays here, but leaves the tree.
    pub faces: Vec<Face>,
    pub origins: Vec<FaceId>,
    pub samples: Samples,
    pub tree: Tree,
    /// The points of each submodel.
    pub points: Vec<PointCounter>,
    pub calls: i32,
    /// The bytes that it is worth to put one percent of the pixels right.
    worth: f64,
    /// A factor on the price of a point, which rises each time that the budget runs out.
    pub point_scarcity: f64,
    pub random: fastrand::Rng,
    /// The weight of wrong rays when each attempt was last made.
    attempts: HashMap<Attempt, u32>,
}

/// A search for one move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attempt {
    /// Moving the branch that has this first face and this many faces.
    Move(FaceId, usize),
    Cut(FaceId),
    Recut([FaceId; 2]),
}

/// The wrong rays of an order, by weight.
pub struct Losses {
    /// For each node, the wrong rays between a face inside it and one outside.
    pub by_node: Vec<u32>,
    total: u32,
}

impl<'a> Optimiser<'a> {
    pub fn new(
        DrawTree { faces, steps, origins }: DrawTree,
        samples: Samples,
        input: &'a SortInput,
        worth: f64,
    ) -> Self {
        let mut points = vec![PointCounter::new(&input.tolerance); input.parts.len()];
        faces.iter().for_each(|face| points[face.style.submodel.index()].add(face));
        let mut random = fastrand::Rng::with_seed(samples.covered as u64);
        let tree = TreeBuilder { faces: &faces, input, samples: &samples, random: &mut random }.tree(&steps);
        let calls = tree.calls();
        Self {
            input,
            faces,
            origins,
            samples,
            tree,
            points,
            calls,
            worth,
            point_scarcity: 1.0,
            random,
            attempts: HashMap::new(),
        }
    }

    /// Judges the order by other rays from now on.
    pub fn set_samples(&mut self, samples: Samples) {
        self.samples = samples;
        self.attempts.clear();
        // Each plane remembers the side of each viewpoint, and works that out afresh when the tree is rebuilt.
        self.regroup();
    }

    /// Records an attempt, and returns whether its wrong rays have changed since the last time. If not, it would fail
    /// again.
    pub fn is_due(&mut self, attempt: Attempt, loss: u32) -> bool {
        self.attempts.insert(attempt, loss) != Some(loss)
    }

    /// Changes the worth, which makes every attempt worth repeating.
    pub fn set_worth(&mut self, worth: f64) {
        self.worth = worth;
        self.attempts.clear();
    }

    pub fn draw_tree(&self) -> DrawTree {
        let Tree { face_at, rank_of, .. } = &self.tree;
        DrawTree {
            faces: face_at.iter().map(|face| self.faces[face.index()].clone()).collect(),
            steps: substituted(&self.tree.steps(), &|face| vec![FaceId(rank_of[face.index()])]),
            origins: face_at.iter().map(|face| self.origins[face.index()]).collect(),
        }
    }

    /// Rebuilds the tree with the same order but other groupings, so that other branches can move.
    pub fn regroup(&mut self) {
        let Self { faces, input, samples, random, tree, .. } = self;
        *tree = TreeBuilder { faces, input, samples, random }.tree(&tree.steps());
    }

    pub fn point_count(&self) -> usize {
        self.points.iter().map(|points| points.count().max(1)).sum()
    }

    pub fn spare_points(&self) -> usize {
        self.input.most_points.saturating_sub(self.point_count())
    }

    /// The current prices. The price of a call rises as calls run out, and keeps rising past the limit, which an exact
    /// order can exceed. One call is reserved for defining the points of each child submodel.
    pub fn prices(&self) -> Prices {
        let most_calls = (limits::CALLS + 1 - self.input.parts.len()) as i32;
        let spare_calls = most_calls - self.calls;
        Prices {
            ray: self.samples.ray_price(self.worth),
            call: CALL_BYTES + LAST_CALL_PRICE / f64::from(spare_calls.max(1)) * f64::from(1 - spare_calls.min(0)),
            point: POINT_PRICE * self.point_scarcity,
            spare_calls,
        }
    }

    pub fn losses(&self) -> Losses {
        let tree = &self.tree;
        // Each wrong ray adds its weight at its two leaves, and takes twice that off at their common fork. The sum over
        // a subtree is then the weight of the wrong rays that leave it.
        let mut ends = vec![0i64; tree.nodes.len()];
        let mut total = 0;
        let forks = CommonForks::of(tree);
        let wrong = |pair: &[OcclusionSample]| {
            let ranks = pair[0].faces.map(|face| tree.rank_of[face.index()]);
            let fork = forks.between(ranks)?;
            let Content::Fork(_, rule) = &tree[fork].content else { return None };
            let top_is_second = ranks[0] > ranks[1];
            let loss =
                |it: &OcclusionSample| u32::from(it.weight) * u32::from(rule.second_is_last(it.eye) != top_is_second);
            let weight: u32 = pair.iter().map(loss).sum();
            let [top, under] = pair[0].faces.map(|face| tree.leaves[face.index()]);
            (weight > 0).then_some((top, under, fork, weight))
        };
        let pairs = self.samples.occlusions.par_chunk_by(|a, b| a.faces == b.faces);
        for (top, under, fork, weight) in pairs.filter_map(wrong).collect::<Vec<_>>() {
            total += weight;
            for (node, times) in [(top, 1), (under, 1), (fork, -2)] {
                ends[node.index()] += times * i64::from(weight);
            }
        }
        let mut upwards: Vec<usize> = (0..ends.len()).collect();
        upwards.sort_by_key(|&node| tree.nodes[node].ranks.len());
        for node in upwards {
            tree.nodes[node].parent.inspect(|parent| ends[parent.index()] += ends[node]);
        }
        Losses { by_node: ends.into_iter().map(|weight| weight as u32).collect(), total }
    }

    /// About what share of the pixels is wrong, in percent. A pixel with two wrong faces on it counts twice.
    pub fn wrong_pct(&self) -> f64 {
        100.0 * f64::from(self.losses().total) / self.samples.covered.max(1) as f64
    }
}
