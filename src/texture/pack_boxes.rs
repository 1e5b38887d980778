//! Lays islands out on 64x64 pages, in rows, as large as they will go.

use glam::{DAffine2, DVec2, UVec2};

use super::islands::Island;
use crate::model::limits::BITMAP_SIZE;

/// The texels of padding round each island, for a port's filtering to reach into.
const BORDER: u32 = 1;
/// An island at least this large may go without padding, if that lets it be copied texel for texel.
const BORDERLESS_SIZE: u32 = 16;
/// An island stays this far inside its texels, so that rounding never takes a corner out of them.
const INSET: f64 = 0.05;

/// Which scale factors islands may shrink by.
#[derive(Clone, Copy)]
pub(super) enum Shrinking {
    /// As little as the pages allow.
    Any,
    /// Only so that each texel covers a whole number of pixels, which keeps the edges of a drawn pattern sharp.
    Whole,
}

impl Shrinking {
    fn next_scale(self, scale: f64) -> f64 {
        match self {
            Self::Any => scale * 0.9,
            Self::Whole => scale / 2.0,
        }
    }

    /// The size in texels for an island of so many pixels, limited to one page.
    fn texels(self, pixels: DVec2) -> UVec2 {
        let largest = DVec2::splat(f64::from(BITMAP_SIZE - 2 * BORDER));
        let wanted = match self {
            Self::Any => pixels,
            Self::Whole => pixels / (pixels / largest).ceil().max(DVec2::ONE),
        };
        wanted.ceil().max(DVec2::ONE).min(largest).as_uvec2()
    }
}

/// Returns each island's page with the transform from its old texture coordinates to its new ones, and the number of
/// pages used. That is at most `pages`, unless the islands do not fit even as single texels.
pub(super) fn pack_boxes(islands: &[Island], pages: usize, shrinking: Shrinking) -> (Vec<(usize, DAffine2)>, usize) {
    let sizes =
        |scale: f64| -> Vec<UVec2> { islands.iter().map(|island| shrinking.texels(island.detail * scale)).collect() };
    let page_count = |cells: &[(usize, UVec2)]| cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(1);
    // One texel for each pixel is the most that helps.
    let scales = std::iter::successors(Some(1.0), |&scale| Some(shrinking.next_scale(scale)));
    let scales = scales.skip(1).take_while(|&scale| scale > 1e-4);
    let tries = [(1.0, u32::MAX), (1.0, BORDERLESS_SIZE)].into_iter().chain(scales.map(|scale| (scale, u32::MAX)));
    let laid = |(scale, borderless_size)| (sizes(scale), rows(&sizes(scale), borderless_size));
    let (sizes, cells) = tries.map(laid).find(|it| page_count(&it.1) <= pages).unwrap_or_else(|| laid((0.0, u32::MAX)));
    let placement = |((island, size), &(page, corner)): ((&Island, UVec2), &(usize, UVec2))| {
        let extent = island.max - island.min;
        let room = size.as_dvec2() - 2.0 * INSET;
        let scale = DVec2::select(extent.cmpgt(DVec2::splat(f64::EPSILON)), room / extent, DVec2::ZERO);
        let middle = corner.as_dvec2() + size.as_dvec2() / 2.0;
        let texels_from_uv =
            DAffine2::from_scale_angle_translation(scale, 0.0, middle - island.min.midpoint(island.max) * scale);
        (page, DAffine2::from_scale(DVec2::splat(1.0 / f64::from(BITMAP_SIZE))) * texels_from_uv)
    };
    (islands.iter().zip(sizes).zip(&cells).map(placement).collect(), page_count(&cells))
}

/// Packs boxes in rows, the tallest first. Returns each box's page and least corner.
fn rows(sizes: &[UVec2], borderless_size: u32) -> Vec<(usize, UVec2)> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((sizes[index].y, sizes[index].x)));
    let mut cells = vec![(0, UVec2::ZERO); sizes.len()];
    let mut page = 0;
    let mut at = UVec2::ZERO;
    let mut row_end = 0;
    for index in order {
        let border = if sizes[index].min_element() >= borderless_size { 0 } else { BORDER };
        let size = sizes[index] + 2 * border;
        if at.x + size.x > BITMAP_SIZE {
            at = UVec2::new(0, row_end);
        }
        if at.y + size.y > BITMAP_SIZE {
            page += 1;
            at = UVec2::ZERO;
            row_end = 0;
        }
        cells[index] = (page, at + border);
        at.x += size.x;
        row_end = row_end.max(at.y + size.y);
    }
    cells
}
