//! What polygons are painted with.

use std::sync::Arc;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{MaterialId, Recolouring};

/// A flat colour as the game stores it: five bits each of red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rgb555(pub u16);

impl Rgb555 {
    /// The nearest colour to an sRGB one.
    pub fn from_srgb(rgb: [u8; 3]) -> Self {
        Self(rgb.iter().fold(0, |bits, &channel| bits << 5 | ((u16::from(channel) * 31 + 127) / 255)))
    }

    /// The colour in sRGB, as `#rrggbb`.
    pub fn to_hex(self) -> String {
        let [red, green, blue] = self.to_srgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The colour in sRGB.
    pub fn to_srgb(self) -> [u8; 3] {
        [10, 5, 0].map(|shift| (((self.0 >> shift & 31) * 255 + 15) / 31) as u8)
    }
}

/// A named colour or texture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// As the modeller named it.
    pub name: String,
    /// Its colour or texture.
    pub look: Look,
    /// Whether it should stay bright in the dark.
    pub emissive: bool,
}

/// The two kinds of paint that the game has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Look {
    /// One colour, which the game does not light.
    Flat(Rgb555),
    /// An entry of the model's texture list.
    Texture(Texture),
}

/// A texture: the modeller's own image, one of the game's bitmaps, or only a place in the list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// The modeller's own image, in sRGB.
    #[serde(with = "super::pixels::optional")]
    pub image: Option<Arc<RgbaImage>>,
    /// The name of the game bitmap that it stands for.
    pub bitmap: Option<String>,
    /// The entry of the model's texture list that it must take. Without one it takes the first that is free.
    pub entry: Option<u16>,
    /// Whether the game's bitmap that it shows has clear texels. This depends on the game, so a project does not store
    /// it: [`Game::mark_bitmap_holes`](crate::game::Game::mark_bitmap_holes) sets it.
    #[serde(default)]
    pub bitmap_has_holes: bool,
    /// Whether Matcen laid its image out for painting, and so may put more polygons on the part that none shows.
    #[serde(default)]
    pub is_page: bool,
    /// Its image without the strokes that were painted on it, which is what the eraser brings back. It has the image's
    /// size.
    #[serde(default, with = "super::pixels::optional")]
    pub unpainted: Option<Arc<RgbaImage>>,
    /// The changes of colour that are made to every frame, in order, if it is one of the game's animations.
    #[serde(default)]
    pub recolourings: Vec<Recolouring>,
}

/// Whether an image has pixels that the game would leave out.
pub(crate) fn has_clear_pixels(image: &RgbaImage) -> bool {
    image.pixels().any(|pixel| pixel[3] < 128)
}

impl Texture {
    /// Whether what is behind it may show through: its own image has clear pixels, or the game's bitmap has.
    pub fn has_holes(&self) -> bool {
        self.bitmap_has_holes || self.image.as_deref().is_some_and(has_clear_pixels)
    }

    /// A picture of the game's bitmap, in the colours that this texture gives it.
    pub(crate) fn recoloured(&self, picture: Arc<RgbaImage>) -> Arc<RgbaImage> {
        self.recolourings.iter().fold(picture, |picture, change| change.of_image(&picture).into())
    }

    /// Keeps its image as it is now for the eraser, unless an earlier stroke has done so.
    pub(crate) fn keep_unpainted(&mut self) {
        if self.unpainted.is_none() {
            self.unpainted.clone_from(&self.image);
        }
    }

    /// The grey chequerboard that stands in for a picture that is not at hand.
    pub(crate) fn placeholder() -> RgbaImage {
        RgbaImage::from_fn(super::limits::BITMAP_SIZE, super::limits::BITMAP_SIZE, |x, y| {
            let grey = if (x / 16 + y / 16).is_multiple_of(2) { 215 } else { 180 };
            [grey, grey, grey, 255].into()
        })
    }
}

impl Material {
    /// A flat colour.
    pub fn flat(name: impl Into<String>, colour: Rgb555) -> Self {
        Self { name: name.into(), look: Look::Flat(colour), emissive: false }
    }

    /// Its texture, unless it is a flat colour.
    pub fn texture(&self) -> Option<&Texture> {
        match &self.look {
            Look::Flat(_) => None,
            Look::Texture(texture) => Some(texture),
        }
    }

    /// Its texture, for changing it.
    pub fn texture_mut(&mut self) -> Option<&mut Texture> {
        match &mut self.look {
            Look::Flat(_) => None,
            Look::Texture(texture) => Some(texture),
        }
    }
}

/// Which entry of the model's texture list each textured material is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextureList {
    entries: Vec<(MaterialId, u16)>,
}

impl TextureList {
    /// Numbers the textures of `used`: first those that ask for an entry, then the rest into the gaps.
    pub fn new<'a>(used: impl Iterator<Item = (MaterialId, &'a Texture)>) -> Self {
        let asked: Vec<(MaterialId, Option<u16>)> = used.map(|(id, texture)| (id, texture.entry)).collect();
        let mut free = (0..=u16::MAX).filter(|&entry| asked.iter().all(|&(_, taken)| taken != Some(entry)));
        let mut entry_for = |asked: Option<u16>| asked.or_else(|| free.next()).unwrap_or(u16::MAX);
        Self { entries: asked.iter().map(|&(id, entry)| (id, entry_for(entry))).collect() }
    }

    /// The length of the list, gaps included.
    pub fn count(&self) -> usize {
        self.entries.iter().map(|&(_, entry)| usize::from(entry) + 1).max().unwrap_or(0)
    }

    /// The entry of a material, if it is a texture in use.
    pub fn entry(&self, material: MaterialId) -> Option<u16> {
        self.entries.iter().find(|pair| pair.0 == material).map(|pair| pair.1)
    }

    /// The first material at an entry.
    pub fn material(&self, entry: u16) -> Option<MaterialId> {
        self.entries.iter().find(|pair| pair.1 == entry).map(|pair| pair.0)
    }

    /// Each textured material in use, with its entry.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, u16)> + '_ {
        self.entries.iter().copied()
    }
}
