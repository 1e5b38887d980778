//! Finds joint slots for a robot's poses.
//!
//! An HXM cannot add slots to the game's table of joints. So a custom robot takes the slots of the robot that it
//! replaces, and then those of its lenders. A lender that gives up a slot which it uses stops moving.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::state::Level;
use crate::format::robot::RobotRecord;
use crate::game::{Edition, JointPlan, PlacedJoints};
use crate::model::Robot;

/// Descent 1's table of joints has this size, and an HX1 may fill it to its end.
const DESCENT1_JOINTS: usize = 600;

/// Where a robot's joints go.
#[derive(Default)]
pub(super) struct JointAllocation {
    pub placed: PlacedJoints,
    /// The lenders that lose joints by this, and so must stop moving.
    pub stopped_lenders: Vec<usize>,
}

impl Level {
    /// Whether the robot with this number and its lenders have slots for all the joints of `robot`.
    pub(in crate::mission) fn has_joint_slots(&self, robot: &Robot, number: usize, lenders: &[usize]) -> bool {
        let owners = [&[number], lenders].concat();
        let released = self.robots_that_may_stop(&[number], lenders);
        JointPlan::of_robot(robot).place(self.free_joints(&owners, &released)).is_some()
    }

    /// How many joint slots the robot with this number and its lenders have together.
    pub(in crate::mission) fn joints_for(&self, number: usize, lenders: &[usize]) -> usize {
        self.free_joints(&[&[number], lenders].concat(), &self.robots_that_may_stop(&[number], lenders)).len()
    }

    /// The robots that could lend joints, each with how many. Those that the mission never shows come first, and then
    /// those with most to give.
    pub fn possible_lenders(&self) -> Vec<(usize, usize)> {
        let offer = |&number: &usize| {
            let count = self.free_joints(&[number], &self.robots_that_may_stop(&[], &[number])).len();
            (count > 0).then_some((number, count))
        };
        let mut lenders: Vec<_> = self.stock().robots.keys().filter_map(offer).collect();
        lenders.sort_by_key(|&(number, count)| (self.shown_robots.contains(&number), Reverse(count), number));
        lenders
    }

    /// The joint slots that any robot uses, other than the `excepted` ones.
    pub(super) fn joints_used_except_by(&self, excepted: &[usize]) -> BTreeSet<usize> {
        let robots = self.tables.robots.iter();
        let others = robots.filter(|(number, record)| !excepted.contains(number) && record.model >= 0);
        others.flat_map(|(_, record)| record.joint_slots()).collect()
    }

    /// The joint slots of the `owners` that are free once the `released` robots give theirs up.
    pub(super) fn free_joints(&self, owners: &[usize], released: &[usize]) -> BTreeSet<usize> {
        let stock = self.stock();
        let records = owners.iter().flat_map(|owner| [stock.robots.get(owner), self.tables.robots.get(owner)]);
        let owned = records.flatten().flat_map(RobotRecord::joint_slots).filter(|slot| stock.joints.contains_key(slot));
        let unused = if self.game.edition == Edition::Descent1 { stock.joints.len()..DESCENT1_JOINTS } else { 0..0 };
        &owned.chain(unused).collect::<BTreeSet<_>>() - &self.joints_used_except_by(released)
    }

    /// The `replaced` robots, followed by those lenders that may be stopped. A lender with a custom model may not: it
    /// lends only the slots that it does not use.
    pub(super) fn robots_that_may_stop(&self, replaced: &[usize], lenders: &[usize]) -> Vec<usize> {
        let lenders = lenders.iter().filter(|lender| !replaced.contains(lender) && !self.has_custom_model(**lender));
        replaced.iter().chain(lenders).copied().collect()
    }

    /// Takes the `replaced` robots' slots first, then those that lenders do not use, and only then stops one lender
    /// after another. None if even that gives too few.
    pub(super) fn allocate_joints(
        &self,
        robot: &Robot,
        replaced: &[usize],
        lenders: &[usize],
    ) -> Option<JointAllocation> {
        let plan = JointPlan::of_robot(robot);
        let stoppable = self.robots_that_may_stop(replaced, lenders);
        let all_owners = [replaced, lenders].concat();
        let with_lenders = (replaced.len()..=stoppable.len()).map(|count| (&all_owners[..], &stoppable[..count]));
        let mut attempts = std::iter::once((replaced, replaced)).chain(with_lenders);
        let allocation = attempts.find_map(|(owners, released)| {
            let placed = plan.place(self.free_joints(owners, released))?;
            let is_taken = |slot: usize| placed.joints.iter().any(|(taken, _)| *taken == slot);
            let loses_joints =
                |lender: &usize| self.tables.robots.get(lender).is_some_and(|it| it.joint_slots().any(is_taken));
            let stopped_lenders = released[replaced.len()..].iter().copied().filter(loses_joints).collect();
            Some(JointAllocation { placed, stopped_lenders })
        });
        // The game never animates a robot without guns, so such a robot can do without its joints.
        allocation.or_else(|| robot.guns.is_empty().then(JointAllocation::default))
    }
}
