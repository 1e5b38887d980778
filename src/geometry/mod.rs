//! Planes, polygons, boxes and rays, in `f64`.
//!
//! Axes are Descent's: +X right, +Y up, +Z forward, left-handed. A polygon's outward normal is
//! `(v1 - v0) × (v2 - v0)`.

mod bounds;
mod bvh;
mod camera;
mod facet;
mod hull;
mod plane;
pub mod polygon;
mod ray;
pub(crate) mod ray_bundle;
pub(crate) mod separation;
mod solid;
pub mod tolerance;
mod triangle;

pub use bounds::Bounds;
pub(crate) use bvh::Bvh;
pub use camera::{Aspect, Camera, View};
pub(crate) use facet::Facet;
pub(crate) use hull::convex_hull;
pub use plane::{Plane, Side};
pub use ray::Ray;
pub(crate) use solid::{Probe, Solid};
pub(crate) use triangle::Triangle;
