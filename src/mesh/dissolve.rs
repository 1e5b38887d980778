//! Rebuilds each flat, evenly textured region from its outline, without the points that nothing needs.
//!
//! A point is needed where the outline of some region turns. Elsewhere it lies inside a region, or every outline
//! runs straight through it.

use std::collections::HashSet;

use glam::DVec3;

use super::rules::{JoinRules, is_legal};
use super::{UvMap, outlines};
use crate::geometry::polygon::{self, EdgeEnds, distance_to_edge};
use crate::geometry::tolerance::{Tolerance, UV_LINEAR};
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId, limits};

/// Triangulating a longer outline can take quadratic time.
const MAX_OUTLINE: usize = 4096;

struct Region {
    /// In rising order.
    polygons: Vec<PolygonId>,
    /// The region's rims. None if its outline touches itself.
    loops: Option<Vec<Vec<Corner>>>,
}

/// Rebuilds the regions, and returns whether any point is no longer needed. If so, the chunk may have T-junctions, and
/// must be stitched.
pub(super) fn dissolve(chunk: &mut Chunk, rules: &JoinRules) -> bool {
    let regions = regions(chunk, rules);
    let needed = needed_points(chunk, &regions, rules.tolerance.weld);
    let rebuilt = |region: &Region| {
        let originals = || region.polygons.iter().map(|&id| chunk[id].clone()).collect::<Vec<_>>();
        rebuild(chunk, region, &needed, rules.tolerance).unwrap_or_else(originals)
    };
    chunk.polygons = regions.iter().flat_map(rebuilt).collect();
    needed.contains(&false)
}

/// Grows regions from the largest polygons, whose planes are the most certain.
fn regions(chunk: &Chunk, rules: &JoinRules) -> Vec<Region> {
    let mut neighbours = vec![Vec::new(); chunk.polygons.len()];
    for ([a, b], _) in rules.seamless_pairs(chunk) {
        neighbours[a.index()].push(b);
        neighbours[b.index()].push(a);
    }
    let normals: Vec<DVec3> = chunk.polygons.iter().map(|face| polygon::area_vector(&chunk.outline(face))).collect();
    let mut seeds: Vec<PolygonId> = (0..normals.len()).map(PolygonId::at).collect();
    seeds.sort_by_cached_key(|id| std::cmp::Reverse(normals[id.index()].length().to_bits()));
    let mut taken = vec![false; normals.len()];
    let mut regions = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut taken[seed.index()], true) {
            continue;
        }
        let plane = polygon::plane(&chunk.outline(&chunk[seed]));
        let map = rules.texture(chunk[seed].material).map(|_| UvMap::fit(&chunk.points, &chunk[seed].corners));
        let belongs = |id: PolygonId| {
            plane.is_some_and(|plane| {
                plane.normal.dot(normals[id.index()]) > 0.0
                    && chunk[id].points().all(|point| plane.distance(chunk[point]).abs() <= rules.tolerance.weld)
            }) && map.is_none_or(|map| map.is_some_and(|map| map.fits(&chunk.points, &chunk[id].corners, UV_LINEAR)))
        };
        let mut polygons = vec![seed];
        let mut next = 0;
        while let Some(&id) = polygons.get(next) {
            for &other in &neighbours[id.index()] {
                if !taken[other.index()] && belongs(other) {
                    taken[other.index()] = true;
                    polygons.push(other);
                }
            }
            next += 1;
        }
        polygons.sort_unstable();
        regions.push(Region { loops: outlines(chunk, &polygons), polygons });
    }
    regions.sort_by_key(|region| region.polygons[0]);
    regions
}

fn needed_points(chunk: &Chunk, regions: &[Region], slack: f64) -> Vec<bool> {
    let mut needed = vec![false; chunk.points.len()];
    let stray = |from: PointId, point: PointId, to: PointId| distance_to_edge(chunk[from], chunk[to], chunk[point]);
    for region in regions.iter().filter(|region| region.loops.is_none()) {
        region.polygons.iter().flat_map(|&id| chunk[id].points()).for_each(|point| needed[point.index()] = true);
    }
    let loops = || regions.iter().flat_map(|region| region.loops.iter().flatten());
    for corners in loops() {
        for (index, corner) in corners.iter().enumerate() {
            let [before, after] = [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()].point);
            needed[corner.point.index()] |= stray(before, corner.point, after) > slack;
        }
    }
    // Many slight turns add up to a curve: keep the furthest point of each run until the rest lie on a line.
    for corners in loops().filter(|corners| !corners.is_empty()) {
        let point = |index: usize| corners[index % corners.len()].point;
        let mut kept: Vec<usize> = (0..corners.len()).filter(|&index| needed[point(index).index()]).collect();
        if kept.is_empty() {
            needed[point(0).index()] = true;
            kept.push(0);
        }
        kept.push(kept[0] + corners.len());
        let mut runs: Vec<(usize, usize)> = kept.windows(2).map(|pair| (pair[0], pair[1])).collect();
        while let Some((from, to)) = runs.pop() {
            let strays = (from + 1..to).map(|index| (index, stray(point(from), point(index), point(to))));
            if let Some((furthest, _)) = strays.filter(|found| found.1 > slack).max_by(|a, b| a.1.total_cmp(&b.1)) {
                needed[point(furthest).index()] = true;
                runs.extend([(from, furthest), (furthest, to)]);
            }
        }
    }
    needed
}

/// The region's new polygons, or None if it should be left as it is.
fn rebuild(chunk: &Chunk, region: &Region, needed: &[bool], tolerance: &Tolerance) -> Option<Vec<Polygon>> {
    let is_needed = |point: PointId| needed[point.index()];
    let faces = || region.polygons.iter().map(|&id| &chunk[id]);
    let trimmed = |corners: &Vec<Corner>| corners.iter().copied().filter(|c| is_needed(c.point)).collect::<Vec<_>>();
    let loops: Vec<Vec<Corner>> = region.loops.as_ref()?.iter().map(trimmed).filter(|kept| kept.len() >= 3).collect();
    let convex = if let [only] = &loops[..] { convex_fan(&chunk.points, only, tolerance) } else { None };
    let pieces = match convex {
        Some(pieces) => pieces,
        None if faces().flat_map(Polygon::points).all(is_needed) => return None,
        None => {
            let area_vector = faces().map(|face| polygon::area_vector(&chunk.outline(face))).sum();
            triangulate(&chunk.points, loops, area_vector, tolerance)?
        }
    };
    let like = &chunk[region.polygons[0]];
    Some(pieces.into_iter().map(|corners| Polygon { corners, ..*like }).collect())
}

/// A convex outline in the fewest pieces that the limit on corners allows.
fn convex_fan(points: &[DVec3], corners: &[Corner], tolerance: &Tolerance) -> Option<Vec<Vec<Corner>>> {
    let positions = |corners: &[Corner]| corners.iter().map(|c| points[c.point.index()]).collect::<Vec<_>>();
    let triangles = corners.len() - 2;
    let whole = positions(corners);
    let count = triangles.div_ceil(limits::CORNERS - 2);
    if count > 1 && (corners.len() > MAX_OUTLINE || polygon::overhang(&whole) > tolerance.weld) {
        return None;
    }
    let piece = |index: usize| {
        let piece =
            [&corners[..1], &corners[1 + index * triangles / count..2 + (index + 1) * triangles / count]].concat();
        (is_legal(points, &piece, tolerance) && polygon::width(&positions(&piece)) > tolerance.weld).then_some(piece)
    };
    (0..count).map(piece).collect()
}

/// Triangles that cover an outline with holes, or None if they do not add up to it.
fn triangulate(
    points: &[DVec3],
    mut loops: Vec<Vec<Corner>>,
    area_vector: DVec3,
    tolerance: &Tolerance,
) -> Option<Vec<Vec<Corner>>> {
    let normal = area_vector.try_normalize()?;
    let positions = |corners: &[Corner]| corners.iter().map(|c| points[c.point.index()]).collect::<Vec<_>>();
    let signed_area = |corners: &[Corner]| polygon::area_vector(&positions(corners)).dot(normal);
    loops.sort_by_cached_key(|corners| signed_area(corners) < 0.0);
    let corners = loops.concat();
    (corners.len() <= MAX_OUTLINE).then_some(())?;
    let ends = loops.iter().scan(0, |end, corners| {
        *end += corners.len();
        Some(*end)
    });
    let holes: Vec<usize> = ends.take(loops.len().checked_sub(1)?).collect();
    let (across, up) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(positions(&corners).iter().map(|p| [p.dot(across), p.dot(up)]), &holes, &mut indices);
    let wound = |triangle: &[usize; 3]| {
        let mut triangle = triangle.map(|index| corners[index]).to_vec();
        if signed_area(&triangle) < 0.0 {
            triangle.reverse();
        }
        (polygon::width(&positions(&triangle)) > tolerance.weld).then_some(triangle)
    };
    let triangles: Vec<Vec<Corner>> = indices.as_chunks().0.iter().filter_map(wound).collect();
    let missing = triangles.iter().map(|triangle| signed_area(triangle)).sum::<f64>() - area_vector.length();
    (missing.abs() <= tolerance.flat * area_vector.length().sqrt())
        .then(|| without_cracks(points, &triangles, &loops, tolerance.weld))
}

/// Where corners of the outline are collinear, a triangle's edge may pass over some of them. They are added to that
/// triangle, so that no T-junction is left.
fn without_cracks(points: &[DVec3], triangles: &[Vec<Corner>], loops: &[Vec<Corner>], slack: f64) -> Vec<Vec<Corner>> {
    let ends = |(from, to): (Corner, Corner)| (from.point, to.point);
    let from_beyond = triangles.iter().flat_map(|corners| polygon::edges(corners)).map(|(from, to)| ends((to, from)));
    let whole: HashSet<_> =
        loops.iter().flat_map(|corners| polygon::edges(corners)).map(ends).chain(from_beyond).collect();
    let with_passed = |(from, to): (Corner, Corner)| {
        let mut row = vec![from];
        if !whole.contains(&ends((from, to))) {
            let at = |corner: &Corner| points[corner.point.index()];
            let others = loops.iter().flatten().filter(|corner| ![from.point, to.point].contains(&corner.point));
            let candidates = others.map(|corner| (at(corner), *corner));
            let passed = polygon::points_on_edge(at(&from), at(&to), candidates, slack, EdgeEnds::Included);
            row.extend(passed.into_iter().map(|(_, corner)| corner));
        }
        row
    };
    triangles.iter().map(|corners| polygon::edges(corners).flat_map(with_passed).collect()).collect()
}
