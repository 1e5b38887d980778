//! The engine's limits and unwritten rules, checked on the final bytes.

use std::cmp::Reverse;

use super::{Budget, problems};
use crate::compile::{CompileError, Compiled};
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{DrawnPolygon, Glow, Paint, Robot, SubmodelId, limits};
use crate::report::{Problem, Remedy, Severity, counted, listed};

/// The stored radius may be this much too small, as rounding in the game's own tools left it.
const RADIUS_SLACK: f64 = 1.01;

pub fn excess(count: usize, noun: &str, limit: usize) -> String {
    format!("{}, {} more than the limit of {limit}", counted(count, noun), count - limit)
}

/// The problems of a robot that has too many of something. `points` has each submodel's share of the budget's points.
pub fn count_problems(robot: &Robot, budget: &Budget, points: &[usize]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let has = |count, noun, limit| (count > limit).then(|| format!("The model has {}", excess(count, noun, limit)));
    if let Some(finding) = has(budget.submodels, "submodel", limits::SUBMODELS) {
        problems.push(problems::TOO_MANY_SUBMODELS.problem(format!("{finding}. Merge some into their parents.")));
    }
    let skeleton = robot.skeleton();
    for id in skeleton.ids().filter(|&id| skeleton.level(id) > limits::LEVELS) {
        let depth = excess(skeleton.level(id), "level", limits::LEVELS);
        let message = format!("{} is below the root by {depth}. Hang it from a higher parent.", robot.label(id));
        problems.push(problems::TOO_DEEP.problem(message).in_submodel(id));
    }
    if let Some(finding) = has(budget.points, "point", limits::POINTS) {
        problems.push(too_many_points(&finding, robot, points));
    }
    if let Some(finding) = has(budget.textures, "texture", limits::TEXTURES) {
        problems.push(problems::TOO_MANY_TEXTURES.problem(format!("{finding}. Use fewer materials.")));
    } else if let Some(finding) = has(budget.textures, "texture", limits::OVERRIDDEN_TEXTURES) {
        problems
            .push(problems::OVERRIDE_TEXTURES.problem(format!("{finding} for a level that overrides its texture.")));
    }
    if budget.textures > 0 && usize::from(robot.first_texture) + budget.textures > limits::TEXTURE_LIST {
        let run = counted(budget.textures, "texture");
        let first = robot.first_texture;
        let size = limits::TEXTURE_LIST;
        let message =
            format!("A run of {run} from entry {first} passes the end of the game's list of {size}. Start it lower.");
        problems.push(problems::TOO_MANY_TEXTURES.problem(message));
    }
    if let Some(finding) = has(budget.colours, "flat colour", limits::COLOUR_TABLE) {
        problems.push(problems::TOO_MANY_COLOURS.problem(format!("{finding}. Use fewer.")).rated(Severity::Error));
    } else if budget.colours > limits::COLOURS {
        let message = format!(
            "The model takes {} of the {} flat colours that all models share in DOS.",
            budget.colours,
            limits::COLOUR_TABLE
        );
        problems.push(problems::TOO_MANY_COLOURS.problem(message));
    }
    if let Some(finding) = has(budget.guns, "gun", limits::GUNS) {
        problems.push(problems::TOO_MANY_GUNS.problem(format!("{finding}. Delete some.")));
    }
    problems
}

fn too_many_points(finding: &str, robot: &Robot, points: &[usize]) -> Problem {
    let mut costs: Vec<(SubmodelId, usize)> = robot.skeleton().ids().zip(points.iter().copied()).collect();
    costs.sort_by_key(|&(_, points)| Reverse(points));
    let shares = listed(costs.iter().map(|&(id, points)| format!("{} has {points}", robot.label(id))));
    let message = format!("{finding}: {shares}.");
    let costliest = costs.first().map_or(SubmodelId::ROOT, |cost| cost.0);
    problems::TOO_MANY_POINTS.problem(message).in_submodel(costliest).mended_by(Remedy::Fit(limits::POINTS))
}

/// The problem that explains why nothing was compiled. None if [`count_problems`] explains it already.
pub fn refusal(error: &CompileError, robot: &Robot, budget: &Budget, points: &[usize]) -> Option<Problem> {
    match error {
        CompileError::Empty => Some(problems::EMPTY_MODEL.problem("The model has no polygon with any area.")),
        CompileError::OutOfRange => {
            let reach = limits::COORDINATE / 2.0;
            let message = format!(
                "The model reaches more than {reach:.0} units from its origin. Scale it down, or move it there."
            );
            Some(problems::OUT_OF_RANGE.problem(message))
        }
        CompileError::TooLarge | CompileError::TooTangled if budget.points <= limits::POINTS => {
            let finding = format!(
                "The model data would be too tangled for the game's jumps of {} bytes. Of its points",
                limits::JUMP
            );
            Some(too_many_points(&finding, robot, points))
        }
        _ => None,
    }
}

/// The flaws of the model data itself. Only data from other tools has any.
pub fn data_problems(robot: &Robot, compiled: &Compiled) -> Vec<Problem> {
    let Compiled { model, program, facts, .. } = compiled;
    let polymodel = &model.polymodel;
    let tolerance = Tolerance::for_radius(program.bounds().radius());
    let polygons =
        |flaw: &dyn Fn(&DrawnPolygon) -> bool| program.polygons.iter().filter(|polygon| flaw(polygon)).count();
    let off_plane = |polygon: &DrawnPolygon| {
        let (least, greatest) = polygon.plane.span(&polygon.corners);
        greatest.max(-least) > tolerance.visible && polygon::warp(&polygon.corners) <= tolerance.visible
    };
    let backward = |polygon: &DrawnPolygon| {
        polygon::area_vector(&polygon.corners).dot(polygon.plane.normal) < -tolerance.visible * tolerance.visible
    };
    let past_the_list =
        |polygon: &DrawnPolygon| matches!(polygon.paint, Paint::Texture(entry) if entry >= polymodel.texture_count);
    let leaks_glow =
        |polygon: &DrawnPolygon| polygon.glow == Some(Glow::ENGINE) && matches!(polygon.paint, Paint::Colour(_));
    let flaws = [
        (problems::BROKEN_DATA, polygons(&past_the_list), "polygon", "with a texture number past the model's list"),
        (
            problems::BROKEN_DATA,
            polygons(&|polygon| polygon.corners.len() > limits::ENGINE_CORNERS),
            "polygon",
            "with more than 24 corners",
        ),
        (
            problems::BROKEN_DATA,
            polygons(&|polygon| polygon.glow.is_some_and(|glow| glow.0 > Glow::HEADLIGHT.0)),
            "polygon",
            "with an unknown glow",
        ),
        (
            problems::BROKEN_DATA,
            usize::from(facts.last_target + 2 >= polymodel.data.len()),
            "branch",
            "in its last two bytes",
        ),
        (
            problems::OVERSIZED_DATA,
            polygons(&|polygon| polygon.corners.len() > limits::WRITTEN_CORNERS),
            "polygon",
            "with more than the 13 corners that the level editor DLE holds",
        ),
        (
            problems::FLAWED_DATA,
            facts.unlisted_calls,
            "call",
            "to submodels that its record does not list there. What those draw was read as part of the caller",
        ),
        (problems::FLAWED_DATA, polygons(&off_plane), "polygon", "whose stored plane misses its corners"),
        (problems::FLAWED_DATA, polygons(&backward), "polygon", "wound against its stored normal"),
        (problems::FLAWED_DATA, polygons(&leaks_glow), "flat polygon", "whose engine glow leaks to another"),
        (problems::FLAWED_DATA, facts.bad_normals, "normal", "not of unit length"),
        (problems::FLAWED_DATA, facts.borrowing_polygons, "polygon", "using another submodel's points"),
        (problems::FLAWED_DATA, facts.redefined_slots, "point slot", "defined twice"),
        (problems::FLAWED_DATA, facts.rods, "rod bitmap", "that Matcen cannot show, and recompiling would drop"),
    ];
    let found = flaws.into_iter().filter(|flaw| flaw.1 > 0);
    let mut problems: Vec<Problem> = found
        .map(|(kind, count, noun, flaw)| kind.problem(format!("The model data has {} {flaw}.", counted(count, noun))))
        .collect();
    if facts.longest_jump > limits::JUMP {
        let length = excess(facts.longest_jump, "byte", limits::JUMP);
        problems.push(problems::BROKEN_DATA.problem(format!("The model data has a jump of {length}. Recompile it.")));
    }
    for id in program.skeleton.ids().filter(|id| program.debris[id.index()].is_none()) {
        let message = format!(
            "The debris entry of {} is not a point list that draws that part alone. Recompile it.",
            robot.label(id)
        );
        // A model of one submodel sheds no debris, so such a model of other tools works wherever a level places it.
        let is_harmless = facts.unlisted_calls > 0 && polymodel.submodels.len() == 1;
        let kind = if is_harmless { problems::FLAWED_DATA } else { problems::BROKEN_DATA };
        problems.push(kind.problem(message).in_submodel(id));
    }
    let reach =
        program.polygons.iter().flat_map(|polygon| &polygon.corners).map(|corner| corner.length()).fold(0.0, f64::max);
    let radius = polymodel.radius.to_f64();
    if reach > radius * RADIUS_SLACK {
        problems.push(
            problems::SMALL_RADIUS
                .problem(format!("The stored radius is {radius:.2}, but the model reaches {reach:.2}.")),
        );
    }
    problems
}
