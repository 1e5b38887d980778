//! How dangerous each robot is, and how much it takes to destroy it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Cast, Game, Mission};
use crate::format::robot::RobotRecord;
use crate::model::{Difficulty, PerDifficulty, Stats, WeaponId};

/// The player's main weapons, each with its number and a short name.
pub const MAIN_WEAPONS: [(usize, &str); 5] =
    [(0, "laser"), (11, "vulcan"), (12, "spreadfire"), (13, "plasma"), (8, "missile")];
/// The seconds between two shots of a burst, unless half the wait between bursts is shorter.
const BURST_WAIT: f64 = 0.125;
/// A robot with no wait fires on every frame, which is counted as this many seconds.
const FRAME: f64 = 1.0 / 30.0;

/// A robot's figures at one difficulty. A figure is None if the data for it is not at hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Balance {
    /// The damage that destroys it.
    pub strength: Option<f64>,
    /// Units a second.
    pub speed: Option<f64>,
    /// How many hits of each of the [`MAIN_WEAPONS`] destroy it.
    pub hits_to_kill: BTreeMap<&'static str, usize>,
    /// What it takes from the player's shield each second, if every shot or claw hits.
    pub damage_per_second: Option<f64>,
}

/// One line of a balance sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BalanceRow {
    /// The robot's number. A slot that holds different robots in different levels has a row for each.
    pub robot: usize,
    /// What players call the game's robot of that number.
    pub name: Option<&'static str>,
    /// Whether its record or model differs from the game's.
    pub is_custom: bool,
    /// Its figures.
    #[serde(flatten)]
    pub balance: Balance,
    /// The levels that have the robot with these figures, each with how many it places.
    pub placed: BTreeMap<String, usize>,
}

impl Game {
    fn damage_of(&self, weapon: usize, difficulty: Difficulty) -> Option<f64> {
        self.tables.surroundings.weapon_records.get(&weapon)?.number("damage", difficulty as usize)
    }

    /// The figures of a robot with these statistics and so many guns.
    pub fn balance(&self, stats: &Stats, guns: usize, difficulty: Difficulty) -> Balance {
        let hits = |&(weapon, name): &(usize, &'static str)| {
            let damage = self.damage_of(weapon, difficulty).filter(|&damage| damage > 0.0)?;
            // A robot explodes only once its shield is below zero.
            Some((name, (stats.strength? / damage) as usize + 1))
        };
        Balance {
            strength: stats.strength,
            speed: stats.speed.map(|speed| speed.0[difficulty as usize]),
            hits_to_kill: MAIN_WEAPONS.iter().filter_map(hits).collect(),
            damage_per_second: self.damage_per_second(stats, guns, difficulty).map(|it| (it * 10.0).round() / 10.0),
        }
    }

    /// The strength at which the player's weapon with this number destroys a robot with so many hits.
    pub(crate) fn strength_for(&self, weapon: usize, hits: usize, difficulty: Difficulty) -> Option<f64> {
        Some((hits as f64 - 0.5) * self.damage_of(weapon, difficulty)?)
    }

    /// All statistics of a robot, for giving to another. An added weapon goes by its name, because its number may change.
    pub fn statistics_of(&self, robot: usize) -> Option<Stats> {
        let mut stats = self.tables.robots.get(&robot)?.stats();
        for weapon in [&mut stats.weapon, &mut stats.second_weapon].into_iter().flatten() {
            if let Some(name) = weapon.number().and_then(|number| self.tables.weapon_names.get(&number)) {
                *weapon = WeaponId::Added(name.clone());
            }
        }
        // A robot that never fires may name an empty weapon, or hold other values that could not be set.
        let faults = self.resolve_stats(&stats).err().unwrap_or_default();
        Some(stats.keeping(|key| self.reads_statistic(key) && faults.iter().all(|fault| fault.key != key)))
    }

    fn damage_per_second(&self, stats: &Stats, guns: usize, difficulty: Difficulty) -> Option<f64> {
        let at_difficulty = |values: Option<PerDifficulty>| Some(values?.0[difficulty as usize]);
        let damage = |weapon: &Option<WeaponId>| self.damage_of(weapon.as_ref()?.number()?, difficulty);
        let wait = at_difficulty(stats.fire_wait)?.max(FRAME);
        let shots = at_difficulty(stats.burst)?.max(1.0);
        let shots_per_second = shots / (wait + (shots - 1.0) * BURST_WAIT.min(wait / 2.0));
        if stats.melee == Some(true) {
            // A claw takes one point on the easiest difficulty, and one more on each harder one.
            return Some(shots_per_second * f64::from(difficulty as u8 + 1));
        }
        if stats.kamikaze == Some(true) {
            return Some(0.0);
        }
        let second = damage(&stats.second_weapon).zip(at_difficulty(stats.second_fire_wait)).filter(|_| guns > 1);
        Some(shots_per_second * damage(&stats.weapon)? + second.map_or(0.0, |(damage, wait)| damage / wait.max(FRAME)))
    }

    /// The row of one of this game's robots. `stock` is the game without any custom files.
    pub(crate) fn balance_row(&self, robot: usize, stock: &Self, difficulty: Difficulty) -> Option<BalanceRow> {
        let record = self.tables.robots.get(&robot).filter(|record| record.model_slot().is_some())?;
        let model =
            |game: &'_ Self| game.tables.robot(robot).map(|(_, slot)| game.tables.models[&slot].data().to_vec());
        Some(BalanceRow {
            robot,
            name: self.robot_name(robot),
            is_custom: stock.tables.robots.get(&robot).map(RobotRecord::stats) != Some(record.stats())
                || model(self) != model(stock),
            balance: self.balance(&record.stats(), record.gun_count.into(), difficulty),
            placed: BTreeMap::new(),
        })
    }
}

impl Mission {
    /// A row for each robot that appears or is custom, in each form that the levels of the `cast` give it.
    pub fn balance(&self, game: &Game, cast: &Cast, difficulty: Difficulty) -> Vec<BalanceRow> {
        let mut rows: Vec<BalanceRow> = Vec::new();
        let Ok(shared) = self.game(game) else { return rows };
        for (level, level_cast) in cast.known() {
            let Ok(files) = self.custom_files(level) else { continue };
            let level_game = shared.clone().with_hxm(&files.hxm);
            for row in level_game.tables.robots.keys().filter_map(|&it| level_game.balance_row(it, game, difficulty)) {
                let entrances = level_cast.robots.get(&row.robot);
                if entrances.is_none() && !row.is_custom {
                    continue;
                }
                let is_same =
                    |it: &BalanceRow| (it.robot, it.is_custom, &it.balance) == (row.robot, row.is_custom, &row.balance);
                let index = rows.iter().position(is_same).unwrap_or_else(|| {
                    rows.push(row.clone());
                    rows.len() - 1
                });
                rows[index].placed.insert(level.clone(), entrances.map_or(0, |entrances| entrances.placed));
            }
        }
        rows.sort_by_key(|row| row.robot);
        rows
    }
}
