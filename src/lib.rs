//! Matcen turns meshes into robots that Descent draws correctly.
//!
//! ```
//! use matcen::check::{self, Options};
//! use matcen::files::{self, OpenOptions};
//! use matcen::report::Progress;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let robot = files::open("sample_models/drone.glb".as_ref(), &OpenOptions::default())?.robot;
//! let assessment = check::assess(&robot, &Options::default(), &Progress::default())?;
//! assert!(assessment.sorting.is_some_and(|sorting| sorting.proved));
//!
//! let built = assessment.built.ok_or("nothing was compiled")?;
//! let pol: Vec<u8> = matcen::format::pol::write(&built.model);
//! assert!(pol.starts_with(b"HMEL"));
//! # Ok(())
//! # }
//! ```
//!
//! [`files::export`] does the same and writes the file safely, in any format. Each layer leans only on those above it in this list:
//!
//! | Module | Job |
//! |---|---|
//! | [`geometry`] | Planes, polygons, rays and every tolerance |
//! | [`model`] | The editable robot, the model as the game stores it, and its drawing program |
//! | [`report`] | Problems and progress, as every later layer reports them |
//! | [`mesh`] | Welding, joining and orienting polygons |
//! | [`format`](mod@format) | The game's files and 3D scenes, as bytes |
//! | [`storage`] | Safe writes, watching files, and the cache |
//! | [`import`] | From a scene or a game model to the editable robot |
//! | [`compile`] | From the robot to model data that draws in the right order |
//! | [`check`] | Validators, engine limits, and the proof of the draw order |
//! | [`texture`] | Sampling, unwrapping and packing colours onto 64x64 bitmaps |
//! | [`fit`] | Simplifying and baking a dense robot, by its picture |
//! | [`game`] | The game's own robots and bitmaps, and a mission's, for reading |
//! | [`edit`] | The document with its history, the modelling operations and the tools |
//! | [`open`] | Opening any file that holds a robot |
//! | [`build`] | The stages from a robot to model data: textures, rig, fit, surface, scale, paint and compile |
//! | [`mission`] | Choosing slots, and writing HXMs, V-HAMs and whole missions |
//! | [`files`] | Opening and exporting by a file's name |
//! | [`session`] | The application without a toolkit |
//! | [`render`] | Drawing on the GPU |
//! | [`ui`] | The window |
//! | [`cli`] | The command line |
//!
//! The last three come with the default feature `app`.

#![warn(missing_docs)]
// Some of the library serves only the window and the command line.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

pub mod build;
pub mod check;
#[cfg(feature = "app")]
pub mod cli;
pub mod compile;
pub mod edit;
pub mod files;
pub mod fit;
pub mod format;
pub mod game;
pub mod geometry;
pub mod import;
pub mod mesh;
pub mod mission;
pub mod model;
pub mod open;
#[cfg(feature = "app")]
pub mod render;
pub mod report;
pub mod session;
pub mod storage;
pub mod texture;
#[cfg(feature = "app")]
pub mod ui;
