//! The robot record, and the joints that its poses point at.

mod descent1;
mod stats;

use binrw::binrw;

use crate::model::limits::GUNS;
use crate::model::{Angles, Fix, FixVec, StoredGun};
pub(super) use descent1::Descent1Robot;

/// The type of object that a robot is, in levels and in drops.
pub(super) const ROBOT_OBJECT: u8 = 2;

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
    hit_explosion: i16,
    hit_sound: i16,
    death_explosion: i16,
    death_sound: i16,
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
    death_blast: u8,
    energy_drain: u8,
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
    see_sound: u8,
    attack_sound: u8,
    claw_sound: u8,
    taunt_sound: u8,
    boss: u8,
    companion: u8,
    smart_blobs: u8,
    energy_blobs: u8,
    thief: u8,
    pursuit: u8,
    light_cast: u8,
    death_roll: u8,
    flags: [u8; 4],
    death_roll_sound: u8,
    /// In sixteenths.
    glow: u8,
    behaviour: u8,
    aim: u8,
    /// Its poses.
    pub joint_lists: JointLists,
    end_mark: i32,
}

impl RobotRecord {
    /// Its model's slot, if it has one.
    pub(crate) fn model_slot(&self) -> Option<usize> {
        self.model.try_into().ok()
    }

    /// The lists that the game reads: one for each gun, and one more.
    pub(crate) fn lists_in_use(&self) -> &[[JointList; 5]] {
        &self.joint_lists[..=usize::from(self.gun_count).min(GUNS)]
    }

    /// Every joint slot that it uses.
    pub fn joint_slots(&self) -> impl Iterator<Item = usize> + '_ {
        self.lists_in_use().iter().flatten().flat_map(|list| list.slots())
    }

    /// Gives it these guns, or the first eight of them.
    pub(crate) fn set_guns(&mut self, guns: &[StoredGun]) {
        self.gun_count = guns.len().min(GUNS) as u8;
        self.gun_points = std::array::from_fn(|gun| guns.get(gun).map(|gun| gun.position).unwrap_or_default());
        self.gun_submodels = std::array::from_fn(|gun| guns.get(gun).map_or(0, |gun| gun.submodel.0 as u8));
    }

    /// Whether it fires a weapon.
    pub(crate) fn shoots(&self) -> bool {
        self.gun_count > 0 && self.attack_type == 0 && self.kamikaze == 0
    }

    /// Whether it is always cloaked.
    pub(crate) fn is_cloaked(&self) -> bool {
        self.cloak == 1
    }

    /// Its part in the game, if it is more than an enemy.
    pub(crate) fn role(&self) -> Option<&'static str> {
        let roles = [(self.boss, "boss"), (self.companion, "guide-bot"), (self.thief, "thief")];
        roles.into_iter().find(|role| role.0 != 0).map(|role| role.1)
    }
}
