//! Weights the source's surface by how visible it is, which sets the cost of moving it.

use glam::DVec3;
use rayon::prelude::*;

use super::mesh::{Mesh, MeshSearch};
use super::simplify::{Quadric, WeightedMesh};
use super::source::Source;
use super::surface::TrianglePaint;
use super::symmetry::{MIRROR, Symmetry};
use crate::geometry::Triangle;
use crate::geometry::tolerance::UV_SEAM;
use crate::model::{PointId, SubmodelId};

/// Hidden surface weighs this much, which keeps it from drifting out into view.
const HIDDEN_WEIGHT: f64 = 0.002;
/// A pixel on an outline or a colour edge adds this weight to its usual 1.
const EDGE_WEIGHT: f64 = 3.0;
/// A rim, and an edge where the paint changes, resist moving like a strip of surface this many pixels wide.
const RIM_WIDTH: f64 = 2.0;
const SEAM_WIDTH: f64 = 1.0;
/// A protected submodel weighs this many times more, so that it loses only what does not show.
const PROTECTED_WEIGHT: f64 = 1e4;
/// A triangle is weighed at places about this many pixels apart, and at no more than the square of the second number.
const SAMPLE_SPACING: f64 = 2.0;
const MOST_STEPS: usize = 24;
/// The error of removing a shell grows with its distance from the nearest other shell, up to this many pixels.
const MISSED_DISTANCE: f64 = 4.0;
/// Removing a shell that lies flat on another still costs this much, as a squared distance in pixels.
const LEAST_MISSED: f64 = 0.25;

/// Weighs places on the half that is fitted.
pub struct Importance<'a> {
    pub source: &'a Source<'a>,
    pub symmetry: &'a Symmetry,
    pub protected: &'a [SubmodelId],
}

impl Importance<'_> {
    pub fn is_protected(&self, part: SubmodelId) -> bool {
        std::iter::once(part).chain(self.symmetry.twin(part)).any(|part| self.protected.contains(&part))
    }

    /// The weight of a unit of area.
    pub fn at(&self, part: SubmodelId, point: DVec3, normal: DVec3) -> f64 {
        let weigh = |part: SubmodelId, flip: DVec3| {
            let exposure = self.source.exposure(part, point * flip, normal * flip);
            HIDDEN_WEIGHT + exposure.area + EDGE_WEIGHT * exposure.edges
        };
        let own = weigh(part, DVec3::ONE);
        let mean = self.symmetry.twin(part).map_or(own, |twin| own.midpoint(weigh(twin, MIRROR)));
        mean * if self.is_protected(part) { PROTECTED_WEIGHT } else { 1.0 }
    }

    /// The source's own triangles of the `wanted` submodels, with their weights.
    pub fn shells(&self, wanted: impl Fn(SubmodelId) -> bool) -> WeightedMesh {
        if !self.source.parts().any(&wanted) {
            return WeightedMesh::default();
        }
        let surface = self.source.surface;
        let (half, origins) = self.symmetry.half(&surface.mesh);
        let chosen: Vec<usize> = (0..origins.len()).filter(|&number| wanted(half.part_of(number))).collect();
        let mesh = half.subset(chosen.iter().map(|&number| half.triangles[number]));
        let paint = |number: usize, point: PointId| {
            let origin = origins[chosen[number]];
            let paint: &TrianglePaint = &surface.paints[origin];
            let uv = surface
                .material(origin)
                .texture()
                .map(|_| paint.uv(surface.mesh.triangle(origin).weights_under(mesh[point])));
            (paint.material, uv.unwrap_or_default())
        };
        let neighbours = mesh.neighbours();
        // For one triangle, each corner's share of the weight of a unit of its area.
        let weigh = |number: usize| {
            let triangle = mesh.triangle(number);
            let part = mesh.part_of(number);
            let steps = ((triangle.length() / 2.0 / SAMPLE_SPACING).ceil() as usize).clamp(1, MOST_STEPS);
            let weighed =
                Triangle::spread(steps).map(|weights| weights * self.at(part, triangle.at(weights), triangle.normal()));
            weighed.sum::<DVec3>() / (steps * steps) as f64
        };
        let densities: Vec<DVec3> = (0..chosen.len()).into_par_iter().map(weigh).collect();
        let quadrics_of = |number: usize| {
            let triangle = mesh.triangle(number);
            let corners = mesh.triangles[number];
            let normal = triangle.normal();
            let density = densities[number].element_sum();
            let shares = densities[number] * triangle.area();
            let mut quadrics = shares.to_array().map(|share| Quadric::of_plane(normal, triangle.0[0], share));
            for (from, neighbour) in neighbours[number].into_iter().enumerate() {
                let ends = [from, (from + 1) % 3];
                let differs = |other: usize| {
                    let mut paints = ends.iter().map(|&end| [number, other].map(|it| paint(it, corners[end])));
                    paints.any(|[a, b]| a.0 != b.0 || a.1.distance(b.1) > UV_SEAM)
                };
                // Face planes alone do not stop an open border, a knife edge or the buried end of a limb from
                // shrinking. So such an edge gets a perpendicular plane, weighted like a strip of this width.
                let width = match neighbour {
                    None if ends.iter().all(|&end| self.symmetry.is_in_mirror(&mesh, corners[end])) => 0.0,
                    None => RIM_WIDTH,
                    Some(other) => {
                        let alignment = mesh.triangle(other).normal().dot(normal);
                        let hidden = (1.0 - 2.0 * densities[other].element_sum() / density).max(0.0);
                        let sharpness = (-alignment).max(hidden * (1.0 - alignment * alignment));
                        RIM_WIDTH * sharpness + if differs(other) { SEAM_WIDTH } else { 0.0 }
                    }
                };
                let [start, end] = ends.map(|end| triangle.0[end]);
                for at in ends {
                    let weight = width * start.distance(end) / 2.0 * density;
                    quadrics[at] += Quadric::of_plane((end - start).cross(normal).normalize_or_zero(), start, weight);
                }
            }
            quadrics
        };
        let by_triangle: Vec<[Quadric; 3]> = (0..chosen.len()).into_par_iter().map(quadrics_of).collect();
        let mut quadrics = vec![Quadric::default(); mesh.points.len()];
        for (corner, quadric) in mesh.triangles.as_flattened().iter().zip(by_triangle.as_flattened()) {
            quadrics[corner.index()] += *quadric;
        }
        let mut is_seen = vec![false; mesh.points.len()];
        for (corners, _) in
            mesh.triangles.iter().zip(&densities).filter(|it| it.1.element_sum() > 1.001 * HIDDEN_WEIGHT)
        {
            corners.iter().for_each(|corner| is_seen[corner.index()] = true);
        }
        let losses = losses(&mesh, &quadrics, &is_seen, self.source.finders.len());
        WeightedMesh { mesh, quadrics, losses, wraps: Vec::new() }
    }
}

/// For each point, its share of the error of removing its shell. Its paint would then be baked onto the nearest other
/// shell.
fn losses(mesh: &Mesh, quadrics: &[Quadric], is_seen: &[bool], parts: usize) -> Vec<f64> {
    let finders = MeshSearch::by_part(mesh, parts);
    let shells = mesh.shells().into_labeling();
    let loss = |point: usize| {
        let is_other = |triangle: usize| shells[mesh.triangles[triangle][0].index()] != shells[point];
        let nearest = finders[mesh.parts[point].index()].nearest(mesh.points[point], MISSED_DISTANCE, is_other);
        let gap = nearest.map_or(MISSED_DISTANCE, |location| location.position.distance(mesh.points[point]));
        quadrics[point].weight() * (gap * gap + LEAST_MISSED)
    };
    (0..mesh.points.len()).into_par_iter().map(|point| if is_seen[point] { loss(point) } else { 0.0 }).collect()
}

/// For each point, its share of the error of removing its shell, where no other shell is near.
pub fn lone_losses(quadrics: &[Quadric]) -> Vec<f64> {
    quadrics.iter().map(|quadric| quadric.weight() * MISSED_DISTANCE * MISSED_DISTANCE).collect()
}
