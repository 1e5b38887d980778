//! Opens the sources of a recipe's entries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::recipe::{Entry, Recipe};
use crate::files::export::{ExportError, Job};
use crate::files::open::{OpenOptions, Opened, open};
use crate::files::recent::Recent;
use crate::format::disk::{self, FileError};
use crate::format::gltf;
use crate::game::Game;
use crate::game::problems::BAD_STATISTIC;
use crate::report::Problem;

pub(super) fn open_entry(
    recipe: &Recipe,
    entry: &Entry,
    game: &Arc<Game>,
    side_files: &mut Vec<PathBuf>,
) -> Result<(Job, Vec<Problem>), ExportError> {
    if let Err(faults) = game.resolve_stats(&entry.stats) {
        let problem =
            |fault| BAD_STATISTIC.problem(format!("At line {} of the recipe, {fault}.", entry.line_of(fault)));
        return Err(ExportError::Refused(faults.iter().map(problem).collect()));
    }
    let mut opened = open_remembered(&entry.source, &entry.open_options(game.clone()))?;
    side_files.append(&mut opened.side_files);
    let mut options = entry.overrides().apply(&mut opened, game.clone());
    if let Some(path) = &entry.wreck {
        let mut wreck = open_remembered(
            path,
            &OpenOptions { pick: Default::default(), textures: Vec::new(), ..entry.open_options(game.clone()) },
        )?;
        side_files.append(&mut wreck.side_files);
        options.wreck = Some(wreck.robot.into());
    }
    (options.long_records, options.cache) = (recipe.long_records, recipe.cache.clone());
    Ok((Job { robot: opened.robot, options, may_be_made_spawnable: entry.spawnable.is_none() }, opened.problems))
}

/// A dense scene takes a second to import, and from one build to the next most have not changed.
fn open_remembered(path: &Path, options: &OpenOptions) -> Result<Opened, FileError> {
    static OPENED: Recent<String, (Opened, Vec<Option<u32>>)> = Recent::new();
    if !gltf::is_scene(path) {
        return open(path, options);
    }
    let checksum = |path: &Path| disk::read(path).ok().map(|bytes| crc32fast::hash(&bytes));
    let checksums = |opened: &Opened| Vec::from_iter(opened.side_files.iter().map(|file| checksum(file)));
    let OpenOptions { size, scene, textures, game, .. } = options;
    let key = format!("{:?}", (path, checksum(path), size, scene, textures, &game.folder, game.art.palette_name()));
    let read = || open(path, options).map(|opened| (opened.clone(), checksums(&opened)));
    Ok(OPENED.get_or_try(key, |known| checksums(&known.0) == known.1, read)?.0)
}
