//! Which robots a build may take as slots and lenders where its recipe names none.

use std::collections::BTreeSet;

use crate::game::{Cast, Game};
use crate::mission::recipe::Entry;
use crate::model::{Replaced, Robot};

/// The robots that are sure never to appear. A guide-bot is not among them, because a player can call one up. A mission
/// without any robots is not finished, so none is sure there.
pub(super) fn unseen(cast: &Cast, game: &Game) -> BTreeSet<usize> {
    let shown = cast.robots();
    let is_known = cast.is_whole();
    let others = game.robots().into_iter().filter(|info| info.role != Some("guide-bot") && info.radius.is_some());
    others.map(|info| info.robot).filter(|robot| is_known && !shown.is_empty() && !shown.contains(robot)).collect()
}

/// Drops the slot that a project remembers, if the recipe gives that slot to another entry or the author has changed it.
pub(super) fn release_remembered_slots<'a>(
    entries: impl Iterator<Item = &'a Entry> + Clone,
    robots: &mut [Robot],
    changed: &BTreeSet<usize>,
) {
    let changed = changed.iter().map(|&number| Replaced::Robot(number));
    let mut taken: BTreeSet<Replaced> =
        entries.clone().filter_map(|entry| entry.settings.slot).chain(changed).collect();
    for (_, robot) in entries.zip(robots).filter(|(entry, _)| entry.settings.slot.is_none()) {
        robot.settings.slot.take_if(|replaced| !taken.insert(*replaced));
    }
}

/// What the record calls an entry that names no slot.
pub(super) fn record_name(entry: &Entry) -> Option<String> {
    entry
        .settings
        .slot
        .is_none()
        .then(|| entry.source().file_name().unwrap_or_default().to_string_lossy().to_lowercase())
}

/// An entry keeps the slot that it had `before` once a level shows that robot, because that is the robot which its
/// author means there. Otherwise it would move on to one that never appears.
pub(super) fn keep_placed_slots<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    robots: &mut [Robot],
    mut before: Vec<(String, usize)>,
    cast: &Cast,
) {
    let shown = cast.robots();
    for (name, robot) in entries.zip(robots).filter_map(|(entry, robot)| Some((record_name(entry)?, robot))) {
        let slot = before.extract_if(.., |earlier| earlier.0 == name).next().map(|earlier| earlier.1);
        let replaced = &mut robot.settings.slot;
        *replaced = replaced.or(slot.filter(|slot| shown.contains(slot)).map(Replaced::Robot));
    }
}
