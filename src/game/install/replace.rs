//! Replaces one robot in a level's HXM and POG, and leaves every other as it looks and moves.

use std::collections::BTreeSet;

use super::joints::{JointPlan, Placed};
use super::{Patch, Target, colour_overflow, textures, unarmed};
use crate::format::ModelEntry;
use crate::format::robot::RobotRecord;
use crate::game::{Game, Tables, kinds};
use crate::model::{Links, Rigging, Robot, StoredModel};
use crate::report::{Problem, counted, either, listed};

impl Game {
    /// Returns `patch` with the target replaced by `robot`, of which `model` is the compiled form, and what there is
    /// to say about that. This game must not have the patch over it.
    pub fn replace(
        &self,
        patch: &Patch,
        robot: &Robot,
        model: &StoredModel,
        target: &Target,
    ) -> Result<(Patch, Vec<Problem>), Box<Problem>> {
        let (mut patch, mut report) = (patch.clone(), Vec::new());
        let no_robot = || kinds::NO_ROOM.problem(format!("There is no robot {} to replace.", target.robot));
        let (stock, slot) = self.tables.robot(target.robot).ok_or_else(no_robot)?;
        let level = self.clone().with_hxm(&patch.hxm);
        let stats = level.vet(&robot.stats)?;
        let rooms = Rooms { stock: &self.tables, now: &level.tables };
        let twins = rooms.sharers(target, slot).map_err(|others| rooms.shared(robot, target, slot, &others))?;
        let (lists, joints) = rooms.joints(robot, target, &twins, &mut patch, &mut report)?;

        let mut record = if target.from_stock { stock } else { &level.tables.robots[&target.robot] }.clone();
        record.set_stats(&stats);
        report.extend(unarmed(robot, &record));
        let old_joints: BTreeSet<usize> = level.tables.robots[&target.robot].joint_slots().collect();
        let others = twins.iter().map(|&twin| (twin, level.tables.robots[&twin].clone()));
        for (number, mut record) in [(target.robot, record)].into_iter().chain(others) {
            // DOS and older ports draw the stock slot, whatever the record says.
            (record.model, record.joint_lists) = (slot as i32, lists);
            record.set_guns(&model.guns);
            patch.hxm.robots.set(number, record);
        }
        let others_use = rooms.joints_of_all_but(&[&[target.robot], &twins[..]].concat());
        patch.hxm.joints.exchange(&Vec::from_iter(&old_joints - &others_use), joints);

        let wants = textures::wants(self, robot, model.polymodel.texture_count.into(), target.dither, &mut report);
        // The simpler and dying models are those of the old robot.
        let mut model = StoredModel { links: Links::default(), ..model.clone() };
        model.polymodel.first_texture = textures::place(self, &mut patch, slot, &wants, target, &mut report)? as u16;
        patch.hxm.models.set(slot, ModelEntry::new(&model));
        report.extend(colour_overflow(&self.clone().with_hxm(&patch.hxm).tables));
        Ok((patch, report))
    }

    /// Whether the target and its lenders have slots for all of a robot's joints.
    pub fn has_joint_slots(&self, patch: &Patch, robot: &Robot, target: &Target) -> bool {
        let rooms = Rooms { stock: &self.tables, now: &self.clone().with_hxm(&patch.hxm).tables };
        let all = [&[target.robot], &target.lenders[..]].concat();
        JointPlan::of_robot(robot).place(rooms.free_joints(&all, &all)).is_some()
    }

    /// The robots that `robot` could replace in a level without borrowing. Ordinary ones come first. Of those, first
    /// the ones that leave it most of its derived joints, then those that shoot, then the nearest in size.
    pub fn hosts(&self, patch: &Patch, robot: &Robot) -> Vec<usize> {
        Rooms { stock: &self.tables, now: &self.clone().with_hxm(&patch.hxm).tables }.hosts(robot)
    }
}

/// The game's tables before and after a level's HXM.
struct Rooms<'a> {
    stock: &'a Tables,
    now: &'a Tables,
}

impl Rooms<'_> {
    fn joints_of_all_but(&self, excepted: &[usize]) -> BTreeSet<usize> {
        let others = self.now.robots.iter().filter(|(number, record)| !excepted.contains(number) && record.model >= 0);
        others.flat_map(|(_, record)| record.joint_slots()).collect()
    }

    /// The joint slots of some robots that are free once those in `released` give theirs up.
    fn free_joints(&self, owners: &[usize], released: &[usize]) -> BTreeSet<usize> {
        let records = owners.iter().flat_map(|owner| [self.stock.robots.get(owner), self.now.robots.get(owner)]);
        let owned =
            records.flatten().flat_map(RobotRecord::joint_slots).filter(|slot| self.stock.joints.contains_key(slot));
        &owned.collect::<BTreeSet<_>>() - &self.joints_of_all_but(released)
    }

    /// The lenders that share the model, or everything that shares it and was not named.
    fn sharers(&self, target: &Target, slot: usize) -> Result<Vec<usize>, Vec<String>> {
        let robots: BTreeSet<usize> = self.stock.robots_with(slot).chain(self.now.robots_with(slot)).collect();
        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            robots.into_iter().filter(|&robot| robot != target.robot).partition(|robot| target.lenders.contains(robot));
        let links_here = |model: &ModelEntry| {
            let links = model.links(0);
            [links.simpler.map(u32::from), links.dying, links.dead].contains(&Some(slot as u32))
        };
        let models = self.now.models.iter().filter(|&(&other, model)| other != slot && links_here(model));
        let reactors = self.now.surroundings.reactors.iter().filter(|reactor| reactor.model as usize == slot);
        let others: Vec<String> = (unnamed.iter().map(|robot| format!("robot {robot}")))
            .chain(models.map(|(other, _)| format!("model {other}")))
            .chain(reactors.map(|_| "a reactor".into()))
            .collect();
        if others.is_empty() { Ok(named) } else { Err(others) }
    }

    fn shared(&self, robot: &Robot, target: &Target, slot: usize, others: &[String]) -> Problem {
        kinds::SHARED_MODEL.problem(format!(
            "Robot {} shares model {slot} with {}, which would change too. {} Or name those robots with --borrow.",
            target.robot,
            listed(others),
            self.alternatives(robot)
        ))
    }

    fn alternatives(&self, robot: &Robot) -> String {
        match &self.hosts(robot)[..] {
            [] => "No robot has room for it alone.".into(),
            hosts => format!("It would fit in place of robot {}.", either(hosts)),
        }
    }

    fn hosts(&self, robot: &Robot) -> Vec<usize> {
        let (plan, radius) = (JointPlan::of_robot(robot), robot.radius());
        let rank = |&number: &usize| {
            let (record, slot) = self.stock.robot(number)?;
            self.sharers(&Target { robot: number, ..Target::default() }, slot).ok()?;
            let free = self.free_joints(&[number], &[number]);
            let is_derived = robot.rigging == Rigging::Derived;
            let lacking = if is_derived { plan.size().saturating_sub(free.len()) } else { 0 };
            (is_derived || robot.guns.is_empty() || plan.place(free).is_some()).then_some(())?;
            let misfit = (self.stock.models[&slot].radius() / radius).ln().abs();
            Some((record.role().is_some(), lacking, !record.shoots(), misfit.to_bits(), number))
        };
        self.stock.robots.keys().filter_map(rank).collect::<BTreeSet<_>>().into_iter().map(|rank| rank.4).collect()
    }

    /// Takes the robot's own slots first, then those that lenders do not use, and only then stops a lender's joints.
    fn joints(
        &self,
        robot: &Robot,
        target: &Target,
        twins: &[usize],
        patch: &mut Patch,
        report: &mut Vec<Problem>,
    ) -> Result<Placed, Box<Problem>> {
        let (plan, own) = (JointPlan::of_robot(robot), [&[target.robot], twins].concat());
        let lenders: Vec<usize> = target.lenders.iter().copied().filter(|lender| !own.contains(lender)).collect();
        let all = [&own[..], &lenders].concat();
        let attempts =
            std::iter::once((&own[..], own.len())).chain((own.len()..=all.len()).map(|upto| (&all[..], upto)));
        for (owners, released) in attempts {
            let Some(placed) = plan.place(self.free_joints(owners, &all[..released])) else { continue };
            for &lender in &all[own.len()..released] {
                let Some(mut record) = self.now.robots.get(&lender).cloned() else { continue };
                if placed.1.iter().any(|joint| record.joint_slots().any(|slot| slot == joint.0)) {
                    record.joint_lists = Default::default();
                    patch.hxm.robots.set(lender, record);
                    report
                        .push(kinds::BORROWED.problem(format!("Robot {lender} lent its joints, and no longer moves.")));
                }
            }
            return Ok(placed);
        }
        // Without guns it would not move anyway.
        if robot.guns.is_empty() {
            return Ok(Placed::default());
        }
        Err(self.too_few_joints(robot, plan.size(), &all).into())
    }

    fn too_few_joints(&self, robot: &Robot, needed: usize, owners: &[usize]) -> Problem {
        let free = self.free_joints(owners, owners).len();
        let scattered = if free >= needed { ", in runs that are too short" } else { "" };
        let spare = |&number: &usize| {
            Some((number, self.free_joints(&[number], &[number]).len())).filter(|lender| lender.1 > 0)
        };
        let mut lenders: Vec<_> =
            self.stock.robots.keys().filter(|number| !owners.contains(number)).filter_map(spare).collect();
        lenders.sort_by_key(|&(number, count)| (std::cmp::Reverse(count), number));
        let lenders = listed(lenders.iter().map(|(number, count)| format!("{number} ({count})")));
        let offer = format!(" With --borrow, these robots could lend theirs and stand still: {lenders}.");
        kinds::NO_ROOM.problem(format!(
            "The poses need {}, and robot {} has {free}{scattered}. {}{}",
            counted(needed, "joint slot"),
            listed(owners).replace(" and ", " with "),
            self.alternatives(robot),
            if lenders.is_empty() { "" } else { &offer }
        ))
    }
}
