//! Finds the limbs that the fire pose points at the player.

use glam::DVec3;

use crate::geometry::{Bounds, polygon};
use crate::model::{Gun, Pose, Robot, SubmodelId};

/// An aimed tip comes forward by at least this many radii from rest, and ends at most as far behind the robot's
/// foremost point.
const LEAST_ADVANCE: f64 = 0.12;
/// The limb points forward if its direction has at least this share of Z.
const LEAST_FORWARD_SHARE: f64 = 0.6;
/// A part that reaches into this lowest share of the height at rest is a leg, which kicks or steps but does not shoot.
const FOOT_SHARE: f64 = 0.1;
/// The tip is made of the points within this many radii of the farthest.
const TIP_DEPTH: f64 = 0.02;
const MAX_LIMBS: usize = 2;

/// A gun at the tip of each limb that the fire pose aims, from left to right.
pub(super) fn guns(robot: &Robot) -> Vec<Gun> {
    let skeleton = robot.skeleton();
    let [resting, firing] = [Pose::Rest, Pose::Fire].map(|pose| skeleton.motions(&skeleton.angles(Some(pose))));
    let bounds_in = |motions: &[glam::DAffine3], id: SubmodelId| -> Bounds {
        robot[id].points().map(|point| motions[id.index()].transform_point3(point)).collect()
    };
    let whole_in = |motions| skeleton.ids().fold(Bounds::EMPTY, |all, id| all.union(bounds_in(motions, id)));
    let at_rest = whole_in(&resting);
    let front = whole_in(&firing).max.z;
    let radius = at_rest.radius();

    let aimed = |id: SubmodelId| {
        let pivot = skeleton[id].pivot;
        let axis = (robot[id].points().collect::<Bounds>().centre() - pivot).try_normalize()?;
        let length = robot[id].points().map(|point| point.dot(axis)).reduce(f64::max)?;
        let ends: Vec<DVec3> = robot[id].points().filter(|it| it.dot(axis) >= length - TIP_DEPTH * radius).collect();
        let tip = polygon::centre(&ends);
        let [before, after] = [&resting, &firing].map(|motions| motions[id.index()].transform_point3(tip));
        let is_aimed = after.z - before.z >= LEAST_ADVANCE * radius
            && front - after.z <= LEAST_ADVANCE * radius
            && firing[id.index()].transform_vector3(axis).z >= LEAST_FORWARD_SHARE
            && bounds_in(&resting, id).min.y > at_rest.min.y + FOOT_SHARE * at_rest.size().y;
        is_aimed.then_some((after.z, Gun { submodel: id, position: tip, direction: DVec3::Z }))
    };
    let mut tips: Vec<(f64, Gun)> = skeleton.ids().skip(1).filter_map(aimed).collect();
    tips.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut guns: Vec<Gun> = Vec::new();
    for (_, gun) in tips {
        // A hand and its forearm are one limb, and so are two fingers.
        let is_same_limb = |other: &Gun| {
            let shared = skeleton.common_frame(gun.submodel, other.submodel);
            [gun.submodel, other.submodel].contains(&shared) || gun.position.distance(other.position) < 0.25 * radius
        };
        if guns.len() < MAX_LIMBS && !guns.iter().any(is_same_limb) {
            guns.push(gun);
        }
    }
    guns.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    guns
}
