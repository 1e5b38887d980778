//! A whole mission that is open. Its recipe is its saved form, and is written with every change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::BuildError;
use crate::files::{self, FileError};
use crate::format::disk::{self, has_extension};
use crate::game::{Game, Mission};
use crate::mission::{self, MissionBuild, MissionOptions, Recipe, RecipeText};
use crate::model::{Replaced, Stats};
use crate::report::Progress;
use crate::storage;

const RECIPE: &str = "toml";
/// The names of the games' own HOGs, which are never opened as missions and so never built into.
const GAMES_OWN: [&str; 4] = ["descent", "descent2", "d2demo", "d2x"];

/// Which way to go through a history of changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Take the last change back.
    Undo,
    /// Make the last undone change again.
    Redo,
}

/// How an entry's robot came into the editor.
#[derive(Clone, Debug, Default)]
pub(super) struct OpenedEntry {
    /// Whether it is a copy that has the entry's keys applied, and not the entry's own project.
    pub is_copy: bool,
    /// The statistics that it was opened with.
    pub stats: Stats,
}

/// A mission with its recipe.
#[derive(Debug)]
pub struct OpenMission {
    /// What the recipe says.
    pub recipe: Recipe,
    /// The game that it is built for.
    pub game: Arc<Game>,
    /// The mission with its author's content alone, as it was opened.
    pub authors: MissionBuild,
    text: RecipeText,
    /// The recipe's file as it was last read or written. None until there is one.
    on_disk: Option<Vec<u8>>,
    /// The recipe as it was before each change.
    undo_steps: Vec<RecipeText>,
    /// The recipe as it was after each change that was undone.
    redo_steps: Vec<RecipeText>,
}

fn contents(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    path.exists().then(|| disk::read(path).map_err(|error| FileError::new(path, error))).transpose()
}

/// The recipe beside a HOG that builds into it, or else a name for a new one.
fn recipe_of(hog: &Path) -> PathBuf {
    let builds_it = |path: &PathBuf| {
        let is_it =
            |target: PathBuf| disk::located(&target) == disk::located(hog) || storage::is_same_file(&target, hog);
        Recipe::read(path).is_ok_and(|recipe| is_it(disk::in_any_case(&recipe.hog())))
    };
    let folder = hog.parent().unwrap_or(hog);
    let namesake = disk::companion(hog, RECIPE);
    let others = disk::names_in(folder).unwrap_or_default().into_iter().map(|name| folder.join(name));
    let mut existing = std::iter::once(namesake.clone()).chain(others.filter(|path| has_extension(path, RECIPE)));
    let is_for_another = |path: &PathBuf| Recipe::read(path).is_ok();
    let stem = hog.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| folder.join(format!("{stem}-{number}.{RECIPE}")));
    // A recipe with the HOG's name that cannot be read is opened all the same, so that its error is shown.
    let free = || std::iter::once(namesake.clone()).chain(numbered).find(|path| !is_for_another(path));
    existing.find(builds_it).or_else(free).unwrap_or_default()
}

impl OpenMission {
    /// Whether a file is a recipe, a mission's description, or a HOG with levels that is not the game's own.
    pub fn takes(path: &Path) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let has_levels = || Mission::open(path).is_ok_and(|mission| !mission.levels().is_empty());
        has_extension(path, RECIPE)
            || Mission::hog_of(path) != path
            || has_extension(path, "hog") && !GAMES_OWN.contains(&stem.as_str()) && has_levels()
    }

    /// Opens a file that it [`takes`](Self::takes). `usual` is the game unless the recipe names one.
    pub fn read(path: &Path, usual: &Arc<Game>) -> Result<Self, BuildError> {
        let hog = Some(Mission::hog_of(path)).filter(|_| !has_extension(path, RECIPE));
        let path = hog.as_deref().map_or_else(|| path.into(), recipe_of);
        let on_disk = contents(&path)?;
        let text = match (&on_disk, hog) {
            (Some(bytes), _) => RecipeText::parse(bytes, &path)?,
            (None, Some(hog)) => {
                usual.takes_robots()?;
                RecipeText::new(&path, &hog, &usual.folder)
            }
            (None, None) => return Err(FileError::new(&path, "there is no such file").into()),
        };
        let recipe = text.recipe()?;
        let named = recipe.game.as_ref().filter(|folder| !storage::is_same_file(folder, &usual.folder));
        let game = named.map(|folder| Game::open(folder)).transpose()?.map_or_else(|| usual.clone(), Arc::new);
        game.takes_robots()?;
        let authors = match mission::plan(
            &Recipe { robots: Vec::new(), weapons: Vec::new(), ..recipe.clone() },
            &game,
            &MissionOptions::default(),
            &Progress::default(),
        ) {
            // A recipe that names no mission gets a test room, which does not exist until its first build.
            Err(_) if recipe.mission.is_none() => MissionBuild::default(),
            authors => authors?,
        };
        Ok(Self { recipe, game, authors, text, on_disk, undo_steps: Vec::new(), redo_steps: Vec::new() })
    }

    /// Reads the recipe again if another program has changed it, and returns whether one had.
    pub fn reread(&mut self) -> Result<bool, FileError> {
        let path = self.recipe.path.clone();
        let Some(bytes) = contents(&path)?.filter(|bytes| Some(bytes) != self.on_disk.as_ref()) else {
            return Ok(false);
        };
        let text = RecipeText::parse(&bytes, &path)?;
        self.recipe = text.recipe()?;
        self.on_disk = Some(bytes);
        self.redo_steps.clear();
        self.undo_steps.push(std::mem::replace(&mut self.text, text));
        Ok(true)
    }

    /// Makes `text` the recipe and saves it, and returns the one before.
    fn store(&mut self, text: RecipeText) -> Result<RecipeText, FileError> {
        let path = self.recipe.path.clone();
        if self.reread()? {
            return Err(FileError::new(&path, "another program has just changed it, so it was read again instead"));
        }
        let recipe = text.recipe()?;
        let bytes = text.to_bytes();
        storage::write_atomically(&path, &bytes).map_err(|error| FileError::new(&path, error))?;
        self.recipe = recipe;
        self.on_disk = Some(bytes);
        Ok(std::mem::replace(&mut self.text, text))
    }

    /// Changes the recipe and saves it. If the change is refused, nothing changes.
    pub fn edit(&mut self, change: impl FnOnce(&mut RecipeText)) -> Result<(), FileError> {
        let mut text = self.text.clone();
        change(&mut text);
        let before = self.store(text)?;
        self.undo_steps.push(before);
        self.redo_steps.clear();
        Ok(())
    }

    /// Whether there is a change to undo or redo.
    pub fn can_step(&self, direction: Direction) -> bool {
        match direction {
            Direction::Undo => !self.undo_steps.is_empty(),
            Direction::Redo => !self.redo_steps.is_empty(),
        }
    }

    /// Undoes or redoes one change, and saves the recipe.
    pub fn step(&mut self, direction: Direction) -> Result<(), FileError> {
        let Some(text) = self.steps(direction).0.last().cloned() else { return Ok(()) };
        let before = self.store(text)?;
        let (from, to) = self.steps(direction);
        from.pop();
        to.push(before);
        Ok(())
    }

    /// The list that a step in this direction is taken from, and the one that it goes to.
    fn steps(&mut self, direction: Direction) -> (&mut Vec<RecipeText>, &mut Vec<RecipeText>) {
        match direction {
            Direction::Undo => (&mut self.undo_steps, &mut self.redo_steps),
            Direction::Redo => (&mut self.redo_steps, &mut self.undo_steps),
        }
    }

    /// What each entry replaces: what it names, or else what it was given in `planned`.
    pub fn places(&self, planned: Option<&MissionBuild>) -> Vec<Option<Replaced>> {
        let game = Game::clone(&self.game).with_cast(&self.authors.cast);
        let given = |index: usize| Some(planned?.entries.get(index)?.result.as_ref().ok()?.replaced);
        let entries = self.recipe.robots.iter().enumerate();
        entries.map(|(index, entry)| entry.slot().map(|slot| game.resolve(slot)).or_else(|| given(index))).collect()
    }

    /// Makes a project the source of the entry that was opened in the editor. `radius` is the one that the entry gave.
    pub(super) fn take_project(
        &mut self,
        entry: usize,
        project: &Path,
        opened: &OpenedEntry,
        radius: Option<f64>,
    ) -> Result<(), FileError> {
        let old = self.recipe.robots[entry].clone();
        let old_stats = &old.settings.stats;
        if opened.is_copy {
            return self.edit(|text| {
                text.hand_over_to_project(entry, project);
                if let Some(radius) = radius.filter(|_| old.settings.scale.is_some()) {
                    text.set(entry, "radius", Some(radius.into()));
                }
            });
        }
        // The recipe overrules a project, so it lets go of each statistic that was changed in the project.
        let changed = files::open(project, &Default::default())?.robot.stats.without(&opened.stats);
        let kept = changed.or(old_stats).without(&changed);
        if storage::is_same_file(old.source(), project) && kept == *old_stats {
            return Ok(());
        }
        self.edit(|text| {
            text.set_stats(entry, old_stats, &kept);
            text.set(entry, "source", Some(text.file(project)));
        })
    }

    /// The work of one of the functions of [`mission`] that build a recipe, for another thread.
    pub fn working<T>(
        &self,
        work: fn(&Recipe, &Game, &MissionOptions, &Progress) -> T,
        options: MissionOptions,
    ) -> impl FnOnce(&Progress) -> T + Send + use<T> {
        let recipe = self.recipe.clone();
        let game = self.game.clone();
        move |progress| work(&recipe, &game, &options, progress)
    }
}
