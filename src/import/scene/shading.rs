//! What a glTF material shows, in the game's terms: one colour for each spot, lit or unlit, solid or clear.

use glam::{Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self};

/// Emission this bright outshines whatever light falls on the surface.
const BRIGHT_EMISSION: f32 = 0.5;
/// Blended surfaces this opaque are solid, and those this clear are not there. Between the two lies glass.
const SOLID_ALPHA: f32 = 0.5;
const CLEAR_ALPHA: f32 = 0.02;
/// Glass that lets all light through still shows by its reflections, about this much.
const GLASS_ALPHA: f32 = 0.1;
/// The widest mesh that stands for glass, in texels of a bitmap.
const WIDEST_MESH: u32 = 8;

/// How a material's alpha is used.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transparency {
    None,
    CutOutBelow(f32),
    Blended,
}

/// What the game shows of a spot.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Solid,
    Clear,
    /// The game has no blending, so glass is a wire mesh, with a wire every so many texels.
    Mesh(u32),
}

impl Transparency {
    pub fn cover(self, alpha: f32) -> Cover {
        match self {
            Self::CutOutBelow(cutoff) if alpha < cutoff => Cover::Clear,
            Self::Blended if alpha < CLEAR_ALPHA => Cover::Clear,
            // Wires run both ways, so they cover about two texels in each period. A power of two tiles a bitmap.
            Self::Blended if alpha < SOLID_ALPHA => Cover::Mesh((1 << ((2.0 / alpha) as u32).ilog2()).min(WIDEST_MESH)),
            _ => Cover::Solid,
        }
    }
}

/// A material's factors, linear. One marked as unlit is lit too: exporters mark whole models so, which would look flat.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shading {
    pub base: Vec4,
    /// At most 1. Stronger emission keeps its hue.
    pub emission: Vec3,
    pub transparency: Transparency,
}

impl Shading {
    pub fn of(material: &json::Material) -> Self {
        let extensions = material.extensions.as_ref();
        let strength = extensions.and_then(|e| e.emissive_strength.as_ref()).map_or(1.0, |e| e.emissive_strength.0);
        let emission = Vec3::from(material.emissive_factor.0) * strength;
        let mut base = Vec4::from(material.pbr_metallic_roughness.base_color_factor.0);
        let mut transparency = match material.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => Transparency::CutOutBelow(material.alpha_cutoff.map_or(0.5, |it| it.0)),
            Checked::Valid(AlphaMode::Blend) => Transparency::Blended,
            _ => Transparency::None,
        };
        // With a map, only some of the surface is glass, and the rest must not get holes.
        let glass =
            extensions.and_then(|e| e.others.get(TRANSMISSION)).filter(|it| it["transmissionTexture"].is_null());
        if let Some(share) = glass.and_then(|glass| glass["transmissionFactor"].as_f64()).filter(|&share| share > 0.0) {
            (base.w, transparency) = (base.w.min((1.0 - share as f32).max(GLASS_ALPHA)), Transparency::Blended);
        }
        Self { base, emission: emission / emission.max_element().max(1.0), transparency }
    }
}

/// The extension for glass that is not blended.
pub(super) const TRANSMISSION: &str = "KHR_materials_transmission";

/// Whether a spot is seen more by its own light than by the room's.
pub(super) fn glows(base: Vec3, emission: Vec3) -> bool {
    let brightness = emission.max_element();
    brightness >= BRIGHT_EMISSION || brightness > 0.0 && brightness >= base.max_element()
}

/// The colour of a spot.
pub(super) fn shown(base: Vec3, emission: Vec3) -> Vec3 {
    if glows(base, emission) { emission } else { base.max(emission) }
}
