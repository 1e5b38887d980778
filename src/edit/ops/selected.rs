//! The part of the selection that an operation works on, or a refusal that says what to select.

use crate::edit::{ChunkRef, Outcome, Refusal, State};
use crate::model::PolygonId;

/// `selected`, or a refusal that names what to select if there is none of it.
pub(super) fn some<T>(selected: T, what: &str) -> Outcome<T>
where
    for<'a> &'a T: IntoIterator,
{
    let is_empty = (&selected).into_iter().next().is_none();
    if is_empty { Err(Refusal(format!("Select {what} first."))) } else { Ok(selected) }
}

pub(in crate::edit) type FaceRef = (ChunkRef, PolygonId);

/// The selected polygons that have a texture.
pub(in crate::edit) fn textured_selection(state: &State) -> Outcome<Vec<FaceRef>> {
    let (robot, groups) = (&state.robot, state.selection.polygons(&state.robot).into_iter());
    let faces = groups.flat_map(|(at, ids)| ids.into_iter().map(move |id| (at, id)));
    let faces = faces.filter(|&(at, id)| robot[robot[at][id].material].texture().is_some()).collect();
    some(faces, "polygons that have a texture")
}
