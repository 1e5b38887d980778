//! Tidies the polygons of a [`Chunk`](crate::model::Chunk): welding, joining, winding and splitting into shells.
//!
//! Everything here takes time in proportion to the chunk, give or take a sort, and keeps the order of what it
//! does not change.

mod bent;
mod clean;
mod dissolve;
mod join;
mod orient;
mod patch;
mod rules;
mod shells;
mod uv_map;
mod weld;

pub use bent::{BentFace, bent_faces};
pub use clean::{drop_degenerate, drop_doubles, stitch};
pub use join::{join, spliced, split_polygon};
pub use orient::{orient_outward, orient_sealed_outward};
pub use patch::{outlines, patches};
pub use rules::is_legal;
pub use shells::shells;
pub use uv_map::UvMap;
pub use weld::{drop_unused_points, subset, weld};
