//! Groups triangles into charts: patches that lie flat enough to be painted as one piece of a bitmap.

use glam::{DVec2, DVec3, dvec2};

use super::sampling::extent;
use crate::geometry::{Triangle, polygon};

/// Unwrapped triangles may overlap by this distance, which allows for rounding.
const SLACK: f64 = 1e-3;
/// A triangle may lean from its chart's plane by the angle with this cosine. Any more would stretch its texels.
const LEAST_ALIGNMENT: f64 = 0.55;
/// A chart grows to this length, so that it fits on a page with texels to spare.
const LONGEST: f64 = 40.0;

/// A triangle's number, and its corners on a chart.
pub type ChartTriangle = (usize, [DVec2; 3]);

/// Joins neighbouring triangles of the same `class` into charts, and leaves out those that have no class. `neighbours`
/// gives the triangle across each edge. Lengths are in pixels of the screen, on which the whole robot is about 200
/// across.
pub fn unwrap<C: PartialEq>(
    triangles: &[Triangle],
    neighbours: &[[Option<usize>; 3]],
    class: impl Fn(usize) -> Option<C>,
) -> Vec<Vec<ChartTriangle>> {
    let mut taken = vec![false; triangles.len()];
    let mut charts = Vec::new();
    let mut seeds: Vec<usize> = (0..taken.len()).filter(|&number| class(number).is_some()).collect();
    seeds.sort_by_cached_key(|&number| std::cmp::Reverse(triangles[number].area().to_bits()));
    for seed in seeds {
        if taken[seed] {
            continue;
        }
        let axis = triangles[seed].normal();
        let (across, up) = axis.try_normalize().unwrap_or(DVec3::Z).any_orthonormal_pair();
        let flat = |number: usize| triangles[number].0.map(|corner| dvec2(corner.dot(across), corner.dot(up)));
        let alignment = |number: usize| triangles[number].normal().dot(axis);
        let mut chart: Vec<ChartTriangle> = Vec::new();
        let mut border = vec![seed];
        let mut length = LONGEST.max(triangles[seed].length());
        while let Some(best) = (0..border.len()).max_by(|&a, &b| alignment(border[a]).total_cmp(&alignment(border[b])))
        {
            let number = border.swap_remove(best);
            let corners = flat(number);
            let reach =
                |other: &ChartTriangle| corners.iter().flat_map(|a| other.1.map(|b| a.distance(b))).fold(0.0, f64::max);
            if !taken[number] && chart.iter().all(|other| reach(other) <= length && !overlap(&corners, &other.1)) {
                taken[number] = true;
                length = length.max(triangles[number].length());
                chart.push((number, corners));
                let belongs = |&other: &usize| class(other) == class(seed) && alignment(other) >= LEAST_ALIGNMENT;
                border.extend(neighbours[number].into_iter().flatten().filter(belongs));
            }
        }
        charts.push(squared_up(chart));
    }
    charts
}

fn overlap(a: &[DVec2; 3], b: &[DVec2; 3]) -> bool {
    let parts = |one: &[DVec2; 3], other: &[DVec2; 3]| {
        polygon::edges(one)
            .any(|(from, to)| other.iter().all(|&it| (to - from).perp_dot(it - from) <= SLACK * from.distance(to)))
    };
    !parts(a, b) && !parts(b, a)
}

/// Turns a chart to lie along the edge that gives it the smallest box. Stripes tend to run that way too.
fn squared_up(chart: Vec<ChartTriangle>) -> Vec<ChartTriangle> {
    let room = |turn: &DVec2| {
        let (min, max) = extent(chart.iter().flat_map(|flat| flat.1).map(|corner| turn.rotate(corner)));
        (max - min + 1.0).element_product().to_bits()
    };
    let edges = chart.iter().flat_map(|flat| polygon::edges(&flat.1));
    let turns = edges.filter_map(|(from, to)| (to - from).try_normalize()).map(|way| dvec2(way.x, -way.y));
    let turn = turns.min_by_key(room).unwrap_or(DVec2::X);
    chart.iter().map(|(number, corners)| (*number, corners.map(|corner| turn.rotate(corner)))).collect()
}
