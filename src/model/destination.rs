//! Where a robot goes in the game, and how.

use serde::{Deserialize, Deserializer, Serialize};

/// The thing of the game that a model takes the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Replaced {
    /// The robot of this number.
    Robot(usize),
}

impl Replaced {
    /// Its number, if it is a robot.
    pub fn robot(self) -> Option<usize> {
        match self {
            Self::Robot(number) => Some(number),
        }
    }
}

/// Options, recipes and projects all go through this.
impl std::str::FromStr for Replaced {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse().or_else(|_| super::names::ROBOTS.find(text)).map(Self::Robot)
    }
}

impl<'de> Deserialize<'de> for Replaced {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "wanted a robot's number or name")]
        enum Written {
            Number(i64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string(),
            Written::Text(text) => text,
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}

impl std::fmt::Display for Replaced {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Robot(number) => write!(f, "robot {number}"),
        }
    }
}

/// The choices that put a robot into the game. The commands, a recipe, a project and the window all fill this in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Destination {
    /// What it replaces. With none, a mission or a test room gives it a robot that nobody has changed.
    pub replaced: Option<Replaced>,
    /// For a robot that a V-HAM adds, the robot whose sounds and other fields it starts from.
    pub based_on: Option<usize>,
    /// Robots that may lose their joints or bitmaps to it, or change with it if they share its model.
    pub lenders: Vec<usize>,
    /// Keep its own size, instead of scaling it to the collision radius of what it replaces.
    pub keep_size: bool,
    /// Dither its own images as they are brought to the palette.
    pub dither: bool,
}

impl Destination {
    /// In place of a robot, with the usual choices.
    pub fn robot(number: usize) -> Self {
        Self { replaced: Some(Replaced::Robot(number)), ..Self::default() }
    }
}
