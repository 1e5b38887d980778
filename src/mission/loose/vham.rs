//! Adds a robot to a V-HAM, or updates the one that came from the same source.

use std::collections::BTreeSet;

use super::companions::{Companions, bitmaps_used_beside};
use super::file::LooseFile;
use crate::build::{BuildError, Output, Pipeline, Slot};
use crate::format::Generation;
use crate::format::disk::FileError;
use crate::format::pog::Pog;
use crate::format::record::{Changes, Converted, Item};
use crate::format::robot::RobotRecord;
use crate::format::vham::{VHam, slots};
use crate::game::{CustomFiles, Game};
use crate::mission::install::Installed;
use crate::mission::level::{Addition, Level, Room, VHamFiles, with_edits};
use crate::mission::resemblance::is_same_robot;
use crate::mission::{portability, problems};
use crate::model::{Replaced, Robot, Settings};
use crate::report::{Advice, Unusable};
use crate::storage::Transaction;

/// Adds the writes that put `robot` into a V-HAM to the transaction.
pub(crate) fn write_vham(
    robot: &Robot,
    file: &LooseFile,
    transaction: &mut Transaction,
) -> Result<Installed, BuildError> {
    let &LooseFile { path, identity, game, check, progress, .. } = file;
    let (vham, mut companions) = Companions::read(path, VHam::read, transaction)?;
    game.is_for(Generation::Descent2)?;
    let mut level = Level::new(game.clone(), CustomFiles::default());
    level.reserved_bitmaps = bitmaps_used_beside(path);
    level.reserved_bitmaps.extend(game.stock_bitmaps_of(robot));
    let files = VHamFiles { vham, pog: companions.pog.clone() };
    let old = files.over(game);
    let source = companions.source_name(identity);
    let next = slots::ROBOTS.start + files.vham.lists.robots.len();
    let recorded = &companions.record.robots;
    let is_own =
        |number: &usize| recorded.get(number).is_some_and(|it| it.source == source && is_intact(&old, *number, it));
    let of_same_source = (slots::ROBOTS.start..next).rfind(|number| source.is_some() && is_own(number));
    let known = named_number(&robot.settings, next)?.or(of_same_source);

    let has_joint_slots = |robot: &Robot| files.has_joint_slots(&level, robot, known.unwrap_or(next));
    let bitmaps = files.room_for_images(&level, known.unwrap_or(next), robot.settings.lenders());
    let slot =
        Slot { replaces: None, bitmaps, has_joint_slots: Some(&has_joint_slots), destination: level.destination };
    let mut compiled = Pipeline { game, output: Output::Level(slot), check, progress }.build(robot)?;
    // Without a record, a robot is known again only by its looks.
    let is_twin = |number: &usize| match recorded.get(number) {
        Some(_) => source.is_none() && is_own(number) && files.has_same_robot(game, *number, &compiled),
        None => old.tables.robot_model(*number).is_some_and(|model| is_same_robot(&old, model, &compiled.robot)),
    };
    let number = known.or_else(|| (slots::ROBOTS.start..next).find(is_twin)).unwrap_or(next);

    let earlier = recorded.get(&number).filter(|_| is_own(&number));
    let based_on = based_on(&old, robot, earlier, Some(number).filter(|&number| number < next));
    old.radius_of(based_on)?;
    let base = old.tables.robots[&based_on].clone();
    let mut record = base.clone();
    if let Some(written) = earlier.and_then(|it| it.changes.robots.written.get(&number)) {
        let written = RobotRecord::from_bytes(written).map_err(|error| FileError::new(path, error))?;
        record = with_edits(&record, &written, &old.tables.robots[&number], false);
    }
    let add = |record| files.with_robot(&level, &compiled, Addition { number, record });
    // The record notes the robot without its author's edits, so that those still show as edits next time.
    let unedited = add(base).ok().map(|(files, _)| files.vham.lists.robots[number - slots::ROBOTS.start].clone());
    let (new, notes) = add(record).map_err(|error| BuildError::refused(*error, &compiled.problems))?;
    if game.tables.surroundings.exit.is_some() {
        let message = "With the demo's data, DXX-Rebirth frees the weapons' models as it loads a V-HAM, and ends at the \
                       first shot. A recipe's build puts them back.";
        compiled.problems.push(problems::DEMO_NUMBERS.problem(message).advised(Some(Advice::Build)));
    }
    compiled.problems.extend(notes.into_iter().chain(portability::demo_numbers(game)));
    if number < next && earlier.is_none() && new.vham != files.vham {
        let backup = companions.back_up(transaction);
        let message = format!("Robot {number} was in the V-HAM already. {backup} has the file as it was.");
        compiled.problems.push(problems::DISPLACED.problem(message));
    }
    let written = new.over(game);
    compiled.robot.first_texture = written.tables.robot_model(number).map_or(0, |model| model.polymodel.first_texture);
    compiled.problems.push(problems::LEVEL_FILES.problem(instructions(number, number == next, based_on, &new.pog)));
    let changes = changes(&written, number, unedited);
    companions.record.robots.insert(number, Converted { source, based_on: Some(based_on), changes });
    companions.write(new.vham.write(), &new.pog, transaction);
    Ok(Installed { compiled, replaced: Replaced::Robot(number), room: Room::default() })
}

/// The robot of the V-HAM that the settings name. A slot among the game's own robots is meant for an HXM, and names
/// none here.
fn named_number(settings: &Settings, next: usize) -> Result<Option<usize>, Unusable> {
    match settings.slot {
        None | Some(Replaced::New | Replaced::Robot(..slots::FIRST_ROBOT)) => Ok(None),
        Some(Replaced::Robot(number)) if number <= next => Ok(Some(number)),
        Some(Replaced::Robot(number)) => {
            Err(format!("the V-HAM has no robot {number}; its next new one is {next}").into())
        }
        Some(other) => Err(format!("a V-HAM only adds robots; an HXM replaces {other}").into()),
    }
}

/// The robot whose record the new one starts from. A robot that is `updated` keeps the one that it had.
fn based_on(game: &Game, robot: &Robot, earlier: Option<&Converted>, updated: Option<usize>) -> usize {
    let settings = &robot.settings;
    let replaced = settings.slot.and_then(Replaced::robot).filter(|&number| number < slots::ROBOTS.start);
    let most_suitable = || {
        let level = Level::new(game.clone().into(), CustomFiles::default());
        let added: BTreeSet<usize> = slots::ROBOTS.collect();
        // Every stock robot has room for one without guns, whose poses need no joints.
        let unarmed = Robot { guns: Vec::new(), ..robot.clone() };
        level.default_slot(robot, &added).or_else(|| level.default_slot(&unarmed, &added))
    };
    let recorded = earlier.and_then(|converted| converted.based_on);
    settings.based_on.or(replaced).or(recorded).or(updated).or_else(most_suitable).unwrap_or(0)
}

/// Whether robot `number` still has the model that Matcen wrote.
fn is_intact(game: &Game, number: usize, converted: &Converted) -> bool {
    game.tables.robot(number).is_some_and(|(_, slot)| {
        converted.changes.models.written.get(&slot) == Some(&game.tables.models[&slot].fingerprint())
    })
}

/// What the record notes of robot `number`.
fn changes(game: &Game, number: usize, record: Option<RobotRecord>) -> Changes {
    let mut changes = Changes::default();
    changes.robots.written.extend(record.map(|record| (number, record.fingerprint())));
    if let Some((_, slot)) = game.tables.robot(number) {
        changes.models.written.insert(slot, game.tables.models[&slot].fingerprint());
        let shown = game.tables.models[&slot].texture_run().filter_map(|entry| game.tables.bitmap_at(entry));
        for bitmap in shown.filter(|&bitmap| game.art.is_replaced(bitmap)) {
            changes.bitmaps.written.extend(game.art.bitmap(bitmap).map(|it| (bitmap.into(), it.fingerprint())));
        }
    }
    changes
}

fn instructions(number: usize, is_new: bool, based_on: usize, pog: &Pog) -> String {
    let pog_advice = if *pog == Pog::default() {
        ""
    } else {
        " Put the POG there too, once for each level, under the level's name."
    };
    format!(
        "The {} robot is number {number}, with robot {based_on}'s sounds and other fields. \
         Start the MN2 with zname instead of name, and put the V-HAM inside the HOG, under the mission's name.{pog_advice}",
        if is_new { "new" } else { "updated" }
    )
}
