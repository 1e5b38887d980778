//! Gives a scene the clips of another file, by the names of its bones.

use std::collections::HashMap;

use super::clip_names::ClipAction;
use crate::format::scene::{Channel, Property, Scene, SceneError};
use crate::import::names::without_prefix;

/// Bones whose offsets from their parents differ by more than this share belong to rigs of different proportions.
const SAME_OFFSET_SHARE: f64 = 0.05;

/// Adds the clips of `other`, whose file has the name `file_stem`.
pub(crate) fn add_clips(scene: &mut Scene, other: Scene, file_stem: &str) -> Result<(), SceneError> {
    let key = |name: &str| without_prefix(name).to_lowercase();
    let by_name: HashMap<String, usize> =
        scene.nodes.iter().enumerate().rev().map(|(index, node)| (key(&node.name), index)).collect();
    let retargeted = |channel: Channel| {
        let source = &other.nodes[channel.node];
        let node = *by_name.get(&key(&source.name))?;
        let [theirs, ours] = [source.local, scene.nodes[node].local];
        // Keys that slide or scale a bone of other proportions would pull the robot apart.
        let is_alike = theirs.translation.distance(ours.translation) <= SAME_OFFSET_SHARE * ours.translation.length()
            && theirs.scale.distance(ours.scale) <= SAME_OFFSET_SHARE * ours.scale.length();
        (is_alike || channel.property == Property::Rotation).then_some(Channel { node, ..channel })
    };
    if other.animations.is_empty() {
        return Err(SceneError("it has no clips".into()));
    }
    let mut clips = other.animations;
    for clip in &mut clips {
        clip.channels = std::mem::take(&mut clip.channels).into_iter().filter_map(retargeted).collect();
    }
    clips.retain(|clip| !clip.channels.is_empty());
    match &mut clips[..] {
        [] => return Err(SceneError("its clips move no bone or object that has the name of one in the robot".into())),
        // Libraries with one clip in each file call them all `mixamo.com` or `Take 001`.
        [only] if ClipAction::of(&only.name) == ClipAction::Unknown => only.name = file_stem.into(),
        _ => {}
    }
    scene.animations.extend(clips);
    Ok(())
}
