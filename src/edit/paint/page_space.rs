//! Finds room for one more face on a page that is partly in use, without turning or scaling it.

use glam::{DVec2, UVec2};

use super::face::{CELLS, Face};
use crate::model::limits::BITMAP_SIZE;
use crate::texture::extent;

const SIDE: usize = BITMAP_SIZE as usize;
/// A corner this near to a cell's border counts as lying on it.
const SLACK: f64 = 1e-6;

/// Some cells of a page, as one bit for each in every row.
#[derive(Clone, Debug)]
pub(super) struct PageSpace([u64; SIDE]);

impl PageSpace {
    /// The cells that these faces take, with their padding.
    pub fn taken_by<'a>(faces: impl Iterator<Item = &'a Face>) -> Self {
        let mut rows = [0; SIDE];
        for face in faces {
            let corners =
                face.uvs.iter().map(|uv| (uv.fract_gl() * CELLS).as_uvec2().min(UVec2::splat(BITMAP_SIZE - 1)));
            let spots = corners.filter(|_| !face.covers_texels()).map(<(u32, u32)>::from);
            let texels = face.texels(UVec2::splat(BITMAP_SIZE), None);
            for (column, row) in texels.iter().map(|texel| texel.pixel).chain(spots) {
                rows[row as usize] |= 1 << column;
            }
        }
        Self(rows)
    }

    /// Takes the first place where a footprint fits, and returns the face's texture coordinates there.
    pub fn take(&mut self, footprint: &Footprint) -> Option<Vec<DVec2>> {
        let [width, height] = footprint.size;
        let rows = &footprint.cells.0[..height];
        let mut places = (0..=SIDE - height).flat_map(|top| (0..=SIDE - width).map(move |left| (left, top)));
        let is_free = |&(left, top): &(usize, usize)| {
            rows.iter().zip(&self.0[top..]).all(|(row, taken)| row << left & taken == 0)
        };
        let (left, top) = places.find(is_free)?;
        for (row, taken) in rows.iter().zip(&mut self.0[top..]) {
            *taken |= row << left;
        }
        let shift = DVec2::new(left as f64, top as f64) / CELLS;
        Some(footprint.uvs.iter().map(|&uv| uv + shift).collect())
    }
}

/// The cells that a face takes when it lies in the top left corner of a page.
pub(super) struct Footprint {
    uvs: Vec<DVec2>,
    cells: PageSpace,
    size: [usize; 2],
}

/// The first cell of the box round some corners, and how many cells it spans.
fn cell_box(corners: &[DVec2]) -> (DVec2, DVec2) {
    let (min, max) = extent(corners.iter().copied());
    let first = (min + SLACK).floor();
    (first, ((max - SLACK).ceil() - first).max(DVec2::ONE))
}

/// Whether a face with these corners, in cells, fits on an empty page.
pub(super) fn fits_on_page(corners: &[DVec2]) -> bool {
    cell_box(corners).1.max_element() <= CELLS
}

impl Footprint {
    /// `corners` are in cells, and must [fit on a page](fits_on_page). They move only by whole cells.
    pub fn of(face: &Face, corners: &[DVec2]) -> Self {
        let (first, span) = cell_box(corners);
        // A face that spans the page has no room for padding, which then wraps round to the other side.
        let has_room = span.cmple(DVec2::splat(CELLS - 2.0));
        let padding = DVec2::select(has_room, DVec2::ONE, DVec2::ZERO);
        let size = DVec2::select(has_room, span + 2.0, DVec2::splat(CELLS));
        let uvs: Vec<DVec2> = corners.iter().map(|&corner| (corner - first + padding) / CELLS).collect();
        let cells = PageSpace::taken_by([Face { uvs: uvs.clone(), ..face.clone() }].iter());
        Self { uvs, cells, size: size.to_array().map(|side| side as usize) }
    }
}
