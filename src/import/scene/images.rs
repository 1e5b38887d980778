//! Decodes the images that materials use, and bakes each material's tint, emission map and transparency into its own.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, UVec2, Vec3};
use image::{GrayImage, Rgba, RgbaImage};
use quantette::deps::palette::{LinSrgb, Srgb};

use super::relief::{self, ReliefMaps};
use super::shading::{self, Cover, Shading};
use crate::format::scene::{ImageId, PLACEHOLDER_IMAGE, SceneImage, Transparency};
use crate::geometry::Triangle;
use crate::import::problems;
use crate::model::limits::BITMAP_SIZE;
use crate::report::Problem;

/// The most pixels that all images together may have: four of the largest size.
const MAX_PIXELS: usize = 4 << 26;
/// A triangle is sampled in the square of this many places to tell whether it glows.
const GLOW_STEPS: usize = 4;
/// A lit colour this dark, of 255, looks the same without light.
const BLACK: u8 = 32;

/// All that goes into a baked image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BakeInputs {
    /// The base colour's image.
    pub base: Option<ImageId>,
    /// The emission's image, if that is another.
    pub emission: Option<ImageId>,
    pub shading: Shading,
    pub relief: Option<ReliefInputs>,
}

/// The maps that are shaded into a baked image, each with its material's factor.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ReliefInputs {
    pub normals: Option<(ImageId, f32)>,
    pub occlusion: Option<(ImageId, f32)>,
    /// From 0 to 1.
    pub strength: f32,
}

/// A material's image, with every pixel either opaque or clear.
#[derive(Clone)]
pub(super) struct Baked {
    pub image: Arc<RgbaImage>,
    /// Not zero at each pixel whose colour comes from the emission map. None if there is no such map.
    glow_mask: Option<Arc<GrayImage>>,
}

impl Baked {
    /// Whether a triangle with these texture coordinates should be unlit: most of it glows, or some of it glows and
    /// the rest is black, as on a screen.
    pub fn glows_at(&self, [a, b, c]: [DVec2; 3]) -> bool {
        let Some(mask) = &self.glow_mask else { return false };
        let size = UVec2::from(mask.dimensions());
        let mut glowing = 0;
        let mut lit = 0;
        for weights in Triangle::spread(GLOW_STEPS) {
            let uv = a * weights.x + b * weights.y + c * weights.z;
            let pixel: (u32, u32) = (uv.fract_gl() * size.as_dvec2()).as_uvec2().min(size - 1).into();
            if mask[pixel][0] > 0 {
                glowing += 1;
            } else if self.image[pixel].0[..3].iter().any(|&channel| channel > BLACK) {
                lit += 1;
            }
        }
        glowing > 0 && lit == 0 || 2 * glowing > GLOW_STEPS * GLOW_STEPS
    }
}

pub(super) struct Images<'a> {
    sources: &'a [SceneImage],
    baked: Vec<(BakeInputs, Option<Baked>)>,
    pixels: usize,
}

impl<'a> Images<'a> {
    pub fn new(sources: &'a [SceneImage]) -> Self {
        Self { sources, baked: Vec::new(), pixels: 0 }
    }

    /// The image's own name, or else that of its file, without an extension.
    pub fn name(&self, id: ImageId) -> Option<String> {
        let name = self.sources[id.index()].name.as_deref()?;
        let is_extension = |end: &str| !end.is_empty() && end.chars().all(|letter| letter.is_ascii_alphabetic());
        Some(name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem).into())
    }

    /// The baked image for these inputs. `material` is the name to use in messages.
    pub fn get(&mut self, inputs: BakeInputs, material: &str, report: &mut Vec<Problem>) -> Option<Baked> {
        let is_placeholder =
            |id| self.name(id).is_some_and(|name| crate::model::names::base_name(&name) == PLACEHOLDER_IMAGE);
        if inputs.base.is_some_and(is_placeholder) {
            return None;
        }
        if let Some(known) = self.baked.iter().find(|known| known.0 == inputs) {
            return known.1.clone();
        }
        let mut decoded = |id: ImageId| {
            let image = self.decode(id).inspect_err(|why| {
                let image = self.name(id).unwrap_or_default();
                let message = format!("The image \"{image}\" of material \"{material}\" is left out: {why}.");
                report.push(problems::MISSING_IMAGE.problem(message));
            });
            image.ok()
        };
        let [base, emission] = [inputs.base, inputs.emission].map(|id| decoded(id?));
        let relief = inputs.relief.and_then(|ReliefInputs { normals, occlusion, strength }| {
            let [normals, occlusion] = [normals, occlusion].map(|map| Some((decoded(map?.0)?, map?.1)));
            Some((ReliefMaps::new(normals, occlusion)?, strength))
        });
        // A plain colour whose maps cannot be used stays a plain colour.
        let is_plain = inputs.base.is_none() && emission.is_none() && inputs.relief.is_some() && relief.is_none();
        let can_bake = base.is_some() == inputs.base.is_some() && !is_plain;
        let baked = can_bake.then(|| bake(base, emission.as_ref(), inputs.shading, relief));
        self.baked.push((inputs, baked.clone()));
        baked
    }

    /// A copy of an image under a vertex colour. None if there is no room for more pixels.
    pub fn tinted(&mut self, image: &RgbaImage, tint: Vec3) -> Option<RgbaImage> {
        self.pixels += image.pixels().len();
        let table = tint_table(tint);
        let mut copy = (self.pixels < MAX_PIXELS).then(|| image.clone())?;
        copy.pixels_mut().for_each(|pixel| *pixel = looked_up(*pixel, &table));
        Some(copy)
    }

    fn decode(&mut self, id: ImageId) -> Result<RgbaImage, String> {
        if self.pixels >= MAX_PIXELS {
            return Err(format!("the images before it already have {} million pixels", MAX_PIXELS >> 20));
        }
        let image = self.sources[id.index()].decode()?;
        self.pixels += image.pixels().len();
        Ok(image)
    }
}

/// The linear value of each sRGB value.
static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| Srgb::new(value as u8, 0, 0).into_linear::<f32>().red));

pub(super) fn to_linear(colour: [u8; 3]) -> Vec3 {
    colour.map(|value| LINEAR[usize::from(value)]).into()
}

/// What each value of each channel becomes under a tint.
fn tint_table(tint: Vec3) -> [[u8; 3]; 256] {
    std::array::from_fn(|value| if tint == Vec3::ONE { [value as u8; 3] } else { to_srgb(tint * LINEAR[value]) })
}

fn looked_up(Rgba(pixel): Rgba<u8>, table: &[[u8; 3]; 256]) -> Rgba<u8> {
    Rgba(std::array::from_fn(|at| if at < 3 { table[usize::from(pixel[at])][at] } else { pixel[at] }))
}

fn bake(
    base: Option<RgbaImage>,
    emission: Option<&RgbaImage>,
    shading: Shading,
    relief: Option<(ReliefMaps, f32)>,
) -> Baked {
    let base = base.unwrap_or_else(|| RgbaImage::from_pixel(1, 1, [255; 4].into()));
    let cover = |pixel: &Rgba<u8>| shading.cover(f32::from(pixel[3]) / 255.0);
    let is_opaque = || base.pixels().all(|pixel| pixel[3] == 255) && cover(&Rgba([255; 4])) == Cover::Solid;
    if emission.is_none() && shading.base.truncate() == Vec3::ONE && is_opaque() {
        return Baked { image: Arc::new(base), glow_mask: None };
    }
    let has_glass =
        shading.transparency == Transparency::Blended && base.pixels().any(|it| matches!(cover(it), Cover::Mesh(_)));
    let least = UVec2::splat(match has_glass {
        _ if relief.is_some() => relief::CELLS,
        true => BITMAP_SIZE,
        false => 1,
    });
    let size = emission.into_iter().chain([&base]).fold(least, |size, image| size.max(image.dimensions().into()));
    let sample = |image: &RgbaImage, at: UVec2| image[(at * UVec2::from(image.dimensions()) / size).into()];
    let table = tint_table(shading.base.truncate());
    let mut glow_mask = emission.map(|_| GrayImage::new(size.x, size.y));
    let image = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = UVec2::new(x, y);
        let Rgba([mut colour @ .., alpha]) = looked_up(sample(&base, at), &table);
        if let Some((Rgba([emitted @ .., _]), mask)) = emission.map(|map| sample(map, at)).zip(glow_mask.as_mut()) {
            let [lit, emitted] = [to_linear(colour), to_linear(emitted) * shading.emission];
            colour = to_srgb(shading::shown(lit, emitted));
            mask[(x, y)].0 = [shading::glows(lit, emitted).into()];
        }
        let is_solid = match cover(&Rgba([0, 0, 0, alpha])) {
            Cover::Mesh(period) => (at * BITMAP_SIZE / size % period).min_element() == 0,
            cover => cover == Cover::Solid,
        };
        let mut pixel = Rgba([colour[0], colour[1], colour[2], if is_solid { 255 } else { 0 }]);
        let glows = glow_mask.as_ref().is_some_and(|mask| mask[(x, y)][0] > 0);
        if let Some((maps, strength)) = relief.as_ref().filter(|_| !glows) {
            maps.at(at, size).shade(&mut pixel, *strength);
        }
        pixel
    });
    Baked { image: Arc::new(image), glow_mask: glow_mask.map(Arc::new) }
}

pub(super) fn to_srgb(linear: Vec3) -> [u8; 3] {
    let linear = linear.to_array().map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
    Srgb::<u8>::from_linear(LinSrgb::<f32>::from(linear)).into()
}
