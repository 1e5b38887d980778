//! Chooses the joints that reproduce the most movement, and finds the best rotation for each.
//!
//! Every limb could be a part. One that is not kept moves with the nearest kept limb above it. Errors are squared
//! distances summed by area, so all the work is on a few [`Moments`], however dense the mesh.

use glam::{DMat3, DMat4, DVec3};
use rayon::prelude::*;

use super::moments::{Moments, best_motion};
use crate::model::{Angles, limits};

/// How many times every joint is solved again, taking the limbs below it into account. More gains little.
const SWEEPS: usize = 2;
/// A joint costs cuts, so it is kept only if it reduces the error by this share of all movement.
const LEAST_GAIN: f64 = 2e-4;
/// Errors below this share of the surface's own spread are rounding.
const NOISE_SHARE: f64 = 1e-7;
/// How often each joint may be exchanged for a better one.
const EXCHANGE_ROUNDS: usize = 2;

/// A bone or object that could become a submodel.
#[derive(Clone, Copy)]
pub(crate) struct Limb {
    /// The index of its parent, which is an earlier limb. The first limb is the body, and is its own parent.
    pub parent: usize,
    pub pivot: DVec3,
}

/// Where each limb should be in one pose.
pub(crate) type PoseTarget = Vec<Moments>;

/// The limbs that were kept as parts.
#[derive(Clone)]
pub(crate) struct RigidRig {
    /// Each part's limb, in rising order.
    pub kept: Vec<usize>,
    /// For each limb, the part that it moves with.
    pub carriers: Vec<usize>,
    /// The kept limbs. Their parents are indices into this list.
    pub parts: Vec<Limb>,
}

/// The pose of a rig that comes nearest to a target.
pub(crate) struct PosedRig {
    /// Each part's motion relative to its parent. The body's, which the game leaves out, is relative to the scene.
    turns: Vec<DMat4>,
    /// Each part's motion relative to the body.
    motions: Vec<DMat4>,
    parts: PoseTarget,
    pub error: f64,
}

impl RigidRig {
    pub fn new(limbs: &[Limb], mut kept: Vec<usize>) -> Self {
        kept.sort_unstable();
        let mut carriers = vec![0; limbs.len()];
        for (index, limb) in limbs.iter().enumerate() {
            carriers[index] = kept.binary_search(&index).unwrap_or(carriers[limb.parent]);
        }
        let parts = kept.iter().map(|&index| Limb { parent: carriers[limbs[index].parent], ..limbs[index] }).collect();
        Self { kept, carriers, parts }
    }

    /// The best rig of at most so many joints, within the engine's levels.
    pub fn choose(limbs: &[Limb], targets: &[&PoseTarget], joints: usize) -> Self {
        let rated = |kept: Vec<usize>| {
            let rig = Self::new(limbs, kept);
            let fits = (0..rig.parts.len()).all(|part| rig.below_body(part).count() <= limits::LEVELS);
            fits.then(|| (targets.iter().map(|target| rig.pose(target).error).sum::<f64>(), rig))
        };
        let with_best_joint = |kept: &[usize]| {
            let tries = (1..limbs.len()).into_par_iter().filter(|limb| !kept.contains(limb));
            tries.filter_map(|limb| rated([kept, &[limb]].concat())).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let Some(mut best) = rated(vec![0]) else { unreachable!("the body alone has no levels") };
        let spread = |limb: &Moments| limb.distance(DMat4::IDENTITY, DMat4::from_scale(DVec3::ZERO));
        let noise = NOISE_SHARE * targets.iter().copied().flatten().map(spread).sum::<f64>();
        let least_gain = (LEAST_GAIN * best.0).max(noise);
        while best.1.kept.len() <= joints
            && let Some(better) = with_best_joint(&best.1.kept).filter(|next| next.0 < best.0 - least_gain)
        {
            best = better;
        }
        for place in std::iter::repeat_n(1..best.1.kept.len(), EXCHANGE_ROUNDS).flatten() {
            let others = [&best.1.kept[..place], &best.1.kept[place + 1..]].concat();
            best = with_best_joint(&others).filter(|next| next.0 < best.0 - noise).unwrap_or(best);
        }
        best.1
    }

    /// A part and its ancestors, without the body.
    fn below_body(&self, part: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(part), |&part| Some(self.parts[part].parent)).take_while(|&part| part > 0)
    }

    /// Solves a pose. Each part is first turned to its own target, from the body down. Later sweeps also count the
    /// parts that it carries.
    pub fn pose(&self, target: &PoseTarget) -> PosedRig {
        let mut parts = vec![Moments::ZERO; self.parts.len()];
        target.iter().zip(&self.carriers).for_each(|(&limb, &part)| parts[part] += limb);
        let mut turns = vec![DMat4::IDENTITY; parts.len()];
        let mut motions = vec![DMat4::IDENTITY; parts.len()];
        for sweep in 0..=SWEEPS {
            let mut crosses: Vec<DMat4> = parts.iter().map(|part| part.cross).collect();
            for part in (1..parts.len()).rev().filter(|_| sweep > 0) {
                let carried = crosses[part] * turns[part].transpose();
                crosses[self.parts[part].parent] += carried;
            }
            turns[0] = best_motion(crosses[0], None);
            for (part, limb) in self.parts.iter().enumerate().skip(1) {
                let parent_from_scene = (turns[0] * motions[limb.parent]).inverse();
                turns[part] = best_motion(parent_from_scene * crosses[part], Some(limb.pivot));
                motions[part] = motions[limb.parent] * turns[part];
            }
        }
        let error = parts.iter().zip(&motions).map(|(part, &motion)| part.error(turns[0] * motion)).sum();
        PosedRig { turns, motions, parts, error }
    }
}

impl PosedRig {
    /// The angles of a part's joint. The body has none.
    pub fn angles(&self, part: usize) -> Angles {
        if part == 0 { Angles::ZERO } else { angles_of(DMat3::from_mat4(self.turns[part])) }
    }

    /// How far the target turns the body, which the game cannot.
    pub fn body_turn_radians(&self) -> f64 {
        self.turns[0].to_scale_rotation_translation().1.angle_between(glam::DQuat::IDENTITY)
    }

    /// The sum of squared distances to another pose of the same rig, or to rest.
    pub fn distance(&self, other: Option<&Self>) -> f64 {
        let there = |part: usize| other.map_or(DMat4::IDENTITY, |other| other.motions[part]);
        self.parts.iter().enumerate().map(|(index, part)| part.distance(self.motions[index], there(index))).sum()
    }
}

/// A rotation as the game's angles. One that is within a step of zero is rounding noise, and becomes zero.
pub(crate) fn angles_of(rotation: DMat3) -> Angles {
    let angles = Angles::from_rotation(rotation);
    if angles.to_array().iter().all(|angle| angle.unsigned_abs() <= 1) { Angles::ZERO } else { angles }
}
