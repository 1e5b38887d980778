//! The bridge between the renderer and egui: pictures that the one draws and the other shows.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;

use crate::game::Shown;
use crate::geometry::Camera;
use crate::model::Robot;
use crate::render::{Gpu, Mode, Renderer, Samples, Scene, Shot, Target};

/// A picture that the renderer draws and egui shows.
pub struct DrawnPicture {
    pub target: Target,
    id: TextureId,
    state: RenderState,
}

impl DrawnPicture {
    pub fn id(&self) -> TextureId {
        self.id
    }
}

impl Drop for DrawnPicture {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}

/// A robot other than the one in the views, with a picture of its own.
pub struct RobotPicture {
    scene: Scene,
    canvas: DrawnPicture,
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

    pub fn canvas(&self, size: [u32; 2], samples: Samples) -> DrawnPicture {
        let target = Target::new(self.renderer.gpu(), size, samples);
        let id = self.state.renderer.write().register_native_texture(
            &self.state.device,
            target.view(),
            wgpu::FilterMode::Linear,
        );
        DrawnPicture { target, id, state: self.state.clone() }
    }

    /// Any robot, ready to be drawn at a size.
    pub fn robot_picture(&self, robot: &Robot, pictures: &[Shown], size: [u32; 2]) -> RobotPicture {
        let mut scene = self.renderer.new_scene();
        scene.set_robot(robot, pictures, |_, _| true);
        RobotPicture { scene, canvas: self.canvas(size, Samples::Four), camera: None }
    }

    /// The picture of a portrait, drawn again only if the camera has moved.
    pub fn draw(&self, robot_picture: &mut RobotPicture, camera: Camera) -> TextureId {
        if robot_picture.camera.replace(camera) != Some(camera) {
            self.renderer.draw(&robot_picture.scene, &Shot::new(camera, Mode::Textured), &robot_picture.canvas.target);
        }
        robot_picture.canvas.id
    }

    /// A small picture of any robot.
    pub fn thumbnail(&self, robot: &Robot, pictures: &[Shown], size: [u32; 2]) -> DrawnPicture {
        let mut robot_picture = self.robot_picture(robot, pictures, size);
        self.draw(
            &mut robot_picture,
            Camera::default().fitting(robot.points(), f64::from(size[0]) / f64::from(size[1])),
        );
        robot_picture.canvas
    }
}
