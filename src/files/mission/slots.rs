//! Which robots a build may take as slots and lenders where its recipe names none.

use std::collections::BTreeSet;

use super::recipe::Entry;
use crate::files::export::Job;
use crate::game::{Cast, Game};
use crate::model::Replaced;

/// The robots that are sure never to appear, which a guide-bot is not: a player can call one up. A mission that shows
/// nobody is not finished, and tells nothing.
pub(super) fn unseen(cast: &Cast, game: &Game) -> BTreeSet<usize> {
    let shown = cast.robots();
    let is_known = cast.is_whole();
    let others = game.robots().into_iter().filter(|info| info.role != Some("guide-bot") && info.radius.is_some());
    others.map(|info| info.robot).filter(|robot| is_known && !shown.is_empty() && !shown.contains(robot)).collect()
}

/// The slot that a project remembers is only a wish. It gives way to the recipe's slots and to the author's robots.
pub(super) fn release_remembered_slots<'a>(
    entries: impl Iterator<Item = &'a Entry> + Clone,
    jobs: &mut [Job],
    changed: &BTreeSet<usize>,
) {
    let changed = changed.iter().map(|&number| Replaced::Robot(number));
    let mut taken: BTreeSet<Replaced> = entries.clone().filter_map(|entry| entry.slot).chain(changed).collect();
    for (_, job) in entries.zip(jobs).filter(|(entry, _)| entry.slot.is_none()) {
        job.options.destination.replaced.take_if(|replaced| !taken.insert(*replaced));
    }
}

/// What the record calls an entry that names no slot.
pub(super) fn record_name(entry: &Entry) -> Option<String> {
    entry.slot.is_none().then(|| entry.source.file_name().unwrap_or_default().to_string_lossy().to_lowercase())
}

/// An entry keeps the slot that it had `before` once a level shows that robot, because that is the robot which its
/// author means there. Otherwise it would move on to one that never appears.
pub(super) fn keep_placed_slots<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    jobs: &mut [Job],
    mut before: Vec<(String, usize)>,
    cast: &Cast,
) {
    let shown = cast.robots();
    for (name, job) in entries.zip(jobs).filter_map(|(entry, job)| Some((record_name(entry)?, job))) {
        let slot = before.extract_if(.., |earlier| earlier.0 == name).next().map(|earlier| earlier.1);
        let replaced = &mut job.options.destination.replaced;
        *replaced = replaced.or(slot.filter(|slot| shown.contains(slot)).map(Replaced::Robot));
    }
}
