//! The modelling operations. Each changes a [`Draft`](super::Draft), mostly where its selection is, or says why not.

mod clipboard;
mod faces;
mod paint;
mod points;
mod primitive;
mod remedy;
mod solids;
mod transform;
mod tree;

pub use clipboard::{copy, duplicate, mirror_copy, paste};
pub use faces::{extrude, extrusion_axis, flip_normals, inset, push, recalculate_outside, reorder_corners};
pub use paint::{paint, paint_new_colour, set_uv};
pub use points::{add_point, delete, fill_holes, make_polygon, weld};
pub use primitive::{Primitive, add_outline, add_primitive};
pub use remedy::apply_remedy;
pub use solids::{Keep, attach, clip, convex_hull, split_into_convex};
pub use transform::{flip_axis, move_corner, move_points, snap_to_grid, transform};
pub use tree::{
    add_submodel, delete_submodel, move_chunks, move_submodel, pin_plane, rename, renumber, reparent, set_pivot,
};

use super::Outcome;

/// `selected`, or a refusal that names what to select if there is none of it.
fn some<T>(selected: T, what: &str) -> Outcome<T>
where
    for<'a> &'a T: IntoIterator,
{
    let is_empty = (&selected).into_iter().next().is_none();
    if is_empty { Err(super::Refusal(format!("Select {what} first."))) } else { Ok(selected) }
}
