//! Puts robots into the game: chooses their slots, and writes HXMs, V-HAMs and whole missions.
//!
//! | Part | Job |
//! |---|---|
//! | `level` | One level's HXM and POG: what has room in them, and putting a compiled model in or taking it out |
//! | `install` | Chooses a slot for each robot, builds it for that slot, and puts it into the levels |
//! | `other` | What a reactor, the ship or a weapon needs besides that |
//! | `loose` | An HXM or V-HAM that lies on disk by itself |
//! | `recipe`, `hog` | A recipe, and building it into a mission's HOG |
//! | `room`, `play` | A mission of one room, and starting the game |
//!
//! A loose HXM, a mission and a test room each first take back what their [record](crate::format::record) says that
//! Matcen wrote, and then go through `install`. So a result never depends on earlier results.

mod hog;
mod install;
mod level;
mod loose;
mod other;
mod play;
pub mod problems;
mod recipe;
mod room;

pub use self::hog::{BuiltEntry, MissionBuild, build, plan};
pub use self::install::Installed;
pub use self::level::{Level, Room, take_back};
pub use self::loose::Occupancy;
pub(crate) use self::loose::{LooseFile, write_hxm, write_vham};
pub use self::play::{Rebirth, START_KEYS, TestMission};
pub use self::recipe::{Entry, Recipe, RecipeText};
