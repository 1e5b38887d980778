//! A one-room mission with one robot in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{self, BuildError, Destination, Output, Pipeline};
use crate::check;
use crate::format::disk::{self, FileError};
use crate::format::hog::Hog;
use crate::format::record::Record;
use crate::format::{level, mission_file};
use crate::game::{CustomFiles, Game, Mission};
use crate::mission::additions::Additions;
use crate::mission::choose::ChosenSlot;
use crate::mission::hog::{record_in, store_levels, take_back_build, weapon_model};
use crate::mission::install::{Installed, Installer};
use crate::mission::level::Level;
use crate::mission::problems;
use crate::mission::room::{level_name, room};
use crate::model::{Fit, Replaced, Robot, limits};
use crate::report::{Problem, Progress, Unusable};
use crate::storage::{Transaction, write_together};

/// The name of the mission's files, which is short enough for DOS.
pub(super) const NAME: &str = "matcen";
const TITLE: &str = "Matcen test";

/// What to tell the user once the game is starting: no flag takes it to a level.
pub const START_KEYS: &str = "In the game, press Return past the title screens, and type a pilot's name if it asks. \
    Then press Return three times: New game, the mission \"Matcen test\", the difficulty.";

/// A mission of one room.
#[derive(Clone, Debug)]
pub struct TestMission {
    pub(super) mission: Mission,
    game: Arc<Game>,
}

impl TestMission {
    /// The mission, with `robot` where it would go in any other. A dense robot is fitted unasked. Nothing else is in the
    /// room, so if the robot lacks joints or bitmaps there, all other robots lend theirs.
    pub fn new(
        robot: &Robot,
        game: &Arc<Game>,
        check: &check::Options,
        progress: &Progress,
    ) -> Result<(Self, Installed), BuildError> {
        let mut robot = Pipeline { game, output: Output::Editable, check, progress }.as_modelled(robot)?;
        if robot.points().count() > limits::POINTS {
            robot.settings.fit.get_or_insert(Fit::ToLimits);
        }
        let generation = game.edition.generation();
        let name = level_name(generation);
        let mut mission = Mission { path: format!("{NAME}.hog").into(), generation, ..Mission::default() };
        mission.set_description(level::mission_file(TITLE, name));
        let mut additions = Additions::new(&mission, game);
        let mut weapon_models = Vec::new();
        for weapon in &robot.weapons {
            let number = additions.add_weapon(&weapon.design, weapon.model.is_some());
            weapon_models.extend(weapon_model(weapon, number.map_err(|fault| Unusable::from(fault.reason))?));
        }
        let mut level = Level::new(additions.game().into(), CustomFiles::default());
        level.destination = Destination::Players;
        level.spawned_robots = Some(BTreeSet::new());
        let borrowing = with_all_lenders(&robot, &level);
        let mut install = |robot: &Robot| {
            let slot = ChosenSlot::named_or_default(&level, robot, &BTreeSet::new())?;
            Installer { level: &mut level, check, progress }.install_one(robot, &slot)
        };
        let lacks_room = |problem: &Problem| [problems::NO_ROOM, problems::SHARED_MODEL].contains(&problem.kind);
        let mut installed = match install(&robot) {
            Err(BuildError::Refused(problems)) if problems.iter().any(lacks_room) => install(&borrowing),
            Err(BuildError::Choice(_)) if robot.settings.slot.is_none() => install(&borrowing),
            result => result,
        }?;
        weapon_models.iter().try_for_each(|model| install(model).map(drop))?;
        installed.compiled.problems.retain(|problem| problem.kind != build::problems::BORROWED);
        mission.hog.set(name, room([(installed.replaced, Some(&installed.compiled.robot))], game));
        additions.copy_from([&level].into_iter());
        let mut record = Record::default();
        record.vham = additions.store(&mut mission)?;
        if record.vham.is_some() {
            level.restore_models_freed_by_vham();
        }
        store_levels(&mut mission, [(name, level.files())], record)?;
        Ok((Self { mission, game: game.clone() }, installed))
    }

    /// Writes its MN2 and HOG into a folder, which is made if need be, and returns their paths. It replaces only a test
    /// mission that nobody has edited.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        let [hog, description] = ["hog", self.mission.generation.description()]
            .map(|end| disk::in_any_case(&folder.join(NAME).with_extension(end)));
        std::fs::create_dir_all(folder).map_err(|error| FileError::new(folder, error))?;
        let own_description = self.mission.description_bytes.clone().unwrap_or_default();
        // A robot with a weapon of its own gives the description another first key.
        let plain_key = |bytes: &[u8]| mission_file::without_vham_key(bytes).unwrap_or_else(|| bytes.into());
        let written = write_together(|transaction| {
            let is_other = transaction
                .read(&description)?
                .map_or(hog.exists(), |old| plain_key(&old) != plain_key(&own_description));
            if is_other || !self.may_replace(&hog, transaction)? {
                let reason =
                    "a mission of this name is here already, and Matcen did not make all of it; choose another folder";
                return Err(FileError::new(&hog, reason));
            }
            transaction.write(hog.clone(), self.mission.hog.write());
            transaction.write(description.clone(), own_description.clone());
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
        if let Some(record) = record_in(&old)? {
            take_back_build(&mut old, &self.game, &record)?;
        } else {
            CustomFiles::names(generation, level).iter().for_each(|name| old.hog.remove(name));
            transaction.copy(path, path.with_added_extension("bak"));
        }
        Ok(old.hog.files().len() == 1 && old.hog.get(level).is_some_and(level::is_untouched_room))
    }
}

/// The robot with a slot, and with every robot of the game as its lender.
fn with_all_lenders(robot: &Robot, level: &Level) -> Robot {
    // Every slot has room for a robot without guns, whose poses need no joints.
    let unarmed = Robot { guns: Vec::new(), ..robot.clone() };
    let most_suitable = level.default_slot(&unarmed, &BTreeSet::new()).unwrap_or(0);
    let lenders = level.game.robots().into_iter().filter(|info| info.radius.is_some());
    let mut robot = robot.clone();
    robot.settings.slot.get_or_insert(Replaced::Robot(most_suitable));
    robot.settings.borrow = Some(lenders.map(|info| info.robot).collect());
    robot
}
