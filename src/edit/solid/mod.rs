//! Geometry of single chunks, for the operations to build on.

mod absorb;
mod bevel;
mod boolean;
mod cells;
pub mod cut;
mod decompose;
mod faces;
mod flatten;
mod hull;
mod inset;
mod legal;
mod motion;
mod point_finder;
mod reshape;
mod slice;
mod texture;

pub use absorb::across_dents;
pub use bevel::Bevel;
pub use boolean::{Boolean, combined, solid_of};
pub use decompose::convex_pieces;
pub use faces::{LoosePolygon, assemble, faces_of, open_loops, project_uvs};
pub use flatten::{Kept, flattened};
pub use hull::{hull, painted_hull, wrapped};
pub use inset::inset;
pub use legal::{is_convex, is_joined_alike, is_solid, keeping_loose_points, legalised, loose_points, own_tolerance};
pub use motion::{FLIP, exact, mirrored, moved, transformed};
pub use point_finder::{PointFinder, counterparts, mirror_each_other};
pub use reshape::{NOT_CONVEX, reshaped};
pub use slice::{slice, symmetrised};
pub use texture::{continued, lock_textures};
