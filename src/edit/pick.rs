//! Finds what is under the pointer, in time that does not grow with the robot.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec2, DVec3};

use super::pick_index::{Element, Index};
use super::{ChunkRef, Item, Level, State};
use crate::geometry::tolerance::RAY_SLACK;
use crate::geometry::{Bounds, Ray, View, polygon};
use crate::model::{Chunk, PointId, PolygonId, SubmodelId};

/// How near the pointer must come to a point or an edge, in screen points.
pub(super) const REACH: f64 = 10.0;
/// The most points or edges that are tested for being hidden, nearest to the pointer first.
const CANDIDATES: usize = 16;

/// Where a ray meets the robot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The chunk that was hit.
    pub at: ChunkRef,
    /// The polygon that was hit.
    pub polygon: PolygonId,
    /// The distance along the ray.
    pub distance: f64,
}

#[derive(Clone, Debug)]
struct IndexedSubmodel {
    chunks: Vec<Arc<Chunk>>,
    motion: DAffine3,
    index: Arc<OnceLock<Index>>,
}

/// Picks from one [`State`]. A submodel is indexed when it is first picked from, and again only after it changes.
#[derive(Clone, Debug)]
pub struct Picker {
    state: State,
    parts: Vec<IndexedSubmodel>,
    /// Whether the robot is so dense that its submodels are indexed on other threads.
    is_dense: bool,
    picks_guns: bool,
    pub(super) x_ray: bool,
    last: RefCell<Option<(View, DVec2, Option<Item>)>>,
}

impl Picker {
    /// A picker for the robot as built.
    pub fn new(state: &State) -> Self {
        let mut picker = Self {
            state: state.clone(),
            parts: Vec::new(),
            is_dense: false,
            picks_guns: false,
            x_ray: false,
            last: RefCell::default(),
        };
        picker.follow(state, &[]);
        picker
    }

    /// Takes a new state, with each submodel moved by its motion.
    pub(crate) fn follow(&mut self, state: &State, motions: &[DAffine3]) {
        let mut old = std::mem::take(&mut self.parts).into_iter();
        let is_dense = state.is_dense();
        self.is_dense = is_dense;
        for (id, part) in state.robot.numbered_submodels() {
            let is_same =
                |old: &IndexedSubmodel| old.chunks.iter().map(Arc::as_ptr).eq(part.chunks.iter().map(Arc::as_ptr));
            let index: Arc<OnceLock<Index>> = old.next().filter(is_same).map(|old| old.index).unwrap_or_default();
            if is_dense && Arc::strong_count(&index) == 1 && index.get().is_none() {
                let index = index.clone();
                let chunks = part.chunks.clone();
                std::thread::spawn(move || _ = index.get_or_init(|| Index::new(&chunks)));
            }
            let motion = motions.get(id.index()).copied().unwrap_or(DAffine3::IDENTITY);
            self.parts.push(IndexedSubmodel { chunks: part.chunks.clone(), motion, index });
        }
        self.state = state.clone();
        self.last = RefCell::default();
    }

    /// Whether picking now would have to wait for a dense robot to be indexed.
    pub fn is_busy(&self) -> bool {
        self.is_dense && self.parts.iter().any(|part| part.index.get().is_none())
    }

    /// Sets whether guns can be picked, and whether elements behind the surface can.
    pub(super) fn set_pickable(&mut self, guns: bool, x_ray: bool) {
        if (self.picks_guns, self.x_ray) != (guns, x_ray) {
            self.picks_guns = guns;
            self.x_ray = x_ray;
            self.last = RefCell::default();
        }
    }

    /// The gun within reach of a position on the screen. Guns are drawn through the robot, so nothing hides one.
    fn gun_at(&self, view: &View, place: DVec2) -> Option<Item> {
        let guns = self.state.robot.guns.iter().enumerate().filter(|_| self.picks_guns);
        let gaps = guns.filter_map(|(number, gun)| {
            let muzzle = self.parts[gun.submodel.index()].motion.transform_point3(gun.position);
            Some((view.project(muzzle)?.distance(place), Item::Gun(gun.submodel, number)))
        });
        gaps.filter(|gap| gap.0 <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|gap| gap.1)
    }

    /// Where a point is shown.
    pub fn position(&self, at: ChunkRef, point: PointId) -> DVec3 {
        self.parts[at.part.index()].motion.transform_point3(self.state.robot[at][point])
    }

    /// Where a polygon is shown.
    pub fn outline(&self, at: ChunkRef, id: PolygonId) -> Vec<DVec3> {
        self.state.robot[at][id].points().map(|point| self.position(at, point)).collect()
    }

    /// The shown elements that may lie near the ray. `reach` gives the allowed distance at each point of the model.
    fn near(&self, ray: &Ray, reach: impl Fn(DVec3) -> f64) -> Vec<(ChunkRef, Element)> {
        let mut found = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let submodel_from_model = part.motion.inverse();
            let own = Ray {
                origin: submodel_from_model.transform_point3(ray.origin),
                direction: submodel_from_model.transform_vector3(ray.direction),
            };
            let margin = |it: &Bounds| {
                let far_side = part.motion.transform_point3(it.centre()) + ray.direction * it.radius();
                reach(far_side).max((it.radius() + 1.0) * RAY_SLACK)
            };
            let Index { elements, bvh } = part.index.get_or_init(|| Index::new(&part.chunks));
            bvh.along(&own, margin, |item| {
                found.push((ChunkRef { part: SubmodelId::at(number), chunk: elements[item].0 }, elements[item].1));
            });
        }
        found.retain(|(at, _)| !self.state.hidden.contains(at));
        found
    }

    /// The first polygon that a ray meets, among the chunks that are `wanted`.
    pub fn cast(&self, ray: &Ray, wanted: impl Fn(ChunkRef) -> bool) -> Option<Hit> {
        let hit = |(at, element)| {
            let Element::Polygon(id) = element else { return None };
            let outline = wanted(at).then(|| self.outline(at, id))?;
            // Where two polygons lie back to back, the one that faces the eye wins.
            let back_face_penalty =
                if polygon::area_vector(&outline).dot(ray.direction) > 0.0 { 1.0 + RAY_SLACK } else { 1.0 };
            Some(Hit { at, polygon: id, distance: ray.hit_polygon(&outline)? * back_face_penalty })
        };
        self.near(ray, |_| 0.0).into_iter().filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The nearest visible point or edge that is `wanted` and within reach of a position on the screen, with the
    /// nearest point on it.
    pub fn nearest(
        &self,
        view: &View,
        place: DVec2,
        level: Level,
        wanted: impl Fn(Item) -> bool,
    ) -> Option<(Item, DVec3)> {
        // The search widens in steps, so that a dense mesh costs no more than a coarse one.
        let rings = [REACH / 64.0, REACH / 16.0, REACH / 4.0, REACH];
        rings.into_iter().find_map(|reach| self.nearest_within(view, place, reach, level, &wanted))
    }

    fn nearest_within(
        &self,
        view: &View,
        place: DVec2,
        reach: f64,
        level: Level,
        wanted: &dyn Fn(Item) -> bool,
    ) -> Option<(Item, DVec3)> {
        let ray = view.ray(place);
        let mut candidates = Vec::new();
        let mut consider = |item: Item, spot: DVec3| {
            let gap = view.project(spot).map_or(f64::INFINITY, |seen| seen.distance(place));
            if gap <= reach && wanted(item) {
                // Among candidates that coincide on the screen, the one nearest to the eye comes first.
                candidates.push(((gap * 4.0).round(), (spot - ray.origin).dot(ray.direction), item, spot));
            }
        };
        for (at, element) in self.near(&ray, |point| view.scale_at(point) * reach) {
            match (element, level) {
                (Element::LoosePoint(point), Level::Point) => {
                    consider(Item::Point(at, point), self.position(at, point))
                }
                (Element::LoosePoint(_), _) => {}
                (Element::Polygon(id), _) => self.state.robot[at][id].edges().for_each(|(a, b)| match level {
                    Level::Point => consider(Item::Point(at, a), self.position(at, a)),
                    _ => consider(Item::edge(at, a, b), nearest_on(self.position(at, a), self.position(at, b), &ray)),
                }),
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        candidates.dedup_by_key(|candidate| candidate.2);
        candidates.into_iter().take(CANDIDATES).find(|it| self.sees(view, it.3)).map(|it| (it.2, it.3))
    }

    /// Whether a point on the surface is visible. With X-ray on, every point is.
    pub(crate) fn sees(&self, view: &View, spot: DVec3) -> bool {
        let ray_to_spot = view.ray_to(spot);
        let reach = spot.distance(ray_to_spot.origin) - view.scale_at(spot) * 2.0;
        self.x_ray || self.cast(&ray_to_spot, |_| true).is_none_or(|hit| hit.distance >= reach)
    }

    /// The edge within reach of a position on the screen, or else the nearest edge of the polygon there.
    pub(crate) fn edge_at(&self, view: &View, place: DVec2) -> Option<(ChunkRef, [PointId; 2])> {
        if let Some((Item::Edge(at, ends), _)) = self.nearest(view, place, Level::Edge, |_| true) {
            return Some((at, ends));
        }
        let ray = view.ray(place);
        let robot = &self.state.robot;
        let Hit { at, polygon: id, distance } = self.cast(&ray, |_| true)?;
        let gap = |&(a, b): &(PointId, PointId)| {
            polygon::distance_to_edge(self.position(at, a), self.position(at, b), ray.at(distance))
        };
        robot[at][id].edges().min_by_key(|edge| gap(edge).to_bits()).map(|(a, b)| (at, [a.min(b), a.max(b)]))
    }

    /// What a click at this place would select.
    pub fn pick(&self, view: &View, place: DVec2) -> Option<Item> {
        if let Some(last) = self.last.borrow().filter(|last| (last.0, last.1) == (*view, place)) {
            return last.2;
        }
        let hit = || self.cast(&view.ray(place), |_| true);
        let touched =
            || hit().map(|hit| hit.at).or_else(|| self.nearest(view, place, Level::Point, |_| true)?.0.chunk());
        let item = match self.state.level {
            Level::Point | Level::Edge => self.nearest(view, place, self.state.level, |_| true).map(|found| found.0),
            Level::Polygon => hit().map(|hit| Item::Polygon(hit.at, hit.polygon)),
            Level::Chunk => touched().map(Item::Chunk),
            Level::Submodel => touched().map(|at| Item::Submodel(at.part)),
        };
        let item = self.gun_at(view, place).or(item);
        self.last.replace(Some((*view, place, item)));
        item
    }

    /// What can be seen in a box on the screen. A polygon counts by its middle, an edge by both ends, and a chunk by
    /// any point or any polygon's middle.
    pub fn within(&self, view: &View, a: DVec2, b: DVec2) -> Vec<Item> {
        let is_inside =
            |point| view.project(point).is_some_and(|seen| seen.cmpge(a.min(b)).all() && seen.cmple(a.max(b)).all());
        let is_caught = |point| is_inside(point) && self.sees(view, point);
        let mut found = Vec::new();
        for at in self.state.shown() {
            let chunk = &self.state.robot[at];
            let middle = |id| polygon::centre(&self.outline(at, id));
            let holds = |item: &Item| match *item {
                Item::Point(_, point) => is_caught(self.position(at, point)),
                Item::Polygon(_, id) => is_caught(middle(id)),
                Item::Edge(_, ends) => {
                    let [from, to] = ends.map(|end| self.position(at, end));
                    is_inside(from) && is_inside(to) && self.sees(view, from.midpoint(to))
                }
                _ => {
                    let points = (0..chunk.points.len()).map(|point| self.position(at, PointId::at(point)));
                    points.chain(chunk.numbered_polygons().map(|(id, _)| middle(id))).any(is_caught)
                }
            };
            found.extend(self.state.level.items(&self.state.robot, at).into_iter().filter(holds));
        }
        found
    }
}

/// The point between `a` and `b` that is nearest to a ray.
fn nearest_on(a: DVec3, b: DVec3, ray: &Ray) -> DVec3 {
    let line = Ray { origin: a, direction: (b - a).normalize_or_zero() };
    line.at(line.nearest_to(ray).unwrap_or(0.0).clamp(0.0, a.distance(b)))
}
