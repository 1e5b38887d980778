//! Where the submodels can be: samples of the five poses, and of the transitions between them.

use glam::{DAffine3, DMat3};

use super::planes::is_drawn_in_one_piece;
use crate::format::model_data;
use crate::model::{Angles, Pose, Robot, Skeleton, SubmodelId};

/// Samples between two poses are at most this far apart, in the game's angle steps (about 11 degrees).
const SAMPLE_TURN: f64 = 2048.0;

/// The share of viewpoints that look at transitions. It is small, because a robot spends most of its time in a pose.
const TRANSITION_SHARE: f64 = 0.1;

/// What is known of whether a joint turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKnowledge {
    /// The robot's poses describe all of the joint's motion.
    Full,
    /// The model came from a POL. That format holds no poses, but the game may still turn the joint.
    Unknown,
    /// The model came from a POL whose draw order assumes that the joint never turns.
    LikelyStill,
}

#[derive(PartialEq)]
pub struct SampledMotion {
    pub skeleton: Skeleton,
    /// What is known of each submodel's joint.
    knowledge: Vec<JointKnowledge>,
    /// For each pose sample, the transform of each submodel. The sample with all angles zero comes first, then the
    /// poses, then the transitions.
    pose_samples: Vec<Vec<DAffine3>>,
}

impl SampledMotion {
    /// The samples that are not transitions: all angles zero, and the five poses.
    const KEY_POSES: usize = 1 + Pose::ALL.len();

    pub fn of(robot: &Robot) -> Self {
        let skeleton = robot.skeleton();
        let poseless = robot.original.as_deref().filter(|model| model.poses.is_none() && !skeleton.is_animated());
        let program = poseless.and_then(|model| model_data::decode(model).ok()).map(|(program, _)| program);
        let know = |id: SubmodelId| match &program {
            Some(program) if id != SubmodelId::ROOT && is_drawn_in_one_piece(program, id) => JointKnowledge::Unknown,
            Some(_) if id != SubmodelId::ROOT => JointKnowledge::LikelyStill,
            _ => JointKnowledge::Full,
        };
        let knowledge = skeleton.ids().map(know).collect();

        let mut angles = vec![skeleton.angles(None)];
        if skeleton.is_animated() {
            angles.extend(Pose::ALL.map(|pose| skeleton.angles(Some(pose))));
            let pairs = (0..Self::KEY_POSES).flat_map(|a| (0..a).map(move |b| (a, b)));
            let transitions: Vec<_> = pairs.flat_map(|(a, b)| between(&angles[a], &angles[b])).collect();
            for pose_sample in transitions {
                if !angles.contains(&pose_sample) {
                    angles.push(pose_sample);
                }
            }
        }
        let pose_samples = angles.iter().map(|angles| skeleton.motions(angles)).collect();
        Self { skeleton, knowledge, pose_samples }
    }

    /// Divides `total` viewpoints among the pose samples. Yields each sample that gets any, with its count.
    pub fn share_out(&self, total: usize) -> impl Iterator<Item = (usize, usize)> {
        let poses = &self.pose_samples[1..self.pose_samples.len().min(Self::KEY_POSES)];
        let transitions = self.pose_samples.len() - 1;
        let pose_share = (1.0 - TRANSITION_SHARE) / Pose::ALL.len() as f64;
        // The game shows all angles zero only until a robot first moves.
        let share = move |pose_sample: usize| match pose_sample {
            0 if poses.contains(&self.pose_samples[0]) => 0.0,
            0 => pose_share / 2.0,
            1..Self::KEY_POSES => pose_share,
            _ => TRANSITION_SHARE / (transitions - poses.len()) as f64,
        };
        let eyes_per_share = total as f64 / (0..=transitions).map(share).sum::<f64>();
        let eyes = (0..=transitions).scan(0.0, move |due: &mut f64, pose_sample| {
            let before = due.round();
            *due += share(pose_sample) * eyes_per_share;
            Some((pose_sample, (due.round() - before) as usize))
        });
        eyes.filter(|&(_, eyes)| eyes > 0)
    }

    /// Whether this joint is taken never to turn.
    pub fn is_fixed(&self, joint: SubmodelId) -> bool {
        self.knowledge[joint.index()] != JointKnowledge::Unknown && !self.skeleton.moves(joint)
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
        self.joints_between(a, b).all(|joint| self.knowledge[joint.index()] == JointKnowledge::Full)
    }

    /// The transform from `part` to `frame` in one pose sample.
    pub fn relative(&self, part: SubmodelId, frame: SubmodelId, pose_sample: usize) -> DAffine3 {
        self.pose_samples[pose_sample][frame.index()].inverse() * self.pose_samples[pose_sample][part.index()]
    }

    /// Every distinct transform from `part` to `frame`, over all pose samples.
    pub fn sweep(&self, part: SubmodelId, frame: SubmodelId) -> Vec<DAffine3> {
        let mut transforms: Vec<DAffine3> = Vec::new();
        for frame_from_part in (0..self.pose_samples.len()).map(|pose_sample| self.relative(part, frame, pose_sample)) {
            if !transforms.iter().any(|known| known.abs_diff_eq(frame_from_part, 1e-9)) {
                transforms.push(frame_from_part);
            }
        }
        transforms
    }
}

/// Every rotation of a joint: in the poses, and at samples of the transitions between them.
pub fn joint_turns(robot: &Robot, joint: SubmodelId) -> Vec<DMat3> {
    let parent = robot[joint].joint.parent.unwrap_or(joint);
    SampledMotion::of(robot).sweep(joint, parent).iter().map(|frame_from_part| frame_from_part.matrix3).collect()
}

/// Samples the transitions between two poses. The game turns every angle at the same speed until it arrives, so the two
/// directions take different paths. The straight midpoint is added too, because an interrupted turn passes near it.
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
