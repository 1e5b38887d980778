//! Convex hulls.
//!
//! Quickhull, with one change. Whether a point is far enough out to be added is decided with a tolerance, but which
//! triangles it then sees is decided exactly, on integers, so the result is always one sealed surface.

use std::collections::BTreeSet;

use glam::{DVec3, I64Vec3};

use super::{Bounds, Plane, polygon};

/// Products of three differences of such integers fit in an `i128`.
const GRID: f64 = (1u64 << 38) as f64;

struct HullTriangle {
    corners: [usize; 3],
    /// Points further out than the slack, with their heights.
    outside: Vec<(usize, f64)>,
}

/// The outward triangles of the hull, which holds every point to within `slack`. None if the points lie in a plane.
pub fn convex_hull(points: &[DVec3], slack: f64) -> Option<Vec<[usize; 3]>> {
    let bounds: Bounds = points.iter().copied().collect();
    let whole = |point: &DVec3| ((point - bounds.centre()) / bounds.radius() * GRID).as_i64vec3();
    let exact: Vec<I64Vec3> = points.iter().map(whole).collect();
    let facet = |corners: [usize; 3], unplaced: &mut Vec<usize>| {
        let plane = Plane::through(points[corners[0]], points[corners[1]], points[corners[2]]);
        let height = |point: usize| plane.map_or(0.0, |plane| plane.distance(points[point]));
        let taken = unplaced.extract_if(.., |point| height(*point) > slack && sees(&exact, *point, corners));
        HullTriangle { corners, outside: taken.map(|point| (point, height(point))).collect() }
    };
    let [a, b, c, d] = tetrahedron(points, slack)?;
    let mut unplaced: Vec<usize> = (0..points.len()).collect();
    let mut facets = Vec::from([[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(|sides| facet(sides, &mut unplaced)));
    let furthest = |facet: &HullTriangle| facet.outside.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|pair| pair.0);
    while let Some(apex) = facets.iter().find_map(furthest) {
        let seen: Vec<HullTriangle> = facets.extract_if(.., |facet| sees(&exact, apex, facet.corners)).collect();
        let edges: BTreeSet<(usize, usize)> = seen.iter().flat_map(|facet| polygon::edges(&facet.corners)).collect();
        let mut unplaced = seen.iter().flat_map(|facet| &facet.outside).map(|pair| pair.0).collect();
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        facets.extend(horizon.map(|&(from, to)| facet([from, to, apex], &mut unplaced)));
    }
    Some(facets.into_iter().map(|facet| facet.corners).collect())
}

fn sees(points: &[I64Vec3], point: usize, [a, b, c]: [usize; 3]) -> bool {
    let [u, v, w] = [b, c, point].map(|other| (points[other] - points[a]).to_array().map(i128::from));
    (0..3).map(|i| w[i] * (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3])).sum::<i128>() > 0
}

/// Four points far apart, the last behind the triangle of the others.
fn tetrahedron(points: &[DVec3], slack: f64) -> Option<[usize; 4]> {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        let best = (0..points.len()).max_by(|&a, &b| measure(points[a]).total_cmp(&measure(points[b])))?;
        (measure(points[best]) > slack).then_some(best)
    };
    let a = furthest(&|point| point.distance(points[0]))?;
    let b = furthest(&|point| point.distance(points[a]))?;
    let c = furthest(&|point| (point - points[a]).reject_from(points[b] - points[a]).length())?;
    let base = Plane::through(points[a], points[b], points[c])?;
    let d = furthest(&|point| base.distance(point).abs())?;
    Some(if base.distance(points[d]) < 0.0 { [a, b, c, d] } else { [b, a, c, d] })
}
