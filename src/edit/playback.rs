//! A robot in motion: going through poses, or breaking apart.

use glam::{DAffine3, DVec3};

use super::{Cue, Sequence};
use crate::geometry::Bounds;
use crate::model::{Angles, Pose, Robot, Skeleton, SubmodelId};

/// The game turns every angle by one full turn a second, faster into recoil and flinch, and faster yet for a robot
/// that claws. These are in the units of [`Angles`].
const TURN_RATE: f64 = 65536.0;
const JOLT_RATE: f64 = 4.0 * TURN_RATE;
const MELEE_RATE: f64 = 24.0 * TURN_RATE;
/// How long the robot is held before a run starts, and after it ends.
const PAUSE_SECONDS: f64 = 0.4;
const FLIGHT_SECONDS: f64 = 2.4;
const TUMBLE_RADIANS: f64 = 4.0;

/// What a playback shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Animation {
    /// The joints go from rest through a sequence, and back to rest.
    Poses(Sequence),
    /// Every submodel flies off alone.
    Debris,
}

/// An animation that repeats, and how far it has got.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    /// What is played.
    pub animation: Animation,
    /// The seconds since this repetition began.
    pub seconds: f64,
    /// Whether time stands still.
    pub is_paused: bool,
}

/// A stretch of time in which the joints go from one pose to another, or hold one.
struct Segment {
    from: Pose,
    to: Pose,
    rate: f64,
    seconds: f64,
}

impl Playback {
    /// How far a piece of debris flies, in radii of the robot.
    pub(crate) const DEBRIS_REACH: f64 = 0.8;

    /// A playback at its start.
    pub fn new(animation: Animation) -> Self {
        Self { animation, seconds: 0.0, is_paused: false }
    }

    /// The seconds that one repetition takes.
    pub fn length(&self, robot: &Robot) -> f64 {
        match &self.animation {
            Animation::Poses(sequence) => segments(sequence, robot).iter().map(|segment| segment.seconds).sum(),
            Animation::Debris => FLIGHT_SECONDS + 2.0 * PAUSE_SECONDS,
        }
    }

    /// Lets time pass, unless it is paused.
    pub fn advance(&mut self, robot: &Robot, seconds: f64) {
        if !self.is_paused {
            self.seconds = (self.seconds + seconds) % self.length(robot);
        }
    }

    /// The pose that the joints are in or turning to. Debris has none.
    pub fn pose(&self, robot: &Robot) -> Option<Pose> {
        self.segment(robot).map(|(segment, _)| segment.to)
    }

    /// Where each submodel is now.
    pub fn motions(&self, robot: &Robot) -> Vec<DAffine3> {
        let skeleton = robot.skeleton();
        let Some((segment, seconds)) = self.segment(robot) else {
            let share = ((self.seconds - PAUSE_SECONDS) / FLIGHT_SECONDS).clamp(0.0, 1.0);
            let reach = robot.radius() * Self::DEBRIS_REACH;
            return skeleton.ids().map(|id| flight(robot, id, reach, share)).collect();
        };
        let turned = |id: SubmodelId| {
            let [from, to] = [segment.from, segment.to].map(|pose| skeleton[id].poses[pose.index()]);
            from.towards(to, turns(from, to).map(|turn| (segment.rate * seconds / turn).min(1.0)))
        };
        skeleton.motions(&skeleton.ids().map(turned).collect::<Vec<_>>())
    }

    /// The present segment of a sequence, and the seconds since it began.
    fn segment(&self, robot: &Robot) -> Option<(Segment, f64)> {
        let Animation::Poses(sequence) = &self.animation else { return None };
        let mut segments = segments(sequence, robot).into_iter().peekable();
        let mut left = self.seconds;
        while let Some(segment) = segments.next() {
            if left < segment.seconds || segments.peek().is_none() {
                return Some((segment, left));
            }
            left -= segment.seconds;
        }
        None
    }
}

fn turns(from: Angles, to: Angles) -> [f64; 3] {
    std::array::from_fn(|axis| f64::from(to.to_array()[axis].wrapping_sub(from.to_array()[axis])).abs())
}

fn longest_turn(skeleton: &Skeleton, from: Pose, to: Pose) -> f64 {
    let moving = skeleton.joints.iter().filter(|joint| joint.parent.is_some());
    moving.flat_map(|joint| turns(joint.poses[from.index()], joint.poses[to.index()])).fold(0.0, f64::max)
}

fn segments(sequence: &Sequence, robot: &Robot) -> Vec<Segment> {
    let skeleton = robot.skeleton();
    let mut now = Pose::Rest;
    let pause = Cue::Wait(PAUSE_SECONDS);
    let segment = |cue: &Cue| match *cue {
        Cue::Wait(seconds) => Segment { from: now, to: now, rate: TURN_RATE, seconds },
        Cue::Turn(to) => {
            let rate = match to {
                _ if robot.stats.melee == Some(true) => MELEE_RATE,
                Pose::Recoil | Pose::Flinch => JOLT_RATE,
                _ => TURN_RATE,
            };
            let from = std::mem::replace(&mut now, to);
            Segment { from, to, rate, seconds: longest_turn(&skeleton, from, to) / rate }
        }
    };
    [&[pause], sequence.cues(), &[pause, Cue::Turn(Pose::Rest)]].concat().iter().map(segment).collect()
}

/// A piece tumbles away from the middle, slowing down. The body only tumbles.
fn flight(robot: &Robot, id: SubmodelId, reach: f64, share: f64) -> DAffine3 {
    let bounds: Bounds = robot[id].points().collect();
    let centre = if bounds.is_empty() { robot[id].joint.pivot } else { bounds.centre() };
    let (sine, cosine) = libm::sincos(f64::from(id.0) * 2.4);
    let axis = DVec3::new(sine, 0.6, cosine).normalize();
    let way = if id == SubmodelId::ROOT { DVec3::ZERO } else { centre.normalize_or(axis) };
    DAffine3::from_translation(centre + way * reach * share * (2.0 - share))
        * DAffine3::from_axis_angle(axis, TUMBLE_RADIANS * share)
        * DAffine3::from_translation(-centre)
}
