//! Lays a robot's poses out as lists of joints.

use std::collections::BTreeSet;

use crate::format::robot::{JointList, JointLists, JointRecord};
use crate::model::{Joint, Pose, Robot, Skeleton, StoredModel, SubmodelId, limits};

/// The lists of joints that a robot needs, before they have slots.
#[derive(Default)]
pub(crate) struct JointPlan {
    /// The lists. Poses that agree share one.
    lists: Vec<Vec<JointRecord>>,
    /// For each group of joints and each pose, an index into `lists`. A robot has a group for each gun, and one more.
    groups: Vec<[usize; 5]>,
}

/// A robot's lists of joints, once they have slots.
#[derive(Default)]
pub(crate) struct PlacedJoints {
    /// The lists for the robot's record.
    pub lists: JointLists,
    /// Each slot that the lists name, with the joint to put in it.
    pub joints: Vec<(usize, JointRecord)>,
}

/// Each slot at which `length` free slots in a row start.
pub(crate) fn starts_of_free_runs(
    free: &BTreeSet<usize>,
    length: usize,
) -> impl DoubleEndedIterator<Item = usize> + '_ {
    free.iter().copied().filter(move |&first| (first..first + length).all(|slot| free.contains(&slot)))
}

impl JointPlan {
    pub fn of_robot(robot: &Robot) -> Self {
        Self::new(&robot.skeleton(), &robot.guns.iter().map(|gun| gun.submodel).collect::<Vec<_>>())
    }

    /// The lists that the game makes of a POF: every submodel but the root in every pose, however alike they are.
    pub fn as_the_game_builds(model: &StoredModel) -> Self {
        let parts = &model.polymodel.submodels;
        let poses = model.poses.as_deref().unwrap_or_default();
        let joint = |index: usize| Joint {
            parent: parts[index].parent.filter(|parent| index > 0 && parent.index() < parts.len()),
            poses: poses.get(index).copied().unwrap_or_default(),
            ..Joint::default()
        };
        let skeleton = Skeleton { joints: (0..parts.len()).map(joint).collect() };
        let guns: Vec<SubmodelId> = model.guns.iter().take(limits::GUNS).map(|gun| gun.submodel).collect();
        let mut plan = Self::default();
        for group in 0..=guns.len() {
            let is_member = |&id: &SubmodelId| id.index() < poses.len() && group_of(&skeleton, &guns, id) == group;
            let members: Vec<SubmodelId> = skeleton.ids().skip(1).filter(is_member).collect();
            plan.groups.push(std::array::from_fn(|pose| plan.lists.len() + pose));
            plan.lists.extend(Pose::ALL.map(|pose| list(&skeleton, &members, pose)));
        }
        plan
    }

    fn new(skeleton: &Skeleton, guns: &[SubmodelId]) -> Self {
        let guns = &guns[..guns.len().min(limits::GUNS)];
        let group_of = |id| group_of(skeleton, guns, id);
        // The game holds a pose until group 0 has reached it. With that group empty, recoil would last one frame.
        let leading = skeleton.ids().filter(|&id| skeleton.moves(id)).map(group_of).min();
        let group_of = |id| Some(group_of(id)).filter(|&group| Some(group) != leading).unwrap_or(0);
        let mut plan = Self::default();
        for group in 0..=guns.len() {
            let members: Vec<SubmodelId> =
                skeleton.ids().filter(|&id| skeleton.moves(id) && group_of(id) == group).collect();
            let numbers = Pose::ALL.map(|pose| {
                let list = list(skeleton, &members, pose);
                plan.lists.iter().position(|known| *known == list).unwrap_or_else(|| {
                    plan.lists.push(list);
                    plan.lists.len() - 1
                })
            });
            plan.groups.push(numbers);
        }
        plan
    }

    /// How many joint slots the lists take.
    pub fn size(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// Gives each list the lowest run of `free` slots that holds it, longest list first.
    pub fn place(&self, mut free: BTreeSet<usize>) -> Option<PlacedJoints> {
        let mut order: Vec<usize> = (0..self.lists.len()).filter(|&list| !self.lists[list].is_empty()).collect();
        order.sort_by_key(|&list| std::cmp::Reverse(self.lists[list].len()));
        let mut runs = vec![JointList::default(); self.lists.len()];
        let mut joints = Vec::new();
        for list in order {
            let count = self.lists[list].len();
            let first = starts_of_free_runs(&free, count).next()?;
            free.retain(|slot| !(first..first + count).contains(slot));
            joints.extend((first..).zip(self.lists[list].iter().copied()));
            runs[list] = JointList { count: count as i16, first: first as i16 };
        }
        let lists = |group: usize| self.groups.get(group).map(|lists| lists.map(|list| runs[list])).unwrap_or_default();
        joints.sort_by_key(|joint| joint.0);
        Some(PlacedJoints { lists: std::array::from_fn(lists), joints })
    }

    /// Puts the lists one after another, from slot `first` on.
    pub fn place_from(&self, first: usize) -> PlacedJoints {
        self.place((first..first + self.size()).collect()).unwrap_or_default()
    }
}

/// As in the game's own robots, a joint is in the group of the last gun that it carries, or else in the last group.
fn group_of(skeleton: &Skeleton, guns: &[SubmodelId], id: SubmodelId) -> usize {
    guns.iter().rposition(|&gun| skeleton.is_within(gun, id)).unwrap_or(guns.len())
}

fn list(skeleton: &Skeleton, members: &[SubmodelId], pose: Pose) -> Vec<JointRecord> {
    let joint = |&id: &SubmodelId| JointRecord { submodel: id.0 as i16, angles: skeleton[id].poses[pose.index()] };
    members.iter().map(joint).collect()
}

/// How many of the game's joint slots a robot's poses take.
pub fn joint_slots_of(robot: &Robot) -> usize {
    JointPlan::of_robot(robot).size()
}
