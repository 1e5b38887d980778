//! A mission's cast: every robot that can appear in each of its levels, and how it gets there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Game, Mission};
use crate::format::disk::FileError;
use crate::format::level::{Drop, Population};
use crate::format::robot::RobotRecord;
use crate::model::{Boss, LootKind, Stats, names};
use crate::report::{counted, listed, plain};

/// The ways in which one kind of robot enters one level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Entrances {
    /// How many are there from the start.
    pub placed: usize,
    /// How many generators make it.
    pub generators: usize,
    /// The robots that may leave it behind.
    pub dropped_by: BTreeSet<usize>,
    /// The bosses that release it.
    pub released_by: BTreeSet<usize>,
}

impl Entrances {
    /// Whether it materialises, which DOS survives only with a model of few points.
    pub fn is_spawned(&self) -> bool {
        self.generators > 0 || !self.released_by.is_empty()
    }
}

impl std::fmt::Display for Entrances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let by = |verb: &str, robots: &BTreeSet<usize>| {
            let name = |&robot: &usize| names::ROBOTS.get(robot).map_or_else(|| format!("robot {robot}"), String::from);
            (!robots.is_empty()).then(|| format!("{verb} by {}", listed(robots.iter().map(name))))
        };
        let ways = [
            (self.placed > 0).then(|| format!("{} placed", self.placed)),
            (self.generators > 0).then(|| format!("made by {}", counted(self.generators, "generator"))),
            by("dropped", &self.dropped_by),
            by("released", &self.released_by),
        ];
        f.write_str(&ways.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Who can appear in one level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelCast {
    /// By robot number.
    pub robots: BTreeMap<usize, Entrances>,
    /// The numbers of its reactors.
    pub reactors: BTreeSet<usize>,
}

impl LevelCast {
    /// The cast of a level that has these `records`, in a game whose table of robots has that length.
    fn new(population: &Population, records: &BTreeMap<usize, RobotRecord>, table_length: usize) -> Self {
        let mut robots: BTreeMap<usize, Entrances> = BTreeMap::new();
        // These robots drop what their records say. A level can overrule that only for the robots that it places.
        let mut usual: Vec<usize> = Vec::new();
        for placed in &population.placed {
            let robot = placed.robot % table_length;
            robots.entry(robot).or_default().placed += 1;
            match placed.drop {
                Drop::Usual => usual.push(robot),
                Drop::Powerup => {}
                Drop::Robot(dropped) => {
                    robots.entry(dropped).or_default().dropped_by.insert(robot);
                    usual.push(dropped);
                }
            }
        }
        for &robot in population.generators.iter().flatten() {
            robots.entry(robot).or_default().generators += 1;
            usual.push(robot);
        }
        let mut waiting: Vec<(usize, bool)> = robots.keys().map(|&robot| (robot, usual.contains(&robot))).collect();
        let mut followed = BTreeSet::new();
        while let Some((robot, drops)) = waiting.pop() {
            let Some(record) = records.get(&robot).filter(|_| followed.insert((robot, drops))) else { continue };
            let stats = record.stats();
            let loot = stats.drop.filter(|it| drops && it.kind == LootKind::Robot && it.count > 0 && it.chance > 0.0);
            if let Some(dropped) = loot.map(|loot| usize::from(loot.id)) {
                robots.entry(dropped).or_default().dropped_by.insert(robot);
                waiting.push((dropped, true));
            }
            for &released in stats.boss.and_then(Boss::of).map_or(&[][..], |boss| boss.releases) {
                robots.entry(released).or_default().released_by.insert(robot);
                waiting.push((released, true));
            }
        }
        Self { robots, reactors: population.reactors.iter().copied().collect() }
    }
}

/// Who can appear in a whole mission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cast {
    /// Each level's file name with its cast, or with the reason why it cannot be read.
    pub levels: Vec<(String, Result<LevelCast, String>)>,
}

/// One robot of a mission's cast.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CastMember {
    /// Its number.
    pub robot: usize,
    /// What players call the game's robot of that number.
    pub name: Option<&'static str>,
    /// Where it appears.
    pub levels: Vec<Appearance>,
}

/// How a robot enters one level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Appearance {
    /// The level's file name.
    pub level: String,
    /// How it gets into that level.
    #[serde(flatten)]
    pub entrances: Entrances,
}

impl Cast {
    /// The levels that could be read.
    pub fn known(&self) -> impl Iterator<Item = (&String, &LevelCast)> {
        self.levels.iter().filter_map(|(name, cast)| Some((name, cast.as_ref().ok()?)))
    }

    /// Whether every level could be read.
    pub fn is_whole(&self) -> bool {
        self.levels.iter().all(|level| level.1.is_ok())
    }

    /// Every robot that appears.
    pub fn robots(&self) -> BTreeSet<usize> {
        self.known().flat_map(|(_, cast)| cast.robots.keys().copied()).collect()
    }

    /// Every reactor that appears.
    pub fn reactors(&self) -> BTreeSet<usize> {
        self.known().flat_map(|(_, cast)| cast.reactors.iter().copied()).collect()
    }

    /// The robots that materialise in any of these levels.
    pub fn spawned_in(&self, levels: &[String]) -> BTreeSet<usize> {
        let robots = self.known().filter(|(name, _)| levels.contains(name)).flat_map(|(_, cast)| &cast.robots);
        robots.filter(|(_, entrances)| entrances.is_spawned()).map(|(&robot, _)| robot).collect()
    }

    /// Every robot that appears, with its levels.
    pub fn members(&self) -> Vec<CastMember> {
        let member = |robot: usize| {
            let appearance = |(level, cast): (&String, &LevelCast)| {
                Some(Appearance { level: level.clone(), entrances: cast.robots.get(&robot)?.clone() })
            };
            CastMember { robot, name: names::ROBOTS.get(robot), levels: self.known().filter_map(appearance).collect() }
        };
        self.robots().into_iter().map(member).collect()
    }
}

impl Mission {
    /// Reads the cast from the levels. Each of `changes` is a robot that will get these statistics, and so may drop or
    /// release others than now. Without game data, only what the levels themselves say is known.
    pub fn cast(&self, game: &Game, changes: &[(usize, &Stats)]) -> Result<Cast, FileError> {
        let shared = self.game(game)?.tables.robots;
        let of_level = |level: String| {
            let mut records = shared.clone();
            let files = self.custom_files(&level)?;
            records.extend(files.hxm.robots.iter().map(|(number, record)| (number, record.clone())));
            for (number, stats) in changes {
                records.entry(*number).and_modify(|record| record.set_stats(stats));
            }
            let population = Population::read(self.hog.get(&level).unwrap_or_default());
            let cast = population.map(|population| {
                LevelCast::new(&population, &records, shared.keys().last().map_or(usize::MAX, |last| last + 1))
            });
            let cast = cast.map_err(|error| format!("in {}, {error}", plain(&level)));
            Ok((level, cast))
        };
        Ok(Cast { levels: self.levels().into_iter().map(of_level).collect::<Result<_, FileError>>()? })
    }
}
