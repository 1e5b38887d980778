//! Model data: the small program of points, polygons, planes and calls that draws a model.

mod decode;
mod purpose;
mod record;

pub use decode::{DataError, DataFacts, decode};
pub use purpose::Purpose;
pub use record::{Face, Record};
