//! Poses, and where they put each submodel.

use std::f64::consts::TAU;

use binrw::binrw;
use glam::{DAffine3, DMat3, DVec3, EulerRot};
use serde::{Deserialize, Serialize};

use super::SubmodelId;

/// The five poses that the game moves a robot between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Pose {
    /// Unaware of the player.
    Rest,
    /// Aware of the player.
    Alert,
    /// About to fire.
    Fire,
    /// Just after firing.
    Recoil,
    /// Hit.
    Flinch,
}

impl Pose {
    /// In the game's order.
    pub const ALL: [Self; 5] = [Self::Rest, Self::Alert, Self::Fire, Self::Recoil, Self::Flinch];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["rest", "alert", "fire", "recoil", "flinch"][self.index()]
    }

    /// The pose of that name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pose| pose.name().eq_ignore_ascii_case(name))
    }

    /// Its place in the game's tables.
    pub fn index(self) -> usize {
        self as usize
    }
}

impl TryFrom<String> for Pose {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        super::names::keyword(&text, &Self::ALL.map(|pose| (pose.name(), pose)))
    }
}

/// A joint's rotation as the game stores it. 65536 is a full turn.
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angles {
    /// Tips +Z towards -Y. Applied second.
    pub pitch: i16,
    /// Turns +X towards +Y. Applied first.
    pub bank: i16,
    /// Turns +Z towards +X. Applied last.
    pub heading: i16,
}

impl Angles {
    /// No rotation: the model as built.
    pub const ZERO: Self = Self { pitch: 0, bank: 0, heading: 0 };
    const STEP_RADIANS: f64 = TAU / 65536.0;

    /// From pitch, bank and heading in radians.
    pub fn from_radians(radians: [f64; 3]) -> Self {
        Self::from_array(radians.map(|angle| (angle / Self::STEP_RADIANS).round() as i64 as i16))
    }

    /// Pitch, bank and heading in radians.
    pub fn to_radians(self) -> [f64; 3] {
        self.to_array().map(|angle| f64::from(angle) * Self::STEP_RADIANS)
    }

    /// From pitch, bank and heading.
    pub fn from_array([pitch, bank, heading]: [i16; 3]) -> Self {
        Self { pitch, bank, heading }
    }

    /// Pitch, bank and heading.
    pub fn to_array(self) -> [i16; 3] {
        [self.pitch, self.bank, self.heading]
    }

    /// The angles nearest to a rotation.
    pub fn from_rotation(rotation: DMat3) -> Self {
        let (heading, pitch, bank) = rotation.to_euler(EulerRot::YXZ);
        Self::from_radians([pitch, bank, heading])
    }

    /// The rotation from the submodel's frame to its parent's.
    pub fn rotation(self) -> DMat3 {
        let [pitch, bank, heading] = self.to_radians();
        DMat3::from_euler(EulerRot::YXZ, heading, pitch, bank)
    }

    /// The same turn in a mirror at X = 0.
    pub fn mirrored(self) -> Self {
        Self { bank: self.bank.wrapping_neg(), heading: self.heading.wrapping_neg(), ..self }
    }

    /// Each angle turned its own share of the way to `goal`, the short way round, as the game turns them.
    pub(crate) fn towards(self, goal: Self, shares: [f64; 3]) -> Self {
        let from = self.to_array();
        let to = goal.to_array();
        let turned = |i: usize| from[i].wrapping_add((f64::from(to[i].wrapping_sub(from[i])) * shares[i]) as i16);
        Self::from_array(std::array::from_fn(turned))
    }
}

/// How one submodel hangs from its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// None for the root.
    pub parent: Option<SubmodelId>,
    /// In model space, with all angles zero.
    pub pivot: DVec3,
    /// Its angles in each [`Pose`]. The game never turns the root.
    pub poses: [Angles; 5],
}

/// The joints of a model, by submodel number. Every chain of parents ends at the root, but a parent may have a
/// higher number than its child.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// One for each submodel.
    pub joints: Vec<Joint>,
}

impl Skeleton {
    /// Every submodel.
    pub fn ids(&self) -> impl Iterator<Item = SubmodelId> + use<> {
        (0..self.joints.len()).map(SubmodelId::at)
    }

    /// The submodels that hang directly from `parent`, in number order.
    pub fn children(&self, parent: SubmodelId) -> impl Iterator<Item = SubmodelId> + '_ {
        self.ids().filter(move |&id| self[id].parent == Some(parent))
    }

    /// Every submodel with its [`level`](Self::level), each followed by all that hang below it.
    pub(crate) fn tree_order(&self) -> Vec<(SubmodelId, usize)> {
        let mut order = Vec::new();
        let mut pending = Vec::from_iter(self.ids().next().map(|root| (root, 0)));
        while let Some((id, level)) = pending.pop() {
            order.push((id, level));
            let first = pending.len();
            pending.extend(self.children(id).map(|child| (child, level + 1)));
            pending[first..].reverse();
        }
        order
    }

    /// `id`, its parent, and so on up to the root.
    pub(crate) fn lineage(&self, id: SubmodelId) -> impl Iterator<Item = SubmodelId> + '_ {
        std::iter::successors(Some(id), |&id| self[id].parent).take(self.joints.len())
    }

    /// How many joints lie between `id` and the root.
    pub fn level(&self, id: SubmodelId) -> usize {
        self.lineage(id).count() - 1
    }

    /// Whether `id` is `top` or hangs somewhere below it.
    pub(crate) fn is_within(&self, id: SubmodelId, top: SubmodelId) -> bool {
        self.lineage(id).any(|above| above == top)
    }

    /// The lowest submodel that both are within.
    pub(crate) fn common_frame(&self, a: SubmodelId, b: SubmodelId) -> SubmodelId {
        self.lineage(a).find(|&above| self.is_within(b, above)).unwrap_or(SubmodelId::ROOT)
    }

    /// Whether any pose turns this joint.
    pub fn moves(&self, id: SubmodelId) -> bool {
        self[id].parent.is_some() && self[id].poses != [Angles::ZERO; 5]
    }

    /// Whether any pose turns any joint.
    pub fn is_animated(&self) -> bool {
        self.ids().any(|id| self.moves(id))
    }

    /// Every joint's angles in a pose. With none, all are zero.
    pub fn angles(&self, pose: Option<Pose>) -> Vec<Angles> {
        self.joints.iter().map(|joint| pose.map_or(Angles::ZERO, |pose| joint.poses[pose.index()])).collect()
    }

    /// For each submodel, the motion from where it was built to where these `angles` put it.
    pub fn motions(&self, angles: &[Angles]) -> Vec<DAffine3> {
        let turn = |id: SubmodelId| {
            let pivot = self[id].pivot;
            let rotation = angles[id.index()].rotation();
            DAffine3::from_mat3_translation(rotation, pivot - rotation * pivot)
        };
        let motion = |id| {
            let joints = self.lineage(id).filter(|&id| self[id].parent.is_some());
            joints.fold(DAffine3::IDENTITY, |below, joint| turn(joint) * below)
        };
        self.ids().map(motion).collect()
    }
}

impl std::ops::Index<SubmodelId> for Skeleton {
    type Output = Joint;

    fn index(&self, id: SubmodelId) -> &Joint {
        &self.joints[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_turn_as_in_the_game() {
        let turned = |angles, axis: DVec3| (Angles::from_array(angles).rotation() * axis).round();
        assert_eq!(turned([16384, 0, 0], DVec3::Z), DVec3::NEG_Y);
        assert_eq!(turned([0, 16384, 0], DVec3::X), DVec3::Y);
        assert_eq!(turned([0, 0, 16384], DVec3::Z), DVec3::X);
        assert_eq!(turned([16384, 16384, 16384], DVec3::X), DVec3::X, "bank, then pitch, then heading");
    }

    #[test]
    fn angles_survive_a_matrix() {
        let angles = Angles::from_array([-5000, 21000, -30000]);
        assert_eq!(Angles::from_rotation(angles.rotation()), angles);
    }
}
