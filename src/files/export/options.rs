//! The choices that an export follows, and where they come from.

use std::path::PathBuf;
use std::sync::Arc;

use crate::check;
use crate::files::{Cache, Opened};
use crate::format::project::{Choices, Workspace};
use crate::game::{self, Game, RunFreedom};
use crate::import;
use crate::model::{Destination, Engine, Replaced, Robot, Stats};

/// How to export.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// How to compile.
    pub check: check::Options,
    /// Simplify to at most this many points, and until the engine's limits hold.
    pub fit: Option<usize>,
    /// The game that textures and slots refer to. For an HXM or V-HAM it must not have that file over it.
    pub game: Arc<Game>,
    /// Where the robot goes in the game.
    pub destination: Destination,
    /// The robot's [identity](Opened::identity), by which an HXM or V-HAM knows it again.
    pub identity: Option<PathBuf>,
    /// Whether an HX1 gets the longer model records. Unless that is said, it keeps the form that it has.
    pub long_records: Option<bool>,
    /// For a reactor, what remains of it. Without one, a wreck is made from the reactor.
    pub wreck: Option<Arc<Robot>>,
    /// What a project remembers for the editor.
    pub workspace: Workspace,
    /// Where fits and compiles are kept for later.
    pub cache: Cache,
}

impl ExportOptions {
    /// The options that follow these choices.
    pub fn new(Choices { destination, trim, workspace }: Choices, game: Arc<Game>, identity: Option<PathBuf>) -> Self {
        let check = check::Options { trim, ..Default::default() };
        Self { check, game, destination, identity, workspace, ..Self::default() }
    }

    /// The choices that a project of the robot remembers.
    pub fn choices(&self) -> Choices {
        Choices { destination: self.destination.clone(), trim: self.check.trim, workspace: self.workspace.clone() }
    }

    /// Gives a robot the run of the texture list that a POL of it gets.
    pub fn choose_run(&self, robot: &mut Robot) {
        if !robot.pinned_run {
            let is_numbered = robot.used_materials().filter_map(|(_, m)| m.texture()).all(|t| t.entry.is_some());
            let keeps_data = is_numbered && !self.check.recompile && import::is_unedited(robot);
            self.game.choose_run(robot, if keeps_data { RunFreedom::Slide } else { RunFreedom::Any });
        }
    }
}

/// What a command or a recipe says about a robot. Whatever it leaves open stays as the robot's project has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// See [`Destination::replaced`].
    pub replaced: Option<Replaced>,
    /// See [`Destination::based_on`].
    pub based_on: Option<usize>,
    /// See [`Destination::lenders`].
    pub lenders: Option<Vec<usize>>,
    /// Whether a size was given, which is then kept.
    pub has_size: bool,
    /// See [`Destination::dither`].
    pub dither: Option<bool>,
    /// See [`check::Options::trim`].
    pub trim: Option<bool>,
    /// See [`ExportOptions::fit`].
    pub fit: Option<usize>,
    /// See [`Robot::spawnable`].
    pub spawnable: Option<bool>,
    /// See [`Robot::engine`].
    pub engine: Option<Engine>,
    /// See [`Robot::flat_colours`].
    pub flat_colours: Option<bool>,
    /// Turn flat colours into a texture at once, whatever the format.
    pub lit_colours: bool,
    /// Give a robot without guns one at its front.
    pub add_gun: bool,
    /// Statistics to set.
    pub stats: Stats,
}

impl Overrides {
    /// Changes the robot and its choices, and returns the options to export it into `game` with.
    pub fn apply(&self, opened: &mut Opened, game: Arc<Game>) -> ExportOptions {
        let robot = &mut opened.robot;
        let choices = &mut opened.choices;
        robot.stats = self.stats.or(&robot.stats);
        robot.spawnable = self.spawnable.unwrap_or(robot.spawnable);
        robot.engine = self.engine.unwrap_or(robot.engine);
        robot.flat_colours = self.flat_colours.unwrap_or(robot.flat_colours);
        if self.lit_colours {
            game::light_flat_colours(robot);
        }
        if self.add_gun {
            game::arm(robot);
        }
        let saved = &choices.destination;
        choices.destination = Destination {
            replaced: self.replaced.or(saved.replaced),
            based_on: self.based_on.or(saved.based_on),
            lenders: self.lenders.as_ref().unwrap_or(&saved.lenders).clone(),
            keep_size: self.has_size || saved.keep_size,
            dither: self.dither.unwrap_or(saved.dither),
        };
        choices.trim = self.trim.unwrap_or(choices.trim);
        ExportOptions { fit: self.fit, ..ExportOptions::new(choices.clone(), game, opened.identity.clone()) }
    }
}
