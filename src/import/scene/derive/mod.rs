//! Derives joints and poses from clips that were not made for the game.
//!
//! The robot is built in its rest frame. Each other pose is a frame of a clip that suits it: one that differs much from
//! rest, and that rigid parts can follow. Frames and joints depend on each other, so they are chosen in turn.

mod limbs;

use std::collections::BTreeSet;

use glam::DMat4;

use self::limbs::Limbs;
use super::clip_names::{Action, ClipChoice, words};
use super::clips::{self, Clip};
use super::nodes::{Local, Nodes};
use super::parts::{Part, Parts};
use super::triangles::Triangle;
use crate::format::gltf::GltfError;
use crate::geometry::{Bounds, polygon};
use crate::import::rig::{Posed, Rig, Target};
use crate::model::{Pose, SubmodelId, limits};

/// How many evenly spaced frames of a clip are tried. Its keys are too, if it has no more than this.
const FRAMES: usize = 12;
/// How many clips are tried for one pose.
const MAX_CLIPS: usize = 8;
/// How often the joints are chosen for the frames, and the frames for the joints.
const ROUNDS: usize = 2;
/// A frame that the parts miss by this share of the radius is worth a quarter of one that they follow exactly.
const TOLERATED_MISS: f64 = 0.006;
/// So is one that tips the body by this much, since the game keeps the body upright.
const TOLERATED_TURN_RADIANS: f64 = 0.2;
/// A makeshift frame must keep this share of its worth.
const MAKESHIFT_FIDELITY: f64 = 0.1;
/// A pose moves at least this share as far as the farthest frame of its clip.
const LEAST_MOVE_SHARE: f64 = 0.3;
/// A frame that moves the parts by less than this share of the radius is rest.
const STILL_SHARE: f64 = 1e-3;

/// A time in one of the clips.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Frame {
    pub clip: usize,
    pub seconds: f64,
}

/// The frames that a pose may be. Each group is for want of those before it.
type Options = Vec<Vec<Frame>>;

/// The frames that each pose may be.
pub(super) struct Plan<'a> {
    clips: &'a [Clip<'a>],
    options: [Options; 5],
    choices: &'a [ClipChoice],
    modelled: Vec<Local>,
}

impl<'a> Plan<'a> {
    pub fn new(clips: &'a [Clip<'a>], choices: &'a [ClipChoice], nodes: &Nodes) -> Result<Self, GltfError> {
        let actions: Vec<Action> = clips.iter().map(|clip| Action::of(&clip.name)).collect();
        let mut options: [Options; 5] = Default::default();
        for (pose, options) in Pose::ALL.into_iter().zip(&mut options) {
            let frames = |clip: usize, seconds: Option<f64>| {
                let times = match seconds.or((pose == Pose::Rest).then_some(0.0)) {
                    Some(seconds) => vec![seconds],
                    None => {
                        [clips[clip].even_times(FRAMES)?, clips[clip].key_times(FRAMES)?.unwrap_or_default()].concat()
                    }
                };
                Ok(times.into_iter().map(|seconds| Frame { clip, seconds }).collect::<Vec<_>>())
            };
            if let Some(choice) = choices.iter().rfind(|choice| choice.pose == pose) {
                options.push(frames(clips::chosen(clips, choice)?, choice.seconds)?);
                continue;
            }
            for group in Action::suiting(pose) {
                let mut suiting: Vec<usize> = (0..clips.len()).filter(|&clip| group.contains(&actions[clip])).collect();
                // `Idle` goes before `Idle_Crouch`.
                suiting.sort_by_cached_key(|&clip| words(&clips[clip].name).len());
                let all = suiting.into_iter().take(MAX_CLIPS).map(|clip| frames(clip, None));
                options.push(all.collect::<Result<Vec<_>, GltfError>>()?.concat());
            }
            // Groups that are never reached would only slow the search.
            options.retain(|frames| !frames.is_empty());
            options.truncate(2);
        }
        Ok(Self { clips, options, choices, modelled: nodes.locals() })
    }

    /// Whether any clip suits a pose.
    pub fn has_frames(&self) -> bool {
        self.options.iter().any(|groups| !groups.is_empty())
    }

    /// The frame that the robot is built in.
    pub fn rest(&self) -> Option<Frame> {
        self.options[Pose::Rest.index()].iter().flatten().next().copied()
    }

    /// The nodes' transforms in a frame.
    pub fn locals(&self, frame: Frame) -> Result<Vec<Local>, GltfError> {
        let mut locals = self.modelled.clone();
        self.clips[frame.clip].apply(frame.seconds, &mut locals)?;
        Ok(locals)
    }

    fn claim(&self, pose: Pose, frame: Frame) -> Claim {
        match self.choices.iter().rfind(|choice| choice.pose == pose) {
            Some(choice) if choice.seconds.is_some() => Claim::Named,
            Some(_) => Claim::Chosen,
            None if matches!(Action::of(&self.clips[frame.clip].name), Action::Dying | Action::Jumping) => {
                Claim::Makeshift
            }
            _ => Claim::Suits,
        }
    }

    /// The parts, and the frame that each pose became. The nodes and triangles must be in the rest frame.
    pub fn rig(&self, nodes: &Nodes, triangles: &[Triangle]) -> Result<(Parts, [Option<Frame>; 5]), GltfError> {
        let motions = |&frame: &Frame| Ok(nodes.motions(&self.locals(frame)?));
        let used = self.options.iter().flatten().flatten().map(|frame| frame.clip).collect::<BTreeSet<_>>();
        let animated = used.into_iter().flat_map(|clip| &self.clips[clip].nodes).copied().collect();
        let radius = triangles.iter().flat_map(|triangle| triangle.points).collect::<Bounds>().radius();
        let first_choices: Vec<&Frame> = self.options.iter().filter_map(|groups| groups.first()).flatten().collect();
        let some = first_choices.iter().copied().step_by(first_choices.len() / (2 * FRAMES) + 1);
        let some: Vec<Vec<DMat4>> = some.map(motions).collect::<Result<_, GltfError>>()?;
        let limbs = Limbs::new(nodes, triangles, &animated, &some, radius);

        let mut candidates = Vec::new();
        for pose in &Pose::ALL[1..] {
            for (group, frames) in self.options[pose.index()].iter().enumerate() {
                for frame in frames {
                    let target = limbs.target(&motions(frame)?);
                    candidates.push(Candidate {
                        pose: *pose,
                        group,
                        frame: *frame,
                        target,
                        claim: self.claim(*pose, *frame),
                    });
                }
            }
        }
        let area: f64 = triangles.iter().map(|triangle| polygon::area(&triangle.points)).sum();
        let mut rig = Rig::new(&limbs.tree, (0..limbs.tree.len()).collect());
        let mut picked = pick(&rig, &candidates, area * radius * radius);
        for _ in 0..ROUNDS {
            let targets: Vec<&Target> = picked.iter().flatten().map(|candidate| &candidate.target).collect();
            rig = Rig::choose(&limbs.tree, &targets, limits::SUBMODELS - 1);
            picked = pick(&rig, &candidates, area * radius * radius);
        }
        let joints = rig.joints(picked.map(|candidate| Some(&candidate?.target)));
        let all = rig.kept.iter().zip(joints).map(|(&limb, joint)| Part { node: limbs.nodes[limb], joint }).collect();
        let carriers = limbs.of_node.iter().map(|&limb| SubmodelId::at(rig.carriers[limb])).collect();
        let mut frames = picked.map(|candidate| Some(candidate?.frame));
        frames[Pose::Rest.index()] = self.rest();
        Ok((Parts { all, carriers }, frames))
    }
}

/// A frame that a pose may be.
struct Candidate {
    pose: Pose,
    group: usize,
    frame: Frame,
    target: Target,
    claim: Claim,
}

/// Why a frame may be a pose.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// The user named this very frame.
    Named,
    /// The user named its clip, whatever other poses take from that.
    Chosen,
    /// Its clip suits the pose.
    Suits,
    /// Its clip shows something else, so it must be followed well to be better than rest.
    Makeshift,
}

/// The best frame for each pose on this rig. `unit` is the squared distance of moving everything by one radius.
fn pick<'a>(rig: &Rig, candidates: &'a [Candidate], unit: f64) -> [Option<&'a Candidate>; 5] {
    let in_radii = |squared: f64| (squared / unit).sqrt();
    let mut taken: Vec<(&Candidate, Posed)> = Vec::new();
    Pose::ALL.map(|pose| {
        let groups = candidates.chunk_by(|a, b| (a.pose, a.group) == (b.pose, b.group));
        groups.filter(|group| group[0].pose == pose).find_map(|group| {
            let mut posed: Vec<Posed> = group.iter().map(|candidate| rig.pose(&candidate.target)).collect();
            // Two poses from one clip must differ from each other too, and recoil from fire in any case.
            let moved = |(candidate, posed): (&Candidate, &Posed)| {
                let is_rival = |other: &Candidate| {
                    other.frame.clip == candidate.frame.clip || (other.pose, pose) == (Pose::Fire, Pose::Recoil)
                };
                let rivals = taken
                    .iter()
                    .filter(|other| candidate.claim != Claim::Chosen && is_rival(other.0))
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
                let least = same_clip.map(|(_, far)| far * LEAST_MOVE_SHARE).fold(STILL_SHARE, f64::max);
                match group[index].claim {
                    Claim::Named => true,
                    Claim::Chosen | Claim::Suits => moves[index] >= least,
                    Claim::Makeshift => moves[index] >= least && fidelity(index) >= MAKESHIFT_FIDELITY,
                }
            };
            let worth = |&index: &usize| moves[index] * fidelity(index);
            let best = (0..group.len()).filter(will_do).max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
            taken.push((&group[best], posed.swap_remove(best)));
            Some(&group[best])
        })
    })
}
