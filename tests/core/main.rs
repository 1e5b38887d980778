//! Tests of the library and the command line that need no GPU.

#![allow(clippy::disallowed_methods, reason = "no bytes are compared between systems here")]

mod cases;
mod cast;
mod cli;
mod clips;
mod compiler;
mod compression;
mod containers;
mod damage;
mod descent1;
mod downloads;
mod editing;
mod fitting;
mod grates;
mod import;
mod layers;
mod manual;
mod mesh;
mod missions;
mod other_models;
mod project;
mod reloading;
mod rigging;
mod scene_formats;
mod session;
mod statistics;
mod support;
mod textures;
mod toy_game;
mod toy_scene;
