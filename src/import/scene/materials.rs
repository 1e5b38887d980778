//! Turns glTF materials into entries of the texture list and flat colours.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{DAffine2, Vec2, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::RgbaImage;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::images::{Images, to_srgb};
use super::triangles::Triangle;
use crate::format::gltf::{Document, GLOW_SUFFIXES, GltfError};
use crate::geometry::tolerance::UV_SHIFT;
use crate::import::kinds;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Texture, limits};
use crate::report::{Problem, plain};

const MAX_MATERIALS: usize = 4096;

/// Given the name of a material and that of its image, the game's bitmap that it stands for.
pub type BitmapNamer<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<String>;

/// The robot's materials.
#[derive(Default)]
pub(super) struct Palette {
    pub materials: Vec<Material>,
    pub double_sided: Vec<bool>,
    by_name: HashMap<String, Vec<MaterialId>>,
}

impl Palette {
    /// `Steel` and `Steel.001` are one material if they look the same.
    fn add(&mut self, material: Material, double_sided: bool) -> MaterialId {
        let namesakes = self.by_name.entry(base_name(&material.name).into()).or_default();
        let is_same = |other: &Material| other.look == material.look && other.emissive == material.emissive;
        let known = namesakes.iter().copied().find(|id| is_same(&self.materials[id.index()]));
        let id = known.unwrap_or_else(|| {
            namesakes.push(MaterialId::at(self.materials.len()));
            self.materials.push(material.clone());
            self.double_sided.push(false);
            MaterialId::at(self.materials.len() - 1)
        });
        let kept = &mut self.materials[id.index()].name;
        *kept = material.name.min(std::mem::take(kept));
        self.double_sided[id.index()] |= double_sided;
        id
    }
}

/// A name without the number that Blender adds to a copy: `Steel` for `Steel.001`.
pub fn base_name(name: &str) -> &str {
    let is_number = |end: &str| end.len() >= 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_number(end)).map_or(name, |(base, _)| base)
}

/// The texture that gives a material its colour.
fn main_texture(material: &json::Material) -> Option<&json::texture::Info> {
    material.pbr_metallic_roughness.base_color_texture.as_ref().or(material.emissive_texture.as_ref())
}

/// Which set of texture coordinates a material uses, and how it transforms them.
pub(super) fn uv_source(material: Option<&json::Material>) -> (u32, DAffine2) {
    let Some(info) = material.and_then(main_texture) else { return (0, DAffine2::IDENTITY) };
    let Some(transform) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return (info.tex_coord, DAffine2::IDENTITY);
    };
    let [scale, offset] = [transform.scale.0, transform.offset.0].map(|pair| Vec2::from(pair).as_dvec2());
    // The angle is anticlockwise on the image, whose v points down.
    let matrix = DAffine2::from_scale_angle_translation(scale, -f64::from(transform.rotation.0), offset);
    (transform.tex_coord.unwrap_or(info.tex_coord), matrix)
}

/// What a glTF material means to the game.
struct Source {
    name: String,
    glow: Option<Glow>,
    double_sided: bool,
    emissive: bool,
    base: Vec3,
    emission: Vec3,
    texture: Option<Texture>,
    repeats: bool,
}

impl Source {
    fn new(
        document: &Document,
        index: Option<Index<json::Material>>,
        images: &mut Images,
        namer: BitmapNamer,
        report: &mut Vec<Problem>,
    ) -> Result<Self, GltfError> {
        let fallback = json::Material::default();
        let material = index.map_or(Ok(&fallback), |index| document.get(index))?;
        let unnamed = || index.map_or("Default".into(), |index| format!("Material {index}"));
        let (name, glow) = split_glow(material.name.as_deref().map_or_else(unnamed, plain));
        let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
        let strength = extensions.and_then(|e| e.emissive_strength.as_ref()).map_or(1.0, |e| e.emissive_strength.0);
        let (base, emission) = (Vec4::from(pbr.base_color_factor.0), Vec3::from(material.emissive_factor.0));
        let texture = main_texture(material).map(|info| document.get(info.index)).transpose()?;
        // A separate emission map lights only some texels, which a bitmap of the game cannot do.
        let emission_map = material.emissive_texture.as_ref().and_then(|info| document.root.get(info.index));
        let evenly = emission_map.is_none_or(|map| Some(map.source) == texture.map(|texture| texture.source));
        let emissive =
            evenly && emission.max_element() * strength > 0.0 || extensions.is_some_and(|e| e.unlit.is_some());
        let tint = if pbr.base_color_texture.is_some() { base } else { Vec4::ONE };
        let image = texture.and_then(|texture| images.get(texture.source, material, tint, report));
        let bitmap = namer(&name, texture.and_then(|texture| images.name(texture.source)).as_deref());
        let sampler = texture.and_then(|texture| document.root.get(texture.sampler?));
        Ok(Self {
            name,
            glow,
            double_sided: material.double_sided || index.is_none(),
            emissive,
            base: base.truncate(),
            emission: emission * strength.min(1.0),
            texture: (texture.is_some() || bitmap.is_some()).then_some(Texture { image, bitmap, entry: None }),
            repeats: sampler.is_none_or(|s| [s.wrap_s, s.wrap_t] == [Checked::Valid(WrappingMode::Repeat); 2]),
        })
    }

    fn colour(&self, triangle: &Triangle) -> Rgb555 {
        Rgb555::from_srgb(to_srgb((self.base * triangle.tint.as_vec3()).max(self.emission)))
    }

    /// The engine glow lights only textures, and would pass from a flat colour to some other polygon. So a colour that
    /// is marked for it becomes a plain image.
    fn material(&self, name: String, look: Look) -> Material {
        let (Look::Flat(colour), Some(Glow::ENGINE)) = (&look, self.glow) else {
            return Material { name, look, emissive: self.emissive };
        };
        let [red, green, blue] = colour.to_srgb();
        let image = RgbaImage::from_pixel(limits::BITMAP_SIZE, limits::BITMAP_SIZE, [red, green, blue, 255].into());
        Material {
            name,
            look: Look::Texture(Texture { image: Some(image.into()), ..Texture::default() }),
            emissive: false,
        }
    }

    fn mapping_fault(&self, triangles: &[&mut Triangle]) -> Option<Problem> {
        let outside = |uv: &glam::DVec2| (uv - 0.5).abs().max_element() > 0.5 + UV_SHIFT;
        let fault = if triangles.iter().any(|triangle| triangle.uvs.is_none()) {
            "is on faces with no UV map, which will show one texel of it"
        } else if !self.repeats && triangles.iter().flat_map(|triangle| triangle.uvs.iter().flatten()).any(outside) {
            "is set to extend or mirror its image, and the game will repeat it"
        } else {
            return None;
        };
        Some(kinds::TEXTURE_MAPPING.problem(format!("The material \"{}\" {fault}.", self.name)))
    }
}

fn split_glow(name: String) -> (String, Option<Glow>) {
    let marked = (0..).zip(GLOW_SUFFIXES).find_map(|(number, end)| Some((base_name(&name).strip_suffix(end)?, number)));
    marked.map_or((name.clone(), None), |(name, number)| (name.into(), Some(Glow(number))))
}

/// Gives every triangle its material. Materials keep the file's order.
pub(super) fn assign(
    document: &Document,
    triangles: Vec<&mut Triangle>,
    namer: BitmapNamer,
    report: &mut Vec<Problem>,
) -> Result<Palette, GltfError> {
    let mut by_source: BTreeMap<_, Vec<&mut Triangle>> = BTreeMap::new();
    triangles.into_iter().for_each(|triangle| by_source.entry(triangle.source).or_default().push(triangle));
    if by_source.len() > MAX_MATERIALS {
        return Err(GltfError(format!("it uses more than {MAX_MATERIALS} materials; export the robot alone")));
    }
    let (mut images, mut groups) = (Images::new(document), Vec::new());
    for (index, triangles) in by_source {
        groups.push((Source::new(document, index, &mut images, namer, report)?, triangles));
    }
    let flat = groups.iter().filter(|(source, _)| source.texture.is_none());
    let kept = reduce(flat.flat_map(|(source, faces)| faces.iter().map(|face| source.colour(face))).collect(), report);
    let mut palette = Palette::default();
    for (source, mut triangles) in groups {
        let mut add = |name, look| palette.add(source.material(name, look), source.double_sided);
        if let Some(texture) = &source.texture {
            report.extend(source.mapping_fault(&triangles));
            let id = add(source.name.clone(), Look::Texture(texture.clone()));
            triangles
                .iter_mut()
                .for_each(|triangle| triangle.paint = (id, source.glow.filter(|&glow| glow != Glow::HEADLIGHT)));
            continue;
        }
        let colours: BTreeSet<Rgb555> = triangles.iter().map(|triangle| kept[&source.colour(triangle)]).collect();
        let name = |index| if colours.len() == 1 { source.name.clone() } else { format!("{} {index}", source.name) };
        let ids: BTreeMap<_, _> =
            (1..).zip(&colours).map(|(n, &colour)| (colour, add(name(n), Look::Flat(colour)))).collect();
        triangles.iter_mut().for_each(|face| face.paint = (ids[&kept[&source.colour(face)]], source.glow));
    }
    Ok(palette)
}

/// What each colour becomes, so that the model leaves room in DOS's table.
fn reduce(colours: BTreeSet<Rgb555>, report: &mut Vec<Problem>) -> BTreeMap<Rgb555, Rgb555> {
    let mut reduced: Vec<Srgb<u8>> = colours.iter().map(|colour| colour.to_srgb().into()).collect();
    if colours.len() > limits::COLOURS
        && let Ok(histogram) = WuU8x3::run_slice(&reduced, BinnerU8x3::rgb())
    {
        histogram.color_map(PaletteSize::from_usize_clamped(limits::COLOURS)).map_slice_in_place(&mut reduced);
        let message = format!("{} flat colours became {}, to fit DOS's colour table.", colours.len(), limits::COLOURS);
        report.push(kinds::REDUCED_COLOURS.problem(message));
    }
    colours.into_iter().zip(reduced).map(|(colour, reduced)| (colour, Rgb555::from_srgb(reduced.into()))).collect()
}
