//! A one-room mission with one robot in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::own_room::{level_name, room};
use super::record;
use crate::files::export::{ExportError, ExportOptions, Exported, Job, Level, Stage, replace_all};
use crate::files::write::{Transaction, until_settled};
use crate::format::disk::{self, FileError};
use crate::format::hog::Hog;
use crate::format::level;
use crate::game::{CustomFiles, Game, Mission, problems};
use crate::model::{Replaced, Robot, limits};
use crate::report::{Problem, Progress};

/// Within [`MAX_STEM`](crate::format::hog::MAX_STEM).
pub(super) const NAME: &str = "matcen";
const TITLE: &str = "Matcen test";

/// What to tell the user once the game is starting: no flag takes it to a level.
pub const START_KEYS: &str = "In the game, press Return past the title screens, and type a pilot's name if it asks. \
    Then press Return three times: New game, the mission \"Matcen test\", the difficulty.";

/// A mission of one room.
#[derive(Clone, Debug)]
pub struct TestMission {
    pub(super) description: Vec<u8>,
    pub(super) mission: Mission,
    game: Game,
}

impl TestMission {
    /// The mission, with `robot` where it would go in any other. A dense robot is fitted unasked. Nothing else is in the
    /// room, so if the robot lacks joints or bitmaps there, all other robots lend theirs.
    pub fn new(robot: &Robot, options: &ExportOptions, progress: &Progress) -> Result<(Self, Exported), ExportError> {
        let game = &*options.game;
        let mut job = Job::new(robot.clone(), options.clone());
        job.options.fit = options.fit.or((robot.points().count() > limits::POINTS).then_some(limits::POINTS));
        let mut levels = [Level { game: game.clone(), files: CustomFiles::default() }];
        let mut attempt =
            |job: &Job| replace_all(std::slice::from_ref(job), &mut levels, &Stage::default(), progress).remove(0);
        let lacks_room = |problem: &Problem| [problems::NO_ROOM, problems::SHARED_MODEL].contains(&problem.kind);
        let out = match attempt(&job) {
            Err(ExportError::Refused(problems)) if problems.iter().any(lacks_room) => attempt(&with_all_lenders(job)),
            Err(ExportError::Choice(_)) if options.destination.replaced.is_none() => attempt(&with_all_lenders(job)),
            result => result,
        };
        let mut out = out?;
        out.problems.retain(|problem| problem.kind != problems::BORROWED);
        let generation = game.edition.generation();
        let mut mission = Mission { generation, ..Mission::default() };
        let level = level_name(generation);
        mission.hog.set(level, room([&out], game));
        record::store(&mut mission, [(level, &levels[0].files)], Vec::new())?;
        Ok((Self { description: level::mission_file(TITLE, level), mission, game: game.clone() }, out))
    }

    /// Writes its MN2 and HOG into a folder, which is made if need be, and returns their paths. It replaces only a test
    /// mission that nobody has edited.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        let [hog, description] = ["hog", self.mission.generation.description()]
            .map(|end| disk::in_any_case(&folder.join(NAME).with_extension(end)));
        std::fs::create_dir_all(folder).map_err(|error| FileError::new(folder, error))?;
        let written = until_settled(|transaction| {
            let is_other = transaction.read(&description)?.map_or(hog.exists(), |old| old != self.description);
            if is_other || !self.may_replace(&hog, transaction)? {
                let reason =
                    "a mission of this name is here already, and Matcen did not make all of it; choose another folder";
                return Err(FileError::new(&hog, reason));
            }
            transaction.write(hog.clone(), self.mission.hog.write());
            transaction.write(description.clone(), self.description.clone());
            Ok(())
        });
        Ok(written?.1)
    }

    fn may_replace(&self, path: &Path, transaction: &mut Transaction) -> Result<bool, FileError> {
        let Some(bytes) = transaction.read(path)? else { return Ok(true) };
        let Ok(hog) = Hog::read(&bytes) else { return Ok(false) };
        let generation = self.mission.generation;
        let level = level_name(self.mission.generation);
        let mut old = Mission { path: path.into(), hog, generation, ..Mission::default() };
        // Without a record there is no telling who wrote the HXM and the POG, so those are kept in a backup.
        if record::take_back(&mut old, &self.game)?.is_none() {
            CustomFiles::names(generation, level).iter().for_each(|name| old.hog.remove(name));
            transaction.copy(path, path.with_added_extension("bak"));
        }
        Ok(old.hog.files().len() == 1 && old.hog.get(level).is_some_and(level::is_untouched_room))
    }
}

fn with_all_lenders(mut job: Job) -> Job {
    let game = &job.options.game;
    let to = &mut job.options.destination;
    let robots = game.robots();
    let unarmed = Robot { guns: Vec::new(), ..job.robot.clone() };
    let usual = game.default_slot(&unarmed, &BTreeSet::new()).unwrap_or(0);
    to.replaced = to.replaced.or(Some(Replaced::Robot(usual)));
    to.lenders = robots.iter().filter(|info| info.radius.is_some()).map(|info| info.robot).collect();
    job
}
