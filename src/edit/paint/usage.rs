//! Which face each texel of an own image belongs to, and which texels show in more than one place.

use glam::{UVec2, Vec3};

use super::face::{Face, Texel};
use crate::texture::extent;

/// A larger image is never painted in place, because this table would take too much memory.
const MOST_TEXELS: u32 = 1024 * 1024;
/// Two faces show a texel in the same place if they show it within this many texels of each other.
const SAME_PLACE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Claim {
    face: u32,
    gap: f32,
    is_shown: bool,
    position: Vec3,
    texel_length: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Usage {
    size: UVec2,
    /// Whether a place and its mirror image count as one, as they do while strokes are mirrored.
    is_mirrored: bool,
    /// For each texel, the face that it lies deepest in, or else nearest to.
    claims: Vec<Option<Claim>>,
    is_shared: Vec<bool>,
}

impl Usage {
    /// The usage of an image by these numbered faces. None if the image repeats, or is too large.
    pub fn of<'a>(size: UVec2, faces: impl Iterator<Item = (usize, &'a Face)>, is_mirrored: bool) -> Option<Self> {
        let count = size.x.checked_mul(size.y).filter(|count| (1..=MOST_TEXELS).contains(count))? as usize;
        let mut usage = Self { size, is_mirrored, claims: vec![None; count], is_shared: vec![false; count] };
        for (number, face) in faces {
            let (min, max) = extent(face.uvs.iter().copied());
            if (max - min).max_element() > 1.0 + 1e-9 {
                return None;
            }
            usage.add(number, face);
        }
        Some(usage)
    }

    fn index(&self, (column, row): (u32, u32)) -> usize {
        (row * self.size.x + column) as usize
    }

    pub fn add(&mut self, number: usize, face: &Face) {
        if !face.covers_texels() {
            return self.add_swatch(face);
        }
        let texel_length = face.texel_length(self.size) as f32;
        for texel in face.texels(self.size, None) {
            let mut position = texel.position.as_vec3();
            if self.is_mirrored {
                position.x = position.x.abs();
            }
            let is_shown = texel.is_shown();
            let claim = Claim { face: number as u32, gap: texel.gap as f32, is_shown, position, texel_length };
            let index = self.index(texel.pixel);
            if let Some(other) = self.claims[index].filter(|other| other.is_shown && is_shown) {
                let reach = SAME_PLACE * texel_length.max(other.texel_length);
                self.is_shared[index] |= other.position.distance(position) > reach;
            }
            if self.claims[index].is_none_or(|other| claim.gap < other.gap) {
                self.claims[index] = Some(claim);
            }
        }
    }

    /// A face that shows a spot or a line of the image stretches those texels all over itself.
    fn add_swatch(&mut self, face: &Face) {
        let (min, max) = extent(face.uvs.iter().map(|&uv| uv * self.size.as_dvec2()));
        let first = (min - 0.5).floor().as_i64vec2();
        let last = (max + 0.5).floor().as_i64vec2();
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let pixel = (column.rem_euclid(self.size.x.into()) as u32, row.rem_euclid(self.size.y.into()) as u32);
                let index = self.index(pixel);
                self.is_shared[index] = true;
            }
        }
    }

    /// Whether no texel that the face shows is seen anywhere else.
    pub fn is_private(&self, face: &Face) -> bool {
        let is_shared = |texel: &Texel| texel.is_shown() && self.is_shared[self.index(texel.pixel)];
        face.covers_texels() && !face.texels(self.size, None).iter().any(is_shared)
    }

    /// Whether it falls to this face to paint the texel.
    pub fn belongs_to(&self, number: usize, texel: &Texel) -> bool {
        let index = self.index(texel.pixel);
        let is_its = |claim: Claim| claim.face as usize == number && claim.gap == texel.gap as f32;
        !self.is_shared[index] && self.claims[index].is_some_and(is_its)
    }
}
