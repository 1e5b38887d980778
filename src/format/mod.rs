//! The game's files, as bytes.

pub mod model_data;
