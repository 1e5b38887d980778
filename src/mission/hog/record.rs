//! Keeps the record of a build in the mission's HOG, and takes a recorded build back.

use std::collections::BTreeSet;

use crate::format::disk::FileError;
use crate::format::hog::split_name;
use crate::format::record::{Changes, NAME_IN_HOG, Record};
use crate::game::{CustomFiles, Game, Mission};
use crate::mission::additions;
use crate::mission::level::{changes_between, intact_models, match_score, take_back};
use crate::report::plain;

/// What the record calls a level.
fn key(level: &str) -> String {
    split_name(level).0.to_ascii_lowercase()
}

/// The record inside a mission's HOG, if it has one.
pub(in crate::mission) fn record_in(mission: &Mission) -> Result<Option<Record>, FileError> {
    let damaged = |error| FileError::new(&mission.path, format!("in {NAME_IN_HOG}, {error}"));
    mission.hog.get(NAME_IN_HOG).map(Record::read).transpose().map_err(damaged)
}

/// Whether the mission still has any model that this record says was built into it.
pub(super) fn has_built_models(mission: &Mission, record: &Record) -> bool {
    let has_one = |files: CustomFiles| record.levels.values().any(|changes| !intact_models(&files, changes).is_empty());
    mission.levels().iter().any(|level| mission.custom_files(level).is_ok_and(has_one))
}

/// Takes out of the mission all that the record says Matcen wrote.
pub(in crate::mission) fn take_back_build(
    mission: &mut Mission,
    game: &Game,
    record: &Record,
) -> Result<(), FileError> {
    let path = mission.path.clone();
    let faulty = |error: &dyn std::fmt::Display| FileError::new(&path, format!("in {NAME_IN_HOG}, {error}"));
    if let Some(change) = &record.vham {
        additions::take_back(mission, change)?;
    }
    let game = mission.game(game)?;
    mission.hog.remove(NAME_IN_HOG);
    let levels: BTreeSet<String> = mission.levels().iter().map(|level| key(level)).collect();
    for level in levels.iter().chain(record.levels.keys().filter(|level| !levels.contains(*level))) {
        let file = format!("{level}.hxm");
        let files = mission.custom_files(&file)?;
        let Some((origin, changes)) = origin(record, level, &files) else { continue };
        let authors = take_back(&game, &files, changes).map_err(|error| faulty(&error))?;
        set_custom_files(mission, &file, &authors)?;
        let names = CustomFiles::names(mission.generation, &file)
            .into_iter()
            .zip(CustomFiles::names(mission.generation, &format!("{origin}.hxm")));
        for (((name, recorded), bytes), empty) in names.zip(authors.write()).zip(CustomFiles::default().write()) {
            // An editor may have added padding to a file that holds nothing.
            let is_empty = bytes.strip_prefix(&empty[..]).is_some_and(|rest| rest.iter().all(|&byte| byte == 0));
            // A loose level's own files are those beside it, of which the HOG had only a changed copy.
            if (is_empty || mission.loose_bytes(&name).is_some()) && record.added_files.contains(&recorded) {
                mission.hog.remove(&name);
            }
        }
    }
    Ok(())
}

/// The recorded level that these files come from. A level editor copies them when it saves a level under another name.
fn origin<'a>(record: &'a Record, level: &str, files: &CustomFiles) -> Option<(&'a String, &'a Changes)> {
    let agreement = |&(name, changes): &(&String, &Changes)| (match_score(files, changes), name == level);
    let has_models = |changes: &Changes| !intact_models(files, changes).is_empty();
    record.levels.iter().rev().filter(|(name, changes)| *name == level || has_models(changes)).max_by_key(agreement)
}

/// Stores each level's new files, and the `record`, to which it adds what that changed.
pub(in crate::mission) fn store_levels<'a>(
    mission: &mut Mission,
    levels: impl IntoIterator<Item = (&'a str, &'a CustomFiles)>,
    mut record: Record,
) -> Result<(), FileError> {
    for (level, files) in levels {
        let changes = changes_between(&mission.custom_files(level)?, files);
        if changes != Changes::default() {
            record.added_files.extend(set_custom_files(mission, level, files)?);
            record.levels.insert(key(level), changes);
        }
    }
    if !record.levels.is_empty() || record.vham.is_some() {
        mission.hog.set(NAME_IN_HOG, record.write());
    }
    Ok(())
}

/// Stores those of a level's custom files that have changed, and returns the names of any that are new.
pub(in crate::mission) fn set_custom_files(
    mission: &mut Mission,
    level: &str,
    files: &CustomFiles,
) -> Result<Vec<String>, FileError> {
    let old = mission.custom_files(level)?.write();
    let mut added = Vec::new();
    for ((name, bytes), old) in CustomFiles::names(mission.generation, level).into_iter().zip(files.write()).zip(old) {
        if bytes != old {
            if !mission.hog.takes_name(&name) {
                let name = plain(&name);
                let reason = format!("a HOG cannot hold {name}, whose name has more than 8 letters. Rename the level");
                return Err(FileError::new(&mission.path, reason));
            }
            added.extend(mission.hog.get(&name).is_none().then(|| name.to_ascii_lowercase()));
            mission.hog.set(&name, bytes);
        }
    }
    Ok(added)
}
