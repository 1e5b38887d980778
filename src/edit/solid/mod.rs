//! Geometry of single chunks, for the operations to build on.

mod decompose;
mod faces;
mod hull;
mod legal;
mod motion;
mod point_finder;
mod reshape;
mod slice;

pub use decompose::convex_pieces;
pub use faces::{LoosePolygon, assemble, faces_of, open_loops, project_uvs};
pub use hull::painted_hull;
pub use legal::{keeping_loose_points, legalised, loose_points, own_tolerance};
pub use motion::{exact, moved, transformed};
pub use point_finder::PointFinder;
pub use reshape::reshaped;
pub use slice::slice;
