//! Turns a [`Scene`] into a robot, whatever kind of file it was read from.
//!
//! Every mesh is baked into the space of the robot with all angles zero, so a part's rotation, shear and scale leave no
//! trace. A scene that was made for the game is taken as modelled, with the `parts` and `poses` that it has. For any
//! other that has clips, `derive` finds them.

mod back_faces;
mod caps;
mod clip_names;
mod clips;
mod derive;

mod guns;
mod images;
mod inlays;

mod materials;
mod nodes;
mod occlusion;
mod parts;
mod poses;
mod shading;
mod skin;
mod tidy;
mod triangles;
mod weights;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;

use self::clip_names::ClipAction;
use self::clips::{ClipFrame, MergedClip};
use self::derive::PosePlan;
use self::nodes::Nodes;
use self::parts::Parts;
use self::triangles::SceneTriangle;
use super::{barrels, placement, problems};
use crate::format::scene::{Scene, SceneError};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, polygon};
use crate::model::{ClipChoice, Joint, Pose, Rigging, Robot, Settings, Submodel, SubmodelId};
use crate::report::{Problem, counted, listed};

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

/// A scene as a robot.
pub struct Imported {
    /// The imported robot.
    pub robot: Robot,
    /// What was changed or left out.
    pub problems: Vec<Problem>,
    /// Where its poses came from.
    pub clips: Clips,
}

/// Makes a robot of a scene. `namer` says which materials stand for bitmaps of the game.
pub(crate) fn from_scene(scene: &Scene, settings: &Settings, namer: BitmapNamer) -> Result<Imported, SceneError> {
    let mut report = Vec::new();
    if !scene.ignored_extensions.is_empty() {
        let names = listed(&scene.ignored_extensions);
        report.push(problems::IGNORED_EXTENSION.problem(format!("Skipped {names}, which the game has no use for.")));
    }
    let mut nodes = Nodes::of(scene, &mut report)?;
    let clips = clips::read(scene);
    let are_named = poses::are_named(&clips);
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
    // Meshes are tidied at the usual size, because tolerances have a lower limit that would weld a tiny model into one
    // point.
    let working_scale = USUAL_RADIUS / triangles.iter().flat_map(|it| it.points).collect::<Bounds>().radius();
    if !working_scale.is_normal() {
        return Err(SceneError::damaged("its transforms take the mesh beyond any usable size"));
    }
    let robot_materials = materials::assign(scene, &mut triangles, namer, &mut report)?;
    let (parts, frames, needs_note) = match &plan {
        Some(plan) => plan.rig(&nodes, &triangles).map(|(parts, frames)| (parts, frames, true))?,
        None => {
            let poses = poses::NamedPoses::of(&clips, &settings.clips, &nodes, &mut report)?;
            let parts = parts::arrange(&nodes, &triangles, &poses, &mut report).ok_or_else(no_faces)?;
            (parts, poses.frames, poses.needs_note)
        }
    };
    let clips = Clips::new(&clips, frames);
    report.extend((needs_note && !clips.used.is_empty()).then(|| clips.note()));

    let model_from_scene = |point: DVec3| (point - parts.all[0].joint.pivot) * working_scale;
    let guns = guns::numbered(&nodes, &parts, model_from_scene, &mut report);
    // Matcen writes a robot just as it is, and some of the game's own have poses but no guns.
    let is_own = scene.is_from_matcen;
    let rigging = match plan {
        Some(_) => Rigging::Derived,
        None if guns.is_empty() && !are_named && !is_own => Rigging::Missing,
        None => Rigging::Authored,
    };
    let turn_degrees = settings.turn.unwrap_or(0.0);
    let named =
        guns.is_empty().then(|| guns::named(&nodes, &parts, &triangles, model_from_scene, turn_degrees)).flatten();
    let submodels = submodels(&parts, &nodes, triangles, model_from_scene, &robot_materials, &mut report);
    let mut robot = Robot { guns, submodels, materials: robot_materials.materials, rigging, ..Robot::default() };
    if robot.points().next().is_none() {
        return Err(no_faces());
    }
    inlays::raise(&mut robot);
    back_faces::add(&mut robot, &robot_materials.double_sided, &mut report);
    placement::turn(&mut robot, turn_degrees);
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
    Ok(Imported { robot, problems: report, clips })
}

fn no_faces() -> SceneError {
    SceneError("its scene has no faces; export it again with the robot's mesh objects visible and included".into())
}

fn submodels(
    parts: &Parts,
    nodes: &Nodes,
    triangles: Vec<SceneTriangle>,
    model_from_scene: impl Fn(DVec3) -> DVec3,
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
    let mut objects: Vec<tidy::Tidied> = by_object.values().map(tidy).collect();
    tidy::turn_lone_shells_outward(&mut objects);
    for (&(id, _, object), tidied) in by_object.keys().zip(objects) {
        report.extend(tidied.problems(&nodes[object].source.name).into_iter().map(|problem| problem.in_submodel(id)));
        submodels[id.index()].chunks.extend(tidied.shells.into_iter().map(Arc::new));
    }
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
