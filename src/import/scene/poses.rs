//! Reads the five poses from the animations that are named for them.

use glam::{DMat3, DMat4, DVec3};

use super::clip_names::{ClipAction, short_name};
use super::clips::{self, ClipFrame, MergedClip};
use crate::model::ClipChoice;

use super::nodes::Nodes;
use crate::format::scene::{LocalTransform, SceneError};
use crate::geometry::tolerance::STILL_SHARE;
use crate::import::{problems, rig};
use crate::model::{Angles, Pose};
use crate::report::{Problem, listed};

/// A clip whose joints all end within this angle of where they start returns to its start.
const RETURN_RADIANS: f64 = 3.0 * std::f64::consts::PI / 180.0;
/// The most frames of a clip that are searched for its far end.
const MAX_FRAMES: usize = 256;

fn pose_of(clip: &MergedClip) -> Option<Pose> {
    Pose::named(short_name(&clip.name))
}

/// Whether the clips were made for the game. One called `Fire` among `Idle` and `Walk` was not.
pub(super) fn are_named(clips: &[MergedClip]) -> bool {
    let poses = Pose::ALL.into_iter().filter(|&pose| clips.iter().any(|clip| pose_of(clip) == Some(pose))).count();
    let everyday =
        clips.iter().filter(|clip| pose_of(clip).is_none() && ClipAction::of(&clip.name) != ClipAction::Unknown);
    poses > 0 && poses >= everyday.count()
}

/// For each pose and node, the motion from where the node was modelled.
pub(super) struct NamedPoses {
    motions: [Vec<DMat4>; 5],
    /// The frame that each pose was taken from.
    pub frames: [Option<ClipFrame>; 5],
    /// Whether the user should be told of those frames: some pose is not simply the last frame of the clip with its
    /// name.
    pub needs_note: bool,
}

impl NamedPoses {
    pub fn of(
        clips: &[MergedClip],
        choices: &[ClipChoice],
        nodes: &Nodes,
        report: &mut Vec<Problem>,
    ) -> Result<Self, SceneError> {
        let modelled = nodes.locals();
        let mut is_used = vec![false; clips.len()];
        let mut rest = modelled.clone();
        let mut frames = [None; 5];
        let mut needs_note = !choices.is_empty();
        let mut motions: [Vec<DMat4>; 5] = Default::default();
        for pose in Pose::ALL {
            let choice = choices.iter().rfind(|choice| choice.pose == pose);
            let sources = match choice {
                Some(choice) => vec![clips::chosen(clips, choice)?],
                None => (0..clips.len()).filter(|&clip| pose_of(&clips[clip]) == Some(pose)).collect(),
            };
            let mut locals = if sources.is_empty() { rest.clone() } else { modelled.clone() };
            for number in sources {
                let clip = &clips[number];
                let given = choice.and_then(|choice| choice.seconds);
                let swing = if pose == Pose::Rest || given.is_some() { None } else { far_end(clip, &rest)? };
                let seconds = given.or(swing).map_or_else(|| clip.duration(), Ok)?;
                clip.apply(seconds, &mut locals)?;
                frames[pose.index()] = Some(ClipFrame { clip: number, seconds });
                is_used[number] = true;
                needs_note |= swing.is_some();
                report.extend(clip.shaped_nodes().map(|node| {
                    let pose = &clip.name;
                    let name = &nodes[node].source.name;
                    let message =
                        format!("The pose \"{pose}\" sets shape keys of \"{name}\", which the game cannot do.");
                    problems::UNPLAYABLE_MOTION.problem(message)
                }));
            }
            motions[pose.index()] = nodes.motions(&locals);
            if pose == Pose::Rest {
                rest = locals;
            }
        }
        let ignored = clips.iter().zip(is_used).filter(|(clip, is_used)| !is_used && pose_of(clip).is_none());
        let ignored = listed(ignored.map(|(clip, _)| format!("\"{}\"", clip.name)));
        if !ignored.is_empty() {
            report.push(problems::IGNORED_ANIMATION.problem(format!(
                "Ignored the animation {ignored}: a pose must be named rest, alert, fire, recoil or flinch."
            )));
        }
        let missing = Pose::ALL.into_iter().filter(|&pose| pose != Pose::Rest && frames[pose.index()].is_none());
        let missing = listed(missing.map(Pose::name));
        if !missing.is_empty() && frames.iter().any(Option::is_some) {
            report.push(problems::MISSING_POSES.problem(format!(
                "With no animation for {missing}, the robot rests there. \
                 Blender may leave out an action unless it is active or on an NLA track."
            )));
        }
        Ok(Self { motions, frames, needs_note })
    }

    /// How a node moves in each pose, as seen from another, or from the scene.
    pub fn relative(&self, node: usize, to: Option<usize>) -> [AffineMotion; 5] {
        self.motions.each_ref().map(|motions| {
            let motion = to.map_or(DMat4::IDENTITY, |to| motions[to].inverse()) * motions[node];
            AffineMotion(if motion.is_finite() { motion } else { DMat4::IDENTITY })
        })
    }
}

/// For a clip that swings out and returns to its start, the time at which it differs most from rest.
fn far_end(clip: &MergedClip, rest: &[LocalTransform]) -> Result<Option<f64>, SceneError> {
    let at = |seconds: f64| {
        let mut locals = rest.to_vec();
        clip.apply(seconds, &mut locals).map(|()| locals)
    };
    let angles = |a: &[LocalTransform], b: &[LocalTransform]| -> Vec<f64> {
        clip.nodes.iter().map(|&node| a[node].unit_rotation().angle_between(b[node].unit_rotation())).collect()
    };
    let last = at(f64::INFINITY)?;
    let is_near_last = |locals: &[LocalTransform]| angles(locals, &last).iter().all(|&angle| angle <= RETURN_RADIANS);
    if !is_near_last(&at(0.0)?) {
        return Ok(None);
    }
    let mut farthest = angles(&last, rest).iter().sum::<f64>();
    let mut found = None;
    for seconds in clip.key_times(MAX_FRAMES)?.map_or_else(|| clip.even_times(MAX_FRAMES), Ok)? {
        let locals = at(seconds)?;
        let turned: f64 = angles(&locals, rest).iter().sum();
        if turned > farthest && !is_near_last(&locals) {
            farthest = turned;
            found = Some(seconds);
        }
    }
    Ok(found)
}

/// Any affine motion, of which the game can play only a turn about a pivot.
#[derive(Clone, Copy)]
pub(super) struct AffineMotion(DMat4);

impl AffineMotion {
    /// The nearest rotation, by polar decomposition.
    fn rotation(self) -> DMat3 {
        let linear = DMat3::from_mat4(self.0);
        let rotation = (0..32).fold(linear, |matrix, _| (matrix + matrix.inverse().transpose()) * 0.5);
        if rotation.is_finite() && rotation.determinant() > 0.0 { rotation } else { DMat3::IDENTITY }
    }

    pub fn angles(self) -> Angles {
        rig::angles_of(self.rotation())
    }

    pub fn scales(self) -> bool {
        !DMat3::from_mat4(self.0).abs_diff_eq(self.rotation(), STILL_SHARE)
    }

    pub fn shifts(self, point: DVec3, radius: f64) -> bool {
        (self.0 * point.extend(1.0)).truncate().distance(point) > STILL_SHARE * radius
    }
}
