//! What the game can hold. Each figure is the least among DOS Descent 2, DXX-Rebirth and D2X-XL.

/// Submodels in one model.
pub const SUBMODELS: usize = 10;
/// Levels of children below the root: DOS has five matrix frames, and the object takes one.
pub const LEVELS: usize = 4;
/// Points in one model.
pub const POINTS: usize = 1000;
/// Points in one model, as the level editor DLE holds them. With more, it overwrites its own memory.
pub const EDITOR_POINTS: usize = 416;
/// Points in the debris of a robot that a generator or a boss spawns, in DOS.
pub const SPAWNED_POINTS: usize = 199;
/// Calls to submodels in one model: D2X-XL makes a part of each.
pub const CALLS: usize = 100;
/// Corners of a modelled polygon. The compiler writes it in pieces of [`WRITTEN_CORNERS`], which adds no point.
pub const CORNERS: usize = 20;
/// Corners of a polygon in model data. The level editor DLE overwrites its own memory past them.
pub const WRITTEN_CORNERS: usize = 13;
/// Corners that DOS can draw when nothing is clipped.
pub const ENGINE_CORNERS: usize = 24;
/// The longest jump in model data; DXX-Rebirth reads offsets as signed.
pub const JUMP: usize = 32767;
/// The size of a POF file that the game itself can load.
pub const POF_BYTES: usize = 32768;
/// Textures of one model.
pub const TEXTURES: usize = 100;
/// Textures of a model whose texture a level overrides.
pub const OVERRIDDEN_TEXTURES: usize = 12;
/// Different flat colours over all models that DOS has loaded.
pub const COLOUR_TABLE: usize = 100;
/// Flat colours of one model. The game's own models and other custom robots need the rest of the table.
pub const COLOURS: usize = 24;
/// Entries of the Polymodel Texture List.
pub const TEXTURE_LIST: usize = 600;
/// Guns of one robot.
pub const GUNS: usize = 8;
/// Width and height of a model's bitmap.
pub const BITMAP_SIZE: u32 = 64;
/// The largest square bitmap that every port with OpenGL can show. Its side must be a power of two.
pub const OPENGL_BITMAP_SIZE: u32 = 256;
/// The largest coordinate that 16.16 holds.
pub const COORDINATE: f64 = 32767.0;
/// The largest texture coordinate that is safe: the texture mapper multiplies it by the bitmap's size in 16.16.
pub const UV: f64 = 64.0;
