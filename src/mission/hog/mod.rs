//! Builds a recipe into a mission's HOG.

mod added;
mod build;
mod entries;
mod hiding;
mod levels;
mod outcome;
mod record;
mod slots;
mod source;
mod unrecorded;
mod warnings;

pub(super) use self::added::weapon_model;
pub use self::build::{MissionOptions, build, build_for_players, plan};
pub(crate) use self::entries::levels_named;
pub(super) use self::hiding::refuse_to_hide_a_build;
pub use self::outcome::{BuiltEntry, Contribution, MissionBuild};
pub(super) use self::record::{record_in, set_custom_files, store_levels, take_back_build};
