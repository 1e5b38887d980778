//! What each material looks like. All images share one array texture, so that polygons of different materials can
//! be painted in any order in one draw call.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;

use super::{Gpu, Rgba};
use crate::build;
use crate::game::Shown;
use crate::model::{Glow, Look, MaterialId, Rgb555, Robot, Texture, limits};
use crate::texture::point_sampled;

const WHITE_LAYER: u32 = 0;
const PLACEHOLDER_LAYER: u32 = 1;
const FIRST_IMAGE_LAYER: u32 = 2;
const FEWEST_LAYERS: u32 = 8;
const LARGEST_SIDE: u32 = 1024;
const TEXEL_BUDGET: u32 = 1 << 25;
/// The light of the engine's glow on a robot at rest.
const GLOW_AT_REST: f32 = 0.2;
/// Placeholders differ in tint, so that textures can be told apart.
const PLACEHOLDER_TINTS: [[u8; 3]; 6] =
    [[215, 220, 230], [230, 200, 165], [170, 205, 235], [185, 220, 175], [225, 180, 190], [200, 185, 230]];

/// A layer of the array and the colour that multiplies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Swatch {
    pub layer: u32,
    /// The alpha channel says whether light falls on the colour.
    pub colour: Rgba,
}

impl Swatch {
    pub fn flat([red, green, blue]: [u8; 3]) -> Self {
        Self { layer: WHITE_LAYER, colour: [red, green, blue, 255] }
    }

    pub(crate) fn placeholder(number: usize) -> Self {
        Self { layer: PLACEHOLDER_LAYER, ..Self::flat(PLACEHOLDER_TINTS[number % PLACEHOLDER_TINTS.len()]) }
    }

    /// The swatch as a polygon with this glow shows it. The engine's glow replaces all other light, but only on a
    /// texture.
    pub(crate) fn with_glow(mut self, glow: Option<Glow>) -> Self {
        match glow {
            Some(Glow::ENGINE) if self.layer != WHITE_LAYER => {
                self.colour = self.colour.map(|channel| (f32::from(channel) * GLOW_AT_REST).round() as u8);
                self.lit(false)
            }
            Some(Glow::HEADLIGHT) => self.lit(false),
            _ => self,
        }
    }

    pub fn lit(mut self, lit: bool) -> Self {
        self.colour[3] = if lit { 255 } else { 0 };
        self
    }
}

/// A swatch for each material, and the images that their layers stand for.
#[derive(Debug, Default)]
pub(super) struct Swatches {
    by_material: Vec<Swatch>,
    /// How the materials' flat colours show, which may be through the game's palette, and whether a mission lights them.
    colours: HashMap<Rgb555, Swatch>,
    pub images: Vec<Arc<RgbaImage>>,
}

impl Swatches {
    pub fn new(gpu: &Gpu, robot: &Robot, pictures: &[Shown]) -> Self {
        let room = gpu.device.limits().max_texture_array_layers.saturating_sub(FIRST_IMAGE_LAYER) as usize;
        let mut swatches = Self::default();
        let lights_colours = build::lights_flat_colours(robot, usize::MAX);
        for (number, (material, picture)) in robot.materials.iter().zip(pictures).enumerate() {
            let swatch = match picture {
                Shown::Colour(colour) => Swatch::flat(*colour),
                Shown::Image(image) if !image.is_empty() && swatches.images.len() < room => {
                    swatches.images.push(image.clone());
                    Swatch { layer: PLACEHOLDER_LAYER + swatches.images.len() as u32, colour: [255; 4] }
                }
                _ => Swatch::placeholder(number),
            };
            if let (Look::Flat(stored), Shown::Colour(shown)) = (&material.look, picture) {
                swatches.colours.insert(*stored, Swatch::flat(*shown).lit(lights_colours && !material.emissive));
            }
            swatches.by_material.push(swatch.lit(!material.emissive));
        }
        swatches
    }

    pub fn of(&self, material: MaterialId) -> Swatch {
        self.by_material.get(material.index()).copied().unwrap_or(Swatch::placeholder(0))
    }

    pub(crate) fn of_colour(&self, colour: Rgb555) -> Swatch {
        self.colours.get(&colour).copied().unwrap_or(Swatch::flat(colour.to_srgb()).lit(false))
    }

    /// Whether polygons get the same layers and colours from both, whatever the images in those layers are.
    pub fn has_same_layers(&self, other: &Self) -> bool {
        self.by_material == other.by_material && self.colours == other.colours
    }
}

/// The array texture that holds the images of some [`Swatches`].
#[derive(Debug)]
pub(super) struct ImageArray {
    texture: wgpu::Texture,
    pub group: wgpu::BindGroup,
    /// The image that each layer after the placeholder's holds.
    images: Vec<Arc<RgbaImage>>,
}

impl ImageArray {
    /// An array with room for these images and a few more. None of them is uploaded yet.
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, images: &[Arc<RgbaImage>]) -> Self {
        let described = wgpu::TextureDescriptor {
            label: Some("pictures"),
            size: array_size(gpu, images),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let texture = gpu.device.create_texture(&described);
        let repeat = wgpu::AddressMode::Repeat;
        let sampler = wgpu::SamplerDescriptor { address_mode_u: repeat, address_mode_v: repeat, ..Default::default() };
        let view = texture.create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&sampler);
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
        ];
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let array = Self { texture, group, images: Vec::new() };
        array.write_layer(gpu, WHITE_LAYER, &RgbaImage::from_pixel(1, 1, [255; 4].into()));
        array.write_layer(gpu, PLACEHOLDER_LAYER, &Texture::placeholder());
        array
    }

    /// Whether it has the layers that these images need, in the size that they need.
    pub fn suits(&self, gpu: &Gpu, images: &[Arc<RgbaImage>]) -> bool {
        let wanted = array_size(gpu, images);
        wanted.width == self.texture.width() && wanted.depth_or_array_layers <= self.texture.depth_or_array_layers()
    }

    /// Uploads those of the images that their layers do not hold yet, and returns how many those were.
    pub fn upload(&mut self, gpu: &Gpu, images: &[Arc<RgbaImage>]) -> usize {
        let changed = Vec::from_iter((0..images.len()).filter(|&index| self.images.get(index) != Some(&images[index])));
        changed.iter().for_each(|&index| self.write_layer(gpu, FIRST_IMAGE_LAYER + index as u32, &images[index]));
        self.images = images.to_vec();
        changed.len()
    }

    fn write_layer(&self, gpu: &Gpu, layer: u32, image: &RgbaImage) {
        let side = self.texture.width();
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
        let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * side), rows_per_image: None };
        let size = wgpu::Extent3d { depth_or_array_layers: 1, ..self.texture.size() };
        gpu.queue.write_texture(target, &point_sampled(image, side), rows, size);
    }
}

/// The size of an array for these images. Its layers are a power of two, so that a stroke which adds a bitmap seldom
/// needs a new array. That also avoids a multiple of six, which OpenGL would mistake for a cube map.
fn array_size(gpu: &Gpu, images: &[Arc<RgbaImage>]) -> wgpu::Extent3d {
    let needed = FIRST_IMAGE_LAYER + images.len() as u32;
    let layers = needed.next_power_of_two().max(FEWEST_LAYERS).min(gpu.device.limits().max_texture_array_layers);
    let widest = images.iter().map(|image| image.width().max(image.height())).fold(limits::BITMAP_SIZE, u32::max);
    let side = widest.min(LARGEST_SIDE).min(1 << (TEXEL_BUDGET / layers).isqrt().ilog2());
    wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers }
}
