//! Work on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use crate::report::Progress;

/// Work that ends sooner than this is not worth showing.
const SHOWN_AFTER: Duration = Duration::from_millis(300);

/// Called from another thread when there is something new to show.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// The state of a [`Job`].
#[derive(Debug)]
pub enum Poll<T> {
    /// It is still at work.
    Running,
    /// It has finished with this result.
    Done(T),
    /// It panicked.
    Failed,
}

/// Work that runs beside the window. Dropping it asks it to stop.
#[derive(Debug)]
pub struct Job<T> {
    started: Instant,
    progress: Arc<Progress>,
    result: Receiver<std::thread::Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and calls `waker` when it ends.
    pub fn start(waker: &Waker, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let (sender, result) = channel();
        let shared = progress.clone();
        let waker = waker.clone();
        std::thread::spawn(move || {
            if sender.send(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&shared)))).is_ok() {
                waker();
            }
        });
        Self { started: Instant::now(), progress, result }
    }

    /// What it is doing, and the share of that which is finished. None until it has taken long enough to be shown.
    pub fn stage(&self) -> Option<(&'static str, f32)> {
        (self.started.elapsed() > SHOWN_AFTER).then(|| self.progress.stage())
    }

    /// Takes its result, if it has one.
    pub fn poll(&self) -> Poll<T> {
        match self.result.try_recv() {
            Ok(Ok(result)) => Poll::Done(result),
            Err(TryRecvError::Empty) => Poll::Running,
            _ => Poll::Failed,
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
