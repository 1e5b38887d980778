//! Merges a robot into a loose HXM, and into the POG beside it.

use std::collections::BTreeSet;
use std::path::Path;

use super::companions::{Companions, bitmaps_used_beside};
use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use super::replace::{Job, Level, replace_all};
use crate::files::kinds;
use crate::files::write::Transaction;
use crate::format::disk::{self, FileError};
use crate::format::hxm::Hxm;
use crate::format::record::{Converted, Record};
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
        let (hxm, companions) = Companions::read(&disk::in_any_case(path), Hxm::read, &mut Transaction::default())?;
        Ok(Self::of(hxm, &companions, options))
    }

    fn of(hxm: Hxm, companions: &Companions, options: &ExportOptions) -> Self {
        let (files, source) = (CustomFiles { hxm, pog: companions.pog.clone() }, companions.source_name(options));
        let is_own = |it: &Converted| it.source == source && !files.intact_models(&it.changes).is_empty();
        let own = companions.record.robots.values().filter(|it| is_own(it));
        let own: BTreeSet<usize> = own.flat_map(|it| it.changes.robots.written.keys().copied()).collect();
        let game = &options.game;
        Self { others: &game.custom_robots(&files) - &own, changed: &game.changed_robots(&files) - &own, files }
    }
}

pub(super) fn write_hxm(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    transaction: &mut Transaction,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (hxm, mut companions) = Companions::read(path, Hxm::read, transaction)?;
    let Occupancy { files: old, others, .. } = Occupancy::of(hxm, &companions, options);
    let game = Game::clone(&options.game).with_reserved_bitmaps(bitmaps_used_beside(path));
    game.takes_robots()?;
    let unnamed = || {
        let robots = Some(either(game.robots_with_room(&old, robot))).filter(|robots| !robots.is_empty());
        let offer = robots.map_or(String::new(), |robots| format!(", such as {robots}"));
        Advice::Replace.because(format!("an HXM replaces one of the game's robots{offer}"))
    };
    let Replaced::Robot(number) = options.destination.replaced.ok_or_else(unnamed)?;
    let before =
        without_earlier(&game, &old, &companions.record, number).map_err(|error| FileError::new(path, error))?;

    let (job, mut levels) =
        (Job { robot: robot.clone(), options: options.clone() }, [Level { game, files: before.clone() }]);
    let mut out = replace_all(&[job], &mut levels, &BTreeSet::new(), progress).remove(0)?;
    let [Level { files: new, .. }] = levels;
    let converted =
        Converted { source: companions.source_name(options), based_on: None, changes: new.changes_since(&before) };
    let displaced =
        Vec::from_iter(converted.changes.robots.written.keys().chain([&number]).filter(|it| others.contains(it)));
    if let Some(other) = displaced.first() {
        let backup = companions.back_up(transaction);
        let message = format!("Robot {other} was another custom robot. {backup} has the file as it was.");
        out.problems.push(kinds::DISPLACED.problem(message));
    }
    companions.record.robots.insert(number, converted);
    // Converting again must give the same bytes, although it takes the robot out and puts it back at the end.
    let new = if new.clone().sorted() == old.clone().sorted() { old } else { new };
    companions.write(new.hxm.write(), &new.pog, transaction);
    Ok(out)
}

/// The files without what an earlier conversion put in the place of robot `number`.
fn without_earlier(
    game: &Game,
    files: &CustomFiles,
    record: &Record,
    number: usize,
) -> Result<CustomFiles, crate::format::FormatError> {
    record.robots.get(&number).map_or_else(|| Ok(files.clone()), |earlier| game.take_back(files, &earlier.changes))
}
