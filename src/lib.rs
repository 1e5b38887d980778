//! Matcen turns meshes into robots that Descent draws correctly.
//!
//! Each layer leans only on those above it in this list:
//!
//! | Module | Job |
//! |---|---|
//! | [`geometry`] | Planes, polygons, rays and every tolerance |
//! | [`model`] | The editable robot, the model as the game stores it, and its drawing program |
//! | [`report`] | Problems and progress, as every later layer reports them |
//! | [`mesh`] | Welding, joining and orienting polygons |
//! | [`format`](mod@format) | The game's files and glTF, as bytes |
//! | [`import`] | From a glTF scene or a game model to the editable robot |
//! | [`compile`] | From the robot to model data that draws in the right order |
//! | [`check`] | Validators, engine limits, and the proof of the draw order |
//! | [`game`] | The game's own robots and bitmaps, and slots among them for ours |
//! | [`files`] | Opening and exporting, for the command line and the window alike |
//! | [`edit`] | The document with its history, the modelling operations and the tools |
//! | [`render`] | Drawing on the GPU |
//! | [`ui`] | The window |
//! | [`cli`] | The command line |

pub mod check;
pub mod cli;
pub mod compile;
pub mod edit;
pub mod files;
pub mod format;
pub mod game;
pub mod geometry;
pub mod import;
pub mod mesh;
pub mod model;
pub mod render;
pub mod report;
pub mod ui;
