//! How a robot fights, in plain units.

use serde::{Deserialize, Serialize};

/// The main statistics of a robot. Each one that is not set keeps the value of the robot that it replaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stats {
    /// The damage that destroys it. A level 1 laser bolt does 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
    /// The player's ship has 4.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    /// Its top speed, in units a second. A standard cube of the mine is 20 units wide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<PerDifficulty>,
    /// Roughly the seconds that it takes to turn towards the player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_time: Option<PerDifficulty>,
    /// How hard it dodges, from 0 to about 6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evasion: Option<PerDifficulty>,
    /// How far from straight ahead it sees, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_of_view: Option<PerDifficulty>,
    /// The number of its weapon in the game's table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weapon: Option<u8>,
    /// The weapon that gun 0 fires instead, or -1 for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_weapon: Option<i8>,
    /// Seconds between bursts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fire_wait: Option<PerDifficulty>,
    /// Shots in a burst.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub burst: Option<PerDifficulty>,
    /// Whether it charges and claws instead of shooting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub melee: Option<bool>,
    /// How it acts when a generator makes it. A level sets this for each robot placed in it.
    #[serde(skip_serializing_if = "Option::is_none", alias = "behavior")]
    pub behaviour: Option<Behaviour>,
    /// Points for destroying it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<i16>,
    /// What it leaves behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop: Option<Loot>,
}

/// A value for Trainee, Rookie, Hotshot, Ace and Insane. Text may give one number for all five.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "OneOrFive")]
pub struct PerDifficulty(pub [f64; 5]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one number, or a list of five: Trainee, Rookie, Hotshot, Ace and Insane")]
enum OneOrFive {
    One(f64),
    Five([f64; 5]),
}

impl From<OneOrFive> for PerDifficulty {
    fn from(values: OneOrFive) -> Self {
        match values {
            OneOrFive::One(value) => Self([value; 5]),
            OneOrFive::Five(values) => Self(values),
        }
    }
}

/// What a robot does once it has noticed the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Behaviour {
    /// Stays where it is.
    Still,
    /// Closes in and circles.
    Normal,
    /// Tries to get behind the player.
    Behind,
    /// Flees, dropping bombs.
    RunAway,
    /// Shoots and hides.
    Snipe,
    /// Patrols between two places.
    Station,
    /// Follows at a distance.
    Follow,
}

impl Behaviour {
    /// In the game's order.
    pub const ALL: [Self; 7] =
        [Self::Still, Self::Normal, Self::Behind, Self::RunAway, Self::Snipe, Self::Station, Self::Follow];

    /// Its number in the game's files.
    pub fn code(self) -> u8 {
        0x80 + self as u8
    }
}

/// What a destroyed robot leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loot {
    /// Whether `id` numbers a powerup or a robot.
    #[serde(default)]
    pub kind: LootKind,
    /// Its number in the game's table. Powerup 1 is energy, and 2 is a shield.
    pub id: u8,
    /// At most how many.
    #[serde(default = "Loot::one")]
    pub count: u8,
    /// How often, in percent. The game rounds to sixteenths.
    #[serde(default = "Loot::always")]
    pub chance: f64,
}

impl Loot {
    fn one() -> u8 {
        1
    }

    fn always() -> f64 {
        100.0
    }
}

/// The two kinds of thing that a robot can drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LootKind {
    /// Energy, a shield, a weapon and so on.
    #[default]
    Powerup,
    /// More robots.
    Robot,
}

/// Combines each statistic of one robot with the same of another.
macro_rules! field_by_field {
    ($combine:path, $a:ident, $b:ident) => {
        field_by_field!($combine, $a, $b: strength mass speed turn_time evasion field_of_view weapon second_weapon
            fire_wait burst melee behaviour score drop)
    };
    ($combine:path, $a:ident, $b:ident: $($field:ident)*) => {
        Stats { $($field: $combine($a.$field, $b.$field)),* }
    };
}

impl Stats {
    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A sentence for each value that the game's record cannot hold, or that the game would divide by zero with.
    pub fn faults(&self) -> Vec<String> {
        let all = |values: Option<PerDifficulty>| values.map_or(Vec::new(), |values| values.0.to_vec());
        let largest = super::limits::COORDINATE;
        let ranges = [
            ("strength", Vec::from_iter(self.strength), 0.01, largest),
            ("mass", Vec::from_iter(self.mass), 0.01, largest),
            ("speed", all(self.speed), 0.0, largest),
            ("turn_time", all(self.turn_time), 0.01, largest),
            ("evasion", all(self.evasion), 0.0, 127.0),
            ("field_of_view", all(self.field_of_view), 0.0, 180.0),
            ("second_weapon", Vec::from_iter(self.second_weapon.map(f64::from)), -1.0, 127.0),
            ("fire_wait", all(self.fire_wait), 0.0, largest),
            ("burst", all(self.burst), 0.0, 127.0),
            ("the drop's count", Vec::from_iter(self.drop.map(|loot| loot.count.into())), 0.0, 127.0),
            ("the drop's chance", Vec::from_iter(self.drop.map(|loot| loot.chance)), 0.0, 100.0),
        ];
        let fault = |(name, values, least, most): (&str, Vec<f64>, f64, f64)| {
            let value = values.into_iter().find(|value| !(least..=most).contains(value))?;
            Some(format!("{name} is {value}, and must be from {least} to {most}"))
        };
        ranges.into_iter().filter_map(fault).collect()
    }

    /// Only those that differ from `usual`.
    pub fn without(&self, usual: &Self) -> Self {
        fn differing<T: PartialEq>(own: Option<T>, usual: Option<T>) -> Option<T> {
            if own == usual { None } else { own }
        }
        field_by_field!(differing, self, usual)
    }

    /// These, and for each that is not set the one in `usual`.
    pub fn or(&self, usual: &Self) -> Self {
        field_by_field!(Option::or, self, usual)
    }
}
