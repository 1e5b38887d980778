//! What the user can choose differently. The commands and the window each have their own words for it.

use serde::{Deserialize, Serialize};

/// A choice that bears on a problem or an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Advice {
    /// Simplify the robot until it fits the engine.
    Fit,
    /// Make the robot safe to spawn.
    Spawnable,
    /// Sort the robot for every engine.
    AnyEngine,
    /// Choose the robot's size.
    Size,
    /// Keep the scene's origin.
    KeepOrigin,
    /// Say which way the robot faces.
    Turn,
    /// Keep an object that was left out.
    Keep,
    /// Pick one model of an archive or a folder.
    Entry,
    /// Choose the clip for a pose.
    Clip,
    /// Give the robot a gun.
    AddGun,
    /// Paint a material with a bitmap of the game.
    Texture,
    /// Turn flat colours into a texture.
    LitColours,
    /// Say what to replace.
    Replace,
    /// Name robots that may lend joints and bitmaps.
    Lenders,
    /// Name the game's folder.
    GameFolder,
    /// Name DXX-Rebirth's program.
    Rebirth,
    /// Name Blender's program.
    Blender,
    /// Pick one robot or model of a file.
    Pick,
    /// Look at what a file holds.
    List,
    /// Build a mission from a recipe.
    Build,
}

/// Why an input or a choice cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Unusable {
    /// What was found.
    pub reason: String,
    /// The choice that would mend it.
    pub advice: Option<Advice>,
}

impl Advice {
    /// An error that this choice would mend.
    pub(crate) fn because(self, reason: impl Into<String>) -> Unusable {
        Unusable { reason: reason.into(), advice: Some(self) }
    }
}

impl From<String> for Unusable {
    fn from(reason: String) -> Self {
        Self { reason, advice: None }
    }
}
