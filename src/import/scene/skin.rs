//! Cuts a soft skin into rigid parts, along the lines where one part's weight overtakes another's.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::triangles::SceneTriangle;
use super::weights::{dominant, weight_of};
use crate::geometry::polygon;
use crate::model::SubmodelId;

/// A cut this near the end of an edge goes through the vertex there, which saves a point and a sliver.
const SNAP_SHARE: f64 = 0.25;
/// A patch with less than this share of its part's surface comes from stray weights, and is given to the skin round it.
const STRAY_SHARE: f64 = 0.03;

/// A point's exact bits. Copies of one vertex have the same.
pub(super) fn key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// The point of an edge at which the dominant group of bones changes, and its barycentric weights. `dominants` has the
/// dominant group at each corner of the triangle.
pub(super) fn crossing<T: Ord>(
    triangle: &SceneTriangle,
    mut ends: [usize; 2],
    dominants: &[T; 3],
    group_of: impl Fn(usize) -> T + Copy,
) -> (DVec3, DVec3) {
    // Both triangles at the edge must get exactly the same point.
    ends.sort_by_key(|&end| &dominants[end]);
    let [lead, lag] = ends.map(|end| {
        let [first, second] = ends.map(|other| weight_of(&triangle.weights(end), &dominants[other], group_of));
        (first - second).abs()
    });
    let share = if lead + lag > 0.0 { lead / (lead + lag) } else { 0.5 };
    let share = if (SNAP_SHARE..=1.0 - SNAP_SHARE).contains(&share) { share } else { share.round() };
    let [from, to] = ends.map(|end| triangle.points[end]);
    (from * (1.0 - share) + to * share, DVec3::AXES[ends[0]].lerp(DVec3::AXES[ends[1]], share))
}

/// Gives each triangle to the part that carries it, cutting those that several parts carry. Also returns how many were
/// cut.
pub(super) fn cut(triangles: Vec<SceneTriangle>, carriers: &[SubmodelId]) -> (Vec<(SubmodelId, SceneTriangle)>, usize) {
    let carrier = |node: usize| carriers[node];
    let dominants_of = |triangle: &SceneTriangle| [0, 1, 2].map(|corner| dominant(&triangle.weights(corner), carrier));
    let mut dominants: Vec<[SubmodelId; 3]> = triangles.iter().map(dominants_of).collect();
    let is_whole = |dominants: &[SubmodelId; 3]| *dominants == [dominants[0]; 3];
    if !dominants.iter().all(is_whole) {
        absorb_strays(&triangles, &mut dominants);
    }
    let mut pieces = Vec::new();
    let count = dominants.iter().filter(|dominants| !is_whole(dominants)).count();
    for (triangle, dominants) in triangles.into_iter().zip(dominants) {
        if is_whole(&dominants) {
            pieces.push((dominants[0], triangle));
            continue;
        }
        let corner = |at: usize| (triangle.points[at % 3], DVec3::AXES[at % 3]);
        let cuts = [0, 1, 2].map(|at| crossing(&triangle, [at, (at + 1) % 3], &dominants, carrier));
        let middle =
            cuts.iter().fold((DVec3::ZERO, DVec3::ZERO), |sum, cut| (sum.0 + cut.0 / 3.0, sum.1 + cut.1 / 3.0));
        for at in 0..3 {
            let [own, next, previous] = [0, 1, 2].map(|step| dominants[(at + step) % 3]);
            let ahead = cuts[at];
            let behind = cuts[(at + 2) % 3];
            let outline = match (own == next, own == previous, next == previous) {
                (true, ..) => vec![corner(at), corner(at + 1), cuts[(at + 1) % 3], behind],
                (_, true, _) => continue,
                (.., true) => vec![corner(at), ahead, behind],
                _ => vec![corner(at), ahead, middle, behind],
            };
            let fan = polygon::fan(outline.len()).map(|corners| corners.map(|at| outline[at]));
            let real = fan.filter(|[a, b, c]| a.0 != b.0 && b.0 != c.0 && c.0 != a.0);
            pieces.extend(real.map(|corners| (own, triangle.piece(corners))));
        }
    }
    (pieces, count)
}

/// Gives each small patch of one part's skin to the largest patch beside it. It would otherwise fly off in a pose.
fn absorb_strays(triangles: &[SceneTriangle], dominants: &mut [[SubmodelId; 3]]) {
    let mut patches = UnionFind::new(3 * triangles.len());
    let mut first_use = HashMap::new();
    let corners = || (0..3 * triangles.len()).map(|corner| (corner, corner - corner % 3 + (corner + 1) % 3));
    let parts = dominants.as_flattened().to_vec();
    for (corner, next) in corners() {
        let vertex = (key(triangles[corner / 3].points[corner % 3]), parts[corner]);
        patches.union(corner, *first_use.entry(vertex).or_insert(corner));
        if parts[corner] == parts[next] {
            patches.union(corner, next);
        }
    }
    let patches = patches.into_labeling();
    let mut areas = vec![0.0; parts.len()];
    let mut part_areas = BTreeMap::new();
    for (corner, _) in corners() {
        let area = polygon::area(&triangles[corner / 3].points);
        areas[patches[corner]] += area;
        *part_areas.entry(parts[corner]).or_insert(0.0) += area;
    }
    let mut hosts: Vec<usize> = (0..parts.len()).collect();
    for [own, other] in corners().flat_map(|(a, b)| [[patches[a], patches[b]], [patches[b], patches[a]]]) {
        if areas[own] < STRAY_SHARE * part_areas[&parts[own]] && areas[other] > areas[hosts[own]] {
            hosts[own] = other;
        }
    }
    for (dominant, mut patch) in dominants.as_flattened_mut().iter_mut().zip(patches) {
        while hosts[patch] != patch {
            patch = hosts[patch];
        }
        *dominant = parts[patch];
    }
}
