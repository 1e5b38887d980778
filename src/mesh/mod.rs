//! Tidies the polygons of a [`Chunk`](crate::model::Chunk): welding, joining, winding and splitting into shells.
//!
//! Everything here takes time in proportion to the chunk, give or take a sort, and keeps the order of what it
//! does not change.

mod bent;
mod clean;
mod cracks;
mod dissolve;
mod join;
mod orient;
mod patch;
mod point_finder;
mod rims;
mod rules;
mod shells;
mod uv_map;
mod weld;

pub use bent::{BentFace, bent_faces};
pub use clean::{drop_degenerate, drop_doubles};
pub(crate) use cracks::{stitch, stitch_all};
pub use join::join;
pub(crate) use join::{spliced, split_polygon};
pub use orient::orient_outward;
pub(crate) use orient::orient_sealed_outward;
pub(crate) use patch::{groups_sharing_keys, patches};
pub(crate) use point_finder::PointFinder;
pub(crate) use rims::{Tracing, open_loops, outlines, trace_rims};
pub use rules::is_legal;
pub use shells::shells;
pub use uv_map::UvMap;
pub use weld::weld;
pub(crate) use weld::{drop_unused_points, subset, weld_targets};
