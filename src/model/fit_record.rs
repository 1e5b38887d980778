//! What a fitted robot remembers of its fit, so that a reload of its source can repeat it.

use serde::{Deserialize, Serialize};

/// How a robot was fitted. The number of points is its [`point_budget`](super::Robot::point_budget).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FitRecord {
    /// The most bitmaps that its colours could be baked onto.
    pub bitmaps: usize,
    /// The names of the submodels that were simplified last.
    pub protected: Vec<String>,
    /// The [`surface_checksum`](super::Robot::surface_checksum) of the result. None if the robot was reshaped or painted
    /// before the fit, so that fitting its source again would lose that work.
    pub checksum: Option<u32>,
}
