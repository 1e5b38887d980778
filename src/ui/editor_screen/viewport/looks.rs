//! The pictures that the views show for the materials. Bringing an image to the palette is slow, so while the robot is
//! being painted that is done only for the pixels that changed.

use image::{Rgba, RgbaImage};

use crate::build;
use crate::game::{Game, Preview, Shown};
use crate::model::{Engine, Look, Material, Robot};
use crate::texture::{differing_pixels, point_sampled};

/// A texel of a shrunk image is the mean of at most this many pixels each way, however large the image is.
const MOST_SAMPLES: u32 = 4;

/// The picture of each material. `known` holds earlier materials with their pictures, for the same game and preview.
pub fn of(robot: &Robot, game: &Game, preview: Preview, known: &[(&Material, &Shown)]) -> Vec<Shown> {
    let Preview::Hxm { dither } = preview else { return game.show(robot, preview) };
    let engine = robot.settings.engine();
    let lights_colours = build::lights_flat_colours(robot, usize::MAX);
    let in_palette = |(index, (material, modelled)): (usize, (&Material, Shown))| match (&material.look, modelled) {
        // A colour that becomes a swatch is matched to the palette as an image is.
        (Look::Flat(_), Shown::Colour([red, green, blue])) if lights_colours && !material.emissive => {
            let mut swatch = [Rgba([red, green, blue, 255])];
            game.art.palette().into_iter().for_each(|palette| palette.match_colours(&mut swatch));
            let [Rgba([colour @ .., _])] = swatch;
            Shown::Colour(colour)
        }
        (Look::Flat(colour), _) => Shown::Colour(game.show_colour(*colour)),
        (Look::Texture(texture), Shown::Image(image))
            if texture.image.is_some() || !texture.recolourings.is_empty() =>
        {
            match known.get(index) {
                Some(&(old, shown)) if old == material => shown.clone(),
                old => {
                    let old = old.and_then(|(old, shown)| Some([old.texture()?.image.as_ref()?, shown.image()?]));
                    Shown::Image(as_bitmap(&image, old.map(|old| old.map(AsRef::as_ref)), game, engine, dither).into())
                }
            }
        }
        (_, modelled) => modelled,
    };
    robot.materials.iter().zip(game.show(robot, Preview::Modelled)).enumerate().map(in_palette).collect()
}

/// An own image as its bitmap will show it. `old` is an earlier version of the image, with what that showed.
fn as_bitmap(image: &RgbaImage, old: Option<[&RgbaImage; 2]>, game: &Game, engine: Engine, dither: bool) -> RgbaImage {
    let side = engine.bitmap_side(image.dimensions());
    if image.width().min(image.height()) > MOST_SAMPLES * side {
        return game.show_image(&point_sampled(image, MOST_SAMPLES * side), engine, dither);
    }
    if dither || image.dimensions() != (side, side) {
        return game.show_image(image, engine, dither);
    }
    let (mut shown, (places, mut colours)): (RgbaImage, (Vec<_>, Vec<_>)) =
        match old.filter(|[old, _]| old.dimensions() == image.dimensions()) {
            Some([old, shown]) => (shown.clone(), differing_pixels(image, old).unzip()),
            None => (image.clone(), image.enumerate_pixels().map(|(x, y, &colour)| ((x, y), colour)).unzip()),
        };
    game.art.palette().into_iter().for_each(|palette| palette.match_colours(&mut colours));
    places.into_iter().zip(colours).for_each(|(place, colour)| shown[place] = colour);
    shown
}
