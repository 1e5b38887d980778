//! Finds which way a download faces.
//!
//! Its mirror plane gives the axis. Then each clue votes for one end of that axis, from -1 to 1: its toes, the way that
//! its planted feet move, the reach of its attacks, and the places of its head and tail. A model is turned only if the
//! votes add up to more than any one clue can give.

use glam::{DMat4, DVec3};

use super::clip_names::{ClipAction, words};
use super::clips::MergedClip;
use super::nodes::Nodes;
use super::triangles::SceneTriangle;
use crate::format::scene::SceneError;
use crate::geometry::{Bounds, Bvh, Triangle};
use crate::import::problems;
use crate::report::{Problem, listed};

/// How many points stand for the surface, and how many frames for a clip.
const SAMPLES: usize = 1500;
const FRAMES: usize = 24;
/// How many clips of one kind are looked at.
const MAX_CLIPS: usize = 4;
/// A model mirrors itself if its mirror image lies within this share of its radius of it, on average.
const MIRROR_SHARE: f64 = 0.012;
/// It faces sideways if it is so many times nearer to its mirror image that way.
const SIDEWAYS_FACTOR: f64 = 3.0;
/// The sums of votes that turn a model, and that give a hint.
const STRONG_VOTE: f64 = 1.3;
const WEAK_VOTE: f64 = 0.45;
/// The feet are this lowest share of the height, and the shins the range above them.
const FOOT_SHARE: f64 = 0.05;
const SHINS: std::ops::Range<f64> = 0.1..0.2;
/// The offsets, in radii, at which a clue gives its full vote.
const FULL_TOES: f64 = 0.04;
const FULL_REACH: f64 = 0.2;
const FULL_STRIDE: f64 = 0.2;
const FULL_HEAD: f64 = 0.3;
const FULL_TAPER: f64 = 0.12;

const ATTACKS: [ClipAction; 3] = [ClipAction::Shooting, ClipAction::ShootingWithRecoil, ClipAction::Attacking];
const FRONT_WORDS: [&str; 7] = ["head", "eye", "eyes", "face", "nose", "beak", "jaw"];
const REAR_WORDS: [&str; 4] = ["tail", "exhaust", "thruster", "nozzle"];

/// A point of the surface, with the node that it follows.
struct Sample {
    point: DVec3,
    node: usize,
}

/// The turn in degrees that brings a model's front forward, if the evidence for one is strong. Weak evidence only gives
/// a note.
pub(super) fn turn_degrees(
    nodes: &Nodes,
    triangles: &[SceneTriangle],
    clips: &[MergedClip],
    report: &mut Vec<Problem>,
) -> Result<f64, SceneError> {
    let samples = spread_over(triangles);
    let bounds: Bounds = triangles.iter().flat_map(|triangle| triangle.points).collect();
    let [across_x, across_z] = mirror_misses(triangles, &samples, bounds);
    let is_sideways = across_z < MIRROR_SHARE && across_x > SIDEWAYS_FACTOR * across_z.max(MIRROR_SHARE / 2.0);
    let figure = Figure { nodes, samples, bounds, axis: if is_sideways { DVec3::X } else { DVec3::Z } };

    let mut clues = vec![
        ("feet", figure.toes()),
        ("walk", figure.mean_vote(clips, &[ClipAction::Moving], Figure::stride)?),
        ("attack", figure.mean_vote(clips, &ATTACKS, Figure::reach)?),
        ("head and tail", figure.head_and_tail()),
    ];
    let is_strong = clues.iter().map(|clue| clue.1).sum::<f64>().abs() >= STRONG_VOTE;
    if clips.is_empty() && across_x < MIRROR_SHARE && !is_strong {
        clues.push(("shape", figure.taper()));
    }
    let vote: f64 = clues.iter().map(|clue| clue.1).sum();
    let (way, degrees) = match (is_sideways, vote > 0.0) {
        (false, true) => return Ok(0.0),
        (false, false) => ("backwards", 180.0),
        (true, true) => ("to its right", -90.0),
        (true, false) => ("to its left", 90.0),
    };
    let reasons = listed(clues.iter().filter(|clue| clue.1 * vote.signum() > 0.2).map(|clue| clue.0));
    if is_strong {
        let message = format!("By its {reasons} it faced {way}, so it was turned by {degrees}°.");
        report.push(problems::TURNED.problem(message));
        return Ok(degrees);
    }
    if vote.abs() >= WEAK_VOTE && !reasons.is_empty() {
        let message = format!("By its {reasons} it may face {way}, which a turn of {degrees}° would mend.");
        report.push(problems::FACING.problem(message));
    }
    Ok(0.0)
}

/// Points that are spread over the triangles by area.
fn spread_over(triangles: &[SceneTriangle]) -> Vec<Sample> {
    let area = |triangle: &SceneTriangle| Triangle(triangle.points).area();
    let area_each = triangles.iter().map(area).sum::<f64>() / SAMPLES as f64;
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples = Vec::new();
    let mut area_so_far = 0.0;
    for triangle in triangles {
        area_so_far += area(triangle);
        while (samples.len() as f64 + 0.5) * area_each < area_so_far && samples.len() < SAMPLES {
            let towards_edge = random.f64().sqrt();
            let along_edge = random.f64();
            let [a, b, c] = triangle.points;
            samples.push(Sample { point: a.lerp(b.lerp(c, along_edge), towards_edge), node: triangle.owner() });
        }
    }
    samples
}

/// How far the surface lies from its mirror image across X, and across Z, on average and in radii.
fn mirror_misses(triangles: &[SceneTriangle], samples: &[Sample], bounds: Bounds) -> [f64; 2] {
    let bvh: Bvh = triangles.iter().map(|triangle| Triangle(triangle.points).bounds()).enumerate().collect();
    let distance_to_surface = |point: DVec3| {
        let squared = |index: usize| {
            let triangle = Triangle(triangles[index].points);
            triangle.at(triangle.nearest(point)).distance_squared(point)
        };
        bvh.nearest(point, f64::INFINITY, |index| Some(squared(index))).map_or(0.0, |index| squared(index).sqrt())
    };
    [DVec3::X, DVec3::Z].map(|normal| {
        let mirrored = samples.iter().map(|it| it.point - normal * 2.0 * normal.dot(it.point - bounds.centre()));
        mean(mirrored.map(distance_to_surface)).unwrap_or(0.0) / bounds.radius()
    })
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// A model at rest, and the axis along which it faces one way or the other.
struct Figure<'a> {
    nodes: &'a Nodes<'a>,
    samples: Vec<Sample>,
    bounds: Bounds,
    axis: DVec3,
}

impl Figure<'_> {
    /// The vote of a clue that lies `offset` along the axis, and gives its full vote at `full` radii.
    fn vote(&self, offset: f64, full: f64) -> f64 {
        (offset / (full * self.bounds.radius())).clamp(-1.0, 1.0)
    }

    fn height_share(&self, point: DVec3) -> f64 {
        (point.y - self.bounds.min.y) / self.bounds.size().y
    }

    /// Toes reach further than heels. Only a figure that is taller than it is long has such feet.
    fn toes(&self) -> f64 {
        let middle_of = |heights: std::ops::Range<f64>| {
            let slab = self.samples.iter().map(|it| it.point).filter(|&it| heights.contains(&self.height_share(it)));
            Some(slab.collect::<Bounds>()).filter(|slab| !slab.is_empty()).map(|slab| slab.centre().dot(self.axis))
        };
        let stands = self.bounds.size().y > 1.5 * self.bounds.size().dot(self.axis);
        let offset = middle_of(0.0..FOOT_SHARE).zip(middle_of(SHINS)).map(|(feet, shins)| feet - shins);
        offset.filter(|_| stands).map_or(0.0, |offset| self.vote(offset, FULL_TOES))
    }

    fn head_and_tail(&self) -> f64 {
        let middle_of = |list: &[&str]| {
            let is_named = |node: usize| words(&self.nodes[node].source.name).iter().any(|it| list.contains(&&**it));
            let named_above = self.nodes.nearest_above(is_named);
            mean(self.samples.iter().filter(|it| named_above[it.node].is_some()).map(|it| it.point.dot(self.axis)))
        };
        let middle = middle_of_all(&self.samples, self.axis);
        let offset = middle_of(&FRONT_WORDS).unwrap_or(middle) - middle_of(&REAR_WORDS).unwrap_or(middle);
        self.vote(offset, FULL_HEAD)
    }

    /// A craft has most of its surface behind its middle, and a narrow nose.
    fn taper(&self) -> f64 {
        self.vote(self.bounds.centre().dot(self.axis) - middle_of_all(&self.samples, self.axis), FULL_TAPER)
    }

    /// The mean vote of the clips that show one of these actions. `vote_of` is given the samples in each frame.
    fn mean_vote(
        &self,
        clips: &[MergedClip],
        actions: &[ClipAction],
        vote_of: fn(&Self, &[Vec<DVec3>]) -> f64,
    ) -> Result<f64, SceneError> {
        let goes_elsewhere = |name: &str| {
            let elsewhere = ["back", "backward", "backwards", "left", "right", "strafe"];
            words(name).iter().any(|word| elsewhere.contains(&word.as_str()))
        };
        let suits = |clip: &&MergedClip| actions.contains(&ClipAction::of(&clip.name)) && !goes_elsewhere(&clip.name);
        let mut votes = Vec::new();
        for clip in clips.iter().filter(suits).take(MAX_CLIPS) {
            let mut frames = Vec::new();
            for seconds in clip.even_times(FRAMES)? {
                let mut locals = self.nodes.locals();
                clip.apply(seconds, &mut locals)?;
                let motions: Vec<DMat4> = self.nodes.motions(&locals);
                frames
                    .push(self.samples.iter().map(|it| (motions[it.node] * it.point.extend(1.0)).truncate()).collect());
            }
            votes.push(vote_of(self, &frames));
        }
        Ok(mean(votes.into_iter()).unwrap_or(0.0))
    }

    /// A foot on the ground moves backwards under the body.
    fn stride(&self, frames: &[Vec<DVec3>]) -> f64 {
        let mut travelled = 0.0;
        for pair in frames.windows(2) {
            let steps = || pair[0].iter().zip(&pair[1]);
            let height = |(from, to): (&DVec3, &DVec3)| from.y.max(to.y);
            let ground = steps().map(height).fold(f64::INFINITY, f64::min) + 0.01 * self.bounds.size().y;
            let along = |(from, to): (&DVec3, &DVec3)| (*to - *from).dot(self.axis);
            let planted = mean(steps().filter(|&step| height(step) <= ground).map(along));
            travelled += mean(steps().map(along)).unwrap_or(0.0) - planted.unwrap_or(0.0);
        }
        self.vote(travelled, FULL_STRIDE)
    }

    /// An attack reaches out further towards the front than towards the back.
    fn reach(&self, frames: &[Vec<DVec3>]) -> f64 {
        let gain = |way: DVec3| {
            let at_rest = self.samples.iter().map(|it| it.point.dot(way)).fold(f64::MIN, f64::max);
            frames.iter().flatten().map(|point| point.dot(way)).fold(at_rest, f64::max) - at_rest
        };
        self.vote(gain(self.axis) - gain(-self.axis), FULL_REACH)
    }
}

fn middle_of_all(samples: &[Sample], axis: DVec3) -> f64 {
    mean(samples.iter().map(|sample| sample.point.dot(axis))).unwrap_or(0.0)
}
