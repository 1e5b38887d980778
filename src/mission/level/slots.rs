//! Which of the game's robots have room for a custom one, and which of them Matcen chooses unasked.

use std::collections::BTreeSet;

use super::state::Level;
use crate::format::ModelEntry;
use crate::game::{CustomFiles, JointPlan};
use crate::model::{Rigging, Robot};

/// How well a stock robot suits a custom one as its slot. The least is the best, and earlier fields count most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SlotRank {
    /// True for a robot that the mission shows, and for the guide-bot, which a player can call up.
    is_shown: bool,
    /// False for the stock robot that the custom one was made from.
    is_other_model: bool,
    /// True for a boss, a thief, a cloaked robot and the like.
    is_unusual: bool,
    /// True if robots that the level never shows would have to lend joints.
    borrows: bool,
    /// How many joint slots a robot with derived poses would have to do without.
    lacking_joints: usize,
    is_unarmed: bool,
    /// The bits of how far the two radii differ. The bits of positive floats are in the same order as the floats.
    size_difference: u64,
    robot: usize,
}

impl Level {
    /// The robots that `robot` could replace with no lenders but those that the level never shows, the most suitable first.
    pub(crate) fn robots_with_room(&self, robot: &Robot) -> Vec<usize> {
        let plan = JointPlan::of_robot(robot);
        let radius = robot.radius();
        let is_derived = robot.rigging == Rigging::Derived;
        let unseen = Vec::from_iter(self.unseen_robots.iter().copied());
        let rank = |&number: &usize| {
            let (record, slot) = self.stock().robot(number)?;
            self.robots_sharing_model(number, slot, &[]).ok()?;
            let own_joints = self.free_joints(&[number], &[number]);
            let owners = [&[number], &unseen[..]].concat();
            let free = self.free_joints(&owners, &owners);
            let model = &self.stock().models[&slot];
            let lacking_joints = if is_derived { plan.size().saturating_sub(free.len()) } else { 0 };
            let has_room = is_derived || robot.guns.is_empty() || plan.place(free).is_some();
            has_room.then(|| SlotRank {
                is_other_model: robot.original.as_ref().is_none_or(|own| own.polymodel.data != model.data()),
                is_unusual: record.role().is_some() || !self.stock().is_plain_robot(number),
                is_shown: self.shown_robots.contains(&number) || record.role() == Some("guide-bot"),
                borrows: !unseen.is_empty() && !robot.guns.is_empty() && plan.place(own_joints).is_none(),
                lacking_joints,
                is_unarmed: !record.shoots(),
                size_difference: libm::log(model.radius() / radius).abs().to_bits(),
                robot: number,
            })
        };
        let ranks: BTreeSet<SlotRank> = self.stock().robots.keys().filter_map(rank).collect();
        ranks.into_iter().map(|rank| rank.robot).collect()
    }

    /// The robot that `robot` replaces if none is named. It is never one of those that are `taken`. The level's files
    /// play no part, so that all levels of a mission agree.
    pub fn default_slot(&self, robot: &Robot, taken: &BTreeSet<usize>) -> Option<usize> {
        let candidates = self.with_files(CustomFiles::default()).robots_with_room(robot);
        candidates.into_iter().find(|number| !taken.contains(number) && self.stock().is_plain_robot(*number))
    }

    /// The robots whose record, model or joints the level changes.
    pub(crate) fn changed_robots(&self) -> BTreeSet<usize> {
        let stock = self.stock();
        let is_changed = |&number: &usize| {
            let record = &self.tables.robots[&number];
            stock.robots.get(&number) != Some(record)
                || self.has_custom_model(number)
                || record.joint_slots().any(|slot| self.tables.joints.get(&slot) != stock.joints.get(&slot))
        };
        self.tables.robots.keys().copied().filter(is_changed).collect()
    }

    /// The robots to which the level gives a model of its own.
    pub fn custom_robots(&self) -> BTreeSet<usize> {
        self.tables.robots.keys().copied().filter(|&number| self.has_custom_model(number)).collect()
    }

    /// Those of `lenders` that share a robot's model. If anything else shares it too, the error names each such thing.
    pub(super) fn robots_sharing_model(
        &self,
        number: usize,
        slot: usize,
        lenders: &[usize],
    ) -> Result<Vec<usize>, Vec<String>> {
        let robots: BTreeSet<usize> = self.stock().robots_with(slot).chain(self.tables.robots_with(slot)).collect();
        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            robots.into_iter().filter(|&robot| robot != number).partition(|robot| lenders.contains(robot));
        let links_here = |model: &ModelEntry| {
            let links = model.links(0);
            [links.simpler.map(u32::from), links.dying, links.dead].contains(&Some(slot as u32))
        };
        let models = self.tables.models.iter().filter(|&(&other, model)| other != slot && links_here(model));
        let reactors = self.tables.surroundings.reactors.iter().filter(|reactor| reactor.model as usize == slot);
        let others: Vec<String> = (unnamed.iter().map(|robot| format!("robot {robot}")))
            .chain(models.map(|(other, _)| format!("model {other}")))
            .chain(reactors.map(|_| "a reactor".into()))
            .collect();
        if others.is_empty() { Ok(named) } else { Err(others) }
    }
}
