//! What a material shows, in the game's terms: one colour at each point, lit or unlit, opaque or clear.

use glam::{Vec3, Vec4};

use crate::format::scene::{SceneMaterial, Transparency};

/// Emission this bright outshines whatever light falls on the surface.
const BRIGHT_EMISSION: f32 = 0.5;
/// Blended surfaces this opaque are solid, and those this clear are not there. Between the two lies glass.
const SOLID_ALPHA: f32 = 0.5;
const CLEAR_ALPHA: f32 = 0.02;
/// Glass that lets all light through still shows by its reflections, about this much.
const GLASS_ALPHA: f32 = 0.1;
/// The widest mesh that stands for glass, in texels of a bitmap.
const WIDEST_MESH: u32 = 8;

/// How the game shows one point of a material.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Solid,
    Clear,
    /// The game has no blending, so glass is a wire mesh, with a wire every so many texels.
    Mesh(u32),
}

impl Cover {
    pub fn of(transparency: Transparency, alpha: f32) -> Self {
        match transparency {
            Transparency::CutOutBelow(cutoff) if alpha < cutoff => Self::Clear,
            Transparency::Blended if alpha < CLEAR_ALPHA => Self::Clear,
            // Wires run both ways, so they cover about two texels in each period. A power of two tiles a bitmap.
            Transparency::Blended if alpha < SOLID_ALPHA => {
                Self::Mesh((1 << ((2.0 / alpha) as u32).ilog2()).min(WIDEST_MESH))
            }
            _ => Self::Solid,
        }
    }
}

/// A material's factors, in linear RGB. A material that is marked as unlit is lit anyway, because exporters mark whole
/// models so, and those would look flat.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shading {
    pub base: Vec4,
    /// Scaled down to at most 1, so that strong emission keeps its hue.
    pub emission: Vec3,
    pub transparency: Transparency,
}

impl Shading {
    pub fn of(material: &SceneMaterial) -> Self {
        let mut base = material.base_colour;
        let mut transparency = material.transparency;
        if let Some(share) = material.transmission {
            base.w = base.w.min((1.0 - share).max(GLASS_ALPHA));
            transparency = Transparency::Blended;
        }
        Self { base, emission: material.emission / material.emission.max_element().max(1.0), transparency }
    }

    /// What the game shows where the material's image has this `alpha`.
    pub fn cover(&self, alpha: f32) -> Cover {
        Cover::of(self.transparency, alpha * self.base.w)
    }
}

/// Whether a point is seen more by its own light than by the room's.
pub(super) fn glows(base: Vec3, emission: Vec3) -> bool {
    let brightness = emission.max_element();
    brightness >= BRIGHT_EMISSION || brightness > 0.0 && brightness >= base.max_element()
}

/// The one colour that the game shows for a point.
pub(super) fn shown(base: Vec3, emission: Vec3) -> Vec3 {
    if glows(base, emission) { emission } else { base.max(emission) }
}
