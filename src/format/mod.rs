//! The game's files, and 3D scenes, as bytes.
//!
//! A container that is read and written again keeps every record, the stale and the unknown included.

pub mod bitmap;
pub mod bitmaps_tbl;
mod bytes;
pub mod disk;
pub(crate) mod fbx;
mod generation;
pub mod gltf;
pub mod ham;
pub mod hog;
pub mod hxm;
pub mod level;
pub mod mission_file;
pub mod model_data;
pub mod palette;
pub mod picture;
pub mod pig;
pub mod pof;
pub mod pog;
pub mod pol;
mod polymodel;
pub mod project;
pub mod record;
pub mod robot;
pub(crate) mod scene;
pub(crate) mod scene_format;
pub(crate) mod side_files;
pub mod sounds;
pub mod vham;
pub mod weapon;
pub(crate) mod zip_archive;

pub use bytes::FormatError;
pub use generation::Generation;
pub use polymodel::ModelEntry;
