//! The robots on their way into levels, and those levels.

use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use crate::game::{CustomFiles, Game};
use crate::model::{Replaced, Robot};
use crate::report::Problem;

/// A level that gets the robots.
#[derive(Clone)]
pub(in crate::files) struct Level {
    /// The game before the level's own files.
    pub game: Game,
    pub files: CustomFiles,
}

/// A robot on its way in.
#[derive(Clone)]
pub(in crate::files) struct Job {
    pub robot: Robot,
    pub options: ExportOptions,
    /// Whether nobody has said if it must be spawnable.
    pub may_be_made_spawnable: bool,
}

impl Job {
    pub fn new(robot: Robot, options: ExportOptions) -> Self {
        Self { robot, options, may_be_made_spawnable: true }
    }
}

impl Level {
    /// Whether a robot would go into both in just the same way. In a long mission most levels are alike.
    fn is_like(&self, other: &Self) -> bool {
        self.game.art.palette() == other.game.art.palette()
            && self.game.art.palette_name() == other.game.art.palette_name()
            && self.files == other.files
    }
}

/// The first of each kind of level.
pub(in crate::files) fn distinct(levels: &[Level]) -> impl Iterator<Item = &Level> {
    let is_first = |&(place, level): &(usize, &Level)| !levels[..place].iter().any(|earlier| earlier.is_like(level));
    levels.iter().enumerate().filter(is_first).map(|(_, level)| level)
}

impl Exported {
    /// Changes every level's files, or on an error none.
    pub(super) fn install(
        &mut self,
        levels: &mut [Level],
        change: impl Fn(&Level) -> Result<(CustomFiles, Vec<Problem>), Box<Problem>>,
    ) -> Result<(), ExportError> {
        let changed = distinct(levels).map(|level| Ok((level.clone(), change(level)?)));
        let changed = changed.collect::<Result<Vec<_>, Box<Problem>>>().map_err(|error| self.refused(*error))?;
        for level in levels {
            let Some((_, (files, problems))) = changed.iter().find(|(before, _)| before.is_like(level)) else {
                continue;
            };
            level.files = files.clone();
            // A mission has many levels, with the same things to say about each.
            let fresh = Vec::from_iter(problems.iter().filter(|problem| !self.problems.contains(problem)).cloned());
            self.problems.extend(fresh);
        }
        Ok(())
    }

    /// Notes where the model in `slot` went.
    pub(super) fn placed(mut self, replaced: Replaced, slot: usize, level: &Level) -> Self {
        self.robot.first_texture = level.files.hxm.models.get(slot).map_or(0, |model| model.texture_run().start as u16);
        Self { number: replaced.robot(), replaced: Some(replaced), ..self }
    }
}
