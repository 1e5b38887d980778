//! The fields of a weapon's record that a mission can set. One table gives the recipe's keys and the window's form.

use crate::model::{Span, real, whole};

/// How a field is stored, and which values it takes.
#[derive(Clone, Copy, Debug)]
pub enum FieldKind {
    /// A 16.16 number.
    Number(Span),
    /// A 16.16 number for each difficulty.
    Five(Span),
    /// A byte.
    Whole(Span),
    /// A byte that is 0 or 1.
    Switch,
    /// A byte that counts in these keywords. The first two may also be given as false and true.
    Keyword(&'static [&'static str]),
    /// A sound's number in 16 bits, or -1.
    Sound,
    /// A video clip's number in a byte, or -1.
    Clip,
    /// A weapon's number in a byte, or -1.
    Weapon,
}

/// One field of a weapon's record.
#[derive(Clone, Copy, Debug)]
pub struct WeaponField {
    /// Its key in recipes and projects.
    pub key: &'static str,
    /// One line on what it means, with its unit.
    pub help: &'static str,
    /// Its kind.
    pub kind: FieldKind,
    pub(super) offset: usize,
}

const fn field(key: &'static str, offset: usize, kind: FieldKind, help: &'static str) -> WeaponField {
    WeaponField { key, help, kind, offset }
}

/// Every field. The game divides by a weapon's speed and mass, so neither may be zero.
pub const FIELDS: &[WeaponField] = {
    use FieldKind::{Clip, Five, Keyword, Number, Sound, Switch, Weapon, Whole};
    &[
        field("damage", 53, Five(real(0.0, 1000.0, 10.0)), "What a hit takes from a shield of 100."),
        field("speed", 73, Five(real(1.0, 1000.0, 100.0)), "Units a second; a standard cube is 20 wide."),
        field("homing", 21, Switch, "Whether it turns towards the player."),
        field("bounce", 20, Keyword(&["never", "always", "twice"]), "Whether it bounces off walls."),
        field("blast", 117, Number(real(0.0, 1000.0, 20.0)), "How many units its explosion reaches; 0 is none."),
        field("lifetime", 113, Number(real(0.01, 1000.0, 10.0)), "Seconds until it goes out."),
        field("light", 109, Number(real(0.0, 100.0, 1.0)), "The light that it throws on its surroundings."),
        field("mass", 93, Number(real(0.01, 1000.0, 1.0)), "How hard it pushes; the player's ship has 4."),
        field("drag", 97, Number(real(0.0, 0.99, 0.03)), "The share of its speed that it loses in 1/64 second."),
        field("thrust", 101, Number(real(0.0, 10000.0, 100.0)), "With thrust, it starts at half its speed and gains."),
        field("pierces", 1, Switch, "Whether it flies on after a hit."),
        field("matter", 19, Switch, "Whether it counts as matter, and not as energy."),
        field("can_be_shot", 18, Switch, "Whether other shots destroy it."),
        field("blinding", 24, Whole(whole(0.0, 127.0, 5.0)), "How strongly its explosion blinds; 0 is not at all."),
        field("child", 26, Weapon, "The stock weapon that it releases as it explodes, or none."),
        field("sprite_size", 41, Number(real(0.01, 100.0, 1.0)), "Its radius, if it has no model."),
        field("muzzle_size", 45, Number(real(0.0, 100.0, 1.0)), "The radius of its flash at the gun."),
        field("impact_size", 49, Number(real(0.0, 100.0, 2.0)), "The radius of its explosion's picture."),
        field("muzzle_clip", 6, Clip, "The video clip at the gun, or -1."),
        field("hit_clip", 7, Clip, "The video clip where it hits a robot, or -1."),
        field("wall_clip", 10, Clip, "The video clip where it hits a wall, or -1."),
        field("fire_sound", 8, Sound, "Played when it is fired."),
        field("hit_sound", 12, Sound, "Played when it hits a robot."),
        field("wall_sound", 16, Sound, "Played when it hits a wall."),
    ]
};

impl WeaponField {
    /// The field with this key.
    pub fn named(key: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.key == key)
    }
}
