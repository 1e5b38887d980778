//! Loose files that the game would take in place of those that a build has put into the HOG.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::format::disk::{self, FileError};
use crate::format::hog::split_name;
use crate::format::record::{self, NAME_IN_HOG, Record};
use crate::game::{CustomFiles, Game, Mission};
use crate::mission::problems;
use crate::mission::recipe::Recipe;
use crate::report::{Problem, plain};
use crate::storage::{Transaction, is_same_file};

/// Moves aside each loose HXM that Matcen has written and that would hide the HOG's, and warns of any other such file.
pub(super) fn clear_the_way(
    mission: &Mission,
    recipe: &Recipe,
    game: &Game,
    transaction: &mut Transaction,
) -> Result<Vec<Problem>, FileError> {
    let mut found = Vec::new();
    let own_folder = disk::located(&mission.path).parent().map(PathBuf::from).unwrap_or_default();
    let game_folder = dunce::canonicalize(&game.folder).unwrap_or_else(|_| game.folder.clone());
    for folder in BTreeSet::from([own_folder.clone(), game_folder.clone()]) {
        for level in mission.levels() {
            // The files beside a loose level are that level's own. The game takes them only from its own folder.
            let are_the_levels_own = folder == own_folder && mission.hog.get(&level).is_none();
            if are_the_levels_own && folder != game_folder {
                continue;
            }
            let names = CustomFiles::names(mission.generation, &level);
            let [hxm, pog] = names.each_ref().map(|name| disk::in_any_case(&folder.join(name)));
            let record = disk::in_any_case(&hxm.with_added_extension(record::EXTENSION));
            let is_source = recipe.sources().iter().any(|source| is_same_file(source, &hxm));
            let hides = |name: &String, path: &Path| mission.hog.get(name).is_some() && path.exists();
            if hides(&names[0], &hxm) && record.exists() && !is_source && !are_the_levels_own {
                let files = [&*hxm, &pog, &record];
                files.iter().try_for_each(|file| transaction.read(file).map(drop))?;
                let backup = transaction.keep_copies(&files, "bak");
                files.into_iter().for_each(|file| transaction.remove(file.into()));
                let message =
                    format!("{} would have hidden the HOG's, so it is now {backup}.", plain(&hxm.to_string_lossy()));
                found.push(problems::MOVED_ASIDE.problem(message));
                continue;
            }
            for (_, path) in names.iter().zip([&hxm, &pog]).filter(|(name, path)| hides(name, path)) {
                let message = format!("The game may take {} instead of the HOG's.", plain(&path.to_string_lossy()));
                found.push(problems::HIDDEN_FILE.problem(message));
            }
        }
    }
    Ok(found)
}

/// Fails if a loose HXM at `path` would hide the robots that a recipe has built into a HOG, in the same folder or in the
/// folder of missions below it.
pub(in crate::mission) fn refuse_to_hide_a_build(path: &Path) -> Result<(), FileError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let folder = path.parent().unwrap_or(path);
    for folder in [folder.into()].into_iter().chain(disk::find_file(folder, "missions")) {
        let files = disk::names_in(&folder).unwrap_or_default().into_iter().map(|name| folder.join(name));
        for mission in files.filter(|file| disk::has_extension(file, "hog")).flat_map(|hog| Mission::open(&hog)) {
            let record = mission.hog.get(NAME_IN_HOG).and_then(|bytes| Record::read(bytes).ok());
            let is_built = record.is_some_and(|record| record.levels.contains_key(split_name(&name).0));
            let is_of_loose_level = mission.levels().iter().any(|level| {
                split_name(level).0.eq_ignore_ascii_case(split_name(&name).0) && mission.hog.get(level).is_none()
            });
            if is_built && mission.hog.get(&name).is_some() && !is_of_loose_level {
                let hog = plain(&mission.path.to_string_lossy());
                let reason = format!(
                    "the game would take it instead of the robots that were built into {hog}. Add this robot to that \
                     mission's recipe, or write it into another folder"
                );
                return Err(FileError::new(path, reason));
            }
        }
    }
    Ok(())
}
