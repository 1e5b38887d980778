//! Tests that draw: the renderer, `matcen render` and the window. Without a graphics adapter they fail; `tests/run`
//! installs one that works in software.

mod files;
mod manual;
mod render;
mod scenarios;
mod tools;
mod window;
