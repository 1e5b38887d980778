//! The window. It alone knows egui.
//!
//! Each frame, [`App`] collects finished background work, hands the pointer and keys to the editor's tools, and then
//! draws the panels. Panels hold no editing logic: they run rows of the action table, or operations of the edit layer.

mod actions;
mod advice;
mod app;
mod bars;
mod cast;
mod chooser;
mod dialogs;
mod fitting;
mod game;
mod icons;
mod input;
mod inspector;
mod link;
mod meters;
mod mission;
mod model_facts;
mod opening;
mod outliner;
mod palette;
mod problems;
mod rescue;
mod rig;
mod saving;
mod settings;
mod sidebar;
mod start;
mod stats_form;
mod status;
mod texturing;
mod theme;
mod viewport;
mod widgets;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use eframe::egui;

pub use actions::key_manual;
pub use app::{App, Setup};
pub use rescue::Rescue;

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

/// A device that is lost this often in a row, each time within [`SOON`] of opening the window, is given up.
const ATTEMPTS: usize = 3;
const SOON: Duration = Duration::from_secs(20);

/// Opens the window, and returns when it is closed. If the graphics device is lost, a new window takes the work over.
pub fn run(setup: Setup) -> Result<(), WindowError> {
    let (rescue, mut losses) = (Rescue::default(), 0);
    while losses < ATTEMPTS {
        let opened = Instant::now();
        // egui panics if it paints with a device that is lost.
        let ended = catch_unwind(AssertUnwindSafe(|| open_window(setup.clone(), rescue.clone())));
        if !rescue.has_work() {
            return ended.unwrap_or_else(|panic| resume_unwind(panic));
        }
        losses = if opened.elapsed() < SOON { losses + 1 } else { 1 };
        // A driver takes a moment to come back.
        std::thread::sleep(Duration::from_secs(losses as u64));
    }
    Err(GpuError::Failed("it was lost again and again. Unsaved work is offered at the next start".into()).into())
}

fn open_window(setup: Setup, rescue: Rescue) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Matcen")
        .with_app_id("matcen")
        .with_icon(icons::application())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    match eframe::run_native(
        "Matcen",
        options,
        Box::new(|context| Ok(Box::new(App::with_rescue(context, setup, rescue)?))),
    ) {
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
