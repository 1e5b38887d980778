//! The robot's materials, and its run of the texture list.

use glam::DVec3;

use crate::edit::{ChunkRef, Draft, Outcome, Refusal, solid};
use crate::model::{Glow, Look, Material, MaterialId, Polygon, Robot, limits};
use crate::report::plain;
use crate::texture;

fn material_mut(draft: &mut Draft, id: MaterialId) -> Outcome<&mut Material> {
    draft.robot.materials.get_mut(id.index()).ok_or_else(|| "That material is gone.".into())
}

/// Changes the polygons that are `wanted`. Chunks that have none are not copied.
fn change_faces(draft: &mut Draft, wanted: impl Fn(&Polygon) -> bool, change: impl Fn(&[DVec3], &mut Polygon)) {
    let has_one = |at: &ChunkRef| draft.robot[*at].polygons.iter().any(&wanted);
    for at in ChunkRef::all(&draft.robot).filter(has_one).collect::<Vec<_>>() {
        let chunk = draft.chunk_mut(at);
        chunk.polygons.iter_mut().filter(|face| wanted(face)).for_each(|face| change(&chunk.points, face));
    }
}

/// Adds a material that no polygon uses yet. A name that is taken gets a number.
pub(crate) fn add_material(draft: &mut Draft, name: &str, look: Look) -> MaterialId {
    let name = plain(name);
    let materials = &mut draft.state.robot.materials;
    let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
    let name = names.find(|name| materials.iter().all(|other| other.name != *name)).unwrap_or_default();
    materials.push(Material { name, look, emissive: false });
    MaterialId::at(materials.len() - 1)
}

/// Renames a material.
pub(crate) fn rename_material(draft: &mut Draft, id: MaterialId, name: &str) -> Outcome {
    if name.trim().is_empty() {
        return Err("A material needs a name.".into());
    }
    material_mut(draft, id)?.name = plain(name.trim());
    Ok(())
}

/// Gives a material another colour or texture.
pub fn replace_look(draft: &mut Draft, id: MaterialId, mut look: Look) -> Outcome {
    let is_pinned = draft.robot.pinned_run;
    let material = material_mut(draft, id)?;
    if let (Look::Texture(new), Some(old)) = (&mut look, material.texture()) {
        new.entry = old.entry.filter(|_| is_pinned);
        // A material that was named after its old bitmap takes the new bitmap's name.
        if let Some(bitmap) = new.bitmap.clone().filter(|_| old.bitmap.as_ref() == Some(&material.name)) {
            material.name = bitmap;
        }
    }
    let was_textured = material.texture().is_some();
    material.look = look;
    if material.texture().is_some() != was_textured {
        change_faces(draft, |face| face.material == id, |points, face| adapt_to_material(points, face, !was_textured));
    }
    Ok(())
}

/// Sets whether a material stays bright in the dark.
pub(crate) fn set_emissive(draft: &mut Draft, id: MaterialId, emissive: bool) -> Outcome {
    material_mut(draft, id)?.emissive = emissive;
    Ok(())
}

/// Deletes the materials that no polygon uses.
pub fn remove_unused_materials(draft: &mut Draft) -> Outcome {
    let (used, kept): (Vec<MaterialId>, Vec<Material>) =
        draft.robot.used_materials().map(|(id, material)| (id, material.clone())).unzip();
    if kept.len() == draft.robot.materials.len() {
        return Err("Every material is in use.".into());
    }
    let renumbered = |id: MaterialId| MaterialId::at(used.partition_point(|&other| other < id));
    change_faces(
        draft,
        |face| renumbered(face.material) != face.material,
        |_, face| face.material = renumbered(face.material),
    );
    draft.robot.materials = kept;
    draft.rules.symmetry = false;
    Ok(())
}

/// Turns the flat colours into swatches of one texture, which the game lights.
pub fn light_flat_colours(draft: &mut Draft) -> Outcome {
    draft.rules.symmetry = false;
    match texture::light_flat_colours(&mut draft.robot) {
        0 => Err("No polygon has a flat colour, other than emissive ones.".into()),
        _ => Ok(()),
    }
}

/// Pins the run of the texture list to start at `first`. Each material keeps the offset in the run that it has in
/// `planned`, which is this robot with the run that a POL export would choose.
pub fn slide_run(draft: &mut Draft, planned: &Robot, first: usize) -> Outcome {
    let list = planned.texture_list();
    if list.count() == 0 {
        return Err("The robot has no textures, and so no run.".into());
    }
    for (id, entry) in list.iter() {
        material_mut(draft, id)?.texture_mut().into_iter().for_each(|texture| texture.entry = Some(entry));
    }
    draft.robot.first_texture = first.min(limits::TEXTURE_LIST.saturating_sub(list.count())) as u16;
    draft.robot.pinned_run = true;
    Ok(())
}

/// Pins the run so that a material takes this entry of the game's list, and the others those they have in `planned`.
pub(crate) fn place_in_run(draft: &mut Draft, planned: &Robot, material: MaterialId, entry: usize) -> Outcome {
    let list = planned.texture_list();
    let first = usize::from(planned.first_texture);
    list.entry(material).ok_or("Only a texture that some polygon has takes a place in the list.")?;
    let place =
        |(id, offset): (MaterialId, u16)| (id, if id == material { entry } else { first + usize::from(offset) });
    let places: Vec<(MaterialId, usize)> = list.iter().map(place).collect();
    let first = places.iter().map(|place| place.1).min().unwrap_or(entry);
    for (id, entry) in places {
        if entry - first >= limits::TEXTURES {
            return Err(Refusal::from(format!(
                "That is too far from the others: a run has at most {} entries.",
                limits::TEXTURES
            )));
        }
        material_mut(draft, id)?.texture_mut().into_iter().for_each(|it| it.entry = Some((entry - first) as u16));
    }
    draft.robot.first_texture = first as u16;
    draft.robot.pinned_run = true;
    Ok(())
}

/// Leaves the choice of the run to the export again.
pub(crate) fn unpin_run(draft: &mut Draft) -> Outcome {
    let robot = &mut draft.robot;
    robot.pinned_run = false;
    // A texture with no bitmap or image is known only by its entry in the list, so its run must stay where it is.
    if robot.used_materials().filter_map(|(_, it)| it.texture()).all(|it| it.bitmap.is_some() || it.image.is_some()) {
        robot.first_texture = 0;
    }
    Ok(())
}

/// Adapts a polygon to its new material. It gets texture coordinates if it needs them. A glow that the material cannot
/// show is dropped, because the game would pass it on to another polygon.
pub(super) fn adapt_to_material(points: &[DVec3], face: &mut Polygon, is_textured: bool) {
    face.glow.take_if(|glow| *glow == if is_textured { Glow::HEADLIGHT } else { Glow::ENGINE });
    if is_textured && face.spot().is_some() {
        solid::project_uvs(points, face);
    }
}
