//! Takes back the robots of a build that left no record, as Matcen 0.1 made them.
//!
//! Such a build leaves signs. Its models have no links and take their textures from the top of the list, and
//! `NAME.hog.orig`, the HOG before the first build, does not have them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::record::set_custom_files;
use crate::format::disk::{self, FileError};
use crate::format::record::NAME_IN_HOG;
use crate::format::{ModelEntry, level};
use crate::game::{CustomFiles, Game, Mission};
use crate::mission::level::Level;
use crate::mission::problems;
use crate::mission::resemblance::has_same_proportions;
use crate::mission::room::level_name;
use crate::model::{Links, Replaced, Robot};
use crate::report::{Problem, listed};
use crate::storage::Transaction;

/// Takes out those robots of an unrecorded build that the `sources` will put in again, and returns the slot that
/// each source had. The signs of such a build are no proof, so the HOG gets a backup that no later build replaces.
pub(super) fn take_back(
    mission: &mut Mission,
    game: &Game,
    sources: &[&Robot],
    transaction: &mut Transaction,
) -> Result<(Vec<Option<usize>>, Option<Problem>), FileError> {
    let mut earlier_slots = vec![None; sources.len()];
    let backup = |extension| Mission::open(&disk::in_any_case(&mission.path.with_added_extension(extension))).ok();
    if backup("bak").is_some_and(|last| last.hog.get(NAME_IN_HOG).is_some()) {
        return Ok((earlier_slots, None));
    }
    let game = Arc::new(mission.game(game)?);
    let original = backup("orig");
    let is_own_room = mission.levels() == [level_name(mission.generation)]
        && mission.hog.get(level_name(mission.generation)).is_some_and(level::is_untouched_room);
    let was_built = original.is_some() || is_own_room;
    let mut taken_out = BTreeSet::new();
    for level in mission.levels() {
        let files = mission.custom_files(&level)?;
        let first = original.as_ref().and_then(|it| it.custom_files(&level).ok()).unwrap_or_default();
        // Such a build gave its first own image the number just past the PIG.
        let has_old_numbers =
            files.pog.bitmaps.iter().len() == 0 || files.pog.bitmaps.get(usize::from(game.art.count()) + 1).is_some();
        if !was_built && !has_old_numbers {
            continue;
        }
        let found = built_robots(&game, &files, &first, sources, was_built);
        earlier_slots.iter_mut().zip(&found).for_each(|(known, found)| *known = known.or(*found));
        let robots: Vec<usize> = found.into_iter().flatten().collect();
        let mut cleaned = Level::new(game.clone(), files);
        robots.iter().for_each(|&number| cleaned.remove_robot(number));
        robots.iter().for_each(|&number| cleaned.copy_robot_from(&first, number));
        set_custom_files(mission, &level, cleaned.files())?;
        taken_out.extend(robots);
    }
    if taken_out.is_empty() {
        return Ok((earlier_slots, None));
    }
    let backup = transaction.keep_copies(&[&mission.path], "old");
    let message = format!(
        "Took out robot {}, which an earlier build put in. {backup} has the HOG as it was.",
        listed(&taken_out)
    );
    Ok((earlier_slots, Some(problems::EARLIER_BUILD.problem(message))))
}

/// For each source, the robot that an earlier build made of it. Where nothing shows that the HOG `was_built`, only a model
/// of the very same shape counts.
fn built_robots(
    game: &Arc<Game>,
    files: &CustomFiles,
    first: &CustomFiles,
    sources: &[&Robot],
    was_built: bool,
) -> Vec<Option<usize>> {
    let model = |number: usize| {
        let slot = game.tables.robot(number)?.1;
        let is_new = |model: &&ModelEntry| first.hxm.models.get(slot) != Some(model);
        files.hxm.models.get(slot).filter(|model| is_new(model) && has_signs_of_a_build(game, model))
    };
    let named = |source: &Robot| source.settings.slot.and_then(Replaced::robot);
    let mut claimed: BTreeSet<usize> = sources.iter().copied().filter_map(named).collect();
    let mut robots = Vec::new();
    for &source in sources {
        let is_same = |number: &usize| model(*number).is_some_and(|model| has_shape_of(model, source));
        let is_built = |number: &usize| was_built && model(*number).is_some();
        let found = match named(source) {
            // An entry of statistics alone puts no model in again.
            _ if source.submodels.is_empty() => None,
            Some(number) => Some(number).filter(|number| is_same(number) || is_built(number)),
            None => {
                let mut free = Level::new(game.clone(), CustomFiles::default()).robots_with_room(source);
                free.retain(|number| !claimed.contains(number));
                let mut all = free.iter().chain(game.tables.robots.keys()).filter(|number| !claimed.contains(number));
                all.find(|number| is_same(number)).or(free.first().filter(|number| is_built(number))).copied()
            }
        };
        claimed.extend(found);
        robots.push(found);
    }
    robots
}

fn has_signs_of_a_build(game: &Game, model: &ModelEntry) -> bool {
    model.links(0) == Links::default()
        && model.texture_run().all(|entry| !game.tables.texture_list.contains_key(&entry))
}

fn has_shape_of(model: &ModelEntry, robot: &Robot) -> bool {
    crate::import::from_stored(model.to_model(0)).is_ok_and(|built| has_same_proportions(&built, robot))
}
