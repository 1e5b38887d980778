//! A bounding volume hierarchy: finds the few of many things that a ray, a point or a box comes near.

use glam::DVec3;

use super::{Bounds, Ray};

const LEAF_ITEMS: usize = 4;

/// A tree of boxes, split at the median. It knows its items only by their numbers.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The root is node 1, and the halves of node `n` are `2n` and `2n + 1`.
    nodes: Vec<Bounds>,
    items: Vec<usize>,
}

/// A node, and the range of items below it.
type Subtree = (usize, std::ops::Range<usize>);

fn halves((node, items): &Subtree) -> Option<[Subtree; 2]> {
    let middle = items.start + items.len() / 2;
    (items.len() > LEAF_ITEMS).then(|| [(2 * node, items.start..middle), (2 * node + 1, middle..items.end)])
}

impl FromIterator<(usize, Bounds)> for Bvh {
    fn from_iter<I: IntoIterator<Item = (usize, Bounds)>>(items: I) -> Self {
        let mut items: Vec<(usize, Bounds)> = items.into_iter().collect();
        let mut nodes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF_ITEMS).next_power_of_two()];
        let mut pending = vec![(1, 0..items.len())];
        while let Some(subtree) = pending.pop() {
            let own = &mut items[subtree.1.clone()];
            nodes[subtree.0] = own.iter().fold(Bounds::EMPTY, |bounds, item| bounds.union(item.1));
            if let Some(halves) = halves(&subtree) {
                let axis = own.iter().map(|item| item.1.centre()).collect::<Bounds>().size().max_position();
                own.select_nth_unstable_by(own.len() / 2, |a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
                pending.extend(halves);
            }
        }
        Self { nodes, items: items.into_iter().map(|item| item.0).collect() }
    }
}

impl Bvh {
    /// Branch and bound: finds the item with the least `measure` below `limit`, and that measure. `least_in` must give
    /// a lower bound for the items in a box.
    pub fn least(
        &self,
        mut limit: f64,
        least_in: impl Fn(&Bounds) -> f64,
        mut measure: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let mut best = None;
        let mut pending: smallvec::SmallVec<[(f64, Subtree); 32]> = smallvec::SmallVec::new();
        pending.extend((!self.items.is_empty()).then(|| (least_in(&self.nodes[1]), (1, 0..self.items.len()))));
        while let Some((least, subtree)) = pending.pop() {
            if least >= limit {
                continue;
            }
            if let Some(halves) = halves(&subtree) {
                let [a, b] = halves.map(|half| (least_in(&self.nodes[half.0]), half));
                let (near, far) = if a.0 <= b.0 { (a, b) } else { (b, a) };
                pending.push(far);
                pending.push(near);
                continue;
            }
            for &item in &self.items[subtree.1] {
                if let Some(found) = measure(item).filter(|&found| found < limit) {
                    limit = found;
                    best = Some((item, found));
                }
            }
        }
        best
    }

    /// The first item along a ray within `reach`, where `hit` says how far along it an item lies.
    pub(crate) fn first_hit(
        &self,
        ray: &Ray,
        reach: f64,
        hit: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let inverse_direction = ray.direction.recip();
        self.least(reach, |bounds| entry(bounds, ray.origin, inverse_direction), hit)
    }

    /// Calls `visit` with every item whose box, grown by its `margin`, the ray hits. Some other items may be visited
    /// too.
    pub fn along(&self, ray: &Ray, margin: impl Fn(&Bounds) -> f64, visit: impl FnMut(usize)) {
        let inverse_direction = ray.direction.recip();
        let is_met = |bounds: &Bounds| entry(&bounds.grown(margin(bounds)), ray.origin, inverse_direction).is_finite();
        self.visit(is_met, visit);
    }

    /// The item nearest to `point` within `reach`, where `squared_distance` says how far an item is.
    pub fn nearest(
        &self,
        point: DVec3,
        reach: f64,
        squared_distance: impl FnMut(usize) -> Option<f64>,
    ) -> Option<usize> {
        let outside = |bounds: &Bounds| (bounds.min - point).max(point - bounds.max).max(DVec3::ZERO).length_squared();
        self.least(reach * reach, outside, squared_distance).map(|found| found.0)
    }

    /// Calls `visit` with every item whose enclosing boxes all pass the test. Other items in the same leaves are
    /// visited too.
    pub(crate) fn visit(&self, passes: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        let least_in = |bounds: &Bounds| if passes(bounds) { 0.0 } else { f64::INFINITY };
        self.least(f64::INFINITY, least_in, |item| {
            visit(item);
            None
        });
    }
}

/// How far along a ray it enters a box, or infinity if it misses.
#[inline]
fn entry(bounds: &Bounds, origin: DVec3, inverse_direction: DVec3) -> f64 {
    let mut enters = 0.0;
    let mut leaves = f64::INFINITY;
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|side| (side[axis] - origin[axis]) * inverse_direction[axis]);
        let (near, far) = if inverse_direction[axis] < 0.0 { (high, low) } else { (low, high) };
        // A ray that runs in a side of the box gives NaN, which these comparisons pass over.
        enters = if near > enters { near } else { enters };
        leaves = if far < leaves { far } else { leaves };
    }
    if enters <= leaves * (1.0 + super::tolerance::RAY_SLACK) { enters } else { f64::INFINITY }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::ray_bundle::random_direction;

    #[test]
    fn it_finds_what_a_search_of_everything_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 5, 9, 300] {
            let points: Vec<DVec3> = (0..count).map(|_| random_direction(&mut random) * random.f64()).collect();
            let bvh: Bvh = points.iter().map(|&point| Bounds::from_iter([point])).enumerate().collect();
            for _ in 0..50 {
                let from = random_direction(&mut random);
                let nearest = (0..count).min_by(|&a, &b| points[a].distance(from).total_cmp(&points[b].distance(from)));
                assert_eq!(bvh.nearest(from, 9.0, |item| Some(points[item].distance_squared(from))), nearest);
            }
        }
    }
}
