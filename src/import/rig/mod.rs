//! Approximates an animation that was not made for the game with rigid joints.

mod moments;
mod solver;

use glam::{DMat4, DVec3};

pub(super) use self::moments::{Moments, moment_of};
pub(super) use self::solver::{Limb, PoseTarget, PosedRig, RigidRig, angles_of};
use super::problems;
use crate::geometry::{Bvh, Triangle, polygon};
use crate::model::{Angles, Joint, Pose, Robot, Submodel, SubmodelId};
use crate::report::{Problem, Severity, counted, listed};

impl RigidRig {
    /// The joint of each part. A pose without a target is the robot as built.
    pub(super) fn joints(&self, targets: [Option<&PoseTarget>; 5]) -> Vec<Joint> {
        let poses = targets.map(|target| target.map(|target| self.pose(target)));
        let joint = |(part, limb): (usize, &Limb)| Joint {
            parent: (part > 0).then(|| SubmodelId::at(limb.parent)),
            pivot: limb.pivot,
            poses: poses.each_ref().map(|posed| posed.as_ref().map_or(Angles::ZERO, |posed| posed.angles(part))),
        };
        self.parts.iter().enumerate().map(joint).collect()
    }
}

/// Merges the least useful submodels into their parents until `has_room` holds or no joint is left. The poses of the
/// other joints are adjusted to make up for them.
pub fn fold_joints(robot: &mut Robot, has_room: impl Fn(&Robot) -> bool) -> Option<Problem> {
    if has_room(robot) {
        return None;
    }
    let (order, limbs) = limbs_of(robot);
    let targets = Pose::ALL.map(|pose| target_of(robot, &order, pose));
    let with_joints = |joints: usize| {
        let rig = RigidRig::choose(&limbs, &targets.each_ref(), joints);
        (folded(robot, &order, &rig, rig.joints(targets.each_ref().map(Some))), rig)
    };
    let fewer = (1..limbs.len() - 1).rev().map(with_joints).find(|(folded, _)| has_room(folded));
    let (fewer, rig) = fewer.unwrap_or_else(|| with_joints(0));
    let lost = listed((0..limbs.len()).filter(|limb| !rig.kept.contains(limb)).map(|limb| robot.label(order[limb])));
    *robot = fewer;
    let kept = rig.kept.len() - 1;
    let all = limbs.len() - 1;
    let message = format!("The joint slots suffice for {}, so the poses leave out {lost}.", counted(kept, "joint"));
    Some(problems::FEWER_JOINTS.problem(message).rated(if 2 * kept < all { Severity::Warning } else { Severity::Note }))
}

/// Merges each submodel that no pose turns into its parent, which saves the cuts between them.
pub fn fold_still_parts(robot: &mut Robot) {
    let (order, limbs) = limbs_of(robot);
    let skeleton = robot.skeleton();
    let rig =
        RigidRig::new(&limbs, (0..limbs.len()).filter(|&limb| limb == 0 || skeleton.moves(order[limb])).collect());
    if rig.kept.len() < limbs.len() {
        let joint = |(joint, &limb): (Joint, &usize)| Joint { poses: skeleton[order[limb]].poses, ..joint };
        *robot = folded(robot, &order, &rig, rig.joints([None; 5]).into_iter().zip(&rig.kept).map(joint).collect());
    }
}

/// The rigid motion that takes the first point of each pair nearest to the second.
pub fn best_rigid_motion(pairs: impl IntoIterator<Item = [DVec3; 2]>) -> DMat4 {
    let term = |[from, to]: [DVec3; 2]| {
        let target = to.extend(1.0);
        DMat4::from_cols(target * from.x, target * from.y, target * from.z, target)
    };
    moments::best_motion(pairs.into_iter().map(term).sum(), None)
}

/// For each submodel of `robot`, the poses that come nearest to those of `model`, which has about the same surface on
/// other joints.
pub fn poses_like(robot: &Robot, model: &Robot) -> Vec<[Angles; 5]> {
    // The origin of a download is its body's pivot, which may differ with the joints.
    let shift = model.bounds().centre() - robot.bounds().centre();
    let mut triangles = Vec::new();
    for (id, _, chunk) in model.chunks() {
        triangles.extend(chunk.polygons.iter().flat_map(|face| Triangle::fan(chunk.outline(face))).map(|it| (id, it)));
    }
    let bvh: Bvh = triangles.iter().map(|(_, triangle)| triangle.bounds()).enumerate().collect();
    let part_near = |point: DVec3| {
        let gap = |item: usize| Some(triangles[item].1.at(triangles[item].1.nearest(point)).distance_squared(point));
        bvh.nearest(point, f64::INFINITY, gap).map_or(SubmodelId::ROOT, |item| triangles[item].0)
    };
    let (order, limbs) = limbs_of(robot);
    // For each limb, the moments of its surface on each submodel of the model.
    let mut shares = vec![vec![DMat4::ZERO; model.submodels.len()]; order.len()];
    for (shares, &id) in shares.iter_mut().zip(&order) {
        for outline in robot[id].chunks.iter().flat_map(|chunk| chunk.polygons.iter().map(|face| chunk.outline(face))) {
            shares[part_near(polygon::centre(&outline) + shift).index()] += moments_of(&outline);
        }
    }
    let skeleton = model.skeleton();
    let targets = Pose::ALL.map(|pose| {
        let motions = skeleton.motions(&skeleton.angles(Some(pose)));
        let target = |shares: &Vec<DMat4>| {
            let mut sum = Moments::ZERO;
            for (&share, &motion) in shares.iter().zip(&motions) {
                sum += Moments::moved(share, [DMat4::from(motion) * DMat4::from_translation(shift); 2]);
            }
            sum
        };
        shares.iter().map(target).collect::<PoseTarget>()
    });
    let joints = RigidRig::new(&limbs, (0..limbs.len()).collect()).joints(targets.each_ref().map(Some));
    let mut poses = vec![[Angles::ZERO; 5]; order.len()];
    order.iter().zip(joints).for_each(|(id, joint)| poses[id.index()] = joint.poses);
    poses
}

fn moments_of(outline: &[DVec3]) -> DMat4 {
    let share = polygon::area(outline) / outline.len() as f64;
    outline.iter().map(|&point| moment_of(point, share)).sum()
}

/// The submodels with parents first, and the limb that each is.
fn limbs_of(robot: &Robot) -> (Vec<SubmodelId>, Vec<Limb>) {
    let order: Vec<SubmodelId> = robot.skeleton().tree_order().into_iter().map(|(id, _)| id).collect();
    let limb = |&id: &SubmodelId| {
        let Joint { parent, pivot, .. } = robot[id].joint;
        Limb { parent: order.iter().position(|&other| Some(other) == parent).unwrap_or(0), pivot }
    };
    let limbs = order.iter().map(limb).collect();
    (order, limbs)
}

fn target_of(robot: &Robot, order: &[SubmodelId], pose: Pose) -> PoseTarget {
    let skeleton = robot.skeleton();
    let motions = skeleton.motions(&skeleton.angles(Some(pose)));
    let moments = |&id: &SubmodelId| {
        let mut rest = DMat4::ZERO;
        for outline in robot[id].chunks.iter().flat_map(|chunk| chunk.polygons.iter().map(|face| chunk.outline(face))) {
            rest += moments_of(&outline);
        }
        Moments::moved(rest, [motions[id.index()].into(); 2])
    };
    order.iter().map(moments).collect()
}

fn folded(robot: &Robot, order: &[SubmodelId], rig: &RigidRig, joints: Vec<Joint>) -> Robot {
    let part = |(&limb, joint): (&usize, Joint)| Submodel { joint, chunks: Vec::new(), ..robot[order[limb]].clone() };
    let mut fewer = Robot { submodels: rig.kept.iter().zip(joints).map(part).collect(), ..robot.clone() };
    for (&id, &carrier) in order.iter().zip(&rig.carriers) {
        fewer.submodels[carrier].chunks.extend(robot[id].chunks.iter().cloned());
        for (gun, _) in fewer.guns.iter_mut().zip(&robot.guns).filter(|(_, old)| old.submodel == id) {
            gun.submodel = SubmodelId::at(carrier);
        }
    }
    fewer
}
