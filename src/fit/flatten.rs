//! Makes nearly flat areas exactly flat, so that they are lit evenly and join into few polygons.

use glam::DVec3;

use super::importance::Importance;
use super::mesh::Mesh;
use super::refine::move_unfolded;
use super::simplify::Quadric;
use crate::geometry::Triangle;
use crate::model::PointId;

/// Points and planes are fitted to each other in turn, so many times.
const ROUNDS: usize = 60;
/// A point that would have to move more pixels than this stays where it is.
const LONGEST_MOVE: f64 = 0.6;
/// A triangle belongs to a plane if it is within so many radians and so many pixels of it.
const BEND: f64 = 0.06;
const STEP: f64 = 0.3;
/// A point is pulled to its old position with this share of its planes' weight, because nearly parallel planes meet far
/// away.
const HOLD_SHARE: f64 = 0.02;

/// Triangles that should lie in one plane.
struct PlanarRegion {
    triangles: Vec<usize>,
    points: Vec<PointId>,
    /// Whether it continues into its own mirror image, and so must be perpendicular to the mirror plane.
    spans_mirror: bool,
}

pub fn flatten(half: &mut Mesh, importance: &Importance) {
    let regions = regions(half, importance);
    let mut flat = half.clone();
    for _ in 0..ROUNDS {
        let mut planes = vec![Quadric::default(); flat.points.len()];
        for region in &regions {
            let mut normal: DVec3 = region.triangles.iter().map(|&number| flat.triangle(number).area_vector()).sum();
            normal.x = if region.spans_mirror { 0.0 } else { normal.x };
            let middle = region.points.iter().map(|&point| flat[point]).sum::<DVec3>() / region.points.len() as f64;
            let plane = Quadric::of_plane(normal.normalize_or_zero(), middle, 1.0);
            region.points.iter().for_each(|point| planes[point.index()] += plane);
        }
        for (index, planes) in planes.iter().enumerate() {
            let point = PointId::at(index);
            let hold = HOLD_SHARE * planes.weight();
            let held = DVec3::AXES.iter().fold(*planes, |sum, &axis| sum + Quadric::of_plane(axis, flat[point], hold));
            let goal = held.best_near(flat[point], importance.symmetry.is_in_mirror(half, point));
            if goal.distance(half[point]) <= LONGEST_MOVE {
                flat.points[index] = importance.symmetry.held(half, point, goal);
            }
        }
    }
    move_unfolded(half, flat.points);
}

/// Grows regions from the largest triangles, whose planes are the most certain.
fn regions(mesh: &Mesh, importance: &Importance) -> Vec<PlanarRegion> {
    let neighbours = mesh.neighbours();
    let mut taken = vec![false; mesh.triangles.len()];
    let mut regions = Vec::new();
    let mut seeds: Vec<usize> = (0..taken.len()).filter(|&it| !importance.is_protected(mesh.part_of(it))).collect();
    seeds.sort_by_cached_key(|&number| std::cmp::Reverse(mesh.triangle(number).area().to_bits()));
    for seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let normal = mesh.triangle(seed).normal();
        let origin = mesh.triangle(seed).0[0];
        let belongs = |triangle: Triangle| {
            triangle.normal().distance(normal) <= BEND
                && triangle.0.iter().all(|it| normal.dot(it - origin).abs() <= STEP)
        };
        let mut triangles = vec![seed];
        let mut done = 0;
        while let Some(&number) = triangles.get(done) {
            done += 1;
            for other in neighbours[number].into_iter().flatten().filter(|&other| belongs(mesh.triangle(other))) {
                triangles.extend((!std::mem::replace(&mut taken[other], true)).then_some(other));
            }
        }
        let mut points: Vec<PointId> = triangles.iter().flat_map(|&number| mesh.triangles[number]).collect();
        points.sort_unstable();
        points.dedup();
        let spans_mirror = 2.0 * normal.x.abs() <= BEND
            && points.iter().filter(|&&point| importance.symmetry.is_in_mirror(mesh, point)).count() > 1;
        if triangles.len() > 1 || spans_mirror {
            regions.push(PlanarRegion { triangles, points, spans_mirror });
        }
    }
    regions
}
