//! Reads each take as linear keyframes.

use glam::DVec4;
use ufbx::{AllocatorOpts, BakeOpts};

use super::values::{MEMORY_LIMIT, rotation, vector};
use crate::format::scene::{Animation, Channel, Curve, Interpolation, MAX_KEYS, Property, SceneError, SceneNode};
use crate::report::plain;

/// A key this near to the node's own value, as a share of that value, does not move the node.
const STILL_SHARE: f64 = 1e-4;

/// Every take, with those of its channels that move a node.
pub fn read(
    source: &ufbx::Scene,
    nodes: &[SceneNode],
    positions: &[Option<usize>],
) -> Result<Vec<Animation>, SceneError> {
    let mut takes: Vec<(String, Vec<Channel>)> = Vec::new();
    let mut key_count = 0;
    for take in &source.anim_stacks {
        let name = plain(&take.element.name);
        let within_limit = || AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
        let options = BakeOpts {
            temp_allocator: within_limit(),
            result_allocator: within_limit(),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(source, &take.anim, options).map_err(|error| {
            SceneError::damaged(format!("the animation \"{name}\" cannot be read ({})", error.description))
        })?;
        let mut channels = Vec::new();
        for keys in &baked.nodes {
            key_count += keys.translation_keys.len() + keys.rotation_keys.len() + keys.scale_keys.len();
            if key_count > MAX_KEYS {
                return Err(SceneError::too_many_keys());
            }
            if let Some(node) = positions[keys.typed_id as usize] {
                channels.extend(channels_of(keys, node));
            }
        }
        takes.push((name, channels));
    }
    // Exporters write keys for every bone, whether or not it moves, and often a take in which nothing does.
    let moves = |channel: &Channel| moves_node(channel, &nodes[channel.node]);
    let is_animated = takes.iter().flat_map(|take| &take.1).any(moves);
    let animation = |(name, mut channels): (String, Vec<Channel>)| {
        if channels.iter().any(moves) || !is_animated {
            channels.retain(moves);
        } else {
            // Among other takes, this one is a pose too: the one that the scene was saved in.
            channels.truncate(1);
        }
        Animation { name, channels }
    };
    Ok(takes.into_iter().map(animation).collect())
}

fn moves_node(channel: &Channel, node: &SceneNode) -> bool {
    let own = match channel.property {
        Property::Translation => node.local.translation.extend(0.0),
        Property::Rotation => node.local.rotation.into(),
        _ => node.local.scale.extend(0.0),
    };
    let mut values = channel.curve.iter().flat_map(|curve| curve.values.iter());
    values.any(|value| value.distance(own) > STILL_SHARE * own.length())
}

fn channels_of(keys: &ufbx::BakedNode, node: usize) -> impl Iterator<Item = Channel> {
    let vectors = |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).extend(0.0))).collect();
    let rotations = keys.rotation_keys.iter().map(|key| (key.time, rotation(key.value).into())).collect();
    let properties: [(Property, Vec<(f64, DVec4)>); 3] = [
        (Property::Translation, vectors(&keys.translation_keys)),
        (Property::Rotation, rotations),
        (Property::Scale, vectors(&keys.scale_keys)),
    ];
    properties.into_iter().filter(|(_, keys)| !keys.is_empty()).map(move |(property, keys)| {
        let curve = Curve {
            times: keys.iter().map(|key| key.0).collect(),
            values: keys.iter().map(|key| key.1).collect(),
            interpolation: Interpolation::Linear,
        };
        Channel { node, property, curve: Ok(curve) }
    })
}
