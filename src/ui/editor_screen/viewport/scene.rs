//! What the views draw. Each thing is rebuilt only when what it depends on has changed, and a
//! view is drawn again only when it would look different.

use std::sync::Arc;

use eframe::egui::TextureId;
use glam::DAffine3;

use super::bends::Bends;
use super::references::UploadedReferences;
use super::{density, highlight, looks};
use crate::edit::paint::Unwrapping;
use crate::edit::{Item, Level, Revision, Verdict};
use crate::game::{Preview, Shown};
use crate::geometry::Camera;
use crate::model::{Engine, Material, Pose, Robot, SubmodelId};
use crate::render::{Marks, Mode, Occlusion, Overlay, Samples, Scene, Shot, Sketch, sketches};
use crate::ui::context::PanelContext;
use crate::ui::graphics::{DrawnPicture, Graphics};
use crate::ui::settings::Overlays;

/// What the scene and the overlays were last built from.
#[derive(Clone, PartialEq)]
struct SceneInputs {
    stamp: Revision,
    motions: Vec<DAffine3>,
    as_debris: bool,
    is_playing: bool,
    reactor_guns: Vec<crate::model::Gun>,
    joint: Option<(Pose, SubmodelId)>,
    verdict: Option<usize>,
    order: Option<usize>,
    overlays: Overlays,
    /// The selected plane of the draw order, and whether the eye is in front of it.
    plane: Option<(usize, bool)>,
    misorder: Option<[usize; 2]>,
    most_painted: Option<usize>,
    is_painting: bool,
    unwrapping: Unwrapping,
    paints: MaterialInputs,
}

/// What the pictures of the materials were last made from.
#[derive(Clone, PartialEq)]
struct MaterialInputs {
    materials: Vec<Material>,
    first_texture: u16,
    game: usize,
    engine: Engine,
    preview: Preview,
    /// The pictures that a POL would show, which replace the usual ones while the texture list is open.
    run: Option<Vec<Shown>>,
}

/// What a view was last drawn from.
#[derive(Clone, Copy, PartialEq)]
struct ViewInputs {
    generation: u64,
    camera: Camera,
    size: [u32; 2],
    samples: Samples,
    mode: Mode,
    grid: f64,
    x_ray: bool,
}

/// The robot and the overlays as they are on the GPU, and the last picture of each view.
pub struct ViewportScene {
    scene: Scene,
    contents: Option<SceneInputs>,
    pictures: Vec<Shown>,
    /// The verdict and the order that `contents` names by address, kept alive so that no others get those addresses.
    verdict: Option<Arc<Verdict>>,
    order: Option<Arc<Verdict>>,
    hovered: Option<Item>,
    /// Counts changes to anything that all views show.
    generation: u64,
    /// In order: cutting planes and other aids, the selection, what is hovered, and labels.
    overlays: [Overlay; 4],
    views: [Option<(DrawnPicture, ViewInputs)>; 4],
    pub bends: Bends,
    pub references: UploadedReferences,
}

const OCCLUSIONS: [Occlusion; 4] = [Occlusion::Hidden, Occlusion::Faint, Occlusion::Faint, Occlusion::Shown];

impl ViewportScene {
    pub fn new(graphics: &Graphics) -> Self {
        Self {
            scene: graphics.renderer.new_scene(),
            contents: None,
            pictures: Vec::new(),
            verdict: None,
            order: None,
            hovered: None,
            generation: 0,
            overlays: Default::default(),
            views: Default::default(),
            bends: Bends::default(),
            references: UploadedReferences::default(),
        }
    }

    pub fn uploaded_images(&self) -> usize {
        self.scene.uploaded_images()
    }

    pub fn drawn_order(&self) -> Option<Revision> {
        self.order.as_ref().map(|order| order.revision)
    }
}

/// Brings the scene and the overlays up to date.
pub fn prepare(cx: &PanelContext, own: &mut ViewportScene, hovered: Option<Item>) {
    // A quick order is ready long before the verdict, so it is drawn until the verdict comes.
    let order = cx.session.background_check.newest_order();
    let verdict = cx.session.background_check.verdict();
    let state = cx.session.editor.state();
    let contents = SceneInputs {
        stamp: cx.session.editor.document.stamp(),
        motions: cx.session.editor.motions(),
        as_debris: cx.session.editor.shows_debris(),
        is_playing: cx.session.editor.playback.is_some(),
        joint: cx.session.editor.posed_joint(),
        verdict: verdict.map(|verdict| Arc::as_ptr(verdict).addr()),
        order: order.map(|order| Arc::as_ptr(order).addr()),
        reactor_guns: cx.session.reactor_guns(&state.robot),
        overlays: Overlays { guns: cx.session.editor.shows_guns, ..cx.view.settings.overlays },
        plane: cx.view.order.plane.map(|number| (number, cx.view.is_eye_in_front(cx.session))),
        misorder: cx.view.order.misorder.as_ref().map(|it| [it.nearest, it.painted]),
        most_painted: cx.view.order.most_painted,
        is_painting: cx.view.texturing.is_painting,
        unwrapping: cx.session.editor.unwrapping.clone(),
        paints: MaterialInputs {
            engine: state.robot.settings.engine(),
            materials: state.robot.materials.clone(),
            first_texture: state.robot.first_texture,
            game: Arc::as_ptr(&cx.session.games.shown).addr(),
            preview: if cx.view.mode.is_compiled() || cx.view.texturing.is_painting {
                Preview::Hxm { dither: cx.state().robot.settings.dithers() }
            } else {
                Preview::Modelled
            },
            run: cx.view.texturing.run_pictures(cx.session),
        },
    };
    let gpu = cx.view.graphics.renderer.gpu();
    let old = own.contents.replace(contents.clone());
    let is_new = old.as_ref() != Some(&contents);
    if is_new {
        let is_shown = |part, chunk| !state.hidden.contains(&crate::edit::ChunkRef { part, chunk });
        if old.as_ref().is_none_or(|old| old.paints != contents.paints) {
            let manner = |it: &MaterialInputs| (it.game, it.engine, it.preview, it.run.is_some());
            let alike = old.as_ref().map(|old| &old.paints).filter(|old| manner(old) == manner(&contents.paints));
            let known: Vec<_> = alike.into_iter().flat_map(|old| &old.materials).zip(&own.pictures).collect();
            let usual = || looks::of(&state.robot, &cx.session.games.shown, contents.paints.preview, &known);
            own.pictures = contents.paints.run.clone().unwrap_or_else(usual);
        }
        own.scene.set_robot(&state.robot, &own.pictures, is_shown);
        own.scene.set_motions(&contents.motions, contents.as_debris);
        if old.is_none_or(|old| old.order != contents.order) {
            own.scene.set_program(order.and_then(|order| order.compiled.clone()));
        }
        own.scene.most_painted = contents.most_painted;
        own.verdict = verdict.cloned();
        own.order = order.cloned();
        let [mut extras, mut selected, mut labels] = [(); 3].map(|()| Sketch::default());
        let robot = &state.robot;
        let shown = contents.overlays;
        let motions = &contents.motions;
        let planes = highlight::planes(&cx.session.editor, verdict.map_or(&[], |verdict| verdict.planes()));
        // A plane that is chosen in the draw order is shown alone.
        if (shown.planes && contents.plane.is_none()) || matches!(state.selection.single(), Some(Item::Plane(_))) {
            let panes = sketches::panes(robot, &planes, verdict.map_or(&Default::default(), |it| &it.tree), motions);
            sketches::glass(&panes, &mut extras, &mut labels);
            highlight::selected_pane(state, &panes, &mut selected);
        }
        if shown.pivots || state.level == Level::Submodel || matches!(state.selection.single(), Some(Item::Pivot(_))) {
            sketches::pivots(robot, motions, &mut labels);
        }
        if shown.bends {
            own.bends.draw(state, motions, &mut extras);
        }
        if let Some((program, _)) = cx.view.order.verdict.as_ref().and_then(|it| it.compiled.as_ref()) {
            if let Some((node, (_, is_in_front))) = cx.view.order.node().zip(contents.plane) {
                // The tints would show polygons that the slider has not painted yet.
                if contents.most_painted.is_none() {
                    sketches::sides_of_plane(node, program, motions, is_in_front, &mut selected);
                }
                sketches::plane_in_cell(node, program, motions, &mut selected);
            }
            for (index, [red, green, blue]) in contents.misorder.into_iter().flatten().zip(sketches::SIDE_TINTS) {
                labels.cased_outline(&sketches::posed_outline(program, index, motions), [red, green, blue, 255], 2.0);
            }
        }
        if shown.density {
            density::draw(state, motions, &contents.unwrapping.marks(), &mut extras);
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
            // No highlight is drawn during a playback, because it would hide the wrong pixels that the user is looking
            // for.
            _ if contents.is_playing => {}
            _ if contents.plane.is_some() || contents.misorder.is_some() => {}
            _ if contents.is_painting => highlight::selection_border(state, &mut selected),
            Some((_, part)) => highlight::joint(state, motions, part, &mut selected, &mut labels),
            None => highlight::selection(state, motions, &mut selected, &mut labels),
        }
        for (place, sketch) in [(0, extras), (1, selected), (3, labels)] {
            own.overlays[place] = sketch.upload(gpu);
        }
    }
    if std::mem::replace(&mut own.hovered, hovered) != hovered || is_new {
        own.overlays[2] =
            highlight::hovered(cx.session.editor.document.committed(), &contents.motions, hovered).upload(gpu);
        own.generation += 1;
    }
}

/// The picture of one view, drawn if need be.
pub fn picture(cx: &PanelContext, own: &mut ViewportScene, index: usize, pixel_scale: f32) -> TextureId {
    let slot = &cx.view.cameras.slots[index];
    let shown = cx.view.settings.overlays;
    let size = [slot.rect.width(), slot.rect.height()].map(|side| (side * pixel_scale).round() as u32);
    let mode = cx.view.mode;
    let grid = cx.view.settings.snapping.step();
    let level = cx.session.editor.state().level;
    let is_painting = cx.view.texturing.is_painting;
    let x_ray = cx.session.editor.x_ray;
    let samples = Samples::for_views(cx.view.cameras.area.area() * pixel_scale * pixel_scale);
    let look = ViewInputs { generation: own.generation, camera: slot.camera, size, samples, mode, grid, x_ray };
    let old = own.views[index].take().filter(|old| old.1.size == size && old.1.samples == samples);
    let is_current = old.as_ref().is_some_and(|old| old.1 == look);
    let canvas = old.map_or_else(|| cx.view.graphics.canvas(size, samples), |old| old.0);
    if !is_current {
        let marks = Marks {
            // Seen straight on, faces all get the same light, and only edges tell chunks apart.
            wireframe: shown.wireframe
                || (x_ray || level < Level::Chunk || slot.camera.parallel) && !mode.is_compiled() && !is_painting,
            points: level == Level::Point && !is_painting,
            normals: shown.normals,
            convexity: shown.convexity,
            x_ray,
        };
        let hovered = match own.hovered.filter(|_| !mode.is_compiled()) {
            Some(Item::Chunk(at)) => Some((at.part, Some(at.chunk))),
            Some(Item::Submodel(part)) => Some((part, None)),
            _ => None,
        };
        let overlays = own.overlays.iter().zip(OCCLUSIONS).collect();
        let grid = (!shown.hide_grid).then_some(grid);
        let shot = Shot { camera: slot.camera, mode, marks, grid, hovered, overlays, pixel_scale };
        cx.view.graphics.renderer.draw(&own.scene, &shot, &canvas.target);
    }
    own.views[index].insert((canvas, look)).0.id()
}
