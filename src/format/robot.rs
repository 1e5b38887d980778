//! The robot record, and the joints that its poses point at.

use binrw::binrw;

use crate::model::limits::GUNS;
use crate::model::{Angles, Behaviour, Fix, FixVec, Loot, LootKind, PerDifficulty, Stats, StoredGun};

const ROBOT_OBJECT: u8 = 2;
const POWERUP_OBJECT: u8 = 7;
/// The chance of a drop is counted in sixteenths.
const PERCENT_PER_CHANCE: f64 = 100.0 / 16.0;

/// One submodel's angles in one pose.
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointRecord {
    /// The submodel that turns.
    pub submodel: i16,
    /// Relative to its parent.
    pub angles: Angles,
}

/// A run of the game's single table of joints.
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointList {
    /// How many joints.
    pub count: i16,
    /// The first one's slot, or anything if there are none.
    pub first: i16,
}

impl JointList {
    /// Its slots. No list is longer than a model has submodels.
    pub fn slots(self) -> std::ops::Range<usize> {
        match (usize::try_from(self.first), usize::try_from(self.count)) {
            (Ok(first), Ok(count)) => first..first + count.min(crate::model::limits::SUBMODELS),
            _ => 0..0,
        }
    }
}

/// For each gun, and then for the rest of the robot, the joints of each pose.
pub type JointLists = [[JointList; 5]; GUNS + 1];

/// Descent 2's 480 bytes about one kind of robot.
#[binrw]
#[brw(little)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RobotRecord {
    /// Its model's slot; negative for a robot that the game leaves out.
    pub model: i32,
    /// Each in its submodel's frame.
    pub gun_points: [FixVec; GUNS],
    /// The submodel that carries each gun.
    pub gun_submodels: [u8; GUNS],
    explosions: [i16; 4],
    weapon: i8,
    second_weapon: i8,
    /// How many guns are in use.
    pub gun_count: u8,
    drop_id: u8,
    drop_count: u8,
    drop_chance: u8,
    drop_type: u8,
    kamikaze: u8,
    score: i16,
    blast_and_drain: [u8; 2],
    lighting: Fix,
    strength: Fix,
    mass: Fix,
    drag: Fix,
    /// The cosine of the angle.
    field_of_view: [Fix; 5],
    fire_wait: [Fix; 5],
    second_fire_wait: [Fix; 5],
    turn_time: [Fix; 5],
    speed: [Fix; 5],
    circle_distance: [Fix; 5],
    burst: [i8; 5],
    evasion: [i8; 5],
    cloak: u8,
    attack_type: u8,
    sounds: [u8; 4],
    boss: u8,
    companion: u8,
    blobs: [u8; 2],
    thief: u8,
    pursuit_light_and_roll: [u8; 3],
    flags: [u8; 4],
    roll_sound_and_glow: [u8; 2],
    behaviour: u8,
    aim: u8,
    /// Its poses.
    pub joint_lists: JointLists,
    end_mark: i32,
}

impl RobotRecord {
    /// Its model's slot, if it has one.
    pub fn model_slot(&self) -> Option<usize> {
        self.model.try_into().ok()
    }

    /// The lists that the game reads: one for each gun, and one more.
    pub fn lists_in_use(&self) -> &[[JointList; 5]] {
        &self.joint_lists[..=usize::from(self.gun_count).min(GUNS)]
    }

    /// Every joint slot that it uses.
    pub fn joint_slots(&self) -> impl Iterator<Item = usize> + '_ {
        self.lists_in_use().iter().flatten().flat_map(|list| list.slots())
    }

    /// Gives it these guns, or the first eight of them.
    pub fn set_guns(&mut self, guns: &[StoredGun]) {
        self.gun_count = guns.len().min(GUNS) as u8;
        self.gun_points = std::array::from_fn(|gun| guns.get(gun).map(|gun| gun.position).unwrap_or_default());
        self.gun_submodels = std::array::from_fn(|gun| guns.get(gun).map_or(0, |gun| gun.submodel.0 as u8));
    }

    /// Whether it fires a weapon.
    pub fn shoots(&self) -> bool {
        self.gun_count > 0 && self.attack_type == 0 && self.kamikaze == 0
    }

    /// Its part in the game, if it is more than an enemy.
    pub fn role(&self) -> Option<&'static str> {
        let roles = [(self.boss, "boss"), (self.companion, "guide-bot"), (self.thief, "thief")];
        roles.into_iter().find(|role| role.0 != 0).map(|role| role.1)
    }

    /// Its main statistics, all set.
    pub fn stats(&self) -> Stats {
        // Four decimals are all that 16.16 holds, and all that anyone typed.
        let plain = |value: Fix| (value.to_f64() * 1e4).round() / 1e4;
        let each = |values: [Fix; 5]| Some(PerDifficulty(values.map(plain)));
        let degrees = |cosine: Fix| cosine.to_f64().clamp(-1.0, 1.0).acos().to_degrees().round();
        let kind = if self.drop_type == ROBOT_OBJECT { LootKind::Robot } else { LootKind::Powerup };
        let chance = f64::from(self.drop_chance.min(16)) * PERCENT_PER_CHANCE;
        Stats {
            strength: Some(plain(self.strength)),
            mass: Some(plain(self.mass)),
            speed: each(self.speed),
            turn_time: each(self.turn_time),
            evasion: Some(PerDifficulty(self.evasion.map(f64::from))),
            field_of_view: Some(PerDifficulty(self.field_of_view.map(degrees))),
            weapon: self.weapon.try_into().ok(),
            second_weapon: Some(self.second_weapon),
            fire_wait: each(self.fire_wait),
            burst: Some(PerDifficulty(self.burst.map(f64::from))),
            melee: Some(self.attack_type != 0),
            behaviour: Behaviour::ALL.into_iter().find(|behaviour| behaviour.code() == self.behaviour),
            score: Some(self.score),
            drop: Some(Loot { kind, id: self.drop_id, count: self.drop_count, chance }),
        }
    }

    /// Takes those of `stats` that are set, and keeps every other field.
    pub fn set_stats(&mut self, stats: &Stats) {
        fn set<T, V>(field: &mut T, value: Option<V>, convert: impl Fn(V) -> T) {
            if let Some(value) = value {
                *field = convert(value);
            }
        }
        let fixes = |values: PerDifficulty| values.0.map(Fix::nearest);
        let counts = |values: PerDifficulty| values.0.map(|value| value.round() as i8);
        set(&mut self.strength, stats.strength, Fix::nearest);
        set(&mut self.mass, stats.mass, Fix::nearest);
        set(&mut self.speed, stats.speed, fixes);
        set(&mut self.turn_time, stats.turn_time, fixes);
        set(&mut self.evasion, stats.evasion, counts);
        set(&mut self.field_of_view, stats.field_of_view, |all| all.0.map(|a| Fix::nearest(a.to_radians().cos())));
        set(&mut self.weapon, stats.weapon, u8::cast_signed);
        set(&mut self.second_weapon, stats.second_weapon, i8::from);
        set(&mut self.fire_wait, stats.fire_wait, fixes);
        set(&mut self.burst, stats.burst, counts);
        set(&mut self.attack_type, stats.melee, u8::from);
        set(&mut self.behaviour, stats.behaviour, Behaviour::code);
        set(&mut self.score, stats.score, i16::from);
        if let Some(loot) = stats.drop {
            (self.drop_id, self.drop_count) = (loot.id, loot.count);
            self.drop_chance = (loot.chance / PERCENT_PER_CHANCE).round() as u8;
            self.drop_type = if loot.kind == LootKind::Robot { ROBOT_OBJECT } else { POWERUP_OBJECT };
        }
    }
}

/// Descent 1's 486 bytes about one kind of robot.
#[binrw::binread]
#[br(little)]
pub(super) struct Descent1Robot {
    model: i32,
    gun_count: i32,
    gun_points: [FixVec; GUNS],
    gun_submodels: [u8; GUNS],
    #[br(pad_before = 8)]
    weapon: i16,
    drop: [u8; 4],
    score: i32,
    physics: [Fix; 4],
    per_difficulty: [[Fix; 5]; 7],
    burst: [i8; 5],
    evasion: [i8; 5],
    #[br(pad_before = 1)]
    attack_type: u8,
    #[br(pad_after = 3)]
    boss: u8,
    #[br(pad_after = 4)]
    joint_lists: JointLists,
}

impl From<Descent1Robot> for RobotRecord {
    fn from(old: Descent1Robot) -> Self {
        let Descent1Robot { model, gun_points, gun_submodels, burst, evasion, attack_type, boss, joint_lists, .. } =
            old;
        let ([drop_id, drop_count, drop_chance, drop_type], [lighting, strength, mass, drag]) = (old.drop, old.physics);
        let [field_of_view, fire_wait, turn_time, _, _, speed, circle_distance] = old.per_difficulty;
        Self {
            model,
            gun_points,
            gun_submodels,
            weapon: old.weapon as i8,
            second_weapon: -1,
            gun_count: old.gun_count as u8,
            drop_id,
            drop_count,
            drop_chance,
            drop_type,
            score: old.score as i16,
            lighting,
            strength,
            mass,
            drag,
            field_of_view,
            fire_wait,
            turn_time,
            speed,
            circle_distance,
            burst,
            evasion,
            attack_type,
            boss,
            joint_lists,
            ..Self::default()
        }
    }
}
