//! The file's animations, and where each puts the nodes at any time.

use std::collections::{BTreeSet, HashMap};

use glam::{DQuat, DVec2, DVec4, Vec4Swizzles};

use super::clip_names::short_name;
use super::nodes::Nodes;
use crate::format::scene::{Channel, Curve, Interpolation, LocalTransform, Property, Scene, SceneError};
use crate::model::ClipChoice;
use crate::report::plain;

/// A time that was typed or shown with two decimals may pass the end of its clip by this much.
const ROUNDING_SECONDS: f64 = 0.01;
/// How many evenly spaced frames of a clip are tried for a pose.
pub(super) const FRAMES: usize = 12;
/// A first frame is typical enough if no joint is further than this from the most typical frame.
const TYPICAL_RADIANS: f64 = 0.25;

/// An animation, or several of one name that move different objects.
pub(super) struct MergedClip<'a> {
    pub name: String,
    channels: Vec<&'a Channel>,
    /// The nodes that it has keys for.
    pub nodes: BTreeSet<usize>,
}

/// A time in one of the clips.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ClipFrame {
    pub clip: usize,
    pub seconds: f64,
}

/// The rotation of each node of a clip at one time.
#[derive(Clone)]
struct RotationFrame {
    seconds: f64,
    rotations: Vec<DQuat>,
}

impl RotationFrame {
    fn angles_to<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f64> + 'a {
        self.rotations.iter().zip(&other.rotations).map(|(a, b)| a.angle_between(*b))
    }
}

/// The clips that have keys for a node of the scene.
pub(super) fn read(scene: &Scene) -> Vec<MergedClip<'_>> {
    let mut clips = Vec::<MergedClip>::new();
    let mut by_name = HashMap::new();
    for animation in &scene.animations {
        let clip = MergedClip {
            name: animation.name.clone(),
            channels: animation.channels.iter().collect(),
            nodes: animation.channels.iter().map(|channel| channel.node).collect(),
        };
        if clip.nodes.is_empty() {
            continue;
        }
        let first = *by_name.entry(short_name(&clip.name).to_lowercase()).or_insert(clips.len());
        match clips.get_mut(first).filter(|namesake| namesake.nodes.is_disjoint(&clip.nodes)) {
            Some(namesake) => {
                namesake.channels.extend(clip.channels);
                namesake.nodes.extend(clip.nodes);
            }
            None => clips.push(clip),
        }
    }
    clips
}

/// The index of the clip that a choice names: by its whole name, or else by its name without a prefix.
pub(super) fn chosen(clips: &[MergedClip], choice: &ClipChoice) -> Result<usize, SceneError> {
    let wanted = choice.clip.to_lowercase();
    let by = |name: fn(&str) -> &str| clips.iter().position(|clip| name(&clip.name).to_lowercase() == wanted);
    let exact = clips.iter().position(|clip| clip.name == choice.clip);
    let found =
        exact.or_else(|| by(str::trim)).or_else(|| by(crate::import::names::without_prefix)).ok_or_else(|| {
            let names = Vec::from_iter(clips.iter().map(|clip| format!("\"{}\"", clip.name))).join(", ");
            let others = if clips.is_empty() { "nor any other".into() } else { format!("only {names}") };
            SceneError(format!("it has no clip \"{}\", {others}", plain(&choice.clip)))
        })?;
    let name = &clips[found].name;
    let end = clips[found].duration()?;
    match choice.seconds.filter(|&seconds| seconds > end + ROUNDING_SECONDS) {
        Some(seconds) => Err(SceneError(format!("the clip \"{name}\" ends at {end:.2} seconds, before {seconds}"))),
        None => Ok(found),
    }
}

impl MergedClip<'_> {
    fn named_in(&self, error: SceneError) -> SceneError {
        SceneError(format!("in the animation \"{}\", {error}", self.name))
    }

    fn curves(&self) -> Result<Vec<&Curve>, SceneError> {
        self.channels
            .iter()
            .map(|channel| channel.curve.as_ref().map_err(|error| self.named_in(error.clone())))
            .collect()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> Result<f64, SceneError> {
        let later = |end: f64, curve: &Curve| Ok(end.max(time_at(curve, curve.times.len().saturating_sub(1))?));
        self.curves()?.into_iter().try_fold(0.0, later).map_err(|error| self.named_in(error))
    }

    /// The rising times of its keys, unless there are more than `most`.
    pub fn key_times(&self, most: usize) -> Result<Option<Vec<f64>>, SceneError> {
        let mut all = BTreeSet::new();
        for curve in self.curves()? {
            for key in 0..curve.times.len().min(most + 1) {
                all.insert(time_at(curve, key).map_err(|error| self.named_in(error))?.abs().to_bits());
            }
            if all.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(all.into_iter().map(f64::from_bits).collect()))
    }

    /// So many times from its start to its end, evenly spaced.
    pub fn even_times(&self, count: usize) -> Result<Vec<f64>, SceneError> {
        let duration = self.duration()?;
        Ok((0..count).map(|frame| duration * frame as f64 / (count - 1) as f64).collect())
    }

    /// The time of a frame to rest in. The first frame is preferred if it is much the same as the one that differs least
    /// from all others, because animators usually start from their chosen stance.
    pub fn typical_time(&self, modelled: &[LocalTransform]) -> Result<f64, SceneError> {
        let frames = self.frames_by_typicality(modelled)?;
        let is_first = |frame: &&RotationFrame| frame.seconds == 0.0;
        let is_alike = |first: &RotationFrame| first.angles_to(&frames[0]).all(|angle| angle <= TYPICAL_RADIANS);
        Ok(if frames.iter().find(is_first).is_some_and(is_alike) { 0.0 } else { frames[0].seconds })
    }

    /// The time at which the legs of a walk pass each other: the frame in which the nodes lie closest together
    /// when seen from above. Of frames that tie, it is the most typical.
    pub fn balanced_time(&self, nodes: &Nodes) -> Result<f64, SceneError> {
        let mut locals = nodes.locals();
        let frames = self.frames_by_typicality(&locals)?;
        let mut best = (f32::INFINITY, 0.0);
        for frame in &frames {
            self.apply(frame.seconds, &mut locals)?;
            let motions = nodes.motions(&locals);
            let place = |&node: &usize| (motions[node] * nodes[node].origin().extend(1.0)).xz();
            let middle = self.nodes.iter().map(place).sum::<DVec2>() / self.nodes.len() as f64;
            let spread = self.nodes.iter().map(|node| place(node).distance_squared(middle)).sum::<f64>() as f32;
            if spread < best.0 {
                best = (spread, frame.seconds);
            }
        }
        Ok(best.1)
    }

    /// Evenly spaced frames, starting with the one that differs least from all the others.
    fn frames_by_typicality(&self, modelled: &[LocalTransform]) -> Result<Vec<RotationFrame>, SceneError> {
        let mut locals = modelled.to_vec();
        let mut frames = Vec::new();
        for seconds in self.even_times(FRAMES)? {
            self.apply(seconds, &mut locals)?;
            let rotations = self.nodes.iter().map(|&node| locals[node].unit_rotation()).collect();
            frames.push(RotationFrame { seconds, rotations });
        }
        let all = frames.clone();
        let difference = |frame: &RotationFrame| -> f64 {
            all.iter().flat_map(|other| frame.angles_to(other)).map(|angle| angle * angle).sum()
        };
        // The sum is rounded, so that noise does not choose between two frames that are alike.
        frames.sort_by_cached_key(|frame| (difference(frame) as f32).to_bits());
        Ok(frames)
    }

    /// The nodes whose shape keys it sets.
    pub fn shaped_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.channels.iter().filter(|channel| channel.property == Property::ShapeKeys).map(|channel| channel.node)
    }

    /// Sets the transforms that it has keys for to their values at a time.
    pub fn apply(&self, seconds: f64, locals: &mut [LocalTransform]) -> Result<(), SceneError> {
        for channel in &self.channels {
            let value = || sample(channel, seconds).map_err(|error| self.named_in(error));
            let local = &mut locals[channel.node];
            match channel.property {
                Property::Translation => local.translation = value()?.truncate(),
                Property::Rotation => local.rotation = DQuat::from_vec4(value()?),
                Property::Scale => local.scale = value()?.truncate(),
                _ => continue,
            }
            local.matrix = None;
        }
        Ok(())
    }
}

fn time_at(curve: &Curve, key: usize) -> Result<f64, SceneError> {
    curve.times.get(key).copied().filter(|time| time.is_finite()).ok_or_else(unusable_key)
}

fn unusable_key() -> SceneError {
    SceneError::damaged("a keyframe is missing, infinite or NaN")
}

/// A channel's value at a time.
fn sample(channel: &Channel, seconds: f64) -> Result<DVec4, SceneError> {
    let curve = channel.curve.as_ref().map_err(SceneError::clone)?;
    let time = |key: usize| time_at(curve, key);
    let value =
        |index: usize| curve.values.get(index).copied().filter(|value| value.is_finite()).ok_or_else(unusable_key);
    let mut before = 0;
    let mut after = curve.times.len();
    while after - before > 1 {
        let middle = before.midpoint(after);
        *(if time(middle)? <= seconds { &mut before } else { &mut after }) = middle;
    }
    let after = after.min(curve.times.len().saturating_sub(1));
    let span = time(after)? - time(before)?;
    let share = if span > 0.0 { ((seconds - time(before)?) / span).clamp(0.0, 1.0) } else { 0.0 };
    Ok(match curve.interpolation {
        // Each key of a spline is stored between its two tangents.
        Interpolation::CubicSpline => {
            let from = value(3 * before + 1)?;
            let to = value(3 * after + 1)?;
            let leaving = value(3 * before + 2)? * span;
            let arriving = value(3 * after)? * span;
            from.lerp(to, share * share * (3.0 - 2.0 * share))
                + (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share)
        }
        _ if share == 0.0 || curve.interpolation == Interpolation::Step => value(before)?,
        _ if channel.property == Property::Rotation => {
            let [from, to] = [value(before)?, value(after)?].map(|key| DQuat::from_vec4(key.normalize_or(DVec4::W)));
            from.slerp(to, share).into()
        }
        _ => value(before)?.lerp(value(after)?, share),
    })
}
