//! Where the submodels can be: the poses, and samples of the ways between them.

use glam::{DAffine3, DMat3};

use super::planes::is_drawn_in_one_piece;
use crate::format::model_data;
use crate::model::{Angles, Pose, Robot, Skeleton, SubmodelId};

/// Samples between two poses are at most this far apart, in the game's angle steps (about 11 degrees).
const SAMPLE_TURN: f64 = 2048.0;

/// The game dwells in its poses and passes quickly between them, so the ways between get this share of the eyes.
const WAYS_SHARE: f64 = 0.1;

/// What is known of whether a joint turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// Its poses say all.
    Full,
    /// It came from a POL, which has no poses though its robot may.
    Unknown,
    /// The same, but that POL was sorted as if it stood still.
    LikelyStill,
}

#[derive(PartialEq)]
pub struct Motion {
    pub skeleton: Skeleton,
    /// By submodel.
    knowledge: Vec<Knowledge>,
    /// Each submodel's motion, in each stance. All angles zero comes first, then the poses, then the ways between.
    stances: Vec<Vec<DAffine3>>,
}

impl Motion {
    /// All angles zero, and the five poses.
    const KEY_STANCES: usize = 1 + Pose::ALL.len();

    pub fn of(robot: &Robot) -> Self {
        let skeleton = robot.skeleton();
        let poseless = robot.original.as_deref().filter(|model| model.poses.is_none() && !skeleton.is_animated());
        let program = poseless.and_then(|model| model_data::decode(model).ok()).map(|(program, _)| program);
        let know = |id: SubmodelId| match &program {
            Some(program) if id != SubmodelId::ROOT && is_drawn_in_one_piece(program, id) => Knowledge::Unknown,
            Some(_) if id != SubmodelId::ROOT => Knowledge::LikelyStill,
            _ => Knowledge::Full,
        };
        let knowledge = skeleton.ids().map(know).collect();

        let mut angles = vec![skeleton.angles(None)];
        if skeleton.is_animated() {
            angles.extend(Pose::ALL.map(|pose| skeleton.angles(Some(pose))));
            let pairs = (0..Self::KEY_STANCES).flat_map(|a| (0..a).map(move |b| (a, b)));
            let ways: Vec<_> = pairs.flat_map(|(a, b)| between(&angles[a], &angles[b])).collect();
            for stance in ways {
                if !angles.contains(&stance) {
                    angles.push(stance);
                }
            }
        }
        let stances = angles.iter().map(|angles| skeleton.motions(angles)).collect();
        Self { skeleton, knowledge, stances }
    }

    /// Shares `total` eyes among the stances, and leaves out those that get none.
    pub fn share_out(&self, total: usize) -> impl Iterator<Item = (usize, usize)> {
        let poses = &self.stances[1..self.stances.len().min(Self::KEY_STANCES)];
        let ways = self.stances.len() - 1;
        let pose_share = (1.0 - WAYS_SHARE) / Pose::ALL.len() as f64;
        // The game shows all angles zero only until a robot first moves.
        let share = move |stance: usize| match stance {
            0 if poses.contains(&self.stances[0]) => 0.0,
            0 => pose_share / 2.0,
            1..Self::KEY_STANCES => pose_share,
            _ => WAYS_SHARE / (ways - poses.len()) as f64,
        };
        let eyes_per_share = total as f64 / (0..=ways).map(share).sum::<f64>();
        let eyes = (0..=ways).scan(0.0, move |due: &mut f64, stance| {
            let before = due.round();
            *due += share(stance) * eyes_per_share;
            Some((stance, (due.round() - before) as usize))
        });
        eyes.filter(|&(_, eyes)| eyes > 0)
    }

    /// Whether this joint is taken never to turn.
    pub fn is_fixed(&self, joint: SubmodelId) -> bool {
        self.knowledge[joint.index()] != Knowledge::Unknown && !self.skeleton.moves(joint)
    }

    /// The joints on the way from one submodel to another.
    fn joints_between(&self, a: SubmodelId, b: SubmodelId) -> impl Iterator<Item = SubmodelId> {
        self.skeleton.ids().filter(move |&joint| self.skeleton.is_within(a, joint) != self.skeleton.is_within(b, joint))
    }

    /// Whether the two are taken never to move against each other.
    pub fn are_rigid(&self, a: SubmodelId, b: SubmodelId) -> bool {
        self.joints_between(a, b).all(|joint| self.is_fixed(joint))
    }

    /// Whether all that the two do against each other is known.
    pub fn is_known(&self, a: SubmodelId, b: SubmodelId) -> bool {
        self.joints_between(a, b).all(|joint| self.knowledge[joint.index()] == Knowledge::Full)
    }

    /// Where `part` is in one stance, as seen from `frame`.
    pub fn relative(&self, part: SubmodelId, frame: SubmodelId, stance: usize) -> DAffine3 {
        self.stances[stance][frame.index()].inverse() * self.stances[stance][part.index()]
    }

    /// Every different place that `part` takes, as seen from `frame`.
    pub fn sweep(&self, part: SubmodelId, frame: SubmodelId) -> Vec<DAffine3> {
        let mut places: Vec<DAffine3> = Vec::new();
        for place in (0..self.stances.len()).map(|stance| self.relative(part, frame, stance)) {
            if !places.iter().any(|known| known.abs_diff_eq(place, 1e-9)) {
                places.push(place);
            }
        }
        places
    }
}

/// Every way that a joint is turned: in the poses, and at samples of the ways between.
pub fn joint_turns(robot: &Robot, joint: SubmodelId) -> Vec<DMat3> {
    let parent = robot[joint].joint.parent.unwrap_or(joint);
    Motion::of(robot).sweep(joint, parent).iter().map(|place| place.matrix3).collect()
}

/// Stances between two poses. The game turns every angle at one speed until it arrives, so the way there is not the
/// way back, and neither is the straight one that an interrupted turn comes near.
fn between(a: &[Angles], b: &[Angles]) -> Vec<Vec<Angles>> {
    let turns = |from: &Angles, to: &Angles| -> [f64; 3] {
        std::array::from_fn(|axis| f64::from(to.to_array()[axis].wrapping_sub(from.to_array()[axis])).abs())
    };
    let longest = a.iter().zip(b).flat_map(|(from, to)| turns(from, to)).fold(0.0, f64::max);
    let steps = (longest / SAMPLE_TURN).ceil();
    let after = |from: &[Angles], to: &[Angles], turned: f64| -> Vec<Angles> {
        let shares = |from, to| turns(from, to).map(|turn| (turned / turn).min(1.0));
        from.iter().zip(to).map(|(from, to)| from.towards(*to, shares(from, to))).collect()
    };
    let turned = (1..steps as usize).map(|step| longest * step as f64 / steps);
    let midway = a.iter().zip(b).map(|(from, to)| from.towards(*to, [0.5; 3])).collect();
    turned.flat_map(|turned| [after(a, b, turned), after(b, a, turned)]).chain([midway]).collect()
}
