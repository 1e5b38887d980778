//! The one table of actions. Menus, toolbars, keys, the command search and the manual's key table all come from it.
//!
//! To add one, write its row in the file of its subject. If it starts a new group, name that in `menus.rs`.

mod action;
mod edit;
mod file;
mod manual;
mod menus;
mod model;
mod paint;
mod rig;
mod select;
mod shape;
mod texture;
mod view;

pub use self::action::{Action, Group, menu};
pub use self::edit::*;
pub use self::file::*;
pub use self::manual::{GESTURES, key_manual};
pub use self::menus::{MENUS, all, for_key};
pub use self::model::*;
pub use self::paint::*;
pub use self::rig::*;
pub use self::select::*;
pub use self::shape::*;
pub use self::texture::*;
pub use self::view::*;
