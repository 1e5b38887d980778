//! Finds guns in a robot's shape: at the tips of barrels, or else at its front.
//!
//! In a depth map from the front, a barrel is a peak that is higher than it is wide, and about round. Barrels that crowd
//! together make no such peak, but are often shells of their own.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::problems;
use crate::geometry::{Bounds, Ray, polygon};
use crate::model::{Gun, Robot, SubmodelId};
use crate::report::{Problem, counted};

/// The cells across the depth map.
const CELLS: i32 = 128;
/// How far a barrel may stand out, in radii: one that is thicker must be longer.
const LENGTHS: [f64; 3] = [0.08, 0.16, 0.3];
/// A peak whose width is more than this times its height is a nose, not a barrel.
const MAX_WIDTH: f64 = 1.0;
/// A peak that is so many times as wide one way as the other is a blade or a wing.
const MAX_FLATNESS: f64 = 2.5;
/// A shell is a barrel if it is so many times as long as it is wide, and at most this many radii wide.
const SHELL_SLENDERNESS: f64 = 2.5;
const MAX_SHELL_WIDTH: f64 = 0.25;
/// Peaks in this lowest share of a robot's height are toes.
const FOOT_SHARE: f64 = 0.15;
/// Barrels that end more than this many radii behind the foremost are something else.
const MAX_SETBACK: f64 = 0.25;
/// The muzzles of a weapon lie in this foremost share of its length.
const MUZZLE_SHARE: f64 = 0.05;
/// More peaks than this are spikes or fingers.
const MAX_BARRELS: usize = 4;

/// Gives a robot that has no guns one at the tip of each barrel, or else one at its front.
pub fn find_guns(robot: &mut Robot) -> Option<Problem> {
    if !robot.guns.is_empty() {
        return None;
    }
    let tips = barrel_tips(robot);
    let place = if tips.is_empty() { "its front" } else { "the tips of its barrels" };
    robot.guns = if tips.is_empty() { Vec::from_iter(front_gun(robot)) } else { tips };
    let guns = counted(robot.guns.len(), "gun");
    Some(problems::FOUND_GUNS.problem(format!("Nothing marks a muzzle, so the robot got {guns}, at {place}.")))
}

/// A gun at the very front of the body. None if the body has no points.
pub fn front_gun(robot: &Robot) -> Option<Gun> {
    let body: Bounds = robot.submodels.iter().take(1).flat_map(|body| body.points()).collect();
    let position = body.centre().with_z(body.max.z);
    (!body.is_empty()).then_some(Gun { submodel: SubmodelId::ROOT, position, direction: DVec3::Z })
}

/// A gun on each patch of a weapon's surface that is about as far forward as any.
pub(super) fn muzzles(weapon: &Robot) -> Vec<Gun> {
    let bounds = weapon.bounds();
    let map = DepthMap::of(weapon);
    let depth = MUZZLE_SHARE * bounds.size().z;
    foremost(cells().filter_map(|cell| Some(map.peak(cell, depth, f64::INFINITY)?.0)).collect(), depth)
}

fn barrel_tips(robot: &Robot) -> Vec<Gun> {
    let bounds = robot.bounds();
    let map = DepthMap::of(robot);
    let tip = |cell| {
        let lengths = LENGTHS.iter().map(|share| share * bounds.radius());
        lengths.filter_map(|length| map.peak(cell, length, MAX_WIDTH * length)).find(|peak| peak.1 <= MAX_FLATNESS)
    };
    let is_toe = |gun: &Gun| gun.position.y < bounds.min.y + FOOT_SHARE * bounds.size().y;
    let mut tips: Vec<Gun> = cells().filter_map(tip).map(|peak| peak.0).filter(|gun| !is_toe(gun)).collect();
    if tips.is_empty() {
        let is_in_the_open =
            |gun: &Gun| map.get(map.cell_of(gun.position)).is_none_or(|(z, _)| z <= gun.position.z + map.step);
        tips.extend(slender_shells(robot, bounds.radius()).filter(|gun| is_in_the_open(gun) && !is_toe(gun)));
    }
    foremost(tips, MAX_SETBACK * bounds.radius())
}

/// A gun at the front of each shell that has the shape of a barrel.
fn slender_shells(robot: &Robot, radius: f64) -> impl Iterator<Item = Gun> {
    robot.chunks().filter_map(move |(submodel, _, chunk)| {
        let bounds = chunk.bounds();
        let size = chunk.bounds().size();
        let widest =
            (size.z / SHELL_SLENDERNESS).min(MAX_SHELL_WIDTH * radius).min(MAX_FLATNESS * size.xy().min_element());
        let position = bounds.centre().with_z(bounds.max.z);
        (size.xy().max_element() <= widest).then_some(Gun { submodel, position, direction: DVec3::Z })
    })
}

fn cells() -> impl Iterator<Item = IVec2> {
    (0..CELLS * CELLS).map(|index| IVec2::new(index % CELLS, index / CELLS))
}

/// The few guns that are at most `setback` behind the foremost, from left to right.
fn foremost(mut tips: Vec<Gun>, setback: f64) -> Vec<Gun> {
    tips.sort_by(|a, b| b.position.z.total_cmp(&a.position.z));
    let foremost = tips.first().map_or(0.0, |gun| gun.position.z);
    tips.retain(|gun| gun.position.z >= foremost - setback);
    tips.truncate(MAX_BARRELS);
    tips.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    tips
}

/// The foremost surface in each cell, and its submodel.
struct DepthMap {
    corner: DVec2,
    step: f64,
    cells: Vec<Option<(f64, SubmodelId)>>,
}

impl DepthMap {
    fn of(robot: &Robot) -> Self {
        let bounds = robot.bounds();
        let side = bounds.size().xy().max_element();
        let corner = bounds.centre().xy() - side / 2.0;
        let step = side / f64::from(CELLS);
        let mut map = Self { corner, step, cells: vec![None; (CELLS * CELLS) as usize] };
        for (id, _, chunk) in robot.chunks() {
            for outline in chunk.polygons.iter().map(|face| chunk.outline(face)) {
                // Edges are drawn too, since a tube's wall is edge-on from the front, and would cover no cell.
                for (from, to) in polygon::edges(&outline) {
                    let steps = 2 * (map.cell_of(to) - map.cell_of(from)).abs().max_element() + 1;
                    let points = (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
                    points.for_each(|point| map.raise(map.cell_of(point), point.z, id));
                }
                let extent: Bounds = outline.iter().copied().collect();
                let low = map.cell_of(extent.min);
                let high = map.cell_of(extent.max);
                for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
                    let ray = Ray {
                        origin: map.middle(cell.as_dvec2()).extend(bounds.max.z + side),
                        direction: DVec3::NEG_Z,
                    };
                    if let Some(distance) = ray.hit_polygon(&outline) {
                        map.raise(cell, ray.at(distance).z, id);
                    }
                }
            }
        }
        map
    }

    fn cell_of(&self, point: DVec3) -> IVec2 {
        ((point.xy() - self.corner) / self.step).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(CELLS - 1))
    }

    fn middle(&self, cell: DVec2) -> DVec2 {
        self.corner + (cell + 0.5) * self.step
    }

    fn raise(&mut self, cell: IVec2, z: f64, part: SubmodelId) {
        let known = &mut self.cells[(cell.y * CELLS + cell.x) as usize];
        *known = known.filter(|known| known.0 >= z).or(Some((z, part)));
    }

    fn get(&self, cell: IVec2) -> Option<(f64, SubmodelId)> {
        let is_inside = cell.min_element() >= 0 && cell.max_element() < CELLS;
        is_inside.then(|| self.cells[(cell.y * CELLS + cell.x) as usize]).flatten()
    }

    /// Tests whether `top` is the highest cell of a peak that is `length` tall and at most `width` wide. Of cells that
    /// tie, only the first counts. Returns a gun at the middle of the tip, and the peak's longer width over its
    /// shorter.
    fn peak(&self, top: IVec2, length: f64, width: f64) -> Option<(Gun, f64)> {
        let (z, submodel) = self.get(top)?;
        let mut peak = vec![top];
        let mut next = 0;
        let mut low = top;
        let mut high = top;
        let mut reached = std::collections::HashSet::from([top]);
        while let Some(&from) = peak.get(next) {
            for cell in (0..9).map(|way| from + IVec2::new(way % 3, way / 3) - 1) {
                let Some((height, _)) = self.get(cell).filter(|found| found.0 > z - length && reached.insert(cell))
                else {
                    continue;
                };
                low = low.min(cell);
                high = high.max(cell);
                let is_wide = f64::from((high - low).max_element()) * self.step > width;
                if is_wide || (height, top.to_array()) > (z, cell.to_array()) {
                    return None;
                }
                peak.push(cell);
            }
            next += 1;
        }
        let size = (high - low + 1).as_dvec2();
        let position = self.middle((low + high).as_dvec2() / 2.0).extend(z);
        Some((Gun { submodel, position, direction: DVec3::Z }, size.max_element() / size.min_element()))
    }
}
