//! What the reader and the writer must agree on.

use glam::{DMat4, dvec3};

/// The generator that a file names if Matcen wrote it.
pub const GENERATOR: &str = "Matcen";

/// Takes glTF's right-handed axes to Descent's left-handed ones, and back. It also reverses each polygon's winding.
pub fn mirror() -> DMat4 {
    DMat4::from_scale(dvec3(-1.0, 1.0, 1.0))
}
