//! Builds a recipe's robots into each level of a mission.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::play::{LEVEL, occupant};
use super::recipe::Entry;
use super::write::write_together;
use super::{ExportError, ExportOptions, Exported, FileError, OpenOptions, Recipe, kinds, open};
use crate::format::hog::{self, Hog, split_name};
use crate::format::{disk, level};
use crate::game::{self, Game, Mission, Patch, Target};
use crate::import::Size;
use crate::model::StoredModel;
use crate::report::{Problem, Progress, listed, plain};

/// What a build did.
#[derive(Clone, Debug, Default)]
pub struct MissionBuild {
    /// The mission's HOG.
    pub hog: PathBuf,
    /// The levels that got the robots.
    pub levels: Vec<String>,
    /// Each robot's source, and what became of it.
    pub robots: Vec<(PathBuf, Exported)>,
    /// What there is to say about the mission as a whole.
    pub problems: Vec<Problem>,
    /// The files that were written, backups included. None if the HOG was up to date.
    pub written: Vec<PathBuf>,
    /// Files other than the recipe and the sources that the robots were read from.
    pub side_files: Vec<PathBuf>,
}

struct Ready {
    out: Exported,
    model: StoredModel,
    target: Target,
}

/// Writes each level's HXM and POG into the mission's HOG. The HOG as it was before the first build is kept as
/// `NAME.hog.orig`, and as it was before this one as `NAME.hog.bak`. On any failure nothing is written.
pub fn build(recipe: &Recipe, game: &Game, progress: &Progress) -> Result<MissionBuild, ExportError> {
    let path = recipe.mission.clone().unwrap_or_else(|| own_hog(&recipe.path));
    let is_new = recipe.mission.is_none() && !path.exists();
    let old = (!is_new).then(|| disk::read(&path)).transpose().map_err(|error| FileError::new(&path, error))?;
    let hog = old.as_deref().map(Hog::read).transpose().map_err(|error| FileError::new(&path, error))?;
    let mut mission = Mission::new(&path, hog.unwrap_or_default())?;
    let base = Arc::new(mission.vham.iter().fold(game.clone(), Game::with_vham));
    let mut build = MissionBuild { hog: path.clone(), ..MissionBuild::default() };
    let mut robots: Vec<Ready> = Vec::new();
    for entry in &recipe.robots {
        let named = recipe.robots.iter().flat_map(|entry| entry.slot.iter().chain(&entry.borrow)).copied();
        let taken: Vec<usize> = named.chain(robots.iter().map(|ready| ready.target.robot)).collect();
        robots.push(ready(recipe, entry, &base, &taken, &mut build.side_files, progress).map_err(|e| blame(entry, e))?);
    }
    let mut files = Vec::new();
    // A room that an earlier build made follows the recipe, so that every robot stands in it.
    if is_new || recipe.mission.is_none() && mission.hog.get(LEVEL).is_some_and(level::is_untouched_room) {
        let occupants: Vec<_> = robots.iter().map(|ready| occupant(&ready.out, &base, ready.target.robot)).collect();
        mission.hog.set(LEVEL, level::room(&occupants, base.art.palette_name()));
        let description = level::mission_file(&recipe.path.file_stem().unwrap_or_default().to_string_lossy(), LEVEL);
        files.extend(Some((path.with_extension("mn2"), description)).filter(|file| is_new && !file.0.exists()));
    }
    build.levels = levels(recipe, &mission, &mut build.problems)?;
    for level in &build.levels {
        let patch = install(recipe, &mut robots, &mission.game_before(level, game)?, mission.patch(level)?)?;
        mission.set_patch(level, &patch);
    }
    if mission.hog.files().len() > hog::MAX_FILES {
        let message = format!("The HOG has {} files, and DOS reads {}.", mission.hog.files().len(), hog::MAX_FILES);
        build.problems.push(kinds::FULL_HOG.problem(message));
    }
    let new = mission.hog.write();
    if old.as_ref() != Some(&new) {
        files.extend(old.into_iter().flat_map(|old| backups(&path, old)).chain([(path.clone(), new)]));
        progress.check()?;
        write_together(&files)?;
    }
    build.written = files.into_iter().rev().map(|file| file.0).collect();
    build.robots = recipe.robots.iter().zip(robots).map(|(entry, ready)| (entry.source.clone(), ready.out)).collect();
    Ok(build)
}

/// The HOG of a recipe that names none. It has the recipe's name, unless the game could not load a new one so named.
fn own_hog(recipe: &Path) -> PathBuf {
    let (namesake, stem) = (recipe.with_extension("hog"), recipe.file_stem().unwrap_or_default().to_string_lossy());
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || ['-', '_'].contains(letter);
    if namesake.exists() || stem.len() <= hog::MAX_STEM && stem.chars().all(|letter| is_plain(&letter)) {
        return namesake;
    }
    // The digits keep apart recipes whose names start alike.
    let digits = format!("{:04x}", crc32fast::hash(stem.as_bytes()) as u16);
    let start: String = stem.chars().filter(is_plain).take(hog::MAX_STEM - digits.len()).collect();
    recipe.with_file_name(format!("{}{digits}.hog", start.to_ascii_lowercase()))
}

/// Robots that borrow go last, so that a lender which is itself replaced keeps the slots that it needs.
fn install(recipe: &Recipe, robots: &mut [Ready], game: &Game, mut patch: Patch) -> Result<Patch, ExportError> {
    let mut order: Vec<(&Entry, &mut Ready)> = recipe.robots.iter().zip(robots).collect();
    order.sort_by_key(|(entry, _)| !entry.borrow.is_empty());
    for (entry, Ready { out, model, target }) in order {
        patch = out.install(game, &patch, model, target).map_err(|error| blame(entry, error))?;
    }
    Ok(patch)
}

fn backups(path: &Path, old: Vec<u8>) -> Vec<(PathBuf, Vec<u8>)> {
    let first = Some(path.with_added_extension("orig")).filter(|first| !first.exists());
    first.into_iter().chain([path.with_added_extension("bak")]).map(|path| (path, old.clone())).collect()
}

fn blame(entry: &Entry, mut error: ExportError) -> ExportError {
    if let ExportError::Refused(problems) = &mut error {
        let source = plain(&entry.source.to_string_lossy());
        problems.iter_mut().for_each(|problem| problem.message = format!("{source}: {}", problem.message));
    }
    error
}

fn ready(
    recipe: &Recipe,
    entry: &Entry,
    game: &Arc<Game>,
    taken: &[usize],
    side_files: &mut Vec<PathBuf>,
    progress: &Progress,
) -> Result<Ready, ExportError> {
    let (size, pick, textures) = (entry.size(), entry.pick(), entry.textures());
    let mut opened = open(
        &entry.source,
        &OpenOptions { size, scene: entry.scene(), game: game.clone(), pick, textures, first_texture: None },
    )?;
    side_files.append(&mut opened.side_files);
    let robot = &mut opened.robot;
    robot.stats = entry.stats.or(&robot.stats);
    robot.spawnable = entry.spawnable.unwrap_or(robot.spawnable);
    robot.engine = entry.engine.unwrap_or(robot.engine);
    robot.flat_colours = entry.flat_colours.unwrap_or(robot.flat_colours);
    if entry.lit_colours {
        game::light_flat_colours(robot);
    }
    if entry.add_gun {
        game::arm(robot);
    }
    let options = ExportOptions {
        check: crate::check::Options { trim: entry.trim.unwrap_or(true), ..Default::default() },
        fit: entry.fit(),
        game: game.clone(),
        keep_size: size != Size::Auto,
        lenders: entry.borrow.clone(),
        dither: entry.dither,
        ..ExportOptions::default()
    };
    let at_line = |reason: String| FileError::new(&recipe.path, format!("line {}: {reason}", entry.line));
    let free = || game.hosts(&Patch::default(), robot).into_iter().find(|host| !taken.contains(host));
    let none_free =
        || at_line("no robot of Descent 2 is left that has room for this one; name a slot, and lenders".into());
    let number = entry.slot.or_else(free).ok_or_else(none_free)?;
    let radius = options.radius_of(number).map_err(at_line)?;
    let mut out = Exported { problems: opened.problems, ..Exported::of(robot) };
    let model = out.compile_to_replace((number, radius), &Patch::default(), &options, progress)?;
    Ok(Ready { out, model, target: Target { from_stock: true, ..options.target(number) } })
}

fn levels(recipe: &Recipe, mission: &Mission, report: &mut Vec<Problem>) -> Result<Vec<String>, FileError> {
    let all = mission.levels();
    if all.is_empty() {
        return Err(FileError::new(
            &mission.path,
            "it holds no level of Descent 2 (.rl2), so it is not a mission's HOG",
        ));
    }
    let Some(wanted) = &recipe.levels else { return Ok(all) };
    let is_named = |level: &str, name: &str| [level, split_name(level).0].iter().any(|n| n.eq_ignore_ascii_case(name));
    let unknown = wanted.iter().find(|name| !all.iter().any(|level| is_named(level, name)));
    if unknown.is_some() || wanted.is_empty() {
        let (name, all) = (plain(unknown.map_or("", String::as_str)), listed(&all));
        return Err(FileError::new(&recipe.path, format!("the mission has no level \"{name}\", only {all}")));
    }
    let (chosen, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|level| wanted.iter().any(|name| is_named(level, name)));
    if !others.is_empty() {
        let message = format!("Left {} alone. In DOS, replaced robots stay replaced in later levels.", listed(others));
        report.push(kinds::LEVEL_FILES.problem(message));
    }
    Ok(chosen)
}
