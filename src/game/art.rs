//! The game's bitmaps, by number and by name.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;
use serde::Serialize;

use crate::format::bitmap::Bitmap;
use crate::format::palette::Palette;
use crate::format::pog::Pog;
use crate::model::names::base_name;

/// One PIG in one palette, with any POG over it. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Art {
    stock: Arc<Vec<Bitmap>>,
    numbers: Arc<HashMap<String, u16>>,
    replaced: Arc<BTreeMap<u16, Bitmap>>,
    palette: Option<Arc<(String, Palette)>>,
    images: Arc<Mutex<HashMap<u16, Option<Arc<RgbaImage>>>>>,
}

/// One line of a list of bitmaps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BitmapInfo {
    /// Bitmap numbers count from 1.
    pub number: u16,
    /// Later frames of an animation end in `#` and their number.
    pub name: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Whether it stays bright in the dark.
    pub unlit: bool,
}

impl Art {
    /// The bitmaps of a PIG, with a palette and its name if there is one.
    pub fn new(mut bitmaps: Vec<Bitmap>, palette: Option<(String, Palette)>) -> Self {
        bitmaps.truncate(usize::from(u16::MAX) - 1);
        let numbered = || (1..u16::MAX).zip(&bitmaps);
        let mut numbers = HashMap::new();
        // An animation's bare name means its first frame, unless a still bitmap has that name.
        let first_frames = numbered().filter(|(_, bitmap)| bitmap.frame() == Some(0));
        for (number, name) in numbered().map(|(n, b)| (n, full_name(b))).chain(first_frames.map(|(n, b)| (n, b.name())))
        {
            numbers.entry(name.to_ascii_lowercase()).or_insert(number);
        }
        Self { stock: bitmaps.into(), numbers: numbers.into(), palette: palette.map(Arc::new), ..Self::default() }
    }

    pub(super) fn with_pog(mut self, pog: &Pog) -> Self {
        let bitmaps = pog.bitmaps.iter().map(|(number, bitmap)| (number as u16, bitmap.clone()));
        Arc::make_mut(&mut self.replaced).extend(bitmaps);
        Self { images: Arc::default(), ..self }
    }

    pub(super) fn with_pog_of(self, other: &Self) -> Self {
        Self { replaced: other.replaced.clone(), images: Arc::default(), ..self }
    }

    /// The same bitmaps in other colours.
    pub(super) fn with_palette(self, name: &str, palette: Palette) -> Self {
        Self { palette: Some(Arc::new((name.into(), palette))), images: Arc::default(), ..self }
    }

    /// Whether both show the same picture for every name and number.
    pub(crate) fn has_same_bitmaps(&self, other: &Self) -> bool {
        self.stock == other.stock && self.replaced == other.replaced && self.palette == other.palette
    }

    /// How many bitmaps the PIG has.
    pub fn count(&self) -> u16 {
        self.stock.len() as u16
    }

    /// Its palette. Without one there are no pictures.
    pub fn palette(&self) -> Option<&Palette> {
        self.palette.as_deref().map(|named| &named.1)
    }

    /// The palette's name, such as `groupa`.
    pub fn palette_name(&self) -> &str {
        self.palette.as_deref().map_or("", |named| &named.0)
    }

    /// The bitmap that the level shows for a number.
    pub fn bitmap(&self, number: u16) -> Option<&Bitmap> {
        self.replaced.get(&number).or_else(|| self.stock.get(usize::from(number).checked_sub(1)?))
    }

    /// Whether a POG gives this number its pixels.
    pub fn is_replaced(&self, number: u16) -> bool {
        self.replaced.contains_key(&number)
    }

    /// A bitmap's picture. The same number gives the same shared image.
    pub fn image(&self, number: u16) -> Option<Arc<RgbaImage>> {
        let decode = || self.palette()?.image(self.bitmap(number)?).map(Arc::new);
        self.images.lock().unwrap_or_else(PoisonError::into_inner).entry(number).or_insert_with(decode).clone()
    }

    /// The PIG's own picture for a number, whatever a POG makes of it.
    pub(crate) fn pig_image(&self, number: u16) -> Option<Arc<RgbaImage>> {
        match self.is_replaced(number) {
            true => self.palette()?.image(self.stock.get(usize::from(number).checked_sub(1)?)?).map(Arc::new),
            false => self.image(number),
        }
    }

    /// The PIG's name for a number, which [`number`](Self::number) takes back to it.
    pub fn name(&self, number: u16) -> Option<String> {
        let bitmap = self.stock.get(usize::from(number).checked_sub(1)?)?;
        Some(if self.number(&bitmap.name()) == Some(number) { bitmap.name() } else { full_name(bitmap) })
    }

    /// The bitmap of that name, in any letter case, and with or without a suffix such as `.001`.
    pub fn number(&self, name: &str) -> Option<u16> {
        self.numbers.get(&base_name(name).to_ascii_lowercase()).copied()
    }

    /// The bitmap of that name, if it has the size that a model's texture needs.
    pub(crate) fn texture_named(&self, name: &str) -> Option<u16> {
        self.number(name).filter(|&number| self.bitmap(number).is_some_and(Bitmap::fits_models))
    }

    /// Every bitmap, in order.
    pub fn list(&self) -> Vec<BitmapInfo> {
        let added = self.replaced.keys().copied().filter(|&number| number > self.count());
        let info = |number: u16| {
            let bitmap = self.bitmap(number)?;
            let (width, height) = bitmap.size();
            let name = self.name(number).unwrap_or_else(|| bitmap.name());
            Some(BitmapInfo { number, name, width, height, unlit: bitmap.is_unlit() })
        };
        (1..=self.count()).chain(added).filter_map(info).collect()
    }

    /// The bitmaps that a model can use and whose names contain `text`, without later frames of animations.
    pub(crate) fn search(&self, text: &str) -> Vec<BitmapInfo> {
        let text = text.trim().to_ascii_lowercase();
        let is_usable = |number| self.bitmap(number).is_some_and(|b| b.fits_models() && b.frame().unwrap_or(0) == 0);
        let mut found = self.list();
        found.retain(|info| is_usable(info.number) && info.name.to_ascii_lowercase().contains(&text));
        found
    }
}

fn full_name(bitmap: &Bitmap) -> String {
    bitmap.frame().map_or_else(|| bitmap.name(), |frame| format!("{}#{frame}", bitmap.name()))
}
