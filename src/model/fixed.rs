//! The game's 16.16 numbers. All rounding happens here.

use binrw::binrw;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::geometry::tolerance::FIX_STEP;

/// A 16.16 fixed-point number.
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fix(pub i32);

impl Fix {
    /// The nearest number, or the largest if `value` is out of range.
    pub fn nearest(value: f64) -> Self {
        Self((value / FIX_STEP).round() as i32)
    }

    /// The least number that is not below `value`.
    pub(crate) fn at_least(value: f64) -> Self {
        Self((value / FIX_STEP).ceil() as i32)
    }

    /// Its exact value.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) * FIX_STEP
    }
}

/// A vector of [`Fix`].
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FixVec(pub [Fix; 3]);

impl FixVec {
    /// The nearest vector.
    pub fn nearest(vector: DVec3) -> Self {
        Self(vector.to_array().map(Fix::nearest))
    }

    /// Its exact value.
    pub fn to_dvec3(self) -> DVec3 {
        DVec3::from_array(self.0.map(Fix::to_f64))
    }
}
