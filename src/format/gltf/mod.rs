//! glTF, read through the `gltf` crate's schema.
//!
//! The crate's own validation and accessor readers panic on some damaged files, and refuse sound ones for
//! extensions that do not matter here. So every index and range is checked where it is used.

mod accessor;
mod document;
mod write;

use glam::{DMat4, dvec3};

pub use accessor::Accessor;
pub use document::{Document, GltfError};
pub use write::write;

/// Takes glTF's right-handed axes to Descent's left-handed ones, and back. It also reverses each polygon's winding.
pub fn mirror() -> DMat4 {
    DMat4::from_scale(dvec3(-1.0, 1.0, 1.0))
}

/// The name of the image that stands in for a texture whose picture is not at hand. Import leaves it out again.
pub const PLACEHOLDER_IMAGE: &str = "matcen-placeholder";

/// Endings of a material's name that mark its faces with the game's glow values, by number.
pub const GLOW_SUFFIXES: [&str; 2] = ["+glow", "+headlight"];
