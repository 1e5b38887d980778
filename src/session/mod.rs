//! The application, without a toolkit: the game and its mods, the open robot's file, its link to Blender, and where it
//! goes in the game.
//!
//! A [`Session`] goes with an [`Editor`](crate::edit::Editor), whose document its methods take. Slow work comes in three
//! steps, so that a window stays alive: a method gives the work, any thread runs it, and another method takes the result.

mod games;
mod link;
mod mission;
mod opening;
mod placing;
mod saving;
mod state;

pub use games::{Games, ModLayer};
pub use link::{Link, Reading, Reloaded};
pub use mission::OpenMission;
pub use opening::Loaded;
pub use placing::TestRoom;
pub use saving::{SavePlan, Written};
pub use state::{OwnFile, Session, name_of};
