//! Removes points from a mesh, always where the change is least visible.
//!
//! Edges are collapsed by Garland and Heckbert's error quadrics, whose planes are the source's, weighted by what the
//! eye sees of them. Each round prices every edge and collapses the cheapest that do not touch. A limb is never
//! pinched off, but a tunnel may close, and a small shell may go altogether.

mod fans;
mod quadric;

use glam::DVec3;
use rayon::prelude::*;

use self::fans::{CollapseEffect, Fans};
pub use self::quadric::Quadric;
use super::mesh::Mesh;
use super::symmetry::Symmetry;
use crate::model::{PointId, SubmodelId};
use crate::report::{Cancelled, Progress};

/// The share of the points that one round tries to remove: the first while far from the goal, and the second near the
/// goal, where the order of collapses matters.
const ROUND_SHARES: [f64; 2] = [0.8, 0.06];
/// An edge costs as if its ends moved off the surface by this share of its length, so that flat surface thins out evenly.
const LENGTH_COST: f64 = 2e-3;
/// Losing all the area round an edge costs as if it moved by the square root of this many pixels.
const THINNING_COST: f64 = 20.0;
/// With more points than this, no collapse can thin a limb visibly, so the thinning cost is not computed.
const FEW_POINTS: usize = 8000;

/// A mesh to simplify: the half that [`Symmetry`] leaves.
#[derive(Default)]
pub struct WeightedMesh {
    pub mesh: Mesh,
    /// For each point, the error of moving it.
    pub quadrics: Vec<Quadric>,
    /// For each point, its share of the error of removing its whole shell.
    pub losses: Vec<f64>,
    /// The submodels that are wraps. A shell of theirs that faces inward is a cavity, which nobody sees.
    pub wraps: Vec<SubmodelId>,
}

impl WeightedMesh {
    pub fn append(&mut self, other: Self) {
        self.mesh.append(other.mesh);
        self.quadrics.extend(other.quadrics);
        self.losses.extend(other.losses);
        self.wraps.extend(other.wraps);
    }
}

/// One way of removing points.
#[derive(Clone, Copy)]
enum Removal {
    Collapse([PointId; 2]),
    DropShell(usize),
}

#[derive(Clone)]
pub struct Simplifier<'a> {
    fans: Fans,
    symmetry: &'a Symmetry,
    quadrics: Vec<Quadric>,
    losses: Vec<f64>,
    wraps: Vec<SubmodelId>,
    /// The points that are left. It may still list some that the current round has removed.
    left: Vec<PointId>,
}

impl<'a> Simplifier<'a> {
    pub fn new(dense: WeightedMesh, symmetry: &'a Symmetry) -> Self {
        let left = (0..dense.mesh.points.len()).map(PointId::at).collect();
        Self {
            fans: Fans::new(dense.mesh),
            symmetry,
            quadrics: dense.quadrics,
            losses: dense.losses,
            wraps: dense.wraps,
            left,
        }
    }

    /// The shells that may be removed, each with the error of removing it. A submodel always keeps its most visible
    /// shell, however small.
    fn spare_shells(&self) -> Vec<(f64, Vec<PointId>)> {
        let mut shells = Vec::new();
        let mut found = vec![false; self.quadrics.len()];
        for &first in &self.left {
            let mut shell = Vec::new();
            let mut done = 0;
            shell.extend((!std::mem::replace(&mut found[first.index()], true)).then_some(first));
            while let Some(&point) = shell.get(done) {
                done += 1;
                let corners = self.fans.fan(point).flat_map(|triangle| self.fans.mesh.triangles[triangle]);
                shell.extend(corners.filter(|corner| !std::mem::replace(&mut found[corner.index()], true)));
            }
            shells.extend((done > 0).then(|| (self.loss(&shell), shell)));
        }
        let part = |shell: &(f64, Vec<PointId>)| self.fans.mesh.parts[shell.1[0].index()];
        shells.sort_by(|a, b| part(a).cmp(&part(b)).then(b.0.total_cmp(&a.0)));
        let mut last = None;
        shells.retain(|shell| last.replace(part(shell)) == Some(part(shell)));
        shells
    }

    fn loss(&self, shell: &[PointId]) -> f64 {
        // The origin lies in the mirror, so the open side of a half adds no volume.
        let cone =
            |number: usize| self.fans.mesh.triangle(number).area_vector().dot(self.fans.mesh.triangle(number).0[0]);
        let volume = || shell.iter().flat_map(|&point| self.fans.fan(point)).map(cone).sum::<f64>();
        let is_cavity = self.wraps.contains(&self.fans.mesh.parts[shell[0].index()]) && volume() <= 0.0;
        if is_cavity { 0.0 } else { shell.iter().map(|point| self.losses[point.index()]).sum() }
    }

    fn is_in_mirror(&self, point: PointId) -> bool {
        self.symmetry.is_in_mirror(&self.fans.mesh, point)
    }

    /// How many copies of the surface at a point the whole robot has: two if it is mirrored.
    fn copies(&self, point: PointId) -> usize {
        1 + usize::from(self.symmetry.twin(self.fans.mesh.parts[point.index()]).is_some())
    }

    /// How many points of the whole robot these points of the half stand for.
    fn count(&self, points: &[PointId]) -> usize {
        let there = points.iter().filter(|&&point| self.fans.is_there(point));
        there.map(|&point| self.copies(point) - usize::from(self.is_in_mirror(point))).sum()
    }

    /// Simplifies until the whole robot has `goal` points, or as near to that as it can, and returns the half. Shells
    /// that cannot be seen are always removed.
    pub fn reduce_to(&mut self, goal: usize, progress: &Progress) -> Result<Mesh, Cancelled> {
        loop {
            progress.check()?;
            self.left.retain(|&point| self.fans.is_there(point));
            let (unseen, shells): (Vec<_>, Vec<_>) = self.spare_shells().into_iter().partition(|shell| shell.0 == 0.0);
            unseen.into_iter().flat_map(|shell| shell.1).for_each(|point| self.fans.remove_point(point));
            let points = self.count(&self.left);
            if points <= goal || !self.round(points, goal, &shells) {
                return Ok(self.fans.mesh.subset(self.fans.triangles()));
            }
        }
    }

    /// Makes one round of the cheapest removals, and returns whether it changed anything.
    fn round(&mut self, mut points: usize, goal: usize, shells: &[(f64, Vec<PointId>)]) -> bool {
        let [most, least] = ROUND_SHARES;
        let share = (0.1 * (points as f64 / goal.max(1) as f64 - 1.0)).clamp(least, most);
        let mut tries = (share * self.left.len() as f64).ceil() as usize;
        let steps = self.steps(shells);
        let mut touched = vec![false; self.quadrics.len()];
        let mut changed = false;
        let worst = steps.get(tries).or(steps.last()).map_or(0.0, |step| step.0);
        for (cost, step) in steps {
            if tries == 0 || points <= goal {
                break;
            }
            match step {
                Removal::DropShell(shell) => {
                    points -= self.count(&shells[shell].1);
                    shells[shell].1.iter().for_each(|&point| self.fans.remove_point(point));
                }
                Removal::Collapse(ends) if ends.iter().any(|end| touched[end.index()] || !self.fans.is_there(*end)) => {
                }
                Removal::Collapse(ends) => {
                    let before = self.count(&ends);
                    match self.fans.collapse_effect(ends[0], ends[1]) {
                        CollapseEffect::Kept if self.collapse(ends, f64::from(worst.max(cost))) => {
                            points -= before - self.count(&ends);
                        }
                        CollapseEffect::Pinched(third) if self.close_tunnel([ends[0], ends[1], third]) => {
                            points += self.count(&[ends[0], ends[1], third]);
                        }
                        _ => continue,
                    }
                    ends.iter().for_each(|end| touched[end.index()] = true);
                }
            }
            tries -= 1;
            changed = true;
        }
        changed
    }

    /// Every possible removal, with its error for each point that it saves, the cheapest first.
    fn steps(&self, shells: &[(f64, Vec<PointId>)]) -> Vec<(f32, Removal)> {
        let edges = self.left.par_iter().flat_map_iter(|&from| {
            let later = self.fans.ring(from).into_iter().filter(move |to| to.0 > from);
            later.map(move |(to, _)| {
                (self.cost([from, to], self.goals([from, to])[0]) as f32, Removal::Collapse([from, to]))
            })
        });
        let mut steps: Vec<(f32, Removal)> = edges.collect();
        for (number, (loss, points)) in shells.iter().enumerate() {
            steps.push((
                (loss * self.copies(points[0]) as f64 / self.count(points) as f64) as f32,
                Removal::DropShell(number),
            ));
        }
        // No cost is negative, so the bits of the costs sort in the same order as their values. Plain numbers sort much
        // more quickly than the steps would.
        let key = |(number, step): (u64, &(f32, Removal))| u64::from(step.0.to_bits()) << u32::BITS | number;
        let mut keys = Vec::from_iter((0..).zip(&steps).map(key));
        keys.par_sort_unstable();
        keys.into_iter().map(|key| steps[key as u32 as usize]).collect()
    }

    /// Where an edge might collapse to, the best place first.
    fn goals(&self, ends: [PointId; 2]) -> [DVec3; 3] {
        let [a, b] = ends.map(|end| self.fans.mesh[end]);
        let quadric = self.quadrics[ends[0].index()] + self.quadrics[ends[1].index()];
        match ends.map(|end| self.is_in_mirror(end)) {
            [false, false] => {
                let best = quadric.best_near(a.midpoint(b), false);
                let crosses =
                    self.symmetry.is_halved(self.fans.mesh.parts[ends[0].index()]) && best.x < a.x.min(b.x) / 2.0;
                [if crosses { quadric.best_near(a.midpoint(b).with_x(a.x.min(b.x)), true) } else { best }, a, b]
            }
            [true, true] => [quadric.best_near(a.midpoint(b), true), a, b],
            [true, false] => [quadric.best_near(a, true), a, a],
            [false, true] => [quadric.best_near(b, true), b, b],
        }
    }

    fn cost(&self, ends: [PointId; 2], goal: DVec3) -> f64 {
        let [a, b] = ends.map(|end| self.fans.mesh[end]);
        let [first, second] = ends.map(|end| &self.quadrics[end.index()]);
        let added = first.error(goal) + second.error(goal) - first.error(a) - second.error(b);
        let weight = first.weight() + second.weight();
        let evenness = weight * LENGTH_COST * LENGTH_COST * a.distance_squared(b);
        let saves_one = ends.iter().all(|&end| self.is_in_mirror(end));
        let thinning = if self.left.len() < FEW_POINTS {
            let lost = self.lost_share(ends, goal);
            THINNING_COST * weight * (lost * lost)
        } else {
            0.0
        };
        (added.max(0.0) + evenness + thinning) * if saves_one { 2.0 } else { 1.0 }
    }

    /// The share of the area round an edge that collapsing it removes. A thin limb can lose most of its pixels while
    /// its sides hardly move, which the quadrics do not measure.
    fn lost_share(&self, ends: [PointId; 2], goal: DVec3) -> f64 {
        let (kept, after) =
            self.fans.moved(ends, goal).fold((0.0, 0.0), |sum, it| (sum.0 + it.1.area(), sum.1 + it.2.area()));
        let on_edge = self.fans.fan(ends[0]).filter(|&number| self.fans.mesh.triangles[number].contains(&ends[1]));
        let before = kept + on_edge.map(|number| self.fans.mesh.triangle(number).area()).sum::<f64>();
        (1.0 - after / before).max(0.0)
    }

    /// Collapses an edge, if some goal that costs no more than `limit` folds nothing over.
    fn collapse(&mut self, ends: [PointId; 2], limit: f64) -> bool {
        let goals = self.goals(ends);
        let is_halved = self.symmetry.is_halved(self.fans.mesh.parts[ends[0].index()]);
        let is_sound = |&goal: &DVec3| {
            // A new edge in the mirror plane with a triangle on each side would have four triangles in the whole mesh.
            let pinches = |(end, other): (PointId, PointId)| {
                let is_new = |point: PointId| point != other && self.fans.ring(other).iter().all(|it| it.0 != point);
                !self.is_in_mirror(end) && self.fans.ring(end).iter().any(|it| self.is_in_mirror(it.0) && is_new(it.0))
            };
            let lies_in_mirror = || self.fans.moved(ends, goal).any(|it| it.2.0.iter().all(|corner| corner.x == 0.0));
            (goal == goals[0] || self.cost(ends, goal) <= limit)
                && self.fans.stays_upright(ends, goal)
                && !(is_halved
                    && goal.x == 0.0
                    && (pinches((ends[0], ends[1])) || pinches((ends[1], ends[0])) || lies_in_mirror()))
        };
        let Some(goal) = goals.into_iter().find(is_sound) else { return false };
        self.fans.collapse(ends[0], ends[1], goal);
        let lost = self.quadrics[ends[1].index()];
        self.quadrics[ends[0].index()] += lost;
        self.losses[ends[0].index()] += self.losses[ends[1].index()];
        true
    }

    fn close_tunnel(&mut self, corners: [PointId; 3]) -> bool {
        let is_tunnel = self.fans.is_tunnel(corners) && !self.fans.rings_a_patch(corners);
        let Some(copies) = is_tunnel.then(|| self.fans.cut_along(corners)).flatten() else { return false };
        for (corner, copy) in corners.into_iter().zip(copies) {
            self.quadrics.push(self.quadrics[corner.index()]);
            self.losses.push(0.0);
            self.left.push(copy);
        }
        true
    }
}
