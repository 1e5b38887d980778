//! A level's cast: every robot that can appear in it, and how it gets there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Tables;
use crate::format::population::{Drop, Population};
use crate::model::{Boss, LootKind, names};
use crate::report::{counted, listed};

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
    /// The cast of a level that has these tables, with its own HXM over them.
    pub fn new(population: &Population, tables: &Tables) -> Self {
        let mut robots: BTreeMap<usize, Entrances> = BTreeMap::new();
        let table_length = tables.robots.keys().last().map_or(usize::MAX, |last| last + 1);
        // These can drop what their records say, which a level may overrule only for those that it places.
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
            let Some(record) = tables.robots.get(&robot).filter(|_| followed.insert((robot, drops))) else { continue };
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
