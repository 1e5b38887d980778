//! Descent 1's robot record, which is read into Descent 2's.

use super::{JointLists, RobotRecord};
use crate::model::limits::GUNS;
use crate::model::{Behaviour, Fix, FixVec};

/// Descent 1's 486 bytes about one kind of robot.
#[binrw::binread]
#[br(little)]
pub struct Descent1Robot {
    model: i32,
    gun_count: i32,
    gun_points: [FixVec; GUNS],
    gun_submodels: [u8; GUNS],
    explosions: [i16; 4],
    weapon: i16,
    drop: [u8; 4],
    score: i32,
    physics: [Fix; 4],
    per_difficulty: [[Fix; 5]; 7],
    burst: [i8; 5],
    evasion: [i8; 5],
    kind: [u8; 3],
    sounds: [u8; 3],
    #[br(pad_after = 4)]
    joint_lists: JointLists,
}

impl RobotRecord {
    /// A record with the values that stand for the fields which Descent 1 lacks.
    pub(crate) fn of_descent1() -> Self {
        Self {
            second_weapon: -1,
            behaviour: Behaviour::Normal.code(),
            aim: u8::MAX,
            end_mark: 0xABCD,
            ..Self::default()
        }
    }
}

impl From<Descent1Robot> for RobotRecord {
    fn from(old: Descent1Robot) -> Self {
        let Descent1Robot { model, gun_points, gun_submodels, burst, evasion, joint_lists, .. } = old;
        let [drop_id, drop_count, drop_chance, drop_type] = old.drop;
        let [lighting, strength, mass, drag] = old.physics;
        let [field_of_view, fire_wait, turn_time, _, _, speed, circle_distance] = old.per_difficulty;
        let [hit_explosion, hit_sound, death_explosion, death_sound] = old.explosions;
        let [cloak, attack_type, boss] = old.kind;
        let [see_sound, attack_sound, claw_sound] = old.sounds;
        Self {
            model,
            gun_points,
            gun_submodels,
            hit_explosion,
            hit_sound,
            death_explosion,
            death_sound,
            weapon: old.weapon as i8,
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
            cloak,
            attack_type,
            see_sound,
            attack_sound,
            claw_sound,
            boss,
            joint_lists,
            ..Self::of_descent1()
        }
    }
}
