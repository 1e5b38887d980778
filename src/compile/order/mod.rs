//! The draw order: a plane for each joint that has one, and a search where none does.

mod appraise;
mod candidates;
mod cell;
mod clashes;
pub mod cost;
mod divide;
mod early;
mod graph;
mod joints;
mod moving;
mod rigid;
mod runs;

pub use joints::order;
