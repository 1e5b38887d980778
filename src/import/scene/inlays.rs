//! Makes a solid visible where it is inlaid in another submodel, with a face in that submodel's surface.
//!
//! The compiler takes such a solid for buried, so it is stretched to stand out by less than can be seen.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::geometry::{Facet, polygon};
use crate::model::{ChunkId, MaterialId, Robot, SubmodelId, Topology};

/// How many faces at about the same distance from the origin each is compared with, which bounds the work.
const MAX_NEIGHBOURS: usize = 64;

struct SolidFace {
    place: (SubmodelId, ChunkId),
    material: MaterialId,
    facet: Facet,
    /// The volume of its whole chunk.
    volume: f64,
}

pub(super) fn raise(robot: &mut Robot) {
    let tolerance = robot.tolerance();
    let mut faces = Vec::new();
    let step = 2.0 * tolerance.proof();
    for (id, number, chunk) in
        robot.chunks().filter(|(.., chunk)| robot.submodels.len() > 1 && Topology::of(chunk).is_sealed())
    {
        let volume = chunk.volume();
        faces.extend(chunk.polygons.iter().filter_map(|face| {
            let corners = chunk.outline(face);
            let facet = Facet { plane: polygon::plane(&corners)?, corners };
            Some(SolidFace { place: (id, number), material: face.material, facet, volume })
        }));
    }
    faces.sort_by(|a, b| a.facet.plane.offset.total_cmp(&b.facet.plane.offset));
    let mut normals: BTreeMap<_, Vec<DVec3>> = BTreeMap::new();
    for (index, face) in faces.iter().enumerate() {
        let is_level = |other: &&SolidFace| other.facet.plane.offset - face.facet.plane.offset <= tolerance.visible;
        for other in faces[index + 1..].iter().take_while(is_level).take(MAX_NEIGHBOURS) {
            let differs = face.place.0 != other.place.0 && face.material != other.material;
            if differs && face.facet.overlaps_coplanar(&other.facet, tolerance.proof()) {
                let inlay = if face.volume < other.volume { face } else { other };
                let known = normals.entry(inlay.place).or_default();
                let normal = inlay.facet.plane.normal;
                if known.iter().all(|direction| direction.distance(normal) > tolerance.visible) {
                    known.push(normal);
                }
            }
        }
    }
    for ((id, number), normals) in normals {
        let points = &mut Arc::make_mut(&mut robot[id].chunks[number.index()]).points;
        for direction in normals {
            let (low, high) = crate::geometry::Plane::new(direction, DVec3::ZERO).span(points);
            points
                .iter_mut()
                .for_each(|point| *point += direction * step * (point.dot(direction) - low) / (high - low).max(step));
        }
    }
}
