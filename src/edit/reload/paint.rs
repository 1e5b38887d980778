//! Carries textures, colours and texture coordinates that were chosen in the editor over to a new import.

use std::collections::HashMap;
use std::sync::Arc;

use super::matching::{counterpart, index_of_same_name};
use crate::edit::solid::is_joined_alike;
use crate::model::{Chunk, MaterialId, Polygon, Robot};
use crate::report::counted;

/// The positions of a polygon's corners, in any order. They identify the polygon across imports.
type CornerPositions = Vec<[u64; 3]>;

fn corner_positions(chunk: &Chunk, face: &Polygon) -> CornerPositions {
    let mut corner_positions: CornerPositions =
        face.points().map(|point| (chunk[point] + 0.0).to_array().map(f64::to_bits)).collect();
    corner_positions.sort_unstable();
    corner_positions
}

fn faces(robot: &Robot) -> impl Iterator<Item = (&Chunk, &Polygon)> {
    robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(move |face| (&**chunk, face)))
}

/// For each material of `own`, the one of that name in `other`.
fn pairs(own: &Robot, other: &Robot) -> Vec<Option<MaterialId>> {
    let [own, other] = [own, other].map(|it| it.materials.iter().map(|material| &*material.name).collect::<Vec<_>>());
    (0..own.len()).map(|index| index_of_same_name(&own, index, &other).map(MaterialId::at)).collect()
}

/// A polygon that was painted or mapped in the editor.
struct Repaint<'a> {
    chunk: &'a Chunk,
    face: &'a Polygon,
    /// Its material in the last import.
    was: MaterialId,
    is_painted: bool,
    is_remapped: bool,
    is_carried: bool,
}

/// What was done in the editor to the polygons of the last import.
#[derive(Default)]
struct Repaints<'a> {
    by_corners: HashMap<CornerPositions, Repaint<'a>>,
    /// For each material of the last import, the one that all its polygons have now, if they agree.
    swaps: HashMap<MaterialId, Option<MaterialId>>,
}

impl<'a> Repaints<'a> {
    fn find(base: &Robot, ours: &'a Robot) -> Self {
        let old: HashMap<CornerPositions, &Polygon> =
            faces(base).map(|(chunk, face)| (corner_positions(chunk, face), face)).collect();
        let mut found = Self::default();
        let in_base = pairs(ours, base);
        for (chunk, face) in faces(ours) {
            let corner_positions = corner_positions(chunk, face);
            let Some(old) = old.get(&corner_positions) else { continue };
            let swap = found.swaps.entry(old.material).or_insert(Some(face.material));
            *swap = swap.filter(|&material| material == face.material);
            let is_remapped =
                face.glow != old.glow || !face.corners.iter().all(|it| old.corners.iter().any(|old| old.uv == it.uv));
            let is_painted = in_base[face.material.index()] != Some(old.material);
            if is_remapped || is_painted {
                found.by_corners.insert(
                    corner_positions,
                    Repaint { chunk, face, was: old.material, is_painted, is_remapped, is_carried: false },
                );
            }
        }
        found
    }

    fn swap(&self, material: MaterialId) -> Option<MaterialId> {
        self.swaps.get(&material).copied().flatten()
    }

    /// Repaints a polygon of the new import like the edited one. `shape` has its points as they were in the last
    /// import.
    fn apply(&mut self, shape: &Chunk, face: &mut Polygon, in_new: &[Option<MaterialId>]) {
        let Some(repaint) = self.by_corners.get_mut(&corner_positions(shape, face)) else { return };
        face.material = in_new[repaint.face.material.index()].filter(|_| repaint.is_painted).unwrap_or(face.material);
        face.glow = repaint.face.glow;
        repaint.is_carried = true;
        for corner in face.corners.iter_mut().filter(|_| repaint.is_remapped) {
            let same = repaint.face.corners.iter().find(|it| repaint.chunk[it.point] == shape[corner.point]);
            corner.uv = same.map_or(corner.uv, |same| same.uv);
        }
    }
}

/// Gives `new` each material that was added or changed in the editor, and returns the id in `new` of each material of
/// `ours`.
fn carry_materials(base: &Robot, ours: &Robot, repaints: &Repaints, new: &mut Robot) -> Vec<Option<MaterialId>> {
    let mut in_new = pairs(ours, new);
    for (index, (material, old)) in ours.materials.iter().zip(pairs(ours, base)).enumerate() {
        let is_chosen = old.is_none_or(|old| base[old] != *material);
        match in_new[index] {
            Some(there) if is_chosen => new.materials[there.index()] = material.clone(),
            None if old.is_none() || repaints.by_corners.values().any(|it| it.face.material.index() == index) => {
                in_new[index] = Some(MaterialId::at(new.materials.len()));
                new.materials.push(material.clone());
            }
            _ => {}
        }
    }
    in_new
}

/// Applies to `new` the painting that turned `base` into `ours`. Returns a sentence on any paint that has no polygon to
/// go to.
pub(super) fn carry(base: &Robot, ours: &Robot, new: &mut Robot) -> Option<String> {
    let mut repaints = Repaints::find(base, ours);
    let in_base = pairs(new, base);
    let in_new = carry_materials(base, ours, &repaints, new);
    if repaints.by_corners.is_empty() {
        return None;
    }
    for id in new.skeleton().ids() {
        let old_chunks = counterpart(new, id, base).map_or(&[][..], |old| &base[old].chunks);
        for (place, chunk) in new[id].chunks.iter_mut().enumerate() {
            // If a chunk's points have only moved, its polygons are matched by where those points were before.
            let shape = old_chunks.get(place).filter(|old| is_joined_alike(old, chunk)).unwrap_or(chunk).clone();
            for face in &mut Arc::make_mut(chunk).polygons {
                let swap = in_base[face.material.index()].and_then(|old| in_new[repaints.swap(old)?.index()]);
                face.material = swap.unwrap_or(face.material);
                repaints.apply(&shape, face, &in_new);
            }
        }
    }
    let is_lost = |it: &&Repaint| !it.is_carried && (it.is_remapped || repaints.swap(it.was).is_none());
    let lost = repaints.by_corners.values().filter(is_lost).count();
    (lost > 0).then(|| format!("The painting done here on {} that the file no longer has.", counted(lost, "polygon")))
}
