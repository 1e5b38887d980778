//! Wraps the shells of each submodel, which may cross and may be open, in one sealed surface with nothing inside.
//!
//! The boundary of the submodel's voxels gives the connectivity. Each of its points gets the quadric of the source's
//! tangent plane at the nearest point, so that simplifying recovers the source's flat sides and sharp edges.

mod voxels;

use glam::DVec3;
use rayon::prelude::*;

use self::voxels::Voxels;
use super::importance::{Importance, lone_losses};
use super::mesh::Mesh;
use super::simplify::{Quadric, WeightedMesh};
use crate::geometry::{Triangle, polygon};
use crate::mesh::{Tracing, trace_rims};
use crate::model::{PointId, SubmodelId};

/// A hole is closed if its cap would be less exposed than this.
const HIDDEN_CAP: f64 = 0.05;
/// A point further than this many voxels from the source is on a cap.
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
pub fn wrap(importance: &Importance, part: SubmodelId, width: f64) -> WeightedMesh {
    let source = &importance.source.surface.mesh;
    let own = source.subset(source.triangles_of(part).map(|number| source.triangles[number]));
    if own.triangles.is_empty() {
        return WeightedMesh::default();
    }
    let triangles: Vec<Triangle> =
        (0..own.triangles.len()).map(|it| own.triangle(it)).chain(caps(&own, importance)).collect();
    let (mut mesh, _) = importance.symmetry.half(&Voxels::enclosed_by(&triangles, width).surface(part));
    let smoothed = smoothed(&mesh);
    let normals = point_normals(&mesh);
    let settle = |point: usize| {
        let corner = mesh.points[point];
        let nearest = importance.source.finders[part.index()].nearest(corner, REACH * width, |_| true);
        let place = nearest.map_or(smoothed[point], |location| location.position);
        let normal = nearest.and_then(|_| (corner - place).try_normalize()).unwrap_or(normals[point]);
        let goal = smoothed[point] + normal * (CLEARANCE * width - normal.dot(smoothed[point] - place));
        // A slanting surface has more voxel corners for its area.
        let area = width * width / normal.abs().element_sum().max(1.0);
        let quadric = Quadric::of_plane(normal, place, area * importance.at(part, place, normal));
        (importance.symmetry.held(&mesh, PointId::at(point), goal), quadric)
    };
    let (points, quadrics): (Vec<DVec3>, Vec<Quadric>) = (0..mesh.points.len()).into_par_iter().map(settle).unzip();
    mesh.points = points;
    let quadrics = shared_out(&mesh, &quadrics);
    WeightedMesh { mesh, losses: lone_losses(&quadrics), quadrics, wraps: vec![part] }
}

/// Triangles that close the holes which nobody can look into. If those were left open, the wrap would cover the inside
/// too.
fn caps(mesh: &Mesh, importance: &Importance) -> Vec<Triangle> {
    let mut open = Vec::new();
    for (corners, neighbours) in mesh.triangles.iter().zip(mesh.neighbours()) {
        for from in (0..3).filter(|&from| neighbours[from].is_none()) {
            open.push((corners[(from + 1) % 3], corners[from]));
        }
    }
    let mut caps = Vec::new();
    for rim in trace_rims(open, Tracing::AllEdges) {
        let rim: Vec<DVec3> = rim.into_iter().map(|point| mesh[point]).collect();
        let middle = polygon::centre(&rim);
        let cap: Vec<Triangle> = polygon::edges(&rim).map(|(from, to)| Triangle([middle, from, to])).collect();
        let exposed = |it: &Triangle| {
            it.area() * importance.source.exposure(mesh.parts[0], it.at(Triangle::MIDDLE), it.normal()).area
        };
        if cap.iter().map(exposed).sum::<f64>() < HIDDEN_CAP * cap.iter().map(Triangle::area).sum::<f64>() {
            caps.extend(cap);
        }
    }
    caps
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

/// Gives each point a share of its neighbours' planes. Otherwise a point beside a sharp edge could slide away from it
/// at no cost, and drag along the triangles that span the edge.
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
