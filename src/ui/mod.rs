//! The window. It alone knows egui.
//!
//! Each frame, [`App`] collects finished background work, hands the pointer and keys to the editor's tools, and then
//! draws the panels. Panels hold no editing logic: they run rows of the action table, or operations of the edit layer.

mod actions;
mod advice;
mod app;
mod bars;
mod chooser;
mod dialogs;
mod filing;
mod fitting;
mod game;
mod icons;
mod input;
mod inspector;
mod link;
mod meters;
mod mission;
mod outliner;
mod palette;
mod problems;
mod rig;
mod saving;
mod settings;
mod sidebar;
mod start;
mod stats_form;
mod status;
mod survey;
mod texturing;
mod theme;
mod viewport;
mod widgets;

use eframe::egui;

pub use actions::key_manual;
pub use app::{App, Setup};

use crate::render::GpuError;

/// Why the window did not open.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// Nothing can draw it.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// There is no display, or the like.
    #[error("the window cannot be opened: {0}. The commands convert, info, check and render need no display")]
    Display(String),
}

/// Opens the window, and returns when it is closed.
pub fn run(setup: Setup) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Matcen")
        .with_app_id("matcen")
        .with_icon(icons::application())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    match eframe::run_native("Matcen", options, Box::new(|context| Ok(Box::new(App::new(context, setup)?)))) {
        Ok(()) => Ok(()),
        Err(eframe::Error::Wgpu(cause)) => {
            let error = GpuError::Failed(cause.to_string());
            // There the window is started from an icon, with no terminal to read the reason in.
            if cfg!(any(windows, target_os = "macos")) {
                rfd::MessageDialog::new().set_title("Matcen").set_description(error.to_string()).show();
            }
            Err(error.into())
        }
        // Before the reason, winit names a line of its own source.
        Err(cause) => Err(WindowError::Display(
            cause.to_string().rsplit(": ").take(1).collect::<String>().trim_end_matches('.').into(),
        )),
    }
}
