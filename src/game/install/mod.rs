//! Puts a robot into the game: in place of another through an HXM, or as a new one through a V-HAM.

mod add;
mod changes;
mod custom_files;
mod entries;
mod joints;
mod other;
mod records;
mod remove;
mod replace;
mod slots;
mod textures;

use std::collections::BTreeSet;

use serde::Serialize;

pub use self::add::Addition;
pub use self::changes::with_edits;
pub use self::custom_files::CustomFiles;
pub use self::entries::Entries;
pub(super) use self::joints::JointPlan;
pub use self::other::Piece;
use self::records::fill_record;
use super::{Edition, Game, Tables, problems};
use crate::format::{Generation, ModelEntry, model_data, pig};
use crate::model::{Paint, Robot, StoredModel, limits};
use crate::report::{Advice, Problem, Remedy, Unusable, listed};

/// A [`Destination`](crate::model::Destination) whose robot has been settled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The robot to replace.
    pub robot: usize,
    /// Robots that may lose their joints or bitmaps to it, or change with it if they share its model.
    pub lenders: Vec<usize>,
    /// Whether to dither own images.
    pub dither: bool,
}

/// How much more a robot could take where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Room {
    /// Joint slots.
    pub joints: usize,
    /// Bitmap numbers for own images.
    pub bitmaps: usize,
}

/// Gives a robot that has no guns one on its body, at the very front.
pub fn arm(robot: &mut Robot) {
    if robot.guns.is_empty() {
        robot.guns.extend(crate::import::front_gun(robot));
    }
}

/// How many of the game's joint slots a robot's poses take.
pub fn joint_slots_of(robot: &Robot) -> usize {
    JointPlan::of_robot(robot).size()
}

/// Each slot at which `length` free ones in a row start.
fn runs(free: &BTreeSet<usize>, length: usize) -> impl DoubleEndedIterator<Item = usize> + '_ {
    free.iter().copied().filter(move |&first| (first..first + length).all(|slot| free.contains(&slot)))
}

impl Game {
    /// Fails unless this is a game whose missions can have robots of their own.
    pub fn takes_robots(&self) -> Result<(), Unusable> {
        let wrong = || Advice::GameFolder.because(format!("this needs the game's data, and found {}", self.edition));
        (self.edition != Edition::None).then_some(()).ok_or_else(wrong)
    }

    /// Fails unless this is the game that a file or a mission is for.
    pub fn is_for(&self, generation: Generation) -> Result<(), Unusable> {
        let reason = format!("this needs the data of Descent {}, and found {}", generation.number(), self.edition);
        let is_right = self.edition != Edition::None && self.edition.generation() == generation;
        is_right.then_some(()).ok_or_else(|| Advice::GameFolder.because(reason))
    }

    /// A model as this game's custom files hold it.
    fn entry_of(&self, model: &StoredModel) -> ModelEntry {
        let entry = ModelEntry::new(model);
        let palette = self.art.palette().filter(|_| self.edition == Edition::Descent1);
        palette.into_iter().fold(entry, pig::with_indexed_colours)
    }

    /// The collision radius that a robot keeps whatever replaces it, or why there is no such robot.
    pub fn radius_of(&self, robot: usize) -> Result<f64, Unusable> {
        self.takes_robots()?;
        let missing = || {
            let numbers: Vec<usize> = self.robots().iter().map(|info| info.robot).collect();
            let run = |run: &[usize]| match run {
                [first, _, .., last] => vec![format!("{first} to {last}")],
                few => few.iter().map(usize::to_string).collect(),
            };
            let numbers = listed(numbers.chunk_by(|a, b| a + 1 == *b).flat_map(run));
            format!("{} has no robot {robot}; its robots are {numbers}", self.edition).into()
        };
        self.tables.robot(robot).map(|(_, slot)| self.tables.models[&slot].radius()).ok_or_else(missing)
    }
}

/// Says so if a robot has poses and no gun. Writing it into a mission says more, but by then the posing is done.
pub fn unplayed_poses(robot: &Robot) -> Option<Problem> {
    let message = "The robot has no guns, so the game will never play its poses.";
    (robot.guns.is_empty() && robot.skeleton().is_animated())
        .then(|| problems::NO_GUNS.problem(message).mended_by(Remedy::AddGun))
}

/// DOS keeps one table of flat colours for all models, and never checks it.
fn colour_overflow(game: &Game, tables: &Tables) -> Option<Problem> {
    let found = flat_colours(game, tables)?;
    let limit = limits::COLOUR_TABLE;
    let message = format!("All models together now have {found} flat colours. DOS holds {limit}, and may crash.");
    (found > limit).then(|| problems::COLOUR_TABLE.problem(message))
}

/// How many places of that table all models take. Descent 1 has no such table.
fn flat_colours(game: &Game, tables: &Tables) -> Option<usize> {
    let programs = tables.models.values().filter_map(|model| model_data::decode(&model.to_model(0)).ok());
    let paints = programs.flat_map(|(program, _)| program.polygons).map(|polygon| polygon.paint);
    let colours = paints.filter_map(|paint| if let Paint::Colour(rgb) = paint { Some(rgb) } else { None });
    (game.edition != Edition::Descent1).then(|| colours.collect::<BTreeSet<_>>().len())
}

impl Game {
    /// How many more flat colours a level with these files has room for, if there is a limit.
    pub fn colours_left(&self, files: &CustomFiles) -> Option<usize> {
        flat_colours(self, &self.level_tables(files).now).map(|taken| limits::COLOUR_TABLE.saturating_sub(taken))
    }
}
