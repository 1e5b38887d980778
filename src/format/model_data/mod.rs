//! Model data: the small program of points, polygons, planes and calls that draws a model.

mod decode;
mod record;

pub use decode::{DataError, DataFacts, decode};
pub use record::{Face, Record};
