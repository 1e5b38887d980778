//! An order that is being improved, with its evidence and what it has spent.

use std::collections::HashMap;

use rayon::prelude::*;

use super::points::Points;
use super::price::Prices;
use super::samples::{Density, Occlusion, Samples};
use super::tree::{Builder, Tree};
use crate::compile::face::Face;
use crate::compile::input::Input;
use crate::compile::script::{FaceId, Script, substituted};
use crate::model::limits;

/// In bytes. A point takes 24 in two lists, but points run out long before bytes do.
const POINT_PRICE: f64 = 70.0;
/// A call record and the end of what it calls.
const CALL_BYTES: f64 = 22.0;
/// What the last call costs on top of that, in bytes. The last but one costs half of it, and so on.
const LAST_CALL_PRICE: f64 = 100.0;

pub struct Optimiser<'a> {
    pub input: &'a Input,
    /// Those that were joined to another are still here, but not in the tree.
    pub faces: Vec<Face>,
    pub origins: Vec<FaceId>,
    pub samples: Samples,
    pub tree: Tree,
    /// By submodel.
    pub points: Vec<Points>,
    pub calls: i32,
    /// The bytes that it is worth to put one percent of the pixels right.
    worth: f64,
    /// How many times dearer than usual a point is, because the budget has run out before.
    pub point_scarcity: f64,
    pub random: fastrand::Rng,
    /// The wrong rays that there were when each attempt was last made.
    attempts: HashMap<Attempt, u32>,
}

/// A move that is looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attempt {
    /// Of the branch with this first face and so many in all.
    Move(FaceId, usize),
    Cut(FaceId),
    Recut([FaceId; 2]),
}

/// The wrong rays of an order, by weight.
pub struct Losses {
    /// By node, those between a face in it and one outside.
    pub by_node: Vec<u32>,
    total: u32,
}

impl<'a> Optimiser<'a> {
    pub fn new(Script { faces, steps, origins }: Script, samples: Samples, input: &'a Input, worth: f64) -> Self {
        let mut points = vec![Points::new(&input.tolerance); input.parts.len()];
        faces.iter().for_each(|face| points[face.style.submodel.index()].add(face));
        let mut random = fastrand::Rng::with_seed(samples.covered as u64);
        let tree = Builder { faces: &faces, input, samples: &samples, random: &mut random }.tree(&steps);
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

    /// The same order and prices, with another set of rays as its evidence.
    pub fn with_fresh_rays(self, density: Density, set: u64) -> Self {
        let script = self.script();
        let samples = Samples::cast(&script.faces, self.input, density, set);
        Self { point_scarcity: self.point_scarcity, ..Self::new(script, samples, self.input, self.worth) }
    }

    /// Whether an attempt is worth making again: only if its wrong rays have changed. Notes that it is made.
    pub fn is_due(&mut self, attempt: Attempt, loss: u32) -> bool {
        self.attempts.insert(attempt, loss) != Some(loss)
    }

    /// Every attempt is then due again.
    pub fn set_worth(&mut self, worth: f64) {
        self.worth = worth;
        self.attempts.clear();
    }

    pub fn script(&self) -> Script {
        let Tree { face_at, rank_of, .. } = &self.tree;
        Script {
            faces: face_at.iter().map(|face| self.faces[face.index()].clone()).collect(),
            steps: substituted(&self.tree.steps(), &|face| vec![FaceId(rank_of[face.index()])]),
            origins: face_at.iter().map(|face| self.origins[face.index()]).collect(),
        }
    }

    /// Makes another tree of the same order, which has other branches to move.
    pub fn regroup(&mut self) {
        let Self { faces, input, samples, random, tree, .. } = self;
        *tree = Builder { faces, input, samples, random }.tree(&tree.steps());
    }

    pub fn point_count(&self) -> usize {
        self.points.iter().map(|points| points.count().max(1)).sum()
    }

    pub fn spare_points(&self) -> usize {
        self.input.most_points.saturating_sub(self.point_count())
    }

    /// Calls get dearer as they run out, and dearer still past the limit, which an exact order can be. Each child keeps one for its points.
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
        // By node, the weight of the ends of wrong rays that are at it, less that of those which meet there.
        let mut ends = vec![0i64; tree.nodes.len()];
        let mut total = 0;
        let wrong = |pair: &[Occlusion]| {
            let [top, under] = pair[0].faces.map(|face| tree.leaves[face.index()]);
            let rank = tree[under].ranks.start;
            let fork = tree.places_above(top).find(|above| tree[above.beside].ranks.contains(&rank))?;
            let loss =
                |it: &Occlusion| u32::from(it.weight) * u32::from(fork.rule.second_is_last(it.eye) != fork.is_second);
            let weight: u32 = pair.iter().map(loss).sum();
            (weight > 0).then_some((top, under, fork.fork, weight))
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
