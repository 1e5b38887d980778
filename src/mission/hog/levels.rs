//! The levels of a mission, as a build reads and stores them.

use std::path::PathBuf;
use std::sync::Arc;

use super::record::store_levels;
use crate::format::disk::{self, FileError};
use crate::format::hog::{self, split_name};
use crate::game::{CustomFiles, Edition, Game, Mission};
use crate::mission::level::{Level, changes_between, mend_joint_lists};
use crate::mission::problems;
use crate::mission::recipe::Recipe;
use crate::report::{Problem, Severity, listed, plain};

pub(super) fn chosen_levels(recipe: &Recipe, mission: &Mission) -> Result<Vec<String>, FileError> {
    let mut all = mission.levels();
    if all.is_empty() {
        return Err(FileError::new(&mission.path, "it holds no level (.rl2 or .rdl), so it is not a mission's HOG"));
    }
    let Some(wanted) = &recipe.levels else { return Ok(all) };
    let is_named = |level: &str, name: &str| [level, split_name(level).0].iter().any(|n| n.eq_ignore_ascii_case(name));
    let unknown = wanted.iter().find(|name| !all.iter().any(|level| is_named(level, name)));
    if unknown.is_some() || wanted.is_empty() {
        let name = plain(unknown.map_or("", String::as_str));
        let all = listed(&all);
        return Err(FileError::new(&recipe.path, format!("the mission has no level \"{name}\", only {all}")));
    }
    all.retain(|level| wanted.iter().any(|name| is_named(level, name)));
    Ok(all)
}

pub(super) fn read_level(mission: &Mission, name: &str, shared: &Game) -> Result<Level, FileError> {
    let missing = || {
        let level = plain(name);
        let palette = plain(&mission.palette_name(name).unwrap_or_default());
        let reason =
            format!("{level} uses the palette {palette}.256, which neither the mission nor {} has", shared.edition);
        FileError::new(&mission.path, reason)
    };
    let game = mission.in_palette_of(name, shared)?.ok_or_else(missing)?;
    let mut level = Level::new(game.into(), mission.custom_files(name)?);
    // A V-HAM that the game does not load yet keeps its bitmaps too, since its author may still change the description.
    level.reserved_bitmaps.extend(mission.vham.iter().flat_map(|vham| &vham.lists.bitmap_slots));
    Ok(level)
}

/// Warns if the author has given robot `number` a model in any of these levels.
pub(super) fn displaced(
    mission: &Mission,
    levels: &[String],
    game: &Arc<Game>,
    number: Option<usize>,
) -> Result<Option<Problem>, FileError> {
    let Some(number) = number else { return Ok(None) };
    let mut owners = Vec::new();
    for level in levels {
        owners.extend(
            Level::new(game.clone(), mission.custom_files(level)?)
                .custom_robots()
                .contains(&number)
                .then(|| plain(level)),
        );
    }
    let message = format!(
        "The mission has its own robot {number} in {}. It returns when the recipe no longer names that slot.",
        listed(&owners)
    );
    Ok((!owners.is_empty()).then(|| problems::DISPLACED.problem(message)))
}

/// Puts the chosen levels' files into the HOG, and gives the other levels what they need to be as they were in DOS.
pub(super) fn store(
    mission: &mut Mission,
    game: &Arc<Game>,
    names: &[String],
    levels: &[Level],
    slots: Vec<(String, usize)>,
) -> Result<Vec<Problem>, FileError> {
    let mut all: Vec<(String, CustomFiles)> =
        names.iter().cloned().zip(levels.iter().map(|it| it.files().clone())).collect();
    let changes = all.iter().map(|(name, files)| Ok(changes_between(&mission.custom_files(name)?, files)));
    let changes = changes.collect::<Result<Vec<_>, FileError>>()?;
    let others = Vec::from_iter(mission.levels().into_iter().filter(|level| !names.contains(level)));
    for level in &others {
        let mut restored = Level::new(game.clone(), mission.custom_files(level)?);
        changes.iter().for_each(|changes| restored.restore_stock(changes));
        let mut files = restored.files().clone();
        files.hxm.form = levels[0].files().hxm.form;
        mend_joint_lists(&mut files);
        all.push((level.clone(), files));
    }
    let mut problems = Vec::new();
    if !others.is_empty() {
        let (file, keeper) = if game.edition == Edition::Descent1 { ("HX1", "the game") } else { ("HXM", "DOS") };
        let levels = listed(&others);
        let message =
            format!("In {levels}, the {file} brings back the game's own robots, or {keeper} would keep the new ones.");
        problems.push(problems::LEVEL_FILES.problem(message));
    }
    store_levels(mission, all.iter().map(|(name, files)| (name.as_str(), files)), slots)?;
    problems.extend(mission_problems(mission, game, &all));
    Ok(problems)
}

fn mission_problems(mission: &Mission, game: &Game, levels: &[(String, CustomFiles)]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (level, files) in levels {
        let tables = game.tables.clone().with_hxm(&files.hxm);
        // These are in the author's own records, which are not ours to refuse.
        for problem in files.hxm.robots.iter().flat_map(|(number, _)| tables.record_problems(number)) {
            let message = format!("{}: {}", plain(level), problem.message);
            problems.push(Problem { message, ..problem.rated(Severity::Warning) });
        }
        for name in CustomFiles::names(mission.generation, level).iter().filter(|name| mission.hog.get(name).is_some())
        {
            let loose = mission.loose_file(name).or_else(|| disk::find_file(&game.folder, name));
            let message =
                |path: PathBuf| format!("The game may take {} instead of the HOG's.", plain(&path.to_string_lossy()));
            problems.extend(loose.map(|path| problems::HIDDEN_FILE.problem(message(path))));
        }
    }
    if mission.vham.is_some() && mission.loaded_vham().is_none() {
        let message = "The mission's V-HAM was ignored, as the game ignores it unless the MN2 starts with zname.";
        problems.push(problems::UNLOADED_VHAM.problem(message));
    }
    if mission.hog.files().len() > hog::MAX_FILES {
        let message = format!("The HOG has {} files, and DOS reads {}.", mission.hog.files().len(), hog::MAX_FILES);
        problems.push(problems::FULL_HOG.problem(message));
    }
    problems
}
