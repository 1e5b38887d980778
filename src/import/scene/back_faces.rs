//! Gives double-sided sheets a second side, where someone could see it.
//!
//! Blender marks nearly every material double-sided, and most open meshes are open only where another part covers them.
//! So rays decide: a polygon needs a back face if rays from its back escape the robot in some pose. Few random rays
//! escape from inside a barrel, so once any of a shell's inside is seen, more rays are aimed at its openings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::occlusion::Occluders;
use crate::geometry::ray_bundle::random_direction;
use crate::geometry::{Ray, polygon};
use crate::import::problems;
use crate::model::{Angles, Chunk, ChunkId, Edge, Polygon, PolygonId, Pose, Robot, SubmodelId, Texture, Topology};
use crate::report::{Problem, counted, listed};

/// Rays for each polygon, unless there are so many polygons that they would pass the total.
const RAYS: usize = 128;
const FEWEST_RAYS: usize = 4;
const TOTAL_RAYS: usize = 1 << 20;
/// A back counts as seen if one ray in this many gets out. Fewer is a hairline gap.
const ONE_IN: usize = 48;
/// The most pixels along each side of a face's piece of an image that are tested for holes.
const HOLE_SAMPLES: f64 = 48.0;

type PolygonRef = (SubmodelId, ChunkId, PolygonId);

pub(super) fn add(robot: &mut Robot, double_sided: &[bool], report: &mut Vec<Problem>) {
    let materials = robot.materials.clone();
    let with_holes: Vec<Option<&Texture>> =
        materials.iter().map(|it| it.texture().filter(|it| it.has_holes())).collect();
    let has_holes = |face: &Polygon| with_holes[face.material.index()].is_some_and(|it| shows_holes(face, it));
    let mut unseen = candidates(robot, double_sided, &has_holes);
    let mut seen = Vec::new();
    let skeleton = robot.skeleton();
    let gap = robot.tolerance().flat;
    let mut pose_samples: Vec<Vec<Angles>> = vec![skeleton.angles(None)];
    for angles in Pose::ALL.map(|pose| skeleton.angles(Some(pose))) {
        if !pose_samples.contains(&angles) {
            pose_samples.push(angles);
        }
    }
    let rays = (TOTAL_RAYS / (unseen.len() * pose_samples.len()).max(1)).clamp(FEWEST_RAYS, RAYS);
    for angles in &pose_samples {
        if unseen.is_empty() {
            break;
        }
        let motions = skeleton.motions(angles);
        let outline = |(submodel, chunk, face): PolygonRef| -> Vec<DVec3> {
            let chunk = &robot[submodel].chunks[chunk.index()];
            chunk[face].points().map(|point| motions[submodel.index()].transform_point3(chunk[point])).collect()
        };
        let solid = robot.chunks().flat_map(|(id, number, chunk)| {
            let faces = chunk.numbered_polygons().filter(|(_, face)| !has_holes(face));
            faces.map(move |(face, _)| (id, number, face))
        });
        let occluders = Occluders::new(solid.map(outline));
        let mut openings: BTreeMap<(SubmodelId, ChunkId), Vec<[DVec3; 2]>> = BTreeMap::new();
        for is_aimed in [false, true] {
            let (now_seen, rest): (Vec<PolygonRef>, Vec<PolygonRef>) = unseen.par_iter().partition(|&&place| {
                let rim = openings.get(&(place.0, place.1)).map_or(&[][..], Vec::as_slice);
                is_aimed != rim.is_empty() && back_is_seen(&outline(place), rim, &occluders, rays, gap)
            });
            for &(id, number, _) in &now_seen {
                openings.entry((id, number)).or_insert_with(|| {
                    let chunk = &robot[id].chunks[number.index()];
                    let motion = motions[id.index()];
                    let open = Topology::of(chunk).edges.into_iter().filter(Edge::is_open);
                    open.map(|edge| edge.ends.map(|end| motion.transform_point3(chunk[end]))).collect()
                });
            }
            seen.extend(now_seen);
            unseen = rest;
        }
    }
    seen.sort_unstable();
    for &(id, chunk, face) in &seen {
        let chunk = Arc::make_mut(&mut robot[id].chunks[chunk.index()]);
        let mut back = chunk[face].clone();
        back.flip();
        chunk.polygons.push(back);
    }
    if let Some(&(first, ..)) = seen.first() {
        let names = listed(seen.chunk_by(|a, b| a.0 == b.0).map(|places| format!("\"{}\"", robot[places[0].0].name)));
        let count = counted(seen.len(), "back face");
        let message = format!("Added {count} to {names}, where a double-sided surface shows from behind.");
        report.push(problems::BACK_FACES.problem(message).in_submodel(first));
    }
}

/// Whether a face shows any of the holes of its texture. An atlas is often clear only where no face lies.
fn shows_holes(face: &Polygon, texture: &Texture) -> bool {
    let Some(image) = texture.image.as_deref().filter(|_| !texture.bitmap_has_holes) else { return true };
    let size = DVec2::new(image.width().into(), image.height().into());
    let pixels = || face.corners.iter().map(|corner| corner.uv * size);
    let low = pixels().fold(DVec2::INFINITY, DVec2::min);
    let span = pixels().fold(DVec2::NEG_INFINITY, DVec2::max) - low;
    let steps = span.round().clamp(DVec2::ONE, DVec2::splat(HOLE_SAMPLES));
    let places = (0..steps.y as u32).flat_map(|row| (0..steps.x as u32).map(move |column| glam::uvec2(column, row)));
    let mut tested =
        places.map(|place| (low + span * (place.as_dvec2() + 0.5) / steps).rem_euclid(size).min(size - 1.0));
    tested.any(|pixel| image[(pixel.x as u32, pixel.y as u32)][3] < 128)
}

/// The double-sided polygons that have no back face yet, in chunks that are open or have a texture with holes.
fn candidates(robot: &Robot, double_sided: &[bool], has_holes: &dyn Fn(&Polygon) -> bool) -> Vec<PolygonRef> {
    let is_open = |chunk: &Chunk| chunk.polygons.iter().any(has_holes) || !Topology::of(chunk).is_sealed();
    let mut places = Vec::new();
    for (submodel, number, chunk) in robot.chunks().filter(|(_, _, chunk)| is_open(chunk)) {
        let points = |face: &Polygon| face.points().collect::<BTreeSet<_>>();
        let mut users = std::collections::HashMap::new();
        chunk.polygons.iter().for_each(|face| *users.entry(points(face)).or_insert(0) += 1);
        let bare =
            chunk.numbered_polygons().filter(|(_, f)| double_sided[f.material.index()] && users[&points(f)] == 1);
        places.extend(bare.map(|(face, _)| (submodel, number, face)));
    }
    places
}

/// Whether enough rays from a polygon's back escape. If `rim` has any edges, the rays are aimed at the opening that
/// they surround.
fn back_is_seen(outline: &[DVec3], rim: &[[DVec3; 2]], occluders: &Occluders, rays: usize, gap: f64) -> bool {
    let back = -polygon::area_vector(outline).normalize_or_zero();
    let centre = polygon::centre(outline);
    let mut random = fastrand::Rng::with_seed(1);
    let escapes = |_: &usize| {
        let corner = random.usize(..outline.len());
        let on_edge = outline[corner].lerp(outline[(corner + 1) % outline.len()], random.f64());
        let origin = centre.lerp(on_edge, random.f64().sqrt()) + back * gap;
        let mut on_rim = || random.choice(rim).map(|[from, to]| from.midpoint(*to));
        let way = match on_rim().zip(on_rim()) {
            Some((from, to)) => from.lerp(to, random.f64()) - origin,
            // Adding a random unit vector to the normal gives a cosine distribution, which matches how large the
            // polygon looks from each direction.
            None => back + random_direction(&mut random),
        };
        way.dot(back) >= 0.0 && !occluders.block(&Ray { origin, direction: way.normalize_or(back) })
    };
    (0..rays).filter(escapes).nth(rays / ONE_IN).is_some()
}
