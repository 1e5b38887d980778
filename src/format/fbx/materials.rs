//! Reads materials and the images that they show.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine2, Vec3};

use super::values::colour;
use crate::format::scene::{ImageData, ImageId, SceneImage, SceneMaterial, TextureMap, Transparency, Wrap};
use crate::format::side_files::SideFiles;
use crate::report::plain;

/// Every material in the file's order, and the images that they use.
pub fn read(source: &ufbx::Scene, files: &SideFiles) -> (Vec<SceneMaterial>, Vec<SceneImage>) {
    let mut images = ImageList { files, images: Vec::new(), ids: HashMap::new() };
    let materials = source.materials.iter().map(|material| read_material(material, &mut images)).collect();
    (materials, images.images)
}

fn read_material(material: &ufbx::Material, images: &mut ImageList) -> SceneMaterial {
    let maps = &material.pbr;
    let base_map = images.map_of(&maps.base_color);
    let emission_map = images.map_of(&maps.emission_color);
    let number = |map: &ufbx::MaterialMap| map.has_value.then_some(map.value_vec4.x as f32).filter(|it| it.is_finite());
    // An image takes the place of its colour here, where in glTF the two are multiplied.
    let has_base_colour = maps.base_color.has_value && base_map.is_none();
    let base = if has_base_colour { colour(maps.base_color.value_vec4) } else { Vec3::ONE };
    let emission = match emission_map {
        Some(_) => Vec3::ONE,
        None => colour(maps.emission_color.value_vec4) * number(&maps.emission_factor).unwrap_or(1.0),
    };
    // Exporters disagree on whether 0 is clear or opaque, and nobody exports a material that cannot be seen.
    let opacity = number(&maps.opacity).filter(|&opacity| opacity > 0.0 && opacity < 1.0);
    let has_cut_outs = maps.opacity.texture.is_some() || material.fbx.transparency_color.texture.is_some();
    SceneMaterial {
        name: plain(&material.element.name),
        base_colour: base.extend(opacity.unwrap_or(1.0)),
        emission,
        transparency: match opacity {
            Some(_) => Transparency::Blended,
            None if has_cut_outs => Transparency::CutOutBelow(0.5),
            None => Transparency::None,
        },
        base_map,
        emission_map,
        // Exporters put a normal map in either place. Shading tells a map of heights by its colours.
        normal_map: [&maps.normal_map, &material.fbx.bump].into_iter().find_map(|map| Some((images.map_of(map)?, 1.0))),
        occlusion_map: images.map_of(&maps.ambient_occlusion).map(|map| (map, 1.0)),
        ..SceneMaterial::default()
    }
}

struct ImageList<'a, 'b> {
    files: &'a SideFiles<'b>,
    images: Vec<SceneImage>,
    /// The image of each file name. Several textures may show one file, of which only the first holds the bytes.
    ids: HashMap<String, ImageId>,
}

impl ImageList<'_, '_> {
    fn map_of(&mut self, map: &ufbx::MaterialMap) -> Option<TextureMap> {
        let texture = map.texture.as_ref()?.file_textures.first()?;
        let names = [&texture.relative_filename, &texture.filename, &texture.absolute_filename, &texture.element.name];
        let name: &str = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name);
        let image = *self.ids.entry(name.into()).or_insert_with(|| {
            let data = match texture.content.len() {
                0 => self.files.image(name),
                length => ImageData::Embedded { buffer: Arc::new(texture.content.to_vec()), range: 0..length },
            };
            self.images.push(SceneImage { name: name.rsplit(['/', '\\']).next().map(plain), data });
            ImageId::at(self.images.len() - 1)
        });
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let wrap = [wrap(texture.wrap_u), wrap(texture.wrap_v)];
        Some(TextureMap { image, wrap, uv_set: 0, image_from_uv: DAffine2::IDENTITY })
    }
}
