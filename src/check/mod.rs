//! Everything that can be said of a robot: its shape, its budgets, the engine's rules and its draw order.
//!
//! [`assess`] is the one way from a robot to model data, for the command line and the window alike.

mod assess;
mod assessment;
mod budget;
mod engine;
mod excess;
mod measure;
mod misorder;
mod options;
mod plane_tree;
mod polytron;
pub mod problems;
mod proof;
mod record;
mod shape;
mod sorting;

pub use self::assess::{assess, sketch};
pub(crate) use self::assess::{misses_exact_order, unchecked};
pub use self::assessment::{Assessment, Built};
pub use self::budget::Budget;
pub use self::excess::pof_size;
pub(crate) use self::measure::rough_wrong_pct;
pub use self::misorder::Misorder;
pub use self::options::{Options, Rules};
pub use self::plane_tree::{PlaneNode, PlaneTree};
pub use self::record::{InstalledRobot, fires_on_every_frame, has_junk_offset};
pub use self::shape::{shape_problems, solid_of, sunken_joints, unplayed_poses};
pub use self::sorting::{PoseSorting, Sorting};
