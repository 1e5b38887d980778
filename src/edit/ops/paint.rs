//! Painting polygons.

use super::materials::adapt_to_material;
use super::{add_material, or_refuse};
use crate::edit::{Draft, Item, Outcome, PaintSource, symmetry};
use crate::model::{Glow, Look, MaterialId, Rgb555};

/// Paints the selected polygons.
pub fn paint(draft: &mut Draft, material: MaterialId) -> Outcome {
    paint_with(draft, &PaintSource::Material(material))
}

/// Paints the selected polygons with a new flat colour.
pub fn paint_new_colour(draft: &mut Draft, colour: Rgb555) -> Outcome {
    let material = add_material(draft, &format!("Colour {}", draft.robot.materials.len()), Look::Flat(colour));
    paint(draft, material)
}

/// Paints the selected polygons, and adds a material if the robot has none for that paint source.
pub fn paint_with(draft: &mut Draft, source: &PaintSource) -> Outcome {
    let look = source.look(&draft.robot).ok_or("That material is gone.")?;
    let name = source.name(&draft.robot);
    let material = source.material(&draft.robot).unwrap_or_else(|| add_material(draft, &name, look));
    let is_textured = draft.robot[material].texture().is_some();
    symmetry::widen_selection(draft);
    for (at, chosen) in or_refuse(draft.selection.polygons(&draft.robot), "polygons to paint")? {
        let chunk = draft.chunk_mut(at);
        for id in chosen {
            let face = &mut chunk.polygons[id.index()];
            if std::mem::replace(&mut face.material, material) != material {
                adapt_to_material(&chunk.points, face, is_textured);
            }
            if let PaintSource::Spot(_, uv) = source {
                face.corners.iter_mut().for_each(|corner| corner.uv = *uv);
            }
        }
    }
    Ok(())
}

/// Paints these polygons, whatever is selected.
pub(crate) fn paint_items(draft: &mut Draft, source: &PaintSource, items: impl IntoIterator<Item = Item>) -> Outcome {
    let kept = (draft.selection.clone(), draft.level, draft.active);
    draft.select(items);
    paint_with(draft, source)?;
    (draft.selection, draft.level, draft.active) = kept;
    Ok(())
}

/// Marks the selected polygons as glowing with the engine, or if all of them do, takes the mark away.
pub fn toggle_engine_glow(draft: &mut Draft) -> Outcome {
    symmetry::widen_selection(draft);
    let faces = super::selected::textured_selection(draft)?;
    let glow = faces.iter().any(|&(at, id)| draft.robot[at][id].glow != Some(Glow::ENGINE)).then_some(Glow::ENGINE);
    faces.into_iter().for_each(|(at, id)| draft.chunk_mut(at).polygons[id.index()].glow = glow);
    Ok(())
}
