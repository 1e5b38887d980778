//! What each material looks like. All images share one array texture, so that polygons of different materials can
//! be painted in any order in one draw call.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use wgpu::util::DeviceExt;

use super::{Gpu, Rgba};
use crate::build;
use crate::game::Shown;
use crate::model::{Glow, Look, MaterialId, Rgb555, Robot, Texture};

const WHITE_LAYER: u32 = 0;
const PLACEHOLDER_LAYER: u32 = 1;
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
        let room = gpu.device.limits().max_texture_array_layers as usize - 3;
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

    /// Uploads the images that differ from the `old` ones. Returns how many those were, or None if the images no longer
    /// suit the old texture.
    pub fn upload_changes(&self, old: &Self, gpu: &Gpu, texture: &wgpu::Texture) -> Option<usize> {
        if !self.images.iter().map(|image| image.dimensions()).eq(old.images.iter().map(|image| image.dimensions())) {
            return None;
        }
        let side = texture.width();
        let layers = (PLACEHOLDER_LAYER + 1..).zip(self.images.iter().zip(&old.images));
        let changed = layers.filter(|(_, (new, old))| !Arc::ptr_eq(new, old) && new != old);
        let mut count = 0;
        for (layer, (image, _)) in changed {
            let target = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z: layer },
                ..texture.as_image_copy()
            };
            let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * side), rows_per_image: None };
            let size = wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() };
            gpu.queue.write_texture(target, &layer_texels(image, side), rows, size);
            count += 1;
        }
        Some(count)
    }

    /// Uploads all the images.
    pub(crate) fn bind(&self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> (wgpu::Texture, wgpu::BindGroup) {
        let white = RgbaImage::from_pixel(1, 1, [255; 4].into());
        let placeholder = Texture::placeholder();
        let mut layers = vec![&white, &placeholder];
        layers.extend(self.images.iter().map(Arc::as_ref));
        if layers.len() % 6 == 0 {
            // OpenGL would mistake exactly six square layers for a cube map, so another is added.
            layers.push(&white);
        }
        let widest = layers.iter().map(|image| image.width().max(image.height())).max().unwrap_or(1);
        let side = widest.min(LARGEST_SIDE).min((TEXEL_BUDGET / layers.len() as u32).isqrt());
        let texels = layers.iter().map(|image| layer_texels(image, side)).collect::<Vec<_>>().concat();
        let described = wgpu::TextureDescriptor {
            label: Some("pictures"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers.len() as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &described, Default::default(), &texels);
        let repeat = wgpu::AddressMode::Repeat;
        let sampler = wgpu::SamplerDescriptor { address_mode_u: repeat, address_mode_v: repeat, ..Default::default() };
        let view = texture.create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&sampler);
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
        ];
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        (texture, group)
    }
}

fn layer_texels(image: &RgbaImage, side: u32) -> Vec<u8> {
    resize(image, side, side, FilterType::Nearest).into_raw()
}
