//! Polytron32's stricter rules, for a model that should open there.

use super::{Budget, Built, problems};
use crate::model::{Robot, SubmodelId};
use crate::report::{Problem, Severity};

const POINTS: usize = 512;
const POLYGONS: usize = 512;
const TEXTURES: usize = 19;

/// Turns what Polytron32 would not accept into errors, and adds what only it forbids.
pub fn apply(robot: &Robot, budget: &Budget, built: Option<&Built>, problems: &mut Vec<Problem>) {
    let forbidden = [
        problems::OVERSIZED_POLYGON,
        problems::OPEN_CHUNK,
        problems::CONCAVE_CHUNK,
        problems::PENETRATION,
        problems::INWARD_NORMALS,
        problems::INCONSISTENT_NORMALS,
        problems::EMPTY_SUBMODEL,
    ];
    for problem in problems.iter_mut().filter(|problem| forbidden.contains(&problem.kind)) {
        problem.severity = Severity::Error;
    }
    let counts = [
        (budget.points, "points", POINTS),
        (budget.polygons, "polygons", POLYGONS),
        (budget.textures, "textures", TEXTURES),
    ];
    for (count, things, limit) in counts.into_iter().filter(|&(count, _, limit)| count > limit) {
        problems.push(
            problems::POLYTRON_RULE.problem(format!("The model has {count} {things}; Polytron32 holds {limit}.")),
        );
    }
    for (id, submodel) in robot.numbered_submodels() {
        let mut report = |finding: String| problems.push(problems::POLYTRON_RULE.problem(finding).in_submodel(id));
        if submodel.chunks.len() > 1 {
            report(format!(
                "{} has {} chunks; Polytron32 allows one in a submodel.",
                robot.label(id),
                submodel.chunks.len()
            ));
        }
        if id != SubmodelId::ROOT
            && built.is_some_and(|built| !built.planes.iter().any(|joint| joint.child == id && joint.is_sole))
        {
            report(format!("No single plane parts {} from the rest, as Polytron32 needs.", robot.label(id)));
        }
    }
}
