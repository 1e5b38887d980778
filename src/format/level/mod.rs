//! As much of the two games' levels as robots need: a level's palette, who is in it, where the player starts, and a one-room level.

mod mine;
mod player_start;
mod population;
mod room;

pub use self::player_start::with_player_beside;
pub use self::population::{Drop, Placed, Population};
pub use self::room::{Occupant, OccupantKind, is_untouched_room, room, room_for};
use super::bytes::{Reader, name_from};
use super::hog::split_name;

/// The extensions of the levels of Descent 2, its demo, Descent 1 and its shareware.
pub const EXTENSIONS: [&str; 4] = ["rl2", "sl2", "rdl", "sdl"];
const SIGNATURE: &[u8] = b"LVLP";
const GAME_SIGNATURE: u16 = 0x6705;
const PLAYER_OBJECT: u8 = 4;
const REACTOR_OBJECT: u8 = 9;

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

/// The MN2 or MSN of a mission with one level.
pub fn mission_file(title: &str, level: &str) -> Vec<u8> {
    let title: Vec<u8> = super::bytes::name_bytes(title).take(25).collect();
    [b"name = ", &title[..], format!("\r\ntype = normal\r\nnum_levels = 1\r\n{level}\r\n").as_bytes()].concat()
}
