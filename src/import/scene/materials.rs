//! Turns glTF materials into entries of the texture list and flat colours.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Vec3, Vec3Swizzles};
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::RgbaImage;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::base_name;
use super::images::{Images, Recipe, to_linear, to_srgb};
use super::mapping::{main_texture, mapping};
use super::shading::{self, Cover, Shading};
use super::triangles::Triangle;
use super::wrapping::Wrapping;
use crate::format::gltf::{Document, GLOW_SUFFIXES, GltfError};
use crate::geometry::{Bounds, polygon};
use crate::import::problems;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Texture, limits};
use crate::report::{Problem, counted, plain};

const MAX_MATERIALS: usize = 4096;
/// How many tinted copies of an image its vertex colours may make, and how many pixels those may have together.
const MAX_TINTS: usize = 16;
const TINTED_PIXELS: usize = 1 << 24;

/// Given the name of a material and that of its image, which is empty for an image without one, the game's bitmap that it stands for.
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

/// What a glTF material means to the game.
struct Source {
    name: String,
    glow: Option<Glow>,
    double_sided: bool,
    emissive: bool,
    shading: Shading,
    /// Whether its image is only a wire mesh that stands for glass.
    is_plain_glass: bool,
    texture: Option<Texture>,
    wrapping: Wrapping,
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
        let shading = Shading::of(material);
        let base_map = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let texture = main_texture(material).map(|info| document.get(info.index)).transpose()?;
        let image_of = |info: &json::texture::Info| Some(document.root.get(info.index)?.source);
        let base = base_map.and_then(image_of);
        let emission = material.emissive_texture.as_ref().and_then(image_of);
        // A separate emission map is painted onto the base colour, if it lies on the faces in the same way.
        let is_even = emission.is_none() || emission == base;
        let is_aligned = material.emissive_texture.as_ref().map(mapping) == main_texture(material).map(mapping);
        let emission = emission.filter(|_| !is_even && is_aligned);
        let glows = is_even && shading::glows(shading.base.truncate(), shading.emission);
        let tint = if glows { shading.emission.extend(shading.base.w) } else { shading.base };
        let recipe = Recipe { base, emission, shading: Shading { base: tint, ..shading } };
        let bitmap = namer(&name, texture.map(|texture| images.name(texture.source).unwrap_or_default()).as_deref());
        let is_glass = matches!(shading.transparency.cover(shading.base.w), Cover::Mesh(_));
        let is_plain_glass = is_glass && texture.is_none() && bitmap.is_none();
        let baked = (texture.is_some() || is_plain_glass).then(|| images.get(recipe, &name, report)).flatten();
        let emissive = glows || baked.as_ref().is_some_and(|baked| baked.glows);
        let image = baked.map(|baked| baked.image);
        let sampler = texture.and_then(|texture| document.root.get(texture.sampler?));
        let modes = sampler.map_or([Checked::Invalid; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]);
        Ok(Self {
            name,
            glow,
            // The far side of glass would cost as many polygons again, and only hide more of what is inside.
            double_sided: (material.double_sided || index.is_none()) && !is_plain_glass,
            emissive,
            shading,
            is_plain_glass,
            texture: (texture.is_some() || bitmap.is_some() || is_plain_glass).then_some(Texture {
                image,
                bitmap,
                entry: None,
            }),
            wrapping: Wrapping(
                modes.map(|mode| if let Checked::Valid(mode) = mode { mode } else { WrappingMode::Repeat }),
            ),
        })
    }

    fn colour(&self, triangle: &Triangle) -> Rgb555 {
        Rgb555::from_srgb(to_srgb(shading::shown(
            self.shading.base.truncate() * triangle.tint(),
            self.shading.emission,
        )))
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
        let fault = if triangles.iter().any(|triangle| triangle.uvs.is_none()) {
            "is on faces with no UV map, which will show one texel of it"
        } else if self.wrapping.matters(triangles) {
            "is set to extend or mirror its image, and the game will repeat it"
        } else {
            return None;
        };
        Some(problems::TEXTURE_MAPPING.problem(format!("The material \"{}\" {fault}.", self.name)))
    }
}

fn split_glow(name: String) -> (String, Option<Glow>) {
    let marked = (0..).zip(GLOW_SUFFIXES).find_map(|(number, end)| Some((base_name(&name).strip_suffix(end)?, number)));
    marked.map_or((name.clone(), None), |(name, number)| (name.into(), Some(Glow(number))))
}

/// Gives every triangle its material. Materials keep the file's order.
pub(super) fn assign(
    document: &Document,
    triangles: &mut Vec<Triangle>,
    namer: BitmapNamer,
    report: &mut Vec<Problem>,
) -> Result<Palette, GltfError> {
    drop_invisible(document, triangles, report);
    let bounds: Bounds = triangles.iter().flat_map(|triangle| triangle.points).collect();
    let mut by_source: BTreeMap<_, Vec<&mut Triangle>> = BTreeMap::new();
    triangles.iter_mut().for_each(|triangle| by_source.entry(triangle.source).or_default().push(triangle));
    if by_source.len() > MAX_MATERIALS {
        return Err(GltfError(format!("it uses more than {MAX_MATERIALS} materials; export the robot alone")));
    }
    let mut images = Images::new(document);
    let mut groups = Vec::new();
    for (index, triangles) in by_source {
        groups.push((Source::new(document, index, &mut images, namer, report)?, triangles));
    }
    let flat = groups.iter().filter(|(source, _)| source.texture.is_none());
    let flat: BTreeSet<Rgb555> =
        flat.flat_map(|(source, faces)| faces.iter().map(|face| source.colour(face))).collect();
    if flat.len() > limits::COLOURS {
        let message = format!("{} flat colours became {}, to fit DOS's colour table.", flat.len(), limits::COLOURS);
        report.push(problems::REDUCED_COLOURS.problem(message));
    }
    let kept = reduce(flat, limits::COLOURS);
    let mut palette = Palette::default();
    for (mut source, mut triangles) in groups {
        if source.is_plain_glass {
            triangles.iter_mut().for_each(|triangle| map_from_nearest_axis(triangle, &bounds));
        }
        if let Some(Texture { image: Some(image), bitmap: None, .. }) = &mut source.texture
            && let Some(unrolled) = source.wrapping.unroll(image, &mut triangles)
        {
            *image = unrolled.into();
        }
        let image = source.texture.as_ref().and_then(|texture| texture.image.as_ref());
        // A flat material has a look for each colour, and an image one for each tint.
        let colours: Vec<Rgb555> = if source.texture.is_some() {
            report.extend(source.mapping_fault(&triangles));
            let tint = |face: &&mut Triangle| Rgb555::from_srgb(to_srgb(image.map_or(Vec3::ONE, |_| face.tint())));
            let most = (TINTED_PIXELS / image.map_or(1, |image| image.pixels().len().max(1))).clamp(2, MAX_TINTS);
            let tints = reduce(triangles.iter().map(tint).collect(), most);
            triangles.iter().map(|face| tints[&tint(face)]).collect()
        } else {
            triangles.iter().map(|face| kept[&source.colour(face)]).collect()
        };
        let mut look = |colour: Rgb555| {
            let Some(texture) = &source.texture else { return Look::Flat(colour) };
            let tint = Some(to_linear(colour.to_srgb())).filter(|&tint| tint != Vec3::ONE);
            let tinted = image.zip(tint).and_then(|(image, tint)| images.tinted(image, tint));
            Look::Texture(Texture { image: tinted.map(Into::into).or(image.cloned()), ..texture.clone() })
        };
        let different = BTreeSet::from_iter(&colours);
        let mut ids = BTreeMap::new();
        for (number, &&colour) in (1..).zip(&different) {
            let name = if different.len() == 1 { source.name.clone() } else { format!("{} {number}", source.name) };
            ids.insert(colour, palette.add(source.material(name, look(colour)), source.double_sided));
        }
        let glow = source.glow.filter(|&glow| glow != Glow::HEADLIGHT || source.texture.is_none());
        triangles.iter_mut().zip(&colours).for_each(|(face, colour)| face.paint = (ids[colour], glow));
    }
    Ok(palette)
}

/// Drops the faces of wholly clear materials, such as collision boxes, unless the scene has no others.
fn drop_invisible(document: &Document, triangles: &mut Vec<Triangle>, report: &mut Vec<Problem>) {
    let shadings = document.root.materials.iter().map(Shading::of);
    let is_clear: Vec<bool> = shadings.map(|it| it.transparency.cover(it.base.w) == Cover::Clear).collect();
    let is_seen = |face: &Triangle| face.source.and_then(|index| is_clear.get(index.value())) != Some(&true);
    let unseen = triangles.iter().filter(|face| !is_seen(face)).count();
    if (1..triangles.len()).contains(&unseen) {
        triangles.retain(is_seen);
        report.push(
            problems::SKIPPED
                .problem(format!("Skipped {} that cannot be seen at all.", counted(unseen, "clear triangle"))),
        );
    }
}

/// Lays a texture on a triangle from the axis that it faces most, one repeat across the model.
fn map_from_nearest_axis(triangle: &mut Triangle, model: &Bounds) {
    let axis = polygon::area_vector(&triangle.points).abs().max_position();
    triangle.uvs = Some(
        triangle
            .points
            .map(|point| (point - model.min) / model.size().max_element())
            .map(|it| [it.zy(), it.xz(), it.xy()][axis]),
    );
}

/// What each colour becomes, so that there are at most so many.
fn reduce(colours: BTreeSet<Rgb555>, most: usize) -> BTreeMap<Rgb555, Rgb555> {
    let mut reduced: Vec<Srgb<u8>> = colours.iter().map(|colour| colour.to_srgb().into()).collect();
    if colours.len() > most
        && let Ok(histogram) = WuU8x3::run_slice(&reduced, BinnerU8x3::rgb())
    {
        histogram.color_map(PaletteSize::from_usize_clamped(most)).map_slice_in_place(&mut reduced);
    }
    colours.into_iter().zip(reduced).map(|(colour, reduced)| (colour, Rgb555::from_srgb(reduced.into()))).collect()
}
