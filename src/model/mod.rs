//! The three forms of a robot: the [`Robot`] that people edit, the [`StoredModel`] that game files hold, and the
//! [`Program`] that the game runs to draw it.

mod chunk;
mod fixed;
mod ids;
pub mod limits;
mod material;
pub mod names;
mod pixels;
mod pose;
mod program;
mod reference;
mod replaced;
mod robot;
mod settings;
mod stats;
mod stored;
mod topology;

pub use chunk::{Chunk, Corner, Glow, Polygon};
pub use fixed::{Fix, FixVec};
pub(crate) use ids::id;
pub use ids::{ChunkId, MaterialId, PointId, PolygonId, SubmodelId};
pub(crate) use material::has_clear_pixels;
pub use material::{Look, Material, Rgb555, Texture, TextureList};
pub use pose::{Angles, Joint, Pose, Skeleton};
pub use program::{DrawnPolygon, Paint, Program, Sort, Step};
pub use reference::Reference;
pub use replaced::Replaced;
pub use robot::{Gun, Rigging, Robot, Submodel};
pub use settings::{ClipChoice, Engine, Fit, Settings, TextureChoice};
pub use stats::{
    Access, Behaviour, Boss, Field, Loot, LootKind, NumberOrName, PerDifficulty, Sound, Span, StatFault, Statistic,
    Stats, WeaponId,
};
pub use stored::{Links, Polymodel, StoredGun, StoredModel, StoredSubmodel};
pub use topology::{Edge, Shape, Topology};
