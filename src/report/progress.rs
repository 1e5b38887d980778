//! Lets another thread watch long work, and stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The work was stopped through [`Progress::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Shared between long work and whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    stage: Mutex<(&'static str, f32)>,
    /// Each change of stage, and when it came.
    starts: Mutex<Vec<(&'static str, Instant)>>,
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
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        if starts.last().is_none_or(|last| last.0 != stage) {
            starts.push((stage, Instant::now()));
        }
        self.check()
    }

    /// The time spent in each stage so far, in the order in which they first began.
    pub fn timings(&self) -> Vec<(&'static str, Duration)> {
        let starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let ends = starts.iter().skip(1).map(|next| next.1).chain([Instant::now()]);
        let mut timings: Vec<(&'static str, Duration)> = Vec::new();
        for (&(stage, start), end) in starts.iter().zip(ends) {
            match timings.iter_mut().find(|timing| timing.0 == stage) {
                Some(timing) => timing.1 += end - start,
                None => timings.push((stage, end - start)),
            }
        }
        timings
    }

    /// For the work to call: says whether to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
