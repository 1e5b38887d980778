//! Opens the window on the first graphics adapter that works, and opens it again if its device is lost.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui;
use eframe::egui_wgpu::WgpuSetup;

use super::app::App;
use super::rescue::Rescue;
use super::widgets::icons;
use crate::render::{GpuError, best_first, instance_flags};
use crate::session::Setup;

/// Why the window did not open.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// No graphics adapter can draw the window.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// There is no display, or the like.
    #[error("the window cannot be opened: {0}. The commands convert, info, check and render need no display")]
    Display(String),
}

/// An adapter whose device is lost this often in a row, each time within [`SOON`] of opening the window, is given up.
const ATTEMPTS: u64 = 3;
const SOON: Duration = Duration::from_secs(20);

/// Which adapters have been tried. Clones share that.
#[derive(Clone, Default)]
struct Adapters(Arc<Mutex<Tried>>);

#[derive(Default)]
struct Tried {
    in_use: Option<wgpu::AdapterInfo>,
    /// Each adapter that has failed, with the reason.
    failed: Vec<(wgpu::AdapterInfo, String)>,
}

impl Adapters {
    fn tried(&self) -> MutexGuard<'_, Tried> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn choose(&self, all: &[wgpu::Adapter], surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter, String> {
        let mut tried = self.tried();
        let is_left = |adapter: &wgpu::Adapter| {
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
                && tried.failed.iter().all(|failed| failed.0 != adapter.get_info())
        };
        let chosen = best_first(all).into_iter().find(is_left);
        tried.in_use = chosen.as_ref().map(wgpu::Adapter::get_info);
        chosen.ok_or_else(String::new)
    }

    /// Marks the adapter that was in use as failed. If none was in use, all have failed, and that is the error.
    fn give_up(&self, reason: impl ToString) -> Result<(), GpuError> {
        let tried = &mut *self.tried();
        if let Some(adapter) = tried.in_use.take() {
            tried.failed.push((adapter, reason.to_string()));
            return Ok(());
        }
        let reason = |(adapter, reason): &(wgpu::AdapterInfo, String)| {
            format!("{} ({}): {reason}", adapter.name, adapter.backend)
        };
        let reasons: Vec<String> = tried.failed.iter().map(reason).collect();
        Err(if reasons.is_empty() { GpuError::NoAdapter } else { GpuError::Failed(reasons.join("; ")) })
    }
}

/// Opens the window, and returns when it is closed.
pub fn run(setup: Setup) -> Result<(), WindowError> {
    // The window is often started from an icon, with no terminal to read the reason in.
    let is_unseen = cfg!(any(windows, target_os = "macos")) || !std::io::IsTerminal::is_terminal(&std::io::stderr());
    let can_ask = is_unseen && setup.system_dialogs;
    keep_open(&setup).inspect_err(|error| {
        if can_ask && matches!(error, WindowError::Gpu(_)) {
            rfd::MessageDialog::new()
                .set_title("Matcen cannot open its window")
                .set_level(rfd::MessageLevel::Error)
                .set_description(format!("Nothing can be drawn, because {error}"))
                .show();
        }
    })
}

fn keep_open(setup: &Setup) -> Result<(), WindowError> {
    let rescue = Rescue::default();
    let adapters = Adapters::default();
    let mut losses = 0;
    loop {
        let opened = Instant::now();
        let has_started = Cell::new(false);
        // egui and wgpu panic if they draw with a device that is lost, or that cannot do what it claimed.
        let ended = catch_unwind(AssertUnwindSafe(|| open_window(setup, &rescue, &adapters, &has_started)));
        match ended {
            _ if has_started.get() && rescue.has_work() => {
                losses = if opened.elapsed() < SOON { losses + 1 } else { 1 };
                // A driver takes a moment to come back.
                std::thread::sleep(Duration::from_secs(losses));
                if losses == ATTEMPTS {
                    adapters.give_up("it was lost again and again; unsaved work is offered at the next start")?;
                    losses = 0;
                }
            }
            Ok(Ok(())) => return Ok(()),
            Ok(Err(eframe::Error::Wgpu(cause))) => adapters.give_up(cause)?,
            // winit's message starts with a line of its own source code, so only the reason after that is kept.
            Ok(Err(cause)) => {
                let reason = cause.to_string().rsplit(": ").take(1).collect::<String>();
                return Err(WindowError::Display(reason.trim_end_matches('.').into()));
            }
            Err(_) if !has_started.get() => adapters.give_up("its driver refused to draw")?,
            Err(panic) => resume_unwind(panic),
        }
    }
}

fn open_window(setup: &Setup, rescue: &Rescue, adapters: &Adapters, has_started: &Cell<bool>) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Matcen")
        .with_app_id("matcen")
        .with_icon(icons::application())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    let adapters = adapters.clone();
    if let WgpuSetup::CreateNew(new) = &mut options.wgpu_options.wgpu_setup {
        new.instance_descriptor.flags = instance_flags();
        new.native_adapter_selector = Some(Arc::new(move |all, surface| adapters.choose(all, surface)));
    }
    let create = |context: &eframe::CreationContext| {
        let app = App::with_rescue(context, setup.clone(), rescue.clone())?;
        has_started.set(true);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("Matcen", options, Box::new(create))
}
