//! What each material looks like: as it was modelled, and as the game will really show it.

use std::sync::Arc;

use image::RgbaImage;

use super::Game;
use crate::format::bitmap::Bitmap;
use crate::model::{Engine, Look, Material, MaterialId, Rgb555, Robot, Texture};
use crate::texture::resized;

/// Which look of a robot is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preview {
    /// Own images and colours as they are, and the game's bitmaps where there are none.
    Modelled,
    /// As written to an HXM: own images at the size of their bitmaps, and everything in the palette. For a robot with an atlas this is
    /// exact only after [`fit_images`](crate::texture::fit_images).
    Hxm {
        /// Whether own images are dithered.
        dither: bool,
    },
    /// As written to a POL: whatever the robot's run of the texture list holds.
    Pol,
}

/// The look of one material.
#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// One sRGB colour.
    Colour([u8; 3]),
    /// An image, clear where its alpha is below half.
    Image(Arc<RgbaImage>),
    /// A texture whose picture is not at hand.
    Unknown,
}

impl Shown {
    /// Its image, if it is one.
    pub fn image(&self) -> Option<&Arc<RgbaImage>> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}

impl Game {
    /// The look of each of the robot's materials.
    pub fn show(&self, robot: &Robot, preview: Preview) -> Vec<Shown> {
        let list = robot.texture_list();
        let at_entry =
            |entry: Option<u16>| self.tables.bitmap_at(usize::from(robot.first_texture) + usize::from(entry?));
        let engine = robot.settings.engine();
        let show = |(index, material): (usize, &Material)| {
            let image = match (&material.look, preview) {
                (Look::Flat(colour), Preview::Modelled) => return Shown::Colour(colour.to_srgb()),
                (Look::Flat(colour), _) => return Shown::Colour(self.show_colour(*colour)),
                (Look::Texture(_), Preview::Pol) => {
                    at_entry(list.entry(MaterialId::at(index))).and_then(|n| self.art.image(n))
                }
                (Look::Texture(Texture { image: Some(image), .. }), Preview::Modelled) => Some(image.clone()),
                (Look::Texture(Texture { image: Some(image), .. }), Preview::Hxm { dither }) => {
                    Some(Arc::new(self.show_image(image, engine, dither)))
                }
                (Look::Texture(texture), Preview::Hxm { .. }) if !texture.recolourings.is_empty() => {
                    self.stock_picture(robot, texture).map(|picture| self.show_image(&picture, engine, false).into())
                }
                (Look::Texture(texture), _) => self.stock_picture(robot, texture),
            };
            image.map_or(Shown::Unknown, Shown::Image)
        };
        robot.materials.iter().enumerate().map(show).collect()
    }

    /// The game's bitmaps that a robot shows as they are, with every frame of those that are animated.
    pub(crate) fn stock_bitmaps_of(&self, robot: &Robot) -> Vec<u16> {
        let textures = robot.used_materials().filter_map(|(_, material)| material.texture());
        let unchanged = textures.filter(|texture| texture.image.is_none() && texture.recolourings.is_empty());
        let mut numbers = Vec::from_iter(unchanged.filter_map(|texture| self.stock_bitmap(robot, texture)));
        let animations = self.tables.surroundings.animation_frames.values();
        let shown = Vec::from_iter(animations.filter(|frames| frames.first().is_some_and(|it| numbers.contains(it))));
        let frames = Vec::from_iter(shown.into_iter().flatten().copied());
        match robot.settings.turn_of_hue() {
            // The build is going to recolour every animation.
            Some(_) => numbers.retain(|number| !frames.contains(number)),
            None => numbers.extend(frames),
        }
        numbers
    }

    /// The bitmap that a texture names, or if it names none and has no image, the one at its entry.
    pub(crate) fn stock_bitmap(&self, robot: &Robot, texture: &Texture) -> Option<u16> {
        match texture {
            Texture { bitmap: None, image: None, entry, .. } => {
                self.tables.bitmap_at(usize::from(robot.first_texture) + usize::from((*entry)?))
            }
            _ => self.bitmap_of(texture),
        }
    }

    /// The picture of that bitmap, in the colours that the texture gives it.
    pub(crate) fn stock_picture(&self, robot: &Robot, texture: &Texture) -> Option<Arc<RgbaImage>> {
        let number = self.stock_bitmap(robot, texture)?;
        // A level's POG may hold the frames that an earlier build has recoloured already.
        match texture.recolourings.is_empty() {
            true => self.art.image(number),
            false => Some(texture.recoloured(self.art.pig_image(number)?)),
        }
    }

    /// A flat colour as the palette will show it.
    pub(crate) fn show_colour(&self, colour: Rgb555) -> [u8; 3] {
        self.art.palette().map_or(colour.to_srgb(), |palette| palette.colour(palette.nearest(colour)))
    }

    /// An own image as its bitmap will show it.
    pub fn show_image(&self, image: &RgbaImage, engine: Engine, dither: bool) -> RgbaImage {
        let bitmap = self.own_bitmap("", image, engine, dither, false);
        let reduced = bitmap.and_then(|bitmap| self.art.palette()?.image(&bitmap));
        reduced.unwrap_or_else(|| resized(image, engine.bitmap_side(image.dimensions())))
    }

    /// An own image as a bitmap that the engine can show, if there is a palette.
    pub(crate) fn own_bitmap(
        &self,
        name: &str,
        image: &RgbaImage,
        engine: Engine,
        dither: bool,
        unlit: bool,
    ) -> Option<Bitmap> {
        let palette = self.art.palette()?;
        let image = resized(image, engine.bitmap_side(image.dimensions()));
        let mean = image::imageops::thumbnail(&image, 1, 1)[(0, 0)];
        let average = palette.nearest(Rgb555::from_srgb([mean[0], mean[1], mean[2]]));
        Some(Bitmap::for_model(name, palette.indices(&image, dither), average, unlit))
    }
}
