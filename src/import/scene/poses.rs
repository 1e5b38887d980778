//! Reads the five poses from the animations that are named for them.

use glam::{DMat3, DMat4, DQuat, DVec3};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked;
use gltf::json::{self};

use super::base_name;
use super::nodes::{Local, Nodes};
use crate::format::gltf::{Accessor, Document, GltfError};
use crate::geometry::tolerance::STILL_SHARE;
use crate::import::kinds;
use crate::model::{Angles, Pose};
use crate::report::{Problem, listed, plain};

/// For each pose and node, the motion from where the node was modelled.
pub(super) struct Poses {
    motions: [Vec<DMat4>; 5],
}

impl Poses {
    pub fn of(document: &Document, nodes: &Nodes, report: &mut Vec<Problem>) -> Result<Self, GltfError> {
        let modelled: Vec<Local> = nodes.all.iter().map(|node| node.local).collect();
        let (mut posed, mut ignored): ([Option<Vec<Local>>; 5], _) = (Default::default(), Vec::new());
        for animation in &document.root.animations {
            let name = animation.name.as_deref().unwrap_or("");
            match Pose::named(base_name(name.trim())) {
                Some(pose) => {
                    let locals = posed[pose.index()].get_or_insert_with(|| modelled.clone());
                    apply_last_keys(document, nodes, animation, locals, report)
                        .map_err(|error| GltfError(format!("in the animation \"{}\", {error}", plain(name))))?;
                }
                None => ignored.push(format!("\"{}\"", plain(name))),
            }
        }
        if !ignored.is_empty() {
            report.push(kinds::IGNORED_ANIMATION.problem(format!(
                "Ignored the animation {}: a pose must be named rest, alert, fire, recoil or flinch.",
                listed(ignored)
            )));
        }
        let missing = Pose::ALL.into_iter().filter(|&pose| pose != Pose::Rest && posed[pose.index()].is_none());
        let missing = listed(missing.map(Pose::name));
        if !missing.is_empty() && posed.iter().any(Option::is_some) {
            report.push(kinds::MISSING_POSES.problem(format!(
                "With no animation for {missing}, the robot rests there. \
                 Blender may leave out an action unless it is active or on an NLA track."
            )));
        }
        let motions = |pose: Pose| {
            let locals = posed[pose.index()].as_ref().or(posed[Pose::Rest.index()].as_ref()).unwrap_or(&modelled);
            let motion = |(world, node): (DMat4, &super::nodes::Node)| {
                Some(world * node.world.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY)
            };
            nodes.worlds(locals).into_iter().zip(&nodes.all).map(motion).collect()
        };
        Ok(Self { motions: Pose::ALL.map(motions) })
    }

    /// How a node moves in each pose, as seen from another, or from the scene.
    pub fn relative(&self, node: usize, to: Option<usize>) -> [Motion; 5] {
        self.motions.each_ref().map(|motions| {
            let motion = to.map_or(DMat4::IDENTITY, |to| motions[to].inverse()) * motions[node];
            Motion(if motion.is_finite() { motion } else { DMat4::IDENTITY })
        })
    }
}

fn apply_last_keys(
    document: &Document,
    nodes: &Nodes,
    animation: &json::Animation,
    locals: &mut [Local],
    report: &mut Vec<Problem>,
) -> Result<(), GltfError> {
    for channel in &animation.channels {
        let Some(node) = nodes.find(channel.target.node) else { continue };
        let sampler = animation.samplers.get(channel.sampler.value());
        let sampler = sampler.ok_or_else(|| GltfError::damaged("a channel has no sampler"))?;
        let keys = Accessor::new(document, sampler.output)?;
        // A spline's key is followed by its tangent.
        let from_end = if sampler.interpolation == Checked::Valid(Interpolation::CubicSpline) { 2 } else { 1 };
        let key: [f64; 4] = keys.get(keys.count().saturating_sub(from_end))?;
        let (local, vector) = (&mut locals[node], DVec3::from_slice(&key));
        match channel.target.path {
            Checked::Valid(Property::Translation) => local.translation = vector,
            Checked::Valid(Property::Rotation) => local.rotation = DQuat::from_array(key),
            Checked::Valid(Property::Scale) => local.scale = vector,
            _ => {
                let (pose, name) = (plain(animation.name.as_deref().unwrap_or("")), &nodes[node].name);
                let message = format!("The pose \"{pose}\" sets shape keys of \"{name}\", which the game cannot do.");
                report.push(kinds::UNPLAYABLE_MOTION.problem(message));
                continue;
            }
        }
        local.matrix = None;
    }
    Ok(())
}

/// Any affine motion, of which the game can play only a turn about a pivot.
#[derive(Clone, Copy)]
pub(super) struct Motion(DMat4);

impl Motion {
    /// The nearest rotation, by polar decomposition.
    fn rotation(self) -> DMat3 {
        let linear = DMat3::from_mat4(self.0);
        let rotation = (0..32).fold(linear, |matrix, _| (matrix + matrix.inverse().transpose()) * 0.5);
        if rotation.is_finite() && rotation.determinant() > 0.0 { rotation } else { DMat3::IDENTITY }
    }

    /// Noise in a key that equals the modelled rotation does not count as a turn.
    pub fn angles(self) -> Angles {
        let angles = Angles::from_rotation(self.rotation());
        if angles.to_array().iter().all(|angle| angle.unsigned_abs() <= 1) { Angles::ZERO } else { angles }
    }

    pub fn scales(self) -> bool {
        !DMat3::from_mat4(self.0).abs_diff_eq(self.rotation(), STILL_SHARE)
    }

    pub fn shifts(self, point: DVec3, radius: f64) -> bool {
        (self.0 * point.extend(1.0)).truncate().distance(point) > STILL_SHARE * radius
    }
}
