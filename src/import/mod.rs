//! Makes an editable [`Robot`](crate::model::Robot) from a 3D scene or from one of the game's models.

mod aimed_limbs;
mod barrels;
mod made_poses;
mod names;
mod placement;
pub mod problems;
mod rig;
mod scene;
mod stored;

pub use barrels::find_guns;
pub(crate) use barrels::front_gun;
pub(crate) use made_poses::{make_poses, missing_poses};
pub(crate) use names::without_prefix;
pub use placement::turn;
pub(crate) use placement::{face_forward, orient, orientation, resize, smallest_sphere};
pub(crate) use rig::{best_rigid_motion, fold_joints, fold_still_parts, poses_like};
pub use scene::{Clips, Decisions, Extra, SceneObject};
pub(crate) use scene::{Imported, add_clips, from_scene, thin_out};
pub use stored::{from_stored, is_unedited};
