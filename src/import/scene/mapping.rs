//! Which texture colours a glTF material, and how its coordinates map onto it.

use glam::{DAffine2, Vec2};
use gltf::json;

/// The texture that gives a material its colour.
pub(super) fn main_texture(material: &json::Material) -> Option<&json::texture::Info> {
    material.pbr_metallic_roughness.base_color_texture.as_ref().or(material.emissive_texture.as_ref())
}

/// Which set of texture coordinates a material uses, and how it transforms them.
pub(super) fn uv_source(material: Option<&json::Material>) -> (u32, DAffine2) {
    material.and_then(main_texture).map_or((0, DAffine2::IDENTITY), mapping)
}

pub(super) fn mapping(info: &json::texture::Info) -> (u32, DAffine2) {
    let Some(transform) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return (info.tex_coord, DAffine2::IDENTITY);
    };
    let [scale, offset] = [transform.scale.0, transform.offset.0].map(|pair| Vec2::from(pair).as_dvec2());
    // The angle is anticlockwise on the image, whose v points down.
    let matrix = DAffine2::from_scale_angle_translation(scale, -f64::from(transform.rotation.0), offset);
    (transform.tex_coord.unwrap_or(info.tex_coord), matrix)
}
