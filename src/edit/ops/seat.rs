//! Seats a joint: reshapes the hidden end of a limb so that one plane parts it from its parent through its whole swing.
//!
//! The pivot moves to a point where the two meet, and a plane through it becomes the seat. The parent ends at that
//! plane, and the limb tapers to the pivot so steeply that no turn takes it across. Of all such seats, the search takes
//! the one that removes the least surface that can be seen.

use glam::{DMat3, DVec2, DVec3};

use super::solids::{Keep, halves};
use crate::check::{solid_of, sunken_joints};
use crate::compile::joint_turns;
use crate::edit::symmetry::FLIP;
use crate::edit::{ChunkRef, Draft, Outcome, Refusal};
use crate::geometry::{Bounds, Facet, Plane, Solid, polygon};
use crate::model::{Chunk, Robot, SubmodelId};

/// About how many points are sampled on each part's surface.
const SAMPLES: usize = 600;
/// How many pivots and how many directions are tried together, before the best seat is refined.
const PIVOTS: usize = 24;
const DIRECTIONS: usize = 60;
/// Refining starts with steps of this many radians, or this share of the joint's size, and then halves them repeatedly.
const FIRST_STEP: f64 = 0.25;
const HALVINGS: usize = 5;
/// The taper is a pyramid, which is tried turned this many ways.
const TAPER_TURNS: usize = 6;
/// The taper's slope is this much steeper than the sampled turns need, to allow for the turns between the samples.
const TAPER_MARGIN: f64 = 0.01;
/// The cosine of the furthest that the limb may tilt from the middle of its swing. Beyond that, the taper would be too
/// thin to use.
const LEAST_UPRIGHT: f64 = 0.3;
/// A seat may remove at most this share of the two parts' visible surface. Removing more would visibly change the
/// design.
const MOST_LOST: f64 = 0.2;
/// Moving the pivot shifts the limb in its poses. A shift costs as much as losing a strip of surface whose length is
/// the limb's size, and whose width is this many times the shift.
const SHIFT_WEIGHT: f64 = 1.0;
/// The mirror image of another joint's seat is taken if it is at most this much worse, to keep a robot symmetric.
const MIRROR_ALLOWANCE: f64 = 1.25;

/// A pivot, and the direction from the parent to the limb.
#[derive(Clone, Copy)]
struct Seat {
    pivot: DVec3,
    normal: DVec3,
}

/// A point of a surface, and the area that it stands for.
struct Patch {
    point: DVec3,
    /// A point just in front of the surface.
    outside: DVec3,
    area: f64,
}

/// A limb and its parent. Each pair of values is in that order.
struct LimbAndParent {
    solids: [Solid; 2],
    /// The surface of each that lies outside the other.
    visible: [Vec<Patch>; 2],
    /// Points that belong to both.
    overlap: Vec<DVec3>,
    turns: Vec<DMat3>,
    old_pivot: DVec3,
    size: f64,
    limb_area: f64,
    /// Two parts count as touching if they are within this distance.
    slack: f64,
}

/// Seats as many of these joints as possible, and refuses only if none can be seated.
pub(crate) fn seat_joints(draft: &mut Draft, limbs: &[SubmodelId]) -> Outcome {
    draft.rules.symmetry = false;
    let sunken = sunken_joints(&draft.robot);
    let mut seats = Vec::new();
    let mut refusal = Refusal::from("Only a joint that turns, and is sunk into its parent, can be seated.");
    for &limb in limbs.iter().filter(|limb| sunken.contains(limb)) {
        let parent = draft.robot[limb].joint.parent.unwrap_or_default();
        let joint = LimbAndParent::new(&draft.robot, [limb, parent]);
        let Some((seat, taper)) = joint.best_seat(&seats).and_then(|seat| Some((seat, joint.taper(seat)?))) else {
            let name = draft.robot.label(limb);
            refusal =
                Refusal::from(format!("Seating {name} would cut away too much. Turn it less far, or make it slimmer."));
            continue;
        };
        // Parts that only touch may get no plane between them, so a gap is left that is too thin to see.
        let gap = draft.tolerance.proof();
        cut(draft, limb, &taper.map(|wall| Plane { offset: wall.offset - gap, ..wall }));
        cut(draft, parent, &[Plane::new(seat.normal, seat.pivot)]);
        draft.robot[limb].joint.pivot = seat.pivot;
        seats.push(seat);
    }
    if seats.is_empty() { Err(refusal) } else { Ok(()) }
}

/// Cuts away all of a submodel that is in front of any of the `walls`.
fn cut(draft: &mut Draft, part: SubmodelId, walls: &[Plane]) {
    let slack = draft.tolerance.flat;
    for at in ChunkRef::all(&draft.robot).filter(|at| at.part == part).collect::<Vec<_>>() {
        let behind =
            |pieces: Vec<Chunk>, wall| pieces.iter().flat_map(|it| halves(it, wall, Keep::Back, slack)).collect();
        let pieces = walls.iter().fold(vec![Chunk::clone(&draft.robot[at])], behind);
        draft.replace_with_pieces(at, pieces);
    }
}

/// Points spread evenly over a surface.
fn patches(solid: &Solid, slack: f64) -> Vec<Patch> {
    let whole: f64 = solid.facets().map(|facet| polygon::area(&facet.corners)).sum();
    let mut patches = Vec::new();
    for Facet { corners, plane } in solid.facets() {
        let area = polygon::area(corners);
        let centre = polygon::centre(corners);
        let rings = (area / whole * SAMPLES as f64 / corners.len() as f64).sqrt().ceil();
        for (from, to) in polygon::edges(corners) {
            // Each triangle of the fan round the centre is divided into small ones, whose middles are the samples.
            let area = polygon::area(&[centre, from, to]) / (rings * rings);
            for (ring, step) in (0..rings as usize).flat_map(|ring| (0..=2 * ring).map(move |step| (ring, step))) {
                let out = ring as f64 + if step % 2 == 0 { 2.0 / 3.0 } else { 1.0 / 3.0 };
                let round = (step / 2) as f64 + if step % 2 == 0 { 1.0 / 3.0 } else { 2.0 / 3.0 };
                let point = centre + ((from - centre) * out + (to - from) * round) / rings;
                patches.push(Patch { point, outside: point + plane.normal * slack, area });
            }
        }
    }
    patches
}

/// Directions spread evenly over the sphere, along a Fibonacci spiral.
fn directions() -> impl Iterator<Item = DVec3> {
    (0..DIRECTIONS).map(|index| {
        let height = 1.0 - (2 * index + 1) as f64 / DIRECTIONS as f64;
        let round = DVec2::from_angle(index as f64 * std::f64::consts::PI * (3.0 - 5f64.sqrt()));
        (round * (1.0 - height * height).sqrt()).extend(height)
    })
}

impl LimbAndParent {
    fn new(robot: &Robot, parts: [SubmodelId; 2]) -> Self {
        let solids = parts.map(|part| solid_of(robot[part].chunks.iter().map(|chunk| &**chunk), &robot.tolerance()));
        let slack = robot.tolerance().visible;
        let mut overlap = Vec::new();
        let visible = [0, 1].map(|own| {
            let (hidden, visible): (Vec<_>, Vec<_>) =
                patches(&solids[own], slack).into_iter().partition(|patch| solids[1 - own].contains(patch.outside));
            overlap.extend(hidden.iter().map(|patch| patch.point));
            visible
        });
        let old_pivot = robot[parts[0]].joint.pivot;
        let size = overlap.iter().copied().collect::<Bounds>().radius().max(slack);
        let limb_area = visible[0].iter().map(|patch| patch.area).sum();
        Self { solids, visible, overlap, turns: joint_turns(robot, parts[0]), old_pivot, size, limb_area, slack }
    }

    /// The walls of the widest pyramid, with its tip at the pivot, that stays in front of the seat in every pose. None
    /// if the limb turns too far for any.
    fn taper(&self, seat: Seat) -> Option<[Plane; 4]> {
        // The seat's normal in the limb's own space, for each sampled turn.
        let normals: Vec<DVec3> = self.turns.iter().map(|turn| turn.transpose() * seat.normal).collect();
        let axis = normals.iter().copied().collect::<Bounds>().centre().try_normalize()?;
        let slope = |normal: &DVec3| (normal.dot(axis) >= LEAST_UPRIGHT).then(|| *normal / normal.dot(axis));
        let slopes: Vec<DVec3> = normals.iter().map(slope).collect::<Option<_>>()?;
        let furthest = slopes.iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let first = (*furthest - axis).try_normalize().unwrap_or(axis.any_orthonormal_vector());
        let rectangles = (0..TAPER_TURNS).map(|turn| {
            let across = first.rotate_axis(axis, turn as f64 / TAPER_TURNS as f64 * std::f64::consts::FRAC_PI_2);
            [across, axis.cross(across)].map(|way| {
                let (least, greatest) = Plane { normal: way, offset: 0.0 }.span(&slopes);
                [way * (least - TAPER_MARGIN), way * (greatest + TAPER_MARGIN)]
            })
        });
        let area = |sides: &[[DVec3; 2]; 2]| sides.iter().map(|[from, to]| from.distance(*to)).product::<f64>();
        let [across, up] = rectangles.min_by(|a, b| area(a).total_cmp(&area(b)))?;
        Some(std::array::from_fn(|corner| {
            Plane::new(-(axis + across[corner % 2] + up[corner / 2]).normalize(), seat.pivot)
        }))
    }

    /// The visible area that a seat with this taper removes.
    fn lost_area(&self, seat: Seat, taper: &[Plane]) -> f64 {
        let walls = [taper, &[Plane::new(seat.normal, seat.pivot)]];
        let lost = |part: usize| {
            let is_cut = |patch: &&Patch| walls[part].iter().any(|wall| wall.distance(patch.point) > 0.0);
            self.visible[part].iter().filter(is_cut).map(|patch| patch.area).sum::<f64>()
        };
        lost(0) + lost(1)
    }

    fn cost(&self, seat: Seat) -> f64 {
        let change = seat.pivot - self.old_pivot;
        let shift =
            self.turns.iter().map(|turn| change.distance(*turn * change)).sum::<f64>() / self.turns.len() as f64;
        let moved = SHIFT_WEIGHT * shift * self.limb_area.sqrt();
        self.taper(seat).map_or(f64::INFINITY, |taper| self.lost_area(seat, &taper) + moved)
    }

    /// Whether the two parts would still meet at this seat.
    fn holds(&self, seat: &Seat) -> bool {
        self.solids
            .iter()
            .zip([self.slack, -self.slack])
            .all(|(solid, step)| solid.contains(seat.pivot + seat.normal * step))
    }

    fn best_seat(&self, others: &[Seat]) -> Option<Seat> {
        let rated = |seat: Seat| (self.cost(seat), seat);
        let cheaper = |a: &(f64, Seat), b: &(f64, Seat)| a.0.total_cmp(&b.0);
        let pivots = self.overlap.iter().step_by(self.overlap.len().div_ceil(PIVOTS).max(1));
        let pivots = pivots.copied().chain([self.old_pivot]);
        let seats = pivots.flat_map(|pivot| directions().map(move |normal| Seat { pivot, normal }));
        let mut seats: Vec<(f64, Seat)> = seats.map(rated).collect();
        seats.sort_by(cheaper);
        let mut best = seats.into_iter().find(|(_, seat)| self.holds(seat))?;
        for halving in 0..HALVINGS {
            let step = FIRST_STEP / f64::from(1 << halving);
            loop {
                let Seat { pivot, normal } = best.1;
                let ways = || DVec3::AXES.into_iter().chain([normal]).flat_map(|way| [way * step, way * -step]);
                let moved = ways().map(|way| Seat { pivot: pivot + way * self.size, normal });
                let tilted = ways().map(|way| Seat { pivot, normal: (normal + way).normalize() });
                match moved.chain(tilted).filter(|seat| self.holds(seat)).map(rated).min_by(cheaper) {
                    Some(better) if better.0 < best.0 => best = better,
                    _ => break,
                }
            }
        }
        let mirrored = others.iter().map(|seat| Seat { pivot: seat.pivot * FLIP, normal: seat.normal * FLIP });
        let twin = mirrored.filter(|seat| self.holds(seat)).map(rated).min_by(cheaper);
        let seat = twin.filter(|twin| twin.0 <= MIRROR_ALLOWANCE * best.0).unwrap_or(best).1;
        let visible: f64 = self.visible.iter().flatten().map(|patch| patch.area).sum();
        (self.lost_area(seat, &self.taper(seat)?) <= MOST_LOST * visible).then_some(seat)
    }
}
