//! Where to cut a face: the chord with the most to gain on one side, less the points that it adds.
//!
//! An end that falls on a corner, or on a point that a neighbour's cut left on the outline, costs nothing. So cuts
//! join up into rings round a limb, at one point for each face.

use glam::{DVec3, Vec3};

use super::points::Points;
use crate::compile::face::{Face, share_along};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Plane, polygon};

/// How often the far end of the best chord is taken as the next anchor.
const SWINGS: usize = 2;
/// A line that sweeps across a face stops this often: about once a degree.
const BEARINGS: usize = 192;

/// A point of a face, and what is gained by having it in the piece that moves. Often negative.
pub struct Spot {
    pub point: DVec3,
    pub gain: f32,
}

/// A cut. The piece that moves is behind the plane.
#[derive(Clone, Copy)]
pub struct Chord {
    pub plane: Plane,
    pub new_points: usize,
    /// That of the spots behind the plane.
    pub gain: f64,
    far_end: End,
}

/// A point of the outline.
#[derive(Clone, Copy)]
struct End {
    point: DVec3,
    is_new: bool,
    /// The way that the outline goes on from it.
    along: DVec3,
}

pub struct Cutter<'a> {
    face: &'a Face,
    /// The points that its outline already has.
    anchors: Vec<End>,
    /// A new point this near to an old one would be lost in rounding.
    least_gap: f64,
}

impl<'a> Cutter<'a> {
    /// `points` are those of the face's submodel.
    pub fn new(face: &'a Face, points: &Points, tolerance: &Tolerance) -> Self {
        let on_edge = |(from, to): (DVec3, DVec3)| {
            let between = points.iter().filter(move |&point| share_along(from, to, point, tolerance.weld).is_some());
            let along = (to - from).normalize_or_zero();
            between.chain([from]).map(move |point| End { point, is_new: false, along })
        };
        Self { face, anchors: polygon::edges(face.points()).flat_map(on_edge).collect(), least_gap: tolerance.visible }
    }

    /// The best chord that adds at most `spare_points`, each of which costs `point_price`.
    pub fn best(&self, spots: &[Spot], point_price: f64, spare_points: usize) -> Option<Chord> {
        let narrow: Vec<(Vec3, f32)> = spots.iter().map(|spot| (spot.point.as_vec3(), spot.gain)).collect();
        let mut chords: Vec<Chord> = self.anchors.iter().flat_map(|anchor| self.chords_from(anchor, &narrow)).collect();
        let mut latest = 0;
        for _ in 0..SWINGS {
            let free = chords[latest..].iter().filter(|chord| chord.far_end.is_new);
            let Some(anchor) = free.max_by(|a, b| a.gain.total_cmp(&b.gain)).map(|chord| chord.far_end) else { break };
            latest = chords.len();
            chords.extend(self.chords_from(&anchor, &narrow));
        }
        let value = |chord: &Chord| chord.gain - point_price * chord.new_points as f64;
        let affordable = chords.into_iter().filter(|chord| chord.new_points <= spare_points);
        let best = affordable.max_by(|a, b| value(a).total_cmp(&value(b)))?;
        let behind = spots.iter().filter(|spot| best.plane.distance(spot.point) <= 0.0);
        Some(Chord { gain: behind.map(|spot| f64::from(spot.gain)).sum(), ..best })
    }

    /// The chords from one point to each old point, and the best two to anywhere. Their gains are rough.
    fn chords_from(&self, anchor: &End, spots: &[(Vec3, f32)]) -> Vec<Chord> {
        let normal = self.face.plane().normal;
        let half = BEARINGS as f32 / 2.0;
        let [start, along, inward] = [anchor.point, anchor.along, normal.cross(anchor.along)].map(|it| it.as_vec3());
        // Rises from 0 to `BEARINGS` as a line from the anchor sweeps across the face.
        let bearing = |point: Vec3| {
            let x = along.dot(point - start);
            let y = inward.dot(point - start);
            half - half * x / (x.abs() + y.abs() + f32::MIN_POSITIVE)
        };
        // By bearing, the gain of the spots that the line has passed.
        let mut passed = [0.0; BEARINGS + 2];
        spots.iter().for_each(|&(point, gain)| passed[bearing(point) as usize + 1] += gain);
        (1..passed.len()).for_each(|stop| passed[stop] += passed[stop - 1]);
        let total = passed[BEARINGS + 1];

        let extremes = [f32::max, f32::min].map(|extreme| passed.into_iter().fold(0.0, extreme));
        let new_ends = extremes.into_iter().filter_map(|extreme| {
            let first = passed.iter().position(|&gain| gain == extreme)?;
            let plateau = passed[first + 1..].iter().take_while(|&&gain| gain == extreme).count();
            let x = 1.0 - f64::from((first as f32 + plateau as f32 / 2.0) / half);
            self.far_end(anchor.point, anchor.along * x + normal.cross(anchor.along) * (1.0 - x.abs()))
        });
        let chord = |far_end: End| {
            let gain = passed[(bearing(far_end.point.as_vec3()) + 0.5) as usize];
            let plane = Plane::new(normal.cross(far_end.point - anchor.point).try_normalize()?, far_end.point);
            let (least, greatest) = plane.span(self.face.points());
            let (plane, gain) = if gain > total - gain { (plane, gain) } else { (plane.flipped(), total - gain) };
            let new_points = usize::from(anchor.is_new) + usize::from(far_end.is_new);
            (greatest.min(-least) > self.least_gap).then_some(Chord { plane, new_points, gain: gain.into(), far_end })
        };
        new_ends.chain(self.anchors.iter().copied()).filter_map(chord).collect()
    }

    /// Where a line from a point of the outline leaves the face, unless an old point is about there.
    fn far_end(&self, start: DVec3, way: DVec3) -> Option<End> {
        let exits = polygon::edges(self.face.points()).filter_map(|(from, to)| {
            let outward = (to - from).cross(self.face.plane().normal);
            (outward.dot(way) > 0.0).then(|| (outward.dot(from - start) / outward.dot(way), to - from))
        });
        let (reach, along) = exits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let end = End { point: start + way * reach, is_new: true, along: along.try_normalize()? };
        self.anchors.iter().all(|anchor| anchor.point.distance(end.point) > self.least_gap).then_some(end)
    }
}
