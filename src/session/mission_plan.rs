//! An open mission together with its plan: what a build of the recipe would give, worked out in the background.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::file_name::name_of;
use super::mission::{OpenMission, OpenedEntry};
use crate::build::BuildError;
use crate::edit::{Job, Poll, Waker};
use crate::files::FileError;
use crate::game::{Cast, Entrances, Game};
use crate::mission::{Installed, MissionBuild};
use crate::model::Replaced;
use crate::report::plain;
use crate::storage::{Cache, Watcher};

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
    /// The game as that level has it without the recipe.
    pub level_game: Arc<Game>,
    /// How many plans have been finished, which tells a new one from the last.
    pub(crate) plan_count: u64,
    /// How the member in the editor was opened.
    pub(super) opened_entry: OpenedEntry,
    planning: Option<Job<Result<MissionBuild, BuildError>>>,
    /// Whether a new plan is needed, and none has been started for that.
    is_stale: bool,
    /// The watcher, and the files that it watches.
    watching: Option<(Watcher, Vec<PathBuf>)>,
    /// The watcher sets this when the recipe, the HOG or a source has been saved.
    was_saved: Arc<AtomicBool>,
}

fn game_in_level(open: &OpenMission, level: Option<&String>) -> Arc<Game> {
    let MissionBuild { mission, cast, .. } = &open.authors;
    let level = level.cloned().or(mission.levels().into_iter().next()).unwrap_or_default();
    mission.game_in(&level, &open.game).unwrap_or_else(|_| Game::clone(&open.game)).with_cast(cast).into()
}

impl MissionPlan {
    pub(super) fn new(open: OpenMission) -> Self {
        Self {
            planned: None,
            replaced: open.places(None),
            level: None,
            level_game: game_in_level(&open, None),
            plan_count: 0,
            opened_entry: OpenedEntry::default(),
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

    /// The index of the recipe's entry that replaces a member of the cast.
    pub fn entry_for(&self, member: Replaced) -> Option<usize> {
        self.replaced.iter().position(|replaced| *replaced == Some(member))
    }

    /// What has become of an entry, as far as that is known.
    pub fn result(&self, entry: usize) -> Option<&Result<Installed, BuildError>> {
        let built = self.plan()?.entries.get(entry)?;
        (self.open.recipe.robots.get(entry)?.source() == built.source).then_some(&built.result)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_stale || self.planning.is_some()
    }

    pub(super) fn show_level(&mut self, level: Option<String>) {
        self.level_game = game_in_level(&self.open, level.as_ref());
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
    pub(super) fn update(&mut self, cache: &Cache, waker: &Waker) -> bool {
        if std::mem::take(&mut self.is_stale) {
            self.watching = None;
            self.watch(waker);
            self.planning = Some(Job::start(waker, self.open.building(false, cache)));
        }
        let planned = match self.planning.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => return true,
            Poll::Done(planned) => Some(planned),
            Poll::Failed => None,
        };
        self.planning = None;
        let Some(planned) = planned else { return false };
        self.planned = Some(planned);
        self.plan_count += 1;
        self.replaced = self.open.places(self.plan());
        // Only a finished plan knows the images and buffers that the sources name.
        self.watch(waker);
        true
    }

    fn watch(&mut self, waker: &Waker) {
        let side_files = self.plan().map(|plan| plan.side_files.clone()).unwrap_or_default();
        let files = [self.open.recipe.sources(), side_files, Vec::from_iter(self.open.recipe.mission.clone())].concat();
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
