//! Widens the selection to both sides for an operation, and narrows it again afterwards.

use super::twins::images;
use crate::edit::draft::found_again;
use crate::edit::{Draft, Item, Level};

/// The distance of an item's middle from the plane X = 0. It is exactly 0 for an item that lies on that plane.
fn offset(draft: &Draft, item: Item) -> f64 {
    let Some(chunk) = item.chunk().map(|at| &draft.robot[at]) else { return 0.0 };
    let points = item.points(chunk);
    let x = points.iter().map(|&point| chunk[point].x).sum::<f64>() / points.len().max(1) as f64;
    if x.abs() > draft.tolerance.flat { x } else { 0.0 }
}

/// Under symmetry, adds the mirror image of what is selected in each chunk that mirrors itself.
pub(crate) fn widen_selection(draft: &mut Draft) {
    if !draft.rules.symmetry || draft.level >= Level::Chunk {
        return;
    }
    let mut added = Vec::new();
    for (at, items) in draft.selection.by_chunk(&draft.robot) {
        let chunk = &draft.robot[at];
        if let Some(image) = images(draft, chunk) {
            added.extend(found_again(&items, chunk, chunk, |point| Some(image[point.index()])));
        }
    }
    if added.iter().any(|&item| !draft.selection.contains(item)) {
        let is_all_on = |side: &f64| draft.selection.iter().all(|item| offset(draft, item) * side >= 0.0);
        draft.chosen_side = [1.0, -1.0].into_iter().find(is_all_on);
        draft.selection = draft.selection.iter().chain(added).collect();
    }
}

/// Deselects what lies on the side that the modeller did not choose.
pub(crate) fn narrow_selection(draft: &mut Draft) {
    if let Some(side) = draft.chosen_side.take() {
        draft.selection = draft.selection.iter().filter(|&item| offset(draft, item) * side >= 0.0).collect();
    }
}
