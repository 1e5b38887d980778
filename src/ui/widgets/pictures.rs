//! Images of materials and bitmaps, as egui's textures.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use eframe::egui::{
    self, Color32, Context, Painter, Rect, TextureFilter, TextureHandle, TextureId, TextureOptions, pos2,
};
use image::RgbaImage;

use super::theme;
use crate::game::Shown;
use crate::model::Texture;
use crate::texture::point_sampled;

const LARGEST_SIDE: u32 = 512;

static PLACEHOLDER: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| Texture::placeholder().into());

/// The textures, by the address of their image. Each image is kept alive, so that no other image can get its address.
#[derive(Default)]
pub struct Pictures(HashMap<usize, (Arc<RgbaImage>, TextureHandle, bool)>);

impl Pictures {
    /// A texture that repeats, and whose texels stay sharp.
    pub fn texture(&mut self, context: &Context, shown: &Shown) -> TextureId {
        let image = shown.image().filter(|image| !image.is_empty()).unwrap_or(&PLACEHOLDER);
        let upload = || {
            let [width, height] = [image.width(), image.height()].map(|side| side.min(LARGEST_SIDE));
            // Averaging every pixel of a very large image would hold the window.
            let is_very_large = image.len() / 4 > (2 * LARGEST_SIDE).pow(2) as usize;
            let sampled = is_very_large.then(|| point_sampled(image, 2 * LARGEST_SIDE));
            let small = image::imageops::thumbnail(sampled.as_ref().unwrap_or(image), width, height);
            let pixels = egui::ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &small);
            let options = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST_REPEAT };
            (image.clone(), context.load_texture("picture", pixels, options), true)
        };
        let (_, texture, is_used) = self.0.entry(Arc::as_ptr(image).addr()).or_insert_with(upload);
        *is_used = true;
        texture.id()
    }

    /// Fills `rect` with a colour or an image.
    pub fn paint(&mut self, painter: &Painter, rect: Rect, shown: &Shown) {
        if let &Shown::Colour([red, green, blue]) = shown {
            painter.rect_filled(rect, 2.0, Color32::from_rgb(red, green, blue));
        } else {
            painter.rect_filled(rect, 0.0, theme::RULE);
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(self.texture(painter.ctx(), shown), rect, whole, Color32::WHITE);
        }
    }

    /// Drops the textures that were not used since the last time.
    pub fn drop_unused(&mut self) {
        self.0.retain(|_, (.., is_used)| std::mem::take(is_used));
    }
}
