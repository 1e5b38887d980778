//! Says quickly whether a ray hits any of many polygons: a tree of boxes, split at the median.

use glam::DVec3;

use crate::geometry::{Bounds, Ray};

const LEAF_POLYGONS: usize = 4;

pub(super) struct Occluders {
    bounds: Bounds,
    contents: Contents,
}

enum Contents {
    Polygons(Vec<Vec<DVec3>>),
    Halves(Box<[Occluders; 2]>),
}

impl Occluders {
    /// Of convex outlines.
    pub fn new(outlines: impl Iterator<Item = Vec<DVec3>>) -> Self {
        Self::of_boxed(&mut outlines.map(|outline| (outline.iter().copied().collect(), outline)).collect::<Vec<_>>())
    }

    fn of_boxed(items: &mut [(Bounds, Vec<DVec3>)]) -> Self {
        let bounds = items.iter().fold(Bounds::EMPTY, |bounds, item| bounds.union(item.0));
        if items.len() <= LEAF_POLYGONS {
            let polygons = items.iter_mut().map(|item| std::mem::take(&mut item.1)).collect();
            return Self { bounds, contents: Contents::Polygons(polygons) };
        }
        let (axis, middle) = (bounds.size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
        let (low, high) = items.split_at_mut(middle);
        Self { bounds, contents: Contents::Halves(Box::new([Self::of_boxed(low), Self::of_boxed(high)])) }
    }

    fn is_in_way(&self, ray: &Ray) -> bool {
        let [near, far] = [self.bounds.min, self.bounds.max].map(|corner| (corner - ray.origin) / ray.direction);
        near.min(far).max_element().max(0.0) <= near.max(far).min_element()
    }

    /// Whether the ray hits a polygon, from either side.
    pub fn block(&self, ray: &Ray) -> bool {
        self.is_in_way(ray)
            && match &self.contents {
                Contents::Polygons(polygons) => polygons.iter().any(|outline| ray.hit_polygon(outline).is_some()),
                Contents::Halves(halves) => halves.iter().any(|half| half.block(ray)),
            }
    }

    /// How far ahead the ray first hits a polygon, from either side.
    pub fn distance(&self, ray: &Ray) -> Option<f64> {
        match Some(&self.contents).filter(|_| self.is_in_way(ray))? {
            Contents::Polygons(polygons) => polygons.iter().filter_map(|it| ray.hit_polygon(it)).reduce(f64::min),
            Contents::Halves(halves) => halves.iter().filter_map(|half| half.distance(ray)).reduce(f64::min),
        }
    }
}
