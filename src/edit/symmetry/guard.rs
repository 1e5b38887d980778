//! Refuses an edit that the other side could not follow.

use crate::edit::solid::FLIP;
use crate::edit::{Draft, Outcome};
use crate::mesh::PointFinder;
use crate::model::Robot;

/// Refuses an edit that would leave a symmetric robot lopsided. That can happen where chunks reach across the middle
/// without mirroring themselves, or where a tool treats the two halves of one chunk differently.
pub(crate) fn refuse_if_lopsided(before: &Robot, draft: &Draft) -> Outcome {
    let after = &draft.robot;
    if before.points().eq(after.points()) {
        return Ok(());
    }
    let slack = draft.tolerance.flat;
    if is_symmetric(after, slack.max(after.tolerance().flat)) || !is_symmetric(before, slack) {
        return Ok(());
    }
    Err("The other side cannot follow that. Turn X symmetry off to do it on one side.".into())
}

fn is_symmetric(robot: &Robot, slack: f64) -> bool {
    let points = Vec::from_iter(robot.points());
    let finder = PointFinder::new(&points, slack);
    points.iter().all(|&point| finder.find(point * FLIP).is_some())
}
