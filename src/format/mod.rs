//! The game's files, and glTF, as bytes.

mod bytes;
pub mod disk;
pub mod gltf;
pub mod model_data;
pub mod pof;
pub mod pol;
mod polymodel;
pub mod project;

pub use bytes::FormatError;
pub use polymodel::ModelEntry;
