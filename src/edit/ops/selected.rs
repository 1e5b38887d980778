//! The part of the selection that an operation works on, or a refusal that says what to select.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::{ChunkRef, Draft, Outcome, Refusal, State, symmetry};
use crate::model::PolygonId;

/// This is five times the engine's limit on points. The work of some operations grows with the square of the count.
const MOST_ELEMENTS: usize = 5000;

/// Returns `selected`, or a refusal that says to select `what` if it is empty.
pub(super) fn or_refuse<T>(selected: T, what: &str) -> Outcome<T>
where
    for<'a> &'a T: IntoIterator,
{
    let is_empty = (&selected).into_iter().next().is_none();
    if is_empty { Err(Refusal::from(format!("Select {what} first."))) } else { Ok(selected) }
}

pub(in crate::edit) type FaceRef = (ChunkRef, PolygonId);

/// The selected polygons that have a texture.
pub(in crate::edit) fn textured_selection(state: &State) -> Outcome<Vec<FaceRef>> {
    let robot = &state.robot;
    let groups = state.selection.polygons(&state.robot).into_iter();
    let faces = groups.flat_map(|(at, ids)| ids.into_iter().map(move |id| (at, id)));
    let faces = faces.filter(|&(at, id)| robot[robot[at][id].material].texture().is_some()).collect();
    or_refuse(faces, "polygons that have a texture")
}

/// The selected polygons, and under symmetry their mirror images.
pub(super) fn chosen_polygons(draft: &mut Draft) -> Outcome<BTreeMap<ChunkRef, BTreeSet<PolygonId>>> {
    symmetry::widen_selection(draft);
    or_refuse(draft.selection.polygons(&draft.robot), "a polygon")
}

/// Refuses far more points or polygons than a robot can have.
pub(super) fn not_too_many(count: usize, what: &str) -> Outcome {
    if count > MOST_ELEMENTS {
        return Err(Refusal::from(format!(
            "{count} {what} are more than this can take ({MOST_ELEMENTS}). Use Fit to the engine first."
        )));
    }
    Ok(())
}

/// Refuses if the selected chunks have far more polygons than a robot can have.
pub(super) fn not_too_dense(state: &State) -> Outcome {
    not_too_many(
        state.selection.chunks(&state.robot).iter().map(|&at| state.robot[at].polygons.len()).sum(),
        "polygons",
    )
}
