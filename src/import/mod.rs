//! Makes an editable [`Robot`](crate::model::Robot) from a glTF scene or from one of the game's models.

pub mod kinds;
mod scene;
mod stored;

pub use scene::{BitmapNamer, MAX_TRIANGLES, Size, base_name, from_gltf};
pub use stored::{from_stored, is_unedited};
