//! Merges a robot into a loose HXM, and into the POG beside it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::companions::{Companions, bitmaps_used_beside, generation_of};
use super::file::LooseFile;
use crate::build::BuildError;
use crate::format::disk::{self, FileError};
use crate::format::hxm::Hxm;
use crate::format::record::{Changes, Converted};
use crate::game::{CustomFiles, Game};
use crate::mission::choose::ChosenSlot;
use crate::mission::hog::refuse_to_hide_a_build;
use crate::mission::install::{Installed, Installer};
use crate::mission::level::{Level, changes_between, intact_models, take_back};
use crate::mission::{portability, problems};
use crate::model::{Replaced, Robot};
use crate::report::{Advice, Unusable, either};
use crate::storage::Transaction;

/// What a loose HXM holds already, from the point of view of one robot that is to go into it.
#[derive(Clone, Debug)]
pub struct Occupancy {
    /// The HXM and its POG, over the game.
    pub level: Level,
    /// The robots that have a custom model from another source.
    pub others: BTreeSet<usize>,
    /// The robots that anything but the same source has changed in any way.
    changed: BTreeSet<usize>,
}

impl Occupancy {
    /// That of an HXM that holds nothing.
    pub fn empty(game: Arc<Game>) -> Self {
        Self { level: Level::new(game, CustomFiles::default()), others: BTreeSet::new(), changed: BTreeSet::new() }
    }

    /// Reads the HXM at `path`, which need not exist, for the robot with this identity.
    pub fn read(path: &Path, identity: Option<&Path>, game: Arc<Game>) -> Result<Self, FileError> {
        let (hxm, companions) = read(&disk::in_any_case(path), &mut Transaction::default())?;
        Ok(Self::of(hxm, &companions, identity, game))
    }

    /// The robot that `robot` replaces in this file if none is named.
    pub fn default_slot(&self, robot: &Robot) -> Option<usize> {
        self.level.default_slot(robot, &self.changed)
    }

    fn of(hxm: Hxm, companions: &Companions, identity: Option<&Path>, game: Arc<Game>) -> Self {
        let level = Level::new(game, CustomFiles { hxm, pog: companions.pog.clone() });
        let source = companions.source_name(identity);
        let is_own = |it: &&Converted| it.source == source && !intact_models(level.files(), &it.changes).is_empty();
        let own = companions.record.robots.values().filter(is_own);
        let own: BTreeSet<usize> = own.flat_map(|converted| converted.changes.robots.written.keys().copied()).collect();
        Self { others: &level.custom_robots() - &own, changed: &level.changed_robots() - &own, level }
    }

    fn no_slot_error(&self, robot: &Robot) -> Unusable {
        let robots = either(self.level.robots_with_room(robot));
        let offer = if robots.is_empty() { robots } else { format!(", such as {robots}") };
        Advice::Replace.because(format!("an HXM replaces one of the game's robots{offer}"))
    }

    /// Says which custom model of another source these `changes` overwrite, if any. `was_own` is whether the `model`
    /// slot held this same source's model.
    fn displaced(&self, replaced: Replaced, model: usize, was_own: bool, changes: &Changes) -> Option<String> {
        if let Replaced::Robot(number) = replaced {
            let mut changed = changes.robots.written.keys().copied().chain([number]);
            let other = changed.find(|robot| self.others.contains(robot))?;
            return Some(format!("Robot {other} was another custom robot"));
        }
        let had_model = |slot: &usize| self.level.files().hxm.models.get(*slot).is_some();
        let overwrites = had_model(&model) || changes.models.written.keys().any(had_model);
        (!was_own && overwrites).then(|| format!("{} was another custom model", replaced.title()))
    }
}

fn read(path: &Path, transaction: &mut Transaction) -> Result<(Hxm, Companions), FileError> {
    Companions::read(path, |bytes| Hxm::read_for(generation_of(path), bytes), transaction)
}

/// Adds the writes that put `robot` into an HXM to the transaction.
pub(crate) fn write_hxm(
    robot: &Robot,
    file: &LooseFile,
    transaction: &mut Transaction,
) -> Result<Installed, BuildError> {
    let &LooseFile { path, identity, game, check, progress, rebirth } = file;
    refuse_to_hide_a_build(path)?;
    let (hxm, mut companions) = read(path, transaction)?;
    let occupancy = Occupancy::of(hxm, &companions, identity, game.clone());
    let old = occupancy.level.files();
    game.is_for(generation_of(path))?;
    let replaced = game.resolve(robot.settings.slot.ok_or_else(|| occupancy.no_slot_error(robot))?);
    let source = companions.source_name(identity);
    let model = game.model_slot(replaced)?;
    let (records, key) = match replaced.robot() {
        Some(number) => (&mut companions.record.robots, number),
        None => (&mut companions.record.models, model),
    };
    let earlier = records.get(&key);
    let before = earlier.map_or_else(|| Ok(old.clone()), |earlier| take_back(game, old, &earlier.changes));
    let before = before.map_err(|error| FileError::new(path, error))?;
    let was_own = earlier.is_some_and(|it| it.source == source && intact_models(old, &it.changes).contains(&model));

    let mut level = Level::new(game.clone(), before.clone());
    level.reserved_bitmaps = bitmaps_used_beside(path);
    let slot = ChosenSlot::named(game, replaced, robot)?;
    let mut installed = Installer { level: &mut level, check, progress }.install_one(robot, &slot)?;
    let new = level.files();
    installed.compiled.problems.extend(portability::demo_numbers(game));
    installed.compiled.problems.extend(portability::unreadable_hx1(&new.hxm, game, rebirth));
    let changes = changes_between(&before, new);
    let displaced = occupancy.displaced(replaced, model, was_own, &changes);
    records.insert(key, Converted { source, based_on: None, changes });
    if let Some(displaced) = displaced {
        let backup = companions.back_up(transaction);
        let message = format!("{displaced}. {backup} has the file as it was.");
        installed.compiled.problems.push(problems::DISPLACED.problem(message));
    }
    // Converting again must give the same bytes, although it takes the robot out and puts it back at the end.
    let new = if new.clone().sorted() == old.clone().sorted() { old } else { new };
    companions.write(new.hxm.write(), &new.pog, transaction);
    Ok(installed)
}
