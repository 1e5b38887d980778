//! Where the open robot goes in the game, and playing it there.

use std::path::Path;
use std::sync::Arc;

use super::state::{Session, Suggestion};
use crate::build::BuildError;
use crate::files::{ExportOptions, FileError, Format};
use crate::game::{Game, Role, StockModel};
use crate::mission::{Installed, Occupancy, Rebirth, TestMission};
use crate::model::{Gun, Replaced, Robot};
use crate::report::Progress;

/// A room with the robot in it, ready to be played.
pub struct TestRoom {
    /// What became of the robot.
    pub installed: Installed,
    mission: TestMission,
    game: Arc<Game>,
}

impl TestRoom {
    /// Runs the game on the room, and waits for it to end.
    pub fn play(&self, rebirth: &Rebirth) -> Result<(), FileError> {
        rebirth.play(&self.mission, &self.game)
    }
}

impl Session {
    /// Takes `path` as the file that the robot is written into, if it is an HXM or a V-HAM.
    pub fn aim_at(&mut self, path: &Path) -> bool {
        let Ok(format @ (Format::Hxm | Format::VHam)) = Format::of(path) else { return false };
        self.is_added = format == Format::VHam;
        self.output = Some(path.into());
        true
    }

    /// What the chosen HXM holds already.
    pub fn occupancy(&self) -> Occupancy {
        let game = &self.games.stock;
        let path = self.output.as_ref().filter(|_| !self.is_added);
        let read = path.and_then(|path| Occupancy::read(path, self.file.identity.as_deref(), game.clone()).ok());
        read.unwrap_or_else(|| Occupancy::empty(game.clone()))
    }

    fn chosen(&self) -> Option<Replaced> {
        let chosen = self.cast_member.or(self.state().robot.settings.slot)?;
        self.games.stock.model_slot(chosen).is_ok().then(|| self.games.stock.resolve(chosen))
    }

    /// What the robot replaces, which need not be a robot.
    pub fn replaced(&self) -> Option<Replaced> {
        self.chosen().filter(|_| !self.is_added).or_else(|| self.slot().map(Replaced::Robot))
    }

    /// The game's guns, if the robot replaces a reactor. They are where they will be before it is scaled to fit.
    pub fn reactor_guns(&self, robot: &Robot) -> Vec<Gun> {
        let stock = self
            .chosen()
            .filter(|it| matches!(it, Replaced::Reactor(_)))
            .and_then(|it| self.games.stock.stock_model(it).ok());
        let Some(StockModel { role: Role::Reactor { guns, .. }, radius, .. }) = stock else { return Vec::new() };
        let scale = if robot.settings.keep_size || robot.radius() == 0.0 { 1.0 } else { robot.radius() / radius };
        guns.into_iter().map(|gun| Gun { position: gun.position * scale, ..gun }).collect()
    }

    /// The robot to replace or to start from: the chosen one, or else the one that a build would choose.
    pub fn slot(&self) -> Option<usize> {
        let game = self.games.stock.clone();
        let revision = self.editor.document.committed_revision();
        let chosen = self.chosen().and_then(Replaced::robot);
        let is_current =
            |it: &Suggestion| it.revision == revision && Arc::ptr_eq(&it.game, &game) && it.output == self.output;
        let mut suggested = self.suggested.borrow_mut();
        if chosen.is_none() && !suggested.as_ref().is_some_and(is_current) {
            let slot = self.occupancy().default_slot(&self.state().robot);
            *suggested = Some(Suggestion { slot, revision, game, output: self.output.clone() });
        }
        chosen.or(suggested.as_ref().and_then(|it| it.slot))
    }

    /// The slot, if writing the chosen HXM would displace another custom robot from it.
    pub fn displaced_robot(&self) -> Option<usize> {
        self.replaced()?.robot().filter(|slot| self.occupancy().others.contains(slot))
    }

    /// The robot, with the slot that it takes in a test room or in the chosen HXM.
    fn robot_in_slot(&self) -> Robot {
        let mut robot = self.state().robot.clone();
        robot.settings.slot = self.replaced();
        robot
    }

    /// The robot and the options with which it is written into the chosen HXM or V-HAM.
    pub fn export_into_game(&self) -> (Robot, ExportOptions) {
        let mut robot = self.robot_in_slot();
        // A V-HAM knows a robot again by its file, which a new robot does not have.
        if let Some((_, number)) =
            self.added.as_ref().filter(|added| Some(&added.0) == self.output.as_ref() && added.0.exists())
        {
            let settings = &mut robot.settings;
            settings.based_on = settings.based_on.or(settings.slot.and_then(Replaced::robot));
            settings.slot = Some(Replaced::Robot(*number));
        }
        (robot, ExportOptions { game: self.games.for_mission(), ..self.export_options() })
    }

    /// The work of making a test room with the robot in it.
    pub fn making_room(&self) -> impl FnOnce(&Progress) -> Result<TestRoom, BuildError> + Send + use<> {
        let robot = self.robot_in_slot();
        let game = self.games.for_mission();
        let check = self.checks.clone();
        move |progress| {
            let (mission, installed) = TestMission::new(&robot, &game, &check, progress)?;
            Ok(TestRoom { installed, mission, game })
        }
    }
}
