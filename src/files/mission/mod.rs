//! Whole missions: building a recipe into one, and trying a robot in one.

mod build;
mod entries;
mod levels;
mod own_room;
mod rebirth;
mod recipe;
mod recipe_text;
mod record;
mod slots;
mod test_room;
mod unrecorded;

pub use build::{BuiltEntry, MissionBuild, build, plan};
pub use rebirth::Rebirth;
pub use recipe::{Entry, Recipe};
pub use recipe_text::RecipeText;
pub use test_room::{START_KEYS, TestMission};
