//! The exact draw order: a plane for each joint that has one, and a search among faces that never move.

pub mod candidates;
pub mod cost;
mod divide;
pub mod graph;
pub mod joints;
pub mod rigid;
mod runs;
