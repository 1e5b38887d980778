//! The kinds of value that statistics take, and how text spells them.

use serde::{Deserialize, Serialize};

use crate::model::names::{self, Names};

/// One of the game's five levels of difficulty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Difficulty {
    Trainee,
    Rookie,
    #[default]
    Hotshot,
    Ace,
    Insane,
}

impl Difficulty {
    /// From the easiest to the hardest.
    pub const ALL: [Self; 5] = [Self::Trainee, Self::Rookie, Self::Hotshot, Self::Ace, Self::Insane];

    /// Its name in the game's menu.
    pub fn name(self) -> &'static str {
        ["Trainee", "Rookie", "Hotshot", "Ace", "Insane"][self as usize]
    }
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

/// An entry of one of the game's tables, as text gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, or a name in quotes")]
pub enum NumberOrName {
    /// Its number, or -1 for none.
    Number(i16),
    /// Its name, or `none`.
    Name(String),
}

impl NumberOrName {
    /// Stands for no entry.
    pub const NONE: Self = Self::Number(-1);

    /// Its number, or -1 for none. `find` looks a name up.
    pub fn resolve(&self, find: impl FnOnce(&str) -> Result<usize, String>) -> Result<i16, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(name) if names::keyword(name, &[("none", ()), ("nothing", ())]).is_ok() => Ok(-1),
            Self::Name(name) => find(name).map(|number| number.try_into().unwrap_or(i16::MAX)),
        }
    }

    fn in_table(&self, table: Names) -> Result<i16, String> {
        self.resolve(|name| table.find(name))
    }
}

/// A sound. Its name is that of the game's sample, so it stays a name until a game is at hand.
pub type Sound = NumberOrName;

/// A weapon that a robot fires.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, from = "NumberOrName")]
pub enum WeaponId {
    /// Its number in the game's table, or -1 for none.
    Number(i16),
    /// The name of a weapon that a mission adds. It stays a name until that weapon has its number.
    Added(String),
}

impl WeaponId {
    /// Its number, unless it is none or has no number yet.
    pub fn number(&self) -> Option<usize> {
        if let Self::Number(number) = self { (*number).try_into().ok() } else { None }
    }
}

impl From<NumberOrName> for WeaponId {
    fn from(text: NumberOrName) -> Self {
        match (text.in_table(names::WEAPONS), text) {
            (Ok(number), _) | (_, NumberOrName::Number(number)) => Self::Number(number),
            (Err(_), NumberOrName::Name(name)) => Self::Added(name),
        }
    }
}

/// What a robot does once it has noticed the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", try_from = "String")]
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

    /// Its keyword.
    pub fn name(self) -> &'static str {
        ["still", "normal", "behind", "run-away", "snipe", "station", "follow"][self as usize]
    }
}

impl TryFrom<String> for Behaviour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        names::keyword(&text, &Self::ALL.map(|behaviour| (behaviour.name(), behaviour)))
    }
}

/// One of the boss behaviours that are built into the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boss {
    /// Its number in a robot's record. Any other number makes the game read past the end of a table.
    pub code: i32,
    /// What sets it apart.
    pub summary: &'static str,
    /// The robots that it brings into the level.
    pub releases: &'static [usize],
}

impl Boss {
    /// Every value that a record may hold.
    pub const ALL: [Self; 11] = [
        Self::new(0, "No boss", &[]),
        Self::new(1, "Descent 1's first boss", &[]),
        Self::new(2, "Descent 1's last boss", &[0, 1, 8, 9, 10, 11, 12, 15, 16, 18, 19, 20, 22]),
        Self::new(21, "Releases robots when energy hits it", &[38, 40]),
        Self::new(22, "Releases up to two robots when energy hits it", &[37]),
        Self::new(23, "Immune to energy; releases robots when matter hits it", &[43, 57]),
        Self::new(24, "Immune to energy; releases robots when hit", &[26, 27, 58]),
        Self::new(25, "Immune to matter; releases robots when matter hits it", &[59, 58, 54]),
        Self::new(26, "Has one weak spot; releases robots when hit", &[60, 61, 54]),
        Self::new(27, "Immune to matter; releases Vertigo's robots when energy hits it", &[69, 29, 24]),
        Self::new(28, "Has one weak spot; releases Vertigo's robots when hit", &[72, 60, 73]),
    ];

    const fn new(code: i32, summary: &'static str, releases: &'static [usize]) -> Self {
        Self { code, summary, releases }
    }

    /// The boss with that number.
    pub fn of(code: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|boss| boss.code == code)
    }

    /// Whether Descent 1 knows it.
    pub(crate) fn is_in_descent1(self) -> bool {
        self.code <= 2
    }
}

/// What a destroyed robot leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "LootText")]
pub struct Loot {
    /// Whether `id` numbers a powerup or a robot.
    pub kind: LootKind,
    /// Its number in the game's table. Powerup 1 is energy, and 2 is a shield.
    pub id: u8,
    /// At most how many.
    pub count: u8,
    /// How often, in percent. The game counts in sixteenths.
    pub chance: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { id = \"shield\", count = 1, chance = 50 }")]
struct LootText {
    kind: Option<LootKind>,
    id: NumberOrName,
    count: Option<u8>,
    chance: Option<f64>,
}

impl TryFrom<LootText> for Loot {
    type Error = String;

    fn try_from(text: LootText) -> Result<Self, String> {
        let of_kind = |kind: LootKind| text.id.in_table(kind.names()).map(|id| (kind, id));
        let (kind, id) = match text.kind {
            Some(kind) => of_kind(kind)?,
            None => of_kind(LootKind::Powerup).or_else(|error| of_kind(LootKind::Robot).map_err(|_| error))?,
        };
        let chance = text.chance.unwrap_or(100.0);
        match (id, u8::try_from(id)) {
            (-1, _) => Ok(Self { kind, id: 0, count: 0, chance }),
            (_, Ok(id)) => Ok(Self { kind, id, count: text.count.unwrap_or(1), chance }),
            _ => Err(format!("there is nothing with the number {id} to drop")),
        }
    }
}

/// The two kinds of thing that a robot can drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", try_from = "String")]
pub enum LootKind {
    /// Energy, a shield, a weapon and so on.
    #[default]
    Powerup,
    /// More robots.
    Robot,
}

impl LootKind {
    /// The names of its table.
    pub fn names(self) -> Names {
        if self == Self::Robot { names::ROBOTS } else { names::POWERUPS }
    }
}

impl TryFrom<String> for LootKind {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        names::keyword(&text, &[("powerup", Self::Powerup), ("robot", Self::Robot)])
    }
}
