//! Reads the keyframes of the animations.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec4;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, animation};

use super::accessor::Accessor;
use super::file::GltfFile;
use super::nodes::NodeTree;
use crate::format::scene::{Animation, Channel, Curve, Interpolation, MAX_KEYS, Property, SceneError};
use crate::report::plain;

/// Every animation, with those of its channels that move a node of the scene.
pub fn read(file: &GltfFile, tree: &NodeTree) -> Vec<Animation> {
    let mut reader = CurveReader { file, times: KeyLists::default(), values: KeyLists::default() };
    let mut animations = Vec::new();
    for (number, animation) in file.root.animations.iter().enumerate() {
        let channel = |channel: &animation::Channel| {
            let node = tree.find(channel.target.node)?;
            let property = match channel.target.path {
                Checked::Valid(animation::Property::Translation) => Property::Translation,
                Checked::Valid(animation::Property::Rotation) => Property::Rotation,
                Checked::Valid(animation::Property::Scale) => Property::Scale,
                Checked::Valid(animation::Property::MorphTargetWeights) => Property::ShapeKeys,
                Checked::Invalid => Property::Other,
            };
            Some(Channel {
                node,
                property,
                curve: reader.curve(animation.samplers.get(channel.sampler.value()), property),
            })
        };
        animations.push(Animation {
            name: animation.name.as_deref().map_or_else(|| format!("Animation {number}"), plain),
            channels: animation.channels.iter().filter_map(channel).collect(),
        });
    }
    animations
}

struct CurveReader<'a> {
    file: &'a GltfFile,
    times: KeyLists<f64>,
    values: KeyLists<DVec4>,
}

impl CurveReader<'_> {
    fn curve(&mut self, sampler: Option<&animation::Sampler>, property: Property) -> Result<Curve, SceneError> {
        let sampler = sampler.ok_or_else(|| SceneError::damaged("a channel has no sampler"))?;
        Ok(Curve {
            times: self.times.get(self.file, sampler.input, |[time]| time)?,
            values: match property {
                Property::ShapeKeys | Property::Other => Arc::default(),
                _ => self.values.get(self.file, sampler.output, DVec4::from_array)?,
            },
            interpolation: match sampler.interpolation {
                Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
                Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
                _ => Interpolation::Linear,
            },
        })
    }
}

/// The accessors that have been read so far. Many channels usually share one list of times.
#[derive(Default)]
struct KeyLists<T> {
    lists: HashMap<Index<json::Accessor>, Arc<[T]>>,
    total: usize,
}

impl<T> KeyLists<T> {
    fn get<const N: usize>(
        &mut self,
        file: &GltfFile,
        index: Index<json::Accessor>,
        convert: fn([f64; N]) -> T,
    ) -> Result<Arc<[T]>, SceneError> {
        if let Some(known) = self.lists.get(&index) {
            return Ok(known.clone());
        }
        let accessor = Accessor::new(file, index)?;
        if accessor.count() > MAX_KEYS - self.total {
            return Err(SceneError::too_many_keys());
        }
        self.total += accessor.count();
        Ok(self.lists.entry(index).or_insert(accessor.all().map(convert).collect()).clone())
    }
}
