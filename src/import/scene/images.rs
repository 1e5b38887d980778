//! Decodes the images that materials use, and bakes each material's tint and transparency into its own.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::RgbaImage;
use quantette::deps::palette::{LinSrgb, Srgb};

use crate::format::gltf::{Document, PLACEHOLDER_IMAGE};
use crate::import::kinds;
use crate::report::{Problem, plain};

/// The most pixels that all images together may have: four of the largest size.
const MAX_PIXELS: usize = 4 << 26;

/// An image, with the bits of its tint and alpha cutoff.
type Recipe = (Index<json::Image>, [u32; 5]);

pub(super) struct Images<'a> {
    document: &'a Document,
    baked: HashMap<Recipe, Option<Arc<RgbaImage>>>,
    pixels: usize,
}

impl<'a> Images<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, baked: HashMap::new(), pixels: 0 }
    }

    /// The image's own name, or else that of its file, without an extension.
    pub fn name(&self, index: Index<json::Image>) -> Option<String> {
        let image = self.document.root.get(index)?;
        let file = || image.uri.as_deref().filter(|uri| !uri.starts_with("data:"))?.rsplit(['/', '\\']).next();
        let name = image.name.as_deref().or_else(file)?;
        let is_extension = |end: &str| !end.is_empty() && end.chars().all(|letter| letter.is_ascii_alphabetic());
        Some(plain(name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem)))
    }

    /// The image as `material` shows it, with every pixel either opaque or clear.
    pub fn get(
        &mut self,
        index: Index<json::Image>,
        material: &json::Material,
        tint: Vec4,
        report: &mut Vec<Problem>,
    ) -> Option<Arc<RgbaImage>> {
        if self.name(index).is_some_and(|name| super::base_name(&name) == PLACEHOLDER_IMAGE) {
            return None;
        }
        let cutoff = match material.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0),
            // The game has no blending. Glass that is half clear all over should stay, not vanish.
            Checked::Valid(AlphaMode::Blend) => 0.5 * tint.w,
            _ => 0.0,
        };
        let key = (index, [tint.x, tint.y, tint.z, tint.w, cutoff].map(f32::to_bits));
        if let Some(known) = self.baked.get(&key) {
            return known.clone();
        }
        let image = self.decode(index).map(|image| Arc::new(bake(image, tint, cutoff)));
        let image = image.inspect_err(|why| {
            let (image, material) =
                (self.name(index).unwrap_or_default(), plain(material.name.as_deref().unwrap_or("")));
            let message = format!("The image \"{image}\" of material \"{material}\" is left out: {why}.");
            report.push(kinds::MISSING_IMAGE.problem(message));
        });
        self.baked.entry(key).or_insert(image.ok()).clone()
    }

    fn decode(&mut self, index: Index<json::Image>) -> Result<RgbaImage, String> {
        if self.pixels >= MAX_PIXELS {
            return Err(format!("the images before it already have {} million pixels", MAX_PIXELS >> 20));
        }
        let image = self.document.image(self.document.root.get(index).ok_or("it has no PNG or JPEG version")?)?;
        self.pixels += image.pixels().len();
        Ok(image)
    }
}

fn bake(mut image: RgbaImage, tint: Vec4, cutoff: f32) -> RgbaImage {
    let tinted: [[u8; 3]; 256] = std::array::from_fn(|value| {
        let linear: f32 = Srgb::new(value as u8, 0, 0).into_linear::<f32>().red;
        if tint.truncate() == glam::Vec3::ONE { [value as u8; 3] } else { to_srgb(tint.truncate() * linear) }
    });
    for image::Rgba([red, green, blue, alpha]) in image.pixels_mut() {
        [*red, *green, *blue] =
            [tinted[usize::from(*red)][0], tinted[usize::from(*green)][1], tinted[usize::from(*blue)][2]];
        *alpha = if f32::from(*alpha) / 255.0 * tint.w < cutoff { 0 } else { 255 };
    }
    image
}

pub(super) fn to_srgb(linear: glam::Vec3) -> [u8; 3] {
    let linear = linear.to_array().map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
    Srgb::<u8>::from_linear(LinSrgb::<f32>::from(linear)).into()
}
