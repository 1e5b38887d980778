//! Gives an edited robot the poses of a new import whose surface is unchanged.

use super::matching::counterpart;
use crate::import;
use crate::model::{Angles, Pose, Robot, SubmodelId};
use crate::report::listed;

/// A pose that was solved for other joints counts as changed if some angle differs by this many steps: two degrees.
const CHANGED_STEPS: u16 = 364;

/// Whether two imports have the same submodels, with the same pivots.
pub(super) fn has_same_joints(base: &Robot, fresh: &Robot) -> bool {
    let joints = |robot: &Robot| {
        Vec::from_iter(robot.submodels.iter().map(|it| (it.name.clone(), it.joint.parent, it.joint.pivot)))
    };
    joints(base) == joints(fresh)
}

/// Sets each pose of `ours` that differs between `base` and `fresh`. Returns a sentence on those that had been edited.
pub(super) fn take_changed(base: &Robot, fresh: &Robot, ours: &mut Robot) -> Option<String> {
    let ids: Vec<SubmodelId> = ours.skeleton().ids().collect();
    let by_name = |source: &Robot| -> Vec<[Angles; 5]> {
        ids.iter()
            .map(|&id| counterpart(ours, id, source).map(|it| source[it].joint.poses).unwrap_or_default())
            .collect()
    };
    let moving = fresh.skeleton().ids().filter(|&id| fresh.skeleton().moves(id)).collect::<Vec<_>>();
    let are_shared = has_same_joints(base, fresh) && moving.iter().all(|&id| counterpart(fresh, id, ours).is_some());
    let imported = by_name(base);
    let (before, now, slack) = match are_shared {
        true => (imported.clone(), by_name(fresh), 0),
        false => (import::poses_like(ours, base), import::poses_like(ours, fresh), CHANGED_STEPS),
    };
    let mut lost = Vec::new();
    for pose in Pose::ALL {
        let differs = |&id: &SubmodelId| {
            let [before, now] = [&before, &now].map(|poses| poses[id.index()][pose.index()].to_array());
            before.into_iter().zip(now).any(|(before, now)| before.wrapping_sub(now).unsigned_abs() > slack)
        };
        let changed: Vec<SubmodelId> = ids.iter().copied().filter(differs).collect();
        // Joints that were solved together must be set together.
        for &id in if are_shared || changed.is_empty() { &changed } else { &ids } {
            let wanted = now[id.index()][pose.index()];
            let had = std::mem::replace(&mut ours[id].joint.poses[pose.index()], wanted);
            lost.extend((had != wanted && had != imported[id.index()][pose.index()]).then_some(pose.name()));
        }
    }
    lost.dedup();
    (!lost.is_empty()).then(|| format!("What was set here for the pose {}, which changed there too.", listed(lost)))
}
