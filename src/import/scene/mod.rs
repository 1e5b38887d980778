//! Turns a [`Scene`] into a robot, whatever kind of file it was read from.
//!
//! Every mesh is baked into the space of the robot with all angles zero, so a part's rotation, shear and scale leave no
//! trace. A scene that was made for the game is taken as modelled, with the `parts` and `poses` that it has. For any
//! other that has clips, `derive` finds them.

mod back_faces;
mod caps;
mod clip_names;
mod clip_shapes;
mod clips;
mod derive;
mod extras;
mod facing;
mod guns;
mod images;
mod inlays;
mod materials;
mod nodes;
mod occlusion;
mod parts;
mod poses;
mod relief;
mod retarget;
mod shading;
mod skin;
mod thinning;
mod tidy;
mod triangles;
mod weights;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use self::clip_names::ClipAction;
use self::clips::{ClipFrame, MergedClip};
use self::derive::PosePlan;
pub use self::extras::{Extra, SceneObject};
use self::nodes::Nodes;
use self::parts::Parts;
pub(crate) use self::retarget::add_clips;
pub(crate) use self::thinning::thin_out;
use self::triangles::SceneTriangle;
use super::{barrels, made_poses, placement, problems};
use crate::format::scene::{Scene, SceneError};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, polygon};
use crate::model::{ChunkId, ClipChoice, Joint, Pose, Rigging, Robot, Settings, Submodel, SubmodelId};
use crate::report::{Place, Problem, counted, listed};

use materials::BitmapNamer;

/// With no size given, one unit of a file is one of the game, unless that gives a radius outside this range.
const PLAUSIBLE_RADII: std::ops::RangeInclusive<f64> = 1.0..=50.0;
/// The radius that such a model gets instead.
const USUAL_RADIUS: f64 = 5.0;

/// The clips of a file, and what became of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clips {
    /// The name of each, and its length in seconds.
    pub all: Vec<(String, f64)>,
    /// The clip and time that each pose came from.
    pub used: Vec<ClipChoice>,
}

impl Clips {
    fn new(clips: &[MergedClip], frames: [Option<ClipFrame>; 5]) -> Self {
        let used = |(pose, frame): (Pose, Option<ClipFrame>)| {
            frame.map(|ClipFrame { clip, seconds }| ClipChoice {
                pose,
                clip: clips[clip].name.clone(),
                seconds: Some(seconds),
            })
        };
        Self {
            all: clips.iter().filter_map(|clip| Some((clip.name.clone(), clip.duration().ok()?))).collect(),
            used: Pose::ALL.into_iter().zip(frames).filter_map(used).collect(),
        }
    }

    fn note(&self) -> Problem {
        let source =
            |it: &ClipChoice| format!("{} is \"{}\" at {:.2} s", it.pose.name(), it.clip, it.seconds.unwrap_or(0.0));
        let sources = listed(self.used.iter().map(source));
        problems::POSES_FROM_CLIPS.problem(format!("Of the poses, {sources}."))
    }
}

/// What import decided about a scene, which the user may overrule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decisions {
    /// Whether it was not made for the game: it has neither numbered guns nor named poses, and Matcen did not write it.
    pub is_download: bool,
    /// How far it was turned, whether that was asked for or found.
    pub turn_degrees: f64,
    /// Each object that has faces.
    pub objects: Vec<SceneObject>,
    /// Whether it has normal or occlusion maps, which shading can use.
    pub has_relief_maps: bool,
}

/// A scene as a robot.
pub struct Imported {
    /// The imported robot.
    pub robot: Robot,
    /// What was changed or left out.
    pub problems: Vec<Problem>,
    /// Where its poses came from.
    pub clips: Clips,
    /// Its turn, and which objects are in it.
    pub decisions: Decisions,
}

/// Makes a robot of a scene. `namer` says which materials stand for bitmaps of the game.
pub(crate) fn from_scene(scene: &Scene, settings: &Settings, namer: BitmapNamer) -> Result<Imported, SceneError> {
    let mut report = reader_problems(scene);
    let mut nodes = Nodes::of(scene, &mut report)?;
    let clips = clips::read(scene);
    let are_named = poses::are_named(&clips);
    let is_download = !(are_named || guns::are_numbered(&nodes) || scene.is_from_matcen);
    // In a robot with numbered guns, a clip that means nothing is left over from modelling.
    let are_leftovers = settings.clips.is_empty()
        && guns::are_numbered(&nodes)
        && clips.iter().all(|clip| ClipAction::of(&clip.name) == ClipAction::Unknown);
    let plan = (!are_named && !are_leftovers).then(|| PosePlan::new(&clips, &settings.clips, &nodes));
    let plan = plan.transpose()?.filter(PosePlan::has_frames);
    if let Some((plan, rest)) = plan.as_ref().and_then(|plan| Some((plan, plan.rest()?))) {
        nodes.set_locals(&plan.locals(rest)?)?;
    }
    let mut triangles = triangles::gather(scene, &nodes, &mut report)?;
    let seen: BTreeSet<usize> =
        triangles.iter().filter(|it| polygon::area(&it.points) > 0.0).map(|it| it.object).collect();
    triangles.retain(|triangle| seen.contains(&triangle.object));
    if triangles.is_empty() {
        return Err(no_faces());
    }
    let objects = extras::leave_out(scene, &nodes, &mut triangles, settings, is_download, &mut report)?;
    // Meshes are tidied at the usual size, because tolerances have a lower limit that would weld a tiny model into one
    // point.
    let working_scale = USUAL_RADIUS / triangles.iter().flat_map(|it| it.points).collect::<Bounds>().radius();
    if !working_scale.is_normal() {
        return Err(SceneError::damaged("its transforms take the mesh beyond any usable size"));
    }
    let turn_degrees = match settings.turn {
        None if is_download && settings.tip.is_none() => facing::turn_degrees(&nodes, &triangles, &clips, &mut report)?,
        given => given.unwrap_or(0.0),
    };
    let orientation = placement::orientation(turn_degrees, settings.tip.unwrap_or(0.0));
    let shade = settings.shade.map(|strength| strength as f32).filter(|&strength| strength > 0.0);
    let robot_materials = materials::assign(scene, &mut triangles, namer, shade, &mut report)?;
    let (parts, frames, needs_note) = match &plan {
        Some(plan) => plan.rig(&nodes, &triangles).map(|(parts, frames)| (parts, frames, true))?,
        None => {
            let poses = poses::NamedPoses::of(&clips, &settings.clips, &nodes, &mut report)?;
            let parts = parts::arrange(&nodes, &triangles, &poses, is_download, &mut report).ok_or_else(no_faces)?;
            (parts, poses.frames, poses.needs_note)
        }
    };
    let poses_to_make = if settings.make_poses { unsuited_poses(&clips, &frames, settings) } else { Vec::new() };
    let frames = Pose::ALL.map(|pose| frames[pose.index()].filter(|_| !poses_to_make.contains(&pose)));
    let clips = Clips::new(&clips, frames);
    report.extend((needs_note && !clips.used.is_empty()).then(|| clips.note()));

    let model_from_scene = |point: DVec3| (point - parts.all[0].joint.pivot) * working_scale;
    let skipped = extras::skipped_nodes(&nodes, settings);
    let guns = guns::numbered(&nodes, &skipped, &parts, model_from_scene, &mut report);
    // Matcen writes a robot just as it is, and some of the game's own have poses but no guns.
    let is_own = scene.is_from_matcen;
    let rigging = match plan {
        Some(_) => Rigging::Derived,
        None if guns.is_empty() && !are_named && !is_own => Rigging::Missing,
        None => Rigging::Authored,
    };
    let named = guns
        .is_empty()
        .then(|| guns::named(&nodes, &skipped, &parts, &triangles, model_from_scene, orientation))
        .flatten();
    let clip_shapes = match &plan {
        Some(plan) => clip_shapes::record(&triangles, &plan.motions(&nodes, frames)?, model_from_scene),
        None => Default::default(),
    };
    let submodels = submodels(&parts, &nodes, triangles, model_from_scene, &robot_materials, &mut report);
    let materials = robot_materials.materials;
    let mut robot = Robot { guns, submodels, materials, rigging, clip_shapes, ..Robot::default() };
    if robot.points().next().is_none() {
        return Err(no_faces());
    }
    inlays::raise(&mut robot);
    back_faces::add(&mut robot, &robot_materials.double_sided, &mut report);
    placement::orient(&mut robot, orientation);
    report.extend(made_poses::make_poses(&mut robot, &poses_to_make));
    if let Some((guns, note)) = named {
        robot.guns = guns;
        report.push(note);
    }
    if robot.skeleton().is_animated() && !is_own {
        report.extend(barrels::find_guns(&mut robot));
    }
    if !settings.keep_origin {
        report.extend(placement::centre_if_loose(&mut robot));
    }
    let radius = robot.radius() / working_scale;
    robot.scale(final_scale(settings, radius, &mut report) / working_scale);
    let has_relief_maps = scene.materials.iter().any(|material| material.relief_maps().next().is_some());
    let decisions = Decisions { is_download, turn_degrees, objects, has_relief_maps };
    Ok(Imported { robot, problems: report, clips, decisions })
}

/// What the reader of the file had to pass over.
fn reader_problems(scene: &Scene) -> Vec<Problem> {
    let names = listed(&scene.ignored_extensions);
    let extensions = (!names.is_empty())
        .then(|| problems::IGNORED_EXTENSION.problem(format!("Skipped {names}, which the game has no use for.")));
    let materials = scene.unread_materials.iter();
    let materials = materials.map(|why| problems::MISSING_IMAGE.problem(format!("Its colours are in {why}.")));
    extensions.into_iter().chain(materials).collect()
}

/// The poses that no clip gave, and those of a fight that had to make do with a walk. Rest counts only if there are no
/// poses at all.
fn unsuited_poses(clips: &[MergedClip], frames: &[Option<ClipFrame>; 5], settings: &Settings) -> Vec<Pose> {
    let is_unsuited = |&pose: &Pose| match (pose, frames[pose.index()]) {
        _ if settings.clips.iter().any(|choice| choice.pose == pose) => false,
        (Pose::Rest, _) => frames.iter().all(Option::is_none),
        (_, None) => true,
        (Pose::Alert, Some(_)) => false,
        (_, Some(frame)) => matches!(ClipAction::of(&clips[frame.clip].name), ClipAction::Moving | ClipAction::Flying),
    };
    Pose::ALL.into_iter().filter(is_unsuited).collect()
}

fn no_faces() -> SceneError {
    SceneError("its scene has no faces; export it again with the robot's mesh objects visible and included".into())
}

fn submodels(
    parts: &Parts,
    nodes: &Nodes,
    triangles: Vec<SceneTriangle>,
    model_from_scene: impl Fn(DVec3) -> DVec3 + Sync,
    robot_materials: &materials::RobotMaterials,
    report: &mut Vec<Problem>,
) -> Vec<Submodel> {
    let (mut pieces, cuts) = skin::cut(triangles, &parts.carriers);
    if cuts > 0 {
        pieces.extend(caps::caps(&pieces));
        let message =
            format!("Cut {} of a soft skin between parts, and closed each part there.", counted(cuts, "triangle"));
        report.push(problems::SOFT_SKIN.problem(message));
    }
    // Each part has the shells of its own object first.
    let mut by_object: BTreeMap<(SubmodelId, bool, usize), Vec<SceneTriangle>> = BTreeMap::new();
    for (id, triangle) in pieces {
        by_object
            .entry((id, triangle.object != parts.all[id.index()].node, triangle.object))
            .or_default()
            .push(triangle);
    }
    let empty = |part: &parts::PlannedSubmodel| Submodel {
        name: nodes[part.node].source.name.clone(),
        joint: Joint { pivot: model_from_scene(part.joint.pivot), ..part.joint },
        ..Submodel::default()
    };
    let mut submodels: Vec<Submodel> = parts.all.iter().map(empty).collect();
    let tolerance = Tolerance::for_radius(USUAL_RADIUS);
    let tidy = |triangles: &Vec<SceneTriangle>| {
        tidy::tidy(triangles::to_chunk(triangles, &model_from_scene), &tolerance, robot_materials)
    };
    let mut objects: Vec<tidy::Tidied> = by_object.par_iter().map(|(_, triangles)| tidy(triangles)).collect();
    tidy::turn_lone_shells_outward(&mut objects);
    let mut flipped_faces = Vec::new();
    for (&(id, ..), tidied) in by_object.keys().zip(&mut objects) {
        let chunks = &mut submodels[id.index()].chunks;
        for (shell, polygons) in tidied.shells.drain(..).zip(tidied.flipped_polygons.drain(..)) {
            let place = Place { submodel: Some(id), chunk: Some(ChunkId::at(chunks.len())), polygons };
            flipped_faces.extend((!place.polygons.is_empty()).then_some(place));
            chunks.push(Arc::new(shell));
        }
    }
    let names = by_object.keys().map(|&(.., object)| nodes[object].source.name.as_str());
    report.extend(tidy::notes(&Vec::from_iter(names.zip(&objects)), flipped_faces));
    submodels
}

fn final_scale(settings: &Settings, radius: f64, report: &mut Vec<Problem>) -> f64 {
    match (settings.radius, settings.scale) {
        (Some(wanted), _) => wanted / radius,
        (None, Some(factor)) => factor,
        (None, None) if PLAUSIBLE_RADII.contains(&(f64::from(radius as f32))) => 1.0,
        (None, None) => {
            let factor = USUAL_RADIUS / radius;
            report.push(problems::RESCALED.problem(format!(
                "The radius would be {radius:.3}, so the model was scaled by {factor:.4} to a radius of {USUAL_RADIUS}."
            )));
            factor
        }
    }
}
