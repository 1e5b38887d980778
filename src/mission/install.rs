//! Chooses a slot for each robot, builds it for that slot, and puts it into the levels. A loose HXM, a test room and a
//! whole mission all come through here.

use std::collections::BTreeSet;

use super::level::{Level, ModelPart, Room, mend_joint_lists};
use super::{other, problems};
use crate::build::{BuildError, CompiledRobot, Output, Pipeline, Slot};
use crate::check;
use crate::format::hxm::Form;
use crate::game::{Edition, StockModel};
use crate::model::{Engine, Replaced, Robot, limits};
use crate::report::{Advice, Problem, Progress, Severity};

/// A robot that has been put into the game.
#[derive(Clone, Debug)]
pub struct Installed {
    /// The robot as it was built for its slot, with all that there is to say about it.
    pub compiled: CompiledRobot,
    /// What it replaces. A robot that a V-HAM adds has its new number here.
    pub replaced: Replaced,
    /// How much more it could take, in the level that has least to spare.
    pub room: Room,
}

/// What is known of the mission that robots go into.
#[derive(Clone, Debug, Default)]
pub(super) struct MissionFacts {
    /// The robots that the mission's author has changed. None of them is chosen as a default slot.
    pub changed: BTreeSet<usize>,
    /// The robots that a generator or a boss spawns. They are made spawnable unless their settings say otherwise.
    pub spawned: BTreeSet<usize>,
    /// Whether every level could be read, so that no other robot is spawned.
    pub knows_cast: bool,
    /// The robots that the mission never shows, which lend their joints and bitmaps unasked.
    pub unseen: BTreeSet<usize>,
}

/// Puts robots into the levels of one mission.
pub(super) struct Installer<'a> {
    /// The levels that get the robots. There is at least one.
    pub levels: &'a mut [Level],
    pub facts: &'a MissionFacts,
    pub check: &'a check::Options,
    pub progress: &'a Progress,
}

/// What a robot has been chosen to replace.
#[derive(Clone)]
enum ChosenSlot {
    Robot { number: usize, lenders: Vec<usize> },
    Other(StockModel),
}

/// The first of each group of levels that are alike.
pub(super) fn distinct(levels: &[Level]) -> impl Iterator<Item = &Level> {
    let is_first = |&(index, level): &(usize, &Level)| !levels[..index].iter().any(|earlier| earlier.is_like(level));
    levels.iter().enumerate().filter(is_first).map(|(_, level)| level)
}

impl Installer<'_> {
    /// Puts one robot into every level.
    pub fn install_one(&mut self, robot: &Robot) -> Result<Installed, BuildError> {
        self.install_all(std::slice::from_ref(robot)).remove(0)
    }

    /// Puts each robot into every level, and returns what became of each. One that fails changes nothing.
    pub fn install_all(&mut self, robots: &[Robot]) -> Vec<Result<Installed, BuildError>> {
        let long_records = robots.iter().find_map(|robot| robot.settings.long_records);
        for level in self.levels.iter_mut().filter(|level| level.game.edition == Edition::Descent1) {
            level.edit(|files| files.hxm.form = Form::hx1(long_records.unwrap_or(files.hxm.form == Form::LongHx1)));
        }
        let slots = self.choose_slots(robots);
        let mut results: Vec<Option<Result<Installed, BuildError>>> = vec![None; robots.len()];
        let mut waiting: Vec<(usize, usize, &Vec<usize>)> = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            if let Ok(ChosenSlot::Robot { number, lenders }) = slot {
                waiting.push((index, *number, lenders));
            }
        }
        while !waiting.is_empty() {
            // A lender that is itself replaced goes first, so that it lends only what its new model leaves over.
            let is_waiting = |lender: &usize| waiting.iter().any(|(_, number, _)| number == lender);
            let order = |&&(_, number, lenders): &&(usize, usize, &Vec<usize>)| {
                (lenders.iter().any(|lender| *lender != number && is_waiting(lender)), !lenders.is_empty())
            };
            let &(index, number, lenders) = waiting.iter().min_by_key(order).expect("the list is not empty");
            let lenders = Vec::from_iter(lenders.iter().copied().filter(|lender| !is_waiting(lender)));
            results[index] = Some(self.replace_robot(&robots[index], number, &lenders));
            waiting.retain(|(other, ..)| *other != index);
        }
        for (index, slot) in slots.iter().enumerate() {
            match slot {
                Ok(ChosenSlot::Other(stock)) => results[index] = Some(self.replace_other(&robots[index], stock)),
                Ok(ChosenSlot::Robot { .. }) => {}
                Err(error) => results[index] = Some(Err(error.clone())),
            }
        }
        for (slot, result) in slots.iter().zip(&mut results) {
            if let (Ok(ChosenSlot::Robot { number, lenders }), Some(Ok(installed))) = (slot, result) {
                let rooms = distinct(self.levels).map(|level| level.room_left(*number, lenders));
                let least =
                    |a: Room, b: Room| Room { joints: a.joints.min(b.joints), bitmaps: a.bitmaps.min(b.bitmaps) };
                installed.room = rooms.reduce(least).unwrap_or_default();
            }
        }
        self.levels.iter_mut().for_each(|level| level.edit(mend_joint_lists));
        results.into_iter().flatten().collect()
    }

    fn choose_slots(&self, robots: &[Robot]) -> Vec<Result<ChosenSlot, BuildError>> {
        let level = &self.levels[0];
        let game = &level.game;
        let asked = |robot: &Robot| robot.settings.slot.map(|replaced| game.resolve(replaced));
        let named = robots.iter().filter_map(|robot| asked(robot)?.robot());
        let lenders = robots.iter().flat_map(|robot| robot.settings.lenders().iter().copied());
        let mut taken: BTreeSet<usize> = named.chain(lenders).chain(self.facts.changed.iter().copied()).collect();
        let mut taken_models = BTreeSet::new();
        let choose = |robot: &Robot| {
            game.takes_robots()?;
            let none_free = || Advice::Replace.because("no robot that nobody has changed has room for this one");
            let number = match asked(robot) {
                Some(Replaced::Robot(number)) => number,
                None => level.default_slot(robot, &taken).ok_or_else(none_free)?,
                Some(other) => {
                    let stock = game.stock_model(other)?;
                    if !stock.slots().all(|slot| taken_models.insert(slot)) {
                        let reason = format!("another entry replaces {other} or a part of it too");
                        return Err(Advice::Replace.because(reason).into());
                    }
                    return Ok(ChosenSlot::Other(stock));
                }
            };
            let lenders = robot.settings.lenders().to_vec();
            lenders.iter().chain([&number]).try_for_each(|&number| game.radius_of(number).map(drop))?;
            taken.insert(number);
            Ok(ChosenSlot::Robot { number, lenders })
        };
        let mut slots: Vec<Result<ChosenSlot, BuildError>> = robots.iter().map(choose).collect();
        let unseen = &self.facts.unseen - &taken;
        for slot in slots.iter_mut().flatten() {
            if let ChosenSlot::Robot { lenders, .. } = slot {
                lenders.extend(&unseen);
            }
        }
        slots
    }

    fn replace_robot(&mut self, robot: &Robot, number: usize, lenders: &[usize]) -> Result<Installed, BuildError> {
        let game = self.levels[0].game.clone();
        let replaced = Replaced::Robot(number);
        let is_spawned = self.facts.spawned.contains(&number);
        let mut robot = robot.clone();
        let mut spawn_note = None;
        // Only DOS has the limit, and it loads neither an HX1 nor a robot that was made for a depth buffer.
        let has_limit = game.edition != Edition::Descent1 && robot.settings.engine() == Engine::Any;
        if has_limit && is_spawned && robot.settings.spawnable.is_none() {
            robot.settings.spawnable = Some(true);
            let message = format!("A generator or a boss spawns {replaced}, so it is held to what DOS can spawn.");
            spawn_note = (robot.points().count() > limits::SPAWNED_POINTS).then(|| problems::SPAWNED.problem(message));
        }
        let levels = Vec::from_iter(distinct(self.levels));
        let has_joint_slots = |robot: &Robot| levels.iter().all(|level| level.has_joint_slots(robot, number, lenders));
        let bitmaps = levels.iter().map(|level| level.bitmaps_for_robot(number, lenders)).min().unwrap_or(0);
        let model = game.model_slot(replaced)?;
        let slot = Slot { replaces: Some((replaced, model)), bitmaps, has_joint_slots: Some(&has_joint_slots) };
        let pipeline =
            Pipeline { game: &game, output: Output::Level(slot), check: self.check, progress: self.progress };
        let mut compiled = pipeline.build(&robot)?;
        compiled.problems.splice(..0, spawn_note);
        if self.facts.knows_cast && !is_spawned {
            for problem in compiled.problems.iter_mut().filter(|it| it.kind == check::problems::SPAWN_POINTS) {
                let message = format!("{} None does in this mission. Build again if you add one.", problem.message);
                *problem = problem.kind.problem(message).rated(Severity::Note).advised(None);
            }
        }
        self.change_levels(compiled, replaced, model, |level, compiled| level.replace_robot(compiled, number, lenders))
    }

    fn replace_other(&mut self, robot: &Robot, stock: &StockModel) -> Result<Installed, BuildError> {
        let game = self.levels[0].game.clone();
        let bitmaps = distinct(self.levels).map(|level| level.bitmaps_for_model(stock)).min().unwrap_or(0);
        let pipeline = Pipeline { game: &game, output: Output::ANY_LEVEL, check: self.check, progress: self.progress };
        let (compiled, parts) = other::build(robot, stock, bitmaps, pipeline)?;
        let images: usize =
            parts.iter().filter_map(|part: &ModelPart| part.robot.as_ref()).map(Robot::own_image_count).sum();
        let installed =
            self.change_levels(compiled, stock.replaced, stock.slot, |level, _| level.replace_model(stock, &parts))?;
        Ok(Installed { room: Room { joints: 0, bitmaps: bitmaps.saturating_sub(images) }, ..installed })
    }

    /// Changes every level, or after an error none.
    fn change_levels(
        &mut self,
        mut compiled: CompiledRobot,
        replaced: Replaced,
        model: usize,
        change: impl Fn(&Level, &CompiledRobot) -> Result<(Level, Vec<Problem>), Box<Problem>>,
    ) -> Result<Installed, BuildError> {
        let changed = distinct(self.levels).map(|level| Ok((level.clone(), change(level, &compiled)?)));
        let changed = changed.collect::<Result<Vec<_>, Box<Problem>>>();
        for (before, (after, notes)) in changed.map_err(|error| BuildError::refused(*error, &compiled.problems))? {
            self.levels.iter_mut().filter(|level| level.is_like(&before)).for_each(|level| *level = after.clone());
            // Most levels have the same things to say, and each is said once.
            let new_notes = Vec::from_iter(notes.into_iter().filter(|note| !compiled.problems.contains(note)));
            compiled.problems.extend(new_notes);
        }
        let stored = self.levels[0].files().hxm.models.get(model);
        compiled.robot.first_texture = stored.map_or(0, |model| model.texture_run().start as u16);
        Ok(Installed { compiled, replaced, room: Room::default() })
    }
}
