//! A picture to draw into.

use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use super::{Gpu, GpuError};

pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// How many samples a pixel has. Clearing, blending and averaging them is most of the work of a large picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Samples {
    /// Only lines have smooth edges, which their shader gives them.
    One = 1,
    /// Polygons have smooth edges too.
    Four = 4,
}

impl Samples {
    /// For views that are drawn while the user works, and have so many pixels together. Only a screen beyond 2560x1440
    /// has room for more than are given four samples, and its pixels are too small for their steps to show.
    pub fn for_views(pixels: f32) -> Self {
        if pixels > 2560.0 * 1440.0 { Self::One } else { Self::Four }
    }
}

/// A picture on the GPU, in gamma-encoded RGBA.
#[derive(Debug)]
pub struct Target {
    /// The samples, if a pixel has several.
    pub(super) multisampled: Option<wgpu::TextureView>,
    pub(super) depth: wgpu::TextureView,
    resolved: wgpu::TextureView,
}

impl Target {
    /// A picture of this many pixels, or as near as the device allows.
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: Samples) -> Self {
        let [width, height] = size.map(|side| side.clamp(1, gpu.device.limits().max_texture_dimension_2d));
        let texture = |format, sample_count, usage| {
            let described = wgpu::TextureDescriptor {
                label: Some("target"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            };
            gpu.device.create_texture(&described).create_view(&Default::default())
        };
        Self {
            multisampled: (samples != Samples::One).then(|| texture(COLOUR, samples as u32, TextureUsages::empty())),
            depth: texture(DEPTH, samples as u32, TextureUsages::empty()),
            resolved: texture(COLOUR, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
        }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.resolved.texture().width(), self.resolved.texture().height()]
    }

    /// The finished picture, to be shown.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.resolved
    }

    /// Waits for the picture and fetches it.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage, GpuError> {
        let [width, height] = self.size();
        let texture = self.resolved.texture();
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(GpuError::failed)?;
        let rows = buffer.get_mapped_range(..).map_err(GpuError::failed)?;
        let mut image = RgbaImage::new(width, height);
        for (to, from) in image.chunks_mut(width as usize * 4).zip(rows.chunks(stride as usize)) {
            to.copy_from_slice(&from[..to.len()]);
        }
        Ok(image)
    }
}
