//! Turns a robot into model data that the game draws in the right order from every eye.
//!
//! The stages, none of which changes the robot itself:
//!
//! 1. `lump`: split polygons that the game could not draw.
//! 2. `flush` and `trim`: settle overlaps in one plane, and remove buried surface.
//! 3. `order`: find the draw order, cutting faces where it must.
//! 4. `write`: round, and lay the records out.
//!
//! `docs/sorting.md` explains the method. The result depends on the robot alone, not on timing or threads.

mod face;
mod fit;
mod flush;
pub mod kinds;
mod lump;
mod merge;
mod motion;
mod order;
mod planes;
mod trim;
mod write;

use glam::DVec3;

use self::face::{Face, area_of};
pub use self::fit::{Fitted, fit};
use self::motion::Motion;
pub use self::planes::{JointPlane, joint_planes};
use crate::format::model_data::{self, DataFacts};
use crate::model::{FixVec, Polymodel, Program, Robot, StoredGun, StoredModel, SubmodelId, limits};
use crate::report::{Cancelled, Problem, Progress, counted};

/// Trimming can remove points, so a model is refused unseen only if it is this far over.
const HOPELESS_POINTS: usize = 2 * limits::POINTS;
/// More than a model with that many points has any use for.
const HOPELESS_POLYGONS: usize = 4 * HOPELESS_POINTS;
/// What it is worth to put right one percent of the pixels round moving joints. The later figures are for models
/// that the first leaves with too many points.
const BYTES_PER_PERCENT: [f64; 3] = [60_000.0, 5_000.0, 500.0];

/// Why a robot could not be compiled at all. Limits that it merely ends up past are for the checks to find.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// No polygon has an area.
    #[error("there is nothing to draw")]
    Empty,
    /// More than [`limits::SUBMODELS`].
    #[error("there are too many submodels")]
    TooManySubmodels,
    /// Some coordinate is not a number, or is past what 16.16 holds.
    #[error("a coordinate is out of range")]
    OutOfRange,
    /// It is far past the limit on points before any cutting.
    #[error("there are far too many points or polygons")]
    TooLarge,
    /// Sorting it would take it far past that limit.
    #[error("sorting would need too many cuts")]
    TooTangled,
    /// Someone asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A compiled robot.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// What goes into files.
    pub model: StoredModel,
    /// Its model data, decoded again.
    pub program: Program,
    /// What the engine's rules ask about that data.
    pub facts: DataFacts,
    /// What the compiler did that the modeller should know of.
    pub problems: Vec<Problem>,
}

/// Compiles a robot. With `trim`, surface that is buried in every pose is left out.
pub fn compile(robot: &Robot, trim: bool, progress: &Progress) -> Result<Compiled, CompileError> {
    refuse_the_hopeless(robot)?;
    let motion = Motion::of(robot);
    let mut problems = Vec::new();
    let faces = surface(robot, &motion, trim, progress, &mut problems)?;
    if faces.iter().all(Vec::is_empty) {
        return Err(CompileError::Empty);
    }
    let attempt = |bytes_per_percent: f64| -> Result<Compiled, CompileError> {
        let mut problems = problems.clone();
        let tree = order::order(robot, &faces, &motion, bytes_per_percent, progress, &mut problems)?;
        let mut model = with_attachments(write::polymodel(&tree, &motion.skeleton, robot.tolerance())?, robot);
        let (program, facts) = model_data::decode(&model).map_err(|_| CompileError::TooTangled)?;
        record_joint_planes(&mut model.polymodel, &program, robot);
        Ok(Compiled { model, program, facts, problems })
    };
    let mut compiled = attempt(BYTES_PER_PERCENT[0])?;
    if motion.skeleton.ids().any(|joint| !motion.is_fixed(joint)) {
        for &thriftier in &BYTES_PER_PERCENT[1..] {
            if compiled.facts.point_count > limits::POINTS {
                compiled = attempt(thriftier)?;
            }
        }
    }
    Ok(compiled)
}

fn refuse_the_hopeless(robot: &Robot) -> Result<(), CompileError> {
    let pivots = robot.submodels.iter().map(|submodel| submodel.joint.pivot);
    // Half the range, since a point is stored relative to its pivot.
    let in_range = |point: DVec3| point.length() <= limits::COORDINATE / 2.0;
    let polygons: usize = robot.submodels.iter().map(|submodel| submodel.polygon_count()).sum();
    if polygons == 0 {
        Err(CompileError::Empty)
    } else if robot.submodels.len() > limits::SUBMODELS {
        Err(CompileError::TooManySubmodels)
    } else if !robot.points().chain(pivots).chain(robot.guns.iter().map(|gun| gun.position)).all(in_range) {
        Err(CompileError::OutOfRange)
    } else if robot.points().count() > HOPELESS_POINTS || polygons > HOPELESS_POLYGONS {
        Err(CompileError::TooLarge)
    } else {
        Ok(())
    }
}

/// The faces of each submodel that are to be drawn.
fn surface(
    robot: &Robot,
    motion: &Motion,
    trim: bool,
    progress: &Progress,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Vec<Face>>, Cancelled> {
    let tolerance = robot.tolerance();
    let mut parts = lump::lumps(robot, &tolerance);
    let mut overlaps = flush::raise_decals(&mut parts, &tolerance);
    let untrimmed: Vec<Vec<Face>> =
        parts.iter().map(|lumps| lumps.iter().flat_map(|lump| lump.faces.clone()).collect()).collect();
    let mut faces = untrimmed.clone();
    if trim {
        // A pinned plane usually lies in the parent's surface, so the child must end there.
        let trimmed = trim::trim(parts, |id| robot[id].pinned_plane.is_some(), motion, &tolerance, progress)?;
        for (id, part) in motion.skeleton.ids().zip(trimmed) {
            problems.extend(trimming_note(robot, id, &part, area_of(&untrimmed[id.index()])));
            faces[id.index()] = part.faces;
        }
    }
    for part in &mut faces {
        progress.check()?;
        let (settled, count) = flush::cut_out_losers(std::mem::take(part), &tolerance);
        overlaps += count;
        *part = if robot.original.is_some() { merge::old_cuts(settled, &tolerance) } else { settled };
    }
    if overlaps > 0 {
        let message = format!("Faces overlap in one plane in {}; each has a fixed winner.", counted(overlaps, "place"));
        problems.push(kinds::FLUSH_FACES.problem(message));
    }
    Ok(faces)
}

fn trimming_note(robot: &Robot, id: SubmodelId, part: &trim::Trimmed, whole_area: f64) -> Option<Problem> {
    let percent = |area: f64| 100.0 * area / whole_area;
    let mut findings = Vec::new();
    if !part.others.is_empty() {
        let others: Vec<String> = part.others.iter().map(|&other| robot.label(other)).collect();
        findings.push(format!(
            "{:.1}% lies inside {}, and was trimmed and capped",
            percent(part.inside_others),
            others.join(", ")
        ));
    }
    if percent(part.inside_itself) >= 0.05 {
        findings.push(format!("{:.1}% lies inside its own chunks, and was removed", percent(part.inside_itself)));
    }
    let message = format!("Of the surface of {}, {}.", robot.label(id), findings.join("; "));
    (!findings.is_empty()).then(|| kinds::TRIMMED.problem(message).in_submodel(id))
}

/// A polymodel of the robot's geometry, with the robot's texture run, guns, poses and links.
pub(crate) fn with_attachments(mut polymodel: Polymodel, robot: &Robot) -> StoredModel {
    let (skeleton, list) = (robot.skeleton(), robot.texture_list());
    let pivots = write::stored_pivots(&skeleton);
    polymodel.first_texture = robot.first_texture;
    polymodel.texture_count = polymodel.texture_count.max(list.count().min(u16::MAX.into()) as u16);
    let name = |entry: u16| {
        let wants_entry =
            |material: &&crate::model::Material| material.texture().is_some_and(|texture| texture.entry == Some(entry));
        let material =
            list.material(entry).map(|id| &robot[id]).or_else(|| robot.materials.iter().find(wants_entry))?;
        Some(material.texture()?.bitmap.clone().unwrap_or_else(|| material.name.clone()))
    };
    let gun = |gun: &crate::model::Gun| StoredGun {
        submodel: gun.submodel,
        position: FixVec::nearest(gun.position - pivots[gun.submodel.index()]),
        direction: FixVec::nearest(gun.direction),
    };
    StoredModel {
        links: robot.links,
        guns: robot.guns.iter().map(gun).collect(),
        poses: Some(skeleton.joints.iter().map(|joint| joint.poses).collect()),
        texture_names: (0..polymodel.texture_count).map(|entry| name(entry).unwrap_or_default()).collect(),
        polymodel,
    }
}

/// The materialise effect orders parts by the planes in the record, so a child with no joint plane gets a rough one.
fn record_joint_planes(polymodel: &mut Polymodel, program: &Program, robot: &Robot) {
    let (skeleton, planes) = (&program.skeleton, joint_planes(program, robot));
    let centre = |id: SubmodelId| robot[id].points().collect::<crate::geometry::Bounds>().centre();
    for (id, submodel) in skeleton.ids().zip(&mut polymodel.submodels) {
        let Some(parent) = skeleton[id].parent else { continue };
        let rough = || {
            crate::geometry::Plane::new(
                (centre(parent) - centre(id)).normalize_or(DVec3::Z),
                centre(parent).midpoint(centre(id)),
            )
        };
        let plane = planes.iter().find(|joint| joint.child == id).map_or_else(rough, |joint| joint.plane);
        submodel.plane_normal = FixVec::nearest(plane.normal);
        submodel.plane_point = FixVec::nearest(plane.project(skeleton[id].pivot) - skeleton[parent].pivot);
    }
}
