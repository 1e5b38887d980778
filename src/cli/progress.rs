//! A progress bar for long work, on a terminal only.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::Progress;

/// Work that ends sooner than this shows no bar.
const TICK: Duration = Duration::from_millis(150);
const STEPS: u64 = 100;

/// Runs `work`, and shows how far it is.
pub(super) fn shown<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        if std::io::stderr().is_terminal() {
            scope.spawn(move || {
                let style = ProgressStyle::with_template("{msg:12} {bar:30} {elapsed}").expect("the template is valid");
                let bar = ProgressBar::new(STEPS).with_style(style);
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let (stage, share) = progress.stage();
                    bar.set_message(stage);
                    bar.set_position((share * STEPS as f32) as u64);
                }
                bar.finish_and_clear();
            });
        }
        work(progress)
    })
}
