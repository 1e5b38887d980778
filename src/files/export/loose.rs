//! Merges a robot into a loose HXM, and into the POG beside it.

use std::collections::BTreeSet;
use std::path::Path;

use super::companions::{Companions, bitmaps_used_beside, generation_of};
use super::levels::{Job, Level};
use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use super::replace::{Stage, replace_all};
use crate::files::problems;
use crate::files::write::Transaction;
use crate::format::disk::{self, FileError};
use crate::format::hxm::Hxm;
use crate::format::record::Converted;
use crate::game::{CustomFiles, Game};
use crate::model::{Replaced, Robot};
use crate::report::{Advice, Progress, either};

/// What a loose HXM holds already, as one robot that is to go into it sees that.
#[derive(Clone, Debug, Default)]
pub struct Occupancy {
    /// The HXM and its POG.
    pub files: CustomFiles,
    /// The robots that have a custom model which did not come from the same source.
    pub others: BTreeSet<usize>,
    /// The robots that are changed in any way, other than by the same source.
    pub changed: BTreeSet<usize>,
}

impl Occupancy {
    /// Reads the HXM at `path`, which need not exist.
    pub fn read(path: &Path, options: &ExportOptions) -> Result<Self, FileError> {
        let (hxm, companions) = read(&disk::in_any_case(path), &mut Transaction::default())?;
        Ok(Self::of(hxm, &companions, options))
    }

    fn of(hxm: Hxm, companions: &Companions, options: &ExportOptions) -> Self {
        let files = CustomFiles { hxm, pog: companions.pog.clone() };
        let source = companions.source_name(options);
        let is_own = |it: &Converted| it.source == source && !files.intact_models(&it.changes).is_empty();
        let own = companions.record.robots.values().filter(|it| is_own(it));
        let own: BTreeSet<usize> = own.flat_map(|it| it.changes.robots.written.keys().copied()).collect();
        let game = &options.game;
        Self { others: &game.custom_robots(&files) - &own, changed: &game.changed_robots(&files) - &own, files }
    }
}

fn read(path: &Path, transaction: &mut Transaction) -> Result<(Hxm, Companions), FileError> {
    Companions::read(path, |bytes| Hxm::read_for(generation_of(path), bytes), transaction)
}

pub(super) fn write_hxm(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    transaction: &mut Transaction,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (hxm, mut companions) = read(path, transaction)?;
    let Occupancy { files: old, others, .. } = Occupancy::of(hxm, &companions, options);
    let game = Game::clone(&options.game).with_reserved_bitmaps(bitmaps_used_beside(path));
    game.is_for(generation_of(path))?;
    let unnamed = || {
        let robots = Some(either(game.robots_with_room(&old, robot))).filter(|robots| !robots.is_empty());
        let offer = robots.map_or(String::new(), |robots| format!(", such as {robots}"));
        Advice::Replace.because(format!("an HXM replaces one of the game's robots{offer}"))
    };
    let replaced = game.settled(options.destination.replaced.ok_or_else(unnamed)?);
    let source = companions.source_name(options);
    let slot = game.model_slot(replaced)?;
    let (records, key) = match replaced.robot() {
        Some(number) => (&mut companions.record.robots, number),
        None => (&mut companions.record.models, slot),
    };
    let earlier = records.get(&key);
    let before = earlier.map_or_else(|| Ok(old.clone()), |earlier| game.take_back(&old, &earlier.changes));
    let before = before.map_err(|error| FileError::new(path, error))?;
    let was_own = earlier.is_some_and(|it| it.source == source && old.intact_models(&it.changes).contains(&slot));

    let job = Job::new(robot.clone(), options.clone());
    let mut levels = [Level { game, files: before.clone() }];
    let mut out = replace_all(&[job], &mut levels, &Stage::default(), progress).remove(0)?;
    let [Level { files: new, .. }] = levels;
    let changes = new.changes_since(&before);
    let mut robots = changes.robots.written.keys().copied().chain(replaced.robot()).filter(|it| others.contains(it));
    let has_model = |slot: &usize| old.hxm.models.get(*slot).is_some();
    let displaced = match replaced {
        Replaced::Robot(_) => robots.next().map(|other| format!("Robot {other} was another custom robot")),
        _ => (!was_own && (has_model(&slot) || changes.models.written.keys().any(has_model)))
            .then(|| format!("{} was another custom model", replaced.title())),
    };
    records.insert(key, Converted { source, based_on: None, changes });
    if let Some(displaced) = displaced {
        let backup = companions.back_up(transaction);
        out.problems.push(problems::DISPLACED.problem(format!("{displaced}. {backup} has the file as it was.")));
    }
    // Converting again must give the same bytes, although it takes the robot out and puts it back at the end.
    let new = if new.clone().sorted() == old.clone().sorted() { old } else { new };
    companions.write(new.hxm.write(), &new.pog, transaction);
    Ok(out)
}
