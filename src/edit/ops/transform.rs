//! Moving, turning and scaling.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DVec3};

use super::or_refuse;
use super::rebuild::torn;
use super::selected::not_too_dense;
use crate::edit::solid::{self, exact};
use crate::edit::symmetry::{self, FLIP};
use crate::edit::touching::{self, Moves};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome};
use crate::geometry::Plane;
use crate::model::{Chunk, PointId, SubmodelId, Topology};

/// Applies `motion` to the selection. A submodel takes along its pivot, plane, guns and children.
pub fn transform(draft: &mut Draft, motion: &DAffine3) -> Outcome {
    let flattens = motion.matrix3.determinant().abs() < f64::EPSILON;
    let skeleton = draft.robot.skeleton();
    let selection = draft.selection.clone();
    let is_carried = |id: &SubmodelId| skeleton.lineage(*id).any(|above| selection.contains(Item::Submodel(above)));
    let carried: Vec<SubmodelId> = skeleton.ids().filter(is_carried).collect();
    let mut whole: BTreeSet<ChunkRef> = carried.iter().flat_map(|&id| ChunkRef::within(&draft.robot, id)).collect();
    for item in selection.iter() {
        match item {
            Item::Chunk(at) => _ = whole.insert(at),
            Item::Plane(part) => {
                let plane = moved_plane(&draft.rules.plane(draft, part), motion);
                draft.robot[part].pinned_plane = Some(plane.ok_or("A plane cannot be flattened.")?);
            }
            Item::Pivot(part) => set_pivot(draft, part, solid::moved(skeleton[part].pivot, motion))?,
            _ => {}
        }
    }
    super::guns::transform_guns(draft, motion)?;
    if flattens && !whole.is_empty() {
        return Err("That would flatten a whole chunk. Use a scale other than 0.".into());
    }
    // A chunk with all its points selected is moved as a whole, unless symmetry must keep it its own mirror image.
    let mut points = if draft.level < Level::Chunk { selection.points(&draft.robot) } else { BTreeMap::new() };
    if !flattens && !draft.rules.symmetry {
        whole.extend(points.extract_if(.., |&at, ids| ids.len() == draft.robot[at].points.len()).map(|pair| pair.0));
    }
    let is_only_shifted = motion.matrix3 == DMat3::IDENTITY && draft.is_dense();
    for at in whole {
        let mut moved = solid::transformed(&draft.robot[at], motion);
        if draft.rules.texture_lock && motion.matrix3.determinant() > 0.0 {
            solid::lock_textures(&draft.robot[at].points, &mut moved, draft.tolerance.weld);
        }
        let moved = std::sync::Arc::new(moved);
        // Shifting a chunk bends nothing, and checking a dense one takes longer than moving it.
        draft.legal.extend(is_only_shifted.then(|| moved.clone()));
        draft.robot[at.part].chunks[at.chunk.index()] = moved;
    }
    for part in carried {
        move_joint_and_guns(draft, part, motion);
    }
    let reshaped: Vec<_> = points.keys().map(|&at| (at, draft.robot[at].clone())).collect();
    move_some_points(draft, points, |_, _, point| solid::moved(point, motion))?;
    if draft.level < Level::Chunk && motion.matrix3.determinant() < 0.0 {
        turn_mirrored_chunks_outward(draft);
    }
    let is_solid = |chunk: &Chunk| solid::is_solid(chunk, &Topology::of(chunk));
    let mut checked = reshaped.iter().filter(|_| !draft.is_dense());
    match checked.find(|(at, before)| !is_solid(&draft.robot[*at]) && is_solid(before)) {
        Some((at, before)) => Err(torn(before, &draft.robot[*at])),
        None => Ok(()),
    }
}

/// Applies `motion` to the selected points, and a share of it to the other points of their chunks that lie within
/// `reach` of them. The share falls off smoothly with the distance.
pub fn transform_proportionally(draft: &mut Draft, motion: &DAffine3, reach: f64) -> Outcome {
    if reach <= 0.0 || draft.level >= Level::Chunk || !draft.selection.has_geometry() {
        return transform(draft, motion);
    }
    not_too_dense(draft)?;
    let mut shares: BTreeMap<ChunkRef, BTreeMap<PointId, f64>> = BTreeMap::new();
    for (at, selected) in draft.selection.points(&draft.robot) {
        let chunk = &draft.robot[at];
        // Under symmetry the other half follows as a mirror image, and must not be pulled from this side as well.
        let side = selected.iter().map(|&id| chunk[id].x).sum::<f64>();
        let follows = symmetry::images(draft, chunk).is_some() && side.abs() > draft.tolerance.flat;
        let share = |id: PointId| {
            let gap = selected.iter().map(|&own| chunk[own].distance(chunk[id])).fold(f64::INFINITY, f64::min);
            let near = 1.0 - gap / reach;
            (near > 0.0 && !(follows && chunk[id].x * side < 0.0)).then_some((id, near * near * (3.0 - 2.0 * near)))
        };
        shares.insert(at, (0..chunk.points.len()).map(PointId::at).filter_map(share).collect());
    }
    let groups = shares.iter().map(|(&at, shares)| (at, shares.keys().copied().collect()));
    move_some_points(draft, groups, |at, id, point| exact(point.lerp(motion.transform_point3(point), shares[&at][&id])))
}

fn turn_mirrored_chunks_outward(draft: &mut Draft) {
    for (at, points) in draft.selection.points(&draft.robot) {
        if points.len() == draft.robot[at].points.len() {
            crate::mesh::orient_outward(draft.chunk_mut(at));
        }
    }
}

fn moved_plane(plane: &Plane, motion: &DAffine3) -> Option<Plane> {
    let normal = (motion.matrix3.try_inverse()?.transpose() * plane.normal).try_normalize()?;
    Some(Plane::new(normal, motion.transform_point3(plane.normal * plane.offset)))
}

/// Moves a submodel's pivot, plane and guns, but not its chunks.
pub(super) fn move_joint_and_guns(draft: &mut Draft, id: SubmodelId, motion: &DAffine3) {
    let part = &mut draft.robot[id];
    if part.joint.parent.is_some() {
        part.joint.pivot = solid::moved(part.joint.pivot, motion);
    }
    part.pinned_plane = part.pinned_plane.and_then(|plane| moved_plane(&plane, motion));
    for gun in draft.robot.guns.iter_mut().filter(|gun| gun.submodel == id) {
        *gun = super::guns::moved(*gun, motion);
    }
}

/// Moves each selected point to the position that `target` gives, keeping convexity and symmetry as the rules ask.
pub(crate) fn move_points(draft: &mut Draft, target: impl Fn(ChunkRef, PointId, DVec3) -> DVec3) -> Outcome {
    move_some_points(draft, or_refuse(draft.selection.points(&draft.robot), "something to move")?, target)
}

fn move_some_points(
    draft: &mut Draft,
    groups: impl IntoIterator<Item = (ChunkRef, BTreeSet<PointId>)>,
    target: impl Fn(ChunkRef, PointId, DVec3) -> DVec3,
) -> Outcome {
    let slack = draft.tolerance.flat;
    let goals = |(at, ids): (ChunkRef, BTreeSet<PointId>)| {
        (at, ids.into_iter().map(|id| (id, target(at, id, draft.robot[at][id]))).collect())
    };
    let mut moves: Moves = groups.into_iter().map(goals).collect();
    touching::take_along(draft, &mut moves);
    for (at, goals) in moves {
        let before = draft.robot[at].clone();
        let mut points = before.points.clone();
        goals.iter().for_each(|(id, &goal)| points[id.index()] = goal);
        if let Some(images) = symmetry::images(draft, &before) {
            let side = if goals.keys().map(|&id| before[id].x).sum::<f64>() < -slack { -1.0 } else { 1.0 };
            for (&id, image) in goals.keys().map(|id| (id, images[id.index()])) {
                if image == id {
                    points[id.index()].x = 0.0;
                } else if !goals.contains_key(&image) || before[id].x * side > 0.0 {
                    points[image.index()] = points[id.index()] * FLIP;
                }
            }
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err("That is not a number.".into());
        }
        if points != before.points {
            let mut moved = Chunk { points: points.clone(), polygons: before.polygons.clone() };
            if draft.rules.texture_lock {
                solid::lock_textures(&before.points, &mut moved, draft.tolerance.weld);
            }
            let after = solid::reshaped(&before, moved, draft.rules.keep_convex, slack)?;
            draft.chunk_mut(at).points = points;
            draft.replace(at, after);
        }
    }
    Ok(())
}

/// Moves one point of a polygon. The polygon stays selected, or the pieces that it bends into.
pub(crate) fn move_corner(draft: &mut Draft, polygon: Item, point: PointId, to: DVec3) -> Outcome {
    draft.select([polygon]);
    move_some_points(draft, polygon.chunk().map(|at| (at, BTreeSet::from([point]))), |_, _, _| exact(to))
}

/// Rounds each selected point to the grid.
pub(crate) fn snap_to_grid(draft: &mut Draft, step: f64) -> Outcome {
    move_points(draft, |_, _, point| exact((point / step).round() * step))
}

/// Mirrors the selection where it stands, along one axis.
pub(crate) fn flip_axis(draft: &mut Draft, axis: usize) -> Outcome {
    or_refuse(draft.selection.chunks(&draft.robot), "something to mirror")?;
    let centre = draft.selection_bounds(|part| draft.rules.plane(draft, part)).centre();
    let along = DVec3::AXES[axis];
    transform(draft, &(DAffine3::from_translation(2.0 * centre * along) * DAffine3::from_scale(1.0 - 2.0 * along)))
}

/// Sets the point that a submodel turns about. The root's is the model's origin, so there the robot moves instead.
pub(crate) fn set_pivot(draft: &mut Draft, part: SubmodelId, pivot: DVec3) -> Outcome {
    if part != SubmodelId::ROOT {
        draft.robot[part].joint.pivot = pivot;
        return Ok(());
    }
    let motion = DAffine3::from_translation(draft.robot[part].joint.pivot - pivot);
    draft.rules.symmetry = false;
    for at in ChunkRef::all(&draft.robot).collect::<Vec<_>>() {
        *draft.chunk_mut(at) = solid::transformed(&draft.robot[at], &motion);
    }
    draft.robot.skeleton().ids().for_each(|id| move_joint_and_guns(draft, id, &motion));
    Ok(())
}
