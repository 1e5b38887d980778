//! An open mission together with its plan: what a build of the recipe would give, worked out in the background.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::file_name::name_of;
use super::mission::{OpenMission, OpenedEntry};
use crate::build::BuildError;
use crate::edit::{Job, Poll, Waker};
use crate::files::FileError;
use crate::format::vham::VHam;
use crate::game::{Cast, Edition, Entrances, Game};
use crate::mission::{self, Contribution, Entry, MissionBuild, MissionOptions, levels_named};
use crate::model::Replaced;
use crate::report::plain;
use crate::storage::Watcher;

/// The open mission, kept up to date with its recipe and its files.
pub struct MissionPlan {
    /// The mission and its recipe.
    pub open: OpenMission,
    /// What a build of the recipe would give. It is that of an earlier recipe while a new one is worked out.
    pub planned: Option<Result<MissionBuild, BuildError>>,
    /// What each entry of the recipe replaces.
    pub replaced: Vec<Option<Replaced>>,
    /// The level whose cast is shown. With none, the casts of all levels are.
    pub level: Option<String>,
    /// The game as that level has it without the recipe's replacements.
    pub level_game: Arc<Game>,
    /// How many plans have been finished, which tells a new one from the last.
    pub(crate) plan_count: u64,
    /// How the member in the editor was opened.
    pub(super) opened_entry: OpenedEntry,
    /// The V-HAM and the names of the weapons that the level's game has.
    added: (Option<VHam>, BTreeMap<usize, String>),
    planning: Option<Job<Result<MissionBuild, BuildError>>>,
    /// Whether a new plan is needed, and none has been started for that.
    is_stale: bool,
    /// The watcher, and the files that it watches.
    watching: Option<(Watcher, Vec<PathBuf>)>,
    /// The watcher sets this when the recipe, the HOG or a source has been saved.
    was_saved: Arc<AtomicBool>,
}

/// The game as a level has it with its author's files, and with what `build` adds to the game.
fn game_in_level(open: &OpenMission, build: &MissionBuild, level: Option<&String>) -> Arc<Game> {
    let mission = &open.authors.mission;
    let level = level.cloned().or(mission.levels().into_iter().next()).unwrap_or_default();
    let shared = if build.game.edition == Edition::None { &open.game } else { &build.game };
    let game = mission.in_palette_of(&level, shared).ok().flatten().unwrap_or_else(|| Game::clone(shared));
    game.with_files(&mission.custom_files(&level).unwrap_or_default()).into()
}

impl MissionPlan {
    pub(super) fn new(open: OpenMission) -> Self {
        Self {
            planned: None,
            replaced: open.places(None),
            level: None,
            level_game: game_in_level(&open, &open.authors, None),
            plan_count: 0,
            opened_entry: OpenedEntry::default(),
            added: (open.authors.mission.vham.clone(), BTreeMap::new()),
            planning: None,
            is_stale: true,
            watching: None,
            was_saved: Arc::default(),
            open,
        }
    }

    /// The mission's own title, or else its recipe's name.
    pub fn title(&self) -> String {
        let title = self.open.authors.mission.description.as_ref().map(|file| plain(&file.title));
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| name_of(&self.open.recipe.path))
    }

    /// The latest plan, unless the mission could not be planned at all.
    pub fn plan(&self) -> Option<&MissionBuild> {
        self.planned.as_ref()?.as_ref().ok()
    }

    /// The name of the stage that planning has reached, while it is under way.
    pub fn planning_stage(&self) -> Option<&'static str> {
        self.planning.as_ref().map(|job| job.stage().map_or("Working", |stage| stage.0))
    }

    /// The robots that each level shows.
    pub fn cast(&self) -> &Cast {
        &self.plan().unwrap_or(&self.open.authors).cast
    }

    /// How a robot enters each of the levels that are shown.
    pub fn appearances(&self, robot: usize) -> impl Iterator<Item = (&String, &Entrances)> {
        let levels = self.cast().known().filter(|(name, _)| self.level.as_ref().is_none_or(|level| level == *name));
        levels.filter_map(move |(name, cast)| Some((name, cast.robots.get(&robot)?)))
    }

    /// The levels that an entry names, or else all that the recipe builds.
    pub fn levels_of(&self, entry: &Entry) -> Vec<String> {
        let all = &self.open.authors.levels;
        entry.settings.levels.as_ref().and_then(|names| levels_named(names, all).ok()).unwrap_or_else(|| all.clone())
    }

    /// The indices of a member's entries in one level, or in any. The one that counts most comes first.
    pub fn entries_in(&self, member: Replaced, level: Option<&String>) -> Vec<usize> {
        let entries = &self.open.recipe.robots;
        let is_there = |entry: &Entry| {
            entry.settings.levels.is_none() || level.is_none_or(|it| self.levels_of(entry).contains(it))
        };
        let mut indices = Vec::from_iter(
            (0..entries.len())
                .filter(|&index| self.replaced.get(index) == Some(&Some(member)) && is_there(&entries[index])),
        );
        indices.sort_by_key(|&index| entries[index].settings.levels.is_some() != level.is_some());
        indices
    }

    /// The indices of a member's entries in the levels that are shown.
    pub fn entries_for(&self, member: Replaced) -> Vec<usize> {
        self.entries_in(member, self.level.as_ref())
    }

    /// The first of those.
    pub fn entry_for(&self, member: Replaced) -> Option<usize> {
        self.entries_for(member).first().copied()
    }

    /// The game as a level has it once it is built. With no level, it is the first.
    pub fn built_game(&self, level: Option<&String>) -> Game {
        let Some(plan) = self.plan() else { return Game::clone(&self.level_game) };
        let files = level.or(plan.levels.first()).and_then(|level| plan.mission.custom_files(level).ok());
        Game::clone(&plan.game).with_files(&files.unwrap_or_default())
    }

    /// What has become of an entry, as far as that is known.
    pub fn result(&self, entry: usize) -> Option<&Result<Contribution, BuildError>> {
        let built = self.plan()?.entries.get(entry)?;
        (self.open.recipe.robots.get(entry)?.source() == built.source).then_some(&built.result)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_stale || self.planning.is_some()
    }

    pub(super) fn show_level(&mut self, level: Option<String>) {
        self.level_game = game_in_level(&self.open, self.plan().unwrap_or(&self.open.authors), level.as_ref());
        self.level = level;
    }

    /// Stops the plan that is under way. The next [`update`](Self::update) starts another.
    pub(super) fn mark_stale(&mut self) {
        self.planning = None;
        self.is_stale = true;
    }

    /// Changes the recipe. Even a refused change may have found that another program has changed it.
    pub(super) fn change(
        &mut self,
        change: impl FnOnce(&mut OpenMission) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let entries_before = self.open.recipe.robots.len();
        let outcome = change(&mut self.open);
        // Results are found by an entry's index, and removing an entry moves those after it.
        self.planned.take_if(|_| self.open.recipe.robots.len() < entries_before);
        self.replaced = self.open.places(None);
        self.mark_stale();
        outcome
    }

    /// Whether one of the mission's files has been saved since this was last asked.
    pub(super) fn take_saved(&self) -> bool {
        self.was_saved.swap(false, Ordering::Relaxed)
    }

    /// Starts a plan if one is needed, and collects a finished one. Returns false if planning has just panicked.
    pub(super) fn update(&mut self, options: impl FnOnce() -> MissionOptions, waker: &Waker) -> bool {
        if std::mem::take(&mut self.is_stale) {
            self.watching = None;
            self.watch(waker);
            self.planning = Some(Job::start(waker, self.open.working(mission::plan, options())));
        }
        let planned = match self.planning.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => return true,
            Poll::Done(planned) => Some(planned),
            Poll::Failed => None,
        };
        self.planning = None;
        let Some(planned) = planned else { return false };
        self.planned = Some(planned);
        // The cards are drawn again for a new game, so the game stays unless the added robots or weapons have changed.
        let added = self.plan().map(|plan| (plan.mission.vham.clone(), plan.game.tables.weapon_names.clone()));
        if let Some(added) = added.filter(|added| *added != self.added) {
            self.added = added;
            self.show_level(self.level.clone());
        }
        self.plan_count += 1;
        self.replaced = self.open.places(self.plan());
        // Only a finished plan knows the images and buffers that the sources name.
        self.watch(waker);
        true
    }

    fn watch(&mut self, waker: &Waker) {
        let side_files = self.plan().map(|plan| plan.side_files.clone()).unwrap_or_default();
        let files = [self.open.recipe.sources(), side_files, self.open.recipe.mission_files()].concat();
        if self.watching.as_ref().is_some_and(|(_, watched)| *watched == files) {
            return;
        }
        let was_saved = self.was_saved.clone();
        let waker = waker.clone();
        let on_save = move || {
            was_saved.store(true, Ordering::Relaxed);
            waker();
        };
        // If the files cannot be watched, the next change or build still reads them again.
        self.watching = Watcher::new(&files, on_save).ok().map(|watcher| (watcher, files));
    }
}
