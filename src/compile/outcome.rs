//! What compiling gives, and how it can fail.

use crate::format::model_data::DataFacts;
use crate::model::{Program, StoredModel};
use crate::report::{Cancelled, Problem};

pub type CompileResult<T> = Result<T, CompileError>;

/// Why a robot could not be compiled at all. A result that only exceeds a limit is returned, and the checks report it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// No polygon has an area.
    #[error("there is nothing to draw")]
    Empty,
    /// More than [`SUBMODELS`](crate::model::limits::SUBMODELS).
    #[error("there are too many submodels")]
    TooManySubmodels,
    /// Some coordinate is not a number, or is past what 16.16 holds.
    #[error("a coordinate is out of range")]
    OutOfRange,
    /// It is past the limit on points before any cutting.
    #[error("there are too many points or polygons")]
    TooLarge,
    /// An exact order would need far more cuts than there are points for. [`compile`](super::compile) then uses an approximate order.
    #[error("sorting would need too many cuts")]
    TooTangled,
    /// The work was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A compiled robot.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The model as it is written to files.
    pub model: StoredModel,
    /// Its model data, decoded again.
    pub program: Program,
    /// The counts and sizes of that data that the engine has limits on.
    pub facts: DataFacts,
    /// What the compiler did that the modeller should know of.
    pub problems: Vec<Problem>,
}
