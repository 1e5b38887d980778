//! Closes each part where its skin was cut, so that no pose opens a hole.
//!
//! Each rim gets a fan of triangles. On the child's side the fan is a cone that reaches into the parent, and fills the
//! wedge that opens when the joint bends.

use std::collections::HashMap;
use std::f64::consts::PI;

use glam::DVec3;

use super::occlusion::Occluders;
use super::skin::key;
use super::triangles::SceneTriangle;
use crate::geometry::{Ray, polygon};
use crate::mesh;
use crate::model::SubmodelId;

/// The height of a cone, over the radius of its rim.
const CONE_HEIGHT: f64 = 0.7;
/// How far a cone may go towards the far side of the part that it enters.
const CONE_REACH: f64 = 0.5;

/// An edge of one part that another part's skin continues from.
struct RimEdge<'a> {
    part: SubmodelId,
    neighbour: SubmodelId,
    ends: [DVec3; 2],
    triangle: &'a SceneTriangle,
}

/// The triangles that close the parts. Each has the colour of the middle of the triangle beside it.
pub(super) fn caps(pieces: &[(SubmodelId, SceneTriangle)]) -> Vec<(SubmodelId, SceneTriangle)> {
    let surface = Occluders::new(pieces.iter().map(|(_, triangle)| triangle.points.to_vec()));
    let mut caps = Vec::new();
    for rim in mesh::groups_sharing_keys(rim_edges(pieces), |edge| edge.ends.map(|end| (edge.part, key(end)))) {
        let length = |edge: &RimEdge| edge.ends[0].distance(edge.ends[1]);
        let weighted = rim.iter().map(|edge| edge.ends[0].midpoint(edge.ends[1]) * length(edge));
        let centre = weighted.sum::<DVec3>() / rim.iter().map(length).sum::<f64>();
        let outward: DVec3 = rim.iter().map(|edge| polygon::area_vector(&[edge.ends[1], edge.ends[0], centre])).sum();
        let ray = Ray { origin: centre, direction: outward.normalize_or_zero() };
        let room = surface.distance(&ray).filter(|_| rim.iter().all(|edge| edge.neighbour < edge.part)).unwrap_or(0.0);
        let apex = ray.at((CONE_HEIGHT * (outward.length() / PI).sqrt()).min(CONE_REACH * room));
        for RimEdge { part, ends: [from, to], triangle, .. } in rim {
            caps.push((part, triangle.piece([to, from, apex].map(|point| (point, DVec3::splat(1.0 / 3.0))))));
        }
    }
    caps
}

fn rim_edges(pieces: &[(SubmodelId, SceneTriangle)]) -> Vec<RimEdge<'_>> {
    let edges = || {
        let skin = pieces.iter().filter(|(_, triangle)| triangle.skin.is_some());
        skin.flat_map(|(part, triangle)| polygon::edges(&triangle.points).map(move |ends| (*part, ends, triangle)))
    };
    let mut users: HashMap<_, Vec<SubmodelId>> = HashMap::new();
    edges().for_each(|(part, (from, to), _)| users.entry([key(from), key(to)]).or_default().push(part));
    let rim_edge = |(part, (from, to), triangle)| {
        let opposite = users.get(&[key(to), key(from)]).filter(|parts| !parts.contains(&part))?;
        Some(RimEdge { part, neighbour: opposite[0], ends: [from, to], triangle })
    };
    edges().filter_map(rim_edge).collect()
}
