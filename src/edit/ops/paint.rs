//! Materials and texture coordinates.

use glam::DVec2;

use super::some;
use crate::edit::{ChunkRef, Draft, Outcome, symmetry};
use crate::model::{Material, MaterialId, PolygonId, Rgb555};

/// Paints the selected polygons.
pub fn paint(draft: &mut Draft, material: MaterialId) -> Outcome {
    symmetry::widen_selection(draft);
    for (at, chosen) in some(draft.selection.polygons(&draft.robot), "polygons to paint")? {
        let chunk = draft.chunk_mut(at);
        chosen.iter().for_each(|id| chunk.polygons[id.index()].material = material);
    }
    Ok(())
}

/// Paints the selected polygons with a new flat colour.
pub fn paint_new_colour(draft: &mut Draft, colour: Rgb555) -> Outcome {
    let count = draft.robot.materials.len();
    draft.robot.materials.push(Material::flat(format!("Colour {count}"), colour));
    paint(draft, MaterialId::at(count))
}

/// Sets the texture coordinates of one corner.
pub fn set_uv(draft: &mut Draft, at: ChunkRef, id: PolygonId, corner: usize, uv: DVec2) -> Outcome {
    if !uv.is_finite() {
        return Err("That is not a number.".into());
    }
    draft.chunk_mut(at).polygons[id.index()].corners.get_mut(corner).ok_or("That corner is gone.")?.uv = uv;
    Ok(())
}
