//! Makes bent faces flat, and moves their points as little as it can.
//!
//! Each face in turn has its points put on the plane that fits them best, until all lie flat at once. For small bends
//! such alternating projections end at the nearest solution, in the sense of least squares. Polygons that were flat
//! take part, so that they stay so. To keep a chunk convex, two faces count as one whenever they fold inward.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{FLIP, exact, own_tolerance};
use crate::edit::{Outcome, Refusal};
use crate::geometry::{Plane, polygon};
use crate::model::{Chunk, PointId, Polygon, PolygonId, Topology};
use crate::report::Progress;

const MOST_ROUNDS: usize = 20_000;

/// The properties that flattening must keep.
#[derive(Clone, Copy)]
pub struct Kept<'a> {
    /// Each point's mirror image, if the chunk is to stay symmetric.
    pub images: Option<&'a [PointId]>,
    /// Whether the chunk must stay convex.
    pub convex: bool,
}

/// Polygons that are to lie in one plane.
struct PlanarGroup {
    edges: Vec<(PointId, PointId)>,
    members: Vec<PointId>,
}

impl PlanarGroup {
    fn new(chunk: &Chunk, polygons: &[PolygonId]) -> Self {
        let edges: Vec<(PointId, PointId)> = polygons.iter().flat_map(|&id| chunk[id].edges()).collect();
        Self { members: Vec::from_iter(edges.iter().map(|edge| edge.0).collect::<BTreeSet<_>>()), edges }
    }

    fn plane(&self, points: &[DVec3]) -> Outcome<Plane> {
        let normal = self.edges.iter().map(|(a, b)| points[a.index()].cross(points[b.index()])).sum::<DVec3>();
        let normal = normal.try_normalize().ok_or("These polygons face every way. Select some on one side only.")?;
        Ok(Plane::new(
            normal,
            self.members.iter().map(|it| points[it.index()]).sum::<DVec3>() / self.members.len() as f64,
        ))
    }

    /// Puts its points in one plane, unless they are within `slack` of it. Returns whether they moved.
    fn flatten(&self, points: &mut [DVec3], slack: f64) -> Outcome<bool> {
        let plane = self.plane(points)?;
        let is_bent = self.members.iter().any(|it| plane.distance(points[it.index()]).abs() > slack);
        self.members.iter().filter(|_| is_bent).for_each(|it| points[it.index()] = plane.project(points[it.index()]));
        Ok(is_bent)
    }
}

/// The points of `chunk` once each group of polygons lies in a plane.
pub fn flattened(chunk: &Chunk, groups: &[Vec<PolygonId>], kept: Kept, progress: &Progress) -> Outcome<Vec<DVec3>> {
    let grouped: BTreeSet<PolygonId> = groups.iter().flatten().copied().collect();
    let others = chunk.numbered_polygons().filter(|(id, _)| !grouped.contains(id)).map(|(id, _)| vec![id]);
    let faces: Vec<Vec<PolygonId>> = groups.iter().cloned().chain(others).collect();
    let planar_groups: Vec<PlanarGroup> = faces.iter().map(|face| PlanarGroup::new(chunk, face)).collect();
    let joints: Vec<([usize; 2], PlanarGroup)> = (neighbours(chunk, &faces).into_iter().filter(|_| kept.convex))
        .map(|[a, b]| ([a, b], PlanarGroup::new(chunk, &[&faces[a][..], &faces[b]].concat())))
        .collect();
    let mut points = chunk.points.clone();
    let slack = own_tolerance(chunk).weld / 8.0;
    let mut folded = Vec::new();
    for round in 0..MOST_ROUNDS {
        progress.report("Flattening", round as f32 / MOST_ROUNDS as f32)?;
        let mut has_moved = false;
        for group in planar_groups.iter().filter(|group| group.members.len() > 3) {
            has_moved |= group.flatten(&mut points, slack)?;
        }
        for &([a, b], ref both) in &joints {
            let [first, second] = [planar_groups[a].plane(&points)?, planar_groups[b].plane(&points)?];
            let height = |plane: Plane, other: &PlanarGroup| {
                other.members.iter().map(|it| plane.distance(points[it.index()])).sum::<f64>()
            };
            if height(first, &planar_groups[b]) + height(second, &planar_groups[a]) > 0.0 {
                has_moved |= both.flatten(&mut points, slack)?;
            }
        }
        if !has_moved {
            let keeps_side = |face: &Polygon| {
                let outline: Vec<DVec3> = face.points().map(|point| points[point.index()]).collect();
                polygon::area_vector(&outline).dot(polygon::area_vector(&chunk.outline(face))) >= 0.0
            };
            folded.extend(chunk.numbered_polygons().filter(|(_, face)| !keeps_side(face)).map(|(id, _)| id));
            if !folded.is_empty() {
                break;
            }
            return Ok(points
                .iter()
                .zip(&chunk.points)
                .map(|(&new, &old)| if new == old { old } else { exact(new) })
                .collect());
        }
        if let Some(images) = kept.images {
            points =
                points.iter().zip(images).map(|(point, image)| point.midpoint(points[image.index()] * FLIP)).collect();
        }
    }
    Err(Refusal::at(
        "These faces cannot all lie flat without folding the chunk. Flatten fewer at a time.",
        chunk,
        folded,
    ))
}

/// The pairs of faces that share an edge, as indices into `faces`.
fn neighbours(chunk: &Chunk, faces: &[Vec<PolygonId>]) -> BTreeSet<[usize; 2]> {
    let mut face_of = vec![0; chunk.polygons.len()];
    faces.iter().enumerate().for_each(|(face, ids)| ids.iter().for_each(|id| face_of[id.index()] = face));
    let pair = |edge: &crate::model::Edge| {
        let [a, b] = [edge.forward.first()?, edge.backward.first()?].map(|id| face_of[id.index()]);
        (a != b).then_some([a.min(b), a.max(b)])
    };
    Topology::of(chunk).edges.iter().filter_map(pair).collect()
}
