//! Derives joints and poses from clips that were not made for the game.
//!
//! The robot is built in its rest frame. Each other pose is a frame of a suitable clip, chosen to differ much from rest
//! and to be reproducible by rigid parts. The best frames and the best joints depend on each other, so they are chosen
//! alternately.

mod limbs;

use std::collections::BTreeSet;

use glam::DMat4;

use self::limbs::Limbs;
use super::clip_names::{ClipAction, words};
use super::clips::{self, ClipFrame, FRAMES, MergedClip};
use super::nodes::Nodes;
use super::parts::{Parts, PlannedSubmodel};
use super::triangles::SceneTriangle;
use crate::format::scene::{LocalTransform, SceneError};
use crate::geometry::{Bounds, polygon};
use crate::import::rig::{PoseTarget, PosedRig, RigidRig};
use crate::model::ClipChoice;
use crate::model::{Pose, SubmodelId, limits};

/// How many clips are tried for one pose.
const MAX_CLIPS: usize = 8;
/// How often the joints are chosen for the frames, and the frames for the joints.
const ROUNDS: usize = 2;
/// A frame's score falls to a quarter if the rigid parts miss it by this share of the radius.
const TOLERATED_MISS: f64 = 0.006;
/// It also falls to a quarter if the frame turns the body by this much, since the game cannot turn the body in a pose.
const TOLERATED_TURN_RADIANS: f64 = 0.2;
/// A frame from a clip that does not really suit the pose must keep at least this share of its score.
const FALLBACK_FIDELITY: f64 = 0.1;
/// A pose moves at least this share as far as the farthest frame of its clip.
const LEAST_MOVE_SHARE: f64 = 0.3;
/// A fire pose from a shot must move further, because a frame near the start or the end of that clip aims at nothing.
const LEAST_FIRE_MOVE_SHARE: f64 = 0.75;
/// A frame that moves the parts by less than this share of the radius is the same as rest.
const STILL_SHARE: f64 = 1e-3;

/// The candidate frames for one pose, in groups. A later group is used only if no frame of an earlier one is good
/// enough.
type FrameGroups = Vec<Vec<ClipFrame>>;

/// The candidate frames for each pose.
pub(super) struct PosePlan<'a> {
    clips: &'a [MergedClip<'a>],
    options: [FrameGroups; 5],
    choices: &'a [ClipChoice],
    modelled: Vec<LocalTransform>,
}

impl<'a> PosePlan<'a> {
    pub fn new(clips: &'a [MergedClip<'a>], choices: &'a [ClipChoice], nodes: &Nodes) -> Result<Self, SceneError> {
        let actions: Vec<ClipAction> = clips.iter().map(|clip| ClipAction::of(&clip.name)).collect();
        let modelled = nodes.locals();
        let mut options: [FrameGroups; 5] = Default::default();
        for (pose, options) in Pose::ALL.into_iter().zip(&mut options) {
            let frames = |clip: usize, seconds: Option<f64>| {
                let times = match seconds {
                    Some(seconds) => vec![seconds],
                    None if pose == Pose::Rest => vec![match actions[clip] {
                        ClipAction::Idle | ClipAction::Flying => clips[clip].typical_time(&modelled)?,
                        ClipAction::Moving => clips[clip].balanced_time(nodes)?,
                        // Any other action starts from rest.
                        _ => 0.0,
                    }],
                    // A clip with few keys may have its extremes between the even frames.
                    None => {
                        [clips[clip].even_times(FRAMES)?, clips[clip].key_times(FRAMES)?.unwrap_or_default()].concat()
                    }
                };
                Ok(times.into_iter().map(|seconds| ClipFrame { clip, seconds }).collect::<Vec<_>>())
            };
            if let Some(choice) = choices.iter().rfind(|choice| choice.pose == pose) {
                options.push(frames(clips::chosen(clips, choice)?, choice.seconds)?);
                continue;
            }
            for group in ClipAction::suiting(pose) {
                let mut suiting: Vec<usize> = (0..clips.len()).filter(|&clip| group.contains(&actions[clip])).collect();
                // `Idle` goes before `Idle_Crouch`.
                suiting.sort_by_cached_key(|&clip| words(&clips[clip].name).len());
                let all = suiting.into_iter().take(MAX_CLIPS).map(|clip| frames(clip, None));
                options.push(all.collect::<Result<Vec<_>, SceneError>>()?.concat());
            }
            // Groups that are never reached would only slow the search.
            options.retain(|frames| !frames.is_empty());
            options.truncate(2);
        }
        Ok(Self { clips, options, choices, modelled })
    }

    /// Whether any clip suits a pose.
    pub fn has_frames(&self) -> bool {
        self.options.iter().any(|groups| !groups.is_empty())
    }

    /// The frame that the robot is built in.
    pub fn rest(&self) -> Option<ClipFrame> {
        self.options[Pose::Rest.index()].iter().flatten().next().copied()
    }

    /// The nodes' transforms in a frame.
    pub fn locals(&self, frame: ClipFrame) -> Result<Vec<LocalTransform>, SceneError> {
        let mut locals = self.modelled.clone();
        self.clips[frame.clip].apply(frame.seconds, &mut locals)?;
        Ok(locals)
    }

    /// For each of these frames, every node's motion from the rest frame, which the nodes must be in.
    pub fn motions(
        &self,
        nodes: &Nodes,
        frames: [Option<ClipFrame>; 5],
    ) -> Result<[Option<Vec<DMat4>>; 5], SceneError> {
        let mut motions: [Option<Vec<DMat4>>; 5] = Default::default();
        for (motions, frame) in motions.iter_mut().zip(frames) {
            *motions = frame.map(|frame| self.locals(frame)).transpose()?.map(|locals| nodes.motions(&locals));
        }
        Ok(motions)
    }

    fn reason(&self, pose: Pose, frame: ClipFrame) -> Reason {
        match self.choices.iter().rfind(|choice| choice.pose == pose) {
            Some(choice) if choice.seconds.is_some() => Reason::Named,
            Some(_) => Reason::Chosen,
            None if matches!(ClipAction::of(&self.clips[frame.clip].name), ClipAction::Dying | ClipAction::Jumping) => {
                Reason::Fallback
            }
            _ => Reason::Suits,
        }
    }

    /// The parts, and the frame that each pose became. The nodes and triangles must be in the rest frame.
    pub fn rig(
        &self,
        nodes: &Nodes,
        triangles: &[SceneTriangle],
    ) -> Result<(Parts, [Option<ClipFrame>; 5]), SceneError> {
        let motions = |&frame: &ClipFrame| Ok(nodes.motions(&self.locals(frame)?));
        let used = self.options.iter().flatten().flatten().map(|frame| frame.clip).collect::<BTreeSet<_>>();
        let animated = used.into_iter().flat_map(|clip| &self.clips[clip].nodes).copied().collect();
        let radius = triangles.iter().flat_map(|triangle| triangle.points).collect::<Bounds>().radius();
        let first_choices: Vec<&ClipFrame> =
            self.options.iter().filter_map(|groups| groups.first()).flatten().collect();
        let some = first_choices.iter().copied().step_by(first_choices.len() / (2 * FRAMES) + 1);
        let some: Vec<Vec<DMat4>> = some.map(motions).collect::<Result<_, SceneError>>()?;
        let limbs = Limbs::new(nodes, triangles, &animated, &some, radius);

        let mut candidates = Vec::new();
        for pose in &Pose::ALL[1..] {
            for (group, frames) in self.options[pose.index()].iter().enumerate() {
                for frame in frames {
                    let target = limbs.target(&motions(frame)?);
                    candidates.push(FrameCandidate {
                        pose: *pose,
                        group,
                        frame: *frame,
                        target,
                        action: ClipAction::of(&self.clips[frame.clip].name),
                        reason: self.reason(*pose, *frame),
                    });
                }
            }
        }
        let area: f64 = triangles.iter().map(|triangle| polygon::area(&triangle.points)).sum();
        let mut rig = RigidRig::new(&limbs.tree, (0..limbs.tree.len()).collect());
        let mut picked = pick(&rig, &candidates, area * radius * radius);
        for _ in 0..ROUNDS {
            let targets: Vec<&PoseTarget> = picked.iter().flatten().map(|candidate| &candidate.target).collect();
            rig = RigidRig::choose(&limbs.tree, &targets, limits::SUBMODELS - 1);
            picked = pick(&rig, &candidates, area * radius * radius);
        }
        let joints = rig.joints(picked.map(|candidate| Some(&candidate?.target)));
        let all = rig
            .kept
            .iter()
            .zip(joints)
            .map(|(&limb, joint)| PlannedSubmodel { node: limbs.nodes[limb], joint })
            .collect();
        let carriers = limbs.of_node.iter().map(|&limb| SubmodelId::at(rig.carriers[limb])).collect();
        let mut frames = picked.map(|candidate| Some(candidate?.frame));
        frames[Pose::Rest.index()] = self.rest();
        Ok((Parts { all, carriers }, frames))
    }
}

/// A frame that is a candidate for a pose.
struct FrameCandidate {
    pose: Pose,
    group: usize,
    frame: ClipFrame,
    target: PoseTarget,
    /// What its clip shows.
    action: ClipAction,
    reason: Reason,
}

/// Why a frame is a candidate.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// The user named this very frame.
    Named,
    /// The user named its clip, so it need not differ from other poses of that clip.
    Chosen,
    /// Its clip suits the pose.
    Suits,
    /// Its clip shows something else, such as dying. It is better than rest only if the rig reproduces it well.
    Fallback,
}

/// The best frame for each pose on this rig. `unit` is the error of moving the whole surface by one radius.
fn pick<'a>(rig: &RigidRig, candidates: &'a [FrameCandidate], unit: f64) -> [Option<&'a FrameCandidate>; 5] {
    let in_radii = |squared: f64| (squared / unit).sqrt();
    let mut taken: Vec<(&FrameCandidate, PosedRig)> = Vec::new();
    Pose::ALL.map(|pose| {
        let groups = candidates.chunk_by(|a, b| (a.pose, a.group) == (b.pose, b.group));
        groups.filter(|group| group[0].pose == pose).find_map(|group| {
            let mut posed: Vec<PosedRig> = group.iter().map(|candidate| rig.pose(&candidate.target)).collect();
            // Two poses from one clip must differ from each other too, and recoil from fire in any case.
            let moved = |(candidate, posed): (&FrameCandidate, &PosedRig)| {
                let is_rival = |other: &FrameCandidate| {
                    other.frame.clip == candidate.frame.clip || (other.pose, pose) == (Pose::Fire, Pose::Recoil)
                };
                let rivals = taken
                    .iter()
                    .filter(|other| candidate.reason != Reason::Chosen && is_rival(other.0))
                    .map(|other| Some(&other.1));
                in_radii(rivals.map(|other| posed.distance(other)).fold(posed.distance(None), f64::min))
            };
            let moves: Vec<f64> = group.iter().zip(&posed).map(moved).collect();
            let fidelity = |index: usize| {
                let miss = in_radii(posed[index].error) / TOLERATED_MISS;
                let tipped = posed[index].body_turn_radians() / TOLERATED_TURN_RADIANS;
                libm::pow(1.0 + miss * miss + tipped * tipped, -2.0)
            };
            let will_do = |&index: &usize| {
                let same_clip =
                    group.iter().zip(&moves).filter(|(other, _)| other.frame.clip == group[index].frame.clip);
                let is_shot = matches!(group[index].action, ClipAction::Shooting | ClipAction::ShootingWithRecoil);
                let share = if pose == Pose::Fire && is_shot { LEAST_FIRE_MOVE_SHARE } else { LEAST_MOVE_SHARE };
                let least = same_clip.map(|(_, far)| far * share).fold(STILL_SHARE, f64::max);
                match group[index].reason {
                    Reason::Named => true,
                    Reason::Chosen | Reason::Suits => moves[index] >= least,
                    Reason::Fallback => moves[index] >= least && fidelity(index) >= FALLBACK_FIDELITY,
                }
            };
            let worth = |&index: &usize| moves[index] * fidelity(index);
            let best = (0..group.len()).filter(will_do).max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
            taken.push((&group[best], posed.swap_remove(best)));
            Some(&group[best])
        })
    })
}
