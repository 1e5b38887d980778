//! Builds robots for their slots in one level, and puts them in. A loose HXM, a test room and each level of a mission
//! all come through here.

use rayon::prelude::*;

use super::choose::ChosenSlot;
use super::level::{Level, Room, mend_joint_lists};
use super::other;
use super::share::{Demand, share_of_first};
use crate::build::{BuildError, CompiledRobot, Output, Pipeline, Slot};
use crate::check;
use crate::format::hxm::Form;
use crate::format::model_data;
use crate::game::{Edition, StockModel, joint_slots_of};
use crate::model::{Replaced, Rigging, Robot, limits};
use crate::report::{Problem, Progress};

/// A robot that has been put into the game.
#[derive(Clone, Debug)]
pub struct Installed {
    /// The robot as it was built for its slot, with all that there is to say about it.
    pub compiled: CompiledRobot,
    /// What it replaces. A robot that a V-HAM adds has its new number here.
    pub replaced: Replaced,
    /// How much more it could take.
    pub room: Room,
}

/// A robot that is to go into a level.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub robot: &'a Robot,
    pub slot: &'a ChosenSlot,
    /// Whether it gets only the joints and bitmaps that the others leave, because only other levels show it.
    pub comes_last: bool,
    /// Whether the robots that the level never shows lend to it, besides those that it names.
    pub borrows_unasked: bool,
}

impl Arrival<'_> {
    fn number(&self) -> Option<usize> {
        self.slot.replaced().robot()
    }

    /// Whether the robot gives up joints until the level has slots for the rest.
    fn folds_joints(&self) -> bool {
        self.robot.rigging == Rigging::Derived
    }

    fn joint_demand(&self) -> Demand {
        let most = if self.number().is_some() { joint_slots_of(self.robot) } else { 0 };
        Demand { least: if self.folds_joints() { 0 } else { most }, most, comes_last: self.comes_last }
    }

    fn bitmap_demand(&self) -> Demand {
        let most = crate::build::useful_bitmaps(self.robot);
        Demand { least: most.min(1), most, comes_last: self.comes_last }
    }
}

/// Puts robots into one level.
pub(super) struct Installer<'a> {
    pub level: &'a mut Level,
    pub check: &'a check::Options,
    pub progress: &'a Progress,
}

impl Installer<'_> {
    /// Puts one robot into the level.
    pub fn install_one(&mut self, robot: &Robot, slot: &ChosenSlot) -> Result<Installed, BuildError> {
        self.install_all(&[Arrival { robot, slot, comes_last: false, borrows_unasked: true }]).remove(0)
    }

    /// Puts each robot into the level, and returns what became of each. One that fails changes nothing.
    pub fn install_all(&mut self, arrivals: &[Arrival]) -> Vec<Result<Installed, BuildError>> {
        self.prepare_level(arrivals);
        let were_compiled = self.build_ahead(arrivals);
        let mut waiting: Vec<usize> = (0..arrivals.len()).collect();
        let mut results = vec![None; arrivals.len()];
        while let Some(position) = next_to_install(&Vec::from_iter(waiting.iter().map(|&index| arrivals[index]))) {
            let index = waiting.remove(position);
            let others = Vec::from_iter(waiting.iter().map(|&index| arrivals[index]));
            let unseen = self.level.unseen_robots.clone();
            self.level.unseen_robots.retain(|_| arrivals[index].borrows_unasked);
            results[index] = Some(match arrivals[index].slot {
                ChosenSlot::Robot(number) => self.replace_robot(arrivals[index], *number, &others),
                ChosenSlot::Other(stock) => self.replace_other(arrivals[index], stock, &others),
            });
            self.level.unseen_robots = unseen;
        }
        for ((arrival, result), was_compiled) in arrivals.iter().zip(&mut results).zip(were_compiled) {
            if let (Some(number), Some(Ok(installed))) = (arrival.number(), result) {
                installed.compiled.was_cached &= !was_compiled;
                installed.room = self.level.room_left(number, &self.lenders(arrival, &[]));
            }
        }
        self.level.edit(mend_joint_lists);
        let overflow = self.level.colour_overflow();
        if let Some(installed) = results.iter_mut().flatten().flatten().last() {
            installed.compiled.problems.extend(overflow);
        }
        results.into_iter().flatten().collect()
    }

    fn prepare_level(&mut self, arrivals: &[Arrival]) {
        let level = &mut *self.level;
        if level.game.edition == Edition::Descent1 {
            let asked = arrivals.iter().find_map(|arrival| arrival.robot.settings.long_records);
            level.edit(|files| files.hxm.form = Form::hx1(asked.unwrap_or(files.hxm.form == Form::LongHx1)));
        }
        level.replaced_robots = arrivals.iter().filter_map(Arrival::number).collect();
        // An own image must not take the number of a stock bitmap that one of these robots shows.
        for arrival in arrivals {
            level.reserved_bitmaps.extend(level.game.stock_bitmaps_of(arrival.robot));
        }
    }

    /// The robots that may give up joints to an arrival, in the order in which they are asked: those that it names,
    /// those that the level never shows, and the other replaced robots. Of those that are `waiting`, only a robot that
    /// can do with fewer joints lends any.
    fn lenders(&self, arrival: &Arrival, waiting: &[Arrival]) -> Vec<usize> {
        let level = &self.level;
        let keeps_its_joints =
            |number: &usize| waiting.iter().any(|it| it.number() == Some(*number) && !it.folds_joints());
        let unseen = level.unseen_robots.difference(&level.replaced_robots).filter(|_| arrival.borrows_unasked);
        let mut lenders = Vec::new();
        for &lender in arrival.robot.settings.lenders().iter().chain(unseen).chain(&level.replaced_robots) {
            if Some(lender) != arrival.number() && !keeps_its_joints(&lender) && !lenders.contains(&lender) {
                lenders.push(lender);
            }
        }
        lenders
    }

    fn pipeline<'a>(&'a self, output: Output<'a>) -> Pipeline<'a> {
        Pipeline { game: &self.level.game, output, check: self.check, progress: self.progress }
    }

    /// Builds, side by side, the robots that will get all that they ask for, whichever goes in first. Their results are
    /// then in the cache. The others must wait to see what the robots before them leave. Returns which robots were
    /// compiled afresh.
    fn build_ahead(&self, arrivals: &[Arrival]) -> Vec<bool> {
        let build = |index: usize| {
            let arrival = arrivals[index];
            let Some(number) = arrival.number().filter(|_| arrival.borrows_unasked && arrivals.len() > 1) else {
                return false;
            };
            let others = [&arrivals[..index], &arrivals[index + 1..]].concat();
            let room = self.room_for(arrival, number, &others);
            let has_room = room.joints >= arrival.joint_demand().most && room.bitmaps >= arrival.bitmap_demand().most;
            // An error is met again, and reported, when the robot's turn comes.
            has_room && self.build_robot(arrival, number, &others).is_ok_and(|compiled| !compiled.was_cached)
        };
        (0..arrivals.len()).into_par_iter().with_max_len(1).map(build).collect()
    }

    /// The share of the level's joints and bitmaps that an arrival gets, if those that are `waiting` come after it.
    fn room_for(&self, arrival: Arrival, number: usize, waiting: &[Arrival]) -> Room {
        let level = &*self.level;
        let lenders = self.lenders(&arrival, waiting);
        let sharing = || std::iter::once(&arrival).chain(waiting);
        let joint_demands = sharing().enumerate().filter(|(index, it)| *index == 0 || it.folds_joints());
        let mut joints =
            share_of_first(level.joints_for(number, &lenders), joint_demands.map(|(_, it)| it.joint_demand()));
        let mut bitmaps =
            share_of_first(level.bitmaps_for_robot(number, &lenders), sharing().map(Arrival::bitmap_demand));
        // Each different share costs a fit. So a robot that nobody sees here gets either all that it asks for, or the least.
        if arrival.comes_last && (joints < arrival.joint_demand().most || bitmaps < arrival.bitmap_demand().most) {
            joints = joints.min(arrival.joint_demand().least);
            bitmaps = bitmaps.min(1);
        }
        Room { joints, bitmaps }
    }

    fn build_robot(&self, arrival: Arrival, number: usize, waiting: &[Arrival]) -> Result<CompiledRobot, BuildError> {
        let level = &*self.level;
        let replaced = Replaced::Robot(number);
        let lenders = self.lenders(&arrival, waiting);
        let Room { joints, bitmaps } = self.room_for(arrival, number, waiting);
        let has_joint_slots =
            |robot: &Robot| joint_slots_of(robot) <= joints && level.has_joint_slots(robot, number, &lenders);
        let model = level.game.model_slot(replaced)?;
        let slot = Slot {
            replaces: Some((replaced, model)),
            bitmaps,
            has_joint_slots: Some(&has_joint_slots),
            destination: level.destination,
        };
        let mut robot = arrival.robot.clone();
        if !level.may_spawn(number) {
            robot.settings.spawnable.get_or_insert(false);
        } else if level.spawned_robots.is_some() && robot.settings.simplifies_debris() {
            // Model data from another tool is otherwise kept as it is, and would crash DOS as it spawns.
            let facts = robot.original.as_deref().and_then(|model| model_data::decode(model).ok());
            robot.settings.recompile |= facts.is_some_and(|(_, facts)| facts.spawn_points > limits::SPAWNED_POINTS);
        }
        self.pipeline(Output::Level(slot)).build(&robot)
    }

    fn replace_robot(&mut self, arrival: Arrival, number: usize, waiting: &[Arrival]) -> Result<Installed, BuildError> {
        let replaced = Replaced::Robot(number);
        let compiled = self.build_robot(arrival, number, waiting)?;
        let changed = self.level.replace_robot(&compiled, number, &self.lenders(&arrival, waiting));
        self.accept(compiled, replaced, self.level.game.model_slot(replaced)?, changed)
    }

    fn replace_other(
        &mut self,
        arrival: Arrival,
        stock: &StockModel,
        waiting: &[Arrival],
    ) -> Result<Installed, BuildError> {
        let level = &*self.level;
        let lenders = self.lenders(&arrival, &[]);
        let demands = std::iter::once(&arrival).chain(waiting).map(Arrival::bitmap_demand);
        let bitmaps = share_of_first(level.bitmaps_for_model(stock, &lenders), demands);
        let slot = Slot { replaces: None, bitmaps, has_joint_slots: None, destination: level.destination };
        let (compiled, parts) = other::build(arrival.robot, stock, slot, self.pipeline(Output::Level(slot)))?;
        let images: usize = parts.iter().filter_map(|part| part.robot.as_ref()).map(Robot::own_image_count).sum();
        let changed = level.replace_model(stock, &parts, &lenders);
        let installed = self.accept(compiled, stock.replaced, stock.slot, changed)?;
        Ok(Installed { room: Room { joints: 0, bitmaps: bitmaps.saturating_sub(images) }, ..installed })
    }

    /// Takes the `changed` level in place of the present one, unless the change has failed.
    fn accept(
        &mut self,
        mut compiled: CompiledRobot,
        replaced: Replaced,
        model: usize,
        changed: Result<(Level, Vec<Problem>), Box<Problem>>,
    ) -> Result<Installed, BuildError> {
        let (level, notes) = changed.map_err(|error| BuildError::refused(*error, &compiled.problems))?;
        *self.level = level;
        compiled.problems.extend(notes);
        let stored = self.level.files().hxm.models.get(model);
        compiled.robot.first_texture = stored.map_or(0, |model| model.texture_run().start as u16);
        Ok(Installed { compiled, replaced, room: Room::default() })
    }
}

/// The position of the arrival to put in next. Robots that need all their joints go before those that can do with
/// fewer. A lender that is itself replaced goes before its borrower, so that it lends only what its new model leaves.
fn next_to_install(waiting: &[Arrival]) -> Option<usize> {
    let order = |&position: &usize| {
        let arrival = &waiting[position];
        let lenders = arrival.robot.settings.lenders();
        let is_waiting = |lender: &usize| waiting.iter().any(|other| other.number() == Some(*lender));
        let has_waiting_lender = lenders.iter().any(|lender| Some(*lender) != arrival.number() && is_waiting(lender));
        (
            arrival.number().is_none(),
            arrival.folds_joints(),
            arrival.comes_last,
            has_waiting_lender,
            !lenders.is_empty(),
        )
    };
    (0..waiting.len()).min_by_key(order)
}
