//! Trying a robot or a mission in the game.

mod rebirth;
mod test_room;

pub use self::rebirth::{MISSION_KEYS, Rebirth};
pub use self::test_room::{START_KEYS, TestMission};
