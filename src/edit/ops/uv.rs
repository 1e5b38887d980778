//! Texture coordinates of the selected polygons. Those with a flat colour are left alone.

use std::collections::{HashMap, VecDeque};

use glam::{DAffine2, DQuat, DVec2, DVec3};

use super::paint_with;
use super::selected::{FaceRef, textured_selection};
use crate::edit::{ChunkRef, Draft, Outcome, PaintSource, UvLayout, solid};
use crate::geometry::polygon;
use crate::geometry::tolerance::{PARALLEL_SINE, UV_SEAM};
use crate::mesh::UvMap;
use crate::model::{PolygonId, Robot, limits};

fn outline(robot: &Robot, (at, id): FaceRef) -> Vec<DVec3> {
    robot[at].outline(&robot[at][id])
}

/// Gives each corner of a polygon what `change` makes of its position and its coordinates.
fn remap(draft: &mut Draft, (at, id): FaceRef, change: impl Fn(DVec3, DVec2) -> DVec2) -> Outcome {
    let chunk = draft.chunk_mut(at);
    for corner in &mut chunk.polygons[id.index()].corners {
        corner.uv = change(chunk.points[corner.point.index()], corner.uv) + DVec2::ZERO;
        if !corner.uv.abs().cmplt(DVec2::splat(limits::COORDINATE)).all() {
            return Err("That is too far across the texture. Use a smaller number.".into());
        }
    }
    Ok(())
}

/// Changes the coordinates of every corner.
pub(crate) fn map_uvs(draft: &mut Draft, change: impl Fn(DVec2) -> DVec2) -> Outcome {
    textured_selection(draft)?.into_iter().try_for_each(|face| remap(draft, face, |_, uv| change(uv)))
}

/// Sets the coordinates of one corner.
pub(crate) fn set_uv(draft: &mut Draft, at: ChunkRef, id: PolygonId, corner: usize, uv: DVec2) -> Outcome {
    if !uv.is_finite() {
        return Err("That is not a number.".into());
    }
    draft.chunk_mut(at).polygons[id.index()].corners.get_mut(corner).ok_or("That corner is gone.")?.uv = uv;
    Ok(())
}

/// Turns, scales or flips the texture coordinates about their middle.
pub(crate) fn transform_uvs(draft: &mut Draft, motion: DAffine2) -> Outcome {
    let centre = UvLayout::of(draft)?.centre();
    map_uvs(draft, |uv| centre + motion.transform_point2(uv - centre))
}

/// Stretches the selected polygons' coordinates, together, to fill the bitmap once.
pub fn fit_uvs(draft: &mut Draft) -> Outcome {
    let layout = UvLayout::of(draft)?;
    if layout.size().min_element() <= UV_SEAM {
        return Err("They cover no area of the texture. Project it on them first.".into());
    }
    map_uvs(draft, |uv| (uv - layout.min) / layout.size())
}

/// Moves each corner to the nearest corner of a texel.
pub fn snap_uvs(draft: &mut Draft) -> Outcome {
    map_uvs(draft, UvLayout::snapped)
}

/// Lays the texture on each polygon from the nearest side of a box, as on a new shape.
pub fn project_box(draft: &mut Draft) -> Outcome {
    for (at, id) in textured_selection(draft)? {
        let chunk = draft.chunk_mut(at);
        solid::project_uvs(&chunk.points, &mut chunk.polygons[id.index()]);
    }
    Ok(())
}

/// Lays the texture once across all the polygons, upright and unstretched, from the way that they face on the whole.
pub fn project_planar(draft: &mut Draft) -> Outcome {
    let faces = textured_selection(draft)?;
    let outlines: Vec<Vec<DVec3>> = faces.iter().map(|&face| outline(&draft.robot, face)).collect();
    let areas = || outlines.iter().map(|outline| polygon::area_vector(outline));
    // Polygons that go all round the robot have normals that cancel out, and so give no direction to project from.
    let is_round = areas().sum::<DVec3>().length() < 0.05 * areas().map(DVec3::length).sum::<f64>();
    let normal = if is_round { DVec3::Z } else { areas().sum::<DVec3>().normalize_or(DVec3::Z) };
    let upward = if normal.y.abs() > 0.99 { DVec3::Z * normal.y } else { DVec3::Y };
    let up = upward.reject_from(normal).normalize();
    let flat = |point: DVec3| DVec2::new(point.dot(normal.cross(up)), -point.dot(up));
    let places = || outlines.iter().flatten().map(|&point| flat(point));
    let min = places().fold(DVec2::MAX, DVec2::min);
    let max = places().fold(DVec2::MIN, DVec2::max);
    let side = (max - min).max_element().max(draft.tolerance.flat);
    faces.into_iter().try_for_each(|face| remap(draft, face, |point, _| (flat(point) - min.midpoint(max)) / side + 0.5))
}

/// Continues the texture of `source` over the selected polygons, as paper is folded round a box.
pub(crate) fn wrap_uvs(draft: &mut Draft, source: FaceRef) -> Outcome {
    let material = draft.robot[source.0][source.1].material;
    if draft.robot[material].texture().is_none() {
        return Err("That polygon has a flat colour. Point at one with a texture.".into());
    }
    paint_with(draft, &PaintSource::Material(material))?;
    let faces = textured_selection(draft)?;
    let mut by_edge: HashMap<_, Vec<FaceRef>> = HashMap::new();
    let edges = |robot: &Robot, (at, id): FaceRef| -> Vec<_> {
        robot[at][id].edges().map(|(from, to)| (at, from.min(to), from.max(to))).collect()
    };
    for &face in &faces {
        edges(&draft.robot, face).into_iter().for_each(|edge| by_edge.entry(edge).or_default().push(face));
    }
    let mut waiting: std::collections::BTreeSet<FaceRef> = faces.into_iter().filter(|&face| face != source).collect();
    let mut done = VecDeque::from([source]);
    while !waiting.is_empty() {
        // A polygon that shares no edge with a finished one is unfolded directly from the source.
        let (from, next): (FaceRef, Vec<FaceRef>) = match done.pop_front() {
            Some(from) => {
                (from, edges(&draft.robot, from).iter().filter_map(|it| by_edge.get(it)).flatten().copied().collect())
            }
            None => (source, waiting.first().copied().into_iter().collect()),
        };
        for face in next.into_iter().filter(|face| waiting.remove(face)) {
            unfold(draft, from, face)?;
            done.push_back(face);
        }
    }
    Ok(())
}

/// Turns `face` into the plane of `from`, about the line where their planes meet, and takes the coordinates there.
fn unfold(draft: &mut Draft, from: FaceRef, face: FaceRef) -> Outcome {
    let chunk = &draft.robot[from.0];
    let planes = [from, face].map(|it| polygon::plane(&outline(&draft.robot, it)));
    let (Some(map), [Some(flat), Some(own)]) = (UvMap::fit(&chunk.points, &chunk[from.1].corners), planes) else {
        return Ok(());
    };
    let axis = own.normal.cross(flat.normal);
    if axis.length() < PARALLEL_SINE {
        return remap(draft, face, |point, _| map.at(point));
    }
    let hinge = (flat.normal.cross(axis) * own.offset + axis.cross(own.normal) * flat.offset) / axis.length_squared();
    let turn = DQuat::from_rotation_arc(own.normal, flat.normal);
    remap(draft, face, |point, _| map.at(hinge + turn * (point - hinge)))
}
