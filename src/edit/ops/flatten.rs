//! Flattening faces.

use std::collections::BTreeSet;

use super::dissolve::merged;
use super::rebuild::rebuild;
use super::selected::{not_too_many, or_refuse};
use crate::edit::solid::Kept;
use crate::edit::{Draft, Item, Level, Outcome, solid, symmetry};
use crate::mesh;
use crate::model::{Chunk, Material, PolygonId};
use crate::report::Progress;

/// Makes each bent face that the selection touches one flat polygon. Selected polygons that are no bent faces are
/// brought into one plane, patch by patch.
pub fn flatten(draft: &mut Draft, progress: &Progress) -> Outcome {
    symmetry::widen_selection(draft);
    let level = draft.level;
    let materials = draft.robot.materials.clone();
    let mut work = Vec::new();
    for (at, chosen) in or_refuse(draft.selection.polygons(&draft.robot), "polygons or chunks to flatten")? {
        let chunk = &draft.robot[at];
        not_too_many(chunk.polygons.len(), "polygons")?;
        let mut groups = bent_groups(chunk, &materials);
        groups.retain(|group| group.iter().any(|id| chosen.contains(id)));
        if level < Level::Chunk && !chosen.iter().all(|id| groups.iter().any(|group| group.contains(id))) {
            groups = mesh::patches(chunk, &Vec::from_iter(chosen), |_| true);
            groups.retain(|patch| patch.len() > 1);
        }
        work.extend(
            (!groups.is_empty()).then(|| (at, (groups, symmetry::images(draft, chunk), draft.keeps_convex(chunk)))),
        );
    }
    if work.is_empty() {
        return Err("The selection has no bent face.".into());
    }
    rebuild(draft, work, |at, before, (groups, images, convex)| {
        let kept = Kept { images: images.as_deref(), convex };
        if level >= Level::Chunk {
            return Ok((all_flat(before, &materials, kept, progress)?, vec![Item::Chunk(at)]));
        }
        let (chunk, first) = with_flat_faces(before, &groups, kept, progress)?;
        let new_items = (first..chunk.polygons.len()).map(|id| Item::Polygon(at, PolygonId::at(id))).collect();
        Ok((chunk, new_items))
    })?;
    draft.set_level(level);
    Ok(())
}

/// The chunk with every bent face flattened. That takes several rounds, because a sharp fold is recognised as a bent
/// face only once its neighbours are flat.
pub(super) fn all_flat(chunk: &Chunk, materials: &[Material], kept: Kept, progress: &Progress) -> Outcome<Chunk> {
    let mut flat = with_flat_faces(chunk, &bent_groups(chunk, materials), kept, progress)?.0;
    loop {
        let groups = bent_groups(&flat, materials);
        let images = kept.images.and_then(|_| solid::counterparts(&flat, &flat, solid::own_tolerance(&flat).flat));
        match with_flat_faces(&flat, &groups, Kept { images: images.as_deref(), ..kept }, progress) {
            Ok((flatter, _)) if flatter.polygons.len() < flat.polygons.len() => flat = flatter,
            _ => return Ok(flat),
        }
    }
}

/// The polygons of each bent face.
pub(super) fn bent_groups(chunk: &Chunk, materials: &[Material]) -> Vec<Vec<PolygonId>> {
    mesh::bent_faces(chunk, &solid::own_tolerance(chunk), materials).into_iter().map(|face| face.polygons).collect()
}

/// The chunk with each group flattened, and joined into one polygon if it is painted alike. The groups' polygons come
/// last in the chunk, from the index that is returned.
fn with_flat_faces(
    before: &Chunk,
    groups: &[Vec<PolygonId>],
    kept: Kept,
    progress: &Progress,
) -> Outcome<(Chunk, usize)> {
    let flat = Chunk { points: solid::flattened(before, groups, kept, progress)?, polygons: before.polygons.clone() };
    let grouped: BTreeSet<PolygonId> = groups.iter().flatten().copied().collect();
    let mut polygons: Vec<_> =
        flat.numbered_polygons().filter(|it| !grouped.contains(&it.0)).map(|it| it.1.clone()).collect();
    let first = polygons.len();
    for group in groups {
        let is_alike = group.iter().all(|&id| flat[id].material == flat[group[0]].material);
        match merged(&flat, group).filter(|_| is_alike) {
            Some(face) => polygons.push(face),
            None => polygons.extend(group.iter().map(|&id| flat[id].clone())),
        }
    }
    let mut chunk = flat.clone();
    solid::keeping_loose_points(&mut chunk, |chunk| *chunk = mesh::subset(&flat.points, polygons));
    Ok((chunk, first))
}
