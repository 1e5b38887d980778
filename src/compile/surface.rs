//! The surface that is to be drawn, and what the modeller is told of how it differs from the robot's.

use super::face::{Face, area_of};
use super::motion::Motion;
use super::{flush, kinds, lump, merge, trim};
use crate::model::{Robot, SubmodelId};
use crate::report::{Cancelled, Problem, Progress, counted, listed};

/// The faces of each submodel that are to be drawn.
pub fn surface(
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
        let others = part.others.iter().map(|&other| robot.label(other));
        findings.push(format!(
            "{:.1}% lies inside {}, and was trimmed and capped",
            percent(part.inside_others),
            listed(others)
        ));
    }
    if percent(part.inside_itself) >= 0.05 {
        findings.push(format!("{:.1}% lies inside its own chunks, and was removed", percent(part.inside_itself)));
    }
    let message = format!("Of the surface of {}, {}.", robot.label(id), findings.join("; "));
    (!findings.is_empty()).then(|| kinds::TRIMMED.problem(message).in_submodel(id))
}
