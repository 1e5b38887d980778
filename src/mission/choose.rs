//! Chooses what each robot replaces.

use std::collections::BTreeSet;

use super::level::Level;
use crate::game::{Game, StockModel};
use crate::model::{Replaced, Robot};
use crate::report::{Advice, Unusable};

/// What a robot replaces.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ChosenSlot {
    /// The robot with this number.
    Robot(usize),
    /// A model that is no robot.
    Other(StockModel),
}

impl ChosenSlot {
    /// The slot of `robot` in a game, if the game has that slot and the robot's lenders.
    pub fn named(game: &Game, replaced: Replaced, robot: &Robot) -> Result<Self, Unusable> {
        game.takes_robots()?;
        robot.settings.lenders().iter().try_for_each(|&lender| game.radius_of(lender).map(drop))?;
        match game.resolve(replaced) {
            Replaced::Robot(number) => game.radius_of(number).map(|_| Self::Robot(number)),
            other => game.stock_model(other).map(Self::Other),
        }
    }

    /// The slot that the robot's settings name, or else the most suitable one that is not `taken`.
    pub fn named_or_default(level: &Level, robot: &Robot, taken: &BTreeSet<usize>) -> Result<Self, Unusable> {
        level.game.takes_robots()?;
        let replaced = robot.settings.slot.or_else(|| level.default_slot(robot, taken).map(Replaced::Robot));
        let none_free = || Advice::Replace.because("no robot that nobody has changed has room for this one");
        Self::named(&level.game, replaced.ok_or_else(none_free)?, robot)
    }

    pub fn replaced(&self) -> Replaced {
        match self {
            Self::Robot(number) => Replaced::Robot(*number),
            Self::Other(stock) => stock.replaced,
        }
    }

    /// Whether two robots in these slots would overwrite each other.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Other(own), Self::Other(other)) => own.slots().any(|slot| other.slots().any(|it| it == slot)),
            _ => self == other,
        }
    }
}
