//! Matcen turns meshes into robots that Descent draws correctly.
//!
//! Each layer leans only on those above it in this list:
//!
//! | Module | Job |
//! |---|---|
//! | [`geometry`] | Planes, polygons, rays and every tolerance |
//! | [`model`] | The editable robot, the model as the game stores it, and its drawing program |
//! | [`report`] | Problems and progress, as every later layer reports them |
//! | [`format`](mod@format) | The game's files, as bytes |

pub mod format;
pub mod geometry;
pub mod model;
pub mod report;
