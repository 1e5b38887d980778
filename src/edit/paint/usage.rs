//! Which face each texel of an own image belongs to, and which texels show in more than one place.
//!
//! That is worked out for one small block of the image at a time, when a brush first comes near it. Working out all of a
//! large image, and again whenever a face leaves it, would hold the window for seconds.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec3};

use super::face::{Face, Texel};
use crate::texture::extent;

/// A larger image is never painted in place, because each frame of a stroke copies the image.
const MOST_TEXELS: u32 = 1024 * 1024;
/// Two faces show a texel in the same place if they show it within this many texels of each other.
const SAME_PLACE: f32 = 2.0;
/// The side of a block, in texels.
const BLOCK: u32 = 16;

#[derive(Clone, Copy, Debug)]
struct Claim {
    face: u32,
    gap: f32,
    is_shown: bool,
    position: Vec3,
    texel_length: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct TexelUse {
    /// The face that the texel lies deepest in, or else nearest to.
    claim: Option<Claim>,
    is_shared: bool,
}

#[derive(Clone, Debug, Default)]
struct Block {
    /// The faces that may reach it, with their numbers.
    faces: Vec<(usize, Arc<Face>)>,
    uses: OnceLock<Vec<TexelUse>>,
}

#[derive(Clone, Debug)]
pub(super) struct Usage {
    size: UVec2,
    /// Whether a place and its mirror image count as one, as they do while strokes are mirrored.
    is_mirrored: bool,
    /// The blocks, row by row.
    blocks: Vec<Arc<Block>>,
}

fn index_in_block((column, row): (u32, u32)) -> usize {
    (row % BLOCK * BLOCK + column % BLOCK) as usize
}

impl Usage {
    /// The usage of an image by these numbered faces. None if the image repeats, or is too large.
    pub fn of<'a>(
        size: UVec2,
        faces: impl Iterator<Item = (usize, &'a Arc<Face>)> + Clone,
        is_mirrored: bool,
    ) -> Option<Self> {
        size.x.checked_mul(size.y).filter(|count| (1..=MOST_TEXELS).contains(count))?;
        let repeats = |face: &Face| {
            let (min, max) = extent(face.uvs.iter().copied());
            (max - min).max_element() > 1.0 + 1e-9
        };
        if faces.clone().any(|(_, face)| repeats(face)) {
            return None;
        }
        let blocks = (0..size.x.div_ceil(BLOCK) * size.y.div_ceil(BLOCK)).map(|_| Arc::default()).collect();
        let mut usage = Self { size, is_mirrored, blocks };
        faces.for_each(|(number, face)| usage.add(number, face));
        Some(usage)
    }

    fn block_index(&self, block: UVec2) -> usize {
        (block.y * self.size.x.div_ceil(BLOCK) + block.x) as usize
    }

    /// The column and row of each block that a face may reach.
    fn blocks_under(&self, face: &Face) -> Vec<UVec2> {
        let [columns, rows] = face.lines_near(self.size).map(|lines| {
            let mut blocks = Vec::from_iter(lines.map(|line| line / BLOCK));
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        });
        rows.iter().flat_map(|&row| columns.iter().map(move |&column| UVec2::new(column, row))).collect()
    }

    pub fn add(&mut self, number: usize, face: &Arc<Face>) {
        for place in self.blocks_under(face) {
            let index = self.block_index(place);
            let block = Arc::make_mut(&mut self.blocks[index]);
            block.faces.push((number, face.clone()));
            if let Some(mut uses) = block.uses.take() {
                self.mark(place, number, face, &mut uses);
                Arc::make_mut(&mut self.blocks[index]).uses = uses.into();
            }
        }
    }

    /// Forgets a face, which must be the very one that was added.
    pub fn remove(&mut self, face: &Arc<Face>) {
        for place in self.blocks_under(face) {
            let index = self.block_index(place);
            let others = self.blocks[index].faces.iter().filter(|other| !Arc::ptr_eq(&other.1, face));
            self.blocks[index] = Block { faces: others.cloned().collect(), uses: OnceLock::new() }.into();
        }
    }

    fn use_of(&self, pixel: (u32, u32)) -> &TexelUse {
        let place = UVec2::from(pixel) / BLOCK;
        let block = &self.blocks[self.block_index(place)];
        let uses = block.uses.get_or_init(|| {
            let mut uses = vec![TexelUse::default(); (BLOCK * BLOCK) as usize];
            block.faces.iter().for_each(|(number, face)| self.mark(place, *number, face, &mut uses));
            uses
        });
        &uses[index_in_block(pixel)]
    }

    /// Enters a face in the `uses` of the block at `place`.
    fn mark(&self, place: UVec2, number: usize, face: &Face, uses: &mut [TexelUse]) {
        let lines = place.to_array().map(|block| block * BLOCK..(block + 1) * BLOCK);
        if !face.covers_texels() {
            return self.mark_swatch(&lines, face, uses);
        }
        let texel_length = face.texel_length(self.size) as f32;
        for texel in face.texels_on_lines(self.size, None, lines) {
            let mut position = texel.position.as_vec3();
            if self.is_mirrored {
                position.x = position.x.abs();
            }
            let is_shown = texel.is_shown();
            let claim = Claim { face: number as u32, gap: texel.gap as f32, is_shown, position, texel_length };
            let texel_use = &mut uses[index_in_block(texel.pixel)];
            if let Some(other) = texel_use.claim.filter(|other| other.is_shown && is_shown) {
                let reach = SAME_PLACE * texel_length.max(other.texel_length);
                texel_use.is_shared |= other.position.distance(position) > reach;
            }
            if texel_use.claim.is_none_or(|other| claim.gap < other.gap) {
                texel_use.claim = Some(claim);
            }
        }
    }

    /// A face that shows a spot or a line of the image stretches those texels all over itself.
    fn mark_swatch(&self, [columns, rows]: &[Range<u32>; 2], face: &Face, uses: &mut [TexelUse]) {
        let (min, max) = extent(face.uvs.iter().map(|&uv| uv * self.size.as_dvec2()));
        let first = (min - 0.5).floor().as_i64vec2();
        let last = (max + 0.5).floor().as_i64vec2();
        let lines =
            |axis: usize| (first[axis]..=last[axis]).map(move |it| it.rem_euclid(self.size[axis].into()) as u32);
        for row in lines(1).filter(|row| rows.contains(row)) {
            for column in lines(0).filter(|column| columns.contains(column)) {
                uses[index_in_block((column, row))].is_shared = true;
            }
        }
    }

    /// Whether no texel that the face shows is seen anywhere else.
    pub fn is_private(&self, face: &Face) -> bool {
        let is_shared = |texel: &Texel| texel.is_shown() && self.use_of(texel.pixel).is_shared;
        face.covers_texels() && !face.texels(self.size, None).iter().any(is_shared)
    }

    /// Whether it falls to this face to paint the texel.
    pub fn belongs_to(&self, number: usize, texel: &Texel) -> bool {
        let TexelUse { claim, is_shared } = self.use_of(texel.pixel);
        !is_shared && claim.is_some_and(|claim| claim.face as usize == number && claim.gap == texel.gap as f32)
    }
}
