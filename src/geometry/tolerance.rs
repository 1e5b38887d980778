//! Every tolerance, with its reason. Those named `*_SHARE` are fractions of the model's radius.

/// The step of the game's 16.16 numbers. Nothing finer survives export.
pub const FIX_STEP: f64 = 1.0 / 65536.0;

/// How far a submodel may be from the mirror image of another, and still be posed as its twin.
pub const TWIN_SHARE: f64 = 0.1;

/// Points this close are one point: a few rounding steps at the usual radius of 5.
pub const WELD_SHARE: f64 = 2e-5;

/// How far a corner may stand off its polygon's plane, or a convex outline bend inwards.
pub const FLAT_SHARE: f64 = 1e-4;

/// A warp or dent above this can be seen. The game's own polygons stay below it.
pub const VISIBLE_SHARE: f64 = 2e-3;

/// How far joining two faces may shift their texture: 1.5 texels of a 64x64 bitmap.
pub const UV_SHIFT: f64 = 1.5 / 64.0;

/// Texture coordinates this close are the same; further apart is a seam.
pub const UV_SEAM: f64 = 1e-4;

/// Texture coordinates this close to one linear map lie on it: a twentieth of a texel.
pub const UV_LINEAR: f64 = 0.05 / 64.0;

/// Two polygons that leave an edge at less than this angle lie on each other.
pub const SAME_DIRECTION_RADIANS: f64 = 1e-3;

/// A sealed surface with less volume than this, over its area to the power 1.5, is a sheet with two sides.
pub const SOLID_SHARE: f64 = 1e-6;

/// An open surface with more volume than this, measured likewise, has an inside. A cube has 0.068.
pub const HOLLOW_SHARE: f64 = 0.02;

/// A pose that shifts a pivot by less than this, or scales a part by less, only turns it.
pub const STILL_SHARE: f64 = 1e-3;

/// The editor rounds what it makes to this, so that sums of coordinates and offsets are exact.
pub const EDIT_STEP: f64 = FIX_STEP * FIX_STEP;

/// The largest coordinate of a project: far past what the game holds, and far short of where arithmetic fails.
pub const FURTHEST: f64 = 1e9;

/// Collision radii that differ by less than this fraction collide alike.
pub const SAME_RADIUS: f64 = 0.01;

/// A stored normal whose length is off by more than this is not a unit vector that was rounded.
pub const NORMAL_LENGTH: f64 = 0.01;

/// Two planes at an angle whose sine is less than this meet in no line that can be computed.
pub const PARALLEL_SINE: f64 = 1e-6;

/// The rounding error of `f64` after a few steps with numbers near 1.
pub const NOISE: f64 = 1e-12;

/// Distances along a ray that differ by less than this fraction are the same place.
pub const RAY_SLACK: f64 = 1e-9;

/// The tolerances for one model, in game units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// See [`WELD_SHARE`].
    pub weld: f64,
    /// See [`FLAT_SHARE`].
    pub flat: f64,
    /// See [`VISIBLE_SHARE`].
    pub visible: f64,
}

impl Tolerance {
    /// For work of many cuts and merges, whose small errors together must stay below [`flat`](Self::flat).
    pub fn fine(&self) -> Self {
        Self { weld: self.flat / 20.0, flat: self.flat / 5.0, ..*self }
    }

    /// The tolerances for a model of this radius. None is finer than the error of rounding to 16.16.
    pub fn for_radius(radius: f64) -> Self {
        Self {
            weld: (radius * WELD_SHARE).max(2.0 * FIX_STEP),
            flat: (radius * FLAT_SHARE).max(4.0 * FIX_STEP),
            visible: (radius * VISIBLE_SHARE).max(8.0 * FIX_STEP),
        }
    }

    /// How far a polygon may stray over a cutting plane in a proof: what the compiler allows itself, and rounding.
    /// A fault from this needs both the eye and the pixel within about this distance of the plane.
    pub fn proof(&self) -> f64 {
        2.5 * self.flat
    }
}
