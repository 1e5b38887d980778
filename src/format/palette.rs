//! The `.256` palette, and images to and from its indices.

use image::{Rgba, RgbaImage};
use quantette::color_map::NearestNeighborColorMap;
use quantette::color_space::srgb8_to_oklab;
use quantette::deps::palette::{Oklab, Srgb};
use quantette::dither::FloydSteinberg;
use quantette::{ImageBuf, PaletteBuf};

use super::bitmap::{Bitmap, CLEAR, SUPER_CLEAR};
use super::bytes::{FormatError, Reader};
use crate::model::Rgb555;

/// The file holds 256 colours and 34 tables of light.
const FILE_SIZE: usize = 256 * (3 + 34);
const BRIGHTEST: u8 = 63;
/// A wrong hue counts this many times more than a wrong lightness. The palettes have few pure greys, and a grey that
/// turns brown looks worse than one that is a little too dark.
const HUE_WEIGHT: f32 = 1.6;

/// The 256 colours that a level is drawn with.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Palette {
    /// Each channel from 0 to 63.
    levels: Vec<[u8; 3]>,
}

impl Palette {
    /// Reads a `.256`.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes).section(FILE_SIZE, "a palette of 9472 bytes")?;
        let levels: Vec<[u8; 3]> = reader.many(256, "the colours")?;
        match levels.as_flattened().iter().position(|&level| level > BRIGHTEST) {
            Some(byte) => Err(FormatError { byte, reason: "a palette's colours go up to 63, and this is more".into() }),
            None => Ok(Self { levels }),
        }
    }

    /// A colour in sRGB.
    pub fn colour(&self, index: u8) -> [u8; 3] {
        self.levels[usize::from(index)].map(|level| ((u16::from(level) * 255 + 31) / u16::from(BRIGHTEST)) as u8)
    }

    /// The index that the game draws a flat colour with: the nearest in RGB.
    pub fn nearest(&self, Rgb555(bits): Rgb555) -> u8 {
        let wanted = [10, 5, 0].map(|shift| i32::from(bits >> shift & 31) * 2);
        let error = |&index: &u8| -> i32 {
            self.levels[usize::from(index)]
                .iter()
                .zip(wanted)
                .map(|(&have, want)| (i32::from(have) - want).pow(2))
                .sum()
        };
        (0..SUPER_CLEAR).min_by_key(error).unwrap_or(0)
    }

    /// A bitmap in these colours. None if its pixels are broken.
    pub fn image(&self, bitmap: &Bitmap) -> Option<RgbaImage> {
        let texel = |index: u8| {
            let [red, green, blue] = self.colour(index);
            [red, green, blue, if bitmap.is_clear(index) { 0 } else { 255 }]
        };
        RgbaImage::from_raw(bitmap.size().0, bitmap.size().1, bitmap.pixels()?.into_iter().flat_map(texel).collect())
    }

    /// Changes each colour that is not clear to the palette's that looks most like it.
    pub(crate) fn match_colours(&self, colours: &mut [Rgba<u8>]) {
        // Paint comes in long runs of one colour, and each run is looked up once.
        let firsts = Vec::from_iter(colours.chunk_by(Rgba::eq).flat_map(|run| run[0].0));
        let Some(row) = RgbaImage::from_raw(firsts.len() as u32 / 4, 1, firsts).filter(|row| !row.is_empty()) else {
            return;
        };
        for (run, index) in colours.chunk_by_mut(Rgba::eq).zip(self.indices(&row, false)) {
            if index != CLEAR {
                let [red, green, blue] = self.colour(index);
                run.fill(Rgba([red, green, blue, 255]));
            }
        }
    }

    /// The indices that look most like each pixel of an image. A pixel less than half opaque becomes [`CLEAR`].
    pub fn indices(&self, image: &RgbaImage, dither: bool) -> Vec<u8> {
        let colours: Vec<Srgb<u8>> = (0..SUPER_CLEAR).map(|index| self.colour(index).into()).collect();
        let pixels: Vec<Srgb<u8>> = image.pixels().map(|pixel| Srgb::new(pixel[0], pixel[1], pixel[2])).collect();
        let map = NearestNeighborColorMap::new(PaletteBuf::new(as_seen(&colours)).expect("254 colours fit"));
        let source = ImageBuf::new(image.width(), image.height(), as_seen(&pixels)).expect("sizes agree");
        let indexed = if dither {
            FloydSteinberg::new().dither_image_to_indexed(source.as_ref(), &map)
        } else {
            source.map_to_indexed(&map)
        };
        indexed
            .indices()
            .iter()
            .zip(image.pixels())
            .map(|(&index, pixel)| if pixel[3] < 128 { CLEAR } else { index })
            .collect()
    }
}

/// Colours in a space where distance says how different they look.
fn as_seen(colours: &[Srgb<u8>]) -> Vec<Oklab> {
    srgb8_to_oklab(colours).into_iter().map(|it| Oklab::new(it.l, it.a * HUE_WEIGHT, it.b * HUE_WEIGHT)).collect()
}
