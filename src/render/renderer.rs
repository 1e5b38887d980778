//! Draws one shot of a scene.
//!
//! The `errors` mode needs no second picture. Painting in the game's order leaves the depth of the polygon that the
//! player sees at each sample; painting every polygon again in red, only where it is nearer than that, marks exactly
//! the samples where a depth buffer would disagree.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

use super::gpu::Items;
use super::pipelines::{MOTION_BYTES, Pipelines};
use super::{Gpu, GpuError, Marks, Mode, Occlusion, Overlay, Samples, Scene, Shot, Target};
use crate::geometry::View;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.17, g: 0.185, b: 0.215, a: 1.0 };

/// Must match `View` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    clip_from_model: [f32; 16],
    eye: [f32; 3],
    parallel: u32,
    forward: [f32; 3],
    style: u32,
    right: [f32; 3],
    pixel_scale: f32,
    up: [f32; 3],
    slack: f32,
    focus: [f32; 3],
    distance: f32,
    size: [f32; 2],
    hovered: [u32; 2],
    grid_across: [f32; 3],
    grid_step: f32,
    grid_along: [f32; 3],
    feather: f32,
}

impl Uniforms {
    fn new(scene: &Scene, shot: &Shot, mode: Mode, target: &Target) -> Self {
        let camera = shot.camera;
        let single = |vector: DVec3| vector.as_vec3().to_array();
        let view = View { camera, size: DVec2::from(target.size().map(f64::from)) };
        let upright = camera.parallel && camera.aspect().is_some();
        let (across, along) = if upright { (camera.right().abs(), camera.up().abs()) } else { (DVec3::X, DVec3::Z) };
        // From far away, only every fourth or sixteenth line of the grid is drawn.
        let step = shot.grid.unwrap_or(1.0);
        let crowding = view.scale_at(camera.target) * f64::from(shot.pixel_scale) * 6.0 / step;
        Self {
            clip_from_model: view.clip_from_model().as_mat4().to_cols_array(),
            eye: single(camera.eye()),
            parallel: camera.parallel.into(),
            forward: single(camera.forward()),
            style: mode as u32,
            right: single(camera.right()),
            pixel_scale: shot.pixel_scale,
            up: single(camera.up()),
            slack: scene.tolerance.visible as f32,
            focus: single(camera.target),
            distance: camera.distance as f32,
            size: view.size.as_vec2().into(),
            hovered: shot.hovered.map_or([u32::MAX; 2], |(part, chunk)| [part.0, chunk.map_or(u32::MAX, |id| id.0)]),
            grid_across: single(across),
            grid_step: (step * 4f64.powf(crowding.log(4.0).ceil().max(0.0))) as f32,
            grid_along: single(along),
            feather: if target.multisampled.is_some() { 0.0 } else { 0.5 },
        }
    }
}

/// Draws scenes into targets.
#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    /// The pipelines for a target with one sample a pixel, which only a large window has.
    single_sample_pipelines: OnceLock<Pipelines>,
    uniforms: wgpu::Buffer,
    view: wgpu::BindGroup,
}

impl Renderer {
    /// A scene with nothing in it.
    pub fn new_scene(&self) -> Scene {
        Scene::new(self.gpu().clone(), self.pipelines.picture_layout.clone())
    }

    /// A renderer that needs no window, on the best adapter that works.
    pub fn headless() -> Result<Self, GpuError> {
        Gpu::first_working(Self::new)
    }

    /// Builds the pipelines.
    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu.device, Samples::Four);
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("view"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }];
        let layout = &pipelines.view_layout;
        let view = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        Self { gpu, pipelines, single_sample_pipelines: OnceLock::new(), uniforms, view }
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws a shot. A compiled mode shows the robot as modelled if the scene has no program.
    pub fn draw(&self, scene: &Scene, shot: &Shot, target: &Target) {
        let Some(motions) = scene.instances() else { return };
        let painted = if shot.mode.is_compiled() { scene.painted(shot.camera.eye()) } else { None };
        let mode = if shot.mode.is_compiled() && painted.is_none() { Mode::Textured } else { shot.mode };
        let uniforms = Uniforms::new(scene, shot, mode, target);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let pipelines = match target.multisampled {
            Some(_) => &self.pipelines,
            None => self.single_sample_pipelines.get_or_init(|| Pipelines::new(&self.gpu.device, Samples::One)),
        };
        let mut pass = DrawPass { pass: begin(&mut encoder, target), gpu: &self.gpu, pipelines, scene, motions };
        pass.pass.set_bind_group(0, &self.view, &[]);
        pass.pass.set_bind_group(1, &scene.pictures.group, &[]);
        // In a view without perspective, the grid is drawn first, as a background.
        pass.grid(shot.grid.is_some() && shot.camera.parallel);
        match painted {
            Some((vertices, order)) => pass.compiled(vertices, &order, mode),
            None => pass.modelled(mode, shot.marks.x_ray),
        }
        pass.grid(shot.grid.is_some() && !shot.camera.parallel);
        pass.marks(Marks {
            wireframe: shot.marks.wireframe || matches!(mode, Mode::Chunks | Mode::Normals),
            normals: shot.marks.normals || mode == Mode::Normals,
            convexity: false,
            ..shot.marks
        });
        pass.move_with(scene.parts.len());
        shot.overlays.iter().for_each(|&(overlay, occlusion)| pass.overlay(overlay, occlusion));
        // Reflex and open edges come last, so that the selection does not hide them.
        pass.marks(Marks { convexity: shot.marks.convexity || mode == Mode::Chunks, ..Marks::default() });
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }
}

fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, target: &Target) -> wgpu::RenderPass<'a> {
    let (view, resolve_target, store) = match &target.multisampled {
        Some(samples) => (samples, Some(target.view()), wgpu::StoreOp::Discard),
        None => (target.view(), None, wgpu::StoreOp::Store),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &target.depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

struct DrawPass<'a> {
    pass: wgpu::RenderPass<'a>,
    gpu: &'a Gpu,
    pipelines: &'a Pipelines,
    scene: &'a Scene,
    motions: &'a Items,
}

impl DrawPass<'_> {
    fn move_with(&mut self, part: usize) {
        self.pass.set_vertex_buffer(1, self.motions.buffer.slice(part as u64 * MOTION_BYTES..));
    }

    fn grid(&mut self, shown: bool) {
        if shown {
            self.pass.set_pipeline(&self.pipelines.grid);
            self.pass.draw(0..4, 0..1);
        }
    }

    fn triangles(&mut self, vertices: &Items, indices: &Items, pipelines: &[&wgpu::RenderPipeline]) {
        self.pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        self.pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        for pipeline in pipelines {
            self.pass.set_pipeline(pipeline);
            self.pass.draw_indexed(0..indices.count, 0, 0..1);
        }
    }

    fn modelled(&mut self, mode: Mode, x_ray: bool) {
        let Self { gpu, pipelines, .. } = *self;
        let scene = self.scene;
        let chosen: &[_] = if x_ray { &[&pipelines.glass] } else { &[&pipelines.fronts, &pipelines.backs] };
        for (number, part) in scene.parts.iter().enumerate() {
            if let Some(mesh) = part.triangles(gpu, &scene.swatches, mode, scene.tolerance) {
                self.move_with(number);
                self.triangles(&mesh.vertices, &mesh.indices, chosen);
            }
        }
    }

    fn compiled(&mut self, vertices: &Items, order: &[u32], mode: Mode) {
        let Self { gpu, pipelines, .. } = *self;
        let Some(indices) = gpu.upload(order, wgpu::BufferUsages::INDEX) else { return };
        let both = [&pipelines.painted, &pipelines.wrong];
        self.move_with(self.scene.parts.len());
        self.triangles(vertices, &indices, if mode == Mode::Errors { &both } else { &both[..1] });
    }

    fn marks(&mut self, marks: Marks) {
        let gpu = self.gpu;
        let scene = self.scene;
        for (number, part) in scene.parts.iter().enumerate() {
            self.move_with(number);
            part.marks(gpu, marks, scene.tolerance).for_each(|overlay| self.overlay(overlay, Occlusion::Hidden));
        }
    }

    fn overlay(&mut self, overlay: &Overlay, occlusion: Occlusion) {
        let pipelines = self.pipelines;
        if let Some(panes) = &overlay.panes {
            self.pass.set_pipeline(&pipelines.panes);
            self.pass.set_vertex_buffer(0, panes.buffer.slice(..));
            self.pass.draw(0..panes.count, 0..1);
        }
        let Some(lines) = &overlay.lines else { return };
        self.pass.set_vertex_buffer(0, lines.buffer.slice(..));
        let chosen: &[_] = match occlusion {
            Occlusion::Hidden => &[&pipelines.lines],
            Occlusion::Faint => &[&pipelines.hidden_lines, &pipelines.lines],
            Occlusion::Shown => &[&pipelines.all_lines],
        };
        for pipeline in chosen {
            self.pass.set_pipeline(pipeline);
            self.pass.draw(0..4, 0..lines.count);
        }
    }
}
