//! Turns the fields of a robot record into plain units, and back.

use super::{ROBOT_OBJECT, RobotRecord};
use crate::model::{Behaviour, Fix, Loot, LootKind, PerDifficulty, Sound, Stats, WeaponId};

const POWERUP_OBJECT: u8 = 7;
/// The chance of a drop is counted in sixteenths.
const PERCENT_PER_CHANCE: f64 = 100.0 / 16.0;
const PERCENT_PER_AIM: f64 = 100.0 / 255.0;
const GLOW_STEP: f64 = 1.0 / 16.0;
/// The value of the cloak field that cloaks a robot. Any other value does nothing.
const ALWAYS_CLOAKED: u8 = 1;

impl RobotRecord {
    /// Its statistics, all set.
    pub fn stats(&self) -> Stats {
        // 16.16 holds four decimals, so rounding to four gives back the number that someone typed.
        let plain = |value: Fix| (value.to_f64() * 1e4).round() / 1e4;
        let each = |values: [Fix; 5]| Some(PerDifficulty(values.map(plain)));
        let degrees = |cosine: Fix| libm::acos(cosine.to_f64().clamp(-1.0, 1.0)).to_degrees().round();
        let sound = |number: u8| Some(Sound::Number(number.into()));
        let kind = if self.drop_type == ROBOT_OBJECT { LootKind::Robot } else { LootKind::Powerup };
        let chance = f64::from(self.drop_chance.min(16)) * PERCENT_PER_CHANCE;
        Stats {
            strength: Some(plain(self.strength)),
            mass: Some(plain(self.mass)),
            drag: Some(plain(self.drag)),
            score: Some(self.score.into()),
            cloak: Some(self.cloak == ALWAYS_CLOAKED),
            glow: Some(f64::from(self.glow) * GLOW_STEP),
            light_cast: Some(self.light_cast.into()),
            melee: Some(self.attack_type != 0),
            weapon: (self.weapon >= 0).then_some(WeaponId::Number(self.weapon.into())),
            second_weapon: Some(WeaponId::Number(self.second_weapon.into())),
            fire_wait: each(self.fire_wait),
            burst: Some(PerDifficulty(self.burst.map(f64::from))),
            second_fire_wait: each(self.second_fire_wait),
            aim: Some((f64::from(self.aim) * PERCENT_PER_AIM * 10.0).round() / 10.0),
            kamikaze: Some(self.kamikaze != 0),
            energy_drain: Some(self.energy_drain.into()),
            energy_blobs: Some(self.energy_blobs.into()),
            behaviour: Behaviour::ALL.into_iter().find(|behaviour| behaviour.code() == self.behaviour),
            speed: each(self.speed),
            turn_time: each(self.turn_time),
            evasion: Some(PerDifficulty(self.evasion.map(f64::from))),
            field_of_view: Some(PerDifficulty(self.field_of_view.map(degrees))),
            circling_distance: each(self.circle_distance),
            pursuit: Some(self.pursuit.into()),
            boss: Some(self.boss.into()),
            thief: Some(self.thief != 0),
            guide_bot: Some(self.companion != 0),
            drop: Some(Loot { kind, id: self.drop_id, count: self.drop_count, chance }),
            death_blast: Some(self.death_blast.into()),
            death_roll: Some(self.death_roll.into()),
            hit_explosion: Some(self.hit_explosion.into()),
            death_explosion: Some(self.death_explosion.into()),
            see_sound: sound(self.see_sound),
            attack_sound: sound(self.attack_sound),
            claw_sound: sound(self.claw_sound),
            hit_sound: Some(Sound::Number(self.hit_sound)),
            death_sound: Some(Sound::Number(self.death_sound)),
            death_roll_sound: sound(self.death_roll_sound),
        }
    }

    /// Takes those of `stats` that are set, and keeps every other field. Sounds and weapons count only once they are numbers.
    pub fn set_stats(&mut self, stats: &Stats) {
        fn set<T, V>(field: &mut T, value: Option<V>, convert: impl Fn(V) -> T) {
            if let Some(value) = value {
                *field = convert(value);
            }
        }
        let fixes = |values: PerDifficulty| values.0.map(Fix::nearest);
        let counts = |values: PerDifficulty| values.0.map(|value| value.round() as i8);
        let byte = |value: i32| value as u8;
        let word = |value: i32| value as i16;
        let number = |sound: &Option<Sound>| if let Some(Sound::Number(number)) = sound { Some(*number) } else { None };
        let weapon = |id: &Option<WeaponId>| if let Some(WeaponId::Number(number)) = id { Some(*number) } else { None };
        // A byte has no value for "no sound", so sound 0 stands for that: no game has a sample for it.
        let sound_byte = |number: i16| number.max(0) as u8;
        set(&mut self.strength, stats.strength, Fix::nearest);
        set(&mut self.mass, stats.mass, Fix::nearest);
        set(&mut self.drag, stats.drag, Fix::nearest);
        set(&mut self.score, stats.score, word);
        set(&mut self.cloak, stats.cloak, u8::from);
        set(&mut self.glow, stats.glow, |glow| (glow / GLOW_STEP).round() as u8);
        set(&mut self.light_cast, stats.light_cast, byte);
        set(&mut self.attack_type, stats.melee, u8::from);
        set(&mut self.weapon, weapon(&stats.weapon), |number| number as i8);
        set(&mut self.second_weapon, weapon(&stats.second_weapon), |number| number as i8);
        set(&mut self.fire_wait, stats.fire_wait, fixes);
        set(&mut self.burst, stats.burst, counts);
        set(&mut self.second_fire_wait, stats.second_fire_wait, fixes);
        set(&mut self.aim, stats.aim, |percent| (percent / PERCENT_PER_AIM).round() as u8);
        set(&mut self.kamikaze, stats.kamikaze, u8::from);
        set(&mut self.energy_drain, stats.energy_drain, byte);
        set(&mut self.energy_blobs, stats.energy_blobs, byte);
        set(&mut self.behaviour, stats.behaviour, Behaviour::code);
        set(&mut self.speed, stats.speed, fixes);
        set(&mut self.turn_time, stats.turn_time, fixes);
        set(&mut self.evasion, stats.evasion, counts);
        set(&mut self.field_of_view, stats.field_of_view, |all| all.0.map(|a| Fix::nearest(libm::cos(a.to_radians()))));
        set(&mut self.circle_distance, stats.circling_distance, fixes);
        set(&mut self.pursuit, stats.pursuit, byte);
        set(&mut self.boss, stats.boss, byte);
        set(&mut self.thief, stats.thief, u8::from);
        set(&mut self.companion, stats.guide_bot, u8::from);
        set(&mut self.death_blast, stats.death_blast, byte);
        set(&mut self.death_roll, stats.death_roll, byte);
        set(&mut self.hit_explosion, stats.hit_explosion, word);
        set(&mut self.death_explosion, stats.death_explosion, word);
        set(&mut self.see_sound, number(&stats.see_sound), sound_byte);
        set(&mut self.attack_sound, number(&stats.attack_sound), sound_byte);
        set(&mut self.claw_sound, number(&stats.claw_sound), sound_byte);
        set(&mut self.hit_sound, number(&stats.hit_sound), i16::from);
        set(&mut self.death_sound, number(&stats.death_sound), i16::from);
        set(&mut self.death_roll_sound, number(&stats.death_roll_sound), sound_byte);
        if let Some(loot) = stats.drop {
            self.drop_id = loot.id;
            self.drop_count = loot.count;
            // A rare drop is still a drop, so it gets the smallest chance that the game has.
            self.drop_chance = ((loot.chance / PERCENT_PER_CHANCE).round() as u8).max(u8::from(loot.chance > 0.0));
            self.drop_type = if loot.kind == LootKind::Robot { ROBOT_OBJECT } else { POWERUP_OBJECT };
        }
    }
}
