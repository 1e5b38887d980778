//! Keeps textures where they are while the polygons under them change.

use glam::{DQuat, DVec2, DVec3};

use super::project_uvs;
use crate::geometry::polygon;
use crate::mesh::UvMap;
use crate::model::{Chunk, Corner, PointId, Polygon};

/// A texture that is continued onto a polygon at a steeper angle than this cosine would streak.
pub(super) const LEAST_FACING: f64 = 0.5;

/// Moves a corner to another point, and shifts its texture coordinates by the polygon's `map` so that the texture does
/// not move.
pub fn slid(points: &[DVec3], map: Option<UvMap>, corner: Corner, point: PointId) -> Corner {
    let step = points[point.index()] - points[corner.point.index()];
    Corner { point, uv: corner.uv + map.map_or(DVec2::ZERO, |map| map.shift(step)) }
}

/// A new polygon over `rim`, which continues the texture of its neighbour `like`.
pub fn continued(points: &[DVec3], like: &Polygon, rim: &[PointId]) -> Polygon {
    let corners = rim.iter().map(|&point| Corner { point, uv: like.spot().unwrap_or_default() }).collect();
    let mut face = Polygon { corners, material: like.material, glow: None };
    let normal = |face: &Polygon| {
        let outline: smallvec::SmallVec<[DVec3; 8]> = face.points().map(|point| points[point.index()]).collect();
        polygon::area_vector(&outline).normalize_or_zero()
    };
    if like.spot().is_none() {
        match UvMap::fit(points, &like.corners).filter(|_| normal(like).dot(normal(&face)) > LEAST_FACING) {
            Some(map) => face.corners.iter_mut().for_each(|it| it.uv = map.at(points[it.point.index()])),
            None => project_uvs(points, &mut face),
        }
    }
    face
}

/// Keeps the texture at its old scale on each polygon that has changed shape since the points were at `before`. The
/// texture stays fixed to the corners that did not move, or else to the middle.
pub fn lock_textures(before: &[DVec3], chunk: &mut Chunk, slack: f64) {
    for face in &mut chunk.polygons {
        let outline = |points: &[DVec3]| face.points().map(|point| points[point.index()]).collect::<Vec<_>>();
        let [old, new] = [outline(before), outline(&chunk.points)];
        let keeps_distance = |a: usize, b: usize| (old[a].distance(old[b]) - new[a].distance(new[b])).abs() <= slack;
        if (0..old.len()).all(|a| (0..a).all(|b| keeps_distance(a, b))) {
            continue;
        }
        let normals = [&old, &new].map(|outline| polygon::area_vector(outline).try_normalize());
        let (Some(map), [Some(old_normal), Some(new_normal)]) = (UvMap::fit(before, &face.corners), normals) else {
            continue;
        };
        let still: Vec<DVec3> = old.iter().zip(&new).filter(|pair| pair.0 == pair.1).map(|pair| *pair.0).collect();
        let [old_anchor, new_anchor] =
            [&old, &new].map(|all| polygon::centre(if still.is_empty() { all } else { &still }));
        let old_from_new = DQuat::from_rotation_arc(new_normal, old_normal);
        for (corner, (old, new)) in face.corners.iter_mut().zip(old.iter().zip(&new)).filter(|(_, it)| it.0 != it.1) {
            corner.uv += map.shift(old_anchor + old_from_new * (new - new_anchor) - old);
        }
    }
}
