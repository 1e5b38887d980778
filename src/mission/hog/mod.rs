//! Builds a recipe into a mission's HOG.

mod build;
mod entries;
mod levels;
mod record;
mod slots;
mod unrecorded;

pub use self::build::{BuiltEntry, MissionBuild, build, plan};
pub(super) use self::record::{set_custom_files, store_levels, take_back_build};
