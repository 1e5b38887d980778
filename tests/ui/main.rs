//! Tests that draw: the renderer, `matcen render` and the window. Without a graphics adapter they fail; `tests/run`
//! installs one that works in software.

#![allow(clippy::disallowed_methods, reason = "no bytes are compared between systems here")]

mod calm;
mod downloads;
mod draw_order;
mod files;
mod game;
mod into_game;
mod manual;
mod mission_screen;
mod modelling;
mod painting;
mod render;
mod rig;
mod scenarios;
mod texturing;
mod tools;
mod window;

// The toy game, of which these tests need only a part.
#[allow(dead_code)]
#[path = "../core/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../core/toy_game.rs"]
mod toy_game;
#[allow(dead_code)]
#[path = "../core/toy_scene.rs"]
mod toy_scene;
