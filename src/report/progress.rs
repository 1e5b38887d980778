//! Lets another thread watch long work, and stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// The work was stopped through [`Progress::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Shared between long work and whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    stage: Mutex<(&'static str, f32)>,
}

impl Progress {
    /// Asks the work to stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// What is being done, and the share of that stage that is finished.
    pub fn stage(&self) -> (&'static str, f32) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the work to call: notes how far it is, and says whether to stop.
    pub fn report(&self, stage: &'static str, share: f32) -> Result<(), Cancelled> {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage, share);
        self.check()
    }

    /// For the work to call: says whether to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
