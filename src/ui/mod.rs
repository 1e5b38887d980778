//! The window. It alone knows egui.
//!
//! Each frame, [`App`] hands the pointer and keys to the editor's tools, updates the
//! [`Session`](crate::session::Session), and draws the screen that is up. A panel gets a `PanelContext`, through which
//! it reads the session and sends it commands, and any state of its own. It never changes the session itself.
//!
//! | Folder | What it shows |
//! |---|---|
//! | `start_screen`, `editor_screen`, `mission_screen` | The three screens. A new panel goes in the folder of its screen |
//! | `dialogs` | The session's prompts, the command search and the help |
//! | `actions` | The one table of menu items, buttons and keys |
//! | `widgets` | What several panels share |

#![allow(clippy::disallowed_methods, reason = "only the screen shows these results")]

mod actions;
mod app;
mod cameras;
mod catalogue;
mod context;
mod dialogs;
mod editor_screen;
mod graphics;
mod input;
mod menu_bar;
mod mission_screen;
mod notice;
mod order_view;
mod painting;
mod rescue;
mod settings;
mod start_screen;
mod view_state;
mod widgets;
mod window;

pub use actions::key_manual;
pub use app::App;
pub use rescue::Rescue;
pub use window::{WindowError, run};

pub use crate::session::Setup;
