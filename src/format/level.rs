//! As much of Descent 2's levels as trying a robot takes: a level's palette, and a one-room level.

use glam::{DVec3, dvec3};

use super::bytes::{Reader, Writer, name_from};
use super::hog::split_name;
use crate::model::{Behaviour, Fix, FixVec};

/// The extensions of the full game's and the demo's levels.
pub const EXTENSIONS: [&str; 2] = ["rl2", "sl2"];
const SIGNATURE: &[u8] = b"LVLP";
/// The newest version that DOS reads without the Vertigo add-on.
const VERSION: i32 = 7;
const GAME_HEADER_SIZE: usize = 143;
const REACTOR_TRIGGERS_SIZE: usize = 42;
const EMPTY_TABLE: [i32; 3] = [-1, 0, 0];

/// The name of a level's palette, without its extension, if the level names one.
pub fn palette_name(level: &[u8]) -> Option<String> {
    let mut reader = Reader::new(level);
    reader.signature(SIGNATURE, "a level").ok()?;
    let skipped = match reader.read::<i32>("").ok()? {
        ..=1 => return None,
        2..=4 => 12,
        5..=7 => 8,
        _ => 15,
    };
    reader.take(skipped, "").ok()?;
    let line: Vec<u8> = reader.rest().iter().copied().take(13).take_while(|&byte| byte != b'\n').collect();
    Some(split_name(&name_from(&line)).0.to_ascii_lowercase()).filter(|name| !name.is_empty())
}

/// A live robot in the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant {
    /// Its robot number.
    pub robot: u8,
    /// Its collision radius.
    pub radius: f64,
    /// How it acts.
    pub behaviour: Behaviour,
}

/// A lit cube in which the player faces a row of robots.
pub fn room(occupants: &[Occupant], palette: &str) -> Vec<u8> {
    const SHIP_RADIUS: f64 = 5.0;
    let spacing = 2.4 * occupants.iter().map(|robot| robot.radius).fold(SHIP_RADIUS, f64::max);
    let row = spacing * occupants.len() as f64;
    let distance = row.max(2.0 * spacing);
    let mut objects = Writer::default();
    object(&mut objects, None, dvec3(0.0, 0.0, -distance / 2.0));
    for (place, occupant) in occupants.iter().enumerate() {
        object(&mut objects, Some(occupant), dvec3((place as f64 + 0.5) * spacing - row / 2.0, 0.0, distance / 2.0));
    }
    let mut settings = Writer::default();
    let (countdown, reactor_strength, flickering_lights, return_segment) = (30i32, -1, 0, 0);
    settings.bytes(format!("{palette}.256\n").as_bytes());
    settings.put(&[countdown, reactor_strength, flickering_lights, return_segment]);
    settings.put(&[DVec3::X, DVec3::Z, DVec3::Y].map(FixVec::nearest));
    let mine = cube((distance / 2.0 + spacing).max(40.0));
    let name_and_no_models = b"Matcen\n\0\0";
    let mine_at = 16 + settings.0.len();
    let game_at = mine_at + mine.len();
    let objects_at = game_at + GAME_HEADER_SIZE + name_and_no_models.len();

    let mut file = Writer::default();
    file.bytes(SIGNATURE).put(&VERSION).count(mine_at).count(game_at).bytes(&settings.0).bytes(&mine);
    file.put(&[0x6705u16, 32]).count(GAME_HEADER_SIZE).bytes(&[0; 15]).put(&[0i32, -1, 0]);
    file.count(objects_at).count(occupants.len() + 1).count(264).put(&[EMPTY_TABLE; 4]);
    file.count(objects_at + objects.0.len()).count(1).count(REACTOR_TRIGGERS_SIZE).put(&[EMPTY_TABLE; 3]);
    file.bytes(name_and_no_models).bytes(&objects.0).bytes(&[0; REACTOR_TRIGGERS_SIZE]);
    // The game goes by offsets, and never reads this far.
    let seal = crc32fast::hash(&file.0);
    file.put(&seal);
    file.0
}

/// Whether a level is a [`room`] that no level editor has changed.
pub fn is_untouched_room(level: &[u8]) -> bool {
    level.split_last_chunk().is_some_and(|(rest, seal)| crc32fast::hash(rest) == u32::from_le_bytes(*seal))
}

/// A mine of one segment that reaches `half` from the origin.
fn cube(half: f64) -> Vec<u8> {
    const WALL_TEXTURE: u16 = 1;
    const WALL_LIGHT: u16 = 0x7800;
    const FOUR_TEXTURES: u16 = 4 * 2048;
    let mut mine = Writer::default();
    mine.put(&(0u8, 8u16, 1u16));
    for z in [-1.0, 1.0] {
        mine.put(
            &[(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, y)| FixVec::nearest(dvec3(x, y, z) * half)),
        );
    }
    let (no_neighbours, no_doors) = (0u8, 0u8);
    mine.put(&(no_neighbours, [0u16, 1, 2, 3, 4, 5, 6, 7], no_doors));
    let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(u, v)| [u * FOUR_TEXTURES, v * FOUR_TEXTURES, WALL_LIGHT]);
    let (no_purpose, light_on_robots) = ([0i8, -1, -1, 0], Fix::nearest(1.5));
    mine.put(&[(WALL_TEXTURE, corners); 6]).put(&(no_purpose, light_on_robots));
    mine.0
}

/// A robot that looks back along Z, or with none the player, who looks ahead.
fn object(out: &mut Writer, robot: Option<&Occupant>, position: DVec3) {
    let (type_id_and_control, ahead) = robot.map_or(([4, 0, 5], 1.0), |robot| ([2, robot.robot, 1], -1.0));
    let (has_physics, is_model, flags, segment) = (1u8, 1u8, 0u8, 0i16);
    let position = FixVec::nearest(position);
    out.put(&(type_id_and_control, has_physics, is_model, flags, segment, position));
    out.put(&[DVec3::X * ahead, DVec3::Y, DVec3::Z * ahead].map(FixVec::nearest));
    // The game replaces the radius, the shields and the physics, and there is nothing to drop.
    out.put(&([5.0, 100.0].map(Fix::nearest), position)).bytes(&[0; 3 + 64]);
    if let Some(robot) = robot {
        out.put(&robot.behaviour.code()).bytes(&[0; 19]);
    }
    let no_texture_override = -1i32;
    out.bytes(&[0; 68]).put(&no_texture_override);
}

/// The MN2 of a mission with one level.
pub fn mission_file(title: &str, level: &str) -> Vec<u8> {
    let title: Vec<u8> = super::bytes::name_bytes(title).take(25).collect();
    [b"name = ", &title[..], format!("\r\ntype = normal\r\nnum_levels = 1\r\n{level}\r\n").as_bytes()].concat()
}
