//! Checks a robot's statistics against what one game has: its weapons, powerups, robots, clips and sounds.

use super::{Edition, Game};
use crate::format::weapon::Weapon;
use crate::model::{Boss, Field, LootKind, Sound, StatFault, Statistic, Stats, WeaponId, names};
use crate::report::{listed, plain};

/// The number of the weapon that a robot with energy blobs releases.
const BLOB: usize = 29;
/// The statistics that Descent 1 drops as it reads a record.
const DESCENT2_ONLY: [&str; 15] = [
    "glow",
    "light_cast",
    "second_weapon",
    "second_fire_wait",
    "aim",
    "kamikaze",
    "energy_drain",
    "energy_blobs",
    "behaviour",
    "pursuit",
    "thief",
    "guide_bot",
    "death_blast",
    "death_roll",
    "death_roll_sound",
];

impl Game {
    /// The statistics with every sound and weapon as a number, or each value that would break this game.
    pub fn resolve_stats(&self, stats: &Stats) -> Result<Stats, Vec<StatFault>> {
        let mut faults = stats.faults();
        let mut stats = stats.clone();
        for line in Stats::TABLE {
            if faults.iter().all(|fault| fault.key != line.key) {
                faults.extend(
                    self.resolve_statistic(line, &mut stats).err().map(|reason| StatFault { key: line.key, reason }),
                );
            }
        }
        if faults.is_empty() { Ok(stats) } else { Err(faults) }
    }

    /// The statistics with each added weapon that this game has as a number.
    pub(crate) fn with_weapon_numbers(&self, mut stats: Stats) -> Stats {
        for weapon in [&mut stats.weapon, &mut stats.second_weapon].into_iter().flatten() {
            if let WeaponId::Added(name) = weapon
                && let Ok(number) = self.added_weapon(name)
            {
                *weapon = WeaponId::Number(number as i16);
            }
        }
        stats
    }

    /// Whether this game acts on the statistic with that key.
    pub fn reads_statistic(&self, key: &str) -> bool {
        self.edition != Edition::Descent1 || !DESCENT2_ONLY.contains(&key)
    }

    /// Each sound that has a sample, with the sample's name.
    pub fn sounds(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let around = &self.tables.surroundings;
        let name = |(sound, &sample): (usize, &u8)| Some((sound, around.samples.get(usize::from(sample))?.as_str()));
        around.sounds.iter().enumerate().filter_map(name)
    }

    /// Why a robot of this game cannot fire that weapon.
    pub(crate) fn unusable_weapon(&self, number: usize) -> Option<String> {
        let weapons = &self.tables.surroundings.weapons;
        let weapon = names::WEAPONS.phrase(number);
        match weapons.get(number) {
            None => Some(format!("there is no {weapon}, only {} from 0", weapons.len())),
            Some(Weapon::Empty) => Some(format!("{weapon} is empty in {}, and firing it ends the game", self.edition)),
            Some(_) => None,
        }
    }

    fn resolve_statistic(&self, line: &Statistic, stats: &mut Stats) -> Result<(), String> {
        let around = &self.tables.surroundings;
        let reason = match line.field {
            Field::Weapon(at, _) => {
                if let Some(WeaponId::Added(name)) = at(stats) {
                    *at(stats) = Some(WeaponId::Number(self.added_weapon(name)? as i16));
                }
                at(stats).as_ref().and_then(|weapon| self.unusable_weapon(weapon.number()?))
            }
            Field::Whole(at, _) if line.key == "energy_blobs" && self.reads_statistic(line.key) => {
                at(stats).filter(|&blobs| blobs > 0).and_then(|_| self.unusable_weapon(BLOB))
            }
            Field::Explosion(at) => at(stats)
                .and_then(|clip| usize::try_from(clip).ok())
                .filter(|clip| !around.clips.contains(clip))
                .map(|clip| format!("{} has no video clip {clip}", self.edition)),
            Field::Boss(at) => at(stats).and_then(Boss::of).and_then(|boss| self.unusable_boss(boss)),
            Field::Drop(at) => at(stats).filter(|loot| loot.count > 0).and_then(|loot| {
                let id = usize::from(loot.id);
                let exists = match loot.kind {
                    LootKind::Robot => self.tables.robot(id).is_some(),
                    LootKind::Powerup => around.powerups.contains(&id),
                };
                (!exists).then(|| format!("there is no {} to drop", loot.kind.names().phrase(id)))
            }),
            Field::Sound(at) => {
                if let Some(sound) = at(stats) {
                    *sound = Sound::Number(self.sound(sound)?);
                }
                None
            }
            _ => None,
        };
        reason.map_or(Ok(()), Err)
    }

    fn added_weapon(&self, name: &str) -> Result<usize, String> {
        let added = Vec::from_iter(self.tables.weapon_names.iter().map(|(&number, name)| (name.as_str(), number)));
        let unknown = |reason| format!("{reason}; an added weapon exists only where a recipe builds it");
        names::keyword(name, &added).or_else(|_| names::WEAPONS.find(name)).map_err(unknown)
    }

    /// A weapon's number and name, as a list shows them.
    pub(crate) fn weapon_label(&self, number: usize) -> String {
        let added = self.tables.weapon_names.get(&number).map(|name| format!("{number} {}", plain(name)));
        added.unwrap_or_else(|| names::WEAPONS.label(number))
    }

    pub(super) fn sound(&self, sound: &Sound) -> Result<i16, String> {
        let around = &self.tables.surroundings;
        let number = sound.resolve(|name| match names::find("sound", name, self.sounds()) {
            Err(_) if around.samples.is_empty() => {
                Err(format!("the sound {name:?} cannot be looked up, as the game's folder has no descent2.s22"))
            }
            found => found,
        })?;
        let is_beyond = usize::try_from(number).is_ok_and(|number| number >= around.sounds.len());
        if is_beyond {
            Err(format!("there is no sound {number}, only {} from 0", around.sounds.len()))
        } else {
            Ok(number)
        }
    }

    fn unusable_boss(&self, boss: Boss) -> Option<String> {
        if self.edition == Edition::Descent1 && !boss.is_in_descent1() {
            return Some(format!("boss is {}, and Descent 1 has only 1 and 2", boss.code));
        }
        let missing: Vec<&usize> = boss.releases.iter().filter(|&&robot| self.tables.robot(robot).is_none()).collect();
        let missing = listed(missing);
        (!missing.is_empty())
            .then(|| format!("boss {} releases robot {missing}, which {} lacks", boss.code, self.edition))
    }
}
