//! The bridge between the renderer and egui: pictures that the one draws and the other shows.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;

use crate::game::Shown;
use crate::geometry::Camera;
use crate::model::Robot;
use crate::render::{Gpu, Mode, Renderer, Scene, Shot, Target};

/// A picture that the renderer draws and egui shows.
pub struct Canvas {
    pub target: Target,
    id: TextureId,
    state: RenderState,
}

impl Canvas {
    pub fn id(&self) -> TextureId {
        self.id
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}

/// A robot other than the one in the views, with a picture of its own.
pub struct Portrait {
    scene: Scene,
    canvas: Canvas,
    camera: Option<Camera>,
}

pub struct Graphics {
    state: RenderState,
    pub renderer: Renderer,
}

impl Graphics {
    pub fn new(state: RenderState) -> Self {
        let renderer = Renderer::new(Gpu { device: state.device.clone(), queue: state.queue.clone() });
        Self { state, renderer }
    }

    pub fn adapter_name(&self) -> String {
        let adapter = self.state.adapter.get_info();
        format!("{} ({:?})", adapter.name, adapter.backend)
    }

    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        let target = Target::new(self.renderer.gpu(), size);
        let id = self.state.renderer.write().register_native_texture(
            &self.state.device,
            target.view(),
            wgpu::FilterMode::Linear,
        );
        Canvas { target, id, state: self.state.clone() }
    }

    /// Any robot, ready to be drawn at a size.
    pub fn portrait(&self, robot: &Robot, pictures: &[Shown], size: [u32; 2]) -> Portrait {
        let mut scene = self.renderer.new_scene();
        scene.set_robot(robot, pictures, |_, _| true);
        Portrait { scene, canvas: self.canvas(size), camera: None }
    }

    /// The picture of a portrait, drawn again only if the camera has moved.
    pub fn draw(&self, portrait: &mut Portrait, camera: Camera) -> TextureId {
        if portrait.camera.replace(camera) != Some(camera) {
            self.renderer.draw(&portrait.scene, &Shot::new(camera, Mode::Textured), &portrait.canvas.target);
        }
        portrait.canvas.id
    }

    /// A small picture of any robot.
    pub fn thumbnail(&self, robot: &Robot, pictures: &[Shown], size: [u32; 2]) -> Canvas {
        let mut portrait = self.portrait(robot, pictures, size);
        self.draw(&mut portrait, Camera::default().fitting(robot.points(), f64::from(size[0]) / f64::from(size[1])));
        portrait.canvas
    }
}
