//! Makes plausible poses for a robot that has joints, and no clips to take them from.
//!
//! Each limb is told by where it lies and where it points. Arms are raised to aim, legs are spread, and whatever lies in
//! the middle, such as a head, nods.

use glam::{DMat3, DQuat, DVec3};

use super::problems;
use crate::geometry::Bounds;
use crate::model::{Angles, Pose, Rigging, Robot, SubmodelId};
use crate::report::{Problem, Severity, counted, listed};

/// A limb that comes within this share of the height of the robot's lowest point is a leg.
const FOOT_SHARE: f64 = 0.12;
/// A limb lies to one side if its middle is this share of its own width from the robot's middle.
const SIDE_SHARE: f64 = 0.25;

/// For each pose, how far an arm is turned from hanging to aiming, as a share.
const ARM_AIM: [f64; 5] = [0.0, 0.5, 1.0, 0.9, 0.15];
/// For each pose, in degrees: how far an arm is then raised, how far it is spread, how far the legs are apart, how far
/// both trail, and how far a part in the middle leans forward.
const ARM_RAISE: [f64; 5] = [0.0, 5.0, 0.0, 22.0, 10.0];
const ARM_SPREAD: [f64; 5] = [0.0, 10.0, 0.0, 5.0, 35.0];
const LEGS_APART: [f64; 5] = [0.0, 10.0, 18.0, 12.0, 6.0];
const LEGS_TRAIL: [f64; 5] = [0.0, 5.0, 0.0, -8.0, -22.0];
const MIDDLE_LEAN: [f64; 5] = [0.0, 2.0, 4.0, -4.0, -10.0];
/// How far an arm that was modelled level and sideways is lowered to hang.
const ARM_DROP_DEGREES: f64 = 55.0;

#[derive(Clone, Copy, PartialEq)]
enum LimbKind {
    Arm,
    Leg,
    Middle,
    /// It hangs from an arm or a leg, and moves with that.
    Carried,
}

/// Sets the angles of these `poses`, and leaves the others.
pub fn make_poses(robot: &mut Robot, poses: &[Pose]) -> Option<Problem> {
    if poses.is_empty() {
        return None;
    }
    if robot.submodels.len() < 2 {
        let message = "No poses were made, because the robot is one piece and has no joints.";
        return Some(problems::MADE_POSES.problem(message).rated(Severity::Warning));
    }
    let skeleton = robot.skeleton();
    let whole = robot.bounds();
    let body: Bounds = robot[SubmodelId::ROOT].points().collect();
    let middle_x = if body.is_empty() { whole.centre().x } else { body.centre().x };
    let mut kinds = vec![LimbKind::Middle; robot.submodels.len()];
    for (id, _) in skeleton.tree_order() {
        let Some(parent) = skeleton[id].parent else { continue };
        let parts = skeleton.ids().filter(|&other| skeleton.is_within(other, id));
        let limb: Bounds = parts.flat_map(|part| robot[part].points()).collect();
        if limb.is_empty() {
            continue;
        }
        let sideways = limb.centre().x - middle_x;
        let is_carried = kinds[parent.index()] != LimbKind::Middle;
        let kind = if is_carried { LimbKind::Carried } else { kind_of(limb, sideways, whole) };
        kinds[id.index()] = kind;
        let direction = (limb.centre() - skeleton[id].pivot).normalize_or(DVec3::Z);
        let side = sideways.signum();
        for &pose in poses {
            let turn = turn_of(kind, direction, side, pose, poses.contains(&Pose::Rest));
            robot[id].joint.poses[pose.index()] = Angles::from_rotation(DMat3::from_quat(turn));
        }
    }
    if robot.rigging == Rigging::Missing {
        robot.rigging = Rigging::Derived;
    }
    let count = |kind| kinds[SubmodelId::ROOT.index() + 1..].iter().filter(|&&other| other == kind).count();
    let limbs = [(LimbKind::Arm, "arm"), (LimbKind::Leg, "leg"), (LimbKind::Middle, "other joint")];
    let limbs = listed(limbs.iter().filter(|it| count(it.0) > 0).map(|&(kind, noun)| counted(count(kind), noun)));
    let names = listed(poses.iter().map(|pose| pose.name()));
    Some(problems::MADE_POSES.problem(format!("Made {names} for {limbs}.")))
}

/// The poses in which a robot stands as it does at rest. That includes rest itself only if no pose turns any joint.
pub fn missing_poses(robot: &Robot) -> Vec<Pose> {
    let skeleton = robot.skeleton();
    let is_missing = |&pose: &Pose| match pose {
        Pose::Rest => !skeleton.is_animated(),
        _ => skeleton.angles(Some(pose)) == skeleton.angles(Some(Pose::Rest)),
    };
    Pose::ALL.into_iter().filter(is_missing).collect()
}

/// The kind of a limb whose middle is `sideways` from the body's.
fn kind_of(limb: Bounds, sideways: f64, whole: Bounds) -> LimbKind {
    if sideways.abs() < SIDE_SHARE * limb.size().x {
        LimbKind::Middle
    } else if limb.min.y < whole.min.y + FOOT_SHARE * whole.size().y {
        LimbKind::Leg
    } else {
        LimbKind::Arm
    }
}

/// The turn of a limb that points along `direction`, on the `side` -1 or 1 of X.
fn turn_of(kind: LimbKind, direction: DVec3, side: f64, pose: Pose, may_lower_arms: bool) -> DQuat {
    let radians = |table: [f64; 5]| table[pose.index()].to_radians();
    // A positive turn about X swings a hanging limb backwards, and tips an upright one forwards.
    match kind {
        LimbKind::Carried => DQuat::IDENTITY,
        LimbKind::Middle => DQuat::from_rotation_x(radians(MIDDLE_LEAN)),
        LimbKind::Leg => DQuat::from_rotation_x(side * radians(LEGS_APART) + radians(LEGS_TRAIL)),
        LimbKind::Arm => {
            let is_outstretched = may_lower_arms && direction.x.abs() > 0.9;
            let drop = if is_outstretched { ARM_DROP_DEGREES.to_radians() } else { 0.0 };
            let hanging = DQuat::from_rotation_z(-side * drop);
            // A limb that points backwards, such as a swept wing, is not swung right round.
            let aiming = if direction.z < -0.5 { hanging } else { DQuat::from_rotation_arc(direction, DVec3::Z) };
            DQuat::from_rotation_z(side * radians(ARM_SPREAD))
                * DQuat::from_rotation_x(-radians(ARM_RAISE))
                * hanging.slerp(aiming, ARM_AIM[pose.index()])
        }
    }
}
