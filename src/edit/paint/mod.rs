//! Painting on the robot's surface, texel by texel.
//!
//! Every tool is described in model space, and a [`Canvas`] finds the texels that show each place. So a stroke crosses
//! seams, and is mirrored, with no knowledge of how the texture is laid out. A polygon whose texels show anywhere else
//! is first copied onto a *page*: a bitmap that Matcen lays out itself.
//!
//! | File | Job |
//! |---|---|
//! | `face`, `usage` | Which texels a polygon shows, and which polygon each texel belongs to |
//! | `canvas`, `own_texels`, `page_space` | The robot being painted, and giving a polygon texels of its own |
//! | `glow` | Glowing paint, which lies on a layer just above a lit polygon |
//! | `brush`, `stroke`, `fill`, `decal` | The tools |
//! | `unwrap`, `shade`, `recolour` | Changes to a whole surface |
//! | `sheet` | All own bitmaps as one image, for another program |

mod brush;
mod canvas;
mod decal;
mod face;
mod fill;
mod glow;
mod own_texels;
mod page_space;
mod recolour;
mod shade;
mod sheet;
mod stroke;
mod unwrap;
mod usage;

pub use brush::{Brush, BrushKind};
pub use canvas::{Canvas, Spot};
pub use face::{Face, faces_of, mean_density};
pub use recolour::recolour;
pub use shade::{SHADE_BITMAPS, shade};
pub use sheet::Sheet;
pub use stroke::Stroke;
pub use unwrap::{UnwrapMarks, Unwrapping, unwrap};
