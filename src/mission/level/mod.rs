//! One level's HXM and POG: what has room in them, and putting a compiled model in or taking it out.

mod added;
mod animations;
mod bitmaps;
mod changes;
mod descent1;
mod joints;
mod model;
mod remove;
mod robot;
mod robot_record;
mod slots;
mod state;
mod texture_list;
mod textures;

pub(super) use self::added::{Addition, VHamFiles};
pub use self::changes::take_back;
pub(super) use self::changes::{changes_between, intact_models, match_score, with_edits};
pub(super) use self::model::ModelPart;
pub use self::robot::Room;
pub(super) use self::robot_record::mend_joint_lists;
pub use self::state::Level;
