//! Carries textures, colours and texture coordinates that were chosen here over to a new import.

use std::collections::HashMap;
use std::sync::Arc;

use super::matching::{counterpart, namesake};
use crate::edit::solid::is_joined_alike;
use crate::model::{Chunk, MaterialId, Polygon, Robot};
use crate::report::counted;

/// Where a polygon's corners are, in any order.
type Site = Vec<[u64; 3]>;

fn site(chunk: &Chunk, face: &Polygon) -> Site {
    let mut site: Site = face.points().map(|point| (chunk[point] + 0.0).to_array().map(f64::to_bits)).collect();
    site.sort_unstable();
    site
}

fn faces(robot: &Robot) -> impl Iterator<Item = (&Chunk, &Polygon)> {
    robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(move |face| (&**chunk, face)))
}

/// For each material of `own`, the one of that name in `other`.
fn pairs(own: &Robot, other: &Robot) -> Vec<Option<MaterialId>> {
    let [own, other] = [own, other].map(|it| it.materials.iter().map(|material| &*material.name).collect::<Vec<_>>());
    (0..own.len()).map(|index| namesake(&own, index, &other).map(MaterialId::at)).collect()
}

/// A polygon that was painted or mapped here.
struct Repaint<'a> {
    chunk: &'a Chunk,
    face: &'a Polygon,
    /// Its material in the last import.
    was: MaterialId,
    is_painted: bool,
    is_remapped: bool,
    is_carried: bool,
}

/// What was done here to the polygons of the last import.
#[derive(Default)]
struct Repaints<'a> {
    by_site: HashMap<Site, Repaint<'a>>,
    /// For each material of the last import, the one that all its polygons have now, if they agree.
    swaps: HashMap<MaterialId, Option<MaterialId>>,
}

impl<'a> Repaints<'a> {
    fn find(base: &Robot, ours: &'a Robot) -> Self {
        let old: HashMap<Site, &Polygon> = faces(base).map(|(chunk, face)| (site(chunk, face), face)).collect();
        let mut found = Self::default();
        let in_base = pairs(ours, base);
        for (chunk, face) in faces(ours) {
            let site = site(chunk, face);
            let Some(old) = old.get(&site) else { continue };
            let swap = found.swaps.entry(old.material).or_insert(Some(face.material));
            *swap = swap.filter(|&material| material == face.material);
            let is_remapped =
                face.glow != old.glow || !face.corners.iter().all(|it| old.corners.iter().any(|old| old.uv == it.uv));
            let is_painted = in_base[face.material.index()] != Some(old.material);
            if is_remapped || is_painted {
                found.by_site.insert(
                    site,
                    Repaint { chunk, face, was: old.material, is_painted, is_remapped, is_carried: false },
                );
            }
        }
        found
    }

    fn swap(&self, material: MaterialId) -> Option<MaterialId> {
        self.swaps.get(&material).copied().flatten()
    }

    /// Repaints a polygon whose points were at those of `shape` in the last import.
    fn apply(&mut self, shape: &Chunk, face: &mut Polygon, in_new: &[Option<MaterialId>]) {
        let Some(repaint) = self.by_site.get_mut(&site(shape, face)) else { return };
        face.material = in_new[repaint.face.material.index()].filter(|_| repaint.is_painted).unwrap_or(face.material);
        (face.glow, repaint.is_carried) = (repaint.face.glow, true);
        for corner in face.corners.iter_mut().filter(|_| repaint.is_remapped) {
            let same = repaint.face.corners.iter().find(|it| repaint.chunk[it.point] == shape[corner.point]);
            corner.uv = same.map_or(corner.uv, |same| same.uv);
        }
    }
}

/// Gives `new` each material that was added or changed here, and returns where each of ours is in it.
fn carry_materials(base: &Robot, ours: &Robot, repaints: &Repaints, new: &mut Robot) -> Vec<Option<MaterialId>> {
    let mut in_new = pairs(ours, new);
    for (index, (material, old)) in ours.materials.iter().zip(pairs(ours, base)).enumerate() {
        let is_chosen = old.is_none_or(|old| base[old] != *material);
        match in_new[index] {
            Some(there) if is_chosen => new.materials[there.index()] = material.clone(),
            None if old.is_none() || repaints.by_site.values().any(|it| it.face.material.index() == index) => {
                in_new[index] = Some(MaterialId::at(new.materials.len()));
                new.materials.push(material.clone());
            }
            _ => {}
        }
    }
    in_new
}

/// Paints `new` as `ours` was painted since it was `base`. Returns a sentence on what finds no polygon to go to.
pub(super) fn carry(base: &Robot, ours: &Robot, new: &mut Robot) -> Option<String> {
    let mut repaints = Repaints::find(base, ours);
    let in_base = pairs(new, base);
    let in_new = carry_materials(base, ours, &repaints, new);
    if repaints.by_site.is_empty() {
        return None;
    }
    for id in new.skeleton().ids() {
        let old_chunks = counterpart(new, id, base).map_or(&[][..], |old| &base[old].chunks);
        for (place, chunk) in new[id].chunks.iter_mut().enumerate() {
            // A chunk whose points have only moved has the polygons that it had.
            let shape = old_chunks.get(place).filter(|old| is_joined_alike(old, chunk)).unwrap_or(chunk).clone();
            for face in &mut Arc::make_mut(chunk).polygons {
                let swap = in_base[face.material.index()].and_then(|old| in_new[repaints.swap(old)?.index()]);
                face.material = swap.unwrap_or(face.material);
                repaints.apply(&shape, face, &in_new);
            }
        }
    }
    let is_lost = |it: &&Repaint| !it.is_carried && (it.is_remapped || repaints.swap(it.was).is_none());
    let lost = repaints.by_site.values().filter(is_lost).count();
    (lost > 0).then(|| format!("The painting done here on {} that the file no longer has.", counted(lost, "polygon")))
}
