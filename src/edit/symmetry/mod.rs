//! Live symmetry across X = 0.
//!
//! Nothing is stored. Two chunks that mirror each other are twins, and after each edit the one follows the other. A
//! chunk that mirrors itself is kept so by the operations, which widen the selection to its mirror image. Afterwards
//! only the side that the modeller chose stays selected, so that the next tool works about that side.

mod follow;
mod guard;
mod own_paint;
mod selection;
mod twins;

pub(super) use follow::restore;
pub(super) use guard::refuse_if_lopsided;
pub(super) use selection::{narrow_selection, widen_selection};
pub(crate) use twins::twin_of;
pub(super) use twins::{as_one, images, opposite_part, twin_chunk, with_twins};

pub(super) use super::solid::FLIP;
