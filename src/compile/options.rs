//! The choices that bear on compiling.

use crate::storage::Cache;

/// How to compile. The budget of points, the engine and trimming are the robot's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// Give up cuts and planes to keep a POF of it within [`POF_BYTES`](crate::model::limits::POF_BYTES), if that can.
    pub pof: bool,
    /// Where the orders of recently compiled geometry are kept. Any cache gives the same result.
    pub cache: Cache,
}
