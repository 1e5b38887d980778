//! How a robot fights, in plain units. One table gives the keys of recipes and projects, the Stats tab and the manual.

mod values;

use serde::{Deserialize, Serialize};

pub use values::{Behaviour, Boss, Difficulty, Loot, LootKind, NumberOrName, PerDifficulty, Sound, WeaponId};

/// The largest number that 16.16 holds.
const LARGEST: f64 = super::limits::COORDINATE;
/// The least strength, mass or turn time. The game divides by these, so none may be zero.
const SMALLEST: f64 = 0.01;
/// The largest number that a signed byte holds.
const BYTE: f64 = 127.0;

/// Where [`Stats`] keeps one statistic.
pub type Access<T> = fn(&mut Stats) -> &mut Option<T>;

/// The numbers that a statistic takes.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The smallest.
    pub least: f64,
    /// The largest.
    pub most: f64,
    /// A usual value, for the window to start from when there is no robot to take one from.
    pub usual: f64,
    /// Whether the record holds only whole numbers.
    pub whole: bool,
}

pub(crate) const fn real(least: f64, most: f64, usual: f64) -> Span {
    Span { least, most, usual, whole: false }
}

pub(crate) const fn whole(least: f64, most: f64, usual: f64) -> Span {
    Span { least, most, usual, whole: true }
}

/// The kind of a statistic, with the function that finds it in [`Stats`].
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// Any number of its span.
    Number(Access<f64>, Span),
    /// A whole number.
    Whole(Access<i32>, Span),
    /// A number for each difficulty.
    Five(Access<PerDifficulty>, Span),
    /// Yes or no.
    Switch(Access<bool>),
    /// A weapon. Its span starts at -1 if it may be none.
    Weapon(Access<WeaponId>, Span),
    /// The number of one of the game's video clips, or -1 for none.
    Explosion(Access<i32>),
    /// One of the game's sounds.
    Sound(Access<Sound>),
    /// What it does once it has noticed the player.
    Behaviour(Access<Behaviour>),
    /// The code of a [`Boss`].
    Boss(Access<i32>),
    /// What it leaves behind.
    Drop(Access<Loot>),
}

/// One line of the table of statistics.
#[derive(Clone, Copy, Debug)]
pub struct Statistic {
    /// The heading that it stands under.
    pub group: &'static str,
    /// Its key in recipes and projects.
    pub key: &'static str,
    /// Its name in the window.
    pub label: &'static str,
    /// One line on what it means, with its unit.
    pub help: &'static str,
    /// Its kind.
    pub field: Field,
}

macro_rules! statistics {
    ($($group:literal { $(
        $(#[$attribute:meta])* $key:ident: $type:ty = $kind:ident($($span:expr)?), $label:literal, $help:literal;
    )* })*) => {
        /// The statistics of a robot. Each one that is not set keeps the value of the robot that it replaces.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Stats {
            $($(#[doc = $help] $(#[$attribute])* #[serde(skip_serializing_if = "Option::is_none")]
            pub $key: Option<$type>,)*)*
        }

        impl Stats {
            /// Every statistic, in the order in which they are shown.
            pub const TABLE: &[Statistic] = &[$($(Statistic {
                group: $group,
                key: stringify!($key),
                label: $label,
                help: $help,
                field: Field::$kind(|stats| &mut stats.$key $(, $span)?),
            },)*)*];

            /// The statistics that differ from `usual`.
            pub fn without(&self, usual: &Self) -> Self {
                Self { $($($key: self.$key.clone().filter(|_| self.$key != usual.$key),)*)* }
            }

            /// These statistics, with each that is not set taken from `usual`.
            pub fn or(&self, usual: &Self) -> Self {
                Self { $($($key: self.$key.clone().or_else(|| usual.$key.clone()),)*)* }
            }

            /// Only the statistics whose keys pass a test.
            pub fn keeping(self, is_kept: impl Fn(&str) -> bool) -> Self {
                Self { $($($key: self.$key.filter(|_| is_kept(stringify!($key))),)*)* }
            }

            /// The keys of those that are set.
            pub fn keys(&self) -> Vec<&'static str> {
                [$($(self.$key.is_some().then_some(stringify!($key)),)*)*].into_iter().flatten().collect()
            }
        }
    };
}

statistics! {
    "Body" {
        strength: f64 = Number(real(SMALLEST, LARGEST, 50.0)), "Strength",
            "The damage that destroys it. A level 1 laser bolt does 10.";
        mass: f64 = Number(real(SMALLEST, LARGEST, 4.0)), "Mass", "The player's ship has 4.";
        drag: f64 = Number(real(0.0, 0.99, 0.033)), "Drag", "The share of its speed that it loses in 1/64 second.";
        score: i32 = Whole(whole(-32768.0, 32767.0, 500.0)), "Score", "Points for destroying it.";
        cloak: bool = Switch(), "Cloak", "Whether it is always cloaked.";
        glow: f64 = Number(real(0.0, 15.9375, 0.5)), "Glow", "Light added to the robot itself; 1 is full light.";
        light_cast: i32 = Whole(whole(0.0, BYTE, 1.0)), "Light cast",
            "Light thrown on its surroundings, from 0 to about 10.";
    }
    "Attack" {
        melee: bool = Switch(), "Claws", "Whether it charges and claws instead of shooting.";
        weapon: WeaponId = Weapon(whole(0.0, BYTE, 0.0)), "Weapon", "What its guns fire.";
        second_weapon: WeaponId = Weapon(whole(-1.0, BYTE, -1.0)), "Second weapon",
            "What gun 0 fires instead, or none. It needs two guns.";
        fire_wait: PerDifficulty = Five(real(0.0, LARGEST, 2.0)), "Fire wait", "Seconds between bursts.";
        burst: PerDifficulty = Five(whole(0.0, BYTE, 1.0)), "Burst", "Shots in a burst.";
        second_fire_wait: PerDifficulty = Five(real(0.0, LARGEST, 4.0)), "Second wait",
            "Seconds between shots of the second weapon.";
        aim: f64 = Number(real(0.0, 100.0, 100.0)), "Aim", "Percent; at 0 its shots scatter 8 times as widely as at 100.";
        kamikaze: bool = Switch(), "Kamikaze", "Whether it rushes the player and dies on contact, with its death blast.";
        energy_drain: i32 = Whole(whole(0.0, BYTE, 5.0)), "Energy drain", "Energy taken with each strike of its claws.";
        energy_blobs: i32 = Whole(whole(0.0, BYTE, 1.0)), "Energy blobs",
            "How freely it releases homing blobs when an energy weapon hits it; 0 is never.";
    }
    "Movement" {
        #[serde(alias = "behavior")]
        behaviour: Behaviour = Behaviour(), "Behaviour",
            "How it acts when a generator or a boss makes it. A level sets this for each robot placed in it.";
        speed: PerDifficulty = Five(real(0.0, LARGEST, 30.0)), "Speed", "Units a second; a standard cube is 20 wide.";
        turn_time: PerDifficulty = Five(real(SMALLEST, LARGEST, 1.0)), "Turn time",
            "Roughly the seconds that it takes to turn towards the player.";
        evasion: PerDifficulty = Five(whole(0.0, BYTE, 1.0)), "Evasion", "How hard it dodges, from 0 to about 6.";
        field_of_view: PerDifficulty = Five(real(0.0, 180.0, 60.0)), "Field of view", "Degrees from straight ahead.";
        circling_distance: PerDifficulty = Five(real(0.0, LARGEST, 20.0)), "Distance",
            "Units that it tries to keep from the ship.";
        pursuit: i32 = Whole(whole(0.0, BYTE, 2.0)), "Pursuit",
            "How long it chases a player whom it cannot see, from 0 to about 7.";
    }
    "Role" {
        boss: i32 = Boss(), "Boss", "Which of the game's bosses it acts as, or 0. A boss's death starts the countdown.";
        thief: bool = Switch(), "Thief", "Whether it steals and flees.";
        guide_bot: bool = Switch(), "Guide-bot", "Whether it is the player's guide.";
    }
    "When hit or destroyed" {
        drop: Loot = Drop(), "Drops", "A powerup or more robots, unless the level gives it something else.";
        death_blast: i32 = Whole(whole(0.0, BYTE, 10.0)), "Death blast",
            "The damage of its explosion, which reaches 4 times that many units.";
        death_roll: i32 = Whole(whole(0.0, BYTE, 4.0)), "Death roll",
            "It spins for half that many seconds and one more, at most 6, before it explodes; 0 is not at all.";
        hit_explosion: i32 = Explosion(), "Hit clip", "The video clip where a shot lands, or -1. The game's robots have 2.";
        death_explosion: i32 = Explosion(), "Death clip", "The video clip of its explosion, such as 0, 7 or 60.";
    }
    "Sounds" {
        see_sound: Sound = Sound(), "On seeing", "Played when it notices the player.";
        attack_sound: Sound = Sound(), "While hunting", "Played now and then while it hunts.";
        claw_sound: Sound = Sound(), "On clawing", "Played when its claws strike.";
        hit_sound: Sound = Sound(), "When hit", "Played where a shot lands.";
        death_sound: Sound = Sound(), "On exploding", "Played when it explodes.";
        death_roll_sound: Sound = Sound(), "While rolling", "Played during its death roll, and a boss's.";
    }
}

/// A statistic with a value that the game cannot take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatFault {
    /// The statistic's key.
    pub key: &'static str,
    /// What is wrong, as a clause.
    pub reason: String,
}

impl std::fmt::Display for StatFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.reason)
    }
}

impl Span {
    pub(crate) fn fault(self, name: &str, values: impl IntoIterator<Item = f64>) -> Option<String> {
        let Self { least, most, .. } = self;
        let value = values.into_iter().find(|value| !(least..=most).contains(value))?;
        Some(format!("{name} is {value}, and must be from {least} to {most}"))
    }
}

impl Stats {
    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The names of the added weapons that it fires, each with its key.
    pub fn added_weapons(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let weapons = [("weapon", &self.weapon), ("second_weapon", &self.second_weapon)];
        weapons
            .into_iter()
            .filter_map(|(key, it)| if let Some(WeaponId::Added(name)) = it { Some((key, name)) } else { None })
    }

    /// Each value that the record cannot hold, or that would break any game.
    pub fn faults(&self) -> Vec<StatFault> {
        let stats = &mut self.clone();
        let mut reason = |&Statistic { key, field, .. }: &Statistic| match field {
            Field::Number(at, span) => span.fault(key, *at(stats)),
            Field::Whole(at, span) => span.fault(key, at(stats).map(f64::from)),
            Field::Five(at, span) => span.fault(key, (*at(stats))?.0),
            Field::Weapon(at, span) => match at(stats) {
                Some(WeaponId::Number(number)) => span.fault(key, [f64::from(*number)]),
                _ => None,
            },
            Field::Explosion(at) => whole(-1.0, BYTE, 0.0).fault(key, at(stats).map(f64::from)),
            Field::Sound(at) => match at(stats) {
                Some(Sound::Number(number)) => whole(-1.0, 253.0, 0.0).fault(key, [f64::from(*number)]),
                _ => None,
            },
            Field::Boss(at) => {
                let code = at(stats).filter(|&code| Boss::of(code).is_none())?;
                Some(format!("{key} is {code}, and must be 0, 1, 2, or from 21 to 28"))
            }
            Field::Drop(at) => {
                let loot = (*at(stats))?;
                let count = whole(0.0, BYTE, 1.0).fault("the drop's count", [loot.count.into()]);
                count.or_else(|| real(0.0, 100.0, 0.0).fault("the drop's chance", [loot.chance]))
            }
            Field::Switch(_) | Field::Behaviour(_) => None,
        };
        Self::TABLE.iter().filter_map(|line| Some(StatFault { key: line.key, reason: reason(line)? })).collect()
    }
}
