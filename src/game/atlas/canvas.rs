//! A 64x64 image that is painted by averaging samples.

use glam::{DVec2, IVec2, Vec4};
use image::RgbaImage;

use crate::model::limits::BITMAP_SIZE;

const SIDE: i32 = BITMAP_SIZE as i32;

/// For each texel the sum of its samples, and their count.
#[derive(Clone)]
pub(super) struct Canvas(Vec<(Vec4, f32)>);

impl Default for Canvas {
    fn default() -> Self {
        Self(vec![(Vec4::ZERO, 0.0); (SIDE * SIDE) as usize])
    }
}

fn index(texel: IVec2) -> usize {
    (texel.y.rem_euclid(SIDE) * SIDE + texel.x.rem_euclid(SIDE)) as usize
}

/// A pixel's colour, multiplied by its alpha so that clear pixels lend none to a mean.
fn premultiplied(pixel: image::Rgba<u8>) -> Vec4 {
    let colour = Vec4::from(pixel.0.map(f32::from));
    (colour.truncate() * colour.w / 255.0).extend(colour.w)
}

/// The mean of some samples, either opaque or clear.
fn mean((sum, count): (Vec4, f32)) -> image::Rgba<u8> {
    let [red, green, blue] = (sum.truncate() * 255.0 / sum.w.max(1.0)).round().to_array().map(|value| value as u8);
    [red, green, blue, if sum.w / count < 127.5 { 0 } else { 255 }].into()
}

/// The pixel at some texture coordinates of a repeating image.
pub(super) fn sample(image: &RgbaImage, uv: DVec2) -> Vec4 {
    let size = glam::UVec2::from(image.dimensions());
    let at = (uv.fract_gl() * size.as_dvec2()).as_uvec2().min(size - 1);
    premultiplied(image[(at.x, at.y)])
}

/// An image at 64x64: each texel is the mean of the pixels under it.
pub fn shrink(image: &RgbaImage) -> RgbaImage {
    let under = |texel: u32, size: u32| {
        let edge = |texel: u32| {
            ((u64::from(texel) * u64::from(size) + u64::from(BITMAP_SIZE / 2)) / u64::from(BITMAP_SIZE)) as u32
        };
        let middle = (2 * texel + 1) * size.min(BITMAP_SIZE) / (2 * BITMAP_SIZE);
        if size < BITMAP_SIZE { middle..(middle + 1).min(size) } else { edge(texel)..edge(texel + 1) }
    };
    RgbaImage::from_fn(BITMAP_SIZE, BITMAP_SIZE, |x, y| {
        let pixels = under(y, image.height()).flat_map(|y| under(x, image.width()).map(move |x| image[(x, y)]));
        mean(pixels.fold((Vec4::ZERO, 0.0), |(sum, count), pixel| (sum + premultiplied(pixel), count + 1.0)))
    })
}

impl Canvas {
    pub fn add(&mut self, uv: DVec2, colour: Vec4) {
        let texel = &mut self.0[index((uv * f64::from(SIDE)).floor().as_ivec2())];
        *texel = (texel.0 + colour, texel.1 + 1.0);
    }

    /// A bare texel next to painted ones takes their colour, because filtering reaches that far. Others show
    /// the `background`.
    pub fn finish(self, background: &RgbaImage) -> RgbaImage {
        const RINGS: [&[(i32, i32)]; 3] =
            [&[(0, 0)], &[(1, 0), (-1, 0), (0, 1), (0, -1)], &[(1, 1), (-1, 1), (1, -1), (-1, -1)]];
        RgbaImage::from_fn(BITMAP_SIZE, BITMAP_SIZE, |x, y| {
            let total = |ring: &&[(i32, i32)]| {
                let texels = ring.iter().map(|&step| self.0[index(IVec2::new(x as i32, y as i32) + IVec2::from(step))]);
                texels.fold((Vec4::ZERO, 0.0), |sum, texel| (sum.0 + texel.0, sum.1 + texel.1))
            };
            RINGS.iter().map(total).find(|total| total.1 > 0.0).map_or(background[(x, y)], mean)
        })
    }
}
