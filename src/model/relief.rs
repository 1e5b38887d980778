//! How the shape of a surface is shown in its paint.

use glam::Vec3;
use image::Rgba;

/// At full strength, wear goes this share of the way to white, and cover this share of the way to black.
const WEAR_SHARE: f32 = 0.55;
const COVER_SHARE: f32 = 0.85;

/// The shape at one place of a surface.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Relief {
    /// How much light is kept from it, from 0 to 1.
    pub cover: f32,
    /// How much it sticks out, from 0 to 1.
    pub wear: f32,
}

impl Relief {
    /// Darkens or lightens the paint there, with a `strength` from 0 to 1.
    pub fn shade(self, pixel: &mut Rgba<u8>, strength: f32) {
        let paint = Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into());
        let worn = paint.lerp(Vec3::splat(255.0), self.wear * WEAR_SHARE * strength);
        let shaded = worn * (1.0 - self.cover * COVER_SHARE * strength);
        pixel.0[..3].copy_from_slice(&shaded.round().as_u8vec3().to_array());
    }
}
