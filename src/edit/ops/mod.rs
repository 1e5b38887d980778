//! The modelling operations. Each changes a [`Draft`](super::Draft), mostly where its selection is, or says why not.

mod bevel;
mod boolean;
mod bridge;
mod clipboard;
mod cuts;
mod dissolve;
mod faces;
mod flatten;
mod guns;
mod materials;
mod paint;
mod pivot;
mod points;
mod poses;
mod primitive;
mod rebuild;
mod remedy;
mod seat;
pub(super) mod selected;
mod solids;
mod transform;
mod tree;
mod uv;

pub use bevel::{bevel, bevel_corners};
pub use boolean::{intersect, join, separate, subtract, union};
pub use bridge::bridge;
pub use clipboard::{copy, duplicate, mirror_copy, paste, radial_array};
pub use cuts::{Stroke, knife, loop_cut, subdivide};
pub use dissolve::dissolve;
pub use faces::{extrude, extrusion_axes, flip_normals, inset, inset_each, push, recalculate_outside, reorder_corners};
pub use flatten::flatten;
pub use guns::{add_gun, arm, renumber_gun, set_gun, set_stats};
pub use materials::{
    add_material, light_flat_colours, place_in_run, remove_unused_materials, rename_material, replace_look,
    set_emissive, slide_run, unpin_run,
};
pub use paint::{paint, paint_items, paint_new_colour, paint_with, toggle_engine_glow};
pub use points::{add_point, delete, fill_holes, make_polygon, weld};
pub(super) use poses::ROOT_IS_STILL;
pub use poses::{copy_pose, mirror_limb, mirror_pose, set_angles, turn_joint};
pub use primitive::{Primitive, RoundShape, add_outline, add_primitive, set_sides};
pub use remedy::{apply_remedy, take_fitted};
pub use seat::seat_joints;
use selected::some;
pub use solids::{Keep, attach, clip, convex_hull, split_into_convex};
pub use transform::{flip_axis, move_corner, move_points, set_pivot, snap_to_grid, transform};
pub(super) use tree::reorder;
pub use tree::{add_submodel, delete_submodel, move_chunks, move_submodel, pin_plane, rename, renumber, reparent};
pub use uv::{fit_uvs, map_uvs, project_box, project_planar, set_uv, snap_uvs, transform_uvs, wrap_uvs};

pub use super::symmetry::twin_of;
