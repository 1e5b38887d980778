//! Wraps the shells of each submodel, which may cross and may be open, in one sealed surface with nothing inside.
//!
//! The surface round their voxels gives the connections. Each of its points is held to the plane that touches the
//! source at the nearest place, so that simplifying finds the source's flat sides and sharp edges again.

mod voxels;

use glam::DVec3;
use rayon::prelude::*;

use self::voxels::Voxels;
use super::mesh::Mesh;
use super::simplify::{Dense, Quadric};
use super::weights::{Weights, lone_losses};
use crate::geometry::{Triangle, polygon};
use crate::model::{PointId, SubmodelId};

/// A hole is closed if its lid would be less exposed than this.
const HIDDEN_LID: f64 = 0.05;
/// A point further than this many voxels from the source is on a lid.
const REACH: f64 = 2.0;
/// Points start this many voxels above the source, so that those round a sharp edge do not fall on each other.
const CLEARANCE: f64 = 0.15;
const SMOOTHING_ROUNDS: usize = 2;
/// The width of a voxel in pixels, times the square root of the points that the wrap is for. That puts some six voxels
/// between two of them.
const COARSENESS: f64 = 26.0;
/// Voxels are made wider, up to the second number of pixels, until about this many cover the source. It bounds the time.
const MOST_VOXELS: f64 = 150_000.0;
const WIDEST: f64 = 2.0;

/// The width in pixels of voxels that are fine enough for a wrap of so many `points`.
pub fn voxel_width(source: &Mesh, points: usize) -> f64 {
    let area: f64 = (0..source.triangles.len()).map(|number| source.triangle(number).area()).sum();
    (COARSENESS / (points.max(1) as f64).sqrt()).max((area / MOST_VOXELS).sqrt().min(WIDEST))
}

/// The wrap of one submodel, made of voxels `width` pixels wide.
pub fn wrap(weights: &Weights, part: SubmodelId, width: f64) -> Dense {
    let source = &weights.source.surface.mesh;
    let own = source.subset(source.triangles_of(part).map(|number| source.triangles[number]));
    if own.triangles.is_empty() {
        return Dense::default();
    }
    let triangles: Vec<Triangle> =
        (0..own.triangles.len()).map(|it| own.triangle(it)).chain(lids(&own, weights)).collect();
    let (mut mesh, _) = weights.symmetry.half(&Voxels::enclosed_by(&triangles, width).surface(part));
    let smoothed = smoothed(&mesh);
    let normals = point_normals(&mesh);
    let settle = |point: usize| {
        let corner = mesh.points[point];
        let nearest = weights.source.finders[part.index()].nearest(corner, REACH * width, |_| true);
        let place = nearest.map_or(smoothed[point], |spot| spot.position);
        let normal = nearest.and_then(|_| (corner - place).try_normalize()).unwrap_or(normals[point]);
        let goal = smoothed[point] + normal * (CLEARANCE * width - normal.dot(smoothed[point] - place));
        // A slanting surface has more voxel corners for its area.
        let area = width * width / normal.abs().element_sum().max(1.0);
        let quadric = Quadric::of_plane(normal, place, area * weights.at(part, place, normal));
        (weights.symmetry.held(&mesh, PointId::at(point), goal), quadric)
    };
    let (points, quadrics): (Vec<DVec3>, Vec<Quadric>) = (0..mesh.points.len()).into_par_iter().map(settle).unzip();
    mesh.points = points;
    let quadrics = shared_out(&mesh, &quadrics);
    Dense { mesh, losses: lone_losses(&quadrics), quadrics, wraps: vec![part] }
}

/// Triangles that close the holes which nobody can look into. Left open, those would be wrapped inside as well.
fn lids(mesh: &Mesh, weights: &Weights) -> Vec<Triangle> {
    let mut open: std::collections::BTreeMap<PointId, Vec<PointId>> = std::collections::BTreeMap::new();
    for (corners, neighbours) in mesh.triangles.iter().zip(mesh.neighbours()) {
        for from in (0..3).filter(|&from| neighbours[from].is_none()) {
            open.entry(corners[(from + 1) % 3]).or_default().push(corners[from]);
        }
    }
    let mut lids = Vec::new();
    while let Some(&start) = open.keys().next() {
        let mut rim = Vec::new();
        let mut at = start;
        while let Some(next) = open.get_mut(&at).and_then(Vec::pop) {
            rim.push(mesh[at]);
            at = next;
            if at == start {
                break;
            }
        }
        open.retain(|&point, ways| point != start || !ways.is_empty());
        let middle = polygon::centre(&rim);
        let lid: Vec<Triangle> = polygon::edges(&rim).map(|(from, to)| Triangle([middle, from, to])).collect();
        let exposed = |it: &Triangle| {
            it.area() * weights.source.exposure(mesh.parts[0], it.at(Triangle::MIDDLE), it.normal()).area
        };
        if lid.iter().map(exposed).sum::<f64>() < HIDDEN_LID * lid.iter().map(Triangle::area).sum::<f64>() {
            lids.extend(lid);
        }
    }
    lids
}

/// The points with the steps of the voxels evened out.
fn smoothed(mesh: &Mesh) -> Vec<DVec3> {
    (0..SMOOTHING_ROUNDS).fold(mesh.points.clone(), |points, _| {
        let mut sums = vec![glam::DVec4::ZERO; points.len()];
        for corners in &mesh.triangles {
            let sum = corners.iter().map(|corner| points[corner.index()]).sum::<DVec3>().extend(3.0);
            corners.iter().for_each(|corner| sums[corner.index()] += sum);
        }
        sums.iter().map(|sum| sum.truncate() / sum.w).collect()
    })
}

fn point_normals(mesh: &Mesh) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; mesh.points.len()];
    for (number, corners) in mesh.triangles.iter().enumerate() {
        corners.iter().for_each(|corner| sums[corner.index()] += mesh.triangle(number).area_vector());
    }
    sums.into_iter().map(DVec3::normalize_or_zero).collect()
}

/// Gives each point a share of its neighbours' planes. One beside an edge could otherwise slide away from it for
/// nothing, and draw the triangles that span the edge after it.
fn shared_out(mesh: &Mesh, quadrics: &[Quadric]) -> Vec<Quadric> {
    let mut shared = vec![Quadric::default(); quadrics.len()];
    let mut uses = vec![0.0; quadrics.len()];
    mesh.triangles.as_flattened().iter().for_each(|corner| uses[corner.index()] += 3.0);
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| quadrics[corner.index()].scaled(1.0 / uses[corner.index()]));
        corners.iter().for_each(|corner| shared[corner.index()] += a + b + c);
    }
    shared
}
