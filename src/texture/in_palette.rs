//! The colours that the game will show for a robot's own.

use std::sync::Arc;

use rayon::prelude::*;

use super::keep_hues;
use crate::format::palette::Palette;
use crate::model::{Look, Material, Rgb555, Robot, limits};

/// The robot's materials in a palette. If any image is too large for a bitmap, no image is changed.
pub fn in_palette(robot: &Robot, palette: &Palette) -> Vec<Material> {
    let mut images = robot.used_materials().filter_map(|(_, material)| material.texture()?.image.as_ref());
    let are_bitmaps = images.all(|image| image.width().max(image.height()) <= limits::BITMAP_SIZE);
    let mut shown = robot.clone();
    if are_bitmaps {
        keep_hues(&mut shown, palette);
    }
    shown.materials.par_iter_mut().for_each(|material| match &mut material.look {
        Look::Flat(colour) => *colour = Rgb555::from_srgb(palette.colour(palette.nearest(*colour))),
        Look::Texture(texture) => {
            for image in texture.image.iter_mut().filter(|_| are_bitmaps) {
                let indices = palette.indices(image, false);
                for (pixel, index) in Arc::make_mut(image).pixels_mut().zip(indices) {
                    pixel.0[..3].copy_from_slice(&palette.colour(index));
                }
            }
        }
    });
    shown.materials
}
