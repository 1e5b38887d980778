//! The choices that bear on a fit.

use crate::check;
use crate::format::palette::Palette;
use crate::model::{Robot, SubmodelId, limits};

/// The most bitmaps that a fit bakes.
pub const BITMAPS: usize = 8;

/// A fit to fewer points than this is not recognisable.
pub const FEWEST_POINTS: usize = 40;

/// How to fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FitOptions {
    /// The most points that the compiled robot may have.
    pub points: usize,
    /// The most bitmaps that its colours and small detail may be baked onto. With none, as for a POL, it keeps its
    /// materials and their mapping.
    pub bitmaps: usize,
    /// Submodels that are simplified only once the others cannot lose more points.
    pub protected: Vec<SubmodelId>,
    /// The palette that the game will show the result in. It bears on baking, and on the unlikeness.
    pub palette: Option<Palette>,
    /// How the result will be compiled.
    pub check: check::Options,
}

impl FitOptions {
    /// The most points that the robot may have before cuts.
    pub(super) fn modelled_points(&self, robot: &Robot) -> usize {
        if robot.settings.is_spawnable() { self.points.min(limits::SPAWNED_POINTS) } else { self.points }
    }
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            points: limits::POINTS,
            bitmaps: BITMAPS,
            protected: Vec::new(),
            palette: None,
            check: check::Options::default(),
        }
    }
}
