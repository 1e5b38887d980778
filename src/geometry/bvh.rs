//! A bounding volume hierarchy: finds the few of many things that a ray, a point or a box comes near.
//!
//! Each node has four children, whose boxes are tested at once in `f32`. The boxes only rule items out, and the caller
//! measures the rest in `f64`, so the results are exact.

use glam::{DVec3, Vec3, Vec3A, Vec4};

use super::{Bounds, Ray};

const CHILDREN: usize = 4;
/// Each box is grown by this share of the whole tree's radius, which is far more than `f32` loses.
const MARGIN: f32 = 1e-5;
/// Distances in `f32` are trusted to this share.
const DISTANCE_SLACK: f32 = 1e-5;
/// A child with this bit is an item, and one without it is a node.
const ITEM_BIT: u32 = 1 << 31;
/// The most children that can be waiting during a search: three for each level of the deepest tree, and one more.
const MOST_PENDING: usize = 3 * 16 + 1;

/// A tree of boxes, split at the median. It knows its items only by their numbers.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The root is the last. Their boxes are relative to `centre`, in units of `radius`.
    nodes: Vec<Node>,
    centre: DVec3,
    radius: f64,
}

/// The boxes of four children, with one child in each lane. A lane that is not used has an empty box.
#[derive(Clone, Debug)]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; CHILDREN],
}

#[derive(Clone, Copy)]
struct Child {
    min: Vec3,
    max: Vec3,
    number: u32,
}

impl FromIterator<(usize, Bounds)> for Bvh {
    fn from_iter<I: IntoIterator<Item = (usize, Bounds)>>(items: I) -> Self {
        let items: Vec<(usize, Bounds)> = items.into_iter().collect();
        let whole = items.iter().fold(Bounds::EMPTY, |whole, item| whole.union(item.1));
        let radius = Some(whole.radius()).filter(|radius| radius.is_normal()).unwrap_or(1.0);
        let mut bvh = Self { nodes: Vec::with_capacity(items.len() / 2), centre: whole.centre(), radius };
        let child = |(item, bounds): (usize, Bounds)| Child {
            min: bvh.local(bounds.min) - MARGIN,
            max: bvh.local(bounds.max) + MARGIN,
            number: item as u32 | ITEM_BIT,
        };
        let mut children: Vec<Child> = items.into_iter().map(child).collect();
        if !children.is_empty() {
            bvh.add_node(&mut children);
        }
        bvh
    }
}

/// Parts items along the axis in which their middles spread most, so that the first slice has `count` of them.
fn split(items: &mut [Child], count: usize) -> [&mut [Child]; 2] {
    if 0 < count && count < items.len() {
        let middles = items.iter().map(|item| Vec3A::from(item.min + item.max));
        let (low, high) = middles.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let axis = (high - low).max_position();
        items.select_nth_unstable_by(count, |a, b| (a.min[axis] + a.max[axis]).total_cmp(&(b.min[axis] + b.max[axis])));
    }
    items.split_at_mut(count).into()
}

impl Bvh {
    #[inline]
    fn local(&self, point: DVec3) -> Vec3 {
        ((point - self.centre) / self.radius).as_vec3()
    }

    /// Adds the node over some items, after the nodes below it, and returns it as a child.
    fn add_node(&mut self, items: &mut [Child]) -> Child {
        // Fewer and fuller children make fewer nodes.
        let mut room_in_child = 1;
        while room_in_child * CHILDREN < items.len() {
            room_in_child *= CHILDREN;
        }
        let groups = items.len().div_ceil(room_in_child);
        let mut children = [Child { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, number: 0 }; CHILDREN];
        if room_in_child == 1 {
            children[..groups].copy_from_slice(items);
        } else {
            let halves = split(items, items.len() * (groups / 2) / groups);
            let quarters = halves.into_iter().zip([groups / 2, groups - groups / 2]);
            let quarters = quarters.flat_map(|(half, groups)| split(half, half.len() / groups));
            for (child, quarter) in children.iter_mut().zip(quarters.filter(|quarter| !quarter.is_empty())) {
                *child = if let [only] = quarter { *only } else { self.add_node(quarter) };
            }
        }
        let min = [0, 1, 2].map(|axis| Vec4::from(children.map(|child| child.min[axis])));
        let max = [0, 1, 2].map(|axis| Vec4::from(children.map(|child| child.max[axis])));
        self.nodes.push(Node { min, max, children: children.map(|child| child.number) });
        let number = self.nodes.len() as u32 - 1;
        Child { min: min.map(Vec4::min_element).into(), max: max.map(Vec4::max_element).into(), number }
    }

    /// Branch and bound: finds the item with the least `measure` below `limit`, and that measure. `least_in` gives a
    /// lower bound for the items of each child, in units of `unit`, or infinity to rule them out.
    #[inline]
    fn least(
        &self,
        mut limit: f64,
        unit: f64,
        least_in: impl Fn(&Node) -> Vec4,
        mut measure: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let in_units = |limit: f64| (limit / unit) as f32 * (1.0 + DISTANCE_SLACK);
        let mut bound = in_units(limit);
        let mut best = None;
        let mut pending = [(0.0_f32, self.nodes.len().checked_sub(1)? as u32); MOST_PENDING];
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let (least, number) = pending[waiting];
            if least >= bound {
                continue;
            }
            if number & ITEM_BIT != 0 {
                let item = (number & !ITEM_BIT) as usize;
                if let Some(found) = measure(item).filter(|&found| found < limit) {
                    limit = found;
                    bound = in_units(limit);
                    best = Some((item, found));
                }
                continue;
            }
            let node = &self.nodes[number as usize];
            let bounds = least_in(node);
            let mut lanes = (bounds.cmplt(Vec4::splat(bound)) & node.min[0].cmple(node.max[0])).bitmask();
            let bounds = bounds.to_array();
            let first = waiting;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % CHILDREN;
                lanes &= lanes - 1;
                pending[waiting] = (bounds[lane], node.children[lane]);
                // The nearest child is kept on top, so that it is searched first.
                if waiting > first && pending[waiting].0 > pending[waiting - 1].0 {
                    pending.swap(waiting, waiting - 1);
                }
                waiting += 1;
            }
        }
        best
    }

    /// The first item along a ray within `reach`, where `hit` says how far along it an item lies.
    #[inline]
    pub(crate) fn first_hit(
        &self,
        ray: &Ray,
        reach: f64,
        hit: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let origin = self.local(ray.origin).to_array().map(Vec4::splat);
        // A finite inverse keeps NaN out, which the processors of different systems would compare differently.
        let inverse = ray.direction.as_vec3().recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let inverse = inverse.to_array().map(Vec4::splat);
        let entry = |node: &Node| {
            let mut enters = Vec4::ZERO;
            let mut leaves = Vec4::INFINITY;
            for axis in 0..3 {
                let low = (node.min[axis] - origin[axis]) * inverse[axis];
                let high = (node.max[axis] - origin[axis]) * inverse[axis];
                enters = enters.max(low.min(high));
                leaves = leaves.min(low.max(high));
            }
            Vec4::select(enters.cmple(leaves * (1.0 + DISTANCE_SLACK)), enters, Vec4::INFINITY)
        };
        self.least(reach, self.radius, entry, hit)
    }

    /// Calls `visit` with every item whose box, grown by its `margin`, the ray hits.
    pub fn along(&self, ray: &Ray, margin: impl Fn(&Bounds) -> f64, visit: impl FnMut(usize)) {
        let inverse_direction = ray.direction.recip();
        let passes = |node: &Node| {
            let is_met = |lane: usize| {
                let [min, max] = [node.min, node.max].map(|sides| Vec3::from(sides.map(|side| side[lane])).as_dvec3());
                let bounds = Bounds { min: min * self.radius + self.centre, max: max * self.radius + self.centre };
                is_hit(&bounds.grown(margin(&bounds)), ray.origin, inverse_direction)
            };
            Vec4::from([0, 1, 2, 3].map(|lane| if is_met(lane) { 0.0 } else { f32::INFINITY }))
        };
        self.visit_all(passes, visit);
    }

    /// The item nearest to `point` within `reach`, where `squared_distance` says how far an item is.
    #[inline]
    pub fn nearest(
        &self,
        point: DVec3,
        reach: f64,
        squared_distance: impl FnMut(usize) -> Option<f64>,
    ) -> Option<usize> {
        let point = self.local(point).to_array().map(Vec4::splat);
        let squared_gap = |node: &Node| {
            let gap = |axis: usize| (node.min[axis] - point[axis]).max(point[axis] - node.max[axis]).max(Vec4::ZERO);
            let [x, y, z] = [gap(0), gap(1), gap(2)];
            // A point that is too far away for `f32` rules nothing out.
            (x * x + y * y + z * z).min(Vec4::MAX)
        };
        self.least(reach * reach, self.radius * self.radius, squared_gap, squared_distance).map(|found| found.0)
    }

    /// Calls `visit` with every item whose box meets `bounds`, and perhaps with some whose boxes nearly do.
    pub(crate) fn meeting(&self, bounds: &Bounds, visit: impl FnMut(usize)) {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.local(corner).to_array().map(Vec4::splat));
        let passes = |node: &Node| {
            let meets = |axis: usize| node.min[axis].cmple(max[axis]) & node.max[axis].cmpge(min[axis]);
            Vec4::select(meets(0) & meets(1) & meets(2), Vec4::ZERO, Vec4::INFINITY)
        };
        self.visit_all(passes, visit);
    }

    fn visit_all(&self, passes: impl Fn(&Node) -> Vec4, mut visit: impl FnMut(usize)) {
        self.least(f64::INFINITY, 1.0, passes, |item| {
            visit(item);
            None
        });
    }
}

fn is_hit(bounds: &Bounds, origin: DVec3, inverse_direction: DVec3) -> bool {
    let mut enters = 0.0;
    let mut leaves = f64::INFINITY;
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|side| (side[axis] - origin[axis]) * inverse_direction[axis]);
        let (near, far) = if inverse_direction[axis] < 0.0 { (high, low) } else { (low, high) };
        // A ray that runs in a side of the box gives NaN, which these comparisons pass over.
        enters = if near > enters { near } else { enters };
        leaves = if far < leaves { far } else { leaves };
    }
    enters <= leaves * (1.0 + super::tolerance::RAY_SLACK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Triangle;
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

    #[test]
    fn a_ray_finds_what_a_test_of_everything_finds_at_any_scale() {
        let mut random = fastrand::Rng::with_seed(2);
        for (size, offset) in [(1.0, 0.0), (1e-9, 0.0), (1.0, 1e7), (1e30, 0.0)] {
            let mut place = |reach: f64| random_direction(&mut random) * random.f64() * size * reach + offset;
            let triangles: Vec<Triangle> = (0..200).map(|_| Triangle([place(1.0), place(1.0), place(1.0)])).collect();
            let bvh: Bvh = triangles.iter().map(Triangle::bounds).enumerate().collect();
            for number in 0..90 {
                let origin = place(3.0);
                let aimed = (place(1.0) - origin).normalize();
                let ray = Ray { origin, direction: *DVec3::AXES.get(number % 6).unwrap_or(&aimed) };
                let hit = |item: usize| triangles[item].hit(&ray).map(|hit| hit.0);
                let first = (0..triangles.len()).filter_map(hit).min_by(f64::total_cmp);
                assert_eq!(bvh.first_hit(&ray, f64::INFINITY, hit).map(|hit| hit.1), first);
            }
        }
    }
}
