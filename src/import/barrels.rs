//! Finds guns in a robot's shape: on aimed limbs, at the tips of barrels, or else on its head or chest.
//!
//! In a depth map from the front, a barrel is a peak that is higher than it is wide, and about round. Barrels that crowd
//! together make no such peak, but are often shells of their own.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::{aimed_limbs, problems};
use crate::geometry::{Bounds, Ray, Triangle, polygon};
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
/// A mudguard spans at least this share of the robot's length.
const MUDGUARD_LENGTH: f64 = 0.7;
/// The head or chest is looked for from this share of the height downwards.
const CHEST_HEIGHT: f64 = 0.75;
/// Surface within this many radii of one depth is one flat front.
const FLAT_FRONT: f64 = 0.02;
/// A gun lies within this many radii of the surface. The middle of a wide, open muzzle is further off.
const MOST_GAP: f64 = 0.015;

/// Gives a robot that has no guns one on each limb that its fire pose aims, or else one at the tip of each barrel, or
/// else one on its head or chest.
pub fn find_guns(robot: &mut Robot) -> Option<Problem> {
    if !robot.guns.is_empty() {
        return None;
    }
    type Search = fn(&Robot) -> Vec<Gun>;
    let searches: [(Search, &str); 3] = [
        (aimed_limbs::guns, "the tip of each limb that its fire pose aims"),
        (barrel_tips, "the tips of its barrels"),
        (|robot| Vec::from_iter(front_gun(robot)), "its front"),
    ];
    let mut found = searches.into_iter().map(|(search, place)| (search(robot), place));
    let (guns, place) = found.find(|(guns, _)| !guns.is_empty())?;
    robot.guns = guns.into_iter().map(|gun| seated(robot, gun)).collect();
    let guns = counted(robot.guns.len(), "gun");
    Some(problems::FOUND_GUNS.problem(format!("Nothing marks a muzzle, so the robot got {guns}, at {place}.")))
}

/// A gun on the front of the head or chest. None if the robot has no points.
pub fn front_gun(robot: &Robot) -> Option<Gun> {
    let bounds = Some(robot.bounds()).filter(|bounds| !bounds.is_empty())?;
    let map = DepthMap::of(robot);
    let highest = map.cell_of(bounds.centre().with_y(bounds.min.y + CHEST_HEIGHT * bounds.size().y));
    let front_at = |row: i32| map.get(highest.with_y(row));
    // Surface in the rear half is a tail or a fin, and a shot from there would pass through the robot.
    let is_ahead = |&row: &i32| front_at(row).is_some_and(|(z, _)| z >= bounds.centre().z - map.step);
    let Some((row, (z, submodel))) = (0..=highest.y).rev().find(is_ahead).and_then(|row| Some((row, front_at(row)?)))
    else {
        let submodel = robot.chunks().next()?.0;
        let position = bounds.centre().with_z(bounds.max.z);
        return Some(seated(robot, Gun { submodel, position, direction: DVec3::Z }));
    };
    let is_level = |&row: &i32| {
        front_at(row).is_some_and(|front| front.1 == submodel && (front.0 - z).abs() <= FLAT_FRONT * bounds.radius())
    };
    let top = (row..CELLS).take_while(is_level).last().unwrap_or(row);
    let bottom = (0..=row).rev().take_while(is_level).last().unwrap_or(row);
    let height = map.middle(DVec2::splat(f64::from(top + bottom) / 2.0)).y;
    Some(seated(robot, Gun { submodel, position: DVec3::new(bounds.centre().x, height, z), direction: DVec3::Z }))
}

/// The gun, moved towards the nearest surface of its submodel until it lies there.
fn seated(robot: &Robot, gun: Gun) -> Gun {
    let outlines =
        robot[gun.submodel].chunks.iter().flat_map(|chunk| chunk.polygons.iter().map(|it| chunk.outline(it)));
    let ways =
        outlines.flat_map(Triangle::fan).map(|triangle| triangle.at(triangle.nearest(gun.position)) - gun.position);
    let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    Gun { position: gun.position + way - way.clamp_length_max(MOST_GAP * robot.bounds().radius()), ..gun }
}

/// A gun on each patch of a weapon's surface that is about as far forward as any.
pub(super) fn muzzles(weapon: &Robot) -> Vec<Gun> {
    let bounds = weapon.bounds();
    let map = DepthMap::of(weapon);
    let depth = MUZZLE_SHARE * bounds.size().z;
    let tips = cells().filter_map(|cell| Some(map.peak(cell, depth, f64::INFINITY)?.0)).collect();
    foremost(tips, depth).into_iter().map(|gun| seated(weapon, gun)).collect()
}

fn barrel_tips(robot: &Robot) -> Vec<Gun> {
    let bounds = robot.bounds();
    let map = DepthMap::of(robot);
    let tip = |cell| {
        let lengths = LENGTHS.iter().map(|share| share * bounds.radius());
        lengths.filter_map(|length| map.peak(cell, length, MAX_WIDTH * length)).find(|peak| peak.1 <= MAX_FLATNESS)
    };
    let mudguards = mudguards(robot);
    let is_foot = |gun: &Gun| {
        let tip = Bounds { min: gun.position, max: gun.position };
        gun.position.y < bounds.min.y + FOOT_SHARE * bounds.size().y
            || mudguards.iter().any(|it| it.meets(&tip, map.step))
    };
    let mut tips: Vec<Gun> = cells().filter_map(tip).map(|peak| peak.0).filter(|gun| !is_foot(gun)).collect();
    if tips.is_empty() {
        let is_in_the_open =
            |gun: &Gun| map.get(map.cell_of(gun.position)).is_none_or(|(z, _)| z <= gun.position.z + map.step);
        tips.extend(slender_shells(robot, bounds).filter(|gun| is_in_the_open(gun) && !is_foot(gun)));
    }
    foremost(tips, MAX_SETBACK * bounds.radius())
}

/// The boxes of the shells that run along the side of the robot from end to end, over a track or a wheel.
fn mudguards(robot: &Robot) -> Vec<Bounds> {
    let whole = robot.bounds();
    let shells: Vec<Bounds> = robot.chunks().map(|(_, _, chunk)| chunk.bounds()).collect();
    let is_mudguard = |shell: &&Bounds| {
        let covers =
            |other: &Bounds| (shell.min.x..=shell.max.x).contains(&other.centre().x) && other.centre().y < shell.min.y;
        let is_beside_middle = (shell.centre().x - whole.centre().x).abs() > shell.size().x;
        is_beside_middle && shell.size().z >= MUDGUARD_LENGTH * whole.size().z && shells.iter().any(covers)
    };
    shells.iter().filter(is_mudguard).copied().collect()
}

/// A gun at the front of each shell that has the shape of a barrel, unless the `whole` robot stands on it.
fn slender_shells(robot: &Robot, whole: Bounds) -> impl Iterator<Item = Gun> {
    let radius = whole.radius();
    let floor = whole.min.y + robot.tolerance().visible;
    robot.chunks().filter_map(move |(submodel, _, chunk)| {
        let bounds = Some(chunk.bounds()).filter(|shell| shell.min.y > floor)?;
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
