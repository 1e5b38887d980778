//! Writes the smallest level: one lit cube, in which the player faces a row of robots and other models.

use glam::{DVec3, dvec3};

use super::{GAME_SIGNATURE, PLAYER_OBJECT, REACTOR_OBJECT, SIGNATURE};
use crate::format::Generation;
use crate::format::bytes::Writer;
use crate::format::robot::ROBOT_OBJECT;
use crate::model::{Behaviour, Fix, FixVec};

const REACTOR_TRIGGERS_SIZE: usize = 42;
const EMPTY_TABLE: [i32; 3] = [-1, 0, 0];
const SHIP_RADIUS: f64 = 5.0;

/// Something in the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant {
    /// What it is.
    pub kind: OccupantKind,
    /// Its collision radius.
    pub radius: f64,
}

/// What can stand in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OccupantKind {
    /// A live robot of this number.
    Robot(u8, Behaviour),
    /// A live reactor.
    Reactor {
        /// Its number in the game's table.
        number: u8,
        /// Its model's slot.
        model: u8,
    },
    /// The model in this slot, slowly turning. A few shots destroy it.
    Exhibit(u8),
}

/// The room, as a level of Descent 2 with that palette.
pub fn room(occupants: &[Occupant], palette: &str) -> Vec<u8> {
    room_for(Generation::Descent2, occupants, palette)
}

/// The room, as a level of either game. Descent 1 has only one palette.
pub fn room_for(generation: Generation, occupants: &[Occupant], palette: &str) -> Vec<u8> {
    let spacing = 2.4 * occupants.iter().map(|it| it.radius).fold(0.0, f64::max).max(SHIP_RADIUS / 2.0);
    let row = spacing * occupants.len() as f64;
    let distance = row.max(2.0 * spacing);
    let mut objects = Writer::default();
    object(&mut objects, generation, None, dvec3(0.0, 0.0, -distance / 2.0));
    for (place, occupant) in occupants.iter().enumerate() {
        let position = dvec3((place as f64 + 0.5) * spacing - row / 2.0, 0.0, distance / 2.0);
        object(&mut objects, generation, Some(occupant), position);
    }
    // Version 7 is the newest that DOS reads without the Vertigo add-on.
    let (version, game_version, light_tables) =
        if generation == Generation::Descent1 { (1, 25, 0) } else { (7, 32, 2) };
    let game_header_size = 119 + 12 * light_tables;
    let mine = cube(generation, (distance / 2.0 + spacing).max(40.0));
    let names = names(generation, occupants);
    let mine_at = 16 + settings(generation, palette, 0).len();
    let game_at = mine_at + mine.len();
    let objects_at = game_at + game_header_size + names.len();
    let triggers_at = objects_at + objects.0.len();

    let mut file = Writer::default();
    file.bytes(SIGNATURE).count(version).count(mine_at).count(game_at);
    file.bytes(&settings(generation, palette, triggers_at + REACTOR_TRIGGERS_SIZE)).bytes(&mine);
    file.put(&[GAME_SIGNATURE, game_version]).count(game_header_size).bytes(&[0; 15]).put(&[0i32, -1, 0]);
    file.count(objects_at).count(occupants.len() + 1).count(264).put(&[EMPTY_TABLE; 4]);
    file.count(triggers_at).count(1).count(REACTOR_TRIGGERS_SIZE).all(&vec![EMPTY_TABLE; 1 + light_tables]);
    file.bytes(&names).bytes(&objects.0).bytes(&[0; REACTOR_TRIGGERS_SIZE]);
    // A checksum at the end shows whether an editor has saved the level. The game goes by offsets, and never reads it.
    let checksum = crc32fast::hash(&file.0);
    file.put(&checksum);
    file.0
}

/// Whether a level is a [`room`] that no level editor has changed.
pub fn is_untouched_room(level: &[u8]) -> bool {
    level.split_last_chunk().is_some_and(|(rest, checksum)| crc32fast::hash(rest) == u32::from_le_bytes(*checksum))
}

/// The end of the file header. Descent 1 has only the offset of the hostages' text, which is the level's `end`.
fn settings(generation: Generation, palette: &str, end: usize) -> Vec<u8> {
    let mut settings = Writer::default();
    if generation == Generation::Descent1 {
        settings.count(end);
        return settings.0;
    }
    let countdown = 30i32;
    let reactor_strength = -1;
    let flickering_lights = 0;
    let return_segment = 0;
    settings.bytes(format!("{palette}.256\n").as_bytes());
    settings.put(&[countdown, reactor_strength, flickering_lights, return_segment]);
    settings.put(&[DVec3::X, DVec3::Z, DVec3::Y].map(FixVec::nearest));
    settings.0
}

/// The level's name, and a file name for each model slot. The game gives an object that is no robot the first model of
/// that name, and so would turn it into model 0 if both names were empty. With no such model, it keeps its slot.
fn names(generation: Generation, occupants: &[Occupant]) -> Vec<u8> {
    let slot = |occupant: &Occupant| match occupant.kind {
        OccupantKind::Robot(..) => None,
        OccupantKind::Reactor { model, .. } | OccupantKind::Exhibit(model) => Some(usize::from(model)),
    };
    let mut names = Writer::default();
    let count = occupants.iter().filter_map(slot).max().map_or(0, |last| last + 1);
    names.bytes(if generation == Generation::Descent1 { b"Matcen\0" } else { b"Matcen\n" });
    names.put(&(count as u16)).bytes(&b"none\0\0\0\0\0\0\0\0\0".repeat(count));
    names.0
}

/// A mine of one segment that reaches `half` from the origin.
fn cube(generation: Generation, half: f64) -> Vec<u8> {
    const WALL_TEXTURE: u16 = 1;
    const WALL_LIGHT: u16 = 0x7800;
    const FOUR_TEXTURES: u16 = 4 * 2048;
    const LIGHT_ON_ROBOTS: f64 = 1.5;
    let mut mine = Writer::default();
    mine.put(&(0u8, 8u16, 1u16));
    for z in [-1.0, 1.0] {
        mine.put(
            &[(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, y)| FixVec::nearest(dvec3(x, y, z) * half)),
        );
    }
    let no_neighbours = 0u8;
    let no_doors = 0u8;
    let no_purpose = [0i8, -1, -1, 0];
    mine.put(&(no_neighbours, [0u16, 1, 2, 3, 4, 5, 6, 7]));
    if generation == Generation::Descent1 {
        mine.put(&((LIGHT_ON_ROBOTS * 4096.0) as u16));
    }
    let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(u, v)| [u * FOUR_TEXTURES, v * FOUR_TEXTURES, WALL_LIGHT]);
    mine.put(&no_doors).put(&[(WALL_TEXTURE, corners); 6]);
    if generation == Generation::Descent2 {
        mine.put(&(no_purpose, Fix::nearest(LIGHT_ON_ROBOTS)));
    }
    mine.0
}

/// Writes an occupant, which faces the player. With no occupant, writes the player, who faces along Z.
fn object(out: &mut Writer, generation: Generation, occupant: Option<&Occupant>, position: DVec3) {
    const CLUTTER_OBJECT: u8 = 11;
    /// How fast an exhibit spins, in turns a second.
    const SPIN: DVec3 = dvec3(0.0, 0.125, 0.0);
    let [no_control, ai, slew, reactor_control] = [0, 1, 5, 16];
    let [still, physics, spinning] = [0, 1, 3];
    let kind = occupant.map(|occupant| occupant.kind);
    let (type_id_control_and_movement, model): ([u8; 4], u8) = match kind {
        None => ([PLAYER_OBJECT, 0, slew, physics], 0),
        Some(OccupantKind::Robot(number, _)) => ([ROBOT_OBJECT, number, ai, physics], 0),
        Some(OccupantKind::Reactor { number, model }) => ([REACTOR_OBJECT, number, reactor_control, still], model),
        Some(OccupantKind::Exhibit(model)) => ([CLUTTER_OBJECT, 0, no_control, spinning], model),
    };
    let is_model = 1u8;
    let flags = 0u8;
    let segment = 0i16;
    let ahead = if kind.is_some() { -1.0 } else { 1.0 };
    let position = FixVec::nearest(position);
    out.put(&(type_id_control_and_movement, is_model, flags, segment, position));
    out.put(&[DVec3::X * ahead, DVec3::Y, DVec3::Z * ahead].map(FixVec::nearest));
    // The game replaces a robot's radius, shields and physics, and there is nothing to drop.
    let radius_and_shields = [occupant.map_or(SHIP_RADIUS, |it| it.radius), 30.0];
    out.put(&(radius_and_shields.map(Fix::nearest), position)).bytes(&[0; 3]);
    match kind {
        None => out.bytes(&[0; 64]),
        Some(OccupantKind::Robot(_, behaviour)) if generation == Generation::Descent1 => {
            // Only "still" and "normal" have the same numbers in both games.
            let behaviour = if behaviour == Behaviour::Still { behaviour } else { Behaviour::Normal };
            out.bytes(&[0; 64]).put(&behaviour.code()).bytes(&[0; 23])
        }
        Some(OccupantKind::Robot(_, behaviour)) => out.bytes(&[0; 64]).put(&behaviour.code()).bytes(&[0; 19]),
        Some(OccupantKind::Reactor { .. }) => out,
        Some(OccupantKind::Exhibit(_)) => out.put(&FixVec::nearest(SPIN)),
    };
    let no_texture_override = -1i32;
    out.count(model.into()).bytes(&[0; 64]).put(&no_texture_override);
}
