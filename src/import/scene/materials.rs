//! Turns a scene's materials into entries of the texture list and flat colours.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Vec3, Vec3Swizzles};
use image::RgbaImage;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::images::{BakeInputs, Baked, Images, ReliefInputs, to_linear, to_srgb};
use crate::model::names::base_name;

use super::shading::{self, Cover, Shading};
use super::triangles::SceneTriangle;
use super::wrapping::Wrapping;
use crate::format::scene::{GLOW_SUFFIXES, Scene, SceneError, SceneMaterial, TextureMap, Wrap};
use crate::geometry::{Bounds, polygon};
use crate::import::problems;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Texture, limits};
use crate::report::{Problem, counted};

const MAX_MATERIALS: usize = 4096;
/// How many tinted copies of an image its vertex colours may make, and how many pixels those may have together.
const MAX_TINTS: usize = 16;
const TINTED_PIXELS: usize = 1 << 24;

/// Finds the game bitmap that a material stands for, as a texture with no image. It is given the material's name and,
/// if it has an image, that image's name, which may be empty.
pub type BitmapNamer<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<Texture>;

/// The robot's materials.
#[derive(Default)]
pub(super) struct RobotMaterials {
    pub materials: Vec<Material>,
    pub double_sided: Vec<bool>,
    by_name: HashMap<String, Vec<MaterialId>>,
}

impl RobotMaterials {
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

/// What a scene's material means to the game.
#[derive(Clone)]
struct ResolvedMaterial {
    name: String,
    glow: Option<Glow>,
    double_sided: bool,
    emissive: bool,
    shading: Shading,
    /// Whether its image is only a wire mesh that stands for glass.
    is_plain_glass: bool,
    texture: Option<Texture>,
    baked: Option<Baked>,
    wrapping: Wrapping,
}

impl ResolvedMaterial {
    /// With `shade`, the material's normal and occlusion maps are baked into its image, at that strength.
    fn new(
        material: &SceneMaterial,
        images: &mut Images,
        namer: BitmapNamer,
        shade: Option<f32>,
        report: &mut Vec<Problem>,
    ) -> Self {
        let (name, glow) = split_glow(material.name.clone());
        let shading = Shading::of(material);
        let texture = material.colour_map();
        let base = material.base_map.as_ref().map(|map| map.image);
        let emission = material.emission_map.as_ref().map(|map| map.image);
        // A separate emission map is painted onto the base colour, if it lies on the faces in the same way.
        let is_even = emission.is_none() || emission == base;
        let is_aligned = material.emission_map.iter().zip(texture).all(|(map, other)| map.is_aligned_with(other));
        let emission = emission.filter(|_| !is_even && is_aligned);
        let glows = is_even && shading::glows(shading.base.truncate(), shading.emission);
        let tint = if glows { shading.emission.extend(shading.base.w) } else { shading.base };
        let bitmap = namer(&name, texture.map(|texture| images.name(texture.image).unwrap_or_default()).as_deref());
        let is_glass = matches!(shading.cover(1.0), Cover::Mesh(_));
        let is_plain_glass = is_glass && texture.is_none() && bitmap.is_none();
        let takes_shade = !glows && !is_plain_glass && (texture.is_some() || bitmap.is_none());
        let relief = shade.filter(|_| takes_shade).and_then(|strength| relief_inputs(material, strength, report));
        let inputs = BakeInputs { base, emission, shading: Shading { base: tint, ..shading }, relief };
        let has_image = texture.is_some() || is_plain_glass || relief.is_some();
        let baked = has_image.then(|| images.get(inputs, &name, report)).flatten();
        let texture = texture.or(material.main_map().filter(|_| relief.is_some() && baked.is_some()));
        let image = baked.as_ref().map(|baked| baked.image.clone());
        Self {
            name,
            glow,
            // The far side of glass would cost as many polygons again, and only hide more of what is inside.
            double_sided: material.double_sided && !is_plain_glass,
            emissive: glows,
            baked,
            shading,
            is_plain_glass,
            texture: (texture.is_some() || bitmap.is_some() || is_plain_glass)
                .then(|| Texture { image, ..bitmap.unwrap_or_default() }),
            wrapping: Wrapping(texture.map_or([Wrap::Repeat; 2], |map| map.wrap)),
        }
    }

    fn colour(&self, triangle: &SceneTriangle) -> Rgb555 {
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

    fn mapping_fault(&self, triangles: &[&mut SceneTriangle]) -> Option<Problem> {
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

/// The material's normal and occlusion maps that can be painted onto its image. None if it has no such map.
fn relief_inputs(material: &SceneMaterial, strength: f32, report: &mut Vec<Problem>) -> Option<ReliefInputs> {
    let main = material.main_map()?;
    let mut aligned = |map: &Option<(TextureMap, f32)>, kind: &str| {
        let (map, factor) = map.as_ref()?;
        if !map.is_aligned_with(main) {
            let name = &material.name;
            let message = format!("Skipped the {kind} map of \"{name}\", which has other texture coordinates.");
            report.push(problems::SKIPPED.problem(message));
            return None;
        }
        Some((map.image, *factor))
    };
    let normals = aligned(&material.normal_map, "normal");
    let occlusion = aligned(&material.occlusion_map, "occlusion");
    normals.or(occlusion).map(|_| ReliefInputs { normals, occlusion, strength })
}

fn split_glow(name: String) -> (String, Option<Glow>) {
    let marked = (0..).zip(GLOW_SUFFIXES).find_map(|(number, end)| Some((base_name(&name).strip_suffix(end)?, number)));
    marked.map_or((name.clone(), None), |(name, number)| (name.into(), Some(Glow(number))))
}

/// Gives every triangle its material. Materials keep the file's order.
pub(super) fn assign(
    scene: &Scene,
    triangles: &mut Vec<SceneTriangle>,
    namer: BitmapNamer,
    shade: Option<f32>,
    report: &mut Vec<Problem>,
) -> Result<RobotMaterials, SceneError> {
    drop_invisible(scene, triangles, report);
    let bounds: Bounds = triangles.iter().flat_map(|triangle| triangle.points).collect();
    let mut by_source: BTreeMap<_, Vec<&mut SceneTriangle>> = BTreeMap::new();
    triangles.iter_mut().for_each(|triangle| by_source.entry(triangle.source).or_default().push(triangle));
    if by_source.len() > MAX_MATERIALS {
        return Err(SceneError(format!("it uses more than {MAX_MATERIALS} materials; export the robot alone")));
    }
    let mut images = Images::new(&scene.images);
    let default = SceneMaterial::default();
    let mut groups = Vec::new();
    for (index, triangles) in by_source {
        let material = index.map_or(&default, |id| &scene.materials[id.index()]);
        let lit = ResolvedMaterial::new(material, &mut images, namer, shade, report);
        // The game lights a whole bitmap or none of it, so the lamps on an emission map need a material of their own.
        let glows =
            |face: &&mut SceneTriangle| lit.baked.as_ref().zip(face.uvs).is_some_and(|(it, uvs)| it.glows_at(uvs));
        let (glowing, others): (Vec<_>, Vec<_>) = triangles.into_iter().partition(glows);
        let name = if others.is_empty() { lit.name.clone() } else { format!("{} lamps", lit.name) };
        let unlit = ResolvedMaterial { name, emissive: true, ..lit.clone() };
        groups.extend([(lit, others), (unlit, glowing)].into_iter().filter(|group| !group.1.is_empty()));
    }
    let flat = groups.iter().filter(|(source, _)| source.texture.is_none());
    let flat: BTreeSet<Rgb555> =
        flat.flat_map(|(source, faces)| faces.iter().map(|face| source.colour(face))).collect();
    if flat.len() > limits::COLOURS {
        let message = format!("{} flat colours became {}, to fit DOS's colour table.", flat.len(), limits::COLOURS);
        report.push(problems::REDUCED_COLOURS.problem(message));
    }
    let kept = reduce(flat, limits::COLOURS);
    let mut robot_materials = RobotMaterials::default();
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
        // A flat material becomes one material for each vertex colour, and a textured one becomes one for each tint.
        let colours: Vec<Rgb555> = if source.texture.is_some() {
            report.extend(source.mapping_fault(&triangles));
            let tint = |face: &&mut SceneTriangle| Rgb555::from_srgb(to_srgb(image.map_or(Vec3::ONE, |_| face.tint())));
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
            ids.insert(colour, robot_materials.add(source.material(name, look(colour)), source.double_sided));
        }
        let glow = source.glow.filter(|&glow| glow != Glow::HEADLIGHT || source.texture.is_none());
        triangles.iter_mut().zip(&colours).for_each(|(face, colour)| face.paint = (ids[colour], glow));
    }
    Ok(robot_materials)
}

/// Drops the faces of wholly clear materials, such as collision boxes, unless the scene has no others.
fn drop_invisible(scene: &Scene, triangles: &mut Vec<SceneTriangle>, report: &mut Vec<Problem>) {
    let shadings = scene.materials.iter().map(Shading::of);
    let is_clear: Vec<bool> = shadings.map(|it| it.cover(1.0) == Cover::Clear).collect();
    let is_seen = |face: &SceneTriangle| face.source.is_none_or(|id| !is_clear[id.index()]);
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
fn map_from_nearest_axis(triangle: &mut SceneTriangle, model: &Bounds) {
    let axis = polygon::area_vector(&triangle.points).abs().max_position();
    triangle.uvs = Some(
        triangle
            .points
            .map(|point| (point - model.min) / model.size().max_element())
            .map(|it| [it.zy(), it.xz(), it.xy()][axis]),
    );
}

/// Maps each colour to one of at most `most` similar colours.
fn reduce(colours: BTreeSet<Rgb555>, most: usize) -> BTreeMap<Rgb555, Rgb555> {
    let mut reduced: Vec<Srgb<u8>> = colours.iter().map(|colour| colour.to_srgb().into()).collect();
    if colours.len() > most
        && let Ok(histogram) = WuU8x3::run_slice(&reduced, BinnerU8x3::rgb())
    {
        histogram.color_map(PaletteSize::from_usize_clamped(most)).map_slice_in_place(&mut reduced);
    }
    colours.into_iter().zip(reduced).map(|(colour, reduced)| (colour, Rgb555::from_srgb(reduced.into()))).collect()
}
