//! How a robot is checked.

use crate::compile;
use crate::storage::Cache;

/// Whose rules a model is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Rules {
    /// The game's.
    #[default]
    Engine,
    /// Polytron32's as well: lower limits, one sealed convex chunk in each submodel, and no penetration.
    Polytron,
}

/// How to check a robot. How it is compiled is in its own [settings](Robot::settings).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whose rules apply.
    pub rules: Rules,
    /// Whether it goes into a POF, so that cuts are given up to keep that file within what the game loads.
    pub pof: bool,
    /// Where the draw orders of recent robots are kept. Any cache gives the same result.
    pub cache: Cache,
}

impl Options {
    pub(super) fn compiling(&self) -> compile::CompileOptions {
        compile::CompileOptions { pof: self.pof, cache: self.cache.clone() }
    }
}
