//! Reads materials, their texture maps and the list of images.

use glam::{DAffine2, Vec2, Vec3, Vec4};
use gltf::json;
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;

use super::extensions::{TRANSMISSION, WEBP};
use super::file::GltfFile;
use crate::format::scene::{ImageData, ImageId, SceneImage, SceneMaterial, TextureMap, Transparency, Wrap};
use crate::format::side_files::SideFiles;
use crate::report::plain;

/// Every material, in the file's order.
pub fn read(file: &GltfFile) -> Vec<SceneMaterial> {
    file.root.materials.iter().enumerate().map(|(number, json)| material(&file.root, number, json)).collect()
}

fn material(root: &json::Root, number: usize, material: &json::Material) -> SceneMaterial {
    let extensions = material.extensions.as_ref();
    let strength = extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
    // With a transmission map, only some of the surface is glass, and the rest must not get holes.
    let glass =
        extensions.and_then(|all| all.others.get(TRANSMISSION)).filter(|it| it["transmissionTexture"].is_null());
    let transmission = glass.and_then(|glass| glass["transmissionFactor"].as_f64()).filter(|&share| share > 0.0);
    let surface = &material.pbr_metallic_roughness;
    SceneMaterial {
        name: material.name.as_deref().map_or_else(|| format!("Material {number}"), plain),
        base_colour: Vec4::from(surface.base_color_factor.0),
        emission: Vec3::from(material.emissive_factor.0) * strength,
        transparency: match material.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => Transparency::CutOutBelow(material.alpha_cutoff.map_or(0.5, |it| it.0)),
            Checked::Valid(AlphaMode::Blend) => Transparency::Blended,
            _ => Transparency::None,
        },
        transmission: transmission.map(|share| share as f32),
        double_sided: material.double_sided,
        base_map: surface.base_color_texture.as_ref().map(|info| colour_map(root, info)),
        emission_map: material.emissive_texture.as_ref().map(|info| colour_map(root, info)),
        normal_map: material.normal_texture.as_ref().map(|map| {
            let transform = map.extensions.as_ref().and_then(|all| unparsed_transform(&all.others));
            (texture_map(root, map.index, map.tex_coord, transform.as_ref()), map.scale)
        }),
        occlusion_map: material.occlusion_texture.as_ref().map(|map| {
            let transform = map.extensions.as_ref().and_then(|all| unparsed_transform(&all.others));
            (texture_map(root, map.index, map.tex_coord, transform.as_ref()), map.strength.0)
        }),
    }
}

fn colour_map(root: &json::Root, info: &json::texture::Info) -> TextureMap {
    let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
    texture_map(root, info.index, info.tex_coord, transform)
}

/// The library reads the transform only of a map of colours.
fn unparsed_transform(extensions: &serde_json::Map<String, serde_json::Value>) -> Option<TextureTransform> {
    serde_json::from_value(extensions.get("KHR_texture_transform")?.clone()).ok()
}

fn texture_map(
    root: &json::Root,
    index: json::Index<json::Texture>,
    uv_set: u32,
    transform: Option<&TextureTransform>,
) -> TextureMap {
    let texture = root.get(index);
    let webp = |texture: &json::Texture| {
        usize::try_from(texture.extensions.as_ref()?.others.get(WEBP)?.get("source")?.as_u64()?).ok()
    };
    let image = texture.map_or(usize::MAX, |texture| webp(texture).unwrap_or(texture.source.value()));
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        _ => Wrap::Repeat,
    };
    let sampler = texture.and_then(|texture| root.get(texture.sampler?));
    let image_from_uv = transform.map_or(DAffine2::IDENTITY, |transform| {
        let [scale, offset] = [transform.scale.0, transform.offset.0].map(|pair| Vec2::from(pair).as_dvec2());
        // The angle is anticlockwise on the image, whose V points down.
        DAffine2::from_scale_angle_translation(scale, -f64::from(transform.rotation.0), offset)
    });
    TextureMap {
        image: ImageId::at(image.min(root.images.len())),
        wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
        uv_set: transform.and_then(|transform| transform.tex_coord).unwrap_or(uv_set),
        image_from_uv,
    }
}

/// Every image in the file's order, and then one for the textures that name no image in a format that Matcen reads.
pub fn images(file: &GltfFile, files: &SideFiles) -> Vec<SceneImage> {
    let image = |image: &json::Image| {
        let file_name = || image.uri.as_deref().filter(|uri| !uri.starts_with("data:"))?.rsplit(['/', '\\']).next();
        SceneImage {
            name: image.name.as_deref().or_else(file_name).map(plain),
            data: file.image_data(image, files).unwrap_or_else(ImageData::Unavailable),
        }
    };
    let unreadable =
        SceneImage { name: None, data: ImageData::Unavailable("it has no PNG, JPEG or WebP version".into()) };
    file.root.images.iter().map(image).chain([unreadable]).collect()
}
