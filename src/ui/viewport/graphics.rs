//! The bridge between the renderer and egui. Each thing is rebuilt only when what it depends on has changed, and a
//! view is drawn again only when it would look different.

use std::sync::Arc;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use glam::DAffine3;

use super::bends::Bends;
use super::highlight;
use super::references::Uploaded;
use crate::edit::{Item, Level, Revision, Verdict};
use crate::game::{Preview, Shown};
use crate::geometry::Camera;
use crate::model::{Material, Pose, Robot, SubmodelId};
use crate::render::{Gpu, Marks, Mode, Occlusion, Overlay, Renderer, Scene, Shot, Sketch, Target, sketches};
use crate::ui::app::App;
use crate::ui::settings::Overlays;

/// A picture that the renderer draws and egui shows.
pub struct Canvas {
    target: Target,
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

/// What the scene and the overlays were last built from.
#[derive(Clone, PartialEq)]
struct Contents {
    stamp: Revision,
    motions: Vec<DAffine3>,
    as_debris: bool,
    is_playing: bool,
    reactor_guns: Vec<crate::model::Gun>,
    joint: Option<(Pose, SubmodelId)>,
    verdict: Option<usize>,
    overlays: Overlays,
    paints: Paints,
}

/// What the pictures of the materials were last made from.
#[derive(Clone, PartialEq)]
struct Paints {
    materials: Vec<Material>,
    first_texture: u16,
    game: usize,
    preview: Preview,
    /// Those of a POL, which then take the place of the others.
    run: Option<Vec<Shown>>,
}

/// What a view was last drawn from.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    generation: u64,
    camera: Camera,
    size: [u32; 2],
    mode: Mode,
    grid: f64,
    x_ray: bool,
}

pub struct Graphics {
    state: RenderState,
    renderer: Renderer,
    scene: Scene,
    contents: Option<Contents>,
    pictures: Vec<Shown>,
    /// Held so that its address names no other.
    verdict: Option<Arc<Verdict>>,
    hovered: Option<Item>,
    /// Counts changes to anything that all views show.
    generation: u64,
    /// Glass and the like, the selection, what is hovered, and labels.
    overlays: [Overlay; 4],
    views: [Option<(Canvas, Look)>; 4],
    pub(super) bends: Bends,
    pub(super) references: Uploaded,
}

const OCCLUSIONS: [Occlusion; 4] = [Occlusion::Hidden, Occlusion::Faint, Occlusion::Faint, Occlusion::Shown];

impl Graphics {
    pub fn new(state: RenderState) -> Self {
        let renderer = Renderer::new(Gpu { device: state.device.clone(), queue: state.queue.clone() });
        let (contents, pictures, verdict, hovered, generation, overlays, views) = Default::default();
        Self {
            scene: renderer.new_scene(),
            state,
            renderer,
            contents,
            pictures,
            verdict,
            hovered,
            generation,
            overlays,
            views,
            bends: Bends::default(),
            references: Uploaded::default(),
        }
    }

    pub fn adapter_name(&self) -> String {
        let adapter = self.state.adapter.get_info();
        format!("{} ({:?})", adapter.name, adapter.backend)
    }

    fn canvas(&self, size: [u32; 2]) -> Canvas {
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

/// Brings the scene and the overlays up to date.
pub fn prepare(app: &mut App, hovered: Option<Item>) {
    let graphics = &mut app.graphics;
    let verdict = app.background_check.verdict();
    let state = app.editor.state();
    let contents = Contents {
        stamp: app.editor.document.stamp(),
        motions: app.editor.motions(),
        as_debris: app.editor.shows_debris(),
        is_playing: app.editor.playback.is_some(),
        joint: app.editor.posed_joint(),
        verdict: verdict.map(|verdict| Arc::as_ptr(verdict).addr()),
        reactor_guns: app.session.reactor_guns(&state.robot),
        overlays: Overlays { guns: app.editor.shows_guns, ..app.settings.overlays },
        paints: Paints {
            materials: state.robot.materials.clone(),
            first_texture: state.robot.first_texture,
            game: Arc::as_ptr(&app.session.games.shown).addr(),
            preview: if app.mode.is_compiled() {
                Preview::Hxm { dither: app.session.destination.dither }
            } else {
                Preview::Modelled
            },
            run: app.texturing.run_pictures(),
        },
    };
    let gpu = graphics.renderer.gpu();
    let old = graphics.contents.replace(contents.clone());
    let is_new = old.as_ref() != Some(&contents);
    if is_new {
        let is_shown = |part, chunk| !state.hidden.contains(&crate::edit::ChunkRef { part, chunk });
        if old.as_ref().is_none_or(|old| old.paints != contents.paints) {
            let usual = || app.session.games.shown.show(&state.robot, contents.paints.preview);
            graphics.pictures = contents.paints.run.clone().unwrap_or_else(usual);
        }
        graphics.scene.set_robot(&state.robot, &graphics.pictures, is_shown);
        graphics.scene.set_motions(&contents.motions, contents.as_debris);
        if old.is_none_or(|old| old.verdict != contents.verdict) {
            graphics.scene.set_program(verdict.and_then(|verdict| verdict.compiled.clone()));
            graphics.verdict = verdict.cloned();
        }
        let [mut extras, mut selected, mut labels] = [(); 3].map(|()| Sketch::default());
        let robot = &state.robot;
        let shown = contents.overlays;
        let motions = &contents.motions;
        let planes = highlight::planes(&app.editor, verdict.map_or(&[], |verdict| verdict.planes()));
        if shown.planes || matches!(state.selection.single(), Some(Item::Plane(_))) {
            let panes = sketches::panes(robot, &planes, motions);
            sketches::glass(&panes, &mut extras, &mut labels);
            highlight::selected_pane(state, &panes, &mut selected);
        }
        if shown.pivots || state.level == Level::Submodel || matches!(state.selection.single(), Some(Item::Pivot(_))) {
            sketches::pivots(robot, motions, &mut labels);
        }
        if shown.bends {
            graphics.bends.draw(state, motions, &mut extras);
        }
        if shown.sphere {
            sketches::collision_sphere(robot, &mut extras);
        }
        if shown.size_reference {
            sketches::size_reference(&mut extras);
        }
        if !contents.reactor_guns.is_empty() {
            let reactor = Robot { guns: contents.reactor_guns.clone(), ..robot.clone() };
            sketches::guns(&reactor, &[DAffine3::IDENTITY], |_| highlight::GUN, &mut labels);
        } else if shown.guns {
            highlight::guns(state, motions, &mut labels);
        }
        match contents.joint {
            // Nothing must hide the faults that a playback is there to show.
            _ if contents.is_playing => {}
            Some((_, part)) => highlight::joint(state, motions, part, &mut selected, &mut labels),
            None => highlight::selection(state, motions, &mut selected, &mut labels),
        }
        for (place, sketch) in [(0, extras), (1, selected), (3, labels)] {
            graphics.overlays[place] = sketch.upload(gpu);
        }
    }
    if std::mem::replace(&mut graphics.hovered, hovered) != hovered || is_new {
        graphics.overlays[2] =
            highlight::hovered(app.editor.document.committed(), &contents.motions, hovered).upload(gpu);
        graphics.generation += 1;
    }
}

/// The picture of one view, drawn if need be.
pub fn picture(app: &mut App, index: usize, pixel_scale: f32) -> TextureId {
    let graphics = &mut app.graphics;
    let slot = &app.views.slots[index];
    let shown = app.settings.overlays;
    let size = [slot.rect.width(), slot.rect.height()].map(|side| (side * pixel_scale).round() as u32);
    let mode = app.mode;
    let grid = app.settings.snapping.step();
    let level = app.editor.state().level;
    let x_ray = app.editor.x_ray;
    let look = Look { generation: graphics.generation, camera: slot.camera, size, mode, grid, x_ray };
    let old = graphics.views[index].take().filter(|old| old.1.size == size);
    let is_current = old.as_ref().is_some_and(|old| old.1 == look);
    let canvas = old.map_or_else(|| graphics.canvas(size), |old| old.0);
    if !is_current {
        let marks = Marks {
            // Seen straight on, faces all get the same light, and only edges tell chunks apart.
            wireframe: shown.wireframe
                || (x_ray || level < Level::Chunk || slot.camera.parallel) && !mode.is_compiled(),
            points: level == Level::Point,
            normals: shown.normals,
            convexity: shown.convexity,
            x_ray,
        };
        let hovered = match graphics.hovered.filter(|_| !mode.is_compiled()) {
            Some(Item::Chunk(at)) => Some((at.part, Some(at.chunk))),
            Some(Item::Submodel(part)) => Some((part, None)),
            _ => None,
        };
        let overlays = graphics.overlays.iter().zip(OCCLUSIONS).collect();
        let grid = (!shown.hide_grid).then_some(grid);
        let shot = Shot { camera: slot.camera, mode, marks, grid, hovered, overlays, pixel_scale };
        graphics.renderer.draw(&graphics.scene, &shot, &canvas.target);
    }
    graphics.views[index].insert((canvas, look)).0.id
}
