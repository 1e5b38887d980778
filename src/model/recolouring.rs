//! Changes of colour that keep an image's detail.

use glam::Vec3;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

/// A colour is exchanged wholly if its tint is within the first distance of the chosen one, and not at all past the
/// second. A tint is a colour divided by its brightest channel.
const SAME_TINT: [f32; 2] = [0.2, 0.4];
/// Below this brightness, of 255, a pixel's tint is mostly rounding.
const DARKEST: f32 = 24.0;

/// A change of colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Recolouring {
    /// Turns every hue by so many degrees: 120 takes red to green. Greys stay.
    Hue(f64),
    /// Puts one colour in place of another, in all its shades.
    Exchange {
        /// The colour that goes.
        from: [u8; 3],
        /// The colour that comes.
        to: [u8; 3],
    },
}

impl Recolouring {
    /// An image with this change made to every pixel.
    pub(crate) fn of_image(self, image: &RgbaImage) -> RgbaImage {
        let mut changed = image.clone();
        for pixel in changed.pixels_mut() {
            let colour = self.apply([pixel[0], pixel[1], pixel[2]]);
            pixel.0[..3].copy_from_slice(&colour);
        }
        changed
    }

    /// A colour after this change.
    pub(crate) fn apply(self, colour: [u8; 3]) -> [u8; 3] {
        let vector = |colour: [u8; 3]| Vec3::from(colour.map(f32::from));
        let changed = match self {
            Self::Hue(degrees) => turned(vector(colour), (degrees.rem_euclid(360.0) / 60.0) as f32),
            Self::Exchange { from, to } => exchanged(vector(colour), vector(from), vector(to)),
        };
        changed.round().as_u8vec3().to_array()
    }
}

/// Turns the hue by so many sixths of the circle, and keeps the brightest and the darkest channel's values.
fn turned(colour: Vec3, sixths: f32) -> Vec3 {
    let chroma = colour.max_element() - colour.min_element();
    if chroma == 0.0 {
        return colour;
    }
    let top = colour.max_position();
    let hue = 2.0 * top as f32 + (colour[(top + 1) % 3] - colour[(top + 2) % 3]) / chroma + sixths;
    Vec3::new(5.0, 3.0, 1.0).map(|start| {
        let along = (start + hue).rem_euclid(6.0);
        colour.max_element() - chroma * along.min(4.0 - along).clamp(0.0, 1.0)
    })
}

fn exchanged(colour: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    let tint = |colour: Vec3| (colour + DARKEST / 2.0) / (colour.max_element() + DARKEST / 2.0);
    let [whole, none] = SAME_TINT;
    let share = ((none - tint(colour).distance(tint(from))) / (none - whole)).clamp(0.0, 1.0);
    let brightness = (colour.max_element() + 1.0) / (from.max_element() + 1.0);
    colour.lerp((to * brightness).min(Vec3::splat(255.0)), share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_third_of_a_turn_moves_each_channel_to_the_next() {
        assert_eq!(Recolouring::Hue(120.0).apply([200, 90, 10]), [10, 200, 90]);
        assert_eq!(Recolouring::Hue(-120.0).apply([200, 90, 10]), [90, 10, 200]);
        assert_eq!(Recolouring::Hue(360.0).apply([20, 90, 170]), [20, 90, 170]);
        assert_eq!(Recolouring::Hue(77.0).apply([90; 3]), [90; 3]);
    }
}
