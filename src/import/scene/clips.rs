//! The file's animations, and where each puts the nodes at any time.

use std::collections::{BTreeSet, HashMap};

use glam::{DQuat, DVec4};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked;
use gltf::json::{self};

use super::clip_names::{ClipChoice, short_name};
use super::nodes::{Local, Nodes};
use crate::format::gltf::{Accessor, Document, GltfError};
use crate::report::plain;

/// A time that was typed or shown with two decimals may pass the end of its clip by this much.
const ROUNDING_SECONDS: f64 = 0.01;

/// An animation, or several of one name that move different objects.
pub(super) struct Clip<'a> {
    pub name: String,
    document: &'a Document,
    channels: Vec<Channel<'a>>,
    /// The nodes that it has keys for.
    pub nodes: BTreeSet<usize>,
}

struct Channel<'a> {
    node: usize,
    property: Checked<Property>,
    sampler: Option<&'a json::animation::Sampler>,
}

/// The clips that have keys for a node of the scene.
pub(super) fn read<'a>(document: &'a Document, nodes: &Nodes) -> Vec<Clip<'a>> {
    let mut clips = Vec::<Clip>::new();
    let mut by_name = HashMap::new();
    for (number, animation) in document.root.animations.iter().enumerate() {
        let channel = |channel: &json::animation::Channel| {
            let sampler = animation.samplers.get(channel.sampler.value());
            Some(Channel { node: nodes.find(channel.target.node)?, property: channel.target.path, sampler })
        };
        let channels: Vec<Channel> = animation.channels.iter().filter_map(channel).collect();
        let name = animation.name.as_deref().map_or_else(|| format!("Animation {number}"), plain);
        let clip = Clip { name, document, nodes: channels.iter().map(|channel| channel.node).collect(), channels };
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

/// The number of the clip that a choice names: by its whole name, or else by its name without a prefix.
pub(super) fn chosen(clips: &[Clip], choice: &ClipChoice) -> Result<usize, GltfError> {
    let wanted = choice.clip.to_lowercase();
    let by = |name: fn(&str) -> &str| clips.iter().position(|clip| name(&clip.name).to_lowercase() == wanted);
    let exact = clips.iter().position(|clip| clip.name == choice.clip);
    let found = exact.or_else(|| by(str::trim)).or_else(|| by(super::clip_names::without_prefix)).ok_or_else(|| {
        let names = Vec::from_iter(clips.iter().map(|clip| format!("\"{}\"", clip.name))).join(", ");
        let others = if clips.is_empty() { "nor any other".into() } else { format!("only {names}") };
        GltfError(format!("it has no clip \"{}\", {others}", plain(&choice.clip)))
    })?;
    let name = &clips[found].name;
    let end = clips[found].duration()?;
    match choice.seconds.filter(|&seconds| seconds > end + ROUNDING_SECONDS) {
        Some(seconds) => Err(GltfError(format!("the clip \"{name}\" ends at {end:.2} seconds, before {seconds}"))),
        None => Ok(found),
    }
}

impl Clip<'_> {
    fn blame(&self, error: GltfError) -> GltfError {
        GltfError(format!("in the animation \"{}\", {error}", self.name))
    }

    /// The times of each channel's keys.
    fn timelines(&self) -> Result<Vec<Accessor<'_>>, GltfError> {
        let times = self.channels.iter().map(|channel| Accessor::new(self.document, channel.sampler()?.input));
        times.collect::<Result<_, _>>().map_err(|error| self.blame(error))
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> Result<f64, GltfError> {
        let later = |end: f64, times: &Accessor| Ok(end.max(times.get::<1>(times.count().saturating_sub(1))?[0]));
        self.timelines()?.iter().try_fold(0.0, later).map_err(|error| self.blame(error))
    }

    /// The rising times of its keys, unless there are more than `most`.
    pub fn key_times(&self, most: usize) -> Result<Option<Vec<f64>>, GltfError> {
        let mut all = BTreeSet::new();
        for times in self.timelines()? {
            for key in 0..times.count().min(most + 1) {
                all.insert(times.get::<1>(key).map_err(|error| self.blame(error))?[0].abs().to_bits());
            }
            if all.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(all.into_iter().map(f64::from_bits).collect()))
    }

    /// So many times from its start to its end, evenly spaced.
    pub fn even_times(&self, count: usize) -> Result<Vec<f64>, GltfError> {
        let duration = self.duration()?;
        Ok((0..count).map(|frame| duration * frame as f64 / (count - 1) as f64).collect())
    }

    /// The nodes whose shape keys it sets.
    pub fn shaped_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        let is_shape = |channel: &&Channel| channel.property == Checked::Valid(Property::MorphTargetWeights);
        self.channels.iter().filter(is_shape).map(|channel| channel.node)
    }

    /// Sets the transforms that it has keys for to their values at a time.
    pub fn apply(&self, seconds: f64, locals: &mut [Local]) -> Result<(), GltfError> {
        for channel in &self.channels {
            let value = || channel.value(self.document, seconds).map_err(|error| self.blame(error));
            let local = &mut locals[channel.node];
            match channel.property {
                Checked::Valid(Property::Translation) => local.translation = value()?.truncate(),
                Checked::Valid(Property::Rotation) => local.rotation = DQuat::from_vec4(value()?),
                Checked::Valid(Property::Scale) => local.scale = value()?.truncate(),
                _ => continue,
            }
            local.matrix = None;
        }
        Ok(())
    }
}

impl Channel<'_> {
    fn sampler(&self) -> Result<&json::animation::Sampler, GltfError> {
        self.sampler.ok_or_else(|| GltfError::damaged("a channel has no sampler"))
    }

    fn value(&self, document: &Document, seconds: f64) -> Result<DVec4, GltfError> {
        let sampler = self.sampler()?;
        let times = Accessor::new(document, sampler.input)?;
        let values = Accessor::new(document, sampler.output)?;
        let time = |key| times.get(key).map(|[time]| time);
        let value = |index| values.get(index).map(DVec4::from);
        let mut before = 0;
        let mut after = times.count();
        while after - before > 1 {
            let middle = before.midpoint(after);
            *(if time(middle)? <= seconds { &mut before } else { &mut after }) = middle;
        }
        let after = after.min(times.count().saturating_sub(1));
        let span = time(after)? - time(before)?;
        let share = if span > 0.0 { ((seconds - time(before)?) / span).clamp(0.0, 1.0) } else { 0.0 };
        Ok(match sampler.interpolation {
            // Each key of a spline stands between its two tangents.
            Checked::Valid(Interpolation::CubicSpline) => {
                let from = value(3 * before + 1)?;
                let to = value(3 * after + 1)?;
                let leaving = value(3 * before + 2)? * span;
                let arriving = value(3 * after)? * span;
                from.lerp(to, share * share * (3.0 - 2.0 * share))
                    + (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share)
            }
            _ if share == 0.0 || sampler.interpolation == Checked::Valid(Interpolation::Step) => value(before)?,
            _ if self.property == Checked::Valid(Property::Rotation) => {
                let [from, to] =
                    [value(before)?, value(after)?].map(|key| DQuat::from_vec4(key.normalize_or(DVec4::W)));
                from.slerp(to, share).into()
            }
            _ => value(before)?.lerp(value(after)?, share),
        })
    }
}
