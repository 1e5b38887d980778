//! Adds a robot to a V-HAM, or updates the one that came from the same source.

use std::collections::BTreeSet;
use std::path::Path;

use super::companions::{Companions, bitmaps_used_beside};
use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use crate::files::problems;
use crate::files::write::Transaction;
use crate::format::disk::FileError;
use crate::format::pog::Pog;
use crate::format::record::{Changes, Converted, Item};
use crate::format::robot::RobotRecord;
use crate::format::vham::{VHam, slots};
use crate::game::{self, Addition, Game};
use crate::model::{Replaced, Robot};
use crate::report::{Progress, Unusable};

pub(super) fn write_vham(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    transaction: &mut Transaction,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (vham, mut companions) = Companions::read(path, VHam::read, transaction)?;
    let game = Game::clone(&options.game).with_reserved_bitmaps(bitmaps_used_beside(path));
    let old = game.clone().with_vham(&vham).with_pog(&companions.pog);
    let to = &options.destination;
    let source = companions.source_name(options);
    let next = slots::ROBOTS.start + vham.lists.robots.len();
    let recorded = &companions.record.robots;
    // A slot among the game's own robots is meant for an HXM.
    options.game.is_for(crate::format::Generation::Descent2)?;
    if let Some(other) = to.replaced.filter(|replaced| replaced.robot().is_none()) {
        return Err(Unusable::from(format!("a V-HAM only adds robots; an HXM replaces {other}")).into());
    }
    let named = to.replaced.and_then(Replaced::robot).filter(|&number| number >= slots::ROBOTS.start);
    if let Some(number) = named.filter(|&number| number > next) {
        return Err(Unusable::from(format!("the V-HAM has no robot {number}; its next new one is {next}")).into());
    }
    let is_own =
        |number: &usize| recorded.get(number).is_some_and(|it| it.source == source && is_intact(&old, *number, it));
    let known = named.or((slots::ROBOTS.start..next).rfind(|number| source.is_some() && is_own(number)));

    let mut out = Exported::of(robot);
    let number = known.unwrap_or(next);
    let has_room = |robot: &Robot| game.has_joint_slots_to_add(&vham, robot, number);
    let model =
        out.compile_for_game(None, has_room, game.bitmaps_to_add(&vham, &companions.pog, number), options, progress)?;
    // Without a record, a robot is known again only by its looks.
    let is_twin = |number: &usize| {
        (!recorded.contains_key(number) || source.is_none() && is_own(number))
            && old.looks_the_same(*number, &out.robot, &model, to.dither)
    };
    let number = known.or_else(|| (slots::ROBOTS.start..next).find(is_twin)).unwrap_or(next);

    let earlier = recorded.get(&number).filter(|_| is_own(&number));
    let based_on = based_on(&old, robot, options, earlier, Some(number).filter(|&number| number < next));
    old.radius_of(based_on)?;
    let pattern = old.tables.robots[&based_on].clone();
    let mut record = pattern.clone();
    if let Some(written) = earlier.and_then(|it| it.changes.robots.written.get(&number)) {
        let written = RobotRecord::from_bytes(written).map_err(|error| FileError::new(path, error))?;
        record = game::with_edits(&record, &written, &old.tables.robots[&number], false);
    }
    let add =
        |record| game.add((&vham, &companions.pog), &out.robot, &model, Addition { number, record, dither: to.dither });
    // The record notes the robot without its author's edits, so that these still show as edits next time.
    let unedited = add(pattern).ok().map(|(vham, ..)| vham.lists.robots[number - slots::ROBOTS.start].clone());
    let (new, pog, problems) = add(record).map_err(|error| out.refused(*error))?;
    out.problems.extend(problems);
    if number < next && earlier.is_none() && new != vham {
        let backup = companions.back_up(transaction);
        let message = format!("Robot {number} was in the V-HAM already. {backup} has the file as it was.");
        out.problems.push(problems::DISPLACED.problem(message));
    }
    let written = game.with_vham(&new);
    out.robot.first_texture = written.tables.robot_model(number).map_or(0, |model| model.polymodel.first_texture);
    out.number = Some(number);
    out.problems.push(problems::LEVEL_FILES.problem(instructions(number, number == next, based_on, &pog)));
    let changes = changes(&written, number, unedited);
    companions.record.robots.insert(number, Converted { source, based_on: Some(based_on), changes });
    companions.write(new.write(), &pog, transaction);
    Ok(out)
}

/// The robot whose record the new one starts from. A robot that is updated keeps the one that it had.
fn based_on(
    game: &Game,
    robot: &Robot,
    options: &ExportOptions,
    earlier: Option<&Converted>,
    updated: Option<usize>,
) -> usize {
    let to = &options.destination;
    let replaced = to.replaced.and_then(Replaced::robot).filter(|&number| number < slots::ROBOTS.start);
    let added: BTreeSet<usize> = slots::ROBOTS.collect();
    let usual =
        || game.default_slot(robot, &added).or(game.default_slot(&Robot { guns: Vec::new(), ..robot.clone() }, &added));
    to.based_on.or(replaced).or(earlier.and_then(|it| it.based_on)).or(updated).or_else(usual).unwrap_or(0)
}

fn is_intact(game: &Game, number: usize, converted: &Converted) -> bool {
    let slot = game.tables.robot(number).map(|(_, slot)| slot);
    slot.is_some_and(|slot| {
        converted.changes.models.written.get(&slot) == Some(&game.tables.models[&slot].fingerprint())
    })
}

/// What the record notes of robot `number`.
fn changes(game: &Game, number: usize, record: Option<RobotRecord>) -> Changes {
    let mut changes = Changes::default();
    changes.robots.written.extend(record.map(|record| (number, record.fingerprint())));
    changes
        .models
        .written
        .extend(game.tables.robot(number).map(|(_, slot)| (slot, game.tables.models[&slot].fingerprint())));
    changes
}

fn instructions(number: usize, is_new: bool, based_on: usize, pog: &Pog) -> String {
    let pog_advice = if *pog == Pog::default() {
        ""
    } else {
        " Put the POG in its HOG once for each level, under the level's name."
    };
    format!(
        "The {} robot is number {number}, with robot {based_on}'s sounds and other fields. \
         Name the V-HAM after the mission, and start the MN2 with zname instead of name.{pog_advice}",
        if is_new { "new" } else { "updated" }
    )
}
