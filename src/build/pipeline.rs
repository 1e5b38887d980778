//! What the stages of a build need to know besides the robot.

use crate::check;
use crate::game::{Edition, FixedRun, Game};
use crate::model::{Replaced, Robot};
use crate::report::Progress;

/// The game and the output that a robot is built for.
#[derive(Clone, Copy)]
pub struct Pipeline<'a> {
    /// The game whose bitmaps and robots the settings refer to.
    pub game: &'a Game,
    /// What the robot is written into.
    pub output: Output<'a>,
    /// The rules that the robot is held to, and the cache.
    pub check: &'a check::Options,
    /// Where the stages report how far they are.
    pub progress: &'a Progress,
}

/// The kinds of file that a robot can be built for.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// A project, a `.glb` or the editor, which keep the robot's size and its images as they are.
    Editable,
    /// A POL, which has no images, and shows a run of the game's texture list.
    Pol,
    /// A POF, which has no images, and which the game loads only up to a certain size.
    Pof,
    /// A level's HXM and POG, or a V-HAM.
    Level(Slot<'a>),
}

/// What a level offers a model.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// The stock robot or other model that it replaces, and that model's number. None if it replaces nothing.
    pub replaces: Option<(Replaced, usize)>,
    /// How many own images it may have.
    pub bitmaps: usize,
    /// Says whether the level has slots for a robot's joints. None for a model that is never posed.
    pub has_joint_slots: Option<&'a (dyn Fn(&Robot) -> bool + Sync)>,
    /// Who reads the level's files.
    pub destination: Destination,
}

/// Who reads the files that a robot goes into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    /// A loose HXM or V-HAM, which its author may put into a mission. It must be safe in level editors too.
    #[default]
    LooseFile,
    /// The HOG that an author goes on editing. It must be safe in level editors, and is not what players get.
    AuthorsMission,
    /// Only the game, so its whole budget may be spent.
    Players,
}

impl Output<'_> {
    /// A level with room for any number of images, to preview how a robot's paint will look in the game.
    pub const ANY_LEVEL: Self = Self::Level(Slot {
        replaces: None,
        bitmaps: usize::MAX,
        has_joint_slots: None,
        destination: Destination::Players,
    });
}

impl<'a> Pipeline<'a> {
    pub(super) fn slot(&self) -> Option<Slot<'a>> {
        if let Output::Level(slot) = self.output { Some(slot) } else { None }
    }

    /// Whether a level editor may read the model. None reads Descent 1's custom files.
    pub(super) fn reaches_level_editors(&self) -> bool {
        self.slot().is_some_and(|slot| slot.destination != Destination::Players)
            && self.game.edition != Edition::Descent1
    }

    /// The entries of the texture list that the robot must keep to, if it is not free to take any.
    pub(super) fn fixed_run(&self) -> Option<FixedRun> {
        let (_, model) = self.slot()?.replaces?;
        self.game.fixed_run(model)
    }

    /// Only a POF has a limit on its size. The editor may ask for that limit too, to show what a POF would hold.
    pub(super) fn check_options(&self) -> check::Options {
        let pof = match self.output {
            Output::Editable => self.check.pof,
            Output::Pof => true,
            Output::Pol | Output::Level(_) => false,
        };
        check::Options { pof, ..self.check.clone() }
    }
}
