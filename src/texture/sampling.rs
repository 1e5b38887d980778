//! Reads colours from images, and averages them. A colour is sRGB with alpha, each from 0 to 255.

use glam::{DVec2, UVec2, Vec4};
use image::{Rgba, RgbaImage};

use crate::model::limits::BITMAP_SIZE;

/// The pixel at some texture coordinates of a repeating image, which must not be empty.
#[inline]
pub fn colour_at(image: &RgbaImage, uv: DVec2) -> Vec4 {
    let size = UVec2::from(image.dimensions());
    // Most coordinates need no wrapping, which is slow on processors that have no instruction for it.
    let is_inside = uv.cmpge(DVec2::ZERO).all() && uv.cmplt(DVec2::ONE).all();
    let at = (if is_inside { uv } else { uv.fract_gl() } * size.as_dvec2()).as_uvec2().min(size - 1);
    colour_of(image[(at.x, at.y)])
}

#[inline]
pub fn colour_of(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

/// A colour multiplied by its alpha, so that the hidden colour of a clear pixel counts for nothing.
pub fn premultiplied(colour: Vec4) -> Vec4 {
    (colour.truncate() * colour.w / 255.0).extend(colour.w)
}

/// Colours that are being averaged into one texel. Collect one from colours.
#[derive(Clone, Copy, Default)]
pub struct ColourSum {
    premultiplied: Vec4,
    count: f32,
}

impl ColourSum {
    pub fn add(&mut self, colour: Vec4) {
        self.premultiplied += premultiplied(colour);
        self.count += 1.0;
    }

    pub fn merged(self, other: Self) -> Self {
        Self { premultiplied: self.premultiplied + other.premultiplied, count: self.count + other.count }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0.0
    }

    /// The mean colour. The game has no blending, so it is either opaque or clear.
    pub fn mean(self) -> Rgba<u8> {
        let sum = self.premultiplied;
        let [red, green, blue] = (sum.truncate() * 255.0 / sum.w.max(1.0)).round().as_u8vec3().to_array();
        [red, green, blue, if sum.w / self.count < 127.5 { 0 } else { 255 }].into()
    }
}

impl FromIterator<Vec4> for ColourSum {
    fn from_iter<I: IntoIterator<Item = Vec4>>(colours: I) -> Self {
        let mut sum = Self::default();
        colours.into_iter().for_each(|colour| sum.add(colour));
        sum
    }
}

/// The least and the greatest corner of the box round some points of an image or a chart.
pub fn extent(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}

/// An image at 64x64: each texel is the mean of the pixels under it.
pub fn shrink(image: &RgbaImage) -> RgbaImage {
    resized(image, BITMAP_SIZE)
}

/// An image as a square of this side: each texel is the mean of the pixels under it.
pub fn resized(image: &RgbaImage, side: u32) -> RgbaImage {
    let under = |texel: u32, size: u32| {
        let edge = |texel: u32| ((u64::from(texel) * u64::from(size) + u64::from(side / 2)) / u64::from(side)) as u32;
        let middle = (2 * texel + 1) * size.min(side) / (2 * side);
        if size < side { middle..(middle + 1).min(size) } else { edge(texel)..edge(texel + 1) }
    };
    RgbaImage::from_fn(side, side, |x, y| {
        let pixels = under(y, image.height()).flat_map(|y| under(x, image.width()).map(move |x| image[(x, y)]));
        pixels.map(colour_of).collect::<ColourSum>().mean()
    })
}

/// An image of `side` by `side` pixels, each of which is the pixel of `image` under its middle. It takes no longer for a
/// large image than for a small one.
pub(crate) fn point_sampled(image: &RgbaImage, side: u32) -> RgbaImage {
    if image.dimensions() == (side, side) {
        return image.clone();
    }
    let under = |texel: u32, size: u32| ((2 * u64::from(texel) + 1) * u64::from(size) / (2 * u64::from(side))) as u32;
    let columns = Vec::from_iter((0..side).map(|column| under(column, image.width()) as usize));
    let pixels: &[[u8; 4]] = image.as_raw().as_chunks().0;
    let mut sampled = Vec::with_capacity(columns.len() * columns.len());
    for row in (0..side).map(|row| under(row, image.height()) as usize * image.width() as usize) {
        sampled.extend(columns.iter().map(|column| pixels[row + column]));
    }
    RgbaImage::from_raw(side, side, sampled.into_flattened()).expect("there is a pixel for every place")
}

/// The place and the colour of each pixel of `image` that differs from that of `other`, which has the same size.
pub(crate) fn differing_pixels<'a>(
    image: &'a RgbaImage,
    other: &'a RgbaImage,
) -> impl Iterator<Item = ((u32, u32), Rgba<u8>)> + 'a {
    let rows = |image: &'a RgbaImage| image.as_raw().chunks(4 * image.width().max(1) as usize);
    let changed_rows = (0..).zip(rows(image).zip(rows(other))).filter(|(_, (own, other))| own != other);
    let places = changed_rows.flat_map(|(row, _)| (0..image.width()).map(move |column| (column, row)));
    places.filter(|&place| image[place] != other[place]).map(|place| (place, image[place]))
}
