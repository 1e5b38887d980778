//! The angles of the joints in the five poses.

use glam::{DMat3, DVec3};

use crate::edit::symmetry::twin_of;
use crate::edit::{Draft, Outcome};
use crate::model::{Angles, Pose, SubmodelId};

pub(in crate::edit) const ROOT_IS_STILL: &str = "The game never turns the root. Select another submodel.";

/// Sets a joint's angles in one pose. Under symmetry, its twin takes their mirror image.
pub fn set_angles(draft: &mut Draft, pose: Pose, part: SubmodelId, angles: Angles) -> Outcome {
    if part == SubmodelId::ROOT {
        return Err(ROOT_IS_STILL.into());
    }
    if let Some(twin) = draft.rules.symmetry.then(|| twin_of(draft, part)).flatten() {
        draft.robot[twin].joint.poses[pose.index()] = angles.mirrored();
    }
    draft.robot[part].joint.poses[pose.index()] = angles;
    Ok(())
}

/// Turns a joint further, by a rotation in model space as the pose shows it.
pub fn turn_joint(draft: &mut Draft, pose: Pose, part: SubmodelId, rotation: DMat3) -> Outcome {
    let skeleton = draft.robot.skeleton();
    let parent = skeleton[part].parent.ok_or(ROOT_IS_STILL)?;
    let frame = skeleton.motions(&skeleton.angles(Some(pose)))[parent.index()].matrix3;
    let old = skeleton[part].poses[pose.index()];
    let new = Angles::from_rotation(frame.transpose() * rotation * frame * old.rotation());
    // Two sets of angles give each rotation. The game turns angle by angle, so the nearer set moves as expected.
    let [pitch, bank, heading] = [new.pitch.wrapping_neg(), new.bank, new.heading].map(|it| it.wrapping_add(i16::MIN));
    let travel = |to: &Angles| {
        let turn = |axis: usize| f64::from(to.to_array()[axis].wrapping_sub(old.to_array()[axis]));
        DVec3::from_array([0, 1, 2].map(turn)).length_squared() as u64
    };
    set_angles(draft, pose, part, std::cmp::min_by_key(new, Angles { pitch, bank, heading }, travel))
}

/// Gives every joint in the pose `to` its angles in `from`, or with None those as built.
pub(crate) fn copy_pose(draft: &mut Draft, from: Option<Pose>, to: Pose) -> Outcome {
    let angles = draft.robot.skeleton().angles(from);
    draft.robot.submodels.iter_mut().zip(angles).for_each(|(part, angles)| part.joint.poses[to.index()] = angles);
    Ok(())
}

/// Swaps left and right in a pose.
pub fn mirror_pose(draft: &mut Draft, pose: Pose) -> Outcome {
    let skeleton = draft.robot.skeleton();
    for part in skeleton.ids() {
        let source = twin_of(draft, part).unwrap_or(part);
        draft.robot[part].joint.poses[pose.index()] = skeleton[source].poses[pose.index()].mirrored();
    }
    Ok(())
}

/// Makes the limb on the other side the mirror image of the one that starts at `limb`.
pub(crate) fn mirror_limb(draft: &mut Draft, pose: Pose, limb: SubmodelId) -> Outcome {
    if twin_of(draft, limb).is_none_or(|twin| twin == limb) {
        return Err("No submodel on the other side mirrors this one.".into());
    }
    let skeleton = draft.robot.skeleton();
    draft.rules.symmetry = true;
    let mut members = skeleton.ids().filter(|&id| skeleton.is_within(id, limb));
    members.try_for_each(|id| set_angles(draft, pose, id, skeleton[id].poses[pose.index()]))
}
