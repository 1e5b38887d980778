//! A page that is being painted, and the two ways of filling the texels that no face shows.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec4};
use image::{Rgba, RgbaImage};

use super::sampling::{ColourSum, colour_of};
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Look, Material, Texture};

const SIDE: i32 = BITMAP_SIZE as i32;

/// The colours that have been added to each texel of a page. It repeats beyond its edges.
#[derive(Clone)]
pub struct PageCanvas(Vec<ColourSum>);

impl Default for PageCanvas {
    fn default() -> Self {
        Self(vec![ColourSum::default(); (SIDE * SIDE) as usize])
    }
}

fn index(texel: IVec2) -> usize {
    (texel.y.rem_euclid(SIDE) * SIDE + texel.x.rem_euclid(SIDE)) as usize
}

impl PageCanvas {
    pub fn add(&mut self, uv: DVec2, colour: Vec4) {
        self.0[index((uv * f64::from(SIDE)).floor().as_ivec2())].add(colour);
    }

    /// The finished page. An unpainted texel next to painted ones takes their colour, because a port's filtering
    /// reaches that far. The other unpainted texels show the `background`.
    pub fn padded(self, background: &RgbaImage) -> RgbaImage {
        const RINGS: [&[(i32, i32)]; 3] =
            [&[(0, 0)], &[(1, 0), (-1, 0), (0, 1), (0, -1)], &[(1, 1), (-1, 1), (1, -1), (-1, -1)]];
        RgbaImage::from_fn(BITMAP_SIZE, BITMAP_SIZE, |x, y| {
            let total = |ring: &&[(i32, i32)]| {
                let texels = ring.iter().map(|&step| self.0[index(IVec2::new(x as i32, y as i32) + IVec2::from(step))]);
                texels.fold(ColourSum::default(), ColourSum::merged)
            };
            RINGS.iter().map(total).find(|total| !total.is_empty()).map_or(background[(x, y)], ColourSum::mean)
        })
    }
}

/// A column and a row of a page, and the colour there.
pub type Texel = ((u32, u32), Rgba<u8>);

/// A page of texels that include their own padding. The rest get the mean colour, because a port's mipmaps blend them in.
pub fn page_of<'a>(texels: impl Iterator<Item = &'a Texel> + Clone) -> RgbaImage {
    let Rgba([red, green, blue, _]) =
        texels.clone().map(|&(_, colour)| colour_of(colour)).collect::<ColourSum>().mean();
    let mut image = RgbaImage::from_pixel(BITMAP_SIZE, BITMAP_SIZE, [red, green, blue, 255].into());
    texels.for_each(|&(cell, colour)| image[cell] = colour);
    image
}

/// A new material that shows a page.
pub fn page_material(name: String, page: RgbaImage, emissive: bool) -> Material {
    Material { name, look: Look::Texture(Texture { image: Some(Arc::new(page)), ..Texture::default() }), emissive }
}
