//! One-click fixes for problems.

use super::{delete, fill_holes, recalculate_outside, renumber, split_into_convex};
use crate::edit::{Draft, Level, Outcome, State, solid};
use crate::mesh;
use crate::model::{Chunk, Polygon, Robot};
use crate::report::{Place, Problem, Progress, Remedy, Severity};

/// Applies a remedy to the place in the robot where its problem was found.
pub fn apply_remedy(draft: &mut Draft, place: &Place, remedy: &Remedy, progress: &Progress) -> Outcome {
    // If the twin has the same problem, that is reported and fixed separately.
    draft.rules.symmetry = false;
    draft.select([]);
    draft.select_place(place);
    match remedy {
        Remedy::SplitPolygons => split_polygons(draft),
        Remedy::DeletePolygons => delete_polygons(draft),
        Remedy::RecalculateOutside => whole_chunks(draft, recalculate_outside),
        Remedy::FillHoles => whole_chunks(draft, fill_holes),
        Remedy::SplitIntoConvex => split_into_convex(draft, progress),
        Remedy::Flatten => whole_chunks(draft, |draft| super::flatten(draft, progress)),
        Remedy::ConvexHull => whole_chunks(draft, |draft| fill_dents(draft, progress)),
        Remedy::SeatJoints => super::seat_joints(draft, &draft.robot.skeleton().ids().collect::<Vec<_>>()),
        Remedy::Renumber(order) => renumber(draft, order),
        Remedy::UnpinPlane => super::pin_plane(draft, draft.active, None),
        Remedy::AddGun => super::arm(draft),
        Remedy::Fit(_) => Err("A fit needs the game and its own choices. Use Fit to the engine.".into()),
    }
}

/// Puts a fitted robot in place of the draft's.
pub(crate) fn take_fitted(draft: &mut Draft, fitted: Robot, problems: Vec<Problem>) -> Outcome {
    if let Some(missed) = problems.iter().find(|problem| problem.severity == Severity::Error) {
        return Err(missed.message.as_str().into());
    }
    draft.rules.symmetry = false;
    draft.notes = problems;
    let mut robot = Robot { references: draft.robot.references.clone(), ..fitted };
    let was_edited = draft.imported.as_ref().is_some_and(|it| it.surface_checksum() != draft.robot.surface_checksum());
    if let Some(record) = robot.fit_record.as_mut().filter(|_| was_edited) {
        record.checksum = None;
    }
    draft.state = State { imported: draft.imported.clone(), ..State::new(robot) };
    Ok(())
}

fn whole_chunks(draft: &mut Draft, operation: impl FnOnce(&mut Draft) -> Outcome) -> Outcome {
    draft.set_level(Level::Chunk);
    operation(draft)
}

/// Replaces the chunk with its convex hull. The hull spans each dent with triangles, which are then flattened into
/// larger faces where possible.
fn fill_dents(draft: &mut Draft, progress: &Progress) -> Outcome {
    super::convex_hull(draft)?;
    let mut flat = draft.clone();
    flat.rules.keep_convex = true;
    if super::flatten(&mut flat, progress).is_ok() {
        draft.state = flat.state;
    }
    Ok(())
}

fn split_polygons(draft: &mut Draft) -> Outcome {
    for (at, chosen) in draft.selection.polygons(&draft.robot) {
        let chunk = &draft.robot[at];
        let tolerance = solid::own_tolerance(&draft.robot[at]);
        let pieces = |(id, face): (_, &Polygon)| match chosen.contains(&id) {
            true => mesh::split_polygon(&chunk.points, face, &tolerance),
            false => vec![face.clone()],
        };
        let polygons = chunk.numbered_polygons().flat_map(pieces).collect();
        draft.replace(at, Chunk { points: chunk.points.clone(), polygons });
    }
    Ok(())
}

/// Deletes polygons, and closes the crack that a sliver leaves.
fn delete_polygons(draft: &mut Draft) -> Outcome {
    let chunks = draft.selection.chunks(&draft.robot);
    let tolerance = draft.tolerance;
    delete(draft)?;
    chunks.into_iter().for_each(|at| mesh::stitch(draft.chunk_mut(at), &tolerance));
    Ok(())
}
