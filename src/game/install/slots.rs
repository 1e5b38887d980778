//! Which robots have room for ours, and which of them Matcen chooses unasked.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::CustomFiles;
use super::joints::JointPlan;
use crate::format::ModelEntry;
use crate::format::robot::RobotRecord;
use crate::game::{Edition, Game, Tables};
use crate::model::{Rigging, Robot};

/// The game treats these numbers specially, whatever their records say: the first never fires, the second loses part of
/// its debris, and the third never moves.
const SPECIAL_ROBOTS: [usize; 3] = [7, 44, 65];

/// An HX1 may fill Descent 1's table of joints to its end.
const DESCENT1_JOINTS: usize = 600;

/// The game's tables before and after a level's HXM.
pub(super) struct LevelTables<'a> {
    pub stock: &'a Tables,
    pub now: Tables,
    /// The joint slots past the game's own that a level may fill.
    spare_joints: std::ops::Range<usize>,
}

impl Game {
    pub(super) fn level_tables(&self, files: &CustomFiles) -> LevelTables<'_> {
        let mut now = self.tables.clone();
        now.replace(&files.hxm);
        let spare_joints =
            if self.edition == Edition::Descent1 { self.tables.joints.len()..DESCENT1_JOINTS } else { 0..0 };
        LevelTables { stock: &self.tables, now, spare_joints }
    }

    /// The robots that `robot` could replace in a level without borrowing, the most suitable first.
    pub fn robots_with_room(&self, files: &CustomFiles, robot: &Robot) -> Vec<usize> {
        self.level_tables(files).robots_with_room(robot)
    }

    /// The robot that `robot` replaces if none is named. It is never one of those that are `taken`.
    pub fn default_slot(&self, robot: &Robot, taken: &BTreeSet<usize>) -> Option<usize> {
        let candidates = self.robots_with_room(&CustomFiles::default(), robot);
        candidates.into_iter().find(|number| !taken.contains(number) && self.tables.is_plain_robot(*number))
    }

    /// The robots whose record, model or joints a level changes.
    pub fn changed_robots(&self, files: &CustomFiles) -> BTreeSet<usize> {
        let tables = self.level_tables(files);
        let is_changed = |&number: &usize| {
            let record = &tables.now.robots[&number];
            tables.stock.robots.get(&number) != Some(record)
                || tables.has_custom_model(number)
                || record.joint_slots().any(|slot| tables.now.joints.get(&slot) != tables.stock.joints.get(&slot))
        };
        tables.now.robots.keys().copied().filter(is_changed).collect()
    }

    /// The robots to which a level gives a model of its own.
    pub fn custom_robots(&self, files: &CustomFiles) -> BTreeSet<usize> {
        let tables = self.level_tables(files);
        tables.now.robots.keys().copied().filter(|&number| tables.has_custom_model(number)).collect()
    }

    /// The robots that could lend joints in a level, each with how many, the most suitable first.
    pub fn possible_lenders(&self, files: &CustomFiles) -> Vec<(usize, usize)> {
        self.level_tables(files).possible_lenders()
    }
}

impl Tables {
    /// Whether a model in this robot's place would be seen, and would act as its record says.
    pub(crate) fn is_plain_robot(&self, number: usize) -> bool {
        !SPECIAL_ROBOTS.contains(&number) && self.robots.get(&number).is_some_and(|record| !record.is_cloaked())
    }
}

impl LevelTables<'_> {
    pub fn has_custom_model(&self, number: usize) -> bool {
        let slots = [self.stock, &self.now].map(|tables| tables.robots.get(&number).and_then(RobotRecord::model_slot));
        let model = |tables: &Tables, slot: usize| tables.models.get(&slot).map(|model| model.to_model(0).polymodel);
        let is_replaced = |slot: usize| {
            self.now.models.get(&slot) != self.stock.models.get(&slot)
                && model(&self.now, slot) != model(self.stock, slot)
        };
        slots.into_iter().flatten().any(is_replaced)
    }

    pub fn joints_of_all_but(&self, excepted: &[usize]) -> BTreeSet<usize> {
        let others = self.now.robots.iter().filter(|(number, record)| !excepted.contains(number) && record.model >= 0);
        others.flat_map(|(_, record)| record.joint_slots()).collect()
    }

    /// The joint slots of some robots that are free once those in `released` give theirs up.
    pub fn free_joints(&self, owners: &[usize], released: &[usize]) -> BTreeSet<usize> {
        let records = owners.iter().flat_map(|owner| [self.stock.robots.get(owner), self.now.robots.get(owner)]);
        let owned =
            records.flatten().flat_map(RobotRecord::joint_slots).filter(|slot| self.stock.joints.contains_key(slot));
        &owned.chain(self.spare_joints.clone()).collect::<BTreeSet<_>>() - &self.joints_of_all_but(released)
    }

    /// Those of `lenders` that share a robot's model; or, in words, everything else that shares it.
    pub fn sharers(&self, number: usize, slot: usize, lenders: &[usize]) -> Result<Vec<usize>, Vec<String>> {
        let robots: BTreeSet<usize> = self.stock.robots_with(slot).chain(self.now.robots_with(slot)).collect();
        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            robots.into_iter().filter(|&robot| robot != number).partition(|robot| lenders.contains(robot));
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

    /// First comes the robot that `robot` was read from. Then ordinary robots come before the rest, and of those first
    /// the ones that the mission never shows, that leave most derived joints, that shoot, and that are nearest in size.
    pub fn robots_with_room(&self, robot: &Robot) -> Vec<usize> {
        let plan = JointPlan::of_robot(robot);
        let radius = robot.radius();
        let rank = |&number: &usize| {
            let (record, slot) = self.stock.robot(number)?;
            self.sharers(number, slot, &[]).ok()?;
            let free = self.free_joints(&[number], &[number]);
            let model = &self.stock.models[&slot];
            let is_derived = robot.rigging == Rigging::Derived;
            let lacking = if is_derived { plan.size().saturating_sub(free.len()) } else { 0 };
            (is_derived || robot.guns.is_empty() || plan.place(free).is_some()).then_some(())?;
            let is_origin = robot.original.as_ref().is_some_and(|own| own.polymodel.data == model.data());
            let is_unusual = record.role().is_some() || !self.stock.is_plain_robot(number);
            let is_shown = self.stock.shown_robots.contains(&number);
            let misfit = libm::log(model.radius() / radius).abs();
            Some(((!is_origin, is_unusual, is_shown, lacking, !record.shoots(), misfit.to_bits()), number))
        };
        self.stock.robots.keys().filter_map(rank).collect::<BTreeSet<_>>().into_iter().map(|rank| rank.1).collect()
    }

    /// Robots that the mission never shows come first, and then those with most to give.
    pub fn possible_lenders(&self) -> Vec<(usize, usize)> {
        let spare = |&number: &usize| {
            let released = Vec::from_iter((!self.has_custom_model(number)).then_some(number));
            Some((number, self.free_joints(&[number], &released).len())).filter(|lender| lender.1 > 0)
        };
        let mut lenders: Vec<_> = self.stock.robots.keys().filter_map(spare).collect();
        lenders.sort_by_key(|&(number, count)| (self.stock.shown_robots.contains(&number), Reverse(count), number));
        lenders
    }
}
