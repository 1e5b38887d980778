//! Makes an editable [`Robot`](crate::model::Robot) from a glTF scene or from one of the game's models.

mod barrels;
mod placement;
pub mod problems;
mod rig;
mod scene;
mod stored;

pub use barrels::{find_guns, front_gun};
pub use placement::{smallest_sphere, turn};
pub use rig::{fold_joints, fold_still_parts};
pub use scene::{BitmapNamer, ClipChoice, Clips, Imported, SceneOptions, Size, base_name, from_gltf, without_prefix};
pub use stored::{from_stored, is_unedited};
