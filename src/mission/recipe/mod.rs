//! The recipe that `matcen build` reads: a TOML file that says which robots go into which mission.

mod parse;
mod text;

pub use self::parse::{Entry, Recipe, WeaponEntry};
pub use self::text::RecipeText;
