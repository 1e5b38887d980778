//! Puts robots into the game: chooses their slots, and writes HXMs, V-HAMs and whole missions.
//!
//! | Part | Job |
//! |---|---|
//! | `level` | One level's HXM and POG: what has room in them, and putting a compiled model in or taking it out |
//! | `choose`, `share`, `install` | Choose each robot's slot and its share of a level's room, build it for that, and put it in |
//! | `other` | What a reactor, the ship or a weapon needs besides that |
//! | `loose` | An HXM or V-HAM that lies on disk by itself |
//! | `recipe`, `hog` | A recipe, and building it into a mission's HOG |
//! | `additions` | The robots and weapons that a mission adds through its V-HAM |
//! | `publish` | The mission as players get it |
//! | `faults`, `portability` | What would end the game, or some versions of it |
//! | `room`, `play` | A mission of one room, and starting the game |
//!
//! A loose HXM, a mission and a test room each first take back what their [record](crate::format::record) says that
//! Matcen wrote, and then go through `install`. So a result never depends on earlier results.

mod additions;
mod choose;
mod faults;
mod hog;
mod install;
mod level;
mod loose;
mod other;
mod play;
mod portability;
pub mod problems;
mod publish;
mod recipe;
mod resemblance;
mod room;
mod share;

pub use self::faults::faults_of;
pub(crate) use self::hog::levels_named;
pub use self::hog::{BuiltEntry, Contribution, MissionBuild, MissionOptions, build, build_for_players, plan};
pub use self::install::Installed;
pub use self::level::{Level, Room, take_back};
pub use self::loose::Occupancy;
pub(crate) use self::loose::{LooseFile, write_hxm, write_vham};
pub use self::play::{MISSION_KEYS, Rebirth, START_KEYS, TestMission};
pub use self::publish::Publication;
pub use self::recipe::{Entry, Recipe, RecipeText, WeaponEntry};
