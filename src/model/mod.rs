//! The three forms of a robot: the [`Robot`] that people edit, the [`StoredModel`] that game files hold, and the
//! [`Program`] that the game runs to draw it.

mod checksum;
mod chunk;
mod clip_shapes;
mod credits;
mod fit_record;
mod fixed;
mod ids;
pub mod limits;
mod material;
pub mod names;
mod pixels;
mod pose;
mod program;
mod recolouring;
mod reference;
mod relief;
mod replaced;
mod robot;
mod settings;
mod stats;
mod stored;
mod topology;
mod weapon;

pub use chunk::{Chunk, Corner, Glow, Polygon};
pub use clip_shapes::{ClipPoint, ClipShapes};
pub use credits::Credits;
pub use fit_record::FitRecord;
pub use fixed::{Fix, FixVec};
pub(crate) use ids::id;
pub use ids::{ChunkId, MaterialId, PointId, PolygonId, SubmodelId};
pub(crate) use material::has_clear_pixels;
pub use material::{Look, Material, Rgb555, Texture, TextureList};
pub use pose::{Angles, Joint, Pose, Skeleton};
pub use program::{DrawnPolygon, Paint, Program, Sort, Step};
pub use recolouring::Recolouring;
pub use reference::Reference;
pub(crate) use relief::Relief;
pub use replaced::Replaced;
pub use robot::{AddedWeapon, Gun, Rigging, Robot, Submodel};
pub use settings::{ClipChoice, Engine, Fit, Settings, TextureChoice};
pub use stats::{
    Access, Behaviour, Boss, Difficulty, Field, Loot, LootKind, NumberOrName, PerDifficulty, Sound, Span, StatFault,
    Statistic, Stats, WeaponId,
};
pub(crate) use stats::{real, whole};
pub use stored::{Links, Polymodel, StoredGun, StoredModel, StoredSubmodel};
pub use topology::{Edge, Shape, Topology};
pub use weapon::{WeaponDesign, WeaponValue};
