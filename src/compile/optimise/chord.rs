//! Chooses where to cut a face: along the chord that gains most for the piece on one side, after paying for new points.
//!
//! A chord's end is free if it falls on a corner, or on a point that a neighbour's cut left on the outline. So cuts
//! join up into rings round a limb, which add one point for each face.

use glam::{DVec3, Vec3};

use super::points::PointCounter;
use crate::compile::face::Face;
use crate::geometry::polygon::EdgeEnds;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Plane, polygon};

/// How many times the search restarts from the far end of the best chord so far.
const ANCHOR_ROUNDS: usize = 2;
/// How many directions are tried from each anchor: about one for each degree.
const BEARINGS: usize = 192;

/// A point of a face, and the weight of rays that become correct if it is in the piece that moves. The gain is negative
/// if they become wrong.
pub struct GainSample {
    pub point: DVec3,
    pub gain: f32,
}

/// A cut. The piece that moves is behind the plane.
#[derive(Clone, Copy)]
pub struct Chord {
    pub plane: Plane,
    pub new_points: usize,
    /// The total gain of the samples behind the plane.
    pub gain: f64,
    far_end: ChordEnd,
}

/// An end of a chord, on the face's outline.
#[derive(Clone, Copy)]
struct ChordEnd {
    point: DVec3,
    is_new: bool,
    /// The unit direction of the outline from this point on.
    along: DVec3,
}

pub struct ChordFinder<'a> {
    face: &'a Face,
    /// The existing points on the face's outline, at which a chord can end for free.
    anchors: Vec<ChordEnd>,
    /// A new point this near to an old one would be lost in rounding.
    least_gap: f64,
}

impl<'a> ChordFinder<'a> {
    /// `points` must be the points of the face's submodel.
    pub fn new(face: &'a Face, points: &PointCounter, tolerance: &Tolerance) -> Self {
        let on_edge = |(from, to): (DVec3, DVec3)| {
            let between = points.iter().filter(move |&point| {
                polygon::share_on_edge(from, to, point, tolerance.weld, EdgeEnds::Excluded).is_some()
            });
            let along = (to - from).normalize_or_zero();
            between.chain([from]).map(move |point| ChordEnd { point, is_new: false, along })
        };
        Self { face, anchors: polygon::edges(face.points()).flat_map(on_edge).collect(), least_gap: tolerance.visible }
    }

    /// The best chord that adds at most `spare_points`, each of which costs `point_price`.
    pub fn best(&self, gain_samples: &[GainSample], point_price: f64, spare_points: usize) -> Option<Chord> {
        let narrow: Vec<(Vec3, f32)> =
            gain_samples.iter().map(|gain_sample| (gain_sample.point.as_vec3(), gain_sample.gain)).collect();
        let mut chords: Vec<Chord> = self.anchors.iter().flat_map(|anchor| self.chords_from(anchor, &narrow)).collect();
        let mut latest = 0;
        for _ in 0..ANCHOR_ROUNDS {
            let free = chords[latest..].iter().filter(|chord| chord.far_end.is_new);
            let Some(anchor) = free.max_by(|a, b| a.gain.total_cmp(&b.gain)).map(|chord| chord.far_end) else { break };
            latest = chords.len();
            chords.extend(self.chords_from(&anchor, &narrow));
        }
        let value = |chord: &Chord| chord.gain - point_price * chord.new_points as f64;
        let affordable = chords.into_iter().filter(|chord| chord.new_points <= spare_points);
        let best = affordable.max_by(|a, b| value(a).total_cmp(&value(b)))?;
        let behind = gain_samples.iter().filter(|gain_sample| best.plane.distance(gain_sample.point) <= 0.0);
        Some(Chord { gain: behind.map(|gain_sample| f64::from(gain_sample.gain)).sum(), ..best })
    }

    /// The chords from `anchor` to each existing point, and the best two chords to new points. Their gains are
    /// estimates.
    fn chords_from(&self, anchor: &ChordEnd, gain_samples: &[(Vec3, f32)]) -> Vec<Chord> {
        let normal = self.face.plane().normal;
        let half = BEARINGS as f32 / 2.0;
        let [start, along, inward] = [anchor.point, anchor.along, normal.cross(anchor.along)].map(|it| it.as_vec3());
        // Rises from 0 to `BEARINGS` as a line from the anchor sweeps across the face.
        let bearing = |point: Vec3| {
            let x = along.dot(point - start);
            let y = inward.dot(point - start);
            half - half * x / (x.abs() + y.abs() + f32::MIN_POSITIVE)
        };
        // For each bearing, the total gain of the samples that the sweeping line has passed.
        let mut passed = [0.0; BEARINGS + 2];
        gain_samples.iter().for_each(|&(point, gain)| passed[bearing(point) as usize + 1] += gain);
        (1..passed.len()).for_each(|stop| passed[stop] += passed[stop - 1]);
        let total = passed[BEARINGS + 1];

        let extremes = [f32::max, f32::min].map(|extreme| passed.into_iter().fold(0.0, extreme));
        let new_ends = extremes.into_iter().filter_map(|extreme| {
            let first = passed.iter().position(|&gain| gain == extreme)?;
            let plateau = passed[first + 1..].iter().take_while(|&&gain| gain == extreme).count();
            let x = 1.0 - f64::from((first as f32 + plateau as f32 / 2.0) / half);
            self.far_end(anchor.point, anchor.along * x + normal.cross(anchor.along) * (1.0 - x.abs()))
        });
        let chord = |far_end: ChordEnd| {
            let gain = passed[(bearing(far_end.point.as_vec3()) + 0.5) as usize];
            let plane = Plane::new(normal.cross(far_end.point - anchor.point).try_normalize()?, far_end.point);
            let (least, greatest) = plane.span(self.face.points());
            let (plane, gain) = if gain > total - gain { (plane, gain) } else { (plane.flipped(), total - gain) };
            let new_points = usize::from(anchor.is_new) + usize::from(far_end.is_new);
            (greatest.min(-least) > self.least_gap).then_some(Chord { plane, new_points, gain: gain.into(), far_end })
        };
        new_ends.chain(self.anchors.iter().copied()).filter_map(chord).collect()
    }

    /// Where a line from a point of the outline leaves the face. None if an existing point is too near to that.
    fn far_end(&self, start: DVec3, way: DVec3) -> Option<ChordEnd> {
        let exits = polygon::edges(self.face.points()).filter_map(|(from, to)| {
            let outward = (to - from).cross(self.face.plane().normal);
            (outward.dot(way) > 0.0).then(|| (outward.dot(from - start) / outward.dot(way), to - from))
        });
        let (reach, along) = exits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let end = ChordEnd { point: start + way * reach, is_new: true, along: along.try_normalize()? };
        self.anchors.iter().all(|anchor| anchor.point.distance(end.point) > self.least_gap).then_some(end)
    }
}
