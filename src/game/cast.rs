//! A mission's cast: every robot that can appear in each of its levels, and how it gets there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Edition, Game, Mission};
use crate::format::disk::FileError;
use crate::format::level::{Drop, Population};
use crate::format::robot::RobotRecord;
use crate::format::vham::slots;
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
    pub(crate) fn is_spawned(&self) -> bool {
        self.generators > 0 || !self.released_by.is_empty()
    }
}

impl std::fmt::Display for Entrances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let by = |verb: &str, robots: &BTreeSet<usize>| {
            let name = |&robot: &usize| {
                let stock_name = names::ROBOTS.get(robot).filter(|_| robot < slots::FIRST_ROBOT);
                stock_name.map_or_else(|| format!("robot {robot}"), String::from)
            };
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
    /// The robots that it names, and that the game does not have. What the game shows for them is not known.
    pub missing_robots: BTreeSet<usize>,
    /// Whether it is a level of D2X-XL, whose triggers can spawn any robot.
    pub has_spawning_triggers: bool,
    /// Whether it has a reactor that the game removes, because a boss is placed in it.
    pub loses_reactor: bool,
}

/// The robots that one with these statistics may drop or release.
pub(crate) fn robots_brought_by(stats: &Stats) -> Vec<usize> {
    dropped_robot(stats).into_iter().chain(released_robots(stats).iter().copied()).collect()
}

fn dropped_robot(stats: &Stats) -> Option<usize> {
    let loot = stats.drop.filter(|it| it.kind == LootKind::Robot && it.count > 0 && it.chance > 0.0);
    loot.map(|loot| loot.id.into())
}

fn released_robots(stats: &Stats) -> &'static [usize] {
    stats.boss.and_then(Boss::of).map_or(&[], |boss| boss.releases)
}

impl LevelCast {
    /// Whether no robot but these can appear.
    pub(crate) fn is_complete(&self) -> bool {
        self.missing_robots.is_empty() && !self.has_spawning_triggers
    }

    /// The robots that materialise.
    pub fn spawned(&self) -> BTreeSet<usize> {
        self.robots.iter().filter(|(_, entrances)| entrances.is_spawned()).map(|(&robot, _)| robot).collect()
    }

    /// The cast of a level that has these `records`.
    fn new(population: &Population, records: &BTreeMap<usize, RobotRecord>) -> Self {
        let mut robots: BTreeMap<usize, Entrances> = BTreeMap::new();
        // These robots drop what their records say. A level can overrule that only for the robots that it places.
        let mut usual: Vec<usize> = Vec::new();
        for placed in &population.placed {
            let robot = placed.robot;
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
            if let Some(dropped) = dropped_robot(&stats).filter(|_| drops) {
                robots.entry(dropped).or_default().dropped_by.insert(robot);
                waiting.push((dropped, true));
            }
            for &released in released_robots(&stats) {
                robots.entry(released).or_default().released_by.insert(robot);
                waiting.push((released, true));
            }
        }
        // Without game data there are no records, and nothing can be called missing.
        let has_game = records.contains_key(&0);
        let is_missing = |robot: &usize| has_game && records.get(robot).and_then(RobotRecord::model_slot).is_none();
        let is_boss =
            |robot| records.get(&robot).and_then(|it: &RobotRecord| it.stats().boss).is_some_and(|it| it != 0);
        let has_boss = population.placed.iter().any(|placed| is_boss(placed.robot));
        Self {
            missing_robots: robots.keys().copied().filter(is_missing).collect(),
            reactors: population.reactors.iter().copied().filter(|_| !has_boss).collect(),
            has_spawning_triggers: population.has_spawning_triggers,
            loses_reactor: has_boss && !population.reactors.is_empty(),
            robots,
        }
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

    /// The cast of one level, if that could be read.
    pub fn of_level(&self, level: &str) -> Option<&LevelCast> {
        self.known().find(|(name, _)| *name == level).map(|(_, cast)| cast)
    }

    /// Whether no robot but these can appear.
    pub(crate) fn is_complete(&self) -> bool {
        self.levels.iter().all(|(_, cast)| cast.as_ref().is_ok_and(LevelCast::is_complete))
    }

    /// Every robot that appears.
    pub fn robots(&self) -> BTreeSet<usize> {
        self.known().flat_map(|(_, cast)| cast.robots.keys().copied()).collect()
    }

    /// Every reactor that appears.
    pub fn reactors(&self) -> BTreeSet<usize> {
        self.known().flat_map(|(_, cast)| cast.reactors.iter().copied()).collect()
    }

    /// Every robot that appears, with its levels.
    pub fn members(&self, game: &Game) -> Vec<CastMember> {
        let member = |robot: usize| {
            let appearance = |(level, cast): (&String, &LevelCast)| {
                Some(Appearance { level: level.clone(), entrances: cast.robots.get(&robot)?.clone() })
            };
            CastMember { robot, name: game.robot_name(robot), levels: self.known().filter_map(appearance).collect() }
        };
        self.robots().into_iter().map(member).collect()
    }
}

impl Mission {
    /// Whether `game` is the demo, and the mission uses palettes, robots or slots that only the full game has.
    pub(crate) fn needs_full_game(&self, game: &Game) -> bool {
        let Ok(shared) = self.game(game) else { return false };
        let lacks_something = |level: &String| {
            self.in_palette_of(level, &shared).is_ok_and(|game| game.is_none())
                || self.custom_files(level).is_ok_and(|files| shared.tables.lacks_slots_of(&files.hxm))
        };
        let lacks_robots = |cast: Cast| cast.known().any(|(_, cast)| !cast.missing_robots.is_empty());
        game.edition == Edition::Descent2Demo
            && (self.levels().iter().any(lacks_something) || self.cast(game, &[]).is_ok_and(lacks_robots))
    }

    /// Reads the cast from the levels. Each of `changes` is a robot that will get these statistics, and so may drop or
    /// release others than now. Without game data, only what the levels themselves say is known.
    pub fn cast(&self, game: &Game, changes: &[(usize, &Stats)]) -> Result<Cast, FileError> {
        self.cast_by_level(game, |_| changes.to_vec())
    }

    /// The same, where each level has its own changes.
    pub(crate) fn cast_by_level<'a>(
        &self,
        game: &Game,
        changes_in: impl Fn(&str) -> Vec<(usize, &'a Stats)>,
    ) -> Result<Cast, FileError> {
        let shared = self.game(game)?.tables.robots;
        let of_level = |level: String| {
            let mut records = shared.clone();
            let files = self.custom_files(&level)?;
            records.extend(files.hxm.robots.iter().map(|(number, record)| (number, record.clone())));
            for (number, stats) in changes_in(&level) {
                records.entry(number).and_modify(|record| record.set_stats(stats));
            }
            let population = Population::read(self.level_bytes(&level).unwrap_or_default());
            let cast = population.map(|population| LevelCast::new(&population, &records));
            let cast = cast.map_err(|error| format!("in {}, {error}", plain(&level)));
            Ok((level, cast))
        };
        Ok(Cast { levels: self.levels().into_iter().map(of_level).collect::<Result<_, FileError>>()? })
    }
}
