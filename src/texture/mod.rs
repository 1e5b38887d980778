//! Gets colours onto the game's 64x64 bitmaps, which are called *pages* here. It knows neither the game's data nor the fit.
//!
//! | To | Use |
//! |---|---|
//! | Read an image, and average what was read | `sampling` |
//! | Paint a page, and pad what is painted | `canvas` |
//! | Unwrap triangles, and lay them out on pages | `charts`, then `pack_charts` |
//! | Bring an image of any size onto pages, keeping its UV islands | `repack`, which uses `islands` and `pack_boxes` |
//! | Turn flat colours into a page, so that the game lights them | `swatches` |
//! | Keep hues that a palette lacks | `hues` |
//!
//! There are two packers because they serve different needs. A chart is resampled anyway, so it may be turned and
//! nested by its outline. An island stays an upright box, so that a drawn pattern can be copied texel for texel.

mod canvas;
mod charts;
mod hues;
mod in_palette;
mod islands;
mod pack_boxes;
mod pack_charts;
pub mod problems;
mod repack;
mod sampling;
mod swatches;

pub(crate) use canvas::{Texel, page_material, page_of};
pub(crate) use charts::{ChartTriangle, unwrap};
pub use hues::keep_hues;
pub(crate) use hues::lost_hues;
pub(crate) use in_palette::in_palette;
pub(crate) use pack_charts::{Chart, PlacedChart, pack_charts};
pub(crate) use repack::MOST_PAGES;
pub use repack::fit_images;
pub(crate) use sampling::{ColourSum, colour_at, differing_pixels, extent, point_sampled, resized, shrink};
pub use swatches::light_flat_colours;
