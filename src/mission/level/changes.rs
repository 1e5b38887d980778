//! Notes what was changed in a level's files, and later takes it back.
//!
//! Between the two, the author may have edited the files. Whatever still is as Matcen wrote it goes, and what it
//! displaced returns. Whatever the author has changed is theirs, and stays together with all that it needs.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::format::FormatError;
use crate::format::hxm::Replacements;
use crate::format::record::{Changes, Item, TableChanges};
use crate::format::robot::RobotRecord;
use crate::game::{CustomFiles, Game};

/// The bytes of a robot's record that tie it to its model: the model's slot and the guns, their count, and the poses.
const RIG: [Range<usize>; 3] = [0..108, 118..119, 296..476];
/// The record's other fields. Each item is a range of bytes, and the size of every field in that range. Bytes 289
/// to 291 are left out: the game does not read them, and DLE sets them whenever it saves.
const FIELDS: [(Range<usize>, usize); 9] = [
    (108..116, 2),
    (116..118, 1),
    (119..123, 4),
    (123..124, 1),
    (124..126, 2),
    (126..128, 1),
    (128..264, 4),
    (264..289, 1),
    (292..296, 1),
];

/// How a level's files differ `after` a change from what they were `before`.
pub(in crate::mission) fn changes_between(before: &CustomFiles, after: &CustomFiles) -> Changes {
    Changes {
        robots: difference(&before.hxm.robots, &after.hxm.robots),
        joints: difference(&before.hxm.joints, &after.hxm.joints),
        models: difference(&before.hxm.models, &after.hxm.models),
        bitmap_slots: difference(&before.hxm.bitmap_slots, &after.hxm.bitmap_slots),
        texture_list: difference(&before.hxm.texture_list, &after.hxm.texture_list),
        bitmaps: difference(&before.pog.bitmaps, &after.pog.bitmaps),
    }
}

/// How well files agree with `changes`: the count of items that are still as written, less the count of the others.
pub(in crate::mission) fn match_score(files: &CustomFiles, changes: &Changes) -> isize {
    fn score<T: Item>(table: &Replacements<T>, changes: &TableChanges) -> isize {
        2 * intact(table, changes).len() as isize - changes.written.len() as isize
    }
    score(&files.hxm.robots, &changes.robots)
        + score(&files.hxm.models, &changes.models)
        + score(&files.hxm.texture_list, &changes.texture_list)
        + score(&files.pog.bitmaps, &changes.bitmaps)
}

/// The slots of the models that `changes` wrote, and that are still as written.
pub(in crate::mission) fn intact_models(files: &CustomFiles, changes: &Changes) -> BTreeSet<usize> {
    intact(&files.hxm.models, &changes.models)
}

fn difference<T: Item>(before: &Replacements<T>, after: &Replacements<T>) -> TableChanges {
    let written = after.iter().filter(|&(slot, _)| before.get(slot) != after.get(slot));
    let is_kept = |slot, item| after.iter().any(|other| other == (slot, item));
    let displaced = before.iter().enumerate().filter(|&(_, (slot, item))| !is_kept(slot, item));
    TableChanges {
        written: written.map(|(slot, item)| (slot, item.fingerprint())).collect(),
        displaced: displaced.map(|(index, (slot, item))| (index, slot, item.to_bytes())).collect(),
    }
}

fn intact<T: Item>(table: &Replacements<T>, changes: &TableChanges) -> BTreeSet<usize> {
    let written = changes.written.iter();
    written
        .filter(|&(&slot, fingerprint)| table.get(slot).is_some_and(|it| it.fingerprint() == *fingerprint))
        .map(|it| *it.0)
        .collect()
}

/// Empties the slots in `ours`, and puts back what Matcen had displaced from them. With `removed_too`, it also puts
/// back items that Matcen had removed without writing anything into their slots.
fn restore<T: Item>(
    table: &mut Replacements<T>,
    changes: &TableChanges,
    ours: &BTreeSet<usize>,
    removed_too: bool,
) -> Result<(), FormatError> {
    let was_removed = |slot: usize| removed_too && !changes.written.contains_key(&slot) && table.get(slot).is_none();
    let returning: Vec<_> = changes.displaced.iter().filter(|it| ours.contains(&it.1) || was_removed(it.1)).collect();
    ours.iter().for_each(|&slot| drop(table.remove(slot)));
    for (index, slot, bytes) in returning {
        table.insert(*index, *slot, T::from_bytes(bytes)?);
    }
    Ok(())
}

/// Returns `base` with each field that the author has changed between what Matcen had `written` and what is there
/// `now`. The model, guns and poses count together as one field, which is copied only `with_rig`.
pub(in crate::mission) fn with_edits(
    base: &RobotRecord,
    written: &RobotRecord,
    now: &RobotRecord,
    with_rig: bool,
) -> RobotRecord {
    let [mut merged, written, now] = [base, written, now].map(Item::to_bytes);
    let is_edited = |field: &Range<usize>| written.0[field.clone()] != now.0[field.clone()];
    let fields = FIELDS.into_iter().flat_map(|(run, size)| run.step_by(size).map(move |start| start..start + size));
    let is_rig_edited = with_rig && RIG.iter().any(is_edited);
    for field in fields.filter(is_edited).chain(RIG.into_iter().filter(|_| is_rig_edited)) {
        merged.0[field.clone()].copy_from_slice(&now.0[field]);
    }
    RobotRecord::from_bytes(&merged).expect("the record has kept its size")
}

/// The files without `changes`, but with all that their author has done since. `game` must not have the files over it.
pub fn take_back(game: &Game, files: &CustomFiles, changes: &Changes) -> Result<CustomFiles, FormatError> {
    let hxm = &files.hxm;
    let mut result = files.clone();
    let models = intact_models(files, changes);
    let has_ours = !models.is_empty();
    restore(&mut result.hxm.models, &changes.models, &models, has_ours)?;

    // A model that the author has put in the place of Matcen's may still show its textures, so those stay.
    let theirs = hxm.models.iter().filter(|(slot, _)| !models.contains(slot));
    let entries: BTreeSet<usize> = theirs.flat_map(|(_, model)| model.texture_run()).collect();
    let follow = |from: &BTreeSet<usize>, table: &Replacements<u16>| -> BTreeSet<usize> {
        from.iter().filter_map(|&slot| table.get(slot)).map(|&next| next.into()).collect()
    };
    let slots = follow(&entries, &hxm.texture_list);
    let numbers = follow(&slots, &hxm.bitmap_slots);
    let ours = &intact(&hxm.texture_list, &changes.texture_list) - &entries;
    restore(&mut result.hxm.texture_list, &changes.texture_list, &ours, has_ours)?;
    let ours = &intact(&hxm.bitmap_slots, &changes.bitmap_slots) - &slots;
    restore(&mut result.hxm.bitmap_slots, &changes.bitmap_slots, &ours, has_ours)?;
    let ours = &intact(&files.pog.bitmaps, &changes.bitmaps) - &numbers;
    restore(&mut result.pog.bitmaps, &changes.bitmaps, &ours, has_ours)?;

    take_back_robots(game, files, changes, &mut result)?;
    Ok(result)
}

fn take_back_robots(
    game: &Game,
    files: &CustomFiles,
    changes: &Changes,
    result: &mut CustomFiles,
) -> Result<(), FormatError> {
    let hxm = &files.hxm;
    let models = intact_models(files, changes);
    let has_our_model = |record: &RobotRecord| record.model_slot().is_some_and(|slot| models.contains(&slot));
    let has_their_model = |record: &RobotRecord| {
        let is_overwritten = |slot| changes.models.written.contains_key(&slot) && hxm.models.get(slot).is_some();
        !has_our_model(record) && record.model_slot().is_some_and(is_overwritten)
    };
    // The joints of Matcen's model mean nothing for another model, so they go even if the author has adjusted them.
    let joints_of = |wanted: &dyn Fn(&RobotRecord) -> bool| -> BTreeSet<usize> {
        let records = hxm.robots.iter().filter(|(_, record)| wanted(record));
        records.flat_map(|(_, record)| record.joint_slots()).collect()
    };
    let written: BTreeSet<usize> = changes.joints.written.keys().copied().collect();
    let ours = &intact(&hxm.joints, &changes.joints) | &(&joints_of(&has_our_model) & &written);
    let kept = joints_of(&has_their_model);
    restore(&mut result.hxm.joints, &changes.joints, &(&ours - &kept), !models.is_empty())?;

    let is_ours = |number: &usize| hxm.robots.get(*number).is_some_and(|record| !has_their_model(record));
    let robots: BTreeSet<usize> = changes.robots.written.keys().copied().filter(is_ours).collect();
    restore(&mut result.hxm.robots, &changes.robots, &robots, false)?;
    let in_use = joints_of(&|record| !has_our_model(record));
    for number in robots {
        let base = result.hxm.robots.get(number).or(game.tables.robots.get(&number));
        let (Some(base), Some(now)) = (base, hxm.robots.get(number)) else { continue };
        let written = RobotRecord::from_bytes(&changes.robots.written[&number])?;
        let mut record = with_edits(base, &written, now, !has_our_model(now));
        // A lender stays still for as long as a robot that remains has its joints.
        let is_lent = |slot: usize| in_use.contains(&slot) && result.hxm.joints.get(slot).is_some();
        if now.joint_slots().next().is_none() && record.joint_slots().any(is_lent) {
            record.joint_lists = now.joint_lists;
        }
        if record != *base {
            result.hxm.robots.set(number, record);
        }
    }
    Ok(())
}
