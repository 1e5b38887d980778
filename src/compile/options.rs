//! The choices that bear on compiling.

/// How to compile. The budget of points and the engine are the robot's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompileOptions {
    /// Leave out surface that is buried in every pose.
    pub trim: bool,
    /// Give up cuts and planes to keep a POF of it within [`POF_BYTES`](crate::model::limits::POF_BYTES), if that can.
    pub pof: bool,
    /// Use the order found earlier in this process for the same geometry and poses. The result is the same.
    pub cached: bool,
}

impl Default for CompileOptions {
    fn default() -> Self {
        Self { trim: true, pof: false, cached: true }
    }
}
