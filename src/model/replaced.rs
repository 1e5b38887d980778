//! Names the robot or other model of the game that a custom model replaces.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{NumberOrName, names};

/// The thing of the game that a model takes the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Replaced {
    /// The robot of this number.
    Robot(usize),
    /// The reactor of this number, or with none the one that the mission has.
    Reactor(Option<usize>),
    /// The player's ship.
    Ship,
    /// The marker that a player drops.
    Marker,
    /// The weapon of this number.
    Weapon(usize),
    /// The model in this slot, whatever uses it.
    Model(usize),
    /// Nothing: the robot is added to the game's.
    New,
}

impl Replaced {
    /// The robot's number, or None for anything that is not a robot.
    pub fn robot(self) -> Option<usize> {
        if let Self::Robot(number) = self { Some(number) } else { None }
    }

    /// The text that names this in an option or a recipe, such as `38` or `reactor:2`.
    pub fn keyword(self) -> String {
        match self {
            Self::Robot(number) => number.to_string(),
            Self::Reactor(None) => "reactor".into(),
            Self::Reactor(Some(number)) => format!("reactor:{number}"),
            Self::Ship => "ship".into(),
            Self::Marker => "marker".into(),
            Self::New => "new".into(),
            Self::Weapon(number) => format!("weapon:{number}"),
            Self::Model(slot) => format!("model:{slot}"),
        }
    }

    /// A heading that names this, such as `Robot 40 (Diamond Claw)`.
    pub fn title(self) -> String {
        let phrase = match self {
            Self::Robot(number) if number < names::STOCK_ROBOTS => names::ROBOTS.phrase(number),
            Self::Weapon(number) => names::WEAPONS.phrase(number),
            _ => self.to_string().replace("the ", ""),
        };
        phrase[..1].to_uppercase() + &phrase[1..]
    }
}

/// Options, recipes and projects share this parser, so that they accept the same spellings.
impl std::str::FromStr for Replaced {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((kind, which)) = text.split_once(':') else {
            let words =
                [("reactor", Self::Reactor(None)), ("ship", Self::Ship), ("marker", Self::Marker), ("new", Self::New)];
            let robot = || names::ROBOTS.find(text).map(Self::Robot);
            let others = "; it can also be reactor, ship, marker, weapon:N or model:N";
            return names::keyword(text, &words).or_else(|_| robot().map_err(|error| error + others));
        };
        let number = || which.trim().parse().map_err(|_| format!("wanted a number after \"{kind}:\""));
        let kinds = ["robot", "reactor", "weapon", "model"].map(|kind| (kind, kind));
        match names::keyword(kind, &kinds)? {
            "robot" => names::ROBOTS.find(which).map(Self::Robot),
            "reactor" => number().map(|number| Self::Reactor(Some(number))),
            "weapon" => names::WEAPONS.find(which).map(Self::Weapon),
            _ => number().map(Self::Model),
        }
    }
}

impl<'de> Deserialize<'de> for Replaced {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match NumberOrName::deserialize(deserializer)? {
            NumberOrName::Number(number) => number.to_string(),
            NumberOrName::Name(text) => text,
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}

impl Serialize for Replaced {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Robot(number) => number.serialize(serializer),
            _ => self.keyword().serialize(serializer),
        }
    }
}

impl std::fmt::Display for Replaced {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Robot(number) => write!(f, "robot {number}"),
            Self::New => f.write_str("a new robot"),
            Self::Reactor(None) | Self::Ship | Self::Marker => write!(f, "the {}", self.keyword()),
            _ => f.write_str(&self.keyword().replace(':', " ")),
        }
    }
}
