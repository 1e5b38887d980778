//! Geometry of single chunks, for the operations to build on.

mod bevel;
mod boolean;
mod cells;
pub mod cut;
mod decompose;
mod faces;
mod fill_dents;
mod flatten;
mod hull;
mod inset;
mod legal;
mod mirror;
mod motion;
mod reshape;
mod rounding;
mod slice;
mod texture;

pub use bevel::Bevel;
pub use boolean::{Boolean, combined, solid_of};
pub use decompose::convex_pieces;
pub use faces::{LoosePolygon, assemble, faces_of, project_uvs, repaint};
pub use fill_dents::across_dents;
pub use flatten::{Kept, flattened};
pub use hull::{hull, painted_hull, wrapped};
pub use inset::inset;
pub use legal::{is_convex, is_joined_alike, is_solid, keeping_loose_points, legalised, loose_points, own_tolerance};
pub use mirror::{counterparts, mirror_each_other};
pub use motion::{FLIP, exact, mirrored, moved, transformed};
pub use reshape::{not_convex, reshaped};
pub use slice::{slice, symmetrised};
pub use texture::{continued, lock_textures};
