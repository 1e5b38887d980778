//! The shaders and their pipelines. Depth is reversed: greater is nearer.

use wgpu::CompareFunction::{Always, Greater, GreaterEqual, Less};
use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
use wgpu::{BindingType, Face, RenderPipeline, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::mesh::Vertex;
use super::scene::Instance;
use super::sketch::{PaneVertex, SketchLine};
use super::target::{COLOUR, DEPTH, Samples};

macro_rules! shader {
    ($file:literal) => {
        concat!(include_str!("../../shaders/view.wgsl"), include_str!(concat!("../../shaders/", $file)))
    };
}

const VERTEX: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint32, 6 => Uint32
    ],
};
const LINE: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<SketchLine>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32, 4 => Sint8x4],
};
const PANE: VertexBufferLayout = VertexBufferLayout {
    array_stride: size_of::<PaneVertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4],
};
/// Each draw call has one submodel's transform. Lines already use instancing, so the transform is a vertex buffer that
/// never advances.
const MOTION: VertexBufferLayout = VertexBufferLayout {
    array_stride: 0,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![8 => Float32x3, 9 => Float32x3, 10 => Float32x3, 11 => Float32x3, 12 => Uint32],
};
pub(super) const MOTION_BYTES: u64 = size_of::<Instance>() as u64;

#[derive(Debug)]
pub(super) struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub picture_layout: wgpu::BindGroupLayout,
    pub fronts: RenderPipeline,
    pub backs: RenderPipeline,
    /// Draws front faces translucent, and writes no depth.
    pub glass: RenderPipeline,
    /// Paints in the order given, and leaves the depth of whatever was painted last.
    pub painted: RenderPipeline,
    /// Paints red where a polygon is nearer than the depth that `painted` left.
    pub wrong: RenderPipeline,
    pub panes: RenderPipeline,
    pub lines: RenderPipeline,
    pub hidden_lines: RenderPipeline,
    pub all_lines: RenderPipeline,
    pub grid: RenderPipeline,
}

#[derive(Clone)]
struct Description<'a> {
    module: &'a wgpu::ShaderModule,
    entries: [&'a str; 2],
    buffers: &'a [Option<VertexBufferLayout<'a>>],
    topology: wgpu::PrimitiveTopology,
    cull_mode: Option<Face>,
    depth: wgpu::CompareFunction,
    opaque: bool,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, samples: Samples) -> Self {
        let uniform = wgpu::BufferBindingType::Uniform;
        let view_layout = bind_layout(
            device,
            &[BindingType::Buffer { ty: uniform, has_dynamic_offset: false, min_binding_size: None }],
        );
        let array = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let picture_layout = bind_layout(device, &[array, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&view_layout), Some(&picture_layout)],
            ..Default::default()
        });
        let [surface, sketch, grid] =
            [shader!("surface.wgsl"), shader!("sketch.wgsl"), shader!("grid.wgsl")].map(|text| {
                let source = wgpu::ShaderSource::Wgsl(text.into());
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            });
        let solid = Description {
            module: &surface,
            entries: ["in_place", "front"],
            buffers: &[Some(VERTEX), Some(MOTION)],
            topology: TriangleList,
            cull_mode: None,
            depth: GreaterEqual,
            opaque: true,
        };
        let line = Description {
            module: &sketch,
            entries: ["line", "plain"],
            buffers: &[Some(LINE), Some(MOTION)],
            topology: TriangleStrip,
            opaque: false,
            ..solid
        };
        let pane_buffers = [Some(PANE), Some(MOTION)];
        let build = |description: Description| description.build(device, &layout, samples);
        Self {
            fronts: build(Description { cull_mode: Some(Face::Back), ..solid }),
            backs: build(Description { entries: ["set_back", "back"], cull_mode: Some(Face::Front), ..solid }),
            glass: build(Description {
                entries: ["in_place", "glass"],
                cull_mode: Some(Face::Back),
                opaque: false,
                ..solid
            }),
            painted: build(Description { depth: Always, ..solid }),
            wrong: build(Description { entries: ["set_back", "wrong"], depth: Greater, opaque: false, ..solid }),
            panes: build(Description {
                entries: ["pane", "plain"],
                buffers: &pane_buffers,
                topology: TriangleList,
                ..line
            }),
            hidden_lines: build(Description { entries: ["line", "faint"], depth: Less, ..line }),
            all_lines: build(Description { depth: Always, ..line }),
            grid: build(Description { module: &grid, entries: ["sheet", "rule"], buffers: &[], ..line }),
            lines: build(line),
            view_layout,
            picture_layout,
        }
    }
}

fn bind_layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Description<'_> {
    fn build(&self, device: &wgpu::Device, layout: &wgpu::PipelineLayout, samples: Samples) -> RenderPipeline {
        let module = self.module;
        let [vertex, fragment] = self.entries.map(Some);
        let blend = (!self.opaque).then_some(wgpu::BlendState::ALPHA_BLENDING);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: self.topology,
                front_face: wgpu::FrontFace::Cw,
                cull_mode: self.cull_mode,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(self.opaque),
                depth_compare: Some(self.depth),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples as u32, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
