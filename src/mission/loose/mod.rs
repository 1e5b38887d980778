//! An HXM or V-HAM that lies on disk by itself, with the POG and the record beside it.

mod companions;
mod file;
mod hxm;
mod vham;

pub(crate) use self::file::LooseFile;
pub use self::hxm::Occupancy;
pub(crate) use self::hxm::write_hxm;
pub(crate) use self::vham::write_vham;
