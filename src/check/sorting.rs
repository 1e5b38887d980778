//! The verdict on a draw order: proved, or else measured, in every pose.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::measure::{Fault, measure};
use super::problems;
use super::proof::proves;
use crate::compile::USUAL_WRONG_PCT;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{ChunkId, DrawnPolygon, Engine, Polygon, PolygonId, Pose, Program, Robot};
use crate::report::{Cancelled, FaultView, Problem, Progress, Remedy, Severity};

const EYES: u64 = 200;
const CONFIRMING_EYES: u64 = 60;
/// A model with no order is wrong from everywhere, so few eyes measure it well enough.
const UNSORTED_EYES: u64 = 24;
const RAYS_PER_EYE: usize = 1500;
/// Each pose is seen from other eyes, so the mean over the poses is as accurate with fewer rays for each.
const RAYS_PER_EYE_IN_A_POSE: usize = 400;

/// How right a draw order is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sorting {
    /// It is proved right from every eye, with all angles zero and in every pose.
    pub proved: bool,
    /// With all angles zero, the share of pixels that show the wrong polygon, in percent.
    pub wrong_pct: f64,
    /// The share of wrong pixels from the worst single eye, in percent.
    pub worst_view_pct: f64,
    /// The same figures in each pose. Empty if no joint turns.
    pub poses: BTreeMap<Pose, PoseSorting>,
}

/// How right a draw order is in one pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoseSorting {
    /// It is proved right from every eye.
    pub proved: bool,
    /// The share of pixels that show the wrong polygon, in percent.
    pub wrong_pct: f64,
    /// The share of wrong pixels from the worst single eye, in percent.
    pub worst_view_pct: f64,
}

impl Sorting {
    /// The share of wrong pixels that a player meets: the mean over the poses, where there are any.
    pub fn mean_wrong_pct(&self) -> f64 {
        let sum: f64 = self.poses.values().map(|pose| pose.wrong_pct).sum();
        if self.poses.is_empty() { self.wrong_pct } else { sum / self.poses.len() as f64 }
    }
}

/// Judges the draw order of a `program` made for `robot` and `engine`, and describes its worst fault.
pub fn judge(
    program: &Program,
    robot: &Robot,
    engine: Engine,
    progress: &Progress,
) -> Result<(Sorting, Option<Problem>), Cancelled> {
    let skeleton = &program.skeleton;
    let tolerance = Tolerance::for_radius(program.bounds().radius());
    let poses = Pose::ALL.into_iter().filter(|_| skeleton.is_animated()).map(Some);
    let poses_to_check: Vec<Option<Pose>> = [None].into_iter().chain(poses).collect();
    progress.report("Checking", 0.0)?;
    let judge_pose = |number: usize| {
        progress.check()?;
        let posed = program.posed(&skeleton.motions(&skeleton.angles(poses_to_check[number])));
        let proved = proves(&posed, &tolerance);
        // The proof allows for rounding, which in a tiny model is coarse enough to be seen. So rays must confirm it.
        let rays = if proved || poses_to_check.len() == 1 { RAYS_PER_EYE } else { RAYS_PER_EYE_IN_A_POSE };
        let first_eye = EYES * number as u64;
        let eyes = match engine {
            Engine::OpenGl => UNSORTED_EYES,
            Engine::Any if proved => CONFIRMING_EYES,
            Engine::Any => EYES,
        };
        let found = measure(&posed, first_eye..first_eye + eyes, rays);
        let worst_view_pct = found.worst.map_or(0.0, |fault| fault.view_pct);
        let verdict =
            PoseSorting { proved: proved && found.worst.is_none(), wrong_pct: found.wrong_pct, worst_view_pct };
        Ok((number, (verdict, found.worst)))
    };
    // Poses with the same angles share one verdict.
    let first_like = |pose: Option<Pose>| {
        poses_to_check.iter().take_while(|&&other| skeleton.angles(other) != skeleton.angles(pose)).count()
    };
    let distinct = (0..poses_to_check.len()).into_par_iter().filter(|&it| first_like(poses_to_check[it]) == it);
    let judged: BTreeMap<_, _> = distinct.map(judge_pose).collect::<Result<_, Cancelled>>()?;
    let verdict_on = |&pose: &Option<Pose>| {
        let (verdict, fault) = judged[&first_like(pose)];
        (pose, verdict, fault)
    };
    let verdicts: Vec<(Option<Pose>, PoseSorting, Option<Fault>)> = poses_to_check.iter().map(verdict_on).collect();
    let sorting = Sorting {
        proved: verdicts.iter().all(|verdict| verdict.1.proved),
        wrong_pct: verdicts[0].1.wrong_pct,
        worst_view_pct: verdicts[0].1.worst_view_pct,
        poses: verdicts.iter().filter_map(|&(pose, verdict, _)| Some((pose?, verdict))).collect(),
    };
    let worst = verdicts.into_iter().max_by(|a, b| a.1.wrong_pct.total_cmp(&b.1.wrong_pct));
    let fault =
        worst.and_then(|(pose, verdict, fault)| Some(describe(program, robot, pose, verdict.wrong_pct, &fault?)));
    let problem = match (engine, sorting.mean_wrong_pct()) {
        (Engine::OpenGl, wrong_pct) => {
            let message = format!(
                "It is made for OpenGL only. DOS and software renderers have no depth buffer, and paint {wrong_pct:.1}% \
                 of its pixels wrongly: far parts show through near ones."
            );
            fault.map(|fault| Problem { view: fault.view, ..problems::NEEDS_DEPTH_BUFFER.problem(message) })
        }
        (Engine::Any, ..=USUAL_WRONG_PCT) => fault.map(|fault| fault.rated(Severity::Note)),
        (Engine::Any, _) => fault,
    };
    Ok((sorting, problem))
}

fn describe(program: &Program, robot: &Robot, pose: Option<Pose>, wrong_pct: f64, fault: &Fault) -> Problem {
    let [painted, nearest] = [fault.painted, fault.nearest].map(|index| &program.polygons[index]);
    let name = |drawn: &DrawnPolygon| match source_of(drawn, robot) {
        Some((_, id)) if robot[drawn.submodel].chunks.len() == 1 => {
            format!("polygon {id} of {}", robot.label(drawn.submodel))
        }
        Some((chunk, id)) => format!("polygon {id} in chunk {chunk} of {}", robot.label(drawn.submodel)),
        None => format!("a cap of {}", robot.label(drawn.submodel)),
    };
    let opening = pose.map_or("With all angles zero".into(), |pose| format!("In pose {}", pose.name()));
    let message = format!(
        "{opening}, {wrong_pct:.3}% of pixels are drawn wrongly. From {:.2} it is {:.1}%: {} shows through {}.",
        fault.eye,
        fault.view_pct,
        name(painted),
        name(nearest),
    );
    let mut problem = problems::WRONG_ORDER.problem(message).in_submodel(painted.submodel);
    if let Some((chunk, id)) = source_of(painted, robot) {
        problem = problem.at(painted.submodel, chunk, vec![id]);
    }
    problem.view = Some(FaultView { eye: fault.eye, target: fault.target, pose });
    problem.remedy = (pose.is_some() && !super::sunken_joints(robot).is_empty()).then_some(Remedy::SeatJoints);
    problem
}

/// The robot's polygon that a drawn one is a piece of.
fn source_of(drawn: &DrawnPolygon, robot: &Robot) -> Option<(ChunkId, PolygonId)> {
    let centre = polygon::centre(&drawn.corners);
    let slack = robot.tolerance().visible;
    robot[drawn.submodel].numbered_chunks().find_map(|(id, chunk)| {
        let holds_it = |face: &Polygon| {
            let outline = chunk.outline(face);
            polygon::triangulate(&outline).iter().map(|triangle| triangle.map(|at| outline[at])).any(|triangle| {
                let near = polygon::plane(&triangle).is_some_and(|plane| plane.distance(centre).abs() <= slack);
                near && polygon::edge_planes(&triangle, drawn.plane.normal).all(|wall| wall.distance(centre) <= slack)
            })
        };
        Some((id, chunk.numbered_polygons().find(|(_, face)| holds_it(face))?.0))
    })
}
